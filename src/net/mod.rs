//! Sockets and TLS, for clients and for the API's listener. Certificates are read again whenever
//! their files change, so renewing a certificate takes no restart.

mod amqp;
mod credentials;
mod http;
mod reloadable;
mod tls;

use std::io;
use std::path::PathBuf;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncRead, AsyncWrite};

pub use amqp::amqp_connector;
pub use credentials::{WARN_DAYS, check, expiry};
pub use http::Http;
pub use reloadable::expiry_in_use;
pub use tls::{Acceptor, Connector};

/// A connection of any kind.
pub trait Stream: AsyncRead + AsyncWrite + Send + Sync + Unpin + 'static {}

impl<T: AsyncRead + AsyncWrite + Send + Sync + Unpin + 'static> Stream for T {}

/// Raises the process's limit on open files as far as allowed, and returns the new limit.
pub fn raise_file_limit() -> u64 {
    let limit = getrlimit(Resource::Nofile);
    _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] io::Error),
    #[error("{} holds no {} in PEM form", .0.display(), .1)]
    Format(PathBuf, &'static str),
    #[error("the key in {} is not that of the certificate in {}", .0.display(), .1.display())]
    Mismatch(PathBuf, PathBuf),
    #[error("OpenSSL has no cipher that the string '{0}' allows")]
    Ciphers(String),
    #[error("OpenSSL refuses the TLS files")]
    OpenSsl(#[from] openssl::error::ErrorStack),
    #[error("cannot make an HTTP client")]
    Client(#[from] reqwest::Error),
}
