//! The API of QoS rules. All types of rule are one kind. Each type has its own table of fields and
//! two paths: one under the policy, and an alias for a client that knows only the rule's id.

use std::sync::LazyLock;

use super::QosRuleType::*;
use super::{QosDirection, QosRule, QosRuleType, policy, rule_types};
use crate::kinds::QosPolicy;
use crate::kinds::port::resource_request;
use crate::kinds::qos_policy::attachment;
use crate::kinds::rbac_policy::sharing;
use crate::model::{Fork, Key, Model};
use crate::policy::Policy;
use crate::rest::Prerequisite;
use crate::rest::needing;
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation, Owner,
    Resource, Result, Shape, Verb, View, delete_unused, under_own_parents,
};
use crate::types::OvnFeature;
use crate::types::Word;

pub const DSCP_MARKS: &[u32] =
    &[0, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 44, 46, 48, 56];

type F = Field<QosRule>;

/// `value` if the rule is of type `rule_type`, and otherwise an absent cell.
fn value_if_type<'a>(rule: &QosRule, rule_type: QosRuleType, value: u32) -> Cell<'a> {
    if rule.rule_type == rule_type { value.into() } else { Cell::Absent }
}

/// The fields that belong to one type of rule. Storing the first field also sets a new rule's type.
#[rustfmt::skip]
fn type_fields(rule_type: QosRuleType) -> Vec<F> {
    let burst = |field: F| field.writable().default(0).store(|rule, burst| rule.burst = burst);
    match rule_type {
        BandwidthLimit => vec![
            F::new("max_kbps", Shape::COUNT, "The limit, in kilobits a second. 0 is none.",
                |rule, _| value_if_type(rule, BandwidthLimit, rule.value))
                .required().writable()
                .store(|rule, value| (rule.rule_type, rule.value) = (BandwidthLimit, value)),
            burst(F::new("max_burst_kbps", Shape::COUNT, "What may pass at once, in kilobits.",
                |rule, _| value_if_type(rule, BandwidthLimit, rule.burst))),
        ],
        DscpMarking => vec![
            F::new("dscp_mark", Shape::Int { min: 0, max: 56 }, "The mark for what a guest sends.",
                |rule, _| value_if_type(rule, DscpMarking, rule.value))
                .required().writable()
                .store(|rule, value| (rule.rule_type, rule.value) = (DscpMarking, value)),
        ],
        MinimumBandwidth => vec![
            F::new("min_kbps", Shape::COUNT, "Kilobits a second kept for egress onto a physical network.",
                |rule, _| value_if_type(rule, MinimumBandwidth, rule.value))
                .required().writable()
                .store(|rule, value| (rule.rule_type, rule.value) = (MinimumBandwidth, value)),
        ],
        MinimumPacketRate => vec![
            F::new("min_kpps", Shape::COUNT, "Thousands of packets a second. No port can have such a rule.",
                |rule, _| value_if_type(rule, MinimumPacketRate, rule.value))
                .required().writable()
                .store(|rule, value| (rule.rule_type, rule.value) = (MinimumPacketRate, value)),
        ],
        PacketRateLimit => vec![
            F::new("max_kpps", Shape::COUNT, "Thousands of packets a second. No port can have such a rule.",
                |rule, _| value_if_type(rule, PacketRateLimit, rule.value))
                .required().writable()
                .store(|rule, value| (rule.rule_type, rule.value) = (PacketRateLimit, value)),
            burst(F::new("max_burst_kpps", Shape::COUNT, "What may pass at once, in thousands of packets.",
                |rule, _| value_if_type(rule, PacketRateLimit, rule.burst))),
        ],
    }
}

fn direction(words: &'static [&'static str]) -> F {
    let field = F::new("direction", Shape::Choice(words), "As the guest sees it.", |rule, _| {
        if rule.rule_type == DscpMarking { Cell::Absent } else { rule.direction.into() }
    });
    field.writable().default("egress").store(|rule, direction| rule.direction = direction)
}

/// The fields of a rule of any type, as shown within its policy.
#[rustfmt::skip]
static ANY: LazyLock<Fields<QosRule>> = LazyLock::new(|| Fields::new([
    standard::id(),
    F::new("type", Shape::Choice(QosRuleType::WORDS), "Says which of the other fields it has.",
        |rule, _| rule.rule_type.into()),
    F::new("qos_policy_id", Shape::Id, "Its policy.",
        |rule, _| rule.policy.into()),
    direction(QosDirection::WORDS),
].into_iter().chain(QosRuleType::ALL.into_iter().flat_map(type_fields))));

static BY_TYPE: LazyLock<[Fields<QosRule>; 5]> = LazyLock::new(|| {
    QosRuleType::ALL.map(|rule_type| {
        let one_way = &QosDirection::WORDS[..2];
        let (title, directions) = match rule_type {
            BandwidthLimit => ("BandwidthLimitRule", Some(one_way)),
            DscpMarking => ("DscpMarkingRule", None),
            MinimumBandwidth => ("MinimumBandwidthRule", Some(one_way)),
            MinimumPacketRate => ("MinimumPacketRateRule", Some(QosDirection::WORDS)),
            PacketRateLimit => ("PacketRateLimitRule", Some(one_way)),
        };
        let fields = type_fields(rule_type).into_iter().chain(directions.map(direction));
        standard::with(StandardFields::empty(), fields).titled(title)
    })
});

pub fn operations() -> Vec<Operation> {
    let mut operations = rule_types::operations();
    for (rule_type, fields) in QosRuleType::ALL.into_iter().zip(&*BY_TYPE) {
        let collection = |name: &str| {
            Collection::<QosRule>::whole()
                .showing(fields)
                .only(move |rule| rule.rule_type == rule_type)
                .named(name, format!("{name}s"))
                .noun(format!("{} rule", rule_type.word().replace('_', " ")))
        };
        let name = format!("{}_rule", rule_type.word());
        let nested = collection(&name).at(format!("/qos/policies/{{parent}}/{name}s"));
        let nested = nested.governed_by(&policy::NESTED[rule_type as usize]);
        let attach = |rule: &mut QosRule, policy| rule.policy = policy;
        let prerequisites: &[_] = match rule_type {
            QosRuleType::MinimumBandwidth => &[Prerequisite::Ovn(OvnFeature::MinimumBandwidth)],
            _ => &[],
        };
        let nested = nested.within::<QosPolicy>(QosRule::BY_POLICY, attach).operations();
        operations.extend(needing(prerequisites, nested));
        let alias = collection(&format!("alias_{name}")).at(format!("/qos/alias_{name}s"));
        let alias = alias.governed_by(&policy::ALIASES[rule_type as usize]);
        operations.extend(alias.without(&[Verb::List, Verb::Create]).operations());
    }
    operations
}

impl Resource for QosRule {
    const POLICY: &Policy = &policy::NESTED[0];
    const CAN_BE_PUBLIC: bool = true;
    const OWNER: Owner = Owner::Parent;
    const PARENT: Option<&str> = Some("ext_parent");
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &ANY
    }

    fn policy(&self) -> &'static Policy {
        &policy::NESTED[self.rule_type as usize]
    }

    fn parent_project<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(&model.get(self.policy)?.standard.project)
    }

    fn is_public(&self, view: View<'_>) -> bool {
        view.model.get(self.policy).is_some_and(|policy| sharing::is_shared(policy, view))
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        let shared = view.model.granted(QosPolicy::KIND, &view.call.caller.project);
        let shared = shared.map(|policy| Location::Under(QosRule::BY_POLICY, policy.into()));
        shared.chain(under_own_parents::<QosPolicy, _>(QosRule::BY_POLICY, view)).collect()
    }

    fn create(self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if self.rule_type == DscpMarking && !DSCP_MARKS.contains(&self.value) {
            let reason = format!("{} is not one of {DSCP_MARKS:?}", self.value);
            return Err(Error::attribute("dscp_mark", reason));
        }
        check_against_others(&self, fork)?;
        attachment::check_rule(&self, fork)?;
        resource_request::check_rule_change(&self, fork)?;
        fork.touch(self.policy);
        fork.put(self);
        Ok(())
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.create(fork, call, input)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        resource_request::check_rule_change(self, fork)?;
        delete_unused(fork, self)
    }
}

fn check_against_others(rule: &QosRule, model: &Model) -> Result<()> {
    let contradicts = |a: &QosRule, b: &QosRule| match (a.rule_type, b.rule_type) {
        (MinimumBandwidth, BandwidthLimit) => a.direction == b.direction && a.value > b.value,
        (MinimumPacketRate, MinimumPacketRate) => {
            a.direction == QosDirection::Any && b.direction != QosDirection::Any
        }
        _ => false,
    };
    let others = || model.qos_rules_of(rule.policy).filter(|other| other.id != rule.id);
    if let Some(other) = others().find(|it| contradicts(rule, it) || contradicts(it, rule)) {
        let message = format!("It contradicts the {} rule {}.", other.rule_type.word(), other.id);
        return Err(Error::conflict("QoSRuleParameterConflict", message));
    }
    match others().find(|it| (it.rule_type, it.direction) == (rule.rule_type, rule.direction)) {
        Some(duplicate) => Err(Error::conflict(
            "QoSRulesConflict",
            format!("QoS policy {} already has such a rule: {}.", rule.policy, duplicate.id),
        )),
        None => Ok(()),
    }
}

/// The ports that show a rule in their `resource_request`.
fn neighbours(rule: &QosRule, _: Option<&QosRule>, model: &Model) -> Vec<Key> {
    let ports = resource_request::ports_guaranteed_by(rule, model);
    ports.into_iter().map(|port| Key::of(port.id)).collect()
}
