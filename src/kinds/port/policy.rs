//! The default access rules of ports.

use crate::policy::{DefaultRule, Guard, Policy, rules};

/// A server's port is deleted only through Nova, because Nova must unplug the port too.
const DELETE_THROUGH_SERVICE: &str =
    "service_roles:service and role:member and (rule:network_owner or project_id:%(project_id)s)";
const DELETE_UNATTACHED: &str = "not (rule:compute_device or rule:baremetal_device or rule:manila_device) \
     and role:member and (rule:network_owner or project_id:%(project_id)s)";

pub const POLICY: &Policy = &Policy::new("port", RULES).guarding(&[
    Guard::on("mac_address"),
    Guard::on("fixed_ips").with_members(),
    Guard::on("device_id").unless(r#""""#),
    Guard::on("device_owner").unless(r#""""#),
    Guard::on("port_security_enabled"),
    Guard::on("allowed_address_pairs").unless("[]").with_members(),
    Guard::on("binding:host_id"),
    Guard::on("binding:vnic_type").unless(r#""normal""#),
    Guard::on("binding:profile").unless("{}"),
    Guard::on("trusted"),
    Guard::on("qos_policy_id").unless("null"),
]);

const RULES: &[DefaultRule] = rules! {
    "network_device": ["field:port:device_owner=~^network:"];
    "compute_device": ["field:port:device_owner=~^compute:"];
    "baremetal_device": ["field:port:device_owner=~^baremetal:"];
    "manila_device": ["field:port:device_owner=~^manila:"];
    "admin_or_data_plane_int": ["rule:context_is_admin", "role:data_plane_integrator"];
    "get_port":
        [ADMIN, SERVICE, NETWORK_READER, READER] was [ADVSVC, "rule:admin_owner_or_network_owner"];
    "create_port": [ADMIN, SERVICE, NETWORK_MEMBER, "role:member and rule:shared"] was [ANYONE];
    "update_port" | "update_port:binding:vnic_type":
        [ADMIN, SERVICE, MEMBER] was [ADMIN_OR_OWNER, ADVSVC];
    "delete_port":
        [ADMIN, SERVICE, DELETE_THROUGH_SERVICE, DELETE_UNATTACHED]
        was [ADVSVC, "rule:admin_owner_or_network_owner"];
    "create_port:device_id" | "update_port:device_id" | "create_port:binding:vnic_type":
        [ADMIN, MEMBER, SERVICE] was [ANYONE];
    "create_port:device_owner" | "update_port:device_owner":
        ["not rule:network_device", ADMIN, SERVICE, NETWORK_MEMBER]
        was ["not rule:network_device", ADVSVC, ADMIN_OR_NETWORK_OWNER];
    "create_port:mac_address" | "update_port:fixed_ips" | "create_port:fixed_ips:ip_address"
    | "update_port:fixed_ips:ip_address" | "create_port:port_security_enabled"
    | "update_port:port_security_enabled":
        [ADMIN, SERVICE, NETWORK_MEMBER] was [ADVSVC, ADMIN_OR_NETWORK_OWNER];
    "update_port:mac_address": [ADMIN, SERVICE, NETWORK_MANAGER] was [ADMIN, ADVSVC];
    "create_port:fixed_ips" | "create_port:fixed_ips:subnet_id" | "update_port:fixed_ips:subnet_id":
        [ADMIN, SERVICE, NETWORK_MEMBER, SHARED] was [ADVSVC, ADMIN_OR_NETWORK_OWNER, SHARED];
    "create_port:allowed_address_pairs" | "update_port:allowed_address_pairs"
    | "create_port:allowed_address_pairs:mac_address"
    | "update_port:allowed_address_pairs:mac_address"
    | "create_port:allowed_address_pairs:ip_address"
    | "update_port:allowed_address_pairs:ip_address":
        [ADMIN, NETWORK_MEMBER, SERVICE] was [ADMIN_OR_NETWORK_OWNER];
    "get_port:binding:host_id" | "create_port:binding:host_id" | "update_port:binding:host_id"
    | "get_port:binding:profile" | "get_port:binding:vif_type" | "get_port:binding:vif_details":
        [ADMIN, SERVICE];
    "create_port:binding:profile" | "update_port:binding:profile": [SERVICE] was [ADMIN];
    "get_port:resource_request" | "get_port:trusted" | "create_port:trusted" | "update_port:trusted":
        [ADMIN];
    "get_port:tags":
        [ADVSVC, ADMIN, NETWORK_READER, READER, SERVICE]
        was [ADVSVC, ADMIN, NETWORK_READER, READER];
    "create_port:tags" | "update_port:tags":
        [ADMIN, MEMBER, ADVSVC, SERVICE] was [ADMIN, MEMBER, ADVSVC];
    "delete_port:tags":
        [ADVSVC, MEMBER, ADMIN, NETWORK_MEMBER, SERVICE]
        was [ADVSVC, MEMBER, ADMIN, NETWORK_MEMBER];
};
