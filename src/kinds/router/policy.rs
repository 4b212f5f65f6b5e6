//! The default access rules of routers.

use crate::policy::{DefaultRule, Guard, Policy, rules};

pub const POLICY: &Policy = &Policy::new("router", RULES).guarding(&[
    Guard::on("external_gateway_info")
        .unless("null")
        .with_members()
        .ignoring_empty("external_fixed_ips"),
    Guard::on("external_gateways").with_members().ignoring_empty("external_fixed_ips"),
    Guard::on("ha"),
    Guard::on("enable_default_route_bfd").unless("null"),
    Guard::on("enable_default_route_ecmp").unless("null"),
    Guard::on("flavor_id"),
    Guard::on("tags").unless("[]"),
]);

const RULES: &[DefaultRule] = rules! {
    "get_router": [ADMIN, READER] was [ADMIN_OR_OWNER];
    "create_router": [ADMIN, MEMBER] was [ANYONE];
    "update_router" | "delete_router" | "add_router_interface" | "remove_router_interface"
    | "add_extraroutes" | "remove_extraroutes" | "create_router:external_gateway_info"
    | "update_router:external_gateway_info" | "create_router:external_gateway_info:network_id"
    | "update_router:external_gateway_info:network_id":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_router:external_gateway_info:enable_snat"
    | "update_router:external_gateway_info:enable_snat"
    | "create_router:external_gateway_info:external_fixed_ips"
    | "update_router:external_gateway_info:external_fixed_ips" | "get_router:ha"
    | "create_router:ha" | "update_router:ha" | "create_router:enable_default_route_bfd"
    | "update_router:enable_default_route_bfd" | "create_router:enable_default_route_ecmp"
    | "update_router:enable_default_route_ecmp"
    | "add_external_gateways:external_gateways:enable_snat"
    | "add_external_gateways:external_gateways:external_fixed_ips"
    | "update_external_gateways:external_gateways:enable_snat"
    | "update_external_gateways:external_gateways:external_fixed_ips":
        [ADMIN];
    "add_external_gateways" | "add_external_gateways:external_gateways"
    | "add_external_gateways:external_gateways:network_id" | "update_external_gateways"
    | "update_external_gateways:external_gateways"
    | "update_external_gateways:external_gateways:network_id" | "remove_external_gateways"
    | "remove_external_gateways:external_gateways":
        [ADMIN, MEMBER];
    "get_router:tags": [ADMIN, READER];
    "create_router:tags" | "update_router:tags" | "delete_router:tags":
        [ADMIN, MEMBER] was [ADMIN, MANAGER];
};
