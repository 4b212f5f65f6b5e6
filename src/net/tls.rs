//! The two ends of a TLS connection.

use std::io;
use std::pin::Pin;

use openssl::ssl::{Ssl, SslAcceptor, SslConnector, SslContextBuilder, SslMethod, SslVerifyMode};
use openssl::x509::X509VerifyResult;
use openssl::x509::store::X509StoreBuilder;
use tokio::net::TcpStream;
use tokio_openssl::SslStream;

use super::Error;
use super::material::Material;
use super::renewed::Renewed;
use crate::config::Tls;

pub struct Connector {
    context: Renewed<SslConnector>,
    name: Option<String>,
}

impl Connector {
    /// With no `name` it trusts whoever the CA has signed for, as Open vSwitch does: the
    /// certificates of `ovs-pki` name no host.
    pub fn new(files: &Tls, name: Option<String>) -> Result<Self, Error> {
        let make = |material| {
            let mut builder = SslConnector::builder(SslMethod::tls_client())?;
            load(&mut builder, material)?;
            Ok(builder.build())
        };
        Ok(Self { context: Renewed::new(files, make)?, name })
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

pub struct Acceptor(Renewed<SslAcceptor>);

impl Acceptor {
    /// `ciphers` is an OpenSSL cipher string, for TLS 1.2.
    pub fn new(files: &Tls, ciphers: Option<String>) -> Result<Self, Error> {
        let make = move |material: Material| {
            let mut builder = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls_server())?;
            if let Some(ciphers) = &ciphers {
                builder.set_cipher_list(ciphers).map_err(|_| Error::Ciphers(ciphers.clone()))?;
            }
            if !material.authorities.is_empty() {
                builder.set_verify(SslVerifyMode::PEER | SslVerifyMode::FAIL_IF_NO_PEER_CERT);
                // Without one, OpenSSL fails every client that tries to resume a session.
                builder.set_session_id_context(b"nucleon")?;
            }
            load(&mut builder, material)?;
            Ok(builder.build())
        };
        Renewed::new(files, make).map(Self)
    }

    pub async fn accept(&self, socket: TcpStream) -> io::Result<SslStream<TcpStream>> {
        let mut stream = SslStream::new(Ssl::new(self.0.get().context())?, socket)?;
        Pin::new(&mut stream).accept().await.map_err(io::Error::other)?;
        Ok(stream)
    }
}

/// Trusts the given authorities, and none of the system's.
fn load(
    context: &mut SslContextBuilder,
    Material { authorities, identity }: Material,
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
