//! The agent's one connection to a database. It keeps the monitor narrowed to this host, and
//! reports whole pictures only.

use std::convert::Infallible;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot, watch};

use super::heartbeat::Heartbeat;
use super::need::Locals;
use super::view::Report;
use super::{Database, Need};
use crate::ovsdb::{Bookmark, Cluster, Error, Operation, Refusal, Replica};
use crate::sync::Retry;

/// A transaction, and the way back to whoever wants it run.
pub(super) type Request = (Vec<Operation>, oneshot::Sender<Result<(), Refusal>>);

pub(super) struct Link {
    pub database: Database,
    pub cluster: Cluster,
    pub needs: Vec<Need>,
    pub locals: watch::Receiver<Arc<Locals>>,
    pub report: mpsc::Sender<Report>,
    pub requests: Option<mpsc::Receiver<Request>>,
}

impl Link {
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
            heartbeat.interrupt();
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
            need.flaw(&schema)
                .inspect(|flaw| tracing::error!("a need is not met: {flaw}"))
                .is_none()
        };
        let needs: Arc<[Need]> = self.needs.iter().filter(is_met).cloned().collect();
        let mut locals = self.locals.borrow_and_update().clone();
        session.monitor(Need::union(&needs, &locals), &Bookmark::default()).await?;
        retry.succeeded();
        let mut replica = Replica::default();
        loop {
            replica.extend(session.take_updates());
            _ = self
                .report
                .send(Report {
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
                    let watches = Need::union(&needs, &locals);
                    if watches != Need::union(&needs, &old) {
                        session.narrow(&watches).await?;
                    }
                }
                Some((operations, outcome)) = async { self.requests.as_mut()?.recv().await } => {
                    _ = outcome.send(session.transact(&operations).await?);
                }
                operations = heartbeat.due() => {
                    let outcome = session.transact(&operations).await?;
                    heartbeat.sent(&outcome);
                    // It may be the standby of a pair, and the next connection prefers the other.
                    if outcome.is_err_and(|refusal| refusal.is_read_only()) {
                        return Err(Error::ReadOnly);
                    }
                }
            }
        }
    }
}
