//! Commits a write on its [`Terms`], and waits for it to take effect.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use axum::http::HeaderValue;
use axum::http::request::Parts;
use axum::response::Response;
use itertools::Itertools;
use serde_json::Value;
use tokio::time::timeout;
use uuid::Uuid;

use super::{Answer, App, Failure, load, respond};
use crate::model::{Fork, Key, Kind, Model};
use crate::ovn::audience;
use crate::resources::terms::{Deed, Terms};
use crate::resources::{AnyWriter, Call, Operation, changes};
use crate::store::{Origin, Receipt};

pub const KEY: &str = "idempotency-key";
/// Set on the reply to a write that is stored, and not yet in OVN or on the hosts waited for.
pub const PENDING: &str = "x-nucleon-pending";
/// Names those hosts, to whoever may see hosts.
pub const PENDING_HOSTS: &str = "x-nucleon-pending-hosts";
pub const REPLAYED: &str = "idempotent-replayed";
const MAX_NAMED_HOSTS: usize = 20;

/// The Model before a write, and after it.
type Models = Box<[Model; 2]>;

/// Why a fork is dropped.
enum Dropped {
    Refused(Failure),
    Rehearsed(Deed, Models),
}

pub async fn serve(
    app: &Arc<App>,
    operation: &Operation,
    write: AnyWriter,
    parts: &Parts,
    call: Arc<Call>,
) -> Answer {
    let terms = Terms::read(operation, &call, parts.headers.get(KEY).map(HeaderValue::as_bytes))?;
    let (wait, origin) = (terms.wait, origin(parts, &call, terms.memo()));
    let _place = wait.map(|_| app.load.admit_wait()).transpose()?;
    let (own_app, own_call) = (app.clone(), call.clone());
    let change = move |fork: &mut Fork| {
        // Holding a Model makes the fork copy what it changes, so this is only done at need.
        let before = (terms.is_dry_run || wait.is_some()).then(|| Model::clone(fork));
        let deed =
            terms.perform(&write, fork, &own_call).map_err(|it| Dropped::Refused(it.into()))?;
        // With no room for its reply, a write is not made.
        let room = own_app.load.reserve_reply(deed.reply.len()).map_err(Dropped::Refused)?;
        match before.map(|before| Box::new([before, Model::clone(fork)])) {
            Some(models) if terms.is_dry_run => Err(Dropped::Rehearsed(deed, models)),
            models => Ok((deed, models, room)),
        }
    };
    let ((Deed { reply, keys, is_repeat }, models, room), receipt) =
        match app.store.write(origin, change).await? {
            Ok(done) => done,
            Err(Dropped::Refused(failure)) => return Err(failure),
            Err(Dropped::Rehearsed(deed, models)) => {
                let reply = app.load.run_blocking(move || rehearsal(deed, &models, &call)).await?;
                return Ok(respond(operation.rehearsal_status(), app.load.reply_body(reply)?));
            }
        };
    let (mut response, mut receipt) = (
        respond(operation.status, load::body_with_permit(room, reply)),
        Receipt { keys, ..receipt },
    );
    if is_repeat {
        flag(&mut response, REPLAYED);
    }
    let outcome = match models.zip(wait) {
        Some((mut models, limit)) => {
            // An earlier try may have made the change, so all that it concerns counts.
            if is_repeat || receipt.keys.is_empty() {
                models[0] = Model::default();
                let ids = call.path.iter().filter_map(|it| it.parse().ok());
                let named =
                    ids.flat_map(|uuid| Kind::ALL.iter().map(move |&kind| Key { kind, uuid }));
                receipt.keys.extend(named.filter(|&key| models[1].standard(key).is_some()));
            }
            await_hosts(app, &receipt, models, limit).await
        }
        None => app.worker.applied(&receipt).await.then_some(()).ok_or_else(BTreeSet::new),
    };
    if let Err(hosts) = outcome {
        flag(&mut response, PENDING);
        let names = HeaderValue::try_from(hosts.iter().take(MAX_NAMED_HOSTS).join(", ")).ok();
        let names = names.filter(|names| !names.is_empty() && call.caller.acts_for_others());
        names.map(|names| response.headers_mut().insert(PENDING_HOSTS, names));
    }
    Ok(response)
}

/// The error has the hosts that are known to lack the write.
async fn await_hosts(
    app: &App,
    receipt: &Receipt,
    models: Models,
    limit: Duration,
) -> Result<(), BTreeSet<String>> {
    let (keys, config) = (receipt.keys.clone(), app.config.clone());
    let hosts = app.load.run_blocking(move || audience(&keys, models.each_ref(), &config)).await;
    let limit = async { _ = timeout(limit, app.closed()).await };
    app.worker.confirm(receipt, hosts.map_err(|_: Failure| BTreeSet::new())?, limit).await
}

/// The reply that would have been given, and beside it what would have changed.
fn rehearsal(deed: Deed, models: &Models, call: &Call) -> Vec<u8> {
    let mut reply: serde_json::Map<_, _> = serde_json::from_slice(&deed.reply).unwrap_or_default();
    reply.insert("dry_run".into(), changes::summary(&deed.keys, models.each_ref(), call));
    Value::Object(reply).to_string().into()
}

fn flag(response: &mut Response, name: &'static str) {
    response.headers_mut().insert(name, HeaderValue::from_static("true"));
}

pub fn origin(parts: &Parts, call: &Call, memo: Option<Uuid>) -> Option<Origin> {
    let envelopes = call.body.as_object().into_iter().flat_map(|body| body.values());
    let names = envelopes.filter_map(Value::as_object).flat_map(|resource| resource.keys());
    Some(Origin {
        request: *parts.extensions.get()?,
        user: call.caller.user.clone(),
        project: call.caller.project.clone(),
        call: format!("{} {:.512}", parts.method, parts.uri.path()),
        attributes: names.take(64).map(|name| format!("{name:.64}")).join(","),
        memo,
    })
}
