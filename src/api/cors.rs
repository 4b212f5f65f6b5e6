//! Answers browsers' cross-origin checks, as `[cors]` directs.

use axum::http::{HeaderName, header};
use tower_http::cors::{AllowOrigin, CorsLayer};

use crate::config::Cors;

/// The request headers that oslo.middleware allows whatever `allow_headers` says.
const SIMPLE_HEADERS: [HeaderName; 8] = [
    header::ACCEPT,
    header::ACCEPT_LANGUAGE,
    header::CACHE_CONTROL,
    header::CONTENT_LANGUAGE,
    header::CONTENT_TYPE,
    header::EXPIRES,
    header::LAST_MODIFIED,
    header::PRAGMA,
];

pub fn layer(cors: &Cors) -> CorsLayer {
    // Browsers send no credentials to a server that allows any origin.
    let (origins, allows_credentials) = match cors.origins.iter().any(|origin| origin == "*") {
        true => (AllowOrigin::any(), false),
        false => (AllowOrigin::list(cors.origins.clone()), cors.allows_credentials),
    };
    CorsLayer::new()
        .allow_origin(origins)
        .allow_credentials(allows_credentials)
        .allow_methods(without_wildcard(&cors.methods))
        .allow_headers([without_wildcard(&cors.request_headers), SIMPLE_HEADERS.into()].concat())
        .expose_headers(without_wildcard(&cors.response_headers))
        .max_age(cors.max_age)
}

/// Drops `*` from a list. It is no wildcard to oslo.middleware, and tower-http would take it for one.
fn without_wildcard<T: AsRef<str> + Clone>(items: &[T]) -> Vec<T> {
    items.iter().filter(|item| item.as_ref() != "*").cloned().collect()
}
