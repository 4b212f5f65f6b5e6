//! The agent's single connection to one database. It keeps the monitor's conditions limited to this
//! host, and publishes only complete states of the database.

use std::convert::Infallible;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot, watch};

use super::heartbeat::Heartbeat;
use super::need::Locals;
use super::view::DatabaseState;
use super::{Database, Need};
use crate::ovsdb::{Cluster, Error, LastTransactionId, Operation, Replica, TransactionError};
use crate::worker::Retry;

/// A transaction, and the channel on which its outcome is returned.
pub(super) type Request = (Vec<Operation>, oneshot::Sender<Result<(), TransactionError>>);

pub(super) struct DatabaseClient {
    pub database: Database,
    pub cluster: Cluster,
    pub needs: Vec<Need>,
    pub locals: watch::Receiver<Arc<Locals>>,
    pub states: mpsc::Sender<DatabaseState>,
    pub requests: Option<mpsc::Receiver<Request>>,
}

impl DatabaseClient {
    pub async fn run(mut self) {
        let mut retry = Retry::new(match self.database {
            Database::Switch => "follow Open vSwitch at [ovs] ovsdb_connection",
            Database::Southbound => "follow OVN at [ovn] ovn_sb_connection",
            Database::Northbound => "follow OVN at [ovn] ovn_nb_connection",
        });
        if self.database != Database::Switch {
            _ = self.locals.wait_for(|locals| !locals.chassis.is_empty()).await;
        }
        let mut heartbeat = Heartbeat::default();
        loop {
            let Err(error) = self.follow(&mut retry, &mut heartbeat).await;
            heartbeat.reset();
            retry.failed(error).await;
        }
    }

    async fn follow(
        &mut self,
        retry: &mut Retry,
        heartbeat: &mut Heartbeat,
    ) -> Result<Infallible, Error> {
        let mut session = self.cluster.connect().await?;
        let schema = session.schema().await?;
        let is_met = |need: &&Need| {
            need.schema_mismatch(&schema)
                .inspect(|mismatch| tracing::error!("a need is not met: {mismatch}"))
                .is_none()
        };
        let needs: Arc<[Need]> = self.needs.iter().filter(is_met).cloned().collect();
        let mut locals = self.locals.borrow_and_update().clone();
        session.monitor(Need::union(&needs, &locals), &LastTransactionId::default()).await?;
        retry.succeeded();
        let mut replica = Replica::default();
        loop {
            replica.extend(session.take_updates());
            _ = self
                .states
                .send(DatabaseState {
                    database: self.database,
                    replica: replica.clone(),
                    needs: needs.clone(),
                    locals: locals.clone(),
                })
                .await;
            if self.database == Database::Southbound {
                heartbeat.observe(&replica, &locals);
            }
            tokio::select! {
                changed = session.changed() => changed?,
                Ok(()) = self.locals.changed() => {
                    let old = std::mem::replace(&mut locals, self.locals.borrow_and_update().clone());
                    let monitor_requests = Need::union(&needs, &locals);
                    if monitor_requests != Need::union(&needs, &old) {
                        session.set_conditions(&monitor_requests).await?;
                    }
                }
                Some((operations, outcome)) = async { self.requests.as_mut()?.recv().await } => {
                    _ = outcome.send(session.transact(&operations).await?);
                }
                operations = heartbeat.due() => {
                    let outcome = session.transact(&operations).await?;
                    heartbeat.sent(&outcome);
                    // The server may be the standby of an active-backup pair. The next connection
                    // prefers the other server.
                    if outcome.is_err_and(|refusal| refusal.is_read_only()) {
                        return Err(Error::ReadOnly);
                    }
                }
            }
        }
    }
}
