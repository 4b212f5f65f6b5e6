//! Imports switches as networks, and DHCP rows as subnets.

use std::net::IpAddr;

use super::{Import, external_id};
use crate::config::TUNNEL_IDS;
use crate::kinds::subnet::{Ipv6Mode, default_pools};
use crate::kinds::{Network, Segment, Subnet};
use crate::ovn::Table;
use crate::ovsdb::Row;
use crate::types::NetworkType;
use crate::types::ip::{self, Family, Range};

impl Import<'_> {
    /// Imports every switch: ovirt-provider-ovn lists them all, so the engine may know any of them.
    pub(super) fn networks(&mut self) {
        for (uuid, row) in self.rows(Table::Switch) {
            let name = external_id(row, "ovirt_network_name");
            let mut network = Network {
                name: name.filter(|name| !name.is_empty()).unwrap_or(row.get("name").text()).into(),
                admin_state_up: true,
                port_security_enabled: external_id(row, "ovirt_port_security")
                    .is_some_and(|flag| flag.eq_ignore_ascii_case("true")),
                ..self.draft(uuid)
            };
            if name.is_none() {
                self.read_only_rows.insert(uuid);
                self.report.warn(&network, "is another tool's switch, or an old release's: it is listed, and its row is never written");
            }
            let mtu = external_id(row, "mtu").map(|text| {
                text.trim().parse().ok().filter(|mtu| (1..=65_535).contains(mtu)).ok_or(text)
            });
            if let Some(Err(text)) = mtu {
                self.report.warn(
                    &network,
                    format_args!("has the MTU {text:?}, and is listed with the default"),
                );
            }
            network.mtu = mtu.and_then(Result::ok).unwrap_or(self.site.default_mtu);
            let segment = self.segment(&network);
            self.fork.put(segment);
            self.report_hand_made(
                &network,
                (Table::Switch, uuid),
                &["acls", "qos_rules", "load_balancer", "dns_records"],
            );
            self.fork.put(network);
        }
    }

    fn segment(&mut self, network: &Network) -> Segment {
        let switch = (Table::Switch, network.id.uuid());
        let mut ports = self.northbound.children(switch, "ports", Table::SwitchPort);
        let Some((uuid, link)) = ports.find(|(_, port)| port.get("type").text() == "localnet")
        else {
            let free = self.fork.allocations.first_free(
                &Segment::pool_of(NetworkType::Geneve, None),
                1..=(*TUNNEL_IDS.end()).into(),
            );
            let segmentation_id = free.and_then(|id| id.try_into().ok());
            return Segment {
                network_id: network.id,
                segmentation_id,
                ..self.draft(network.id.derive("segment"))
            };
        };
        self.read_only_rows.extend(external_id(link, "ovirt_nic_name").is_none().then_some(uuid));
        let tags =
            ["tag_request", "tag"].map(|column| link.get(column).int().try_into().unwrap_or(0));
        let vlan = tags.into_iter().find(|tag| *tag > 0);
        let segment = Segment {
            network_id: network.id,
            network_type: if vlan.is_some() { NetworkType::Vlan } else { NetworkType::Flat },
            physical_network: Some(
                link.get("options").get("network_name").unwrap_or_default().into(),
            ),
            segmentation_id: vlan,
            ..self.draft(uuid)
        };
        let is_duplicate =
            |other: &&Segment| (other.pool(), other.number()) == (segment.pool(), segment.number());
        if self.fork.allocations.is_taken(&segment.pool(), segment.number())
            && let Some(duplicate) = self.fork.all::<Segment>().find(is_duplicate)
        {
            self.report.warn(
                network,
                format_args!(
                    "uses the same VLAN or flat physical network as network {}",
                    duplicate.network_id
                ),
            );
        }
        segment
    }

    pub(super) fn subnets(&mut self) {
        for (uuid, row) in self.rows(Table::DhcpOptions) {
            let (network, cidr) = (external_id(row, "ovirt_network_id"), row.get("cidr").text());
            match (network.map(str::parse), ip::parse_prefix(cidr)) {
                (Some(Ok(network_id)), Some(cidr)) => {
                    let subnet = Subnet { network_id, cidr, enable_dhcp: true, ..self.draft(uuid) };
                    self.subnet(subnet, row);
                }
                (None, _) => {
                    self.report.skip(Table::DhcpOptions, uuid, "it was made by another tool")
                }
                _ => self.report.skip(
                    Table::DhcpOptions,
                    uuid,
                    format_args!("its network or its prefix {cidr:?} cannot be read"),
                ),
            }
        }
    }

    fn subnet(&mut self, mut subnet: Subnet, row: &Row) {
        let (options, family, cidr) = (row.get("options"), subnet.family(), subnet.cidr);
        let addresses = |text: Option<&str>| -> Vec<IpAddr> {
            let words = text.unwrap_or_default().split(['{', '}', ',', ' ']);
            words
                .filter_map(|word| word.parse().ok())
                .filter(|address| Family::of(*address) == family)
                .collect()
        };
        subnet.name = external_id(row, "ovirt_name").unwrap_or_default().into();
        subnet.gateway_ip =
            addresses(options.get("router").or(external_id(row, "router"))).first().copied();
        subnet.dns_nameservers = addresses(options.get("dns_server"));
        if family == Family::V6 {
            let is_stateless = options.get("dhcpv6_stateless") == Some("true")
                || external_id(row, "ovirt_ipv6_address_mode")
                    .is_some_and(|mode| mode.ends_with("stateless"));
            let mode = Some(if is_stateless { Ipv6Mode::Stateless } else { Ipv6Mode::Stateful });
            (subnet.ipv6_address_mode, subnet.ipv6_ra_mode) = (mode, mode);
        }
        let switch = self.northbound.find(Table::Switch, subnet.network_id.uuid());
        let excluded = switch.and_then(|switch| switch.get("other_config").get("exclude_ips"));
        subnet.allocation_pools = default_pools(&subnet, self.config);
        for hole in excluded.unwrap_or_default().split_whitespace().filter_map(range) {
            subnet.allocation_pools =
                subnet.allocation_pools.iter().flat_map(|pool| pool.without(hole)).collect();
        }
        let warnings = [
            (switch.is_none(), "belongs to a network that is gone"),
            (cidr != cidr.trunc(), "has host bits in its CIDR"),
            (
                subnet.gateway_ip.is_some_and(|gateway| !cidr.contains(&gateway)),
                "has its gateway outside its CIDR",
            ),
        ];
        warnings
            .iter()
            .filter(|(holds, _)| *holds)
            .for_each(|(_, warning)| self.report.warn(&subnet, warning));
        self.fork.put(subnet);
    }
}

/// Reads `FIRST..LAST`, or one address.
fn range(text: &str) -> Option<Range> {
    let (start, end) = text.split_once("..").unwrap_or((text, text));
    let range = Range { start: start.parse().ok()?, end: end.parse().ok()? };
    (range.start <= range.end && Family::of(range.start) == Family::of(range.end)).then_some(range)
}
