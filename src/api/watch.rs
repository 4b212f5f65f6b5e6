//! Streams changes as server-sent events.
//!
//! Each watcher has a task and a feed of its own, so it holds up nobody. Whatever goes wrong, the
//! stream just ends: its client comes back with the last id that it saw, and loses nothing.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::request::Parts;
use axum::http::{HeaderValue, header};
use futures_util::stream;
use tokio::sync::mpsc;
use tokio::task::coop::consume_budget;
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use super::{Answer, App, Failure, listing, request, respond};
use crate::policy::Caller;
use crate::resources::Call;
use crate::resources::changes::watch::Interest;
use crate::resources::changes::with_neighbours;
use crate::store::{ChangeStream, Position, Step};

pub const CONTENT_TYPE: &str = "text/event-stream";
/// How often its token is checked again, and a quiet stream gets a bookmark.
const REVIEW: Duration = Duration::from_secs(15);
/// A reader that takes nothing for this long is dropped.
const PATIENCE: Duration = Duration::from_secs(10);
const CHUNK_BYTES: usize = 64 << 10;

struct Watcher {
    app: Arc<App>,
    parts: Parts,
    caller: Arc<Caller>,
    interest: Interest,
    feed: ChangeStream,
    start: Position,
    /// The last id that it was sent.
    told: Position,
    out: mpsc::Sender<String>,
    /// When its token was last checked.
    checked: Instant,
}

pub async fn serve(app: Arc<App>, parts: Parts, call: &Call) -> Answer {
    let interest = Interest::read(call)?;
    let given = request::header(&parts.headers, "last-event-id").or(call.values("position").pop());
    let given = given.map(str::parse).transpose().map_err(|()| {
        Failure::malformed("The position must be a list's X-Nucleon-Position, or an event's id")
    })?;
    let places = app.load.watch(&call.caller)?;
    let feed = app.store.change_stream(given).await?.ok_or_else(|| {
        Failure::new(
            410,
            "PositionGone",
            "The changes since that position are no longer known: list again.",
        )
    })?;
    let start = given.unwrap_or(feed.last_read());
    let (out, mut chunks) = mpsc::channel(2);
    // Something must come at once, or a proxy may hold back the headers.
    _ = out.try_send(if given.is_some() { ":\n\n".into() } else { bookmark(start) });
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

    let chunks = stream::poll_fn(move |context| {
        chunks.poll_recv(context).map(|it| it.map(Ok::<_, Infallible>))
    });
    let mut response = respond(200, Body::from_stream(chunks));
    let headers = [
        (header::CONTENT_TYPE.as_str(), CONTENT_TYPE),
        (header::CACHE_CONTROL.as_str(), "no-store"),
        ("x-accel-buffering", "no"),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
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
        let (models, mut chunk) = ([&before, &after], String::new());
        for key in with_neighbours(&keys, models) {
            consume_budget().await;
            let event =
                self.start.precedes(position, key).then(|| self.interest.event(key, models));
            let Some((verb, data)) = event.flatten() else { continue };
            self.told = position.at(key);
            chunk += &format!("id: {}\nevent: {}\ndata: {data}\n\n", self.told, verb.word());
            if chunk.len() >= CHUNK_BYTES {
                self.send(std::mem::take(&mut chunk)).await?;
            }
        }
        if chunk.is_empty() { Some(()) } else { self.send(chunk).await }
    }

    async fn mark(&mut self) -> Option<()> {
        self.review().await?;
        let Some(position) = self.feed.position() else { return Some(()) };
        let is_news = std::mem::replace(&mut self.told, position) != position;
        self.send(if is_news { bookmark(position) } else { ":\n\n".into() }).await
    }

    /// Ends the watch if the store is away, or the caller's rights have changed.
    async fn review(&mut self) -> Option<()> {
        self.checked = Instant::now();
        let snapshot = self.app.store.current().await.ok()?;
        let caller = request::caller(&self.app, &self.parts, &snapshot).await.ok()?;
        (caller.roles == self.caller.roles).then_some(())
    }

    async fn send(&mut self, chunk: String) -> Option<()> {
        if self.checked.elapsed() > REVIEW {
            self.review().await?;
        }
        tokio::select! {
            () = self.feed.lagged() => None,
            sent = self.out.send_timeout(chunk, PATIENCE) => sent.ok(),
        }
    }
}

/// Keeps the position of a watcher that sees few changes from growing old.
fn bookmark(position: Position) -> String {
    format!(
        "id: {position}\nevent: bookmark\ndata: {{\"event\":\"bookmark\",\"position\":\"{position}\"}}\n\n"
    )
}
