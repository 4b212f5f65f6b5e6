//! What the clients did and were told, and what can be proved wrong from that alone.
//!
//! Each resource is used by one client, one call at a time, and each write gives it a
//! description that nothing has had before. So a read names the write that it saw.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use serde_json::Value;

use crate::support::*;

#[derive(Clone, Debug)]
pub struct Call {
    pub kind: &'static str,
    pub id: String,
    pub action: Action,
    pub start: Instant,
    pub end: Instant,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// A create, with its reply.
    Created(Value),
    Write(State, Outcome),
    Read(State),
    Plug,
    /// A read that showed a port ACTIVE for the first time since its plug.
    SeenActive,
    Unplug,
}

/// A resource's description, or `None` once it is deleted.
pub type State = Option<String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Acknowledged,
    Refused,
    /// It may have been made, or be made at any later time.
    Unknown,
}

pub fn by_resource(history: &[Call]) -> BTreeMap<&str, Vec<&Call>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    history.iter().for_each(|call| all.entry(call.id.as_str()).or_default().push(call));
    all
}

pub fn summary(history: &[Call]) -> String {
    let count = |is: fn(&Action) -> bool| history.iter().filter(|call| is(&call.action)).count();
    format!(
        "{} acknowledged writes, {} of unknown outcome, {} reads, {} plugs",
        count(|action| matches!(
            action,
            Action::Created(_) | Action::Write(_, Outcome::Acknowledged)
        )),
        count(|action| matches!(action, Action::Write(_, Outcome::Unknown))),
        count(|action| matches!(action, Action::Read(_))),
        count(|action| matches!(action, Action::SeenActive)),
    )
}

/// Each read shows the last acknowledged write, or one whose outcome was unknown until then.
pub fn check_reads(calls: &[&Call]) -> Result<(), String> {
    let (mut current, mut possible) = (None, BTreeSet::new());
    for call in calls {
        match &call.action {
            Action::Created(resource) => current = Some(text(&resource["description"]).to_owned()),
            Action::Write(state, Outcome::Acknowledged) => current.clone_from(state),
            Action::Write(state, Outcome::Unknown) => _ = possible.insert(state),
            Action::Read(state) if *state == current => {}
            Action::Read(state) if current.is_some() && possible.remove(state) => {
                current.clone_from(state)
            }
            Action::Read(state) => {
                return Err(format!(
                    "a lost write or a stale read: {} {} was {current:?}, and read as {state:?}",
                    call.kind, call.id
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// No two resources hold one address or MAC at a time when both certainly exist.
pub fn check_addresses(history: &[Call]) -> Result<(), String> {
    let mut tenures = Vec::new();
    for calls in by_resource(history).values() {
        let (first, Action::Created(resource)) = (calls[0], &calls[0].action) else { continue };
        let deletion = calls.iter().find(|call| {
            matches!(call.action, Action::Write(None, Outcome::Acknowledged | Outcome::Unknown))
        });
        tenures.extend(
            holdings(resource)
                .into_iter()
                .map(|held| (held, first.end, deletion.map(|call| call.start))),
        );
    }
    tenures.sort();
    match tenures
        .windows(2)
        .find(|pair| pair[0].0 == pair[1].0 && pair[0].2.is_none_or(|end| pair[1].1 < end))
    {
        Some(pair) => Err(format!("{} was given twice", pair[0].0)),
        None => Ok(()),
    }
}

pub fn holdings(resource: &Value) -> Vec<String> {
    let lists = [&resource["fixed_ips"], &resource["external_gateway_info"]["external_fixed_ips"]];
    let fixed =
        lists.into_iter().filter_map(Value::as_array).flatten().map(|fixed| &fixed["ip_address"]);
    fixed
        .chain([&resource["mac_address"], &resource["floating_ip_address"]])
        .filter_map(Value::as_str)
        .map(Into::into)
        .collect()
}

#[test]
fn the_checks_tell_a_bad_history_from_a_good_one() {
    let call = |id: &str, action| Call {
        kind: "port",
        id: id.into(),
        action,
        start: Instant::now(),
        end: Instant::now(),
    };
    let created = || Action::Created(serde_json::json!({"description": "a", "mac_address": "m"}));
    let (write, read) = (
        |to: &str, outcome| Action::Write(Some(to.into()), outcome),
        |seen: &str| Action::Read(Some(seen.into())),
    );
    for (actions, is_good) in [
        (
            vec![
                write("b", Outcome::Unknown),
                read("a"),
                write("c", Outcome::Acknowledged),
                read("b"),
            ],
            true,
        ),
        (vec![write("b", Outcome::Unknown), read("b"), read("a")], false),
        (vec![write("b", Outcome::Acknowledged), read("a")], false),
        (vec![write("b", Outcome::Refused), read("b")], false),
        (vec![Action::Read(None)], false),
    ] {
        let calls =
            Vec::from_iter([created()].into_iter().chain(actions).map(|action| call("1", action)));
        assert_eq!(check_reads(&Vec::from_iter(&calls)).is_ok(), is_good, "{calls:?}");
    }
    let deleted = || Action::Write(None, Outcome::Acknowledged);
    assert!(
        check_addresses(&[call("1", created()), call("1", deleted()), call("2", created())])
            .is_ok()
    );
    assert!(check_addresses(&[call("1", created()), call("2", created())]).is_err());
}
