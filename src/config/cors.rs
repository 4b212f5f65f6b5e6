//! `[cors]`, which lets web pages from other origins call the API.

use std::time::Duration;

use axum::http::{HeaderName, HeaderValue, Method};

use super::Error;
use super::reader::Reader;

const METHODS: &str = "GET,PUT,POST,DELETE,PATCH";
const REQUEST_HEADERS: &str = "X-Auth-Token,X-Identity-Status,X-Roles,X-Service-Catalog,X-User-Id,X-Tenant-Id,X-OpenStack-Request-ID";
const RESPONSE_HEADERS: &str = "X-Auth-Token,X-Subject-Token,X-Service-Token,X-OpenStack-Request-ID,OpenStack-Volume-microversion";

#[derive(Clone, Debug)]
pub struct Cors {
    /// The origins that are allowed. `*` allows any.
    pub origins: Vec<HeaderValue>,
    pub allows_credentials: bool,
    pub methods: Vec<Method>,
    pub request_headers: Vec<HeaderName>,
    pub response_headers: Vec<HeaderName>,
    pub max_age: Duration,
}

impl Cors {
    /// Returns `None` if no origin is allowed.
    pub(super) fn read(reader: &Reader) -> Result<Option<Self>, Error> {
        let section = reader.section("cors");
        let cors = Self {
            origins: section.list("allowed_origin")?.unwrap_or_default(),
            allows_credentials: section.flag("allow_credentials", true)?,
            methods: section.list("allow_methods")?.unwrap_or_else(|| parse(METHODS)),
            request_headers: section
                .list("allow_headers")?
                .unwrap_or_else(|| parse(REQUEST_HEADERS)),
            response_headers: section
                .list("expose_headers")?
                .unwrap_or_else(|| parse(RESPONSE_HEADERS)),
            max_age: Duration::from_secs(section.number("max_age", 0..=u32::MAX.into(), 3600)?),
        };
        Ok(Some(cors).filter(|cors| !cors.origins.is_empty()))
    }
}

fn parse<T: std::str::FromStr>(default: &str) -> Vec<T> {
    default.split(',').flat_map(str::parse).collect()
}
