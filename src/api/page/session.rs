//! The calls that only the page makes: logging in and out, and what it shows around the picture.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::IntoResponse;
use itertools::Itertools;
use serde_json::json;

use crate::api::error::ApiError;
use crate::api::identity::tokens;
use crate::api::{ApiResult, App, request, respond};
use crate::auth::{AuthError, Authenticator, builtin, keystone};
use crate::kinds::{Network, Port, Project, Router};
use crate::model::Model;
use crate::store::Position;
use crate::telemetry::ErrorChain;

/// The most projects that are offered for one text.
const MAX_PROJECTS: usize = 20;

/// Reports who the caller is, and the store's position. An administrator also learns how far the
/// Northbound database and northd lag.
pub async fn show(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, snapshot) = (request.into_parts().0, app.current().await?);
    let (caller, status) = (request::caller(&app, &parts, &snapshot).await?, app.worker.status());
    let ovn = caller.is_admin().then(|| {
        app.worker.try_northd();
        json!({
            "is_up": status.is_writing, "commits_behind": status.commits_behind,
            "lag_seconds": status.lag.as_secs(),
            "northd_lag_seconds": status.northd_lag.map(|lag| lag.as_secs()),
        })
    });
    let session = json!({
        "user_name": caller.user_name().unwrap_or(&caller.user),
        "project_id": caller.project, "project_name": caller.project_name(),
        "sees_all_projects": caller.sees_all_projects(),
        "position": Position::of(snapshot.head.stamp).to_string(),
        "is_behind": status.is_behind(), "ovn": ovn,
    });
    Ok(respond(200, session.to_string()))
}

/// Lists the projects whose id is the query's `text`, or whose name contains it. Exact matches come
/// first.
pub async fn projects(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, snapshot) = (request.into_parts().0, app.current().await?);
    let caller = request::caller(&app, &parts, &snapshot).await?;
    if !caller.sees_all_projects() {
        return Err(ApiError::new(
            403,
            "HTTPForbidden",
            "Only an administrator may list projects.",
        ));
    }
    let query = request::query(parts.uri.query())?;
    let text = query.iter().find(|(name, _)| name == "text").map_or("", |(_, text)| text);
    let mut found = match &app.authenticator {
        Authenticator::Keystone(keystone) => {
            let token = request::header(&parts.headers, "x-auth-token").unwrap_or_default();
            keystone.find_projects(token, text).await.map_err(|error| {
                ApiError::unavailable(format!(
                    "Projects cannot be looked up: {}.",
                    ErrorChain(&error)
                ))
            })?
        }
        _ => builtin_projects(&snapshot.model, text),
    };
    // A project that has been deleted, or that no identity service knows, may still own resources.
    let owns = |kind| snapshot.model.count(kind, text) > 0;
    if !text.is_empty() && [Network::KIND, Router::KIND, Port::KIND].into_iter().any(owns) {
        found.push(keystone::Project {
            id: text.into(),
            name: String::new(),
            domain_id: String::new(),
        });
    }
    let found = found.into_iter().unique_by(|it| it.id.clone());
    let is_exact =
        |it: &keystone::Project| it.id == text || it.name.to_lowercase() == text.to_lowercase();
    let best = found.sorted_by_cached_key(|it| (!is_exact(it), it.name.clone())).take(MAX_PROJECTS);
    Ok(respond(200, json!({"projects": Vec::from_iter(best)}).to_string()))
}

fn builtin_projects(model: &Model, text: &str) -> Vec<keystone::Project> {
    let part = text.to_lowercase();
    let matches = |it: &&Project| it.public_id() == text || it.name.to_lowercase().contains(&part);
    let describe = |it: &Project| keystone::Project {
        id: it.public_id(),
        name: it.name.clone(),
        domain_id: "default".into(),
    };
    model.all::<Project>().filter(matches).map(describe).collect()
}

/// Revokes the request's token, if the identity service can.
pub async fn log_out(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, snapshot) = (request.into_parts().0, app.current().await?);
    request::caller(&app, &parts, &snapshot).await?;
    let token = request::header(&parts.headers, "x-auth-token").unwrap_or_default();
    if let Authenticator::Keystone(keystone) = &app.authenticator {
        let failed =
            |error| ApiError::unavailable(format!("Revoking it failed: {}.", ErrorChain(&error)));
        keystone.revoke(token).await.map_err(failed)?;
    } else if let Some(grant) = builtin::verify(token, &snapshot) {
        tokens::revoke_grant(&app, &grant).await?;
    }
    Ok(respond(204, ()))
}

/// Accepts a password login in Keystone's form, and returns the token in `X-Subject-Token`.
pub async fn log_in(app: Arc<App>, request: Request) -> ApiResult {
    let keystone = match &app.authenticator {
        Authenticator::Builtin => return tokens::issue(app.clone(), request).await,
        Authenticator::Keystone(keystone) => keystone,
        _ => return Err(ApiError::malformed("This server takes no passwords: give a token.")),
    };
    let (parts, body) = request.into_parts();
    let (body, _permits) = request::login_body(&app, &parts, body).await?;
    let (user, scope) = (&body["auth"]["identity"]["password"]["user"], &body["auth"]["scope"]);
    let name = user["name"].as_str().unwrap_or_default();
    let user = json!({"name": name, "password": user["password"], "domain": user["domain"]});
    let login = json!({"auth": {"identity": {"methods": ["password"], "password": {"user": user}}, "scope": scope}});
    let client = request::client(&app.config, &parts.headers, &parts.extensions);
    let mut outcome = Err(AuthError::Unauthorized);
    let check = async {
        outcome = keystone.log_in(login.to_string().into()).await;
        !matches!(outcome, Err(AuthError::Unauthorized))
    };
    app.logins.attempt(&name.to_lowercase(), client, check).await?;
    let token = outcome.map_err(|error| request::denied(&app, &parts.headers, error))?;
    Ok(([("x-subject-token", token.expose())], respond(201, "{}")).into_response())
}
