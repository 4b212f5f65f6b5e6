//! Checks of the access policies of the whole API.

use itertools::Itertools;

use crate::features::operations;
use crate::policy::{Personas, Rule};
use crate::rest::Shape;

/// A rule with a misspelt attribute would leave the real attribute open to everyone.
#[test]
fn every_rule_of_policy_names_a_field() {
    fn members(shape: &Shape, name: &str) -> Option<Vec<String>> {
        match shape {
            Shape::Named(_, inner) => members(inner, name),
            Shape::Record(all) => match all.iter().find(|member| member.name == name) {
                Some(member) => members(&member.shape, ""),
                None => name
                    .is_empty()
                    .then(|| all.iter().map(|member| member.name.to_string()).collect()),
            },
            _ => None,
        }
    }
    let operations = operations();
    let policies =
        operations.iter().filter_map(|operation| operation.policy).unique_by(|it| it.name);
    let rules = policies.flat_map(|it| it.attributes.iter().map(|&(name, _)| (it.name, name)));
    for (resource, attribute) in rules {
        let resource = if resource == "qos_policy" { "policy" } else { resource };
        let replies = operations.iter().filter_map(|operation| operation.reply.as_ref());
        let fields: Vec<_> =
            replies.filter_map(|reply| members(reply, resource)).flatten().collect();
        let without_case = attribute.rsplit_once(':').map_or("", |(field, _)| field);
        assert!(
            fields.iter().any(|field| field == attribute || field == without_case),
            "{resource} {attribute}"
        );
    }
}

#[test]
fn whatever_an_owner_may_do_an_administrator_may() {
    for policy in operations().iter().filter_map(|operation| operation.policy) {
        for (attribute, Rule(rule)) in [("", policy.rule)].iter().chain(policy.attributes) {
            let admits_admin = |it: &Personas| {
                it.intersects(Personas::ADMIN | Personas::ANYONE) || Personas::SERVICE.contains(*it)
            };
            assert!(rule.iter().all(admits_admin), "{} {attribute}", policy.name);
        }
    }
}
