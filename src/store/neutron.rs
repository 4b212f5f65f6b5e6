//! Keeps a store from posing as the Neutron cloud in whose database it stands.
//!
//! In the MySQL family, a site's `[database] connection` leads to Neutron's own tables. A server that
//! started there with an empty store would tell Nova that every port is gone. So such a database is
//! refused until its store is marked as having adopted that cloud. An import that is interrupted
//! leaves no mark.

use uuid::Uuid;

use super::backend::{self, Connection, Session};
use super::{Error, LOCKING_TIMEOUT, Store};
use crate::config::Database;
use crate::model::{Key, Kind, Model};

impl Store {
    /// Notes that the store now holds the cloud of the Neutron tables beside it, so that
    /// [`Self::open`] accepts it.
    pub async fn mark_neutron_adopted(&self) -> Result<(), Error> {
        self.maintenance.with_retry(async |mut session| session.mark_neutron_adopted().await).await
    }
}

/// Fails if the database holds a Neutron cloud that its store has not adopted.
pub async fn refuse_unadopted(database: &Database) -> Result<(), Error> {
    check_same_cloud(database, &Model::default()).await.map(drop)
}

/// Fails if the database holds an unadopted Neutron cloud that has no resource in common with
/// `model`. Returns whether it holds one that has, which a store of `model` would then have adopted.
pub async fn check_same_cloud(database: &Database, model: &Model) -> Result<bool, Error> {
    let backend = backend::of(database)?;
    if !backend.is_shared() {
        return Ok(false);
    }
    let check = async {
        let connection = Connection::new(&backend, LOCKING_TIMEOUT).accepting_standby();
        let ids = connection.with_retry(read_ids).await?;
        let has = |uuid| Kind::all().any(|kind| model.standard(Key { kind, uuid }).is_some());
        match ids.iter().filter_map(|id| Uuid::try_parse(id).ok()).any(has) {
            false if !ids.is_empty() => Err(Error::Unadopted),
            is_same => Ok(is_same),
        }
    };
    check.await.map_err(|error| error.while_opening(backend.name()))
}

async fn read_ids(mut session: Session) -> Result<Vec<String>, Error> {
    let ids = session.unadopted_neutron_ids().await?;
    session.close().await;
    Ok(ids)
}
