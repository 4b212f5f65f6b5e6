//! A database connection that is opened on demand, and dropped after any failure.
//!
//! After an error, a timeout or a caller that gives up halfway, the connection is closed and the
//! database rolls back. So no code has to ask what state a connection is in, and a database that
//! comes back is used again without any help.

use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::timeout;

use super::{Backend, Error, Operations};

type Slot = Option<Box<dyn Operations>>;

/// A handle to one connection. Its clones take turns to use that connection.
#[derive(Clone)]
pub struct Connection {
    backend: Arc<dyn Backend>,
    /// The time allowed for connecting, and for each statement.
    timeout: Duration,
    /// Whether the database may be a standby, which can be behind its primary.
    accepts_standby: bool,
    slot: Arc<Mutex<Slot>>,
}

/// The exclusive use of a [`Connection`]. Dropping a session rolls back its open transaction.
pub struct Session {
    slot: OwnedMutexGuard<Slot>,
    /// Whether the connection was idle before this session, so that the database may have closed it.
    is_reused: bool,
}

impl Connection {
    pub fn new(backend: &Arc<dyn Backend>, timeout: Duration) -> Self {
        Self { backend: backend.clone(), timeout, accepts_standby: false, slot: Arc::default() }
    }

    /// Allows a standby, for a reader that needs a consistent state of the store but not the latest.
    pub fn accepting_standby(self) -> Self {
        Self { accepts_standby: true, ..self }
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    /// Waits until the connection is free, and connects if necessary.
    pub async fn session(&self) -> Result<Session, Error> {
        let mut slot = self.slot.clone().lock_owned().await;
        let is_reused = slot.is_some();
        if !is_reused {
            *slot = Some(timeout(self.timeout, self.connect()).await.map_err(|_| Error::Timeout)??);
        }
        Ok(Session { slot, is_reused })
    }

    /// Runs `work`, which must be harmless to repeat. If an idle connection turns out to be dead, as
    /// it is after a restart of the database server, `work` runs once more on a new connection. It
    /// also runs once more after a conflict.
    pub async fn with_retry<T, F>(&self, work: impl Fn(Session) -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        let session = self.session().await?;
        let may_be_dead = session.is_reused && self.backend.is_shared();
        match work(session).await {
            Err(Error::Database(_)) if may_be_dead => work(self.session().await?).await,
            Err(Error::Conflict) => work(self.session().await?).await,
            outcome => outcome,
        }
    }

    /// Closes the connection to an unshared database, for a process that is about to end. A later
    /// request for a session waits for ever, so that nothing opens the database again.
    pub async fn shut_down(&self) {
        if !self.backend.is_shared() {
            let mut slot = ManuallyDrop::new(self.slot.clone().lock_owned().await);
            if let Some(open) = slot.take() {
                open.close().await;
            }
        }
    }

    async fn connect(&self) -> Result<Box<dyn Operations>, Error> {
        let mut open = self.backend.connect(self.timeout).await?;
        // A standby answers reads as of an older commit, and no error would ever end that
        // connection. A backend whose primary can become a standby without a restart checks again.
        if !self.accepts_standby && open.is_standby().await? {
            return Err(Error::Standby);
        }
        Ok(open)
    }
}

impl Session {
    /// Changes the time allowed for each statement, for as long as the connection stays open.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.state().timeout = timeout;
    }

    /// Closes the connection, and returns once the database's files are released.
    pub async fn close(mut self) {
        if let Some(open) = self.slot.take() {
            open.close().await;
        }
    }
}

impl Deref for Session {
    type Target = dyn Operations;

    fn deref(&self) -> &Self::Target {
        self.slot.as_deref().expect("a session's connection is open")
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.slot.as_deref_mut().expect("a session's connection is open")
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.slot.take_if(|open| !open.state().is_reusable());
    }
}
