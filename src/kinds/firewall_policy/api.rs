//! The attributes of a firewall policy, its access policy, and the rules for writing one.

use std::sync::LazyLock;

use super::{FirewallPolicy, order};
use crate::kinds::firewall_group::{self, defaults};
use crate::kinds::{FirewallGroup, FirewallRule};
use crate::model::{Fork, Key};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Criterion, Error, Field, Fields, Filter, Input, Location, Neighbours,
    Operation, Preparation, Resource, Result, Shape, View, needing, standard,
};

type F = Field<FirewallPolicy>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<FirewallPolicy>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |policy, _| (&policy.name).into())
        .writable().indexed(FirewallPolicy::BY_NAME)
        .store(|policy, name| policy.name = name),
    F::new("shared", Shape::Bool, "Whether every project may see and use it.",
        |policy, _| policy.shared.into())
        .writable().default(false)
        .store(|policy, shared| policy.shared = shared),
    F::new("audited", Shape::Bool, "Any later change to the policy or to one of its rules makes it false.",
        |policy, _| policy.audited.into())
        .writable().default(false)
        .store(|policy, audited| policy.audited = audited),
    F::new("firewall_rules", Shape::Id.set().up_to(FirewallPolicy::MAX_RULES).or_null(), "Its rules, in order.",
        |policy, _| Cell::nested(&policy.rules))
        .writable()
        .store(|policy, rules: Option<_>| policy.rules = rules.unwrap_or_default()),
]).filters([Filter {
    name: "firewall_rules",
    doc: "Has this rule.",
    read: |ids| Criterion::indexed_ids("firewall_rules", FirewallPolicy::BY_RULE, ids),
}]));

const POLICY: &Policy = &Policy::new("firewall_policy", RULES)
    .guarding(&[Guard::on("shared").unless("false"), Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "shared_firewall_policies": ["field:firewall_policies:shared=True"];
    "get_firewall_policy" | "get_firewall_policy:tags":
        [ADMIN, READER, "rule:shared_firewall_policies"]
        was [ADMIN_OR_OWNER, "rule:shared_firewall_policies"];
    "create_firewall_policy": [ADMIN, MEMBER] was [ANYONE];
    "update_firewall_policy" | "delete_firewall_policy" | "insert_rule" | "remove_rule":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_firewall_policy:tags" | "update_firewall_policy:tags" | "delete_firewall_policy:tags":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_firewall_policy:shared" | "update_firewall_policy:shared" | "delete_firewall_policy:shared":
        [ADMIN];
};

pub fn operations() -> Vec<Operation> {
    let mut operations =
        Collection::<FirewallPolicy>::whole().at("/fwaas/firewall_policies").operations();
    operations.extend(order::operations());
    needing(firewall_group::PREREQUISITES, operations)
}

impl Resource for FirewallPolicy {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;
    const BEFORE_LIST: Option<Preparation> = Some(defaults::BEFORE_LIST);

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, _: View<'_>) -> bool {
        self.shared
    }

    fn visible_in_other_projects(_: View<'_>) -> Vec<Location<Self>> {
        vec![Location::Under(Self::BY_SHARED, true.into())]
    }

    fn create(self, fork: &mut Fork, call: &Call, _: &Input) -> Result<()> {
        defaults::check_name(&self.name, &defaults::POLICY_NAMES)?;
        check_rules(&self, call.view(fork))?;
        fork.put(self);
        Ok(())
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if defaults::POLICY_NAMES.contains(&old.name.as_str()) {
            return Err(defaults::unchangeable(self.id));
        }
        defaults::check_name(&self.name, &defaults::POLICY_NAMES)?;
        let is_foreign = |group: &FirewallGroup| group.standard.project != self.standard.project;
        if old.shared
            && !self.shared
            && fork.with(FirewallGroup::BY_POLICY, self.id).any(is_foreign)
        {
            return Err(self.in_use(Key::of(self.id)));
        }
        if input.has("firewall_rules") {
            check_rules(&self, call.view(fork))?;
        } else if self.shared
            && !old.shared
            && let Some(rule) =
                self.rules.iter().find(|id| fork.get(**id).is_some_and(|it| !it.shared))
        {
            let message = format!("Share firewall rule {rule} before the policy that has it.");
            return Err(Error::conflict("FirewallPolicySharingConflict", message));
        }
        self.audited &= input.has("audited");
        fork.put(self);
        Ok(())
    }

    /// The group may be another project's, so the message does not name it.
    fn in_use(&self, _: Key) -> Error {
        Error::conflict("FirewallPolicyInUse", format!("A group uses firewall policy {}.", self.id))
    }
}

fn check_rules(policy: &FirewallPolicy, view: View<'_>) -> Result<()> {
    policy.rules.iter().try_for_each(|&rule| policy.check_rule(view.get(rule)?))
}

impl FirewallPolicy {
    /// Refuses a rule that some user of the policy could not see.
    pub(super) fn check_rule(&self, rule: &FirewallRule) -> Result<()> {
        let id = rule.id;
        match () {
            () if rule.shared => Ok(()),
            () if self.shared => {
                let message =
                    format!("A shared policy cannot have firewall rule {id}, which is not shared.");
                Err(Error::typed_not_found("FirewallRuleSharingConflict", message))
            }
            () if rule.standard.project != self.standard.project => {
                let message =
                    format!("Firewall rule {id} is another project's, and is not shared.");
                Err(Error::conflict("FirewallRuleConflict", message))
            }
            () => Ok(()),
        }
    }
}
