//! The default access rules of subnets.

use crate::policy::{DefaultRule, Guard, Policy, rules};

pub const POLICY: &Policy = &Policy::new("subnet", RULES).guarding(&[
    // Clients send null back for a segment that they were not shown.
    Guard::on("segment_id").ignoring_null(),
    Guard::on("leak_routes"),
    Guard::on("tags").unless("[]"),
]);

const RULES: &[DefaultRule] = rules! {
    "external_network": ["field:subnets:router:external=True"];
    "get_subnet":
        [READER, SHARED, "rule:external_network", ADMIN, NETWORK_READER, SERVICE]
        was [SHARED, "rule:external_network", ADMIN_OR_OWNER];
    "create_subnet": [ADMIN, NETWORK_MEMBER] was [ADMIN_OR_NETWORK_OWNER];
    "update_subnet" | "delete_subnet": [MEMBER, ADMIN, NETWORK_MEMBER] was [ADMIN_OR_NETWORK_OWNER];
    "get_subnet:segment_id" | "create_subnet:segment_id" | "update_subnet:segment_id": [ADMIN];
    "update_subnet:leak_routes": [ADMIN];
    "get_subnet:tags":
        [READER, SHARED, "rule:external_network", ADMIN, NETWORK_READER, SERVICE]
        was [READER, SHARED, "rule:external_network", ADMIN, NETWORK_READER];
    "create_subnet:tags" | "update_subnet:tags" | "delete_subnet:tags":
        [MEMBER, ADMIN, NETWORK_MEMBER];
};
