//! Issues, validates and revokes the tokens of the built-in identity service.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::response::Response;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{catalog, domain};
use crate::api::error::ApiError;
use crate::api::{ApiResult, App, request, respond};
use crate::auth::builtin::{self, Grant};
use crate::auth::{AuthError, password};
use crate::kinds::user::accounts;
use crate::kinds::{Project, User};
use crate::model::{Fork, Index, Model, Record};
use crate::policy::Caller;
use crate::store::Snapshot;
use crate::types::Time;

const SUBJECT: &str = "x-subject-token";

pub async fn issue(app: Arc<App>, request: Request) -> ApiResult {
    let (parts, body) = request.into_parts();
    let origin = request::origin(&app.config, &parts.headers);
    let unauthorized = || ApiError::Unauthorized { identity_url: format!("{origin}/v3") };
    let (body, _permits) = request::login_body(&app, &parts, body).await?;
    let auth = &body["auth"];
    // The user may have been added a moment ago, by another process.
    let snapshot = app.store.refresh().await?;

    let now = Time::now();
    let (user, expires_at) =
        identify(&app, &parts, &auth["identity"], &snapshot).await?.ok_or_else(unauthorized)?;
    let grant = Grant {
        id: Uuid::new_v4(),
        user,
        project: scope(&auth["scope"], user, &snapshot.model).ok_or_else(unauthorized)?,
        issued_at: now,
        expires_at: expires_at.unwrap_or(now.after(app.config.token_expiration)),
    };
    if !grant.is_valid() {
        return Err(unauthorized());
    }
    let token = grant.sign(&snapshot).map_err(|_| ApiError::internal())?;
    Ok(describe(201, &grant, token.expose(), &origin))
}

pub async fn check(app: Arc<App>, request: Request) -> ApiResult {
    let (headers, snapshot) = (request.into_parts().0.headers, app.store.current().await?);
    let (grant, token) = subject(&app, &headers, &snapshot)?;
    Ok(describe(200, &grant, token, &request::origin(&app.config, &headers)))
}

pub async fn revoke(app: Arc<App>, request: Request) -> ApiResult {
    let (headers, snapshot) = (request.into_parts().0.headers, app.store.current().await?);
    let (grant, _) = subject(&app, &headers, &snapshot)?;
    revoke_grant(&app, &grant).await.map(|()| respond(204, ()))
}

pub async fn revoke_grant(app: &App, grant: &Grant<'_>) -> Result<(), ApiError> {
    let (user, token, expires_at) = (grant.user.id, grant.id, grant.expires_at);
    let revoke = move |fork: &mut Fork| {
        accounts::revoke_token(fork, user, token, expires_at);
        Ok::<_, ApiError>(())
    };
    app.store.write(None, revoke).await?.map(drop)
}

/// Returns the token that a request is about, if the request's own token is of the same user, or of
/// an administrator or a service.
fn subject<'a>(
    app: &App,
    headers: &'a HeaderMap,
    snapshot: &'a Snapshot,
) -> Result<(Grant<'a>, &'a str), ApiError> {
    let token = |name| request::header(headers, name).unwrap_or_default();
    let Some(own) = builtin::verify(token("x-auth-token"), snapshot) else {
        return Err(request::denied(app, headers, AuthError::Unauthorized));
    };
    let caller = Caller::new(own.identity(), app.rules.get());
    let may_see = |subject: &Grant| subject.user.id == own.user.id || caller.acts_for_others();
    match builtin::verify(token(SUBJECT), snapshot).filter(may_see) {
        Some(subject) => Ok((subject, token(SUBJECT))),
        None => Err(ApiError::Identity(404, "Could not find the token.".into())),
    }
}

/// Returns the user, if the password or token is valid. For a login by token it also returns that
/// token's expiry, which the new token inherits.
async fn identify<'a>(
    app: &App,
    parts: &Parts,
    identity: &Value,
    snapshot: &'a Snapshot,
) -> Result<Option<(&'a User, Option<Time>)>, ApiError> {
    let named = &identity["password"]["user"];
    match (
        identity["methods"][0].as_str(),
        named["password"].as_str(),
        identity["token"]["id"].as_str(),
    ) {
        (Some("password"), Some(password), _) => {
            let user = find(User::BY_NAME, named, &snapshot.model);
            let hash = user.map(|user| user.password_hash.clone());
            let name = named["id"].as_str().or(named["name"].as_str()).unwrap_or_default();
            let name = user.map_or(name, |user| &user.name);
            let client = request::client(&app.config, &parts.headers, &parts.extensions);
            let check = password::matches(password.to_owned().into(), hash);
            let is_right = app.logins.attempt(name, client, check).await?;
            Ok(user.filter(|_| is_right).map(|user| (user, None)))
        }
        (Some("token"), _, Some(token)) => {
            Ok(builtin::verify(token, snapshot).map(|grant| (grant.user, Some(grant.expires_at))))
        }
        _ => Err(ApiError::malformed("Expected auth.identity with a password or a token method.")),
    }
}

/// Returns the project that a login asks for, or `None` if that scope does not exist. A user who
/// names no scope and has exactly one project gets that project.
fn scope<'a>(scope: &Value, user: &User, model: &'a Model) -> Option<Option<&'a Project>> {
    match scope {
        Value::Null if user.roles.len() == 1 => Some(model.get(*user.roles.keys().next()?)),
        Value::Null => Some(None),
        Value::String(word) if word == "unscoped" => Some(None),
        _ => find(Project::BY_NAME, &scope["project"], model).map(Some),
    }
}

/// Finds a user or a project from `{"id": …}` or `{"name": …, "domain": …}`.
fn find<'a, R: Record>(by_name: Index<R>, reference: &Value, model: &'a Model) -> Option<&'a R> {
    if let Some(id) = reference["id"].as_str() {
        return model.get(id.parse().ok()?);
    }
    let mut names = ["id", "name"].into_iter().filter_map(|key| reference["domain"][key].as_str());
    let is_our_domain = names.all(|name| name.eq_ignore_ascii_case("default"));
    model.with(by_name, reference["name"].as_str()?).next().filter(|_| is_our_domain)
}

fn describe(status: u16, grant: &Grant, token: &str, origin: &str) -> Response {
    let mut body = json!({
        "methods": ["password"],
        "audit_ids": [grant.id.simple().to_string()],
        "issued_at": grant.issued_at,
        "expires_at": grant.expires_at,
        "user": {"id": grant.user.public_id(), "name": grant.user.name, "domain": domain()},
    });
    if let Some(project) = grant.project {
        body["project"] =
            json!({"id": project.public_id(), "name": project.name, "domain": domain()});
        body["roles"] =
            grant.roles().into_iter().map(|role| json!({"id": role, "name": role})).collect();
        body["catalog"] = catalog(origin);
    }
    let mut response = respond(status, json!({"token": body}).to_string());
    if let Ok(token) = token.parse() {
        response.headers_mut().insert(SUBJECT, token);
    }
    response
}
