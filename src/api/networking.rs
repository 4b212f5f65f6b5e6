//! Serves every [`Operation`] through one handler.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::routing::{MethodFilter, on};

use super::{Answer, App, Failure, request, respond};
use crate::resources::{self, Call, Groundwork, Handler, Method, Operation};

/// Set on the reply to a write that is stored, and not yet in OVN.
pub const PENDING: &str = "x-nucleon-pending";

pub fn routes() -> Router<Arc<App>> {
    let add = |router: Router<_>, operation: Operation| {
        let filter = match operation.method {
            Method::Get => MethodFilter::GET,
            Method::Post => MethodFilter::POST,
            Method::Put => MethodFilter::PUT,
            Method::Delete => MethodFilter::DELETE,
        };
        let (path, operation) = (operation.path.clone(), Arc::new(operation));
        router.route(&path, on(filter, move |State(app), request| serve(app, operation, request)))
    };
    resources::operations().into_iter().fold(Router::new(), add)
}

async fn serve(app: Arc<App>, operation: Arc<Operation>, request: Request) -> Answer {
    let (mut parts, body) = request.into_parts();
    let mut snapshot = app.snapshot()?;
    let call = Call {
        caller: request::caller(&app, &parts, &snapshot).await?,
        path: request::path(&mut parts).await?,
        query: request::query(&parts)?,
        revision: request::revision(&parts.headers)?,
        body: request::body(body).await?,
        origin: request::origin(&app.config, &parts.headers),
        config: app.config.clone(),
        hosts: app.worker.hosts(),
    };
    if parts.method == axum::http::Method::DELETE && !call.body.is_null() {
        return Err(Failure::malformed("Request body is not supported in DELETE."));
    }
    match operation.admit()? {
        Handler::Read(read) => {
            let call = Arc::new(call);
            if let Some(Groundwork { is_due, lay }) = operation.groundwork
                && is_due(call.view(&snapshot.model))
            {
                let call = call.clone();
                app.store.write(move |fork| lay(fork, &call)).await??;
                snapshot = app.snapshot()?;
            }
            Ok(respond(operation.status, read(call.view(&snapshot.model))?))
        }
        Handler::Write(write) => {
            drop(snapshot);
            let (reply, receipt) = app.store.write(move |fork| write(fork, &call)).await??;
            let mut response = respond(operation.status, reply);
            if !app.worker.applied(&receipt).await {
                response.headers_mut().insert(PENDING, HeaderValue::from_static("true"));
            }
            Ok(response)
        }
    }
}
