//! Accepts connections, with or without TLS, and shuts them down gracefully.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, header};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use super::error::ApiError;
use crate::net::{Acceptor, Stream, raise_file_limit};
use crate::telemetry::ErrorLog;

const MAX_CONNECTIONS: usize = 8192;
/// How many connections past the limit get a 503 at a time. Any further connection is just closed.
const MAX_REFUSALS: usize = 32;
const REFUSAL_DEADLINE: Duration = Duration::from_secs(2);
/// File descriptors that are reserved for the store, OVN and the other services.
const SPARE_FILES: u64 = 256;
const MAX_HEADER_BYTES: usize = 64 << 10;
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(10);
/// How long a client may send no request, or read no reply. This is longer than a proxy's usual
/// timeout of a minute.
const IDLE_DEADLINE: Duration = Duration::from_secs(120);
/// How long requests under way may take once the server has been told to stop.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Listener {
    pub socket: TcpListener,
    pub tls: Option<Arc<Acceptor>>,
}

impl Listener {
    /// Serves until `stop` resolves, then lets the requests under way finish.
    pub async fn serve(self, router: Router, stop: impl Future) {
        let (connections, slots) =
            (GracefulShutdown::new(), Arc::new(Semaphore::new(connection_limit())));
        let refusals = Arc::new(Semaphore::new(MAX_REFUSALS));
        let refusal = Router::new().fallback(async || {
            let full =
                ApiError::unavailable("Try again later: the server has too many connections.");
            ([(header::CONNECTION, "close")], full)
        });
        let accept = async {
            let mut error_log = ErrorLog::default();
            loop {
                match self.socket.accept().await {
                    Ok((socket, peer)) => {
                        let (tls, watcher) = (self.tls.clone(), connections.watcher());
                        let with =
                            |router: &Router| serve(socket, peer, tls, router.clone(), watcher);
                        if let Ok(permit) = slots.clone().try_acquire_owned() {
                            let connection = with(&router);
                            tokio::spawn(async { (connection.await, permit) });
                        } else if let Ok(permit) = refusals.clone().try_acquire_owned() {
                            let connection = timeout(REFUSAL_DEADLINE, with(&refusal));
                            tokio::spawn(async { (connection.await, permit) });
                        }
                    }
                    Err(error) => {
                        error_log.report("cannot accept a connection", &error);
                        sleep(Duration::from_millis(100)).await;
                    }
                }
            }
        };
        tokio::select! {
            _ = accept => {}
            _ = stop => {}
        }
        drop(self.socket);
        _ = timeout(DRAIN_TIMEOUT, connections.shutdown()).await;
    }
}

async fn serve(
    socket: TcpStream,
    peer: SocketAddr,
    tls: Option<Arc<Acceptor>>,
    router: Router,
    watcher: Watcher,
) {
    _ = socket.set_nodelay(true);
    _ = rustix::net::sockopt::set_tcp_user_timeout(&socket, IDLE_DEADLINE.as_millis() as u32);
    let stream: Box<dyn Stream> = match tls {
        None => Box::new(socket),
        Some(tls) => match timeout(HANDSHAKE_DEADLINE, tls.accept(socket)).await {
            Ok(Ok(stream)) => Box::new(stream),
            Ok(Err(error)) => return tracing::debug!("a TLS handshake failed: {error}"),
            Err(_) => return,
        },
    };
    let router = router.map_request(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        request
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_DEADLINE).max_buf_size(MAX_HEADER_BYTES);
    _ = watcher
        .watch(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)))
        .await;
}

/// Returns how many connections to allow, so that they cannot use up the process's file
/// descriptors.
fn connection_limit() -> usize {
    let files = raise_file_limit();
    (files - SPARE_FILES.min(files / 2)).min(MAX_CONNECTIONS as u64) as usize
}
