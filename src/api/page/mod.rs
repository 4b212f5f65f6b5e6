//! The topology page. Its files are in the binary, and it reads through the API like any client.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Redirect};
use axum::routing::{get, post};
use serde_json::json;

use super::error::ApiError;
use super::identity::tokens;
use super::{ApiResult, App, request, respond};
use crate::auth::{AuthError, Authenticator};

/// The Content-Security-Policy: the page runs only its own scripts, and talks only to this server.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 7] = [
    ("/ui/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/ui/page.css", "text/css; charset=utf-8", include_str!("page.css")),
    ("/ui/page.js", SCRIPT, include_str!("page.js")),
    ("/ui/api.js", SCRIPT, include_str!("api.js")),
    ("/ui/element.js", SCRIPT, include_str!("element.js")),
    ("/ui/panels.js", SCRIPT, include_str!("panels.js")),
    ("/ui/picture.js", SCRIPT, include_str!("picture.js")),
];

pub fn routes() -> Router<Arc<App>> {
    let log_in =
        async |State(app), request| log_in(app, request).await.map_err(ApiError::for_identity);
    let router = Router::new()
        .route("/ui", get(async || Redirect::permanent("ui/")))
        .route("/ui/session", get(session))
        .route("/ui/login", post(log_in));
    FILES.into_iter().fold(router, |router, (path, content_type, text)| {
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get(async move || (headers, text)))
    })
}

/// Reports the caller's project and, to an administrator, whether OVN is up and how far it lags.
async fn session(State(app): State<Arc<App>>, request: Request) -> ApiResult {
    let (parts, snapshot) = (request.into_parts().0, app.current().await?);
    let (caller, worker_status) =
        (request::caller(&app, &parts, &snapshot).await?, app.worker.status());
    let ovn = caller.is_admin().then(|| {
        json!({"is_up": worker_status.is_writing, "commits_behind": worker_status.commits_behind, "lag_seconds": worker_status.lag.as_secs()})
    });
    Ok(respond(200, json!({"project_id": caller.project, "ovn": ovn}).to_string()))
}

/// Accepts a password login in Keystone's form, and returns the token in `X-Subject-Token`.
async fn log_in(app: Arc<App>, request: Request) -> ApiResult {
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
