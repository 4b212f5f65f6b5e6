//! The HTTP layer. It turns a request into a [`Call`](crate::rest::Call), and a reply or an
//! error into a response. The `rest` and `kinds` modules decide what a call means.

mod cors;
mod docs;
mod error;
mod identity;
mod listener;
mod listing;
mod load;
mod metrics;
mod middleware;
mod networking;
mod openapi;
mod ovirt;
mod page;
mod proxy;
mod request;
mod server;
mod watch;
mod writing;

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use serde_json::json;

use crate::auth::policy::RulesInForce;
use crate::auth::{Authenticator, LoginLimiter};
use crate::config::{AuthStrategy, Config};
use crate::store::{Snapshot, Store};
use crate::worker::Worker;
use error::ApiError;
pub use listener::Listener;
#[cfg(any(test, fuzzing))]
pub use request::query;
pub use server::{Error, Server, termination};

/// The state that every handler shares.
struct App {
    config: Arc<Config>,
    store: Store,
    worker: Worker,
    authenticator: Authenticator,
    rules: Arc<RulesInForce>,
    load: load::LoadLimiter,
    metrics: metrics::Metrics,
    logins: LoginLimiter,
    provider: Option<ovirt::Provider>,
    is_closing: tokio::sync::watch::Sender<bool>,
}

impl App {
    /// Resolves once the server is stopping.
    async fn closed(&self) {
        _ = self.is_closing.subscribe().wait_for(|is_closing| *is_closing).await;
    }

    /// Returns a snapshot with every acknowledged write, once the restore guard allows serving it.
    async fn current(&self) -> Result<Arc<Snapshot>, ApiError> {
        loop {
            self.await_restore_guard().await?;
            // Catching up with other servers may reveal that the store has been restored.
            let snapshot = self.store.current().await?;
            if self.worker.has_checked(&snapshot) {
                return Ok(snapshot);
            }
        }
    }

    async fn await_restore_guard(&self) -> Result<(), ApiError> {
        let too_early = "Try again later: the restore guard is comparing the store with OVN.";
        self.worker
            .wait_for_restore_guard()
            .await
            .then_some(())
            .ok_or_else(|| ApiError::unavailable(too_early))
    }

    /// Fails with a 503 until an oVirt site's rows have been imported. The oVirt engine treats any
    /// list as complete, so it must get no list before then.
    async fn check_adopted(&self) -> Result<(), ApiError> {
        let is_pending =
            |snapshot: &Snapshot| self.provider.is_some() && !snapshot.model.is_adopted();
        if is_pending(&self.store.snapshot()) && is_pending(&*self.store.current().await?) {
            return Err(ApiError::unavailable(
                "Try again later: what is in OVN has yet to be imported.",
            ));
        }
        Ok(())
    }
}

type ApiResult = Result<Response, ApiError>;

fn router(app: Arc<App>) -> Router {
    let mut router = Router::new()
        .route("/", get(versions))
        .route("/healthcheck", get(health))
        .route("/readiness", get(readiness))
        .merge(networking::routes())
        .merge(page::routes())
        .merge(docs::routes());
    if app.config.has_metrics {
        router = router.route("/metrics", get(metrics::page));
    }
    if app.config.auth_strategy == AuthStrategy::Builtin {
        router = router.merge(identity::routes());
    }
    with_fallbacks(router, app)
}

fn with_fallbacks(router: Router<Arc<App>>, app: Arc<App>) -> Router {
    let not_found = async || ApiError::new(404, "HTTPNotFound", "The resource could not be found.");
    let not_allowed =
        async || ApiError::new(405, "HTTPMethodNotAllowed", "This method is not allowed here.");
    router.fallback(not_found).method_not_allowed_fallback(not_allowed).with_state(app)
}

async fn versions(State(app): State<Arc<App>>, request: Request) -> Response {
    let href = format!("{}/v2.0/", request::origin(&app.config, request.headers()));
    let version =
        json!({"id": "v2.0", "status": "CURRENT", "links": [{"rel": "self", "href": href}]});
    respond(200, json!({"versions": [version]}).to_string())
}

/// The liveness check: the server can answer requests. It passes during an outage of OVN.
async fn health(State(app): State<Arc<App>>) -> Result<&'static str, ApiError> {
    app.current().await?;
    app.check_adopted().await?;
    Ok("OK")
}

/// The readiness check: the server can answer requests, and writes are stored and reach OVN.
async fn readiness(app: State<Arc<App>>) -> Result<&'static str, ApiError> {
    let is_writing = app.worker.status().is_writing;
    let healthy = health(app.clone()).await?;
    app.store.check_writable().await.map_err(|error| {
        ApiError::unavailable(format!("The store takes no writes: {error}; see `nucleon doctor`."))
    })?;
    let idle = || ApiError::unavailable("No server is writing to OVN; see `nucleon doctor`.");
    is_writing.then_some(healthy).ok_or_else(idle)
}

fn respond(status: u16, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() =
        StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    if status != 204 {
        response
            .headers_mut()
            .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    }
    response
}
