//! The events that their destinations have yet to accept. An event is added by the commit that
//! raises it, and only the worker of the current epoch can read it or mark it as sent.

use std::collections::BTreeMap;
use std::time::Duration;

use strum::VariantArray;
use tokio::sync::watch;

use super::backend::Session;
use super::{Epoch, Error, Store, damaged};
use crate::model::{Destination, Event};
use crate::types::Time;

pub struct QueuedEvent {
    /// The event's place in the outbox. Positions start at 1, and rise in the order of the commits.
    pub position: i64,
    pub event: Event,
}

/// The events that are waiting in the outbox, for each destination.
pub struct Backlog(BTreeMap<Destination, Waiting>);

/// A measure of the events that are waiting for one destination.
#[derive(Clone, Copy)]
pub struct Waiting {
    pub events: i64,
    /// The time for which the oldest event has waited.
    pub age: Duration,
}

impl Store {
    /// Returns up to `limit` of a destination's events that follow `after`, oldest first.
    pub async fn events_after(
        &self,
        epoch: Epoch,
        destination: Destination,
        after: i64,
        limit: usize,
    ) -> Result<Vec<QueuedEvent>, Error> {
        let mut session = self.maintenance.session().await?;
        parse_queued(session.events_after(epoch, destination, after, limit as i64).await?)
    }

    /// Returns the events at `positions`, oldest first.
    pub async fn events_at(
        &self,
        epoch: Epoch,
        positions: &[i64],
    ) -> Result<Vec<QueuedEvent>, Error> {
        parse_queued(self.maintenance.session().await?.events_at(epoch, positions).await?)
    }

    pub async fn remove_events(&self, epoch: Epoch, positions: &[i64]) -> Result<(), Error> {
        if positions.is_empty() {
            return Ok(());
        }
        self.maintenance.session().await?.remove_events(epoch, positions).await
    }

    /// Drops all but the newest `keep` of a destination's events, and returns how many went. Any
    /// server may call this, so that the bound holds while no server is the worker.
    pub async fn drop_oldest_events(
        &self,
        destination: Destination,
        keep: i64,
    ) -> Result<u64, Error> {
        self.maintenance.session().await?.drop_oldest_events(destination, keep).await
    }

    pub async fn waiting(&self, destination: Destination) -> Result<Waiting, Error> {
        Waiting::read(&mut self.maintenance.session().await?, destination).await
    }

    pub async fn backlog(&self) -> Result<Backlog, Error> {
        Backlog::read(&mut self.maintenance.session().await?).await
    }

    /// Returns a channel that changes whenever the outbox may have grown.
    pub fn watch_outbox(&self) -> watch::Receiver<()> {
        self.outbox_changed.clone()
    }
}

impl Backlog {
    pub(super) async fn read(session: &mut Session) -> Result<Self, Error> {
        let mut all = BTreeMap::new();
        for &destination in Destination::VARIANTS {
            all.insert(destination, Waiting::read(session, destination).await?);
        }
        Ok(Self(all))
    }

    /// The number of events that wait, for any destination.
    pub fn events(&self) -> i64 {
        self.0.values().map(|waiting| waiting.events).sum()
    }

    pub fn of(&self, destination: Destination) -> Waiting {
        self.0[&destination]
    }
}

impl Waiting {
    async fn read(session: &mut Session, destination: Destination) -> Result<Self, Error> {
        let (events, oldest) = session.count_events(destination).await?;
        let oldest = oldest.as_deref().map(parse_event).transpose()?;
        let raised_at = oldest.and_then(|event| event.raised_at());
        let seconds = raised_at.map_or(0, |then| Time::now().seconds() - then.seconds());
        Ok(Self { events, age: Duration::from_secs(seconds.try_into().unwrap_or(0)) })
    }
}

pub fn parse_event(json: &str) -> Result<Event, Error> {
    serde_json::from_str(json).map_err(damaged("outbox"))
}

fn parse_queued(rows: Vec<(i64, String)>) -> Result<Vec<QueuedEvent>, Error> {
    let parse =
        |(position, json): (_, String)| Ok(QueuedEvent { position, event: parse_event(&json)? });
    rows.into_iter().map(parse).collect()
}
