//! Accepts connections, with TLS or without, and ends them in good order.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::net::{Acceptor, Stream, raise_file_limit};
use crate::telemetry::Trouble;

/// Further clients wait in the kernel's queue.
const MAX_CONNECTIONS: usize = 8192;
/// Descriptors kept back for the store, OVN and the other services.
const SPARE_FILES: u64 = 256;
const MAX_HEADER_BYTES: usize = 64 << 10;
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(10);
/// For a client that sends no request, or reads no reply. It outlasts a proxy's usual minute.
const IDLE_DEADLINE: Duration = Duration::from_secs(120);
/// How long requests under way may take once the server has been told to stop.
const DRAIN: Duration = Duration::from_secs(15);

pub struct Listener {
    pub socket: TcpListener,
    pub tls: Option<Arc<Acceptor>>,
}

impl Listener {
    /// Serves until `stop` resolves, then lets the requests under way finish.
    pub async fn serve(self, router: Router, stop: impl Future) {
        let (connections, places) =
            (GracefulShutdown::new(), Arc::new(Semaphore::new(connection_limit())));
        let accept = async {
            let mut trouble = Trouble::default();
            while let Ok(place) = places.clone().acquire_owned().await {
                match self.socket.accept().await {
                    Ok((socket, _)) => {
                        let connection =
                            serve(socket, self.tls.clone(), router.clone(), connections.watcher());
                        tokio::spawn(async { (connection.await, place) });
                    }
                    Err(error) => {
                        trouble.report("cannot accept a connection", &error);
                        sleep(Duration::from_millis(100)).await;
                    }
                }
            }
        };
        tokio::select! {
            () = accept => {}
            _ = stop => {}
        }
        drop(self.socket);
        _ = timeout(DRAIN, connections.shutdown()).await;
    }
}

async fn serve(socket: TcpStream, tls: Option<Arc<Acceptor>>, router: Router, watcher: Watcher) {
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
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_DEADLINE).max_buf_size(MAX_HEADER_BYTES);
    _ = watcher
        .watch(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)))
        .await;
}

/// Keeps connections from using up the files that we may open.
fn connection_limit() -> usize {
    let files = raise_file_limit();
    (files - SPARE_FILES.min(files / 2)).min(MAX_CONNECTIONS as u64) as usize
}
