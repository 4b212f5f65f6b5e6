//! Sends a list: a short one at once, and a long one as fast as its client reads.
//!
//! Every part comes from one snapshot, so a list is never a mixture of two states.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::HeaderValue;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::yield_now;

use super::{Answer, App, Failure, respond};
use crate::resources::{Call, Effort, Lister, Listing};
use crate::store::{Position, Snapshot};

/// Where a watch takes up from a reply.
pub const POSITION: &str = "x-nucleon-position";
/// What a long list holds besides its ids: the parts that are on their way.
const BUFFER_BYTES: usize = 512 << 10;
/// A client that reads for longer is cut off, as it keeps an old Model in memory.
const DEADLINE: Duration = Duration::from_secs(600);

struct Rest {
    listing: Box<dyn Listing>,
    snapshot: Arc<Snapshot>,
    call: Arc<Call>,
    deadline: Instant,
    _share: OwnedSemaphorePermit,
}

pub async fn serve(app: &App, list: Lister, call: Arc<Call>) -> Answer {
    let snapshot = app.store.snapshot();
    let position = Position::of(snapshot.head.stamp);
    Ok(at(position, respond(200, body(app, list, call, snapshot).await?)))
}

pub fn at(position: Position, mut response: Response) -> Response {
    if let Ok(position) = HeaderValue::try_from(position.to_string()) {
        response.headers_mut().insert(POSITION, position);
    }
    response
}

async fn body(
    app: &App,
    list: Lister,
    call: Arc<Call>,
    snapshot: Arc<Snapshot>,
) -> Result<Body, Failure> {
    let mut listing = match list(call.view(&snapshot.model), Effort::Brief)? {
        Some(listing) => listing,
        None => {
            let (snapshot, call) = (snapshot.clone(), call.clone());
            let search = move || list(call.view(&snapshot.model), Effort::Unbounded);
            app.load.run_blocking(search).await??.ok_or_else(Failure::internal)?
        }
    };
    let first = listing.part(call.view(&snapshot.model));
    if listing.left() == 0 {
        return Ok(app.load.reply_body(first)?.into());
    }
    let _share = app.load.reserve_reply(listing.left() * size_of::<uuid::Uuid>() + BUFFER_BYTES)?;
    let rest = Rest { listing, snapshot, call, deadline: Instant::now() + DEADLINE, _share };
    Ok(Body::from_stream(stream::iter([Ok(first)]).chain(stream::try_unfold(rest, Rest::next))))
}

impl Rest {
    async fn next(mut self) -> io::Result<Option<(Vec<u8>, Self)>> {
        if self.listing.left() == 0 {
            return Ok(None);
        }
        if self.deadline < Instant::now() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        // A client that reads as fast as we write would otherwise keep this thread.
        yield_now().await;
        Ok(Some((self.listing.part(self.call.view(&self.snapshot.model)), self)))
    }
}
