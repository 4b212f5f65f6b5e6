//! Reads certificates and keys.

use std::fs;
use std::path::Path;

use openssl::asn1::Asn1Time;
use openssl::pkey::{PKey, Private};
use openssl::x509::X509;

use super::Error;
use crate::config::Tls;

const WARN_DAYS: u32 = 30;

pub struct Material {
    /// Empty for the system's own.
    pub authorities: Vec<X509>,
    pub identity: Option<Identity>,
}

pub struct Identity {
    /// Our certificate first, and then its issuers'.
    pub chain: Vec<X509>,
    pub key: PKey<Private>,
}

impl Material {
    pub fn read(files: &Tls) -> Result<Self, Error> {
        let identity = |path: &Path| {
            let key_path = files.key.as_deref().unwrap_or(path);
            // An empty passphrase keeps OpenSSL from prompting for one.
            let key = PKey::private_key_from_pem_passphrase(&read(key_path)?, b"");
            let key = key.map_err(|_| Error::Format(key_path.into(), "unencrypted private key"))?;
            let chain = certificates(path)?;
            if !chain[0].public_key()?.public_eq(&key) {
                return Err(Error::Mismatch(key_path.into(), path.into()));
            }
            if chain[0].not_after() < Asn1Time::days_from_now(WARN_DAYS)? {
                tracing::warn!(
                    "the certificate in {} expires on {}",
                    path.display(),
                    chain[0].not_after()
                );
            }
            Ok(Identity { chain, key })
        };
        Ok(Self {
            authorities: files.ca.as_deref().map(certificates).transpose()?.unwrap_or_default(),
            identity: files.certificate.as_deref().map(identity).transpose()?,
        })
    }
}

/// At least one.
fn certificates(path: &Path) -> Result<Vec<X509>, Error> {
    let all = X509::stack_from_pem(&read(path)?).ok().filter(|all| !all.is_empty());
    all.ok_or_else(|| Error::Format(path.into(), "certificate"))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(|error| Error::Read(path.into(), error))
}
