//! Port forwardings: one floating IP that leads to several guests, by TCP, UDP or SCTP port.

mod api;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Watchable};
pub use api::{check_no_forwardings, release, summaries};
pub use record::{PortForwarding, Transport};

pub const DECLARATION: Declaration<PortForwarding> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<PortForwarding>()),
    quotas: &[QuotaOption::beyond_neutron("port_forwarding", 50_000, "Port forwardings")],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("expose-port-forwarding-in-fip", "Expose Floating IP port forwardings", "2018-06-28",
        "A floating IP lists its port forwardings."),
    Extension::new("floating-ip-port-forwarding", "Floating IP Port Forwarding", "2018-01-19",
        "Leads single ports of a floating IP to guests."),
    Extension::new("floating-ip-port-forwarding-description", "Floating IP Port Forwarding new attribute description", "2019-11-01",
        "A port forwarding has a description."),
    Extension::new("floating-ip-port-forwarding-detail", "Floating IP port forwarding detail", "2022-05-06",
        "A floating IP gives the id and the port of each forwarding."),
    Extension::new("floating-ip-port-forwarding-port-ranges", "Floating IP Port Forwarding support port ranges", "2020-07-01",
        "A port forwarding can take a range of ports."),
];
