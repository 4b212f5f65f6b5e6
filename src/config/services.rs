//! How the server reaches Keystone and OpenStack's other services: the sections that keystoneauth
//! reads under Neutron.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::Error;
use super::reader::{Reader, Section};
use super::values::http_url;
use crate::types::Secret;

/// The files of one end of a TLS connection.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tls {
    pub ca: Option<PathBuf>,
    pub certificate: Option<PathBuf>,
    /// The private key's file. If this is `None`, the certificate's file holds the key too.
    pub key: Option<PathBuf>,
    pub insecure: bool,
}

/// The options of the HTTP client for one service.
#[derive(Clone, Debug, Default)]
pub struct ClientOptions {
    pub tls: Tls,
    pub timeout: Duration,
    /// Which of the catalog's endpoints to use.
    pub interface: String,
    pub region: Option<String>,
}

/// The credentials with which to log in to Keystone.
#[derive(Clone, Debug)]
pub struct Login {
    /// Keystone's URL, which ends in `/v3`.
    pub url: String,
    /// The body of a request for a token.
    pub request: Secret,
}

#[derive(Clone, Debug)]
pub struct Keystone {
    pub peer: ClientOptions,
    pub login: Login,
    /// The URL at which a client that gets a 401 is told to log in.
    pub public_url: String,
    pub retries: u32,
    pub cache_time: Duration,
    pub service_roles: Vec<String>,
    pub service_roles_required: bool,
    /// The service type by which access rules name this API.
    pub service_type: String,
}

#[derive(Clone, Debug)]
pub struct Nova {
    pub service: Service,
    pub on_status_changes: bool,
    pub on_data_changes: bool,
}

/// An OpenStack service that nucleon calls.
#[derive(Clone, Debug)]
pub struct Service {
    pub peer: ClientOptions,
    pub access: Access,
}

#[derive(Clone, Debug)]
pub enum Access {
    /// The service is at this URL, and needs no token.
    Open(String),
    /// The service needs a token. It is at the URL given, or else at the catalog's URL.
    Account(Login, Option<String>),
}

impl Keystone {
    /// Whether `[keystone_authtoken]` says where a Keystone is.
    pub(super) fn is_named(reader: &Reader) -> Result<bool, Error> {
        let options = ["auth_url", "auth_section", "www_authenticate_uri", "auth_uri"];
        Ok(reader.section("keystone_authtoken").any::<String>(&options)?.is_some())
    }

    pub(super) fn read(reader: &Reader) -> Result<Self, Error> {
        let section = reader.section("keystone_authtoken");
        let login = section.with_account(|account| {
            Login::read(account, method(account)?.unwrap_or(Method::Password))
        })?;
        let public_url =
            section.with("www_authenticate_uri", http_url)?.or(section.with("auth_uri", http_url)?);
        let roles: Option<Vec<String>> = section.list("service_token_roles")?;
        Ok(Self {
            peer: ClientOptions::read(
                &section,
                ("http_connect_timeout", 10),
                ("interface", "internal"),
            )?,
            public_url: public_url.unwrap_or_else(|| login.url.clone()),
            login,
            retries: section.number("http_request_max_retries", 0..=10, 3)?,
            cache_time: Duration::from_secs(
                section.number("token_cache_time", -1..=86_400_i64, 300)?.try_into().unwrap_or(0),
            ),
            service_roles: roles.unwrap_or_else(|| vec!["service".into()]),
            service_roles_required: section.flag("service_token_roles_required", true)?,
            service_type: section.get("service_type")?.unwrap_or_else(|| "network".into()),
        })
    }
}

impl Nova {
    pub(super) fn read(reader: &Reader) -> Result<Option<Self>, Error> {
        let default = reader.section("DEFAULT");
        let on_status_changes = default.flag("notify_nova_on_port_status_changes", true)?;
        let on_data_changes = default.flag("notify_nova_on_port_data_changes", true)?;
        let has_placement = reader.section("placement").with_account(method)?.is_some();
        if !on_status_changes && !on_data_changes && !has_placement {
            return Ok(None);
        }
        let service = Service::read(&reader.section("nova"))?;
        Ok(service.map(|service| Self { service, on_status_changes, on_data_changes }))
    }
}

impl Service {
    pub(super) fn of_ironic(reader: &Reader) -> Result<Option<Self>, Error> {
        let section = reader.section("ironic");
        match section.flag("enable_notifications", false)? {
            true => section.required("auth_type", Self::read(&section)?).map(Some),
            false => Ok(None),
        }
    }

    pub(super) fn read(section: &Section<'_>) -> Result<Option<Self>, Error> {
        Self::read_at(section, None)
    }

    /// Reads a section that may give the service's URL in an option of its own.
    pub(super) fn read_at(
        section: &Section<'_>,
        url: Option<String>,
    ) -> Result<Option<Self>, Error> {
        let endpoint = section
            .with("endpoint", http_url)?
            .or(section.with("endpoint_override", http_url)?)
            .or(url);
        let access = match section.with_account(method)? {
            None if endpoint.is_none() => return Ok(None),
            None | Some(Method::None) => Access::Open(section.required("endpoint", endpoint)?),
            Some(method) => {
                Access::Account(section.with_account(|it| Login::read(it, method))?, endpoint)
            }
        };
        let peer = ClientOptions::read(section, ("timeout", 30), ("endpoint_type", "public"))?;
        Ok(Some(Self { peer, access }))
    }
}

impl ClientOptions {
    /// Reads a section's client options. Sections name the timeout and the interface differently,
    /// so the caller gives each option's name and default.
    fn read(
        section: &Section<'_>,
        timeout: (&str, u64),
        interface: (&str, &str),
    ) -> Result<Self, Error> {
        let named = section.with(interface.0, |text| {
            let name = text.to_lowercase().trim_end_matches("url").to_owned();
            let is_known = ["public", "internal", "admin"].contains(&name.as_str());
            is_known.then_some(name).ok_or("expected public, internal or admin")
        })?;
        let tls = Tls {
            ca: section.get("cafile")?,
            certificate: section.get("certfile")?,
            key: section.get("keyfile")?,
            insecure: section.flag("insecure", false)?,
        };
        Ok(Self {
            tls,
            timeout: Duration::from_secs(section.number(timeout.0, 1..=3600, timeout.1)?),
            interface: named.unwrap_or_else(|| interface.1.into()),
            region: section.get("region_name")?,
        })
    }
}

#[derive(Clone, Copy)]
enum Method {
    None,
    Password,
    ApplicationCredential,
}

fn method(section: &Section<'_>) -> Result<Option<Method>, Error> {
    section.with("auth_type", |name| match name.to_lowercase().as_str() {
        "none" => Ok(Method::None),
        "password" | "v3password" => Ok(Method::Password),
        "v3applicationcredential" => Ok(Method::ApplicationCredential),
        _ => Err("expected password, v3applicationcredential or none"),
    })
}

impl Login {
    fn read(section: &Section<'_>, method: Method) -> Result<Self, Error> {
        let url = section.required("auth_url", section.with("auth_url", http_url)?)?;
        let secret = |option| section.required(option, section.secret(option));
        let user = || {
            let user = reference(section, "user", "username")?;
            section.required("username", user)
        };
        if let Method::ApplicationCredential = method {
            let (id, name) = ("application_credential_id", "application_credential_name");
            let credential = match (section.get::<String>(id)?, section.get::<String>(name)?) {
                (None, Some(name)) => json!({"name": name, "user": user()?}),
                (given, _) => json!({"id": section.required(id, given)?}),
            };
            return Ok(Self::by_credential(
                &url,
                credential,
                &secret("application_credential_secret")?,
            ));
        }
        Ok(Self::by_password(&url, user()?, &secret("password")?, scope(section)?))
    }

    pub(super) fn by_credential(url: &str, mut credential: Value, secret: &Secret) -> Self {
        credential["secret"] = json!(secret);
        Self::new(
            url,
            json!({"identity": {"methods": ["application_credential"], "application_credential": credential}}),
        )
    }

    pub(super) fn by_password(url: &str, mut user: Value, password: &Secret, scope: Value) -> Self {
        user["password"] = json!(password);
        Self::new(
            url,
            json!({"identity": {"methods": ["password"], "password": {"user": user}}, "scope": scope}),
        )
    }

    fn new(url: &str, auth: Value) -> Self {
        let url = format!("{}/v3", url.trim_end_matches('/').trim_end_matches("/v3"));
        Self { url, request: json!({"auth": auth}).to_string().into() }
    }
}

/// The scope of the token: a project, a domain, the system or a trust, whichever is named first.
fn scope(section: &Section<'_>) -> Result<Value, Error> {
    let system = section.with("system_scope", |text| match text {
        "all" => Ok(json!({"all": true})),
        _ => Err("expected all"),
    })?;
    let scopes = [
        ("project", reference(section, "project", "project_name")?),
        ("domain", by_id_or_name(section, "domain")?),
        ("system", system),
        ("OS-TRUST:trust", section.get::<String>("trust_id")?.map(|id| json!({"id": id}))),
    ];
    let named = scopes.into_iter().find_map(|(kind, target)| Some(json!({kind: target?})));
    section.required("project_name", named)
}

/// Builds Keystone's reference to a user or a project: by id, or else by name within a domain.
fn reference(section: &Section<'_>, kind: &str, name: &str) -> Result<Option<Value>, Error> {
    let own = by_id_or_name(section, &format!("{kind}_domain"))?;
    let domain = own.or(by_id_or_name(section, "default_domain")?);
    let domain = domain.unwrap_or_else(|| json!({"id": "default"}));
    let by_id = section.get::<String>(&format!("{kind}_id"))?.map(|id| json!({"id": id}));
    let by_name = section.get::<String>(name)?.map(|name| json!({"name": name, "domain": domain}));
    Ok(by_id.or(by_name))
}

/// Builds Keystone's reference to a domain, from the option `PREFIX_id` or else `PREFIX_name`.
fn by_id_or_name(section: &Section<'_>, prefix: &str) -> Result<Option<Value>, Error> {
    let by = |key: &str| {
        let value = section.get::<String>(&format!("{prefix}_{key}"));
        value.map(|value| value.map(|it| json!({key: it})))
    };
    Ok(by("id")?.or(by("name")?))
}
