//! What happens to every request, before it is routed and after it is answered.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use uuid::Uuid;

use super::{App, ovirt, request};

const REQUEST_ID: &str = "x-openstack-request-id";

pub async fn handle(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let (start, id) = (Instant::now(), format!("req-{}", Uuid::new_v4()));
    // The id of the request that caused this one, such as a boot in Nova.
    let cause =
        request::header(request.headers(), REQUEST_ID).and_then(|id| id.strip_prefix("req-"));
    let cause = cause.and_then(|id| id.parse::<Uuid>().ok()).map(|id| format!("req-{id}"));
    if app.site.is_some() {
        ovirt::accept(&mut request);
    }
    if let Some(uri) = canonical(request.uri()) {
        *request.uri_mut() = uri;
    }
    let (method, uri) = (request.method().clone(), request.uri().clone());

    let mut response = match app.load.admit() {
        Ok(_place) => next.run(request).await,
        Err(overloaded) => overloaded.into_response(),
    };

    let (status, path, took) = (response.status().as_u16(), uri.path(), start.elapsed());
    // The oVirt engine shows no more of an error than its status, so the log must explain.
    let reason = app.site.as_ref().and_then(|_| ovirt::reword(&mut response));
    if method.is_safe() && status < 500 && reason.is_none() {
        tracing::debug!(id, cause, ?took, "{method} {path} {status}");
    } else {
        tracing::info!(id, cause, ?took, reason, "{method} {path} {status}");
    }
    if let Ok(id) = HeaderValue::try_from(id) {
        response.headers_mut().insert(REQUEST_ID, id);
    }
    response
}

/// The URI without a closing slash or the `.json` of older clients, if it has either.
fn canonical(uri: &Uri) -> Option<Uri> {
    let path = uri.path();
    if !path.starts_with("/v") {
        return None;
    }
    let mut short = path.strip_suffix('/').unwrap_or(path);
    // A tag is the user's text, and may end as it likes.
    if short.rsplit('/').nth(1) != Some("tags") {
        short = short.strip_suffix(".json").unwrap_or(short);
    }
    match uri.query() {
        _ if short == path => None,
        Some(query) => format!("{short}?{query}").parse().ok(),
        None => short.parse().ok(),
    }
}
