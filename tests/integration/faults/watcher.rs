//! A client that follows the watch through every fault, by way of any server.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::support::*;

const KINDS: [&str; 12] = [
    "network",
    "subnet",
    "port",
    "router",
    "floatingip",
    "security_group",
    "security_group_rule",
    "address_group",
    "log",
    "policy",
    "segment",
    "trunk",
];
/// It gives up on a frozen server, and leaves a sound one now and then, in the midst of anything.
const IMPATIENCE: Duration = Duration::from_millis(700);
const EVENTS_PER_CONNECTION: usize = 50;

pub struct Watcher {
    mirror: Mirror,
    connections: usize,
    events: usize,
}

impl Watcher {
    pub fn new(client: &Client) -> Self {
        Self { mirror: Mirror::list(client, &KINDS), connections: 0, events: 0 }
    }

    pub fn run(mut self, fleet: &Fleet, over: &AtomicBool) -> Self {
        while !over.load(Ordering::Relaxed) {
            self.read(fleet);
        }
        self
    }

    fn read(&mut self, fleet: &Fleet) {
        self.connections += 1;
        let client = fleet.servers[self.connections % 3].client().within(IMPATIENCE);
        let kinds = KINDS.map(|kind| if kind == "policy" { "qos_policy" } else { kind }).join(",");
        match Watch::try_open(&client, &format!("type={kinds}&position={}", self.mirror.position)) {
            Ok(watch) => watch.take(EVENTS_PER_CONNECTION).for_each(|event| {
                self.events += 1;
                self.mirror.apply(event);
            }),
            Err(None | Some(503)) => sleep(Duration::from_millis(25)),
            Err(status) => panic!("a watch from {} gets {status:?}", self.mirror.position),
        }
    }

    /// Once all is quiet, it must come to exactly what is listed.
    pub fn check(mut self, fleet: &Fleet) {
        let client = fleet.servers[0].client();
        let last = ("address_group".into(), id(&client.create("address_group", json!({}))).into());
        eventually("the watcher has caught up", || {
            self.read(fleet);
            self.mirror.resources.contains_key(&last)
        });
        println!("{} events over {} connections", self.events, self.connections);
        assert_eq!(self.mirror.resources, Mirror::list(&client, &KINDS).resources);
    }
}
