//! A value that is made from TLS files, and made again when they change.

use std::os::unix::fs::MetadataExt;
use std::sync::{Mutex, PoisonError};

use super::Error;
use super::material::Material;
use crate::config::Tls;
use crate::telemetry::Chain;
use crate::types::Time;

type Make<T> = Box<dyn Fn(Material) -> Result<T, Error> + Send + Sync>;
/// Each file's inode, size and time of change. And the day: a daily reading warns of an expiry.
type Versions = ([Option<(u64, u64, i64, i64)>; 3], i64);

pub struct Renewed<T> {
    files: Tls,
    make: Make<T>,
    current: Mutex<(Versions, T)>,
}

impl<T: Clone> Renewed<T> {
    pub fn new(
        files: &Tls,
        make: impl Fn(Material) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let current = Mutex::new((versions(files), make(Material::read(files)?)?));
        Ok(Self { files: files.clone(), make: Box::new(make), current })
    }

    /// Files that are unusable, as they may be halfway through a renewal, leave the old value.
    pub fn get(&self) -> T {
        let now = versions(&self.files);
        let (seen, value) = &mut *self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(seen, now) != now {
            match Material::read(&self.files).and_then(&self.make) {
                Ok(new) => *value = new,
                Err(error) => tracing::warn!("keeping the old certificates: {}", Chain(&error)),
            }
        }
        value.clone()
    }
}

fn versions(files: &Tls) -> Versions {
    let each = [&files.ca, &files.certificate, &files.key].map(|path| {
        let file = path.as_ref()?.metadata().ok()?;
        Some((file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    });
    (each, Time::now().seconds() / 86_400)
}
