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
use tokio::task::yield_now;

use super::error::ApiError;
use super::load::{Limit, Permit, Share};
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

/// A list whose resources have been found, and are being written.
struct List {
    listing: Box<dyn Listing>,
    snapshot: Arc<Snapshot>,
    call: Arc<Call>,
}

/// The parts of a long list that have yet to be sent.
struct ListStream {
    list: List,
    share: Share,
    deadline: Instant,
    _permit: Permit,
}

pub async fn serve(app: &App, share: Share, lister: Lister, call: Arc<Call>) -> ApiResult {
    let snapshot = app.store.snapshot();
    let position = Position::of(snapshot.head.stamp);
    Ok(with_position(position, respond(200, body(share, lister, call, snapshot).await?)))
}

pub fn with_position(position: Position, mut response: Response) -> Response {
    if let Ok(position) = HeaderValue::try_from(position.to_string()) {
        response.headers_mut().insert(POSITION, position);
    }
    response
}

async fn body(
    share: Share,
    lister: Lister,
    call: Arc<Call>,
    snapshot: Arc<Snapshot>,
) -> Result<Body, ApiError> {
    let begin = move |budget| {
        let listing = lister(call.view(&snapshot.model), budget)?;
        Ok::<_, ApiError>(listing.map(|listing| List { listing, snapshot, call }.next_part()))
    };
    let begin_briefly = begin.clone();
    let (first, list) = match share.run(|| begin_briefly(SearchBudget::Brief)).await?? {
        Some(begun) => begun,
        None => {
            let begun = share.run_blocking(|| begin(SearchBudget::Unbounded)).await??;
            begun.ok_or_else(ApiError::internal)?
        }
    };
    if list.listing.left() == 0 {
        return Ok(share.reply_body(first)?.into());
    }
    let bytes = list.listing.left() * size_of::<uuid::Uuid>() + BUFFER_BYTES;
    let _permit = share.take(Limit::ReplyBytes, bytes)?;
    let rest = ListStream { list, share, deadline: Instant::now() + DEADLINE, _permit };
    Ok(Body::from_stream(
        stream::iter([Ok(first)]).chain(stream::try_unfold(rest, ListStream::next)),
    ))
}

impl List {
    fn next_part(mut self) -> (Vec<u8>, Self) {
        (self.listing.part(self.call.view(&self.snapshot.model)), self)
    }
}

impl ListStream {
    async fn next(self) -> io::Result<Option<(Vec<u8>, Self)>> {
        let Self { list, share, deadline, _permit } = self;
        if list.listing.left() == 0 {
            return Ok(None);
        }
        if deadline < Instant::now() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        // A client that reads as fast as the server writes would otherwise monopolise this thread.
        yield_now().await;
        let written = share.run(|| list.next_part()).await;
        let (part, list) = written.map_err(|_| io::ErrorKind::ResourceBusy)?;
        Ok(Some((part, Self { list, share, deadline, _permit })))
    }
}
