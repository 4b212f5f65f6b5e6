//! Streams changes as server-sent events.
//!
//! Each watcher has a task and a feed of its own, so it holds up nobody. Whatever goes wrong, the
//! stream just ends: its client comes back with the last id that it saw, and loses nothing.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::http::request::Parts;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio::task::coop::consume_budget;
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use super::{Answer, App, Failure, listing, request};
use crate::policy::Caller;
use crate::resources::Call;
use crate::resources::changes::watch::Interest;
use crate::resources::changes::with_neighbours;
use crate::store::{Feed, Position, Step};

pub const CONTENT_TYPE: &str = "text/event-stream";
/// How often its token is checked again, and a quiet stream gets a bookmark.
const REVIEW: Duration = Duration::from_secs(15);
/// A reader that takes nothing for this long is dropped.
const PATIENCE: Duration = Duration::from_secs(10);
/// The events of a large commit are queued in chunks with about this much data each.
const CHUNK_BYTES: usize = 64 << 10;

struct Watcher {
    app: Arc<App>,
    parts: Parts,
    caller: Arc<Caller>,
    interest: Interest,
    feed: Feed,
    start: Position,
    /// The last id that it was sent.
    told: Position,
    out: mpsc::Sender<Vec<Event>>,
    /// When its token was last checked.
    checked: Instant,
}

pub async fn serve(app: Arc<App>, parts: Parts, call: &Call) -> Answer {
    let interest = Interest::read(call)?;
    let given = request::header(&parts.headers, "last-event-id").or(call.values("position").pop());
    let given = given.map(str::parse).transpose().map_err(|()| {
        Failure::malformed("The position must be a list's X-Nucleon-Position, or an event's id")
    })?;
    let places = app.load.admit_watch(&call.caller)?;
    let feed = app.store.feed(given).await?.ok_or_else(|| {
        Failure::new(
            410,
            "PositionGone",
            "The changes since that position are no longer known: list again.",
        )
    })?;
    let start = given.unwrap_or(feed.horizon());
    let (out, mut chunks) = mpsc::channel(2);
    // Something must come at once, or a proxy may hold back the headers.
    _ = out.try_send(vec![if given.is_some() {
        Event::DEFAULT_KEEP_ALIVE
    } else {
        bookmark(start)
    }]);
    let caller = call.caller.clone();
    let mut watcher = Watcher {
        app: app.clone(),
        parts,
        caller,
        interest,
        feed,
        start,
        told: start,
        out: out.clone(),
        checked: Instant::now(),
    };
    tokio::spawn(async move {
        tokio::select! {
            _ = watcher.run() => {}
            () = out.closed() => {}
            () = app.closed() => {}
        }
        drop(places);
    });

    let events = stream::poll_fn(move |context| chunks.poll_recv(context)).flat_map(stream::iter);
    let headers = [("cache-control", "no-store"), ("x-accel-buffering", "no")];
    let response = (headers, Sse::new(events.map(Ok::<_, Infallible>))).into_response();
    Ok(listing::at(start, response))
}

impl Watcher {
    async fn run(&mut self) -> Option<Infallible> {
        let mut reviews = interval_at(Instant::now() + REVIEW, REVIEW);
        reviews.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                step = self.feed.next() => self.tell(step?).await?,
                _ = reviews.tick() => self.mark().await?,
            }
        }
    }

    async fn tell(&mut self, Step { position, keys, before, after }: Step) -> Option<()> {
        let (models, mut chunk, mut bytes) = ([&before, &after], Vec::new(), 0);
        for key in with_neighbours(&keys, models) {
            consume_budget().await;
            let event =
                self.start.precedes(position, key).then(|| self.interest.event(key, models));
            let Some((verb, data)) = event.flatten() else { continue };
            self.told = position.at(key);
            bytes += data.len();
            chunk.push(Event::default().id(self.told.to_string()).event(verb.word()).data(data));
            if bytes >= CHUNK_BYTES {
                bytes = 0;
                self.send(std::mem::take(&mut chunk)).await?;
            }
        }
        if chunk.is_empty() { Some(()) } else { self.send(chunk).await }
    }

    async fn mark(&mut self) -> Option<()> {
        self.review().await?;
        let Some(position) = self.feed.position() else { return Some(()) };
        let is_news = std::mem::replace(&mut self.told, position) != position;
        self.send(vec![if is_news { bookmark(position) } else { Event::DEFAULT_KEEP_ALIVE }]).await
    }

    /// Ends the watch if the store is away, or the caller's rights have changed.
    async fn review(&mut self) -> Option<()> {
        self.checked = Instant::now();
        let snapshot = self.app.store.current().await.ok()?;
        let caller = request::caller(&self.app, &self.parts, &snapshot).await.ok()?;
        (caller.roles == self.caller.roles).then_some(())
    }

    async fn send(&mut self, chunk: Vec<Event>) -> Option<()> {
        if self.checked.elapsed() > REVIEW {
            self.review().await?;
        }
        tokio::select! {
            () = self.feed.overrun() => None,
            sent = self.out.send_timeout(chunk, PATIENCE) => sent.ok(),
        }
    }
}

/// Keeps the position of a watcher that sees few changes from growing old.
fn bookmark(position: Position) -> Event {
    let data = format!(r#"{{"event":"bookmark","position":"{position}"}}"#);
    Event::default().id(position.to_string()).event("bookmark").data(data)
}
