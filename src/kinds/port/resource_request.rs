//! What a port with guaranteed bandwidth asks of Placement. Nova reads the request, claims the
//! bandwidth on some host, and notes the provider in the profile's `allocation`.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};
use uuid::Uuid;

use super::Port;
use crate::kinds::qos_rule::{QosDirection, QosRuleType};
use crate::kinds::{Network, QosPolicy, QosRule};
use crate::model::{Fork, Model};
use crate::rest::{Error, Result};
use crate::types::{Id, Word, placement};

const ALLOCATION: &str = "allocation";

/// The bandwidth that a port needs from one resource provider.
struct RequestGroup {
    id: Uuid,
    /// Kilobits a second, by resource class.
    resources: BTreeMap<&'static str, u32>,
}

impl RequestGroup {
    /// The group that a port has under a policy, if the policy guarantees any bandwidth.
    fn new(port: &Port, policy: Option<Id<QosPolicy>>, model: &Model) -> Option<Self> {
        let rules = model.qos_rules_of(policy?);
        let rules =
            Vec::from_iter(rules.filter(|it| it.rule_type == QosRuleType::MinimumBandwidth));
        let resource = |rule: &&QosRule| match rule.direction {
            QosDirection::Ingress => (placement::INGRESS, rule.value),
            QosDirection::Egress | QosDirection::Any => (placement::EGRESS, rule.value),
        };
        (!rules.is_empty()).then(|| Self {
            id: port.id.derive(&rules.iter().map(|rule| rule.id).join(":")),
            resources: rules.iter().map(resource).collect(),
        })
    }
}

/// A port's `resource_request`.
pub fn describe(port: &Port, model: &Model) -> Option<Value> {
    let policy = model.effective_policy(port.qos_policy, port.network_id);
    let RequestGroup { id, resources } = RequestGroup::new(port, policy, model)?;
    let segment = *model.segments_of(port.network_id).first()?;
    let required = [
        placement::network_trait(segment.physical_network.as_deref()),
        placement::vnic_trait(port.binding.vnic_type.word()),
    ];
    let group = json!({"id": id, "required": required, "resources": resources});
    Some(json!({"request_groups": [group], "same_subtree": [id]}))
}

/// Whether Nova has claimed bandwidth for the port.
fn is_allocated(port: &Port) -> bool {
    let allocation = port.binding.profile.get(ALLOCATION).and_then(Value::as_object);
    port.server().is_some() && allocation.is_some_and(|groups| !groups.is_empty())
}

/// Keeps a port's claim valid when another policy comes to apply to the port. The new policy must
/// guarantee the same bandwidth, because a write cannot wait for Placement to grant another claim.
pub fn follow_policy(
    port: &mut Port,
    policies: [Option<Id<QosPolicy>>; 2],
    model: &Model,
) -> Result<()> {
    if policies[0] == policies[1] || !is_allocated(port) {
        return Ok(());
    }
    match policies.map(|policy| RequestGroup::new(port, policy, model)) {
        [None, _] => Ok(()),
        [Some(old), Some(new)] if old.resources == new.resources => {
            if let Some(Value::Object(groups)) = port.binding.profile.get_mut(ALLOCATION)
                && let Some(provider) = groups.remove(&old.id.to_string())
            {
                groups.insert(new.id.to_string(), provider);
            }
            Ok(())
        }
        _ => Err(Error::conflict("QosPlacementAllocationUpdateConflict", in_use(port))),
    }
}

/// Does as [`follow_policy`] for the ports that have their network's policy.
pub fn follow_network_policy(
    fork: &mut Fork,
    network: &Network,
    old: Option<Id<QosPolicy>>,
) -> Result<()> {
    if network.qos_policy != old {
        let ports =
            fork.ports_of(network.id).filter(|it| it.qos_policy.is_none() && is_allocated(it));
        for mut port in Vec::from_iter(ports.cloned()) {
            follow_policy(&mut port, [old, network.qos_policy], fork)?;
            fork.put(port);
        }
    }
    Ok(())
}

/// The ports whose request rests on a rule. There are none unless the rule guarantees bandwidth.
pub fn ports_guaranteed_by<'a>(rule: &QosRule, model: &'a Model) -> Vec<&'a Port> {
    if rule.rule_type != QosRuleType::MinimumBandwidth {
        return Vec::new();
    }
    let networks = model.with(Network::BY_QOS_POLICY, rule.policy);
    let inheriting =
        networks.flat_map(|it| model.ports_of(it.id)).filter(|it| it.qos_policy.is_none());
    model.with(Port::BY_QOS_POLICY, rule.policy).chain(inheriting).collect()
}

/// Refuses to add, change or delete a guarantee while Nova has a claim that rests on its policy.
pub fn check_rule_change(rule: &QosRule, model: &Model) -> Result<()> {
    match ports_guaranteed_by(rule, model).into_iter().find(|it| is_allocated(it)) {
        Some(port) => Err(Error::conflict("QosPlacementAllocationUpdateConflict", in_use(port))),
        None => Ok(()),
    }
}

fn in_use(port: &Port) -> String {
    format!(
        "Nova has claimed bandwidth for port {}, so its guarantee cannot change. Detach the port \
         from its server first.",
        port.id
    )
}
