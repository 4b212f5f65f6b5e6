//! Standing in for ovirt-provider-ovn.

mod adoption;
mod dialect;
mod engine;
mod export;
mod hooks;
mod identity;
mod oddities;
mod older_ovn;
mod traffic;

use std::fs;
use std::process::Output;

use serde_json::Value;

use crate::support::*;

/// A provider on which everyone is admitted, and which secures new networks.
const OPTIONS: &str = "[DEFAULT]\nauth_strategy = ovirt\nstate_path = .\n[PROVIDER]\nkeystone-port = 0\n\
    [NETWORK]\nport-security-enabled-default = True\n[AUTH]\nauth-plugin = auth.plugins.static_token:NoAuthPlugin\n";

/// OVN with a database that ovirt-provider-ovn wrote, and a server that has yet to start.
fn estate(hosts: &[&str]) -> Lab {
    Lab::stopped(Some(&source("tests/ovirt/estate/ovnnb.db")), hosts, OPTIONS)
}

/// What ovirt-provider-ovn listed for that database.
fn listed(kind: &str) -> Vec<Value> {
    let file = fs::read(source(&format!("tests/ovirt/estate/{}.json", collection(kind)))).unwrap();
    items(&serde_json::from_slice::<Value>(&file).unwrap()[format!("{kind}s")]).to_vec()
}

fn named(kind: &str, name: &str) -> Value {
    listed(kind).into_iter().find(|item| item["name"] == name).unwrap()
}

/// The port of the estate whose MAC ends in this octet.
fn nic(octet: u8) -> Value {
    listed("port")
        .into_iter()
        .find(|port| port["mac_address"] == format!("56:6f:3a:10:00:{octet:02x}"))
        .unwrap()
}

fn start(cloud: &mut Cloud) {
    cloud.start_server();
    eventually("the API is open", || cloud.get("/healthcheck").status == 200);
}

fn site(options: &str) -> Cloud {
    let mut cloud = Cloud::stopped(&format!("{OPTIONS}{options}"));
    start(&mut cloud);
    cloud
}

fn import(cloud: &Cloud, flags: &[&str]) -> Output {
    cloud.command("import").arg("ovirt").args(flags).output().unwrap()
}

#[track_caller]
fn report(cloud: &Cloud) -> String {
    output(cloud.command("import").args(["ovirt", "--dry-run"]))
}

/// Every row that stands for a resource.
fn rows(cloud: &Cloud) -> Vec<Value> {
    cloud.nbctl("--wait=sb sync");
    let mut rows = TABLES.map(|table| cloud.northbound().rows(table)).concat();
    rows.iter_mut().for_each(|row| row["_version"] = Value::Null);
    rows.sort_by_key(|row| row["_uuid"].to_string());
    rows
}

/// What northd makes of them, which is what decides each packet's fate.
fn flows(cloud: &Cloud) -> Vec<String> {
    cloud.nbctl("--wait=sb sync");
    let (mut flows, mut datapath) = (Vec::new(), String::new());
    for line in cloud.sbctl("lflow-list").lines() {
        match line.strip_prefix("Datapath: ") {
            Some(title) => datapath = title.rsplit_once('(').unwrap().1.into(),
            None => flows.push(format!("{datapath} {line}")),
        }
    }
    flows.extend(
        cloud
            .southbound()
            .rows("Address_Set")
            .iter()
            .map(|set| format!("{} {}", set["name"], set["addresses"])),
    );
    flows.extend(
        cloud
            .southbound()
            .rows("Port_Group")
            .iter()
            .map(|group| format!("{} {}", group["name"], group["ports"])),
    );
    let binding =
        |it: &Value| format!("{} {} {} {}", it["_uuid"], it["type"], it["tunnel_key"], it["tag"]);
    flows.extend(cloud.southbound().rows("Port_Binding").iter().map(binding));
    flows.sort();
    flows
}

/// The lines that only one of them has.
fn difference(a: &[String], b: &[String]) -> Vec<String> {
    let only = |a: &[String], b: &[String], sign| {
        Vec::from_iter(
            a.iter().filter(|line| !b.contains(line)).map(|line| format!("{sign} {line}")),
        )
    };
    [only(a, b, '-'), only(b, a, '+')].concat()
}
