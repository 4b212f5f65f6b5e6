//! Routers, with their interfaces, gateways and routes.

mod api;
pub mod cascade;
mod fields;
pub mod gateway;
pub mod interface;
pub mod lists;
mod multihoming;
pub mod ovn;
mod policy;
mod record;
pub mod routes;
pub mod schedule;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::kinds::bgp;
use crate::ovn::SiteRows;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use api::{check, is_on_subnet};
pub use record::{Gateway, Router};

pub const DECLARATION: Declaration<Router> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Router>()),
    quotas: &[
        QuotaOption::new("router", Some(10), "Routers"),
        QuotaOption::new("router_route", Some(30), "Extra routes of one router"),
    ],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: true,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: Some(ovn::dependents),
        site_rows: Some(SiteRows {
            name: "bgp",
            render: bgp::render_main_router,
            affected_hosts: None,
        }),
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("availability_zone", "Availability Zone", "2015-01-01",
        "Lists the zones of the gateway chassis."),
    Extension::new("enable-default-route-bfd", "Enable Default Route BFD", "2023-02-27",
        "A default route is used only while its next hop answers BFD."),
    Extension::new("enable-default-route-ecmp", "Enable Default Route ECMP", "2023-02-27",
        "Each of a router's gateways has a default route."),
    Extension::new("ext-gw-mode", "Neutron L3 Configurable external gateway mode", "2013-03-28",
        "A router's SNAT can be turned off."),
    Extension::new("external-gateway-multihoming", "Neutron L3 External Gateway Multihoming", "2023-01-18",
        "A router can have several gateways.")
        .needing(multihoming::PREREQUISITES),
    Extension::new("extraroute", "Neutron Extra Route", "2013-02-01",
        "Static routes on a router."),
    Extension::new("extraroute-atomic", "Atomically add/remove extra routes", "2019-07-10",
        "Adds and removes routes without replacing the others."),
    Extension::new("l3-flavors", "Router Flavor Extension", "2016-05-17",
        "A router can have a flavor whose driver is OVN."),
    Extension::new("l3-ha", "HA Router extension", "2014-04-26",
        "A router says that its gateway fails over."),
    Extension::new("router", "Neutron L3 Router", "2012-07-20",
        "Routers, their gateways, and floating IPs."),
    Extension::new("router-enable-snat", "Exposes the router \"enable_snat\" read-only configuration flag", "2025-09-18",
        "A router shows whether its SNAT is on."),
    Extension::new("router_availability_zone", "Router Availability Zone", "2015-01-01",
        "Places a router's gateway in chosen zones."),
    Extension::new("service-type", "Neutron Service Type Management", "2013-01-20",
        "Says what implements each service."),
];
