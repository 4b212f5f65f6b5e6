//! Serves every [`Operation`] through one handler.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::http::request::Parts;
use axum::routing::{MethodFilter, on};
use axum::{Extension, Router};
use itertools::Itertools;
use serde_json::Value;

use super::metrics::Subject;
use super::{Answer, App, Failure, listing, request, respond};
use crate::config::AuthStrategy;
use crate::resources::{self, Call, Groundwork, Handler, Method, Operation};
use crate::store::Origin;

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
        let subject = Extension(Subject(operation.subject));
        let answer =
            async move |State(app), request| (subject, serve(app, operation, request).await);
        let route = on(filter, answer);
        // Neutron takes a hyphen and an underscore alike, and clients differ.
        let spellings = BTreeSet::from([path.replace('_', "-"), path.replace('-', "_"), path]);
        spellings.iter().fold(router, |router, path| router.route(path, route.clone()))
    };
    resources::operations().into_iter().fold(Router::new(), add)
}

async fn serve(app: Arc<App>, operation: Arc<Operation>, request: Request) -> Answer {
    let (mut parts, body) = request.into_parts();
    // A write catches up by itself, so it waits for no barrier unless its token is in the store.
    let needs_store =
        operation.method == Method::Get || app.config.auth_strategy == AuthStrategy::Builtin;
    let snapshot = if needs_store { app.store.current().await? } else { app.store.snapshot() };
    let caller = request::caller(&app, &parts, &snapshot).await?;
    drop(snapshot);
    app.check_adopted().await?;
    let (body, _share) = request::body(&app, body).await?;
    if operation.method == Method::Delete && !body.is_null() {
        return Err(Failure::malformed("Request body is not supported in DELETE."));
    }
    // Tempest sends a string to a call that takes no body.
    if operation.request.is_some() && !body.is_object() && !body.is_null() {
        return Err(Failure::malformed("The body must be a JSON object"));
    }
    let call = Arc::new(Call {
        caller,
        path: request::path(&mut parts).await?,
        query: request::query(parts.uri.query())?,
        revision: request::revision(&parts.headers)?,
        body,
        origin: request::origin(&app.config, &parts.headers),
        config: app.config.clone(),
        hosts: app.worker.hosts(),
    });
    let handler = operation.admit()?;
    if let Some(Groundwork { is_due, lay }) = operation.groundwork
        && is_due(call.view(&app.store.snapshot().model))
    {
        let call = call.clone();
        app.store.write(origin(&parts, &call), move |fork| lay(fork, &call)).await??;
    }
    match handler {
        // With no id in its path, a read may survey the whole cloud.
        Handler::Read(read) if call.path.is_empty() => {
            let snapshot = app.store.snapshot();
            let reply = app.load.aside(move || read(call.view(&snapshot.model))).await??;
            Ok(respond(operation.status, app.load.hold(reply)?))
        }
        Handler::Read(read) => {
            Ok(respond(operation.status, read(call.view(&app.store.snapshot().model))?))
        }
        Handler::List(list) => {
            Ok(respond(operation.status, listing::body(&app, list, call).await?))
        }
        Handler::Write(write) => {
            let origin = origin(&parts, &call);
            let (reply, receipt) =
                app.store.write(origin, move |fork| write(fork, &call)).await??;
            let mut response = respond(operation.status, reply);
            if !app.worker.applied(&receipt).await {
                response.headers_mut().insert(PENDING, HeaderValue::from_static("true"));
            }
            Ok(response)
        }
    }
}

fn origin(parts: &Parts, call: &Call) -> Option<Origin> {
    let envelopes = call.body.as_object().into_iter().flat_map(|body| body.values());
    let names = envelopes.filter_map(Value::as_object).flat_map(|resource| resource.keys());
    Some(Origin {
        request: *parts.extensions.get()?,
        user: call.caller.user.clone(),
        project: call.caller.project.clone(),
        call: format!("{} {:.512}", parts.method, parts.uri.path()),
        attributes: names.take(64).map(|name| format!("{name:.64}")).join(","),
    })
}
