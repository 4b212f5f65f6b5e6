//! The identity API of an oVirt site: Keystone's v2.0 and v3 logins, for a single tenant. Every
//! login gets that tenant, whichever tenant or domain the login names.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::routing::{MethodRouter, get, post};
use serde_json::{Value, json};

use super::Provider;
use crate::api::error::ApiError;
use crate::api::{ApiResult, App, request, respond};
use crate::auth::Authenticator;
use crate::auth::ovirt::OvirtAuth;
use crate::types::{Secret, Time};

const SUBJECT: &str = "x-subject-token";
/// The lifetime that the v3 API reports for a token that has no expiry.
const NO_EXPIRY: Duration = Duration::from_secs(100 * 365 * 86_400);

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", public_route(|provider| json!({"versions": [version(provider, "v2.0"), version(provider, "v3")]})))
        .route("/v2.0", public_route(|provider| json!({"versions": [version(provider, "v2.0")]})))
        .route("/v3", public_route(|provider| json!({"version": version(provider, "v3")})))
        .route("/v2.0/tenants", public_route(|provider| json!({"tenants": [tenant(provider)]})))
        .route("/v2.0/tenants/{id}", get(show_tenant))
        .route("/v2.0/tokens", post(log_in_v2))
        // The engine sends a v2.0 login to an external provider, even if the URL ends in /v3.
        .route("/v3/tokens", post(log_in_v2))
        .route("/v3/auth/tokens", post(log_in_v3).get(check_v3))
        .route("/v3/auth/projects", get(projects))
        .route("/v3/projects", get(projects))
        .route("/v3/projects/{id}", get(show_tenant))
}

/// Builds a GET route that needs no token.
fn public_route(reply: fn(&Provider) -> Value) -> MethodRouter<Arc<App>> {
    get(async move |State(app): State<Arc<App>>| -> ApiResult {
        Ok(respond(200, reply(provider(&app)?.0).to_string()))
    })
}

fn provider(app: &App) -> Result<(&Provider, &OvirtAuth), ApiError> {
    match (&app.provider, &app.authenticator) {
        (Some(provider), Authenticator::Ovirt(auth)) => Ok((provider, auth)),
        _ => Err(ApiError::internal()),
    }
}

/// Authenticates by password, or else by token. Returns the token and the user's name.
async fn log_in(
    app: &App,
    parts: &Parts,
    [user, password, token]: [&Value; 3],
) -> Result<(Secret, String), ApiError> {
    let (auth, denied) = (provider(app)?.1, |error| request::denied(app, &parts.headers, error));
    let token = match (user.as_str().zip(password.as_str()), token.as_str()) {
        (Some((user, password)), _) => auth.log_in(user, password).await.map_err(denied)?,
        (None, Some(token)) => token.to_owned().into(),
        (None, None) => {
            return Err(ApiError::malformed("Expected a user's name and password, or a token."));
        }
    };
    let caller = auth.authenticate(Some(token.expose())).await.map_err(denied)?;
    Ok((token, caller.user))
}

async fn log_in_v2(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, body) = request.into_parts();
    let (body, _permits) = request::login_body(&app, &parts, body).await?;
    let (given, provider) = (&body["auth"]["passwordCredentials"], provider(&app)?.0);
    let (token, user) = log_in(
        &app,
        &parts,
        [&given["username"], &given["password"], &body["auth"]["token"]["id"]],
    )
    .await?;
    let catalog = &provider.config.catalog;
    let service = |kind, name, id: &str, url: String| {
        let endpoint = json!({"id": id, "region": catalog.region, "publicURL": url, "internalURL": url, "adminURL": url});
        json!({"type": kind, "name": name, "endpoints": [endpoint], "endpoints_links": []})
    };
    let access = json!({
        "token": {"id": token, "expires": provider.config.token_lifetime.map(|it| Time::now().after(it)), "tenant": tenant(provider)},
        "user": {"id": user, "name": user, "username": user, "roles": [{"name": "admin"}], "roles_links": []},
        "serviceCatalog": [
            service("network", "neutron", &catalog.network_id, format!("{}/", provider.network_url)),
            service("identity", "keystone", &catalog.identity_id, format!("{}/", provider.identity_url)),
            // Nothing serves this endpoint. ovirt-provider-ovn lists it, and that provider's
            // clients may look for it.
            service("compute", "nova", &catalog.identity_id, format!("{}/v2.1/", provider.compute_url)),
        ],
    });
    Ok(respond(200, json!({"access": access}).to_string()))
}

async fn log_in_v3(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, body) = request.into_parts();
    let (body, _permits) = request::login_body(&app, &parts, body).await?;
    let identity = &body["auth"]["identity"];
    let user = &identity["password"]["user"];
    let name = user.get("name").unwrap_or(&user["id"]);
    describe_v3(
        201,
        provider(&app)?.0,
        log_in(&app, &parts, [name, &user["password"], &identity["token"]["id"]]).await?,
    )
}

async fn check_v3(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let parts = request.into_parts().0;
    request::caller(&app, &parts, &app.store.snapshot()).await?;
    let subject = request::header(&parts.headers, SUBJECT).unwrap_or_default().into();
    match log_in(&app, &parts, [&Value::Null, &Value::Null, &subject]).await {
        Err(ApiError::Unauthorized { .. }) => {
            Err(ApiError::Identity(404, "Could not find the token.".into()))
        }
        authenticated => describe_v3(200, provider(&app)?.0, authenticated?),
    }
}

fn describe_v3(status: u16, provider: &Provider, (token, user): (Secret, String)) -> ApiResult {
    let (catalog, domain) = (&provider.config.catalog, json!({"id": "default", "name": "Default"}));
    let service = |kind, name, id: &str, url: &str| {
        let endpoints = ["public", "internal", "admin"].map(|interface| {
            json!({"id": id, "interface": interface, "url": url, "region": catalog.region, "region_id": catalog.region})
        });
        json!({"id": id, "type": kind, "name": name, "endpoints": endpoints})
    };
    let body = json!({"token": {
        "methods": ["password"],
        "issued_at": Time::now(),
        "expires_at": Time::now().after(provider.config.token_lifetime.unwrap_or(NO_EXPIRY)),
        "user": {"id": user, "name": user, "domain": domain},
        "project": {"id": catalog.tenant_id, "name": catalog.tenant_name, "domain": domain},
        "roles": [{"id": "admin", "name": "admin"}],
        "catalog": [
            service("network", "neutron", &catalog.network_id, &provider.network_url),
            service("identity", "keystone", &catalog.identity_id, &format!("{}/v3", provider.identity_url)),
        ],
    }});
    let mut response = respond(status, body.to_string());
    let token = token
        .expose()
        .parse()
        .map_err(|_| ApiError::malformed("The token is not one that a header can carry."))?;
    response.headers_mut().insert(SUBJECT, token);
    Ok(response)
}

async fn projects(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, tenant) = (request.into_parts().0, tenant(provider(&app)?.0));
    request::caller(&app, &parts, &app.store.snapshot()).await?;
    let is_listed = request::query(parts.uri.query())?
        .iter()
        .all(|(key, name)| key != "name" || tenant["name"] == *name);
    Ok(respond(
        200,
        json!({"projects": Vec::from_iter(is_listed.then_some(tenant)), "links": {}}).to_string(),
    ))
}

/// Shows the tenant. Like the v2.0 list of tenants, this call needs no token.
async fn show_tenant(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (mut parts, tenant) = (request.into_parts().0, tenant(provider(&app)?.0));
    let id = request::path(&mut parts).await?.concat();
    if tenant["id"] != id {
        return Err(ApiError::Identity(404, format!("Could not find {id}.")));
    }
    let name = if parts.uri.path().starts_with("/v3") { "project" } else { "tenant" };
    Ok(respond(200, json!({name: tenant}).to_string()))
}

fn version(provider: &Provider, id: &str) -> Value {
    let links = [json!({"rel": "self", "href": format!("{}/{id}/", provider.identity_url)})];
    json!({"id": id, "status": "CURRENT", "links": links})
}

fn tenant(provider: &Provider) -> Value {
    let catalog = &provider.config.catalog;
    json!({"id": catalog.tenant_id, "name": catalog.tenant_name, "description": catalog.tenant_description, "enabled": true, "domain_id": "default"})
}
