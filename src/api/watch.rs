//! Streams changes as server-sent events.
//!
//! Each watcher has its own task and its own feed, so a slow client delays no other. On any error
//! the stream just ends: the client reconnects with the last event id that it saw, and loses
//! nothing.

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

use super::error::ApiError;
use super::load::{Limit, Share};
use super::{ApiResult, App, listing, request};
use crate::features::changes::watch::WatchFilter;
use crate::rest::Call;
use crate::store::{ChangeStream, Position, Step};
use crate::types::Word;

pub const CONTENT_TYPE: &str = "text/event-stream";
/// How often a watcher's token is checked again, and how often a quiet stream gets a bookmark.
const RECHECK_INTERVAL: Duration = Duration::from_secs(15);
/// A client that reads nothing for this long is disconnected.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);
/// The events of a large commit are queued in chunks with about this much data each.
const CHUNK_BYTES: usize = 64 << 10;

struct Watcher {
    app: Arc<App>,
    parts: Parts,
    filter: WatchFilter,
    feed: ChangeStream,
    start: Position,
    /// The id of the last event that was sent to the client.
    last_sent: Position,
    out: mpsc::Sender<Vec<Event>>,
    /// When the client's token was last checked.
    token_checked: Instant,
}

pub async fn serve(app: Arc<App>, share: &Share, parts: Parts, call: &Call) -> ApiResult {
    let filter = WatchFilter::read(call)?;
    let given = request::header(&parts.headers, "last-event-id").or(call.values("position").pop());
    let given = given.map(str::parse).transpose().map_err(|()| {
        ApiError::malformed("The position must be a list's X-Nucleon-Position, or an event's id")
    })?;
    let permit = share.take(Limit::Watches, 1)?;
    let reserve = |bytes| share.take(Limit::ReplayBytes, bytes);
    let feed = app.store.change_stream(given, reserve).await?.ok_or_else(|| {
        ApiError::new(
            410,
            "PositionGone",
            "The changes since that position are no longer known: list again.",
        )
    })?;
    let start = given.unwrap_or(feed.last_read());
    let (out, mut chunks) = mpsc::channel(2);
    // The stream must send something at once, or a proxy may hold back the headers.
    _ = out.try_send(vec![if given.is_some() {
        Event::DEFAULT_KEEP_ALIVE
    } else {
        bookmark(start)
    }]);
    let mut watcher = Watcher {
        app: app.clone(),
        parts,
        filter,
        feed,
        start,
        last_sent: start,
        out: out.clone(),
        token_checked: Instant::now(),
    };
    tokio::spawn(async move {
        tokio::select! {
            _ = watcher.run() => {}
            () = out.closed() => {}
            () = app.closed() => {}
        }
        drop(permit);
    });

    let events = stream::poll_fn(move |context| chunks.poll_recv(context)).flat_map(stream::iter);
    let headers = [("cache-control", "no-store"), ("x-accel-buffering", "no")];
    let response = (headers, Sse::new(events.map(Ok::<_, Infallible>))).into_response();
    Ok(listing::with_position(start, response))
}

impl Watcher {
    async fn run(&mut self) -> Option<Infallible> {
        let mut rechecks = interval_at(Instant::now() + RECHECK_INTERVAL, RECHECK_INTERVAL);
        rechecks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                step = self.feed.next() => self.send_commit(&*step?).await?,
                _ = rechecks.tick() => self.send_bookmark().await?,
            }
        }
    }

    /// Sends the events of one commit that this watcher is interested in. The rules that
    /// are in force by now judge them, even if the watch is older.
    async fn send_commit(&mut self, step: &Step) -> Option<()> {
        if let Some(caller) = self.filter.caller().under(self.app.rules.get()) {
            self.filter.set_caller(caller);
        }
        let (position, models) = (step.position, step.models());
        let (mut chunk, mut bytes) = (Vec::new(), 0);
        for key in step.by_project().in_scope_of(self.filter.caller()) {
            consume_budget().await;
            let event = self.start.precedes(position, key).then(|| self.filter.event(key, models));
            let Some((verb, data)) = event.flatten() else { continue };
            self.last_sent = position.at(key);
            bytes += data.len();
            chunk.push(
                Event::default().id(self.last_sent.to_string()).event(verb.word()).data(data),
            );
            if bytes >= CHUNK_BYTES {
                bytes = 0;
                self.send(std::mem::take(&mut chunk)).await?;
            }
        }
        if chunk.is_empty() { Some(()) } else { self.send(chunk).await }
    }

    /// Sends a bookmark if the position has advanced, or else a keep-alive comment.
    async fn send_bookmark(&mut self) -> Option<()> {
        self.recheck_token().await?;
        let Some(position) = self.feed.position() else { return Some(()) };
        let has_advanced = std::mem::replace(&mut self.last_sent, position) != position;
        self.send(vec![if has_advanced { bookmark(position) } else { Event::DEFAULT_KEEP_ALIVE }])
            .await
    }

    /// Returns `None`, which ends the watch, if the store is unavailable or the caller's rights
    /// have changed.
    async fn recheck_token(&mut self) -> Option<()> {
        self.token_checked = Instant::now();
        let snapshot = self.app.store.current().await.ok()?;
        let caller = request::caller(&self.app, &self.parts, &snapshot).await.ok()?;
        (caller.roles == self.filter.caller().roles).then_some(())
    }

    async fn send(&mut self, chunk: Vec<Event>) -> Option<()> {
        if self.token_checked.elapsed() > RECHECK_INTERVAL {
            self.recheck_token().await?;
        }
        tokio::select! {
            () = self.feed.lagged() => None,
            sent = self.out.send_timeout(chunk, SEND_TIMEOUT) => sent.ok(),
        }
    }
}

/// Builds a bookmark event, which advances the position of a client that sees few changes before
/// that position grows too old to resume from.
fn bookmark(position: Position) -> Event {
    let data = format!(r#"{{"event":"bookmark","position":"{position}"}}"#);
    Event::default().id(position.to_string()).event("bookmark").data(data)
}
