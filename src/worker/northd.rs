//! Measures how long ovn-northd leaves a heartbeat unanswered. Rows that are in the Northbound
//! database have no effect until northd has translated them.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::retry::Retry;
use super::{Context, Error, Worker};
use crate::ovsdb::{LastTransactionId, MonitorRequest, Replica};

const GLOBAL: &str = "NB_Global";
/// The least time from one heartbeat to another that is only meant to try northd.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(4);
/// The same time for each agent, because every agent answers every heartbeat.
const INTERVAL_PER_AGENT: Duration = Duration::from_millis(5);

/// The oldest `nb_cfg` that northd has yet to echo, or else the last one that it has echoed.
#[derive(Clone, Copy)]
pub struct Heartbeat {
    nb_cfg: i64,
    seen_at: Instant,
    is_answered: bool,
}

impl Heartbeat {
    pub fn lag(self) -> Duration {
        if self.is_answered { Duration::ZERO } else { self.seen_at.elapsed() }
    }
}

impl Worker {
    /// Sends a heartbeat ahead of its time, for an operator who is watching northd's lag.
    pub fn try_northd(&self) {
        let agents = self.context.hosts.borrow().len() as u32;
        let interval = SHORTEST_INTERVAL.max(INTERVAL_PER_AGENT * agents);
        let is_due = |last: Heartbeat| last.is_answered && last.seen_at.elapsed() > interval;
        if self.context.northd.borrow().is_some_and(is_due) {
            self.context.nb_cfg_requests.send_modify(|requests| _ = requests.take_ticket());
        }
    }
}

pub async fn run(context: Arc<Context>) {
    let (mut retry, mut last) = (Retry::new("follow northd"), None);
    loop {
        let Err(error) = follow(&context, &mut last, &mut retry).await;
        context.northd.send_replace(None);
        retry.failed(error).await;
    }
}

async fn follow(
    context: &Context,
    last: &mut Option<Heartbeat>,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    // An upgrade of the schema ends the session, so the features stay current.
    let mut session = context.connect_and_note_features().await?;
    let mut replica = Replica::default();
    let counters = vec![MonitorRequest::new(GLOBAL, ["nb_cfg", "sb_cfg"])];
    session.monitor(counters, &LastTransactionId::default()).await?;
    retry.succeeded();
    loop {
        replica.extend(session.take_updates());
        let counter = |name| replica.rows(GLOBAL).next().map_or(0, |(_, row)| row.get(name).int());
        let (nb_cfg, echoed) = (counter("nb_cfg"), counter("sb_cfg"));
        let is_answered = echoed >= nb_cfg;
        let awaited = last.filter(|it| !it.is_answered && !is_answered && echoed < it.nb_cfg);
        *last = awaited.or(Some(Heartbeat { nb_cfg, seen_at: Instant::now(), is_answered }));
        context.northd.send_replace(*last);
        session.changed().await?;
    }
}
