//! The checks that the default rules of many kinds have in common.

use super::{DefaultRule, rules};

pub const ADMIN: &str = "rule:admin_only";
pub const SERVICE: &str = "rule:service_api";
/// The role that services had before `service`.
pub const ADVSVC: &str = "rule:context_is_advsvc";

pub const MANAGER: &str = "role:manager and project_id:%(project_id)s";
pub const MEMBER: &str = "role:member and project_id:%(project_id)s";
pub const READER: &str = "role:reader and project_id:%(project_id)s";
/// A reader of any project.
pub const ANY_READER: &str = "role:reader";

pub const NETWORK_MANAGER: &str = "role:manager and rule:network_owner";
pub const NETWORK_MEMBER: &str = "role:member and rule:network_owner";
pub const NETWORK_READER: &str = "role:reader and rule:network_owner";
pub const PARENT_MANAGER: &str = "role:manager and rule:ext_parent_owner";
pub const PARENT_MEMBER: &str = "role:member and rule:ext_parent_owner";
pub const PARENT_READER: &str = "role:reader and rule:ext_parent_owner";

/// The network, or the network of a port or a subnet, is shared with the caller's project.
pub const SHARED: &str = "rule:shared";

pub const ANYONE: &str = "rule:regular_user";
pub const ADMIN_OR_OWNER: &str = "rule:admin_or_owner";
pub const ADMIN_OR_NETWORK_OWNER: &str = "rule:admin_or_network_owner";

/// The rules that are about the caller alone.
pub(super) const PRIVILEGES: &[DefaultRule] = rules! {
    "context_is_admin": ["role:admin"];
    "service_api": ["role:service"];
    "context_is_advsvc": ["role:advsvc"];
    "context_with_global_access" | "context_can_set_project_id": ["!"];
};

/// The other rules that belong to no one kind.
pub(super) const COMMON: &[DefaultRule] = rules! {
    "default": [ADMIN_OR_OWNER];
    "regular_user": ["@"];
    "admin_only": ["rule:context_is_admin"];
    "owner": ["project_id:%(project_id)s"];
    "admin_or_owner": ["rule:context_is_admin", "rule:owner"];
    "shared": ["field:networks:shared=True"];
    "network_owner": ["project_id:%(network:project_id)s"];
    "admin_or_network_owner": ["rule:context_is_admin", "project_id:%(network:project_id)s"];
    "admin_owner_or_network_owner": ["rule:owner", ADMIN_OR_NETWORK_OWNER];
    "ext_parent_owner": ["project_id:%(ext_parent:project_id)s"];
    "admin_or_ext_parent_owner": ["rule:context_is_admin", "project_id:%(ext_parent:project_id)s"];
};
