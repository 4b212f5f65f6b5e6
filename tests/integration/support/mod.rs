//! What the tests share: a real server over a real OVN, a client, and stand-ins for Nova.

mod browser;
mod client;
mod cloud;
mod fleet;
mod galera;
mod keystone;
mod lab;
mod link;
mod manual;
mod mariadb;
mod nova;
mod ovsdb;
mod pki;
mod postgres;
mod process;
mod rabbitmq;
mod scheduler;
mod shared_database;
mod sso;
mod watch;

use std::thread::sleep;
use std::time::{Duration, Instant};

pub use browser::Browser;
pub use client::{Client, Reply, collection, plural};
pub use cloud::{Cloud, HOST};
pub use fleet::{Fleet, Server};
pub use galera::{Balance, Galera};
pub use keystone::Keystone;
pub use lab::Lab;
pub use link::Link;
pub use manual::{assert_prints, examples};
pub use mariadb::Mariadb;
pub use ovsdb::{Ovsdb, TABLES};
pub use pki::Pki;
pub use postgres::Postgres;
pub use process::{Process, nucleon, outcome, output};
pub use rabbitmq::{RabbitMq, dead_broker_port};
pub use scheduler::Scheduler;
use serde_json::Value;
pub use shared_database::{SharedDatabase, chosen_database};
pub use sso::Sso;
pub use watch::{Event, Mirror, Watch};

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

/// A subport, as requests and replies have it.
pub fn subport(port: &Value, vlan: u16) -> Value {
    serde_json::json!({"port_id": id(port), "segmentation_type": "vlan", "segmentation_id": vlan})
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

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list"))
}

/// Runs `job` for each number below `count`, on many threads at once.
pub fn in_parallel<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    const THREADS: usize = 32;
    std::thread::scope(|scope| {
        let job = &job;
        let share =
            |first| scope.spawn(move || Vec::from_iter((first..count).step_by(THREADS).map(job)));
        Vec::from_iter((0..THREADS).map(share))
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    })
}

pub const NO_QUOTAS: &str = "[quotas]\nquota_network = -1\nquota_subnet = -1\nquota_port = -1\n\
    quota_router = -1\nquota_floatingip = -1\nquota_security_group = -1\nquota_security_group_rule = -1\n\
    quota_rbac_policy = -1\nquota_firewall_group = -1\nquota_firewall_policy = -1\n\
    quota_firewall_rule = -1\n";

/// Prints how long something took, for `docs/performance.md`. No test depends on that.
pub fn timed(what: &str, job: impl FnOnce()) {
    let start = Instant::now();
    job();
    println!("{what}: {:.3} s", start.elapsed().as_secs_f64());
}

/// A port on loopback on which nothing listens.
pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A path within the project.
pub fn source(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The schema of one of OVN's databases, `nb` or `sb`.
pub fn schema(database: &str) -> String {
    let folder = std::env::var("OVN_PKGDATADIR").unwrap_or("/usr/share/ovn".into());
    format!("{folder}/ovn-{database}.ovsschema")
}

/// The number in an environment variable such as `NUCLEON_SEED`, or `default` if it is not set.
pub fn env_number(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// The options that turn on firewalls and tap mirrors.
pub const PLUGINS: &str = "[DEFAULT]\nservice_plugins = ovn-router, firewall_v2, taas, tapmirror\n";
