//! Commits a write on its [`WriteOptions`], and waits for it to take effect.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderValue;
use axum::http::request::Parts;
use axum::response::Response;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;
use tokio::time::timeout;
use uuid::Uuid;

use super::error::ApiError;
use super::load::{Limit, Share};
use super::{ApiResult, App, request, respond};
use crate::features::changes;
use crate::model::{Fork, Key, Kind, Model, Notifying};
use crate::ovn::affected_hosts;
use crate::rest::write_options::{WriteOptions, WriteOutcome};
use crate::rest::{AnyWriter, Call, Operation};
use crate::store::{Extent, Origin, Receipt, Written};
use crate::types::RequestId;

pub const IDEMPOTENCY_KEY: &str = "idempotency-key";
/// The response header that marks a write as stored, but not yet in OVN or not yet on the hosts
/// that the request waited for.
pub const PENDING: &str = "x-nucleon-pending";
/// The response header that names the hosts which still lack a write. Only callers who may see
/// hosts get it.
pub const PENDING_HOSTS: &str = "x-nucleon-pending-hosts";
pub const REPLAYED: &str = "idempotent-replayed";
const MAX_NAMED_HOSTS: usize = 20;
/// A parsed body that takes more memory than this is too large to decide on the committer.
const LARGE_BODY: usize = 1 << 20;
/// How often a write is decided away from the committer, while other commits keep outdating it.
const MAX_PROPOSALS: usize = 3;

/// The Model before a write, and the Model after that write.
type Models = Box<[Model; 2]>;

/// Why a write's fork is discarded instead of committed.
enum Rollback {
    Failed(ApiError),
    DryRun(WriteOutcome, Models),
}

/// A request for a write, as it was admitted.
pub struct Request<'a> {
    pub parts: &'a Parts,
    pub call: Arc<Call>,
    pub share: Share,
    /// The memory that the parsed body takes, or 0 if the body is small.
    pub body_bytes: usize,
}

pub async fn serve(
    app: &App,
    operation: &Operation,
    write: AnyWriter,
    Request { parts, call, share, body_bytes }: Request<'_>,
) -> ApiResult {
    let options = WriteOptions::read(
        operation,
        &call,
        parts.headers.get(IDEMPOTENCY_KEY).map(HeaderValue::as_bytes),
    )?;
    let (wait, origin) = (options.wait, origin(parts, &call, options.reply_id()));
    let _wait_permit = wait.map(|_| share.take(Limit::Waits, 1)).transpose()?;
    let (own_share, own_call) = (share.clone(), call.clone());
    let notifying = notifying(parts, &call);
    let change = move |fork: &mut Fork| {
        fork.notifying = notifying().filter(|_| !options.is_dry_run);
        // Holding a Model makes the fork copy what it changes, so the Model is kept only when
        // needed.
        let before = (options.is_dry_run || wait.is_some()).then(|| Model::clone(fork));
        let outcome =
            options.perform(&write, fork, &own_call).map_err(|it| Rollback::Failed(it.into()))?;
        // The reply's memory is reserved before the commit, so a write whose reply does not fit is
        // not made.
        let reply_permit =
            own_share.take(Limit::ReplyBytes, outcome.reply.len()).map_err(Rollback::Failed)?;
        if let Some(stored) = fork.idempotent_reply.as_ref().filter(|_| !options.is_dry_run) {
            own_share.add_keyed_reply(stored.size()).map_err(Rollback::Failed)?;
        }
        match before.map(|before| Box::new([before, Model::clone(fork)])) {
            Some(models) if options.is_dry_run => Err(Rollback::DryRun(outcome, models)),
            models => Ok((outcome, models, reply_permit)),
        }
    };
    let written = commit(app, &share, body_bytes, origin, change).await?;
    let ((WriteOutcome { reply, keys, is_repeat }, models, reply_permit), receipt) = match written {
        Ok(done) => done,
        Err(Rollback::Failed(error)) => return Err(error),
        Err(Rollback::DryRun(outcome, models)) => {
            let reply = share.run_blocking(move || dry_run_reply(outcome, &models, &call)).await?;
            return Ok(respond(operation.dry_run_status(), share.reply_body(reply)?));
        }
    };
    let (mut response, mut receipt) =
        (respond(operation.status, reply_permit.into_body(reply)), Receipt { keys, ..receipt });
    if is_repeat {
        set_flag_header(&mut response, REPLAYED);
    }
    let outcome = match models.zip(wait) {
        Some((mut models, limit)) => {
            // An earlier attempt may have made the change, so the wait covers everything that the
            // request concerns, whether or not this attempt changed it.
            if is_repeat || receipt.keys.is_empty() {
                models[0] = Model::default();
                let ids = call.path.iter().filter_map(|it| it.parse().ok());
                let named = ids.flat_map(|uuid| Kind::all().map(move |kind| Key { kind, uuid }));
                receipt.keys.extend(named.filter(|&key| models[1].standard(key).is_some()));
            }
            await_hosts(app, &share, &receipt, models, limit).await
        }
        None => {
            let extent = if is_repeat { Extent::EarlierCommits } else { Extent::OwnCommit };
            app.worker.applied(&receipt, extent).await.then_some(()).ok_or_else(BTreeSet::new)
        }
    };
    if let Err(hosts) = outcome {
        set_flag_header(&mut response, PENDING);
        let names = HeaderValue::try_from(hosts.iter().take(MAX_NAMED_HOSTS).join(", ")).ok();
        let names = names.filter(|names| !names.is_empty() && call.caller.acts_for_others());
        names.map(|names| response.headers_mut().insert(PENDING_HOSTS, names));
    }
    Ok(response)
}

/// Decides a write and commits it. A quick write is decided on the committer. A slow one is decided
/// on another thread, where only its own project's writes wait for it.
async fn commit<T: Send + 'static>(
    app: &App,
    share: &Share,
    body_bytes: usize,
    origin: Option<Origin>,
    change: impl FnOnce(&mut Fork) -> Result<T, Rollback> + Clone + Send + 'static,
) -> Result<Written<T, Rollback>, ApiError> {
    if body_bytes <= LARGE_BODY {
        let _turn = share.turn_to_write().await?;
        if let Some(written) = app.store.write_if_brief(origin.clone(), change.clone()).await? {
            return Ok(written);
        }
    }
    let _turn = share.turn_to_write_alone().await?;
    app.store.current().await?;
    for _ in 0..MAX_PROPOSALS {
        let (store, origin, change) = (app.store.clone(), origin.clone(), change.clone());
        let proposal = share.run_blocking(move || store.propose(origin, change)).await??;
        if let Some(written) = app.store.commit(proposal).await? {
            return Ok(written);
        }
    }
    // Nothing can outdate a write on the committer, and the write's budget bounds the others' wait.
    Ok(app.store.write(origin, change).await?)
}

/// Waits until the affected hosts have applied a write. The error holds the hosts that are known to
/// lack the write.
async fn await_hosts(
    app: &App,
    share: &Share,
    receipt: &Receipt,
    models: Models,
    limit: Duration,
) -> Result<(), BTreeSet<String>> {
    let (keys, config) = (receipt.keys.clone(), app.config.clone());
    let hosts = share.run_blocking(move || affected_hosts(&keys, models.each_ref(), &config)).await;
    let limit = async { _ = timeout(limit, app.closed()).await };
    app.worker.confirm(receipt, hosts.map_err(|_: ApiError| BTreeSet::new())?, limit).await
}

/// Builds a dry run's reply: the reply that the write would have given, plus a summary of what the
/// write would have changed.
fn dry_run_reply(outcome: WriteOutcome, models: &Models, call: &Call) -> Vec<u8> {
    let mut reply: serde_json::Map<_, _> =
        serde_json::from_slice(&outcome.reply).unwrap_or_default();
    reply.insert("dry_run".into(), changes::summary(&outcome.keys, models.each_ref(), call));
    Value::Object(reply).to_string().into()
}

fn set_flag_header(response: &mut Response, name: &'static str) {
    response.headers_mut().insert(name, HeaderValue::from_static("true"));
}

/// Returns a function that gives a write's [`Fork::notifying`]. It is to be called when the write's
/// turn comes, so that the notifications' times are in the order of the commits.
pub fn notifying(parts: &Parts, call: &Call) -> impl Fn() -> Option<Notifying> + Copy + use<> {
    let header = || request::header(&parts.headers, RequestId::HEADER)?.parse().ok();
    let global_request = call.config.notifications.is_on().then(header);
    move || global_request.map(|global_request| Notifying { at: Timestamp::now(), global_request })
}

pub fn origin(parts: &Parts, call: &Call, memo: Option<Uuid>) -> Option<Origin> {
    let envelopes = call.body.as_object().into_iter().flat_map(|body| body.values());
    let names = envelopes.filter_map(Value::as_object).flat_map(|resource| resource.keys());
    Some(Origin {
        request: *parts.extensions.get()?,
        user: call.caller.user.clone(),
        user_name: call.caller.user_name().map(Into::into),
        project: call.caller.project.clone(),
        call: format!("{} {:.512}", parts.method, parts.uri.path()),
        attributes: names.take(64).map(|name| format!("{name:.64}")).join(","),
        reply_id: memo,
    })
}
