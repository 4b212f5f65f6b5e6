//! Reads the parts of a request, and refuses what no call could use.

use std::future::poll_fn;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{Extensions, HeaderMap, header};
use serde_json::Value;
use tokio::time::timeout;

use super::App;
use super::error::ApiError;
use super::load::{Limit, Permit, Share};
use super::middleware::Requester;
use super::proxy::Forwarded;
use crate::auth::{AuthError, Credentials};
use crate::config::Config;
use crate::policy::Caller;
use crate::store::Snapshot;

const MAX_BODY_BYTES: usize = 4 << 20;
/// The most memory that one body may take once parsed. The largest bulk create takes under half.
const MAX_PARSED_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 32;
const BODY_DEADLINE: Duration = Duration::from_secs(60);

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Returns the base URL at which the client reaches this server.
pub fn origin(config: &Config, headers: &HeaderMap) -> String {
    config.public_endpoint.clone().unwrap_or_else(|| {
        let proxy = config.trusts_proxy_headers.then_some(Forwarded(headers));
        let [scheme, host, prefix] =
            proxy.map_or([None; 3], |it| [it.scheme(), it.host(), it.prefix()]);
        let mut hosts = host.into_iter().chain(header(headers, header::HOST.as_str()));
        let host = hosts.find(|host| host.parse::<Authority>().is_ok()).unwrap_or("localhost");
        format!("{}://{host}{}", scheme.unwrap_or(config.scheme()), prefix.unwrap_or_default())
    })
}

/// The address that the request comes from.
pub fn client(config: &Config, headers: &HeaderMap, extensions: &Extensions) -> Option<IpAddr> {
    let forwarded = config.trusts_proxy_headers.then(|| Forwarded(headers).client()).flatten();
    let peer = extensions.get().map(SocketAddr::ip);
    forwarded.or(peer).map(|address| address.to_canonical())
}

pub async fn caller(
    app: &App,
    parts: &Parts,
    snapshot: &Snapshot,
) -> Result<Arc<Caller>, ApiError> {
    // A token that is not text counts as invalid, not as missing.
    let token = |name| parts.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let credentials = Credentials {
        token: token("x-auth-token"),
        service_token: token("x-service-token"),
        method: parts.method.as_str(),
        path: parts.uri.path(),
    };
    let identity = app.authenticator.identify(credentials, snapshot).await;
    let identity = identity.map_err(|error| denied(app, &parts.headers, error))?;
    let caller = Arc::new(Caller::new(identity, app.rules.get()));
    if let Some(Requester(requester)) = parts.extensions.get() {
        requester.get_or_init(|| caller.clone());
    }
    Ok(caller)
}

pub fn denied(app: &App, headers: &HeaderMap, error: AuthError) -> ApiError {
    match error {
        AuthError::Unavailable => ApiError::unavailable(error.to_string()),
        AuthError::Forbidden => ApiError::new(403, "HTTPForbidden", error.to_string()),
        AuthError::Gateway(status) => {
            ApiError::new(status, "ServiceUnavailable", error.to_string())
        }
        AuthError::Unauthorized => ApiError::Unauthorized {
            identity_url: match (&app.config.keystone, &app.provider) {
                (Some(keystone), _) => keystone.public_url.clone(),
                (_, Some(provider)) => format!("{}/v3", provider.identity_url),
                _ => format!("{}/v3", origin(&app.config, headers)),
            },
        },
    }
}

pub async fn path(parts: &mut Parts) -> Result<Vec<String>, ApiError> {
    let parameters = RawPathParams::from_request_parts(parts, &()).await;
    let parameters = parameters.map_err(|_| ApiError::malformed("The path is not valid UTF-8"))?;
    parameters.iter().map(|(_, value)| check_text(value).map(|()| value.to_owned())).collect()
}

pub fn query(text: Option<&str>) -> Result<Vec<(String, String)>, ApiError> {
    let pairs = url::form_urlencoded::parse(text.unwrap_or_default().as_bytes());
    pairs
        .into_owned()
        .map(|pair| check_text(&pair.0).and(check_text(&pair.1)).map(|()| pair))
        .collect()
}

/// Returns the `N` of `If-Match: revision_number=N`. As in Neutron, other entity tags are ignored.
pub fn revision(headers: &HeaderMap) -> Result<Option<u64>, ApiError> {
    let tags = headers.get_all(header::IF_MATCH).iter().filter_map(|value| value.to_str().ok());
    let tags = tags.flat_map(|value| value.split(',')).map(|tag| tag.trim().trim_matches('"'));
    let numbers: Vec<&str> = tags.filter_map(|tag| tag.strip_prefix("revision_number=")).collect();
    let refuse =
        |problem| ApiError::new(400, "BadRequest", format!("Bad etag request: {problem}."));
    match numbers[..] {
        [] => Ok(None),
        [number] => {
            number.parse().map(Some).map_err(|_| refuse("revision_number must be an integer"))
        }
        _ => Err(refuse("only one revision_number is allowed")),
    }
}

/// Reads the body of a login, which counts against the share of its client's address.
pub async fn login_body(
    app: &App,
    parts: &Parts,
    body: Body,
) -> Result<(Value, [Permit; 2]), ApiError> {
    let share = app.load.share_of_address(client(&app.config, &parts.headers, &parts.extensions));
    let admitted = share.admit()?;
    self::body(&share, body).await.map(|(value, permit)| (value, [admitted, permit]))
}

/// Reads the body as JSON, or as null if there is no body. The permit accounts for the body's
/// memory until it is dropped. A body counts by what has arrived, so that a client cannot reserve
/// memory merely by announcing a length.
pub async fn body(share: &Share, body: Body) -> Result<(Value, Permit), ApiError> {
    let too_large = || {
        let message = format!(
            "The body is larger than {} MiB, or did not arrive whole.",
            MAX_BODY_BYTES >> 20
        );
        ApiError::new(413, "HTTPRequestEntityTooLarge", message)
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let (mut body, mut bytes, mut permit) = (body, Vec::new(), share.take(Limit::BodyBytes, 0)?);
    let read = async {
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            bytes.extend_from_slice(
                &frame.map_err(|_| too_large())?.into_data().unwrap_or_default(),
            );
            if bytes.len() > MAX_BODY_BYTES {
                return Err(too_large());
            }
            permit.grow_to(bytes.len())?;
        }
        Ok(())
    };
    let too_slow = |_| ApiError::new(408, "HTTPRequestTimeout", "The body did not arrive in time.");
    timeout(BODY_DEADLINE, read).await.map_err(too_slow)??;
    let parsed_bytes = parsed_size(&bytes);
    if parsed_bytes > MAX_PARSED_BYTES {
        return Err(ApiError::new(
            413,
            "HTTPRequestEntityTooLarge",
            "The body has too many values.",
        ));
    }
    permit.grow_to(parsed_bytes)?;
    Ok((parse(&bytes)?, permit))
}

/// Estimates the memory that JSON text takes once parsed. A small object takes a hundred times the
/// size of its text.
fn parsed_size(json: &[u8]) -> usize {
    let (mut size, mut in_string, mut escaped) = (json.len(), false, false);
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            b'\\' => escaped = in_string,
            b'{' if !in_string => size += 640,
            b'[' if !in_string => size += 128,
            b',' if !in_string => size += 64,
            _ => {}
        }
    }
    size
}

fn parse(bytes: &[u8]) -> Result<Value, ApiError> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if text.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    match serde_json::from_slice(text) {
        Ok(value) => check_value(&value, 1).map(|()| value),
        Err(error) => Err(ApiError::malformed(format!("Malformed JSON in request body: {error}"))),
    }
}

fn check_value(value: &Value, depth: usize) -> Result<(), ApiError> {
    match value {
        _ if depth > MAX_DEPTH => {
            Err(ApiError::malformed(format!("The body is nested deeper than {MAX_DEPTH} levels")))
        }
        Value::String(text) => check_text(text),
        Value::Array(items) => items.iter().try_for_each(|item| check_value(item, depth + 1)),
        Value::Object(members) => members
            .iter()
            .try_for_each(|(name, value)| check_text(name).and(check_value(value, depth + 1))),
        _ => Ok(()),
    }
}

/// Refuses U+0000, on which OVSDB closes the connection and which PostgreSQL cannot store.
fn check_text(text: &str) -> Result<(), ApiError> {
    if text.contains('\0') {
        Err(ApiError::malformed("Text cannot contain U+0000"))
    } else {
        Ok(())
    }
}
