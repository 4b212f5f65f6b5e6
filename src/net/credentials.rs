//! Reads certificates and keys.

use std::fs;
use std::path::Path;

use openssl::asn1::Asn1Time;
use openssl::pkey::{PKey, Private};
use openssl::x509::{X509, X509VerifyResult};

use super::Error;
use crate::config::Tls;
use crate::types::Time;

pub const WARN_DAYS: u32 = 30;

/// The CA certificates, certificate chain and key that one end of a TLS connection uses.
pub struct TlsCredentials {
    /// The trusted CA certificates. An empty list stands for the system's CAs.
    pub authorities: Vec<X509>,
    pub identity: Option<Identity>,
}

pub struct Identity {
    /// This end's own certificate, followed by the certificates of its issuers.
    pub chain: Vec<X509>,
    pub key: PKey<Private>,
}

impl TlsCredentials {
    pub fn read(files: &Tls) -> Result<Self, Error> {
        let identity = |path: &Path| {
            let key_path = files.key.as_deref().unwrap_or(path);
            // An empty passphrase keeps OpenSSL from prompting on the terminal.
            let key = PKey::private_key_from_pem_passphrase(&read(key_path)?, b"");
            let key = key.map_err(|_| Error::Format(key_path.into(), "unencrypted private key"))?;
            let chain = certificates(path)?;
            if !chain[0].public_key()?.public_eq(&key) {
                return Err(Error::Mismatch(key_path.into(), path.into()));
            }
            Ok(Identity { chain, key })
        };
        Ok(Self {
            authorities: files.ca.as_deref().map(certificates).transpose()?.unwrap_or_default(),
            identity: files.certificate.as_deref().map(identity).transpose()?,
        })
    }
}

/// Returns when a file's certificate expires. For a bundle of CAs, in which expired certificates
/// may linger, it returns the latest expiry.
pub fn expiry(path: &Path) -> Result<Time, Error> {
    let all = certificates(path)?;
    let is_bundle = all.iter().all(|it| it.issued(it) == X509VerifyResult::OK);
    let later = |a: &'_ X509, b: &'_ X509| is_bundle && b.not_after() > a.not_after();
    let chosen = all.iter().fold(&all[0], |a, b| if later(a, b) { b } else { a });
    not_after(chosen)
}

pub(super) fn not_after(certificate: &X509) -> Result<Time, Error> {
    let since_1970 = Asn1Time::from_unix(0)?.diff(certificate.not_after())?;
    Ok(Time::from_seconds(i64::from(since_1970.days) * 86_400 + i64::from(since_1970.secs)))
}

/// Checks that the TLS files can be read, and that the key belongs to the certificate.
pub fn check(files: &Tls) -> Result<(), Error> {
    TlsCredentials::read(files).map(drop)
}

/// Reads a file's certificates. A file with no certificate is an error.
fn certificates(path: &Path) -> Result<Vec<X509>, Error> {
    let all = X509::stack_from_pem(&read(path)?).ok().filter(|all| !all.is_empty());
    all.ok_or_else(|| Error::Format(path.into(), "certificate"))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path).map_err(|error| Error::Read(path.into(), error))
}
