//! The OpenAPI document, and a page on which to browse and try it. Neither needs a token.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use utoipa_swagger_ui::Config;

use super::{openapi, respond};

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    static DOCUMENT: LazyLock<String> = LazyLock::new(openapi::document);
    Router::new()
        .route("/openapi.json", get(async || respond(200, DOCUMENT.as_str())))
        .route("/docs", get(async || Redirect::permanent("docs/")))
        .route("/docs/", get(async || file("")))
        .route("/docs/{file}", get(async |Path(name): Path<String>| file(&name)))
}

fn file(name: &str) -> Response {
    // Swagger UI's default validator would send this server's address to another site.
    let config =
        Config::new(["../openapi.json"]).validator_url("none").use_base_layout().filter(true);
    match utoipa_swagger_ui::serve(name, Arc::new(config)) {
        Ok(Some(file)) => ([(header::CONTENT_TYPE, file.content_type)], file.bytes).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}
