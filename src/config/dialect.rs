//! The defaults and rules in which the networking API of an oVirt site differs from Neutron's.
//!
//! A kind reads the one setting that concerns it, and never asks which dialect is being served.
//! `features::ovirt` has the other half of the dialect: the changes to requests and replies.

use super::Ovirt;
use crate::types::Mac;

#[derive(Clone, Debug)]
pub struct Dialect {
    /// The name of a project's default security group.
    pub default_group_name: &'static str,
    /// The default MTU and the largest, if these do not depend on a network's segments.
    pub fixed_mtus: Option<(u32, u32)>,
    /// Whether a segment may name any physical network, and share its VLAN with another segment.
    pub physical_networks_are_unmanaged: bool,
    /// Whether a subnet's default allocation pools leave out its first address.
    pub spares_first_address: bool,
    /// Whether the addresses of other tools' ports in OVN are kept from being allocated.
    pub reserves_foreign_addresses: bool,

    /// The `device_owner` of ports whose MAC addresses the client manages. Such a port's MAC need
    /// not be unique on its network.
    pub mac_manager: Option<&'static str>,
    pub changes_macs_of_bound_ports: bool,
    /// Whether any host may claim a port, whatever its binding says. A binding may then name its
    /// host by the chassis, and a port's status follows OVN's `up` alone.
    pub bindings_are_advisory: bool,

    /// Whether security groups and port security apply to routers' ports too, and groups to ports
    /// that have no port security.
    pub filters_any_port: bool,
    /// Whether a port that names its groups is in the default group too, without showing it.
    pub implies_default_group: bool,
    /// Whether turning port security on lets a port send from any IP address with its own MAC.
    pub port_security_checks_only_mac: bool,
    /// Whether a port without port security gets the frames for MAC addresses that no port has.
    pub floods_unfiltered_ports: bool,
    /// The priority of the ACLs that allow traffic.
    pub allow_priority: i64,

    /// Whether a router can have a gateway on any network, which then becomes external.
    pub any_network_takes_gateways: bool,
    /// Whether a gateway runs on every host, with no chassis, until it has addresses to translate.
    pub distributes_gateways: bool,

    pub dhcp_gives_mtu: bool,
    /// The MAC address of every DHCP server. With none, each subnet has its own.
    pub dhcp_server_mac: Option<Mac>,
    /// Whether nucleon sets the options of NB_Global and the ageing of MAC addresses as Neutron does.
    pub tunes_ovn: bool,
}

impl Dialect {
    pub(super) const NEUTRON: Self = Self {
        default_group_name: "default",
        fixed_mtus: None,
        physical_networks_are_unmanaged: false,
        spares_first_address: false,
        reserves_foreign_addresses: false,
        mac_manager: None,
        changes_macs_of_bound_ports: false,
        bindings_are_advisory: false,
        filters_any_port: false,
        implies_default_group: false,
        port_security_checks_only_mac: false,
        floods_unfiltered_ports: true,
        allow_priority: 1002,
        any_network_takes_gateways: false,
        distributes_gateways: false,
        dhcp_gives_mtu: true,
        dhcp_server_mac: None,
        tunes_ovn: true,
    };

    pub(super) fn of_ovirt(site: &Ovirt) -> Self {
        Self {
            default_group_name: "Default",
            // Only the engine knows what the data centre's networks can carry.
            fixed_mtus: Some((site.default_mtu, site.max_mtu)),
            // The engine declares its physical networks nowhere, and may link several networks to one.
            physical_networks_are_unmanaged: true,
            // A site may have a router at that address which it has not named as the gateway.
            spares_first_address: true,
            // People add ports by hand, and northd would renumber one whose address was given out.
            reserves_foreign_addresses: true,
            // The engine reports late, or never, that a NIC has given up its MAC.
            mac_manager: Some("oVirt"),
            // The engine sends a NIC's new MAC together with its host.
            changes_macs_of_bound_ports: true,
            // The engine names a VM's new host only after a migration.
            bindings_are_advisory: true,
            // A vNIC profile may name groups on a network that has no port security.
            filters_any_port: true,
            // A vNIC profile's groups come on top of the default one, which the engine must not see.
            implies_default_group: true,
            // The engine has no way to allow an address.
            port_security_checks_only_mac: true,
            floods_unfiltered_ports: false,
            // A site's own ACLs were written to rank above or below this priority.
            allow_priority: 1001,
            any_network_takes_gateways: true,
            distributes_gateways: true,
            dhcp_gives_mtu: site.dhcp_gives_mtu,
            dhcp_server_mac: Some(site.dhcp_server_mac),
            tunes_ovn: false,
        }
    }
}
