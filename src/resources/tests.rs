use super::*;
use crate::policy;

/// A misspelt row would leave its attribute open to everyone.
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
    for (resource, attribute) in policy::subjects().filter(|(_, attribute)| !attribute.is_empty()) {
        let resource = match resource {
            "*" => "network",
            "qos_policy" => "policy",
            other => other,
        };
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
