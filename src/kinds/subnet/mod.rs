//! Subnets: the prefixes of a network, with their address pools and DHCP settings.

mod api;
mod checks;
mod fields;
pub mod ovn;
mod policy;
mod record;
mod routed;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::kinds::bgp;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use api::default_pools;
pub use record::{Ipv6Mode, Route, Subnet};

pub const DECLARATION: Declaration<Subnet> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Subnet>()),
    quotas: &[QuotaOption::new("subnet", Some(100), "Subnets")],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: true,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: Some(ovn::dependents),
        site_rows: None,
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("ovn-bgp", "OVN BGP", "2026-07-20",
        "BGP announces a project's subnet, with the plugin `ovn-bgp`.")
        .needing(bgp::PREREQUISITES),
    Extension::new("subnet-dns-publish-fixed-ip", "Subnet DNS publish fixed IP", "2019-05-24",
        "A subnet can have its ports' addresses published in Designate."),
    Extension::new("subnet-external-network", "Subnet belongs to an external network", "2024-02-05",
        "A subnet says whether its network is external."),
    Extension::new("subnet-segmentid-writable", "Subnet SegmentID (writable)", "2018-03-12",
        "A subnet can join its network's one segment."),
    Extension::new("subnet-service-types", "Subnet service types", "2016-03-15",
        "A subnet can be for ports of some owners only."),
];
