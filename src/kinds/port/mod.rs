//! Ports: a guest's interfaces, and the ports that nucleon makes for routers and other services.

pub mod addresses;
mod allocator;
mod api;
pub mod binding;
pub mod candidates;
pub mod dns;
pub mod external_dns;
mod extra_dhcp_opts;
mod fields;
pub mod mac;
pub mod notify;
pub mod ovn;
mod policy;
mod record;
pub mod resource_request;
pub mod security;
pub mod service;
pub mod status;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use api::is_deleted_with_network;
pub use binding::{Attachment, Binding, ChassisClaim, Observation, VifType, VnicType};
pub use record::{
    AddressPair, DhcpOption, FixedIp, METADATA_PREFIX, NumaPolicy, Port, ServiceRole, Status,
};

pub const DECLARATION: Declaration<Port> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Port>()),
    quotas: &[QuotaOption::new("port", Some(500), "Ports")],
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
    Extension::new("allowed-address-pairs", "Allowed Address Pairs", "2013-07-23",
        "A port may send from further addresses."),
    Extension::new("binding", "Port Binding", "2014-02-03",
        "Says where and how a port is plugged."),
    Extension::new("binding-extended", "Port Bindings Extended", "2017-07-17",
        "Binds a port on a second host, for a live migration."),
    Extension::new("dns-domain-ports", "dns_domain for ports", "2017-04-24",
        "A port can be published in Designate under a domain of its own."),
    Extension::new("dns-integration-domain-keywords", "DNS domain names with keywords allowed", "2020-06-15",
        "A label of a `dns_domain` can stand for the caller's project or user."),
    Extension::new("dns-integration", "DNS Integration", "2015-08-15",
        "Guests find each other by their ports' names."),
    Extension::new("extra_dhcp_opt", "Neutron Extra DHCP options", "2013-03-17",
        "DHCP options for a single port."),
    Extension::new("ip-substring-filtering", "IP address substring filtering", "2017-11-28",
        "Finds ports by part of an address."),
    Extension::new("ip_allocation", "IP Allocation", "2016-06-10",
        "A port says whether it is meant to have no address."),
    Extension::new("port-device-profile", "Port device profile", "2020-12-17",
        "A port names a Cyborg device profile, for Nova."),
    Extension::new("port-hardware-offload-type", "Port hardware offload", "2023-05-09",
        "A port can ask for a virtual function that is offloaded to Open vSwitch."),
    Extension::new("port-mac-address-regenerate", "Neutron Port MAC address regenerate", "2018-05-03",
        "A null MAC address draws a new one."),
    Extension::new("port-numa-affinity-policy", "Port NUMA affinity policy", "2020-07-08",
        "A port has a NUMA policy, for Nova."),
    Extension::new("port-numa-affinity-policy-socket", "Port NUMA affinity policy \"socket\"", "2024-02-09",
        "That policy can be `socket`."),
    Extension::new("port-security", "Port Security", "2012-07-23",
        "Drops what a port sends from addresses that are not its own."),
    Extension::new("port-resource-request", "Port Resource Request", "2018-05-08",
        "A port tells Nova what bandwidth it must be guaranteed."),
    Extension::new("port-resource-request-groups", "Port Resource Request Groups", "2021-08-02",
        "That request has the form of Placement's request groups."),
    Extension::new("port-trusted-vif", "Port trusted vif", "2024-07-10",
        "A port tells Nova whether to trust the guest with its virtual function."),
    Extension::new("uplink-status-propagation", "Uplink status propagation extension", "2018-05-31",
        "A port says whether its virtual function should follow its card's link."),
    Extension::new("uplink-status-propagation-updatable", "Uplink status propagation updatable extension", "2024-09-03",
        "That can be changed later."),
];
