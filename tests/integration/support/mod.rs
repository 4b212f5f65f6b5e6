//! What the tests share: a real server over a real OVN, a client, and stand-ins for Nova.

mod client;
mod cloud;
mod lab;
mod link;
mod nova;
mod ovsdb;
mod process;

use std::thread::sleep;
use std::time::{Duration, Instant};

pub use client::Client;
pub use cloud::{Cloud, HOST};
pub use lab::Lab;
pub use ovsdb::Ovsdb;
pub use process::{Process, nucleon, output};
use serde_json::Value;

/// Long enough for the slowest machine. A test that passes never waits it out.
const PATIENCE: Duration = Duration::from_secs(60);

/// An id that nothing has.
pub const NOBODY: &str = "00000000-0000-4000-8000-000000000000";

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "timed out waiting until {what}");
        sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
pub fn id(resource: &Value) -> &str {
    text(&resource["id"])
}

/// One field of each item of a list.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap_or_else(|| panic!("{list} is no list"))
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

/// A port's addresses.
pub fn addresses(port: &Value) -> Value {
    each(&port["fixed_ips"], "ip_address")
}

/// `base`, with the members of `extra` added or replaced.
pub fn merge(mut base: Value, extra: Value) -> Value {
    base.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    base
}

/// Asserts that `actual` has each member of `expected`, whatever else it has.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(name), Some(value), "{name} of {actual}");
    }
}
