//! Starts the store, the worker and the listener, and ends them in order.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::ServiceExt;
use axum::response::IntoResponse;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::oneshot;
use tower::Layer;
use tower_http::catch_panic::CatchPanicLayer;

use super::{App, Failure, edge, router};
use crate::auth::Authenticator;
use crate::config::{AuthStrategy, Config};
use crate::net;
use crate::nova::Nova;
use crate::store::{self, ServerLock, Store};
use crate::sync::Worker;

/// How long requests under way may take once the server has been told to stop.
const DRAIN: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("cannot listen on {0} port {1}")]
    Listen(String, u16, #[source] io::Error),
    #[error(transparent)]
    Tls(#[from] net::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    pub address: SocketAddr,
    _lock: ServerLock,
}

impl Server {
    pub async fn start(config: Config) -> Result<Self, Error> {
        if !config.unknown.is_empty() {
            tracing::info!("these options have no effect: {}", config.unknown.join(", "));
        }
        let lock = ServerLock::acquire(&config.database)?;
        let store = Store::open(&config.database).await?;
        let (host, port) = (config.bind_host.trim_matches(['[', ']']), config.bind_port);
        let listener = TcpListener::bind((host, port)).await;
        let listener = listener.map_err(|error| Error::Listen(host.into(), port, error))?;
        let address = listener.local_addr()?;
        if config.auth_strategy == AuthStrategy::NoAuth && !address.ip().is_loopback() {
            tracing::warn!(
                "auth_strategy is noauth: whoever reaches {address} is an administrator"
            );
        }
        if config.keystone.is_some() && config.nova.is_none() {
            tracing::warn!("Nova is told nothing: see [nova] and the two notify_nova options");
        }
        let (authenticator, nova) =
            (Authenticator::new(&config)?, config.nova.as_ref().map(Nova::new));
        let config = Arc::new(config);
        let worker = Worker::start(store.clone(), config.clone(), nova.transpose()?).await;
        let app = Arc::new(App { config, store, worker, authenticator });
        Ok(Self { app, listener, address, _lock: lock })
    }

    pub fn store(&self) -> &Store {
        &self.app.store
    }

    /// Serves until `stop` resolves, then lets the requests under way finish.
    pub async fn run<T>(self, stop: impl Future<Output = T>) -> T {
        let router = router(self.app)
            .layer(CatchPanicLayer::custom(|_| Failure::internal().into_response()));
        let service = axum::middleware::from_fn(edge::handle).layer(router).into_make_service();
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let (drain, draining) = oneshot::channel::<()>();
        let serve =
            axum::serve(listener, service).with_graceful_shutdown(async { drop(draining.await) });
        let serving = tokio::spawn(serve.into_future());
        tracing::info!("listening on http://{}", self.address);

        let reason = stop.await;
        drop(drain);
        _ = tokio::time::timeout(DRAIN, serving).await;
        reason
    }
}

/// Resolves at SIGTERM, SIGINT or SIGHUP. They are caught from this call on.
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let (mut interrupt, mut hangup) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::hangup())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}
