//! Reads the host's Open vSwitch database once, within a deadline.
//!
//! The database's socket is closed to the user that VDSM runs hooks as. So the read is one fixed
//! command that changes nothing, which `deploy/ovirt/sudoers` lets that user run.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Stdio;
use std::time::Duration;

use rustix::fs::{Access, access};
use rustix::io::Errno;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::time::timeout;

use super::Error;
use crate::config::agent::ovs_run_dir;
use crate::ovsdb::{Atom, Datum};

const ARGUMENTS: &str = "--timeout=2 --format=json --data=json \
    -- --columns=external_ids list Open_vSwitch -- --columns=name,ports list Bridge \
    -- --columns=_uuid,interfaces list Port \
    -- --columns=_uuid,name,external_ids,error,link_state,statistics list Interface";
/// The deadline for a `sudo` that hangs. `ovs-vsctl` has a shorter timeout of its own.
const DEADLINE: Duration = Duration::from_secs(3);
const DEFAULT_BRIDGE: &str = "br-int";

pub struct Switch {
    pub chassis: Option<String>,
    pub bridge: String,
    /// The interfaces on the integration bridge.
    pub interfaces: Vec<Interface>,
}

pub struct Interface {
    pub name: String,
    /// The id of the interface's port in OVN.
    pub port: Option<String>,
    pub error: Option<String>,
    is_installed: bool,
    link: String,
    counters: BTreeMap<String, i64>,
}

/// What `ovs-vsctl` prints for one table.
#[derive(Deserialize)]
struct Listing {
    data: Vec<Vec<Value>>,
}

impl Default for Switch {
    fn default() -> Self {
        Self { chassis: None, bridge: DEFAULT_BRIDGE.into(), interfaces: Vec::new() }
    }
}

impl Switch {
    pub async fn read() -> Result<Self, Error> {
        let needs_sudo =
            access(ovs_run_dir().join("db.sock"), Access::WRITE_OK) == Err(Errno::ACCESS);
        let mut command = Command::new(if needs_sudo { "sudo" } else { "ovs-vsctl" });
        if needs_sudo {
            command.args(["-n", "/usr/bin/ovs-vsctl"]);
        }
        let output =
            command.args(ARGUMENTS.split(' ')).stdin(Stdio::null()).kill_on_drop(true).output();
        let output = timeout(DEADLINE, output)
            .await
            .map_err(|_| Error::Switch("it does not answer".into()))?;
        let output =
            output.map_err(|error| Error::Switch(format!("ovs-vsctl cannot be run: {error}")))?;
        if output.status.code().is_none() {
            return Err(Error::Switch("it does not answer".into()));
        }
        if !output.status.success() {
            return Err(Error::Switch(String::from_utf8_lossy(&output.stderr).trim().into()));
        }
        Self::parse(&output.stdout).ok_or(Error::Switch("its answer cannot be read".into()))
    }

    fn parse(output: &[u8]) -> Option<Self> {
        let mut listings = serde_json::Deserializer::from_slice(output).into_iter::<Listing>();
        let [root] = rows::<1>(listings.next()?.ok()?)?.pop()?;
        let bridge = root.get("ovn-bridge").unwrap_or(DEFAULT_BRIDGE);
        let bridges = rows(listings.next()?.ok()?)?;
        let ours = bridges
            .iter()
            .find(|[name, _]| name.text() == bridge)
            .map_or(&[][..], |[_, ports]| ports.members());
        let ports = rows(listings.next()?.ok()?)?;
        let ports =
            ports.iter().filter(|[uuid, _]| uuid.members().iter().any(|it| ours.contains(it)));
        let members = BTreeSet::from_iter(ports.flat_map(|[_, interfaces]| interfaces.uuids()));
        let interfaces = rows::<6>(listings.next()?.ok()?)?
            .into_iter()
            .filter(|[uuid, ..]| uuid.uuids().any(|it| members.contains(&it)));
        let counter = |pair: &(Atom, Atom)| match pair {
            (Atom::Text(name), Atom::Int(count)) => Some((name.to_string(), *count)),
            _ => None,
        };
        let interfaces = interfaces.map(|[_, name, ids, error, link, statistics]| Interface {
            name: name.text().into(),
            port: ids.get("iface-id").map(Into::into),
            error: error.texts().next().map(Into::into),
            is_installed: ids.get("ovn-installed") == Some("true"),
            link: link.text().into(),
            counters: statistics.pairs().iter().filter_map(counter).collect(),
        });
        Some(Self {
            chassis: root.get("system-id").map(Into::into),
            bridge: bridge.into(),
            interfaces: interfaces.collect(),
        })
    }

    /// Whether a device belongs to OVN. OVN's tunnels share one kernel device, which is on no
    /// bridge.
    pub fn owns(&self, device: &str) -> bool {
        let is_port = self.interfaces.iter().any(|interface| interface.name == device);
        is_port
            || device == self.bridge
            || device == "ovs-system"
            || device.starts_with("genev_sys_")
    }

    /// Returns the state of each OVN port, by the port's id.
    pub fn ports(&self) -> BTreeMap<&str, Value> {
        let describe = |it: &Interface| json!({"interface": it.name, "installed": it.is_installed, "link_state": it.link, "error": it.error, "statistics": it.counters});
        self.interfaces.iter().filter_map(|it| Some((it.port.as_deref()?, describe(it)))).collect()
    }
}

fn rows<const N: usize>(listing: Listing) -> Option<Vec<[Datum; N]>> {
    let row = |cells: Vec<Value>| {
        cells.into_iter().map(Datum::parse).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    listing.data.into_iter().map(row).collect()
}
