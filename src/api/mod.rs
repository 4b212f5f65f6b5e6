//! HTTP. It turns a request into a [`Call`](crate::resources::Call), and a reply or an error
//! into a response. What a call means is decided in `resources`.

mod docs;
mod edge;
mod failure;
mod identity;
mod listener;
mod listing;
mod load;
mod metrics;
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

use crate::auth::{Authenticator, Logins};
use crate::config::{AuthStrategy, Config};
use crate::store::{Snapshot, Store};
use crate::sync::Worker;
use failure::Failure;
pub use listener::Listener;
#[cfg(any(test, fuzzing))]
pub use request::query;
pub use server::{Error, Server, termination};

/// What every handler shares.
struct App {
    config: Arc<Config>,
    store: Store,
    worker: Worker,
    authenticator: Authenticator,
    load: load::Load,
    metrics: metrics::Metrics,
    logins: Logins,
    site: Option<ovirt::Site>,
    is_closing: tokio::sync::watch::Sender<bool>,
}

impl App {
    /// Resolves once the server is stopping.
    async fn closed(&self) {
        _ = self.is_closing.subscribe().wait_for(|is_closing| *is_closing).await;
    }

    /// A Model with every acknowledged write, once the restore guard has let it be served.
    async fn current(&self) -> Result<Arc<Snapshot>, Failure> {
        loop {
            self.await_restore_guard().await?;
            // Catching up with other servers may be what finds that the store has been restored.
            let snapshot = self.store.current().await?;
            if self.worker.has_judged(&snapshot) {
                return Ok(snapshot);
            }
        }
    }

    async fn await_restore_guard(&self) -> Result<(), Failure> {
        let too_early = "Try again later: the restore guard is comparing the store with OVN.";
        self.worker
            .await_verdict()
            .await
            .then_some(())
            .ok_or_else(|| Failure::unavailable(too_early))
    }

    /// The oVirt engine takes any list for the whole truth, so it must get none too early.
    async fn check_adopted(&self) -> Result<(), Failure> {
        let is_due = |snapshot: &Snapshot| self.site.is_some() && !snapshot.model.is_adopted();
        if is_due(&self.store.snapshot()) && is_due(&*self.store.current().await?) {
            return Err(Failure::unavailable(
                "Try again later: what is in OVN has yet to be imported.",
            ));
        }
        Ok(())
    }
}

type Answer = Result<Response, Failure>;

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
    let not_found = async || Failure::new(404, "HTTPNotFound", "The resource could not be found.");
    let not_allowed =
        async || Failure::new(405, "HTTPMethodNotAllowed", "This method is not allowed here.");
    router.fallback(not_found).method_not_allowed_fallback(not_allowed).with_state(app)
}

async fn versions(State(app): State<Arc<App>>, request: Request) -> Response {
    let href = format!("{}/v2.0/", request::origin(&app.config, request.headers()));
    let version =
        json!({"id": "v2.0", "status": "CURRENT", "links": [{"rel": "self", "href": href}]});
    respond(200, json!({"versions": [version]}).to_string())
}

/// The server can answer. It does so through an outage of OVN.
async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Failure> {
    app.current().await?;
    app.check_adopted().await?;
    Ok("OK")
}

/// It can answer, and what it is asked for takes effect.
async fn readiness(app: State<Arc<App>>) -> Result<&'static str, Failure> {
    let is_writing = app.worker.standing().is_writing;
    let healthy = health(app).await?;
    let idle = || Failure::unavailable("No server is writing to OVN; see `nucleon doctor`.");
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
