//! The checks for attaching and detaching a QoS policy. They ensure that a port or a network never
//! has a rule that OVN cannot enforce.

use super::QosPolicy;
use crate::kinds::port::{VifType, VnicType};
use crate::kinds::{Network, Port, QosRule};
use crate::model::{Key, Model};
use crate::rest::{Error, Result, View};
use crate::types::{Id, Word};

type Policy = Option<Id<QosPolicy>>;

/// Refuses to detach a policy that the caller cannot see, so that a project cannot remove a policy
/// that an administrator has imposed.
pub fn check_change(new: Policy, old: Policy, view: View<'_>) -> Result<()> {
    match old.filter(|&old| new != Some(old) && view.get(old).is_err()) {
        Some(old) => Err(Error::new(
            403,
            "PolicyRemoveAuthorizationError",
            format!("QoS policy {old} is not yours to remove."),
        )),
        None => Ok(()),
    }
}

pub fn check_network(network: &Network, old: Policy, view: View<'_>) -> Result<()> {
    check_change(network.qos_policy, old, view)?;
    let Some(policy) = network.qos_policy.filter(|_| network.qos_policy != old) else {
        return Ok(());
    };
    for rule in view.model.qos_rules_of(policy) {
        check_rule_on_network(rule, network, view.model)?;
    }
    Ok(())
}

pub fn check_port(port: &Port, old: Option<&Port>, view: View<'_>) -> Result<()> {
    check_change(port.qos_policy, old.and_then(|old| old.qos_policy), view)?;
    if old.is_some_and(|old| port.qos_policy.is_none() || port.qos_policy == old.qos_policy) {
        return Ok(());
    }
    let policy = view.model.effective_policy(port.qos_policy, port.network_id);
    let mut rules = policy.into_iter().flat_map(|policy| view.model.qos_rules_of(policy));
    rules.try_for_each(|rule| check_rule_on_port(rule, port))
}

/// Checks that OVN can enforce a rule on every port and network that has the rule's policy.
pub fn check_rule(rule: &QosRule, model: &Model) -> Result<()> {
    let mut ports = model.with(Port::BY_QOS_POLICY, rule.policy);
    ports.try_for_each(|port| check_rule_on_port(rule, port))?;
    let mut networks = model.with(Network::BY_QOS_POLICY, rule.policy);
    networks.try_for_each(|network| check_rule_on_network(rule, network, model))
}

fn check_rule_on_network(rule: &QosRule, network: &Network, model: &Model) -> Result<()> {
    if !rule.rule_type.is_supported() {
        return Err(unsupported("QosRuleNotSupportedByNetwork", rule, Key::of(network.id)));
    }
    let mut inheriting = model.ports_of(network.id).filter(|port| port.qos_policy.is_none());
    inheriting.try_for_each(|port| check_rule_on_port(rule, port))
}

fn check_rule_on_port(rule: &QosRule, port: &Port) -> Result<()> {
    let passes_through_ovn = match port.binding.vif_type {
        VifType::Ovs | VifType::VhostUser => true,
        VifType::Unbound | VifType::Failed => port.binding.vnic_type == VnicType::Normal,
        VifType::Agilio | VifType::HwVeb | VifType::HostdevPhysical | VifType::Other => false,
    };
    if rule.rule_type.is_supported() && passes_through_ovn {
        return Ok(());
    }
    Err(unsupported("QosRuleNotSupported", rule, Key::of(port.id)))
}

fn unsupported(kind: &'static str, rule: &QosRule, user: Key) -> Error {
    Error::conflict(kind, format!("OVN cannot apply a {} rule to {user}.", rule.rule_type.word()))
}
