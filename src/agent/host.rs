//! The bridges, interfaces and ports of this host, from Open vSwitch and the Southbound database.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use uuid::Uuid;

use super::need::Locals;
use super::{Database, Local, Need};
use crate::kinds::agent::southbound::private_row;
use crate::kinds::bgp;
use crate::model::bridge_mappings;
use crate::ovn::{ROW_PREFIX, addresses_in, join};
use crate::ovsdb::{Atom, Datum, Replica, Row};

const BINDING: &str = "Port_Binding";
/// The `external_ids` key that marks the interface of a metadata namespace.
pub(super) const METADATA_KEY: &str = "nucleon:metadata";

/// A guest's port that is plugged on this host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Port {
    /// The port's id in the API.
    pub id: String,
    /// The id of the port's network.
    pub network_id: String,
    /// The id of the port's project.
    pub project_id: String,
    /// The id of the port's instance.
    pub device_id: String,
    /// The port's MAC address, in lower case with colons.
    pub mac: String,
    /// The port's fixed IP addresses.
    pub addresses: Vec<IpAddr>,
    /// The port's interface on the integration bridge. An SR-IOV port that this host answers for
    /// has no interface.
    pub interface: Option<String>,
    /// The OpenFlow port number of the port's interface, while the interface has a number.
    pub ofport: Option<u32>,
    /// The id that the port's logical switch is named after. See [`switch_of`].
    pub(super) switch: String,
}

#[derive(Default)]
pub(super) struct Host {
    pub chassis: String,
    pub bridge: String,
    /// Whether the integration bridge forwards in user space.
    pub is_userspace: bool,
    /// The name of every bridge.
    pub bridges: Vec<String>,
    /// The bridge of each physical network.
    pub mappings: BTreeMap<String, String>,
    /// The interfaces of every bridge, by name.
    pub interfaces: BTreeMap<String, Interface>,
    /// The bridges that lead to BGP peers, if the host has that setting.
    pub bgp_peer_bridges: Option<BTreeSet<String>>,
    /// The bridge of the provider network that BGP announces.
    pub bgp_interconnect_bridge: Option<String>,
}

pub(super) struct Interface {
    pub bridge: String,
    /// The interface's `iface-id`, which is the id of its port.
    pub port: Option<String>,
    /// The instance for which Nova plugged the interface.
    pub instance: Option<String>,
    /// The network whose metadata namespace the interface leads to.
    pub metadata: Option<String>,
    /// The UUID of the interface's row in Open vSwitch's Port table.
    pub port_row: Uuid,
    /// The OpenFlow port number, which is positive once the interface's device has been opened.
    pub ofport: i64,
    /// Whether the interface's device is down or gone.
    pub is_broken: bool,
    /// Whether the interface is a device of the kernel, such as a NIC or a bond.
    pub is_system: bool,
}

pub(super) fn needs() -> Vec<Need> {
    let switch = |table, columns| Need::new(Database::Switch, table, columns);
    vec![
        switch("Open_vSwitch", &["external_ids"]),
        switch("Bridge", &["name", "ports", "datapath_type"]),
        switch("Port", &["interfaces"]),
        switch("Interface", &["name", "type", "external_ids", "ofport", "link_state"]),
        Need::new(Database::Southbound, BINDING, &["type", "mac", "datapath", "external_ids"])
            .only("logical_port", "", Local::Port)
            .only("chassis", "", Local::ChassisRow),
    ]
}

impl Host {
    pub fn read(switch: &Replica) -> Self {
        let ids = switch.rows("Open_vSwitch").next().map(|(_, row)| row.get("external_ids"));
        let setting = |key| ids.and_then(|ids| ids.get(key));
        let name = setting("ovn-bridge").unwrap_or("br-int");
        let bridge =
            switch.rows("Bridge").map(|(_, row)| row).find(|row| row.get("name").text() == name);
        let children = |row: &Row, column, table| {
            Vec::from_iter(
                row.get(column).uuids().filter_map(|uuid| Some((uuid, switch.row(table, uuid)?))),
            )
        };
        let mut interfaces = BTreeMap::new();
        for (_, bridge) in switch.rows("Bridge") {
            for (port_row, port) in children(bridge, "ports", "Port") {
                for (_, row) in children(port, "interfaces", "Interface") {
                    let interface = Interface::read(row, port_row, bridge);
                    interfaces.insert(row.get("name").text().into(), interface);
                }
            }
        }
        let mappings = bridge_mappings(setting("ovn-bridge-mappings").unwrap_or_default());
        Self {
            chassis: setting("system-id").unwrap_or_default().into(),
            bridge: name.into(),
            is_userspace: bridge
                .is_some_and(|bridge| bridge.get("datapath_type").text() == "netdev"),
            bridges: switch.rows("Bridge").map(|(_, row)| row.get("name").text().into()).collect(),
            mappings: mappings.map(|(network, bridge)| (network.into(), bridge.into())).collect(),
            interfaces,
            bgp_peer_bridges: setting("neutron-bgp-peer-bridges").map(bgp::names::bridges),
            bgp_interconnect_bridge: setting("neutron-bgp-interconnect-bridge")
                .map(|it| it.trim().into()),
        }
    }

    /// OVN's patch ports on a bridge: the name of each one's localnet port, and its OpenFlow number.
    pub fn localnet_patches<'a>(&'a self, bridge: &'a str) -> impl Iterator<Item = (&'a str, i64)> {
        let open =
            self.interfaces.iter().filter(move |(_, it)| it.bridge == bridge && it.ofport > 0);
        open.filter_map(|(name, interface)| {
            let ends = name.strip_prefix("patch-")?.strip_suffix(&self.bridge)?;
            Some((ends.strip_suffix("-to-")?, interface.ofport))
        })
    }

    /// Returns the ports that are on this host, and the current values of every [`Local`].
    ///
    /// A port is on this host while its interface is, whether or not ovn-controller has claimed the
    /// port. So an ovn-controller that stops takes nothing from the guests that are still running.
    pub fn local_resources(&self, southbound: &Replica) -> (BTreeMap<String, Port>, Locals) {
        let mut interfaces =
            Vec::from_iter(self.interfaces.iter().filter(|(_, it)| it.bridge == self.bridge));
        // If two interfaces name one port, such as a dead guest's and a live guest's, the newer
        // interface counts.
        interfaces.sort_by_key(|(_, interface)| interface.ofport);
        let plugged: BTreeMap<_, _> =
            interfaces.into_iter().filter_map(|it| Some((it.1.port.as_deref()?, it))).collect();
        let private = private_row(southbound, &self.chassis);
        let chassis = private.map_or(Datum::NONE, |(_, row)| row.get("chassis").clone());

        let (mut ports, mut values) = (BTreeMap::new(), BTreeMap::<Local, BTreeSet<Atom>>::new());
        let mut note = |local, found: Vec<Atom>| values.entry(local).or_default().extend(found);
        note(Local::Chassis, vec![self.chassis.as_str().into()]);
        note(Local::ChassisRow, chassis.members().into());
        note(Local::Port, plugged.keys().map(|&id| id.into()).collect());
        for (_, binding) in southbound.rows(BINDING) {
            let (id, is_claimed) = (
                binding.get("logical_port").text(),
                chassis != Datum::NONE && *binding.get("chassis") == chassis,
            );
            let interface = match (binding.get("type").text(), plugged.get(id)) {
                ("", Some(interface)) => Some(*interface),
                ("external", _) if is_claimed => None,
                ("chassisredirect" | "l3gateway", _) if is_claimed => {
                    note(
                        Local::Router,
                        Vec::from_iter(unprefixed(binding, "neutron:router_name").map(Into::into)),
                    );
                    continue;
                }
                _ => continue,
            };
            let port = Port::read(binding, interface);
            note(Local::Port, vec![id.into()]);
            note(
                Local::Network,
                vec![port.network_id.as_str().into(), port.switch.as_str().into()],
            );
            note(Local::Datapath, binding.get("datapath").members().into());
            ports.insert(id.into(), port);
        }
        let (chassis, bridge) = (self.chassis.clone(), self.bridge.clone());
        let bgp_bridges = self.bgp_peer_bridges.as_ref().map(|bridges| join(bridges, ","));
        (ports, Locals { chassis, bridge, bgp_bridges, values })
    }
}

impl Interface {
    fn read(row: &Row, port_row: Uuid, bridge: &Row) -> Self {
        let key = |name| row.get("external_ids").get(name).map(Into::into);
        let ofport = row.get("ofport").int();
        Self {
            bridge: bridge.get("name").text().into(),
            port: key("iface-id"),
            instance: key("vm-uuid"),
            metadata: key(METADATA_KEY),
            port_row,
            ofport,
            is_broken: ofport < 0 || row.get("link_state").text() == "down",
            is_system: matches!(row.get("type").text(), "" | "system"),
        }
    }
}

impl Port {
    fn read(binding: &Row, interface: Option<(&String, &Interface)>) -> Self {
        let key = |name| binding.get("external_ids").get(name).unwrap_or_default().to_owned();
        // Other entries are `unknown`, and the bare MACs of address pairs.
        let entry = binding
            .get("mac")
            .texts()
            .max_by_key(|entry| entry.len())
            .filter(|entry| *entry != "unknown")
            .unwrap_or_default();
        Self {
            id: binding.get("logical_port").text().into(),
            network_id: unprefixed(binding, "neutron:network_name").unwrap_or_default().into(),
            switch: switch_of(|name| binding.get("external_ids").get(name))
                .unwrap_or_default()
                .into(),
            project_id: key("neutron:project_id"),
            device_id: key("neutron:device_id"),
            mac: entry.split(' ').next().unwrap_or_default().to_lowercase(),
            addresses: addresses_in(entry).collect(),
            interface: interface.map(|(name, _)| name.clone()),
            ofport: interface
                .and_then(|(_, interface)| interface.ofport.try_into().ok())
                .filter(|number| *number > 0),
        }
    }
}

/// The id that a port's logical switch is named after, from the port's `external_ids`. It is the
/// network's id, unless the port's segment has a switch of its own.
pub(super) fn switch_of<'a>(key: impl Fn(&'static str) -> Option<&'a str>) -> Option<&'a str> {
    key("neutron:port_segment_id").or_else(|| key("neutron:network_name")?.strip_prefix(ROW_PREFIX))
}

/// Returns the id from an `external_ids` value of the form `neutron-ID`.
fn unprefixed<'a>(binding: &'a Row, key: &str) -> Option<&'a str> {
    binding.get("external_ids").get(key)?.strip_prefix(ROW_PREFIX)
}
