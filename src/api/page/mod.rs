//! The topology page. Its files are in the binary, and it reads through the API like any client.

mod session;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::response::Redirect;
use axum::routing::{get, post};

use super::App;
use super::error::ApiError;

/// The Content-Security-Policy: the page runs only its own scripts, and talks only to this server.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: &[(&str, &str, &str)] = &[
    ("/ui/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/ui/page.css", "text/css; charset=utf-8", include_str!("page.css")),
    ("/ui/page.js", SCRIPT, include_str!("page.js")),
    ("/ui/api.js", SCRIPT, include_str!("api.js")),
    ("/ui/element.js", SCRIPT, include_str!("element.js")),
    ("/ui/login.js", SCRIPT, include_str!("login.js")),
    ("/ui/names.js", SCRIPT, include_str!("names.js")),
    ("/ui/panels.js", SCRIPT, include_str!("panels.js")),
    ("/ui/picture.js", SCRIPT, include_str!("picture.js")),
    ("/ui/projects.js", SCRIPT, include_str!("projects.js")),
    ("/ui/question.js", SCRIPT, include_str!("question.js")),
    ("/ui/search.js", SCRIPT, include_str!("search.js")),
    ("/ui/zoom.js", SCRIPT, include_str!("zoom.js")),
];

pub fn routes() -> Router<Arc<App>> {
    let log_in = async |State(app), request| {
        session::log_in(app, request).await.map_err(ApiError::for_identity)
    };
    let router = Router::new()
        .route("/ui", get(async || Redirect::permanent("ui/")))
        .route("/ui/session", get(session::show))
        .route("/ui/projects", get(session::projects))
        .route("/ui/logout", post(session::log_out))
        .route("/ui/login", post(log_in));
    FILES.iter().fold(router, |router, &(path, content_type, text)| {
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(path, get(async move || (headers, text)))
    })
}
