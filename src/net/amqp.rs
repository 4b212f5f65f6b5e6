//! The TLS settings of a connection to an AMQP broker.

use std::io;

use native_tls::{Certificate, Identity, Protocol, TlsConnector, TlsConnectorBuilder};

use super::credentials::TlsCredentials;
use crate::config::Tls;

/// Reads the TLS files for one connection. If the files name a CA, no other CA is trusted.
pub fn amqp_connector(files: &Tls) -> io::Result<TlsConnectorBuilder> {
    let TlsCredentials { authorities, identity } =
        TlsCredentials::read(files).map_err(io::Error::other)?;
    let mut builder = TlsConnector::builder();
    builder.min_protocol_version(Some(Protocol::Tlsv12));
    builder.disable_built_in_roots(!authorities.is_empty());
    for authority in authorities {
        let authority = Certificate::from_der(&authority.to_der()?);
        builder.add_root_certificate(authority.map_err(io::Error::other)?);
    }
    if let Some(own) = identity {
        let chain = own.chain.iter().map(|it| it.to_pem()).collect::<Result<Vec<_>, _>>()?;
        let own = Identity::from_pkcs8(&chain.concat(), &own.key.private_key_to_pem_pkcs8()?);
        builder.identity(own.map_err(io::Error::other)?);
    }
    Ok(builder)
}
