//! Learns when hosts have applied a write.
//!
//! Once the write is in OVN, `nb_cfg` is raised. A host echoes that number only after installing
//! the flows of every earlier change. Raising `nb_cfg` changes no row of ours, so any server may do
//! so without a fence.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::retry::Retry;
use super::{Context, Error, Progress, Worker};
use crate::ovsdb::{LastTransactionId, MonitorRequest, Mutation, Operation, Replica};
use crate::store::{Extent, Receipt};

const GLOBAL: &str = "NB_Global";
/// The pause between two raises of `nb_cfg`, per agent, because every agent answers every raise.
const PAUSE_PER_AGENT: Duration = Duration::from_millis(1);
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

/// The queue of requests to raise `nb_cfg`. Each waiter takes a ticket, and one raise serves all
/// the tickets that were taken before it.
#[derive(Clone, Copy, Default)]
pub struct NbCfgRequests {
    taken: u64,
    served: u64,
    nb_cfg: i64,
}

impl NbCfgRequests {
    pub fn take_ticket(&mut self) -> u64 {
        self.taken += 1;
        self.taken
    }
}

impl Worker {
    /// Waits for a write to reach the live hosts among `hosts`, or until `limit` resolves. Unless
    /// the write is known to be on all of `hosts`, the error holds the hosts that lack it.
    pub async fn confirm(
        &self,
        receipt: &Receipt,
        mut hosts: BTreeSet<String>,
        limit: impl Future<Output = ()>,
    ) -> Result<(), BTreeSet<String>> {
        let context = &self.context;
        let confirm = async {
            let mut progress = context.progress.subscribe();
            let extent = Extent::DeferredRows;
            let has_write = |it: &Progress| {
                it.applied().is_some_and(|it| it.includes(receipt.sequence, extent))
            };
            _ = progress.wait_for(has_write).await;
            let is_applied = self.applied(receipt, extent).await;
            if is_applied && !hosts.is_empty() {
                let (nb_cfg, mut views) =
                    (request_nb_cfg(&context.nb_cfg_requests).await, context.hosts.subscribe());
                _ = views
                    .wait_for(|view| {
                        hosts.retain(|host| view.applied_on(host) < Some(nb_cfg));
                        hosts.iter().all(|host| view.applied_on(host).is_none())
                    })
                    .await;
            }
            is_applied
        };
        let is_applied = tokio::select! {
            is_applied = confirm => is_applied,
            () = limit => false,
        };
        if is_applied && hosts.is_empty() { Ok(()) } else { Err(hosts) }
    }
}

/// Asks for `nb_cfg` to be raised, and returns a value that was set after this call began.
async fn request_nb_cfg(requests: &watch::Sender<NbCfgRequests>) -> i64 {
    let mut ticket = 0;
    requests.send_modify(|it| ticket = it.take_ticket());
    requests.subscribe().wait_for(|it| it.served >= ticket).await.map_or(i64::MAX, |it| it.nb_cfg)
}

pub async fn run(context: Arc<Context>) {
    let (mut retry, mut demand) =
        (Retry::new("call on the hosts"), context.nb_cfg_requests.subscribe());
    // This loop opens no connection until a request is waiting.
    while demand.wait_for(|it| it.taken > it.served).await.is_ok() {
        let Err(error) = serve(&context, &mut retry).await;
        retry.failed(error).await;
    }
}

async fn serve(context: &Context, retry: &mut Retry) -> Result<Infallible, Error> {
    let (mut session, mut replica) = (context.northbound.connect().await?, Replica::default());
    session
        .monitor(vec![MonitorRequest::new(GLOBAL, ["nb_cfg"])], &LastTransactionId::default())
        .await?;
    let (mut demand, mut next_raise) = (context.nb_cfg_requests.subscribe(), Instant::now());
    loop {
        replica.extend(session.take_updates());
        let global = replica.rows(GLOBAL).next().map(|(uuid, _)| uuid);
        let wanted = async {
            sleep_until(next_raise).await;
            demand.wait_for(|it| it.taken > it.served).await.map_or(0, |it| it.taken)
        };
        let served = tokio::select! {
            changed = session.changed() => { changed?; continue }
            taken = wanted, if global.is_some() => taken,
        };
        let raise = vec![Mutation("nb_cfg", "+=", 1_i64.into())];
        session.transact(&[Operation::mutate(GLOBAL, global.unwrap_or_default(), raise)]).await??;
        replica.extend(session.take_updates());
        let nb_cfg =
            replica.rows(GLOBAL).next().map_or(i64::MAX, |(_, row)| row.get("nb_cfg").int());
        context.nb_cfg_requests.send_modify(|it| (it.served, it.nb_cfg) = (served, nb_cfg));
        retry.succeeded();
        let agents = context.hosts.borrow().len() as u32;
        next_raise = Instant::now() + SHORTEST_PAUSE.max(PAUSE_PER_AGENT * agents);
    }
}
