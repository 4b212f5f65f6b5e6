//! Imports switch ports as ports. A port's id is its row's name, which running VMs carry.

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;

use uuid::Uuid;

use super::{Import, external_id, keep_name};
use crate::kinds::port::{AddressPair, FixedIp, ServiceRole, VifType};
use crate::kinds::router::Gateway;
use crate::kinds::{Port, Router, Subnet};
use crate::model::Index;
use crate::ovn::adoption::resolved_addresses;
use crate::ovn::{Table, addresses_in};
use crate::ovsdb::Row;
use crate::types::ip::Family;
use crate::types::{Id, Mac, Scalar};

impl Import<'_> {
    pub(super) fn ports(&mut self) {
        let peers: HashMap<_, _> = self
            .rows(Table::RouterPort)
            .into_iter()
            .map(|peer| (peer.1.get("name").text(), peer))
            .collect();
        for (uuid, row) in self.rows(Table::SwitchPort) {
            let name = row.get("name").text();
            let id = name.parse::<Uuid>().ok().filter(|id| id.to_string() == name);
            match (
                external_id(row, "ovirt_nic_name"),
                id,
                self.northbound.parents(uuid, Table::Switch).min(),
            ) {
                _ if row.get("type").text() == "localnet" => {}
                (Some(name), Some(id), Some(switch)) => {
                    let port =
                        Port { name: name.into(), network_id: Id::new(switch), ..self.draft(id) };
                    let peer =
                        row.get("options").get("router-port").and_then(|name| peers.get(name));
                    self.port(port, (uuid, row), peer.copied());
                }
                _ => {
                    let reason = format_args!(
                        "{name:?} was made by another tool; its addresses are not given out"
                    );
                    self.report.skip(Table::SwitchPort, uuid, reason);
                }
            }
        }
    }

    fn port(&mut self, mut port: Port, (uuid, row): (Uuid, &Row), peer: Option<(Uuid, &Row)>) {
        port.device_id = external_id(row, "ovirt_device_id").unwrap_or_default().into();
        port.device_owner = external_id(row, "ovirt_device_owner").unwrap_or_default().into();
        port.admin_state_up = row.get("enabled").bool() != Some(false);
        if let Some(host) = row.get("options").get("requested-chassis") {
            (port.binding.host, port.binding.vif_type) = (host.into(), VifType::Ovs);
            self.report.warn(
                &port,
                format_args!("is tied to the host {host:?}, and is freed so that it can migrate"),
            );
        }
        self.report.dynamic_ports +=
            usize::from(row.get("addresses").texts().any(|entry| entry.contains("dynamic")));

        let router = peer.and_then(|(uuid, peer)| {
            Some((self.northbound.parents(uuid, Table::Router).next()?, peer))
        });
        let entry = match router {
            Some((router, peer)) => {
                self.join_router(&mut port, Id::new(router), peer);
                Vec::from_iter(peer.get("mac").texts().chain(peer.get("networks").texts()))
                    .join(" ")
            }
            None => resolved_addresses(row)
                .texts()
                .find(|entry| mac_in(entry).is_some())
                .unwrap_or_default()
                .into(),
        };
        self.set_addresses(&mut port, &entry, row);
        self.set_security(&mut port, uuid, row);
        self.fork.put(port);
    }

    fn join_router(&mut self, port: &mut Port, router: Id<Router>, peer: &Row) {
        let row = self.northbound.find(Table::Router, router.uuid());
        let is_gateway = row.and_then(|row| external_id(row, "ovirt_gateway_port"))
            == Some(&port.id.to_string());
        port.service_role = Some(if is_gateway {
            ServiceRole::Gateway(router)
        } else {
            ServiceRole::Interface(router)
        });
        keep_name(&mut port.standard, peer);
        if is_gateway {
            let gateway = Gateway { port: port.id, ..Gateway::default() };
            self.fork.edit(router, |router| router.gateway = Some(gateway));
            self.fork.edit(port.network_id, |network| network.external = true);
        }
    }

    /// Sets a port's MAC and fixed IPs from `entry`, which has the form `MAC IP…`.
    fn set_addresses(&mut self, port: &mut Port, entry: &str, row: &Row) {
        let mut warnings = Vec::new();
        port.mac = mac_in(entry).unwrap_or_default();
        let neighbour = |index: Index<Port>, value| {
            self.fork.with(index, value).find(|other| other.network_id == port.network_id)
        };
        if port.mac == Mac::default() {
            warnings.push("has no MAC address".into());
        } else if let Some(other) = neighbour(Port::BY_MAC, Scalar::from(port.mac)) {
            warnings.push(format!("has the same MAC address as port {}", other.id));
        }
        if entry.contains(char::is_uppercase) {
            warnings.push("has an address in upper case, which is listed in lower case".into());
        }
        let mut fixed_ips = Vec::new();
        for ip_address in addresses_in(entry) {
            let (subnet_id, warning) = self.find_subnet(port, ip_address, row);
            warnings
                .extend(warning.map(|oddity| format!("has the address {ip_address}, {oddity}")));
            let duplicate = neighbour(Port::BY_ADDRESS, ip_address.into());
            warnings
                .extend(duplicate.map(|other| {
                    format!("has the same address {ip_address} as port {}", other.id)
                }));
            fixed_ips.push(FixedIp { ip_address, subnet_id });
        }
        if fixed_ips.is_empty() && self.fork.subnets_of(port.network_id).next().is_some() {
            warnings
                .push("has no address, and gets one at its next update if there is room".into());
        }
        fixed_ips.sort();
        fixed_ips.dedup();
        port.fixed_ips = fixed_ips;
        warnings.iter().for_each(|warning| self.report.warn(port, warning));
    }

    /// Finds the subnet of an address, with a warning if the match is unusual.
    fn find_subnet(
        &self,
        port: &Port,
        address: IpAddr,
        row: &Row,
    ) -> (Id<Subnet>, Option<&'static str>) {
        let served_by = row.get(&format!("dhcpv{}_options", Family::of(address))).uuids().next();
        let subnets = || self.fork.subnets_of(port.network_id);
        if let Some(subnet) = subnets().find(|subnet| subnet.cidr.contains(&address)) {
            let takes_gateway = subnet.gateway_ip == Some(address) && port.service_role.is_none();
            return (subnet.id, takes_gateway.then_some("which is its subnet's gateway"));
        }
        match subnets().find(|subnet| Some(subnet.id.uuid()) == served_by) {
            Some(subnet) => (subnet.id, Some("which is outside its subnet's CIDR")),
            None => (FixedIp::NO_SUBNET, Some("whose subnet is gone")),
        }
    }

    /// Sets a port's security from the port groups that it is in, whatever its `external_ids` say.
    fn set_security(&mut self, port: &mut Port, uuid: Uuid, row: &Row) {
        let drop_group = self.fork.adopted_site().and_then(|adopted_site| adopted_site.drop_group);
        let groups = Vec::from_iter(self.northbound.parents(uuid, Table::PortGroup));
        port.port_security_enabled = groups.iter().any(|group| Some(*group) == drop_group);
        port.security_groups =
            groups.into_iter().map(Id::new).filter(|id| self.fork.get(*id).is_some()).collect();
        if port.port_security_enabled {
            port.address_pairs = AddressPair::any_address(port.mac).into();
        } else if !port.security_groups.is_empty() {
            self.report
                .warn(port, "is in security groups with port security off, so they block nothing");
        }

        let default = self.fork.default_group(&self.site.catalog.tenant_id);
        let named =
            external_id(row, "ovirt_security_groups").unwrap_or_default().split_whitespace();
        let mut named: BTreeSet<_> = named
            .filter_map(|id| {
                if id == self.config.dialect.default_group_name { default } else { id.parse().ok() }
            })
            .collect();
        // The engine will set the port's groups to those of its vNIC profile, and must not remove
        // the default group by doing so.
        port.implied_group =
            default.filter(|group| port.security_groups.contains(group) && named.insert(*group));
        if port.implied_group.is_some() {
            self.report.warn(port, "is in the Default group, which was not reported");
        }
        if named != port.security_groups {
            self.report.warn(port, "was reported in other security groups than those it is in");
        }
    }
}

fn mac_in(entry: &str) -> Option<Mac> {
    entry.split_whitespace().next()?.parse().ok()
}
