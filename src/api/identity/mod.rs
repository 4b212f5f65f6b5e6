//! The built-in identity service: as much of Keystone's v3 API as networking clients use.

mod directory;
pub mod tokens;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{get, post};
use serde_json::{Value, json};

use super::{ApiError, App, request, respond};

pub fn routes() -> Router<Arc<App>> {
    let issue = async |State(app), request| {
        tokens::issue(app, request).await.map_err(ApiError::for_identity)
    };
    let check = async |State(app), request| {
        tokens::check(app, request).await.map_err(ApiError::for_identity)
    };
    let revoke = async |State(app), request| {
        tokens::revoke(app, request).await.map_err(ApiError::for_identity)
    };
    Router::new()
        .route("/v3", get(version))
        .route("/v3/auth/tokens", post(issue).get(check).delete(revoke))
        .merge(directory::routes())
}

async fn version(State(app): State<Arc<App>>, request: Request) -> Response {
    let href = format!("{}/v3/", request::origin(&app.config, request.headers()));
    let version =
        json!({"id": "v3.14", "status": "stable", "links": [{"rel": "self", "href": href}]});
    respond(200, json!({"version": version}).to_string())
}

/// Describes the default domain, which is the built-in identity service's only domain.
fn domain() -> Value {
    json!({"id": "default", "name": "Default", "enabled": true})
}

fn catalog(origin: &str) -> Value {
    let service = |kind: &str, url: String| {
        let endpoints = ["public", "internal", "admin"].map(|interface| {
            json!({"id": format!("{kind}-{interface}"), "interface": interface, "url": url,
                "region": "RegionOne", "region_id": "RegionOne"})
        });
        json!({"id": kind, "type": kind, "name": "nucleon", "endpoints": endpoints})
    };
    json!([service("identity", format!("{origin}/v3")), service("network", origin.into())])
}
