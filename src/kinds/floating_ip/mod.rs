//! Floating IPs: addresses on an external network that lead to a port behind a router.

mod api;
mod fields;
pub mod ovn;
pub mod pools;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use api::{check_port, choose_router, disassociate, fixed_ip, release};
pub use record::{Association, FloatingIp};

pub const DECLARATION: Declaration<FloatingIp> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<FloatingIp>()),
    quotas: &[QuotaOption::new("floatingip", Some(50), "Floating IPs")],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: false,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: Some(ovn::dependents),
        site_rows: None,
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("fip-port-details", "Floating IP Port Details Extension", "2018-04-09",
        "A floating IP describes its port."),
    Extension::new("floating-ip-router-writable", "Floating IP Router (writable)", "2026-08-05",
        "A floating IP can name its router."),
    Extension::new("floatingip-pools", "Floating IP Pools Extension", "2018-03-21",
        "Lists the subnets that floating IPs come from."),
];
