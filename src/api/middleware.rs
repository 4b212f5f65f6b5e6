//! The middleware around every request: its id, path normalisation, admission, metrics and log
//! line.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tracing::field::display;

use super::error::{ApiError, ErrorDetails};
use super::metrics::Subject;
use super::{App, ovirt, request};
use crate::policy::Caller;
use crate::types::RequestId;

/// The longest URL allowed. It leaves room for a filter of over a thousand ids.
const MAX_URL_BYTES: usize = 48 << 10;

/// The extension of a request in which its handler notes who has sent it, for the request's log line.
#[derive(Clone, Default)]
pub struct Requester(pub Arc<OnceLock<Arc<Caller>>>);

pub async fn handle(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let (start, id) = (Instant::now(), RequestId::generate());
    let requester = Requester::default();
    request.extensions_mut().insert(id);
    request.extensions_mut().insert(requester.clone());
    // The id of the request that caused this request, such as a boot in Nova.
    let cause = request::header(request.headers(), RequestId::HEADER);
    let cause = cause.and_then(|id| id.parse::<RequestId>().ok()).map(display);
    let client = request::client(&app.config, request.headers(), request.extensions()).map(display);
    if app.provider.is_some() {
        ovirt::normalize_request(&mut request);
    }
    if let Some(uri) = canonical(request.uri()) {
        *request.uri_mut() = uri;
    }
    let (method, uri) = (request.method().clone(), request.uri().clone());

    let length = uri.path_and_query().map_or(0, |whole| whole.as_str().len());
    let mut response = match app.load.admit_request() {
        _ if length > MAX_URL_BYTES => {
            let message = format!("The URL is longer than {} KiB.", MAX_URL_BYTES >> 10);
            ApiError::new(414, "HTTPRequestURITooLong", message).into_response()
        }
        Ok(_permit) => next.run(request).await,
        // A load balancer must not take a busy server for a dead one.
        Err(_) if uri.path() == "/healthcheck" => next.run(request).await,
        Err(overloaded) => overloaded.into_response(),
    };

    let (status, path, took) = (response.status().as_u16(), uri.path(), start.elapsed());
    app.metrics.count(&method, response.extensions().get::<Subject>(), status, took);
    let details = response.extensions().get::<ErrorDetails>();
    let error = details.map(|details| details.kind.to_string());
    // These two refusals name a rule or a conflict. The message of any other may quote the request.
    let reason = details.filter(|_| matches!(status, 403 | 409)).map(|it| it.message.clone());
    // The oVirt engine shows only an error's status, so the log must give every message.
    let reason = app.provider.as_ref().and_then(|_| ovirt::rewrite_error(&mut response)).or(reason);
    if method.is_safe() && status < 500 && reason.is_none() {
        tracing::debug!(%id, cause, client, ?took, "{method} {path:.512} {status}");
    } else {
        // The audit line of a write that succeeds has named its user.
        let caller = requester.0.get().filter(|_| status >= 400);
        let (user, project) = caller.map(|it| (&it.user, &it.project)).unzip();
        let user_name = caller.and_then(|it| it.user_name());
        tracing::info!(
            %id, cause, client, ?took, user, user_name, project, error, reason,
            "{method} {path:.512} {status}"
        );
    }
    if let Ok(id) = HeaderValue::try_from(id.to_string()) {
        response.headers_mut().insert(RequestId::HEADER, id);
    }
    response
}

/// Removes doubled slashes, a trailing slash and the `.json` of older clients from a URI. Returns
/// `None` if the URI has none of them. A catalog whose URL ends in a slash leads clients to send
/// `//v2.0/networks`.
fn canonical(uri: &Uri) -> Option<Uri> {
    let path = uri.path();
    if !path.starts_with("/v") && !path.starts_with("//") {
        return None;
    }
    let mut parts = Vec::from_iter(path.split('/').filter(|part| !part.is_empty()));
    match &mut parts[..] {
        // A tag is the user's text, and may really end in `.json`.
        [] | [.., "tags", _] => {}
        [.., last] => *last = last.strip_suffix(".json").unwrap_or(last),
    }
    let short = format!("/{}", parts.join("/"));
    match uri.query() {
        _ if short == path => None,
        Some(query) => format!("{short}?{query}").parse().ok(),
        None => short.parse().ok(),
    }
}
