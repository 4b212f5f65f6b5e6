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

use super::error::ApiError;
use super::{ApiResult, App, respond};
use crate::rest::{Call, Lister, Listing, SearchBudget};
use crate::store::{Position, Snapshot};

/// The response header with the position from which a watch can continue after this reply.
pub const POSITION: &str = "x-nucleon-position";
/// The memory reserved for a long list besides its ids, for the parts that are being sent.
const BUFFER_BYTES: usize = 512 << 10;
/// How long a client may take to read a list. A slower client is cut off, because its list keeps an
/// old Model in memory.
const DEADLINE: Duration = Duration::from_secs(600);

/// The parts of a long list that have yet to be sent.
struct ListStream {
    listing: Box<dyn Listing>,
    snapshot: Arc<Snapshot>,
    call: Arc<Call>,
    deadline: Instant,
    _permit: OwnedSemaphorePermit,
}

pub async fn serve(app: &App, list: Lister, call: Arc<Call>) -> ApiResult {
    let snapshot = app.store.snapshot();
    let position = Position::of(snapshot.head.stamp);
    Ok(with_position(position, respond(200, body(app, list, call, snapshot).await?)))
}

pub fn with_position(position: Position, mut response: Response) -> Response {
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
) -> Result<Body, ApiError> {
    let mut listing = match list(call.view(&snapshot.model), SearchBudget::Brief)? {
        Some(listing) => listing,
        None => {
            let (snapshot, call) = (snapshot.clone(), call.clone());
            let search = move || list(call.view(&snapshot.model), SearchBudget::Unbounded);
            app.load.run_blocking(search).await??.ok_or_else(ApiError::internal)?
        }
    };
    let first = listing.part(call.view(&snapshot.model));
    if listing.left() == 0 {
        return Ok(app.load.reply_body(first)?.into());
    }
    let _permit =
        app.load.reserve_reply(listing.left() * size_of::<uuid::Uuid>() + BUFFER_BYTES)?;
    let rest = ListStream { listing, snapshot, call, deadline: Instant::now() + DEADLINE, _permit };
    Ok(Body::from_stream(
        stream::iter([Ok(first)]).chain(stream::try_unfold(rest, ListStream::next)),
    ))
}

impl ListStream {
    async fn next(mut self) -> io::Result<Option<(Vec<u8>, Self)>> {
        if self.listing.left() == 0 {
            return Ok(None);
        }
        if self.deadline < Instant::now() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        // A client that reads as fast as the server writes would otherwise monopolise this thread.
        yield_now().await;
        Ok(Some((self.listing.part(self.call.view(&self.snapshot.model)), self)))
    }
}
