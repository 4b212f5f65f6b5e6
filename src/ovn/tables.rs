//! What is ours in the Northbound database. A column or key that is not listed here is never
//! written, so northd and other systems can keep theirs on our rows.

use crate::ovsdb::Watch;

/// The key in `external_ids` that marks a row as ours. Its value is `KIND/ID`.
pub const OWNER: &str = "nucleon:owner";
pub const GLOBAL: &str = "NB_Global";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Table {
    Switch,
    SwitchPort,
    DhcpOptions,
}

#[derive(Clone, Copy)]
pub enum Column {
    /// Ours, whole.
    Value,
    /// A map in which these keys are ours.
    Keys(&'static [&'static str]),
    /// References that keep their rows alive. Each is ours if its target is.
    Children,
}

pub struct Layout {
    pub name: &'static str,
    /// A row that is not a root goes when the last reference to it does.
    pub is_root: bool,
    pub columns: &'static [(&'static str, Column)],
}

use Column::{Children, Keys, Value};

const SWITCH: Layout = Layout {
    name: "Logical_Switch",
    is_root: true,
    columns: &[
        ("name", Value),
        ("ports", Children),
        ("acls", Children),
        ("qos_rules", Children),
        ("forwarding_groups", Children),
        ("other_config", Keys(&["mcast_snoop", "mcast_flood_unregistered", "vlan-passthru"])),
        (
            "external_ids",
            Keys(&[
                OWNER,
                "neutron:network_name",
                "neutron:mtu",
                "neutron:provnet-network-type",
                "neutron:provnet-physical-network",
            ]),
        ),
    ],
};

const SWITCH_PORT: Layout = Layout {
    name: "Logical_Switch_Port",
    is_root: false,
    columns: &[
        ("name", Value),
        ("type", Value),
        ("addresses", Value),
        ("enabled", Value),
        ("tag_request", Value),
        ("dhcpv4_options", Value),
        ("dhcpv6_options", Value),
        (
            "options",
            Keys(&[
                "requested-chassis",
                "network_name",
                "mcast_flood",
                "mcast_flood_reports",
                "localnet_learn_fdb",
            ]),
        ),
        (
            "external_ids",
            Keys(&[
                OWNER,
                "neutron:port_name",
                "neutron:device_id",
                "neutron:device_owner",
                "neutron:project_id",
                "neutron:cidrs",
                "neutron:network_name",
                "neutron:vnic_type",
                "neutron:provnet-physical-network",
            ]),
        ),
    ],
};

const DHCP_OPTIONS: Layout = Layout {
    name: "DHCP_Options",
    is_root: true,
    columns: &[
        ("cidr", Value),
        ("options", Value),
        ("external_ids", Keys(&[OWNER, "subnet_id", "port_id", "neutron:network_id"])),
    ],
};

impl Table {
    const ALL: [Self; 3] = [Self::Switch, Self::SwitchPort, Self::DhcpOptions];

    pub const fn layout(self) -> &'static Layout {
        match self {
            Self::Switch => &SWITCH,
            Self::SwitchPort => &SWITCH_PORT,
            Self::DhcpOptions => &DHCP_OPTIONS,
        }
    }

    pub const fn name(self) -> &'static str {
        self.layout().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.name() == name)
    }

    /// The columns that hold references to other rows.
    pub fn link_columns(self) -> impl Iterator<Item = &'static str> {
        let columns = self.layout().columns.iter();
        columns.filter(|(_, column)| matches!(column, Children)).map(|(name, _)| *name)
    }
}

/// What the writer monitors.
pub fn watches() -> Vec<Watch> {
    let watch = |table: Table| Watch::new(table.name(), table.layout().columns.iter().map(|c| c.0));
    Table::ALL.into_iter().map(watch).chain([Watch::new(GLOBAL, ["external_ids"])]).collect()
}
