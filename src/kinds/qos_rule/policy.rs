//! The default access rules of QoS rules. Each type of rule has one set for its path under a QoS
//! policy, and one for its alias.

use crate::policy::{DefaultRule, Policy, rules};

/// The policy of each [`QosRuleType`](super::QosRuleType) under a QoS policy, in that enum's order.
pub const NESTED: &[Policy; 5] = &[
    Policy::new("qos_rule", RULES).known_as("policy_bandwidth_limit_rule"),
    Policy::new("qos_rule", RULES).known_as("policy_dscp_marking_rule"),
    Policy::new("qos_rule", RULES).known_as("policy_minimum_bandwidth_rule"),
    Policy::new("qos_rule", RULES).known_as("policy_minimum_packet_rate_rule"),
    Policy::new("qos_rule", RULES).known_as("policy_packet_rate_limit_rule"),
];

/// The policy of each type's alias, in the same order.
pub const ALIASES: &[Policy; 5] = &[
    Policy::new("qos_rule", RULES).known_as("alias_bandwidth_limit_rule"),
    Policy::new("qos_rule", RULES).known_as("alias_dscp_marking_rule"),
    Policy::new("qos_rule", RULES).known_as("alias_minimum_bandwidth_rule"),
    Policy::new("qos_rule", RULES).known_as("alias_minimum_packet_rate_rule"),
    Policy::new("qos_rule", RULES).known_as("alias_packet_rate_limit_rule"),
];

const RULES: &[DefaultRule] = rules! {
    "get_policy_bandwidth_limit_rule" | "get_alias_bandwidth_limit_rule"
    | "get_policy_dscp_marking_rule" | "get_alias_dscp_marking_rule"
    | "get_policy_minimum_bandwidth_rule" | "get_alias_minimum_bandwidth_rule":
        [ADMIN, PARENT_READER] was [ANYONE];
    "create_policy_bandwidth_limit_rule" | "update_policy_bandwidth_limit_rule"
    | "delete_policy_bandwidth_limit_rule" | "update_alias_bandwidth_limit_rule"
    | "delete_alias_bandwidth_limit_rule" | "create_policy_dscp_marking_rule"
    | "update_policy_dscp_marking_rule" | "delete_policy_dscp_marking_rule"
    | "update_alias_dscp_marking_rule" | "delete_alias_dscp_marking_rule"
    | "create_policy_minimum_bandwidth_rule" | "update_policy_minimum_bandwidth_rule"
    | "delete_policy_minimum_bandwidth_rule" | "update_alias_minimum_bandwidth_rule"
    | "delete_alias_minimum_bandwidth_rule" | "create_policy_minimum_packet_rate_rule"
    | "update_policy_minimum_packet_rate_rule" | "delete_policy_minimum_packet_rate_rule"
    | "create_policy_packet_rate_limit_rule" | "update_policy_packet_rate_limit_rule"
    | "delete_policy_packet_rate_limit_rule":
        [ADMIN, PARENT_MANAGER];
    "get_policy_minimum_packet_rate_rule" | "get_policy_packet_rate_limit_rule":
        [ADMIN, PARENT_READER];
    "get_alias_minimum_packet_rate_rule": ["rule:get_policy_minimum_packet_rate_rule"];
    "update_alias_minimum_packet_rate_rule": ["rule:update_policy_minimum_packet_rate_rule"];
    "delete_alias_minimum_packet_rate_rule": ["rule:delete_policy_minimum_packet_rate_rule"];
    "get_alias_packet_rate_limit_rule": ["rule:get_policy_packet_rate_limit_rule"];
    "update_alias_packet_rate_limit_rule": ["rule:update_policy_packet_rate_limit_rule"];
    "delete_alias_packet_rate_limit_rule": ["rule:delete_policy_packet_rate_limit_rule"];
};
