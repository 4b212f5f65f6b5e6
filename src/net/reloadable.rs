//! A value that is built from TLS files, and rebuilt when those files change.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::Error;
use super::credentials::{TlsCredentials, WARN_DAYS, not_after};
use crate::config::Tls;
use crate::telemetry::ErrorChain;
use crate::types::Time;

type Builder<T> = Box<dyn Fn(TlsCredentials) -> Result<T, Error> + Send + Sync>;
/// Each file's inode, size and time of change, and the current day. The day forces a daily reload,
/// which warns of a certificate that is about to expire.
type FileVersions = ([Option<(u64, u64, i64, i64)>; 3], i64);

/// The expiry of the certificate that this process last took into use from each file.
static LOADED: Mutex<BTreeMap<PathBuf, Time>> = Mutex::new(BTreeMap::new());

pub struct Reloadable<T> {
    files: Tls,
    make: Builder<T>,
    current: Mutex<(FileVersions, T)>,
}

impl<T: Clone> Reloadable<T> {
    pub fn new(
        files: &Tls,
        make: impl Fn(TlsCredentials) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let current = Mutex::new((versions(files), load(files, &make)?));
        Ok(Self { files: files.clone(), make: Box::new(make), current })
    }

    /// Returns the value, rebuilt if the files have changed. If the files are unusable, as they may
    /// be halfway through a renewal, the old value is kept.
    pub fn get(&self) -> T {
        let now = versions(&self.files);
        let (seen, value) = &mut *self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(seen, now) != now {
            match load(&self.files, &self.make) {
                Ok(new) => *value = new,
                Err(error) => {
                    tracing::warn!("keeping the old certificates: {}", ErrorChain(&error))
                }
            }
        }
        value.clone()
    }
}

/// Returns the expiry of the certificate that the next connection will present. While the files are
/// unusable, that is the certificate which was loaded before.
pub fn expiry_in_use(files: &Tls) -> Option<Time> {
    let path = files.certificate.as_ref()?;
    match TlsCredentials::read(files) {
        Ok(credentials) => not_after(&credentials.identity?.chain[0]).ok(),
        Err(_) => LOADED.lock().unwrap_or_else(PoisonError::into_inner).get(path).copied(),
    }
}

fn load<T>(files: &Tls, make: impl Fn(TlsCredentials) -> Result<T, Error>) -> Result<T, Error> {
    let credentials = TlsCredentials::read(files)?;
    let expiry = credentials.identity.as_ref().map(|own| not_after(&own.chain[0])).transpose()?;
    let value = make(credentials)?;
    if let Some((path, expiry)) = files.certificate.clone().zip(expiry) {
        if expiry.seconds() - Time::now().seconds() < i64::from(WARN_DAYS) * 86_400 {
            tracing::warn!("the certificate in {} expires on {expiry}", path.display());
        }
        LOADED.lock().unwrap_or_else(PoisonError::into_inner).insert(path, expiry);
    }
    Ok(value)
}

fn versions(files: &Tls) -> FileVersions {
    let each = [&files.ca, &files.certificate, &files.key].map(|path| {
        let file = path.as_ref()?.metadata().ok()?;
        Some((file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    });
    (each, Time::now().seconds() / 86_400)
}
