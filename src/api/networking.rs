//! Serves every [`Operation`] through one handler.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::routing::{MethodFilter, on};
use axum::{Extension, Router};

use super::error::ApiError;
use super::metrics::Subject;
use super::{ApiResult, App, listing, request, respond, watch, writing};
use crate::config::AuthStrategy;
use crate::features;
use crate::model::Fork;
use crate::rest::{Call, Handler, Method, Operation, Preparation};
use crate::store::Position;

pub fn routes() -> Router<Arc<App>> {
    let add = |router: Router<_>, operation: Operation| {
        let filter = match operation.method {
            Method::Get => MethodFilter::GET,
            Method::Post => MethodFilter::POST,
            Method::Put => MethodFilter::PUT,
            Method::Delete => MethodFilter::DELETE,
        };
        let (spellings, operation) = (operation.path_variants(), Arc::new(operation));
        let subject = Extension(Subject(operation.policy.map_or("", |policy| policy.name)));
        let answer =
            async move |State(app), request| (subject, serve(app, operation, request).await);
        let route = on(filter, answer);
        spellings.iter().fold(router, |router, path| router.route(path, route.clone()))
    };
    features::operations().into_iter().fold(Router::new(), add)
}

async fn serve(app: Arc<App>, operation: Arc<Operation>, request: Request) -> ApiResult {
    let (mut parts, body) = request.into_parts();
    // A write catches up with the store by itself, so it waits for no read barrier unless its token
    // must be checked against the store.
    let needs_store = !matches!(operation.handler, Handler::Write(_))
        || app.config.auth_strategy == AuthStrategy::Builtin;
    let snapshot = match needs_store {
        true => app.current().await?,
        false => app.await_restore_guard().await.map(|()| app.store.snapshot())?,
    };
    let caller = request::caller(&app, &parts, &snapshot).await?;
    drop(snapshot);
    let share = app.load.share_of(&caller);
    let _admitted = share.admit()?;
    app.check_adopted().await?;
    let (body, body_permit) = request::body(&share, body).await?;
    if operation.method == Method::Delete && !body.is_null() {
        return Err(ApiError::malformed("Request body is not supported in DELETE."));
    }
    // Tempest sends a string to a call that takes no body.
    if operation.request.is_some() && !body.is_object() && !body.is_null() {
        return Err(ApiError::malformed("The body must be a JSON object"));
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
        is_ovn_behind: app.worker.status().is_behind(),
        ovn_lacks: app.worker.ovn_lacks(),
        translator: features::ovirt::translator(&app.config),
    });
    let handler = operation.admit(&call)?;
    if let Some(Preparation { is_needed, run }) = operation.preparation
        && is_needed(call.view(&app.store.snapshot().model))
    {
        let (origin, call) = (writing::origin(&parts, &call, None), call.clone());
        let notifying = writing::notifying(&parts, &call);
        let prepare = move |fork: &mut Fork| {
            fork.notifying = notifying();
            features::notifications::prepare(run, fork, &call)
        };
        let _turn = share.turn_to_write().await?;
        app.store.write(origin, prepare).await??;
    }
    match handler {
        // A read with no id in its path may scan the whole cloud, so it runs on a blocking thread.
        Handler::Read(read) if call.path.is_empty() => {
            let snapshot = app.store.snapshot();
            let position = Position::of(snapshot.head.stamp);
            let reply = share.run_blocking(move || read(call.view(&snapshot.model))).await??;
            Ok(listing::with_position(
                position,
                respond(operation.status, share.reply_body(reply)?),
            ))
        }
        Handler::Read(read) => {
            let snapshot = app.store.snapshot();
            let reply = share.run(move || read(call.view(&snapshot.model))).await??;
            Ok(respond(operation.status, share.reply_body(reply)?))
        }
        Handler::List(list) => listing::serve(&app, share, list, call).await,
        Handler::Write(write) => {
            let request =
                writing::Request { parts: &parts, call, share, body_bytes: body_permit.amount() };
            writing::serve(&app, &operation, write, request).await
        }
        Handler::Watch => watch::serve(app, &share, parts, &call).await,
    }
}
