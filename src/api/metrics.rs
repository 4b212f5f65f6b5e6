//! Serves `/metrics` for Prometheus. The page needs no token, and names no project or resource.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use axum::extract::State;
use axum::http::{Method, header};
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::time::timeout;

use super::App;
use super::error::ApiError;
use crate::kinds::Agent;
use crate::model::{Destination, Kind};
use crate::types::Time;

const TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// How long a scrape waits for the database. A scrape matters most when the database is down.
const STORE_TIMEOUT: Duration = Duration::from_secs(2);

/// The type of resource that a reply was about, such as `port`. It becomes a metric's label.
#[derive(Clone, Copy)]
pub struct Subject(pub &'static str);

/// The names and values of a metric's labels. Each label has few values, and no value is text from
/// a request.
type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Metrics {
    durations: Family<Labels<3>, Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        let histogram = || Histogram::new(exponential_buckets(0.000_25, 2.0, 16));
        Self { durations: Family::new_with_constructor(histogram) }
    }

    pub fn count(&self, method: &Method, subject: Option<&Subject>, status: u16, took: Duration) {
        let method = ["GET", "POST", "PUT", "DELETE"].into_iter().find(|known| method == known);
        let class = ["1xx", "2xx", "3xx", "4xx", "5xx"][usize::from(status / 100).clamp(1, 5) - 1];
        let labels = [
            ("method", method.unwrap_or("other")),
            ("resource", subject.map_or("other", |subject| subject.0)),
            ("status", class),
        ];
        self.durations.get_or_create(&labels).observe(took.as_secs_f64());
    }
}

pub async fn page(State(app): State<Arc<App>>) -> Result<impl IntoResponse, ApiError> {
    let (backlog, writable) = tokio::join!(
        timeout(STORE_TIMEOUT, app.store.backlog()),
        timeout(STORE_TIMEOUT, app.store.check_writable())
    );
    let backlog = backlog.ok().and_then(Result::ok);
    let is_store_up = backlog.is_some() && matches!(writable, Ok(Ok(())));
    let (worker_status, snapshot) = (app.worker.status(), app.store.snapshot());
    let (model, flag) = (&snapshot.model, |is| f64::from(u8::from(is)));
    let expiry = app.config.tls().filter_map(crate::net::expiry_in_use).min();
    let nova = backlog.as_ref().map(|backlog| backlog.of(Destination::Nova));
    let notifications =
        backlog.as_ref().map(|backlog| Destination::OF_NOTIFICATIONS.map(|it| backlog.of(it)));
    let longest_backlog = notifications.iter().flatten().map(|it| it.events).max();
    let longest_wait = notifications.iter().flatten().map(|it| it.age).max();
    let last_sign = model.neutron_cloud().and_then(|cloud| cloud.last_sign.as_ref());

    #[rustfmt::skip]
    let gauges = [
        ("requests_in_flight", "Requests under way", Some(app.load.requests_in_flight() as f64)),
        ("watches", "Streams of changes that are open", Some(app.load.open_watches() as f64)),
        ("write_queue_depth", "Writes waiting to commit", Some(app.store.queue_depth() as f64)),
        ("store_up", "Whether the database answers, and takes writes", Some(flag(is_store_up))),
        ("halted", "Whether the restore guard or a newer format stops the service", Some(flag(snapshot.head.halted.is_some()))),
        ("lock_holder", "Whether this server is the worker", Some(flag(worker_status.holds_lock))),
        ("ovn_up", "Whether some server is writing to OVN", Some(flag(worker_status.is_writing))),
        ("ovn_lag_commits", "Commits that are not yet in OVN", Some(worker_status.commits_behind as f64)),
        ("ovn_lag_seconds", "How long the first of those has waited", Some(worker_status.lag.as_secs_f64())),
        ("northd_lag_seconds", "How long ovn-northd has left a heartbeat unanswered", worker_status.northd_lag.map(|it| it.as_secs_f64())),
        ("ovn_refused_resources", "Resources that are set aside", Some(model.refused().count() as f64)),
        ("outbox_events", "Events that Nova has yet to accept", nova.map(|it| it.events as f64)),
        ("outbox_age_seconds", "How long the first of those has waited", nova.map(|it| it.age.as_secs_f64())),
        ("notifications_backlog", "Notifications that are yet to be sent", longest_backlog.map(|it| it as f64)),
        ("notifications_age_seconds", "How long the first of those has waited", longest_wait.map(|it| it.as_secs_f64())),
        ("notifications_max_backlog", "The backlog past which the oldest are dropped", Some(app.config.notifications.max_backlog as f64)),
        ("neutron_running", "Whether a Neutron has lately been seen running beside an adopted cloud", Some(flag(last_sign.is_some_and(|sign| sign.is_recent(Time::now()))))),
        ("certificate_expiry_timestamp_seconds", "When the first of our certificates expires", expiry.map(|it| it.seconds() as f64)),
    ];
    let mut registry = Registry::with_prefix("nucleon");
    for (name, help, value) in gauges {
        value.into_iter().for_each(|value| registry.register(name, help, ConstGauge::new(value)));
    }
    let dropped = ConstCounter::new(worker_status.dropped_notifications);
    registry.register("notifications_dropped", "Notifications dropped at the bound", dropped);
    let hosts = app.worker.hosts();
    let listed = model.all::<Agent>().filter(|agent| !agent.evicted);
    let is_alive =
        listed.map(|agent| hosts.get(&agent.state.name).is_some_and(|state| state.liveness.alive));
    let (alive, dead): (Vec<_>, Vec<_>) = is_alive.partition(|&is_alive| is_alive);
    let agents = counts("state", [("alive", alive.len()), ("dead", dead.len())]);
    registry.register("agents", "Agents, alive and dead", agents);
    let records = counts("kind", Kind::all().map(|kind| (kind.name(), model.total(kind))));
    registry.register("resources", "Records in the store", records);
    let durations = app.metrics.durations.clone();
    registry.register("request_duration_seconds", "Time until a reply begins", durations);

    let mut text = String::new();
    encode(&mut text, &registry).map_err(|_| ApiError::internal())?;
    Ok(([(header::CONTENT_TYPE, TYPE)], text))
}

fn counts(
    label: &'static str,
    counts: impl IntoIterator<Item = (&'static str, usize)>,
) -> Family<Labels<1>, Gauge<u64, AtomicU64>> {
    let family = Family::<_, Gauge<_, _>>::default();
    for (value, count) in counts {
        family.get_or_create(&[(label, value)]).set(count as u64);
    }
    family
}
