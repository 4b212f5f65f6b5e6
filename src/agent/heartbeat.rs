//! Registers the agent in its host's Chassis_Private row, and echoes `nb_cfg` there.
//!
//! A heartbeat reaches every host at once, so each agent answers after a random delay, with one
//! write.

use std::future::pending;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use uuid::{Uuid, uuid};

use super::need::Locals;
use super::{Database, Local, Need};
use crate::kinds::agent::southbound::{
    BRIDGE_KEY, GLOBAL, HOST_AGENTS, PRIVATE, latest_heartbeat, private_row,
};
use crate::kinds::bgp::names::BRIDGES_KEY;
use crate::ovsdb::{Datum, Mutation, Operation, Replica, TransactionError};
use crate::telemetry::ErrorLog;

const IDS: &str = "external_ids";
/// The UUID namespace that gives an agent the same id that Neutron's agent had on the same host.
const NAMESPACE: Uuid = uuid!("fd7e0970-7164-11ed-80f0-00000003158a");
const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// The longest delay of an answer until two heartbeats have shown their interval.
const FIRST_DELAY: Duration = Duration::from_millis(500);

pub(super) fn needs() -> Vec<Need> {
    vec![
        Need::new(Database::Southbound, GLOBAL, &["nb_cfg"]),
        Need::new(Database::Southbound, PRIVATE, &["chassis", IDS]).only(
            "name",
            "",
            Local::Chassis,
        ),
    ]
}

#[derive(Default)]
pub(super) struct Heartbeat {
    /// The last `nb_cfg` that was seen, and when it arrived.
    last_seen: Option<(i64, Instant)>,
    interval: Option<Duration>,
    answer: Option<(Instant, Operation)>,
    /// How many writes in a row have been refused. After the first refusal, another server may
    /// still accept the write.
    refusals: u32,
    error_log: ErrorLog,
}

impl Heartbeat {
    pub fn observe(&mut self, southbound: &Replica, locals: &Locals) {
        let (now, planned) = (Instant::now(), self.answer.take().map(|(when, _)| when));
        let number = latest_heartbeat(southbound);
        if self.last_seen.is_none_or(|(old, _)| old != number) {
            self.interval = self.last_seen.replace((number, now)).map(|(_, then)| now - then);
        }
        let Some((uuid, row)) = private_row(southbound, &locals.chassis) else {
            return;
        };
        let [(_, id_key, echo_key), (_, old_id, old_echo)] = HOST_AGENTS;
        let chassis = locals
            .chassis
            .parse()
            .unwrap_or_else(|_| Uuid::new_v5(&NAMESPACE, locals.chassis.as_bytes()));
        let (id, echo) = (Uuid::new_v5(&chassis, b"ovn_agent").to_string(), number.to_string());
        let mut wanted = vec![
            (id_key, id.as_str()),
            (BRIDGE_KEY, locals.bridge.as_str()),
            (echo_key, echo.as_str()),
        ];
        // The server gives the host's router a port for each bridge that is listed here.
        let is_listed = row.get(IDS).get(BRIDGES_KEY).map(|_| "");
        wanted.extend(locals.bgp_bridges.as_deref().or(is_listed).map(|list| (BRIDGES_KEY, list)));
        let has = |(key, value): &(&str, &str)| row.get(IDS).get(key) == Some(value);
        let delay = match (has(&wanted[0]), self.interval) {
            _ if wanted.iter().all(has) => return,
            _ if self.refusals > 1 => LONGEST_DELAY,
            (false, _) => Duration::ZERO,
            (true, interval) => delay(interval, rand::random()),
        };
        let keys = Datum::set(wanted.iter().map(|(key, _)| *key).chain([old_id, old_echo]));
        let mutations =
            vec![Mutation(IDS, "delete", keys), Mutation(IDS, "insert", Datum::map(wanted))];
        self.answer =
            Some((planned.unwrap_or(now + delay), Operation::mutate(PRIVATE, uuid, mutations)));
    }

    /// Resolves with the transaction to send, when its time has come. This method is cancel safe.
    pub async fn due(&self) -> Vec<Operation> {
        let Some((when, operation)) = &self.answer else { return pending().await };
        sleep_until(*when).await;
        vec![operation.clone()]
    }

    pub fn sent(&mut self, outcome: &Result<(), TransactionError>) {
        (self.answer, self.refusals) = (None, if outcome.is_ok() { 0 } else { self.refusals + 1 });
        match outcome {
            Ok(()) => self.error_log.recovered("can send heartbeats again"),
            Err(refusal) => self.error_log.report("cannot send a heartbeat", refusal),
        }
    }

    /// Forgets the timing after a lost connection, as the gap says nothing about the interval
    /// between heartbeats.
    pub fn reset(&mut self) {
        (self.last_seen, self.interval, self.answer) = (None, None, None);
    }
}

/// Picks the delay of an answer, given a random `fraction` from 0 to 1. The agent down time is
/// three heartbeats, so the delay is at most a sixth of the down time.
fn delay(interval: Option<Duration>, fraction: f64) -> Duration {
    interval.map_or(FIRST_DELAY, |it| LONGEST_DELAY.min(it / 2)).mul_f64(fraction)
}

#[test]
fn the_longest_delay_is_well_inside_the_down_time() {
    let longest = |down_time: u64| delay(Some(Duration::from_secs(down_time) / 3), 1.0).as_millis();
    assert_eq!([3, 30, 75, 3600].map(longest), [500, 5000, 10_000, 10_000]);
}
