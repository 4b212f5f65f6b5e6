//! Learns when hosts have applied a write.
//!
//! Once the write is in OVN, `nb_cfg` is raised. A host echoes that number only after it has
//! installed the flows of everything before it. Raising it changes no row of ours, so any server
//! may, with no fence.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::retry::Retry;
use super::{Context, Error, Worker};
use crate::ovsdb::{LastTransactionId, MonitorRequest, Mutation, Operation, Replica};
use crate::store::Receipt;

const GLOBAL: &str = "NB_Global";
/// Every agent answers every call, so calls are this far apart for each.
const REST_PER_AGENT: Duration = Duration::from_millis(1);
const SHORTEST_REST: Duration = Duration::from_millis(50);

/// Those who wait take a number. One call serves all who took theirs before it.
#[derive(Clone, Copy, Default)]
pub struct RollCall {
    taken: u64,
    served: u64,
    nb_cfg: i64,
}

impl Worker {
    /// Waits until `limit` resolves for a write to be on `hosts`, but not for the dead among them.
    /// If it is not known to be everywhere, the error has the hosts that lack it.
    pub async fn confirm(
        &self,
        receipt: &Receipt,
        mut hosts: BTreeSet<String>,
        limit: impl Future<Output = ()>,
    ) -> Result<(), BTreeSet<String>> {
        let context = &self.context;
        let confirm = async {
            let mut progress = context.progress.subscribe();
            _ = progress.wait_for(|it| it.applied() >= Some(receipt.sequence)).await;
            let is_applied = self.applied(receipt).await;
            if is_applied && !hosts.is_empty() {
                let (nb_cfg, mut views) =
                    (call(&context.roll_call).await, context.hosts.subscribe());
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

/// An `nb_cfg` that was raised after this began.
async fn call(roll_call: &watch::Sender<RollCall>) -> i64 {
    let mut number = 0;
    roll_call.send_modify(|it| {
        it.taken += 1;
        number = it.taken;
    });
    roll_call.subscribe().wait_for(|it| it.served >= number).await.map_or(i64::MAX, |it| it.nb_cfg)
}

pub async fn run(context: Arc<Context>) {
    let (mut retry, mut demand) = (Retry::new("call on the hosts"), context.roll_call.subscribe());
    // It has no connection until somebody waits.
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
    let (mut demand, mut rested) = (context.roll_call.subscribe(), Instant::now());
    loop {
        replica.extend(session.take_updates());
        let global = replica.rows(GLOBAL).next().map(|(uuid, _)| uuid);
        let wanted = async {
            sleep_until(rested).await;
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
        context.roll_call.send_modify(|it| (it.served, it.nb_cfg) = (served, nb_cfg));
        retry.succeeded();
        let agents = context.hosts.borrow().len() as u32;
        rested = Instant::now() + SHORTEST_REST.max(REST_PER_AGENT * agents);
    }
}
