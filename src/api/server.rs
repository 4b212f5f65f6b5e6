//! Starts the store, the worker and the listener, and ends them in order.

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use tokio::net::{TcpListener, TcpSocket, lookup_host};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tower_http::catch_panic::CatchPanicLayer;

use super::error::ApiError;
use super::listener::Listener;
use super::load::LoadLimiter;
use super::metrics::Metrics;
use super::{App, cors, middleware, ovirt, router, with_fallbacks};
use crate::auth::policy::{self, RulesInForce};
use crate::auth::{Authenticator, LoginLimiter};
use crate::config::Config;
use crate::kinds::NeutronCloud;
use crate::net::{self, Acceptor};
use crate::store::{self, ServerLock, Store};
use crate::worker::Worker;

const BACKLOG: u32 = 4096;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("cannot listen on {0} port {1}")]
    Listen(String, u16, #[source] io::Error),
    #[error("the store is an oVirt site's; serve it with --ovirt")]
    OvirtStore,
    #[error("{0}")]
    NotServed(&'static str),
    #[error(transparent)]
    Policy(#[from] policy::Error),
    #[error(transparent)]
    Tls(#[from] net::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Server {
    app: Arc<App>,
    listeners: Vec<(Listener, Router)>,
    pub url: String,
    _lock: Option<ServerLock>,
}

impl Server {
    pub async fn start(config: Config) -> Result<Self, Error> {
        config.review.log();
        // With SIGXFSZ caught, reaching the file size limit is an I/O error, like a full disk, and
        // does not kill the process.
        drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
        let ciphers = config.ciphers.clone();
        let tls = config
            .listener_tls
            .as_ref()
            .map(|files| Acceptor::new(files, ciphers))
            .transpose()?
            .map(Arc::new);
        let authenticator = Authenticator::new(&config)?;
        let rules = RulesInForce::load(&config.policy)?.into();
        let lock = ServerLock::acquire(&config.database)?;
        let store = Store::open(&config.database).await?;
        if config.ovirt.is_none() && store.snapshot().model.adopted_site().is_some() {
            return Err(Error::OvirtStore);
        }
        if let Some(reason) =
            store.snapshot().model.neutron_cloud().and_then(NeutronCloud::why_not_served)
        {
            return Err(Error::NotServed(reason));
        }
        let socket = listen(&config, config.bind_port).await?;
        let address = socket.local_addr()?;
        let (mut provider, mut identity) = (None, None);
        if let Some(ovirt) = &config.ovirt {
            let socket =
                identity.insert(listen(&config, ovirt.identity_port).await?).local_addr()?;
            provider = Some(ovirt::Provider::new(&config, ovirt, address.port(), socket.port()));
            tracing::info!("the identity service is at {}://{socket}", config.scheme());
        }
        if let Some(no_auth_setting) =
            config.no_auth_setting().filter(|_| !address.ip().is_loopback())
        {
            tracing::warn!("{no_auth_setting}: whoever reaches {address} is an administrator");
        }
        if config.keystone.is_some() && config.nova.is_none() {
            tracing::warn!("Nova is told nothing: see [nova] and the two notify_nova options");
        }
        let (url, config) = (format!("{}://{address}", config.scheme()), Arc::new(config));
        let worker = Worker::start(store.clone(), config.clone()).await?;
        let load = LoadLimiter::new(config.rate_limit);
        let (metrics, logins) = (Metrics::new(), LoginLimiter::default());
        let app = Arc::new(App {
            config,
            store,
            worker,
            authenticator,
            rules,
            load,
            metrics,
            logins,
            provider,
            is_closing: watch::Sender::new(false),
        });
        let identity =
            identity.map(|socket| (socket, with_fallbacks(ovirt::identity::routes(), app.clone())));
        let sockets = identity.into_iter().chain([(socket, router(app.clone()))]);
        let listeners = sockets
            .map(|(socket, routes)| (Listener { socket, tls: tls.clone() }, routes))
            .collect();
        Ok(Self { app, listeners, url, _lock: lock })
    }

    pub fn store(&self) -> &Store {
        &self.app.store
    }

    /// The policy's rules, which can be reloaded while the server runs.
    pub fn rules(&self) -> Arc<RulesInForce> {
        self.app.rules.clone()
    }

    /// Serves until `stop` resolves, and lets the requests under way finish. The worker runs until
    /// those requests have finished, and its lock passes to another server as this returns.
    pub async fn run<T>(self, stop: impl Future<Output = T>) -> T {
        let mut serving = JoinSet::new();
        for (listener, routes) in self.listeners {
            let routes =
                routes.layer(CatchPanicLayer::custom(|_| ApiError::internal().into_response()));
            let routes = match &self.app.config.cors {
                Some(options) => routes.layer(cors::layer(options)),
                None => routes,
            };
            // The middleware may change the path, so it must run before the router.
            let whole = Router::new()
                .fallback_service(routes)
                .layer(from_fn_with_state(self.app.clone(), middleware::handle));
            let app = self.app.clone();
            serving.spawn(listener.serve(whole, async move { app.closed().await }));
        }
        tracing::info!("listening on {}", self.url);
        let reason = stop.await;
        self.app.is_closing.send_replace(true);
        serving.join_all().await;
        self.app.store.close().await;
        reason
    }
}

async fn listen(config: &Config, port: u16) -> Result<TcpListener, Error> {
    let host = config.bind_host.trim_matches(['[', ']']);
    // On a machine without IPv6, "every address" means every IPv4 address.
    let host = if host == "::" && TcpSocket::new_v6().is_err() { "0.0.0.0" } else { host };
    bind(host, port).await.map_err(|error| Error::Listen(host.into(), port, error))
}

async fn bind(host: &str, port: u16) -> io::Result<TcpListener> {
    let address = lookup_host((host, port)).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    if address.is_ipv6() {
        rustix::net::sockopt::set_ipv6_v6only(&socket, false)?;
    }
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Resolves at SIGTERM or SIGINT. The signals are caught from the moment of this call.
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
