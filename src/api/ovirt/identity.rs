//! An oVirt site's identity port: Keystone's v2.0 and v3 logins, for one tenant. Whatever tenant
//! or domain a login names, it gets that one.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::routing::{MethodRouter, get, post};
use serde_json::{Value, json};

use super::Site;
use crate::api::{Answer, App, Failure, request, respond};
use crate::auth::Authenticator;
use crate::auth::ovirt::Gate;
use crate::types::{Secret, Time};

const SUBJECT: &str = "x-subject-token";
/// What v3 says of a token that is given no expiry.
const FOR_EVER: Duration = Duration::from_secs(100 * 365 * 86_400);

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", open(|site| json!({"versions": [version(site, "v2.0"), version(site, "v3")]})))
        .route("/v2.0", open(|site| json!({"versions": [version(site, "v2.0")]})))
        .route("/v3", open(|site| json!({"version": version(site, "v3")})))
        .route("/v2.0/tenants", open(|site| json!({"tenants": [tenant(site)]})))
        .route("/v2.0/tenants/{id}", get(show_tenant))
        .route("/v2.0/tokens", post(log_in_v2))
        // The engine's login for an external provider is this, even if its URL ends in /v3.
        .route("/v3/tokens", post(log_in_v2))
        .route("/v3/auth/tokens", post(log_in_v3).get(check_v3))
        .route("/v3/auth/projects", get(projects))
        .route("/v3/projects", get(projects))
        .route("/v3/projects/{id}", get(show_tenant))
}

/// A reply that needs no token.
fn open(reply: fn(&Site) -> Value) -> MethodRouter<Arc<App>> {
    get(async move |State(app): State<Arc<App>>| -> Answer {
        Ok(respond(200, reply(site(&app)?.0).to_string()))
    })
}

fn site(app: &App) -> Result<(&Site, &Gate), Failure> {
    match (&app.site, &app.authenticator) {
        (Some(site), Authenticator::Ovirt(gate)) => Ok((site, gate)),
        _ => Err(Failure::internal()),
    }
}

/// The token and the name of a user who is admitted, by a password or else by a token.
async fn log_in(
    app: &App,
    parts: &Parts,
    [user, password, token]: [&Value; 3],
) -> Result<(Secret, String), Failure> {
    let (gate, denied) = (site(app)?.1, |denial| request::denied(app, &parts.headers, denial));
    let token = match (user.as_str().zip(password.as_str()), token.as_str()) {
        (Some((user, password)), _) => gate.log_in(user, password).await.map_err(denied)?,
        (None, Some(token)) => token.to_owned().into(),
        (None, None) => {
            return Err(Failure::malformed("Expected a user's name and password, or a token."));
        }
    };
    let caller = gate.admit(Some(token.expose())).await.map_err(denied)?;
    Ok((token, caller.user))
}

async fn log_in_v2(State(app): State<Arc<App>>, request: Request) -> Answer {
    let (parts, body) = request.into_parts();
    let (body, _share) = request::body(&app, body).await?;
    let (given, site) = (&body["auth"]["passwordCredentials"], site(&app)?.0);
    let (token, user) = log_in(
        &app,
        &parts,
        [&given["username"], &given["password"], &body["auth"]["token"]["id"]],
    )
    .await?;
    let catalog = &site.config.catalog;
    let service = |kind, name, id: &str, url: String| {
        let endpoint = json!({"id": id, "region": catalog.region, "publicURL": url, "internalURL": url, "adminURL": url});
        json!({"type": kind, "name": name, "endpoints": [endpoint], "endpoints_links": []})
    };
    let access = json!({
        "token": {"id": token, "expires": site.config.token_lifetime.map(|it| Time::now().after(it)), "tenant": tenant(site)},
        "user": {"id": user, "name": user, "username": user, "roles": [{"name": "admin"}], "roles_links": []},
        "serviceCatalog": [
            service("network", "neutron", &catalog.network_id, format!("{}/", site.network_url)),
            service("identity", "keystone", &catalog.identity_id, format!("{}/", site.identity_url)),
            // Nothing serves it. ovirt-provider-ovn lists it, and its clients may look for it.
            service("compute", "nova", &catalog.identity_id, format!("{}/v2.1/", site.compute_url)),
        ],
    });
    Ok(respond(200, json!({"access": access}).to_string()))
}

async fn log_in_v3(State(app): State<Arc<App>>, request: Request) -> Answer {
    let (parts, body) = request.into_parts();
    let (body, _share) = request::body(&app, body).await?;
    let identity = &body["auth"]["identity"];
    let user = &identity["password"]["user"];
    let name = user.get("name").unwrap_or(&user["id"]);
    describe_v3(
        201,
        site(&app)?.0,
        log_in(&app, &parts, [name, &user["password"], &identity["token"]["id"]]).await?,
    )
}

async fn check_v3(State(app): State<Arc<App>>, request: Request) -> Answer {
    let parts = request.into_parts().0;
    request::caller(&app, &parts, &app.store.snapshot()).await?;
    let subject = request::header(&parts.headers, SUBJECT).unwrap_or_default().into();
    match log_in(&app, &parts, [&Value::Null, &Value::Null, &subject]).await {
        Err(Failure::Unauthorized { .. }) => {
            Err(Failure::Identity(404, "Could not find the token.".into()))
        }
        admitted => describe_v3(200, site(&app)?.0, admitted?),
    }
}

fn describe_v3(status: u16, site: &Site, (token, user): (Secret, String)) -> Answer {
    let (catalog, domain) = (&site.config.catalog, json!({"id": "default", "name": "Default"}));
    let service = |kind, name, id: &str, url: &str| {
        let endpoints = ["public", "internal", "admin"].map(|interface| {
            json!({"id": id, "interface": interface, "url": url, "region": catalog.region, "region_id": catalog.region})
        });
        json!({"id": id, "type": kind, "name": name, "endpoints": endpoints})
    };
    let body = json!({"token": {
        "methods": ["password"],
        "issued_at": Time::now(),
        "expires_at": Time::now().after(site.config.token_lifetime.unwrap_or(FOR_EVER)),
        "user": {"id": user, "name": user, "domain": domain},
        "project": {"id": catalog.tenant_id, "name": catalog.tenant_name, "domain": domain},
        "roles": [{"id": "admin", "name": "admin"}],
        "catalog": [
            service("network", "neutron", &catalog.network_id, &site.network_url),
            service("identity", "keystone", &catalog.identity_id, &format!("{}/v3", site.identity_url)),
        ],
    }});
    let mut response = respond(status, body.to_string());
    let token = token
        .expose()
        .parse()
        .map_err(|_| Failure::malformed("The token is not one that a header can carry."))?;
    response.headers_mut().insert(SUBJECT, token);
    Ok(response)
}

async fn projects(State(app): State<Arc<App>>, request: Request) -> Answer {
    let (parts, tenant) = (request.into_parts().0, tenant(site(&app)?.0));
    request::caller(&app, &parts, &app.store.snapshot()).await?;
    let is_listed = request::query(parts.uri.query())?
        .iter()
        .all(|(key, name)| key != "name" || tenant["name"] == *name);
    Ok(respond(
        200,
        json!({"projects": Vec::from_iter(is_listed.then_some(tenant)), "links": {}}).to_string(),
    ))
}

/// Like their list in v2.0, it needs no token.
async fn show_tenant(State(app): State<Arc<App>>, request: Request) -> Answer {
    let (mut parts, tenant) = (request.into_parts().0, tenant(site(&app)?.0));
    let id = request::path(&mut parts).await?.concat();
    if tenant["id"] != id {
        return Err(Failure::Identity(404, format!("Could not find {id}.")));
    }
    let name = if parts.uri.path().starts_with("/v3") { "project" } else { "tenant" };
    Ok(respond(200, json!({name: tenant}).to_string()))
}

fn version(site: &Site, id: &str) -> Value {
    let links = [json!({"rel": "self", "href": format!("{}/{id}/", site.identity_url)})];
    json!({"id": id, "status": "CURRENT", "links": links})
}

fn tenant(site: &Site) -> Value {
    let catalog = &site.config.catalog;
    json!({"id": catalog.tenant_id, "name": catalog.tenant_name, "description": catalog.tenant_description, "enabled": true, "domain_id": "default"})
}
