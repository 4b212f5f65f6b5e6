//! Networks. Each is a logical switch in OVN.

mod api;
pub mod automatic;
mod availability;
pub mod cascade;
pub mod dns;
pub mod external;
mod fields;
pub mod foreign;
pub mod metadata;
pub mod ovn;
mod policy;
pub mod provider;
mod record;
mod switches;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{DnsRecords, OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use api::{check_mtu, check_open_to};
pub use record::Network;
pub use switches::Switch;

pub const DECLARATION: Declaration<Network> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Network>()),
    quotas: &[QuotaOption::new("network", Some(100), "Networks in a project")],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: true,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: Some(ovn::dependents),
        site_rows: None,
        dns_records: Some(DnsRecords { render: dns::render, render_names: dns::render_names }),
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("auto-allocated-topology", "Auto Allocated Topology Services", "2016-01-01",
        "Makes a project a network and a router on request."),
    Extension::new("external-net", "Neutron external network", "2013-01-14",
        "Marks the networks that lead out of the cloud."),
    Extension::new("l2_adjacency", "L2 Adjacency", "2016-04-12",
        "A network says whether it is routed."),
    Extension::new("multi-provider", "Multi Provider Network", "2013-06-27",
        "A network can be made with several segments."),
    Extension::new("net-mtu", "Network MTU", "2015-03-25",
        "Shows a network's MTU."),
    Extension::new("net-mtu-writable", "Network MTU (writable)", "2017-07-12",
        "Sets a network's MTU."),
    Extension::new("network-ip-availability", "Network IP Availability", "2015-09-24",
        "Counts the addresses of each network."),
    Extension::new("network-ip-availability-details", "Network IP Availability Details Extension", "2025-10-31",
        "Counts them apart for prefixes and for allocation pools."),
    Extension::new("network_availability_zone", "Network Availability Zone", "2015-01-01",
        "A network can name availability zones."),
    Extension::new("provider", "Provider Network", "2012-09-07",
        "Maps networks onto physical networks."),
    Extension::new("qinq", "QinQ networks", "2024-12-02",
        "A VLAN network can carry its guests' tags inside an 802.1ad one."),
    Extension::new("vlan-transparent", "Vlantransparent", "2015-03-23",
        "A network can pass its guests' VLAN tags."),
];
