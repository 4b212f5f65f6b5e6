//! Forwards a guest's request to Nova, with signed headers that say which instance sent it. None of
//! the guest's own headers is forwarded.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::{Body, HttpBody, to_bytes};
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{Request, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use openssl::hash::MessageDigest;
use openssl::pkey::PKey;
use openssl::sign::Signer;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::guests::{GuestLimits, Guests};
use super::namespace::NetworkId;
use crate::agent::{Api, Port, Result};
use crate::net::{Http, raise_file_limit};
use crate::telemetry::ErrorLog;

const MAX_HEADER_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 64 << 10;
/// How long a guest may take to send a request's headers, and then again to send its body.
const REQUEST_DEADLINE: Duration = Duration::from_secs(10);
/// The longest that a connection may last. This also ends a connection whose guest reads no reply.
const MAX_CONNECTION_AGE: Duration = Duration::from_secs(300);

pub struct Proxy {
    api: Api,
    http: Http,
    guests: Guests,
    error_log: Mutex<ErrorLog>,
}

impl Proxy {
    pub fn new(api: &Api) -> Result<Self> {
        let config = &api.config().metadata;
        if config.secret.expose().is_empty() {
            tracing::warn!(
                "[DEFAULT] metadata_proxy_shared_secret is not set, so anyone who reaches Nova can pose as a guest"
            );
        }
        // Each network and each connection takes a file descriptor.
        raise_file_limit();
        Ok(Self {
            api: api.clone(),
            http: Http::new(&config.peer)?,
            guests: Guests::new(api.clone()),
            error_log: Mutex::default(),
        })
    }

    pub async fn serve(self: Arc<Self>, network: NetworkId, listener: TcpListener) {
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                accepted = listener.accept() => match accepted {
                    Ok((socket, peer)) => _ = connections.spawn(self.clone().serve_connection(network, peer.ip().to_canonical(), socket)),
                    Err(_) => sleep(Duration::from_millis(100)).await,
                },
                Some(_) = connections.join_next() => {}
            }
        }
    }

    async fn serve_connection(
        self: Arc<Self>,
        network: NetworkId,
        address: IpAddr,
        socket: TcpStream,
    ) {
        let limits = self.guests.limits(network, address);
        let Some(_permit) = limits.connect() else { return };
        let answer = |request| async {
            let answer = self.answer(network, address, &limits, request).await;
            Ok::<_, Infallible>(
                answer.unwrap_or_else(|status| (status, format!("{status}\n")).into_response()),
            )
        };
        _ = socket.set_nodelay(true);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(REQUEST_DEADLINE)
            .max_buf_size(MAX_HEADER_BYTES)
            .half_close(true);
        _ = timeout(
            MAX_CONNECTION_AGE,
            http.serve_connection(TokioIo::new(socket), service_fn(answer)),
        )
        .await;
    }

    async fn answer(
        &self,
        network: NetworkId,
        address: IpAddr,
        limits: &GuestLimits,
        request: Request<Incoming>,
    ) -> std::result::Result<Response, StatusCode> {
        if let Err(wait) = limits.request() {
            return Ok((StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, wait.as_secs() + 1)])
                .into_response());
        }
        // The port may have moved to another instance since the connection was made.
        let port = self.guests.identify(network, address).filter(|port| !port.device_id.is_empty());
        let (port, (parts, body)) = (port.ok_or(StatusCode::NOT_FOUND)?, request.into_parts());
        let target = parts
            .uri
            .path_and_query()
            .map(|target| target.as_str())
            .filter(|target| target.starts_with('/'));
        let target = target.ok_or(StatusCode::BAD_REQUEST)?;
        if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
            return Err(StatusCode::PAYLOAD_TOO_LARGE);
        }
        let body = timeout(REQUEST_DEADLINE, to_bytes(Body::new(body), MAX_BODY_BYTES)).await;
        let body = body
            .map_err(|_| StatusCode::REQUEST_TIMEOUT)?
            .map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
        let url = format!("{}{target}", self.api.config().metadata.url);
        let outcome =
            self.ask_nova(self.http.request(parts.method, &url).body(body), &port, address).await;
        let mut error_log = self.error_log.lock().unwrap_or_else(PoisonError::into_inner);
        match outcome {
            Ok(response) if response.status() == StatusCode::FORBIDDEN => {
                error_log.report(
                    "Nova refuses a request",
                    &std::io::Error::other("check metadata_proxy_shared_secret on both sides"),
                );
                Err(StatusCode::FORBIDDEN)
            }
            // Nova's description of its own failure must not reach a guest.
            Ok(response) if response.status().is_server_error() => Err(response.status()),
            Ok(response) => {
                error_log.recovered("Nova's metadata service answers again");
                Ok(response)
            }
            Err(error) => {
                error_log.report("cannot ask Nova at [DEFAULT] nova_metadata_host", &*error);
                Err(StatusCode::SERVICE_UNAVAILABLE)
            }
        }
    }

    async fn ask_nova(
        &self,
        request: reqwest::RequestBuilder,
        port: &Port,
        address: IpAddr,
    ) -> Result<Response> {
        let request = request
            .header("x-forwarded-for", address.to_string())
            .header("x-instance-id", &port.device_id)
            .header("x-tenant-id", &port.project_id)
            .header(
                "x-instance-id-signature",
                sign(self.api.config().metadata.secret.expose(), &port.device_id)?,
            );
        let reply = match request.send().await {
            // A device id that cannot be a header's value belongs to no instance.
            Err(error) if error.is_builder() => return Ok(StatusCode::NOT_FOUND.into_response()),
            // The URL is the guest's text, and would make each failure a new line in the log.
            reply => reply.map_err(reqwest::Error::without_url)?,
        };
        let (status, kind) = (reply.status(), reply.headers().get(CONTENT_TYPE).cloned());
        let mut response =
            (status, Body::from(reply.bytes().await.map_err(reqwest::Error::without_url)?))
                .into_response();
        response.headers_mut().extend(kind.map(|kind| (CONTENT_TYPE, kind)));
        Ok(response)
    }
}

/// Returns the HMAC-SHA256 of an instance's id, in hexadecimal.
fn sign(secret: &str, instance: &str) -> Result<String> {
    // OpenSSL accepts no empty key. HMAC pads a key with zeros, so a single zero byte is
    // equivalent.
    let key = PKey::hmac(if secret.is_empty() { &[0] } else { secret.as_bytes() })?;
    let signature =
        Signer::new(MessageDigest::sha256(), &key)?.sign_oneshot_to_vec(instance.as_bytes())?;
    Ok(signature.iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use super::sign;

    #[test]
    fn signatures_are_those_of_any_hmac() {
        assert!(
            sign("Jefe", "what do ya want for nothing?").unwrap().starts_with("5bdcc146bf60754e")
        );
        assert!(sign("", "").unwrap().starts_with("b613679a0814d9ec"));
    }
}
