//! The default access rules of networks.

use crate::policy::{DefaultRule, Guard, Policy, rules};

pub const POLICY: &Policy = &Policy::new("network", RULES).guarding(&[
    Guard::on("shared").unless("false"),
    Guard::on("router:external").unless("false"),
    Guard::on("is_default").unless("false"),
    Guard::on("segments").with_members(),
    Guard::on("provider:network_type"),
    Guard::on("provider:physical_network"),
    Guard::on("provider:segmentation_id"),
    Guard::on("port_security_enabled").unless("true"),
    Guard::on("mtu").unless("0"),
    Guard::on("qos_policy_id").unless("null"),
    Guard::on("tags").unless("[]"),
]);

const RULES: &[DefaultRule] = rules! {
    "external": ["field:networks:router:external=True"];
    "get_network":
        [ADMIN, READER, SERVICE, SHARED, "rule:external", ADVSVC]
        was [ADMIN_OR_OWNER, SHARED, "rule:external", ADVSVC];
    "create_network" | "create_network:port_security_enabled": [ADMIN, MEMBER] was [ANYONE];
    "update_network" | "delete_network" | "update_network:port_security_enabled":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_network:shared" | "update_network:shared" | "create_network:router:external"
    | "update_network:router:external" | "create_network:is_default" | "update_network:is_default"
    | "get_network:segments" | "create_network:segments" | "update_network:segments"
    | "get_network:provider:network_type" | "create_network:provider:network_type"
    | "update_network:provider:network_type" | "get_network:provider:physical_network"
    | "create_network:provider:physical_network" | "update_network:provider:physical_network"
    | "get_network:provider:segmentation_id" | "create_network:provider:segmentation_id"
    | "update_network:provider:segmentation_id":
        [ADMIN];
    "get_network:tags":
        [ADMIN, READER, SHARED, "rule:external", ADVSVC, SERVICE] was [ADMIN, READER];
    "create_network:tags" | "update_network:tags" | "delete_network:tags": [ADMIN, MEMBER];
};
