//! The tables, columns and keys that nucleon owns in the Northbound database. A column or key that
//! is not listed here is never changed, so northd and other systems can keep their own values in
//! nucleon's rows.

use crate::ovsdb::MonitorRequest;
use Column::{Children, Keys, Map, Members, ReadOnly, Reference, Value};

/// The owner mark: the key in `external_ids` that marks a row as nucleon's. Its value is `KIND/ID`.
pub const OWNER: &str = "nucleon:owner";
/// The keys in which Neutron notes a row's revision and a port's host. They would go stale, so
/// nucleon removes them from its rows, and their return shows that a Neutron is running. Only a
/// virtual port keeps its host there.
pub const NEUTRON_REVISION: &str = "neutron:revision_number";
pub const NEUTRON_HOST: &str = "neutron:host_id";
pub const GLOBAL: &str = "NB_Global";
/// The columns that only newer versions of OVN have. On an older one, rows go without them.
pub const NEWER_COLUMNS: &[(Table, &str)] = &[
    (Table::Acl, "options"),
    (Table::Dns, "options"),
    (Table::Nat, "gateway_port"),
    (Table::Policy, "output_port"),
    (Table::SwitchPort, "mirror_rules"),
];
/// The tables that only newer versions of OVN have.
const NEWER_TABLES: &[Table] = &[Table::Mirror];

#[derive(Clone, Copy)]
pub enum Column {
    /// A value that nucleon owns whole.
    Value,
    /// A reference to a root row, which keeps that row from being deleted. The reference is
    /// nucleon's if its target is.
    Reference,
    /// A map in which nucleon owns only these keys.
    Keys(&'static [&'static str]),
    /// A map that nucleon owns whole. The map may be large, so it is changed key by key.
    Map,
    /// Strong references, which keep their targets alive. Each is nucleon's if its target is.
    Children,
    /// Weak references to rows of the given table. Each is nucleon's if both of its ends are.
    Members(Table),
    /// A column that nucleon reads and does not own.
    ReadOnly,
}

pub struct Layout {
    pub name: &'static str,
    /// Whether this is a root table. A row of any other table is deleted with the last reference to
    /// it.
    pub is_root: bool,
    pub columns: &'static [(&'static str, Column)],
}

/// Declares [`Table`] and its layouts. Each entry has the form
/// `Variant "Table_Name" IS_ROOT { columns } [nucleon's keys of external_ids]`.
macro_rules! tables {
    ($(
        $table:ident $name:literal $is_root:ident
        { $($column:literal: $kind:expr,)* } [$($id:literal),*]
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Table {
            $($table,)*
        }

        impl Table {
            pub const ALL: &[Self] = &[$(Self::$table),*];

            pub const fn layout(self) -> &'static Layout {
                match self {
                    $(Self::$table => &Layout {
                        name: $name,
                        is_root: $is_root,
                        columns: &[
                            $(($column, $kind),)*
                            ("external_ids", Keys(&[OWNER, NEUTRON_REVISION, NEUTRON_HOST, $($id),*])),
                        ],
                    },)*
                }
            }
        }
    };
}

const ROOT: bool = true;
const CHILD: bool = false;

tables! {
    Switch "Logical_Switch" ROOT {
        "name": Value,
        "ports": Children,
        "acls": Children,
        "qos_rules": Children,
        "forwarding_groups": Children,
        "dns_records": Members(Table::Dns),
        "load_balancer": Members(Table::LoadBalancer),
        "other_config": Keys(&[
            "mcast_snoop", "mcast_flood_unregistered", "vlan-passthru", "fdb_age_threshold",
            "broadcast-arps-to-all-routers",
        ]),
    } [
        "neutron:network_name", "neutron:mtu", "neutron:provnet-network-type",
        "neutron:provnet-physical-network", "neutron:availability_zone_hints"
    ]

    SwitchPort "Logical_Switch_Port" CHILD {
        "name": Value,
        "type": Value,
        "addresses": Value,
        "port_security": Value,
        "enabled": Value,
        "parent_name": Value,
        "tag_request": Value,
        "tag": ReadOnly,
        "dynamic_addresses": ReadOnly,
        "dhcpv4_options": Value,
        "dhcpv6_options": Value,
        "ha_chassis_group": Reference,
        "mirror_rules": Members(Table::Mirror),
        "options": Keys(&[
            "requested-chassis", "activation-strategy", "virtual-ip", "virtual-parents",
            "router-port", "nat-addresses", "exclude-lb-vips-from-garp",
            "network_name", "mcast_flood", "mcast_flood_reports", "localnet_learn_fdb", "ethtype",
            "qos_min_rate", "qos_max_rate", "qos_burst",
            "vtep-physical-switch", "vtep-logical-switch",
            "vif-plug-type", "vif-plug-mtu-request", "vif-plug:representor:pf-mac",
            "vif-plug:representor:vf-num",
        ]),
    } [
        "neutron:port_name", "neutron:device_id", "neutron:device_owner", "neutron:project_id",
        "neutron:cidrs", "neutron:network_name", "neutron:vnic_type", "neutron:mtu",
        "neutron:security_group_ids", "neutron:port_fip", "neutron:provnet-physical-network",
        "neutron:port_segment_id", "neutron:subnet_pool_addr_scope4",
        "neutron:subnet_pool_addr_scope6"
    ]

    Mirror "Mirror" ROOT {
        "name": Value,
        "filter": Value,
        "sink": Value,
        "type": Value,
        "index": Value,
    } []

    Qos "QoS" CHILD {
        "priority": Value,
        "direction": Value,
        "match": Value,
        "action": Value,
        "bandwidth": Value,
    } ["neutron:port_id", "neutron:fip_id", "neutron:router_id"]

    DhcpOptions "DHCP_Options" ROOT {
        "cidr": Value,
        "options": Value,
    } ["subnet_id", "port_id", "neutron:network_id"]

    Dns "DNS" ROOT {
        "records": Map,
        "options": Keys(&["ovn-owned"]),
    } ["ls_name"]

    PortGroup "Port_Group" ROOT {
        "name": Value,
        "ports": Members(Table::SwitchPort),
        "acls": Children,
    } ["neutron:security_group_id", "neutron:firewall_group_id"]

    Acl "ACL" CHILD {
        "priority": Value,
        "direction": Value,
        "match": Value,
        "action": Value,
        "log": Value,
        "name": Value,
        "severity": Value,
        "meter": Value,
        "label": Value,
        "options": Keys(&["log-related"]),
    } ["neutron:security_group_rule_id", "neutron:firewall_rule_id"]

    AddressSet "Address_Set" ROOT {
        "name": Value,
        "addresses": Value,
    } ["neutron:address_group_id"]

    Meter "Meter" ROOT {
        "name": Value,
        "unit": Value,
        "fair": Value,
        // A meter cannot be created without a band, so bands are not linked as other children are.
        "bands": Value,
    } []

    MeterBand "Meter_Band" CHILD {
        "action": Value,
        "rate": Value,
        "burst_size": Value,
    } []

    Router "Logical_Router" ROOT {
        "name": Value,
        "enabled": Value,
        "ports": Children,
        "static_routes": Children,
        "nat": Children,
        "policies": Children,
        "load_balancer": Members(Table::LoadBalancer),
        "options": Keys(&[
            "always_learn_from_arp_request", "dynamic_neigh_routers", "mac_binding_age_threshold",
            "chassis",
        ]),
    } ["neutron:router_name", "neutron:availability_zone_hints"]

    RouterPort "Logical_Router_Port" CHILD {
        "name": Value,
        "mac": Value,
        "networks": Value,
        "peer": Value,
        "enabled": Value,
        "ha_chassis_group": Reference,
        "gateway_chassis": ReadOnly,
        "ipv6_ra_configs": Keys(&["address_mode", "mtu", "send_periodic", "route_info"]),
        "options": Keys(&["gateway_mtu", "reside-on-redirect-chassis", "redirect-type"]),
    } [
        "neutron:router_name", "neutron:network_name", "neutron:subnet_ids", "neutron:is_ext_gw",
        "neutron-bgp-lrp-to-chassis-router", "neutron-bgp-network-name"
    ]

    Policy "Logical_Router_Policy" CHILD {
        "priority": Value,
        "match": Value,
        "action": Value,
        "nexthops": Value,
        "output_port": Value,
    } []

    Route "Logical_Router_Static_Route" CHILD {
        "ip_prefix": Value,
        "nexthop": Value,
        "policy": Value,
        "output_port": Value,
        "bfd": Value,
        "route_table": ReadOnly,
    } ["neutron:is_static_route", "neutron:is_ext_gw", "neutron:subnet_id"]

    Bfd "BFD" ROOT {
        "logical_port": Value,
        "dst_ip": Value,
    } []

    Nat "NAT" CHILD {
        "type": Value,
        "external_ip": Value,
        "logical_ip": Value,
        "logical_port": Value,
        "external_mac": Value,
        "gateway_port": Value,
        "options": Keys(&["stateless"]),
    } [
        "neutron:fip_id", "neutron:fip_port_id", "neutron:fip_network_id",
        "neutron:fip_external_mac", "neutron:router_name"
    ]

    ChassisGroup "HA_Chassis_Group" ROOT {
        "name": Value,
        "ha_chassis": Children,
    } ["neutron:router_id", "neutron:availability_zone_hints"]

    Chassis "HA_Chassis" CHILD {
        "chassis_name": Value,
        "priority": Value,
    } []

    // Neutron placed gateways with these rows before release 29. nucleon only reads them.
    GatewayChassis "Gateway_Chassis" CHILD {
        "chassis_name": ReadOnly,
        "priority": ReadOnly,
    } []

    LoadBalancer "Load_Balancer" ROOT {
        "name": Value,
        "protocol": Value,
        "vips": Map,
    } ["neutron:device_owner", "neutron:fip_id", "neutron:router_name"]
}

impl Table {
    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|table| table.name() == name)
    }

    pub fn column(self, name: &str) -> Option<Column> {
        self.layout().columns.iter().find(|column| column.0 == name).map(|column| column.1)
    }

    /// The keys that nucleon owns in a map column.
    pub fn own_keys(self, column: &str) -> &'static [&'static str] {
        if let Some(Keys(keys)) = self.column(column) { keys } else { &[] }
    }

    /// The columns that hold references to other rows.
    pub fn link_columns(self) -> impl Iterator<Item = &'static str> {
        let columns = self.layout().columns.iter();
        columns.filter(|(_, column)| matches!(column, Children | Members(_))).map(|(name, _)| *name)
    }
}

/// The tables and columns that the writer monitors.
pub fn monitor_requests() -> Vec<MonitorRequest> {
    let watch = |table: &Table| {
        let columns = || table.layout().columns.iter().map(|column| column.0);
        let is_newer =
            |name: &&str| NEWER_TABLES.contains(table) || NEWER_COLUMNS.contains(&(*table, name));
        MonitorRequest::new(table.name(), columns()).optional(columns().filter(is_newer))
    };
    Table::ALL
        .iter()
        .map(watch)
        .chain([MonitorRequest::new(GLOBAL, ["external_ids", "options"])])
        .collect()
}
