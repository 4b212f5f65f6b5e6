//! The calls that insert one rule into a firewall policy, and remove one.

use super::FirewallPolicy;
use crate::kinds::FirewallRule;
use crate::model::Fork;
use crate::policy::Action;
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Presenter, Reply, Resource, Result, Shape, View,
    Writer,
};
use crate::types::Id;

fn request() -> Shape {
    let place = |name, doc| Member::optional(name, Shape::LooseId.or_unset()).doc(doc);
    Shape::OpenRecord(vec![
        Member::optional("firewall_rule_id", Shape::LooseId),
        place(
            "insert_before",
            "The rule that is to follow. With no place given, the rule comes first.",
        ),
        place("insert_after", "The rule that is to go before, unless `insert_before` is given."),
    ])
}

pub fn operations() -> Vec<Operation> {
    let operation = |verb, summary, handler: Writer| {
        let path = format!("/fwaas/firewall_policies/{{id}}/{verb}_rule");
        Operation::write(Method::Put, &path, summary, handler)
            .takes(request())
            .gives(200, FirewallPolicy::fields().shape(Action::Read))
            .governed_by(FirewallPolicy::POLICY)
    };
    vec![
        operation("insert", "Put a rule into a firewall policy", insert),
        operation("remove", "Take a rule out of a firewall policy", remove),
    ]
}

fn read(view: View<'_>, action: &str) -> Result<(FirewallPolicy, String, Input)> {
    let policy = view.act_on::<FirewallPolicy>(action)?.clone();
    let input = Input::read(&request(), None, &view.call.body)?;
    let missing =
        || Error::typed_bad_request("FirewallRuleInfoMissing", "Give a firewall_rule_id.");
    Ok((policy, input.get("firewall_rule_id")?.ok_or_else(missing)?, input))
}

fn insert(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (mut policy, rule, input) = read(call.view(fork), "insert_rule")?;
    let rule: &FirewallRule = call.view(fork).find(&rule)?;
    if policy.rules.contains(&rule.id) {
        let message = format!("Firewall policy {} already has rule {}.", policy.id, rule.id);
        return Err(Error::conflict("FirewallRuleAlreadyAssociated", message));
    }
    policy.check_rule(rule)?;
    if policy.rules.len() >= FirewallPolicy::MAX_RULES {
        return Err(Error::invalid(format!(
            "a policy has at most {} rules",
            FirewallPolicy::MAX_RULES
        )));
    }
    let place =
        match (input.given::<String>("insert_before")?, input.given::<String>("insert_after")?) {
            (Some(next), _) => position(&policy, &next)?,
            (None, Some(previous)) => position(&policy, &previous)? + 1,
            (None, None) => 0,
        };
    policy.rules.insert(place, rule.id);
    save(policy, fork, call)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (mut policy, rule, _) = read(call.view(fork), "remove_rule")?;
    // A rule that is no longer shared can still be removed.
    let place = position(&policy, &rule)
        .or_else(|absent| call.view(fork).find::<FirewallRule>(&rule).and(Err(absent)))?;
    policy.rules.remove(place);
    save(policy, fork, call)
}

fn position(policy: &FirewallPolicy, rule: &str) -> Result<usize> {
    let id: Option<Id<FirewallRule>> = rule.parse().ok();
    policy.rules.iter().position(|it| Some(*it) == id).ok_or_else(|| {
        let message = format!("Firewall policy {} has no rule {rule}.", policy.id);
        Error::typed_bad_request("FirewallRuleNotAssociatedWithPolicy", message)
    })
}

/// Stores the policy, and shows it without an envelope, as Neutron does for these calls.
fn save(policy: FirewallPolicy, fork: &mut Fork, call: &Call) -> Result<Reply> {
    let id = policy.id;
    fork.put(FirewallPolicy { audited: false, ..policy });
    let view = call.view(fork);
    Ok(Presenter::under(FirewallPolicy::POLICY, view).bare(view.get::<FirewallPolicy>(id)?))
}
