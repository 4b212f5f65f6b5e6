//! The way in to our own parsers, for the targets in `tests/fuzz`. Each takes any bytes, and
//! panics only at a fault of ours. An ordinary build has none of this.

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use crate::config::Config;
use crate::features;
use crate::hook::{device, domain};
use crate::model::{Fork, Model};
use crate::ovn::{Dirty, Northbound};
use crate::ovsdb::{Datum, Framer, Monitor, MonitorRequest};
use crate::policy::Caller;
use crate::rest::{Call, Handler, Method, Operation, SearchBudget};
use crate::types::Time;

/// Where reads end changes no message, a value survives the wire, and any update can be applied.
pub fn ovsdb(bytes: &[u8]) {
    static MONITOR: LazyLock<Monitor> = LazyLock::new(|| {
        let set = |key| json!({"type": {"key": key, "min": 0, "max": "unlimited"}});
        let map =
            json!({"type": {"key": "string", "value": "string", "min": 0, "max": "unlimited"}});
        let columns =
            json!({"name": {"type": "string"}, "ports": set("uuid"), "external_ids": map});
        let schema = json!({"tables": {"Logical_Switch": {"columns": columns}}});
        let watch = MonitorRequest::new("Logical_Switch", ["name", "ports", "external_ids"]);
        Monitor::new(&schema, vec![watch]).unwrap()
    });
    let messages = |size: usize| {
        let (mut framer, mut found) = (Framer::default(), Vec::new());
        for piece in bytes.chunks(size) {
            framer.buffer.extend_from_slice(piece);
            found.extend(std::iter::from_fn(|| framer.take().ok().flatten()));
        }
        found
    };
    let (whole, mut northbound) = (messages(usize::MAX), Northbound::default());
    assert_eq!(whole, messages(3));
    for message in &whole {
        if let Ok(tables) = serde_json::from_slice(message) {
            _ = MONITOR.read(tables, |update| northbound.apply(update, &mut Dirty::default()));
        }
    }
    if let Some(datum) = serde_json::from_slice(bytes).ok().and_then(Datum::parse) {
        assert_eq!(Datum::parse(json!(datum)), Some(datum));
    }
}

pub fn ini(bytes: &[u8]) {
    _ = Config::from_text(bytes).map_err(|error| error.to_string());
}

/// The first line is a list's path, and the second its query. The answer is a 4xx, or JSON.
pub fn query(bytes: &[u8]) {
    static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(features::operations);
    static CONFIG: LazyLock<Arc<Config>> = LazyLock::new(|| Config::from_text("").unwrap().into());
    fn handler(method: Method, path: &str) -> Option<&'static Handler> {
        let is_it =
            |it: &&Operation| it.method == method && it.path.strip_prefix("/v2.0/") == Some(path);
        OPERATIONS.iter().find(is_it).map(|operation| &operation.handler)
    }
    fn call(query: Vec<(String, String)>, body: Value) -> Call {
        let (caller, config) = (Caller::unrestricted().into(), CONFIG.clone());
        let (hosts, is_ovn_behind, ovn_lacks, origin, path) = Default::default();
        Call {
            caller,
            config,
            hosts,
            is_ovn_behind,
            ovn_lacks,
            origin,
            path,
            query,
            body,
            revision: None,
            translator: None,
        }
    }
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        let mut fork = Fork::new(&Model::default(), Time::default(), [0; 32]);
        let mut create = |path, body| {
            let Some(Handler::Write(write)) = handler(Method::Post, path) else { panic!() };
            serde_json::from_slice::<Value>(&write(&mut fork, &call(vec![], body)).unwrap())
                .unwrap()
        };
        let network =
            create("networks", json!({"network": {"tags": ["a"]}}))["network"]["id"].take();
        let subnet = json!({"network_id": network, "ip_version": 4, "cidr": "10.0.0.0/24"});
        create("subnets", json!({"subnet": subnet}));
        create(
            "ports",
            json!({"ports": (["a", "b", "c"].map(|it| json!({"network_id": network, "name": it})))}),
        );
        fork.finish().0
    });

    let text = String::from_utf8_lossy(bytes);
    let (path, query) = text.split_once('\n').unwrap_or_default();
    let Some(Handler::List(list)) = handler(Method::Get, path) else { return };
    let Ok(query) = crate::api::query(Some(query)) else { return };
    let call = call(query, Value::Null);
    match list(call.view(&MODEL), SearchBudget::Unbounded) {
        Ok(listing) => {
            _ = serde_json::from_slice::<Value>(&listing.unwrap().part(call.view(&MODEL))).unwrap()
        }
        Err(error) => assert!((400..500).contains(&error.status)),
    }
}

/// A NIC that has been attached is still XML, and attaching it again changes nothing.
pub fn hook(bytes: &[u8]) {
    let xml = String::from_utf8_lossy(bytes);
    if let Ok(document) = crate::hook::parse(&xml) {
        domain::nics(&document);
    }
    let attach = |xml: &str| device::attach(xml, "br-\"<&", Some("port"));
    if let Ok(Some(attached)) = attach(&xml) {
        assert_eq!(attach(&attached).unwrap().unwrap(), attached);
    }
}

#[test]
fn every_seed_passes() {
    for (name, target) in
        [("ovsdb", ovsdb as fn(&[u8])), ("ini", ini), ("query", query), ("hook", hook)]
    {
        let folder = format!("{}/tests/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
        let seeds = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        assert!(seeds.map(|seed| target(&std::fs::read(seed).unwrap())).count() > 0);
    }
}
