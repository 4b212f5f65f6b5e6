//! A value that is built from TLS files, and rebuilt when those files change.

use std::os::unix::fs::MetadataExt;
use std::sync::{Mutex, PoisonError};

use super::Error;
use super::credentials::TlsCredentials;
use crate::config::Tls;
use crate::telemetry::ErrorChain;
use crate::types::Time;

type Builder<T> = Box<dyn Fn(TlsCredentials) -> Result<T, Error> + Send + Sync>;
/// Each file's inode, size and time of change, and the current day. The day forces a daily reload,
/// which warns of a certificate that is about to expire.
type FileVersions = ([Option<(u64, u64, i64, i64)>; 3], i64);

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
        let current = Mutex::new((versions(files), make(TlsCredentials::read(files)?)?));
        Ok(Self { files: files.clone(), make: Box::new(make), current })
    }

    /// Returns the value, rebuilt if the files have changed. If the files are unusable, as they may
    /// be halfway through a renewal, the old value is kept.
    pub fn get(&self) -> T {
        let now = versions(&self.files);
        let (seen, value) = &mut *self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(seen, now) != now {
            match TlsCredentials::read(&self.files).and_then(&self.make) {
                Ok(new) => *value = new,
                Err(error) => {
                    tracing::warn!("keeping the old certificates: {}", ErrorChain(&error))
                }
            }
        }
        value.clone()
    }
}

fn versions(files: &Tls) -> FileVersions {
    let each = [&files.ca, &files.certificate, &files.key].map(|path| {
        let file = path.as_ref()?.metadata().ok()?;
        Some((file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    });
    (each, Time::now().seconds() / 86_400)
}
