//! The options that any write accepts: a dry run, a wait for the hosts, and an idempotency key.

use std::time::Duration;

use openssl::sha::sha256;
use serde_json::json;
use uuid::{Builder, Uuid};

use super::{AnyWriter, Call, Error, Member, Method, Operation, Reply, Result, Shape};
use crate::model::{BudgetSpent, Fork, IdempotentReply, Key, within_budget};

const KEY_LIFETIME: Duration = Duration::from_secs(86_400);
const MAX_KEY_BYTES: usize = 255;
const DEFAULT_WAIT_SECONDS: u64 = 30;
const MAX_WAIT_SECONDS: u64 = 120;
/// The work that one write may do, in the Model's steps. It bounds the time that the write takes to
/// decide and to store. A bulk of 5,000 ports takes two thirds of it.
const BUDGET: usize = 1_500_000;
/// The budget of administrators and services, who must be able to change even the largest network.
const BUDGET_OF_OPERATORS: usize = 20 * BUDGET;
/// The query parameters that affect how a request is answered, but not what the request does.
pub const PARAMETERS: [&str; 3] = ["dry_run", "dry-run", "wait"];

#[derive(Clone)]
pub struct WriteOptions {
    pub is_dry_run: bool,
    /// How long to wait for the affected hosts to apply the change.
    pub wait: Option<Duration>,
    /// With an idempotency key: the id of the [`IdempotentReply`], and the request's fingerprint.
    key: Option<(Uuid, String)>,
}

/// A write's reply, and the keys of the records that the write changed.
pub struct WriteOutcome {
    pub reply: Reply,
    pub keys: Vec<Key>,
    /// Whether an earlier request with the same idempotency key already did the write.
    pub is_repeat: bool,
}

pub fn parameters() -> [Member; 2] {
    let seconds = Shape::Int { min: 0, max: MAX_WAIT_SECONDS as i64 };
    [
        Member::optional("dry_run", Shape::Bool).doc(
            "Check everything and keep nothing. The reply gains `dry_run`: what would change.",
        ),
        Member::optional("wait", Shape::Either(vec![seconds, Shape::Bool]))
            .doc("Answer once the hosts concerned have it, or after so many seconds. True is 30."),
    ]
}

impl WriteOptions {
    /// Reads the options of a call. `key` is the `Idempotency-Key` header, which only a POST uses.
    pub fn read(operation: &Operation, call: &Call, key: Option<&[u8]>) -> Result<Self> {
        let key = key.filter(|_| operation.method == Method::Post);
        Ok(Self {
            is_dry_run: call.flag("dry_run")?,
            wait: wait(call)?,
            key: key
                .map(|key| Ok((reply_id(call, key)?, fingerprint(operation, call))))
                .transpose()?,
        })
    }

    pub fn reply_id(&self) -> Option<Uuid> {
        self.key.as_ref().map(|(id, _)| *id)
    }

    /// Runs a write, unless the fork's [`IdempotentReply`] shows that it has already been done.
    pub fn perform(&self, write: &AnyWriter, fork: &mut Fork, call: &Call) -> Result<WriteOutcome> {
        let fingerprint = self.key.as_ref().map(|(_, fingerprint)| fingerprint);
        if let Some(stored) = fork.idempotent_reply.take() {
            if Some(&stored.fingerprint) != fingerprint {
                let message =
                    "This Idempotency-Key has been used for another request, or with other roles.";
                return Err(Error::new(422, "IdempotencyKeyReused", message));
            }
            let keys = stored.keys.iter().filter_map(|key| key.parse().ok()).collect();
            return Ok(WriteOutcome { reply: stored.reply.into(), keys, is_repeat: true });
        }
        let budget = if call.caller.acts_for_others() { BUDGET_OF_OPERATORS } else { BUDGET };
        let reply = within_budget(budget, || write(fork, call)).map_err(too_much_work)??;
        let keys = Vec::from_iter(fork.changed().iter().copied());
        fork.idempotent_reply = fingerprint.map(|fingerprint| IdempotentReply {
            expires: fork.now().after(KEY_LIFETIME).seconds(),
            fingerprint: fingerprint.clone(),
            keys: keys.iter().map(Key::to_string).collect(),
            reply: String::from_utf8_lossy(&reply).into(),
        });
        Ok(WriteOutcome { reply, keys, is_repeat: false })
    }
}

fn too_much_work(_: BudgetSpent) -> Error {
    let message = "The request reads or changes too many resources for one write, so nothing was \
                   written. Split it, or ask an administrator, whose limit is higher.";
    Error::new(400, "TooMuchWork", message)
}

fn wait(call: &Call) -> Result<Option<Duration>> {
    let Some(text) = call.values("wait").pop() else { return Ok(None) };
    let flag = || call.flag("wait").map(|wait| u64::from(wait) * DEFAULT_WAIT_SECONDS);
    match text.parse().or_else(|_| flag()) {
        Ok(0) => Ok(None),
        Ok(seconds @ ..=MAX_WAIT_SECONDS) => Ok(Some(Duration::from_secs(seconds))),
        _ => Err(Error::attribute(
            "wait",
            format!("expected true, or up to {MAX_WAIT_SECONDS} seconds"),
        )),
    }
}

fn reply_id(call: &Call, key: &[u8]) -> Result<Uuid> {
    if !(1..=MAX_KEY_BYTES).contains(&key.len()) {
        return Err(Error::malformed(format!(
            "Idempotency-Key must have 1 to {MAX_KEY_BYTES} bytes"
        )));
    }
    let owner =
        if call.caller.project.is_empty() { &call.caller.user } else { &call.caller.project };
    let digest = sha256(&[owner.as_bytes(), b"\0", key].concat());
    Ok(Builder::from_custom_bytes(std::array::from_fn(|at| digest[at])).into_uuid())
}

/// A digest of the request. Spacing and the order of JSON members do not affect the digest. The
/// caller's roles do, because they decide what a reply shows.
fn fingerprint(operation: &Operation, call: &Call) -> String {
    let mut query =
        Vec::from_iter(call.query.iter().filter(|(name, _)| !PARAMETERS.contains(&&**name)));
    query.sort();
    let mut whole = json!([operation.path, call.path, query, call.body, call.caller.roles]);
    whole.sort_all_objects();
    openssl::base64::encode_block(&sha256(whole.to_string().as_bytes()))
}
