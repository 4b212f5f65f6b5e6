//! The two ends of a TLS connection.

use std::io;
use std::pin::Pin;

use openssl::ssl::{Ssl, SslAcceptor, SslConnector, SslContextBuilder, SslMethod, SslVerifyMode};
use openssl::x509::X509VerifyResult;
use openssl::x509::store::X509StoreBuilder;
use tokio::net::TcpStream;
use tokio_openssl::SslStream;

use super::Error;
use super::credentials::TlsCredentials;
use super::reloadable::Reloadable;
use crate::config::Tls;

pub struct Connector {
    context: Reloadable<SslConnector>,
    name: Option<String>,
}

impl Connector {
    /// Creates a connector. With no `name` it trusts any certificate that the CA has signed, as
    /// Open vSwitch does, because the certificates of `ovs-pki` name no host.
    pub fn new(files: &Tls, name: Option<String>) -> Result<Self, Error> {
        let make = |credentials| {
            let mut builder = SslConnector::builder(SslMethod::tls_client())?;
            load(&mut builder, credentials)?;
            Ok(builder.build())
        };
        Ok(Self { context: Reloadable::new(files, make)?, name })
    }

    pub async fn connect(&self, socket: TcpStream) -> io::Result<SslStream<TcpStream>> {
        let setup = self.context.get().configure()?.use_server_name_indication(false);
        let ssl = setup
            .verify_hostname(self.name.is_some())
            .into_ssl(self.name.as_deref().unwrap_or_default())?;
        let mut stream = SslStream::new(ssl, socket)?;
        match (Pin::new(&mut stream).connect().await, stream.ssl().verify_result()) {
            (Ok(()), _) => Ok(stream),
            (Err(error), X509VerifyResult::OK) => Err(io::Error::other(error)),
            (Err(_), verdict) => {
                Err(io::Error::other(format!("its certificate is refused: {verdict}")))
            }
        }
    }
}

pub struct Acceptor(Reloadable<SslAcceptor>);

impl Acceptor {
    /// Creates an acceptor. `ciphers` is an OpenSSL cipher string, for TLS 1.2.
    pub fn new(files: &Tls, ciphers: Option<String>) -> Result<Self, Error> {
        let make = move |credentials: TlsCredentials| {
            let mut builder = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls_server())?;
            if let Some(ciphers) = &ciphers {
                builder.set_cipher_list(ciphers).map_err(|_| Error::Ciphers(ciphers.clone()))?;
            }
            if !credentials.authorities.is_empty() {
                builder.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
                // Without a session id context, OpenSSL fails every client that tries to resume a
                // session.
                builder.set_session_id_context(b"nucleon")?;
            }
            load(&mut builder, credentials)?;
            Ok(builder.build())
        };
        Reloadable::new(files, make).map(Self)
    }

    pub async fn accept(&self, socket: TcpStream) -> io::Result<SslStream<TcpStream>> {
        let mut stream = SslStream::new(Ssl::new(self.0.get().context())?, socket)?;
        Pin::new(&mut stream).accept().await.map_err(io::Error::other)?;
        Ok(stream)
    }
}

/// Loads credentials into a context, which then trusts the given CAs and none of the system's.
fn load(
    context: &mut SslContextBuilder,
    TlsCredentials { authorities, identity }: TlsCredentials,
) -> Result<(), Error> {
    let mut store = X509StoreBuilder::new()?;
    authorities.into_iter().try_for_each(|authority| store.add_cert(authority))?;
    context.set_cert_store(store.build());
    if let Some(identity) = identity {
        context.set_certificate(&identity.chain[0])?;
        context.set_private_key(&identity.key)?;
        identity
            .chain
            .into_iter()
            .skip(1)
            .try_for_each(|issuer| context.add_extra_chain_cert(issuer))?;
    }
    Ok(())
}
