//! The rules of the whole API, and the review of a site's rules against what the API enforces.

use std::collections::BTreeSet;

use itertools::Itertools;
use strsim::damerau_levenshtein;

use crate::config::policy::{PolicyOptions, SiteRule};
use crate::policy::{self, Action, Policy, Rule, Rules};
use crate::rest::Operation;

/// The site's rules laid over the defaults, with all that an operator should know about them.
pub struct SitePolicy {
    pub rules: Rules,
    /// Each way in which a rule does not do what it seems to, with the rule's file and line.
    pub warnings: Vec<String>,
    /// The rules about calls and attributes that nucleon does not serve.
    pub unused: Vec<String>,
}

pub fn compile(site: &[SiteRule], options: &PolicyOptions) -> Result<SitePolicy, policy::Error> {
    let operations = super::operations();
    let policies = operations.iter().filter_map(|operation| operation.policy);
    let policies = Vec::from_iter(policies.unique_by(|policy| policy.resource));
    let rules = Rules::compile(policies.iter().copied(), site, options)?;
    let (warnings, unused) = Review::new(&operations, &policies, &rules).findings(site);
    Ok(SitePolicy { rules, warnings, unused })
}

struct Review<'a> {
    operations: &'a [Operation],
    rules: &'a Rules,
    /// The names of the rules that have a default, and their former names.
    defaults: BTreeSet<String>,
    /// The names of the rules that the site's rules refer to.
    referenced: BTreeSet<&'a str>,
    /// The name of every attribute of every resource.
    attributes: BTreeSet<&'a str>,
}

impl<'a> Review<'a> {
    fn new(operations: &'a [Operation], policies: &[&Policy], rules: &'a Rules) -> Self {
        let names = policies.iter().flat_map(|policy| policy.rules).flat_map(|rule| rule.names);
        let names = names.copied().chain(rules.common_names());
        let with_former = |name: &str| policy::former_name(name).into_iter().chain([name.into()]);
        Self {
            operations,
            rules,
            defaults: names.flat_map(with_former).collect(),
            referenced: rules.of_site().into_values().flat_map(Rule::references).collect(),
            attributes: operations.iter().flat_map(attributes_of).collect(),
        }
    }

    /// The warnings, and the names of the unused rules.
    fn findings(&self, site: &[SiteRule]) -> (Vec<String>, Vec<String>) {
        let (mut warnings, mut unused) = (Vec::new(), Vec::new());
        let in_force = self.rules.of_site();
        for name in site.iter().map(|rule| rule.name.as_str()).unique() {
            let Some(rule) = in_force.get(name) else { continue };
            let problems = match self.is_consulted(name) {
                true => self.faulty_checks(rule),
                false => Vec::from_iter(self.why_surprising(name)),
            };
            unused.extend((!self.is_consulted(name) && problems.is_empty()).then(|| name.into()));
            let origin = rule.origin();
            warnings.extend(problems.iter().map(|it| format!("{origin}: rule {name:?} {it}")));
        }
        (warnings, unused)
    }

    fn is_consulted(&self, name: &str) -> bool {
        let is_enforced = |(rule, attribute): (&str, &str)| {
            self.judged_by(rule).any(|(operation, policy)| match operation.method.action() {
                Action::Read => {
                    operation.checks_attributes && attributes_of(operation).contains(&attribute)
                }
                Action::Create | Action::Update => {
                    operation.checks_attributes && policy.is_guarded(attribute)
                }
                Action::Delete => false,
            })
        };
        self.defaults.contains(name)
            || self.referenced.contains(name)
            || name.split_once(':').is_some_and(is_enforced)
    }

    /// Why an operator would expect a rule that is never consulted to have an effect.
    fn why_surprising(&self, name: &str) -> Option<String> {
        if let Some((rule, attribute)) = name.split_once(':') {
            let is_served = |(operation, _): (&Operation, _)| {
                attributes_of(operation).into_iter().any(|served| is_within(attribute, served))
            };
            if self.judged_by(rule).any(is_served) {
                return Some(format!("is not enforced: {rule} has no rule for that attribute"));
            }
        }
        let is_near = |known: &&String| {
            known.len().abs_diff(name.len()) <= 1 && damerau_levenshtein(known, name) == 1
        };
        let intended = self.defaults.iter().find(is_near)?;
        Some(format!("is never consulted; did you mean {intended:?}?"))
    }

    /// Describes the checks of a rule that cannot mean what they say.
    fn faulty_checks(&self, rule: &Rule) -> Vec<String> {
        let undefined = rule.references().filter(|name| !self.rules.defines(name));
        let undefined = undefined.map(|name| format!("refers to {name:?}, which is not defined"));
        let attributes = rule.attributes().filter(|name| !self.attributes.contains(name));
        let attributes = attributes
            .map(|name| format!("reads {name:?}, which no resource has, so that check is false"));
        let credentials = rule
            .unknown_credentials()
            .map(|name| format!("asks for {name:?}, which no caller has, so that check is false"));
        undefined.chain(attributes).chain(credentials).unique().collect()
    }

    /// The routes that check `rule`, each with its policy.
    fn judged_by(&self, rule: &str) -> impl Iterator<Item = (&'a Operation, &'static Policy)> {
        let operations =
            self.operations.iter().filter(move |it| it.rule().as_deref() == Some(rule));
        operations.filter_map(|operation| Some((operation, operation.policy?)))
    }
}

fn attributes_of(operation: &Operation) -> Vec<&str> {
    let shapes = operation.request.iter().chain(&operation.reply);
    shapes.flat_map(|shape| shape.member_names()).collect()
}

/// Whether `attribute` is `outer`, or a member of it such as `fixed_ips:subnet_id`.
fn is_within(attribute: &str, outer: &str) -> bool {
    attribute.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}
