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
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::proxy::Forwarded;
use super::{App, Failure};
use crate::auth::{Credentials, Denial};
use crate::config::Config;
use crate::policy::Caller;
use crate::store::Snapshot;

const MAX_BODY_BYTES: usize = 4 << 20;
/// The most that one body may take once parsed. The largest bulk create takes under half.
const MAX_PARSED_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 32;
const BODY_DEADLINE: Duration = Duration::from_secs(60);

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// Where the client reaches us.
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

pub async fn caller(app: &App, parts: &Parts, snapshot: &Snapshot) -> Result<Arc<Caller>, Failure> {
    // A token that is not text is a bad one, not a missing one.
    let token = |name| parts.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let credentials = Credentials {
        token: token("x-auth-token"),
        service_token: token("x-service-token"),
        method: parts.method.as_str(),
        path: parts.uri.path(),
    };
    app.authenticator
        .caller(credentials, snapshot)
        .await
        .map_err(|denial| denied(app, &parts.headers, denial))
}

pub fn denied(app: &App, headers: &HeaderMap, denial: Denial) -> Failure {
    match denial {
        Denial::Unavailable => Failure::unavailable(denial.to_string()),
        Denial::Forbidden => Failure::new(403, "HTTPForbidden", denial.to_string()),
        Denial::Gateway(status) => Failure::new(status, "ServiceUnavailable", denial.to_string()),
        Denial::Unauthorized => Failure::Unauthorized {
            identity_url: match (&app.config.keystone, &app.site) {
                (Some(keystone), _) => keystone.public_url.clone(),
                (_, Some(site)) => format!("{}/v3", site.identity_url),
                _ => format!("{}/v3", origin(&app.config, headers)),
            },
        },
    }
}

pub async fn path(parts: &mut Parts) -> Result<Vec<String>, Failure> {
    let parameters = RawPathParams::from_request_parts(parts, &()).await;
    let parameters = parameters.map_err(|_| Failure::malformed("The path is not valid UTF-8"))?;
    parameters.iter().map(|(_, value)| check_text(value).map(|()| value.to_owned())).collect()
}

pub fn query(text: Option<&str>) -> Result<Vec<(String, String)>, Failure> {
    let pairs = url::form_urlencoded::parse(text.unwrap_or_default().as_bytes());
    pairs
        .into_owned()
        .map(|pair| check_text(&pair.0).and(check_text(&pair.1)).map(|()| pair))
        .collect()
}

/// The `N` of `If-Match: revision_number=N`. As in Neutron, other entity tags are ignored.
pub fn revision(headers: &HeaderMap) -> Result<Option<u64>, Failure> {
    let tags = headers.get_all(header::IF_MATCH).iter().filter_map(|value| value.to_str().ok());
    let tags = tags.flat_map(|value| value.split(',')).map(|tag| tag.trim().trim_matches('"'));
    let numbers: Vec<&str> = tags.filter_map(|tag| tag.strip_prefix("revision_number=")).collect();
    let refuse = |problem| Failure::new(400, "BadRequest", format!("Bad etag request: {problem}."));
    match numbers[..] {
        [] => Ok(None),
        [number] => {
            number.parse().map(Some).map_err(|_| refuse("revision_number must be an integer"))
        }
        _ => Err(refuse("only one revision_number is allowed")),
    }
}

/// JSON, or null for no body. The share is of the memory that bodies may take.
pub async fn body(app: &App, body: Body) -> Result<(Value, OwnedSemaphorePermit), Failure> {
    let too_large = || {
        let message = format!(
            "The body is larger than {} MiB, or did not arrive whole.",
            MAX_BODY_BYTES >> 20
        );
        Failure::new(413, "HTTPRequestEntityTooLarge", message)
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let (mut body, mut bytes, mut share) = (body, Vec::new(), app.load.empty_body()?);
    let read = async {
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            bytes.extend_from_slice(
                &frame.map_err(|_| too_large())?.into_data().unwrap_or_default(),
            );
            if bytes.len() > MAX_BODY_BYTES {
                return Err(too_large());
            }
            app.load.grow_body(&mut share, bytes.len())?;
        }
        Ok(())
    };
    let too_slow = |_| Failure::new(408, "HTTPRequestTimeout", "The body did not arrive in time.");
    timeout(BODY_DEADLINE, read).await.map_err(too_slow)??;
    let parsed_bytes = parsed_size(&bytes);
    if parsed_bytes > MAX_PARSED_BYTES {
        return Err(Failure::new(
            413,
            "HTTPRequestEntityTooLarge",
            "The body has too many values.",
        ));
    }
    app.load.grow_body(&mut share, parsed_bytes)?;
    Ok((parse(&bytes)?, share))
}

/// About how much memory some JSON takes as a tree. A small object takes a hundred times its text.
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

fn parse(bytes: &[u8]) -> Result<Value, Failure> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if text.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    match serde_json::from_slice(text) {
        Ok(value) => check_value(&value, 1).map(|()| value),
        Err(error) => Err(Failure::malformed(format!("Malformed JSON in request body: {error}"))),
    }
}

fn check_value(value: &Value, depth: usize) -> Result<(), Failure> {
    match value {
        _ if depth > MAX_DEPTH => {
            Err(Failure::malformed(format!("The body is nested deeper than {MAX_DEPTH} levels")))
        }
        Value::String(text) => check_text(text),
        Value::Array(items) => items.iter().try_for_each(|item| check_value(item, depth + 1)),
        Value::Object(members) => members
            .iter()
            .try_for_each(|(name, value)| check_text(name).and(check_value(value, depth + 1))),
        _ => Ok(()),
    }
}

/// OVSDB closes the connection on U+0000, and PostgreSQL cannot store it.
fn check_text(text: &str) -> Result<(), Failure> {
    if text.contains('\0') { Err(Failure::malformed("Text cannot contain U+0000")) } else { Ok(()) }
}
