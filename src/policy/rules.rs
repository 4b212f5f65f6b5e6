//! The rules in force: the defaults, with the site's rules laid over them.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use super::check::Check;
use super::{Credential, DefaultRule, Policy, Role, parser, terms};
use crate::config::policy::{PolicyOptions, RuleText, SiteRule};

/// The most checks that one rule may stand for, with those of the rules that it refers to. A few
/// lines could otherwise make every request take hours.
const MAX_CHECKS: usize = 10_000;
/// The longest chain of rules that refer to one another.
const MAX_CHAIN: usize = 24;

/// A rule that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{origin}: rule {name:?}: {problem}")]
pub struct Error {
    origin: String,
    name: String,
    problem: String,
}

pub struct Rules {
    rules: HashMap<String, Rule>,
    /// For a name such as `get_port`, the attributes that have a rule under it.
    attributes: HashMap<String, Vec<String>>,
    /// The name of the rule that stands in for any rule that is not defined.
    default_rule: String,
    pub(super) enforces_new_defaults: bool,
    pub(super) enforces_scope: bool,
}

pub struct Rule {
    pub(super) check: Check,
    pub(super) text: String,
    /// The file and line of a site's rule. A default rule has none.
    pub location: Option<String>,
}

impl Rules {
    /// Parses the defaults of `policies` and the site's rules. Of two site rules with one name, the
    /// later wins.
    pub fn compile<'p>(
        policies: impl Iterator<Item = &'p Policy>,
        site: &[SiteRule],
        options: &PolicyOptions,
    ) -> Result<Self, Error> {
        let site = BTreeMap::from_iter(site.iter().map(|rule| (rule.name.as_str(), rule)));
        let mut rules = HashMap::new();
        for (&name, rule) in &site {
            rules.insert(name.to_owned(), Rule::of_site(rule)?);
        }
        let defaults = policies.flat_map(|policy| policy.rules);
        for default in defaults.chain(terms::PRIVILEGES).chain(terms::COMMON) {
            for &name in default.names.iter().filter(|name| !site.contains_key(*name)) {
                let renamed = former_name(name).and_then(|former| site.get(&*former));
                let rule = match renamed.map(|rule| Rule::of_site(rule)).transpose()? {
                    Some(rule) if rule.is_customised(name, default) => rule,
                    _ => Rule::of_default(name, default, options.enforce_new_defaults)?,
                };
                rules.insert(name.to_owned(), rule);
            }
        }
        let mut attributes: HashMap<_, Vec<_>> = HashMap::new();
        for (action, attribute) in rules.keys().filter_map(|name| name.split_once(':')) {
            attributes.entry(action.to_owned()).or_default().push(attribute.to_owned());
        }
        let compiled = Self {
            rules,
            attributes,
            default_rule: options.default_rule.clone(),
            enforces_new_defaults: options.enforce_new_defaults,
            enforces_scope: options.enforce_scope,
        };
        compiled.check_references().map(|()| compiled)
    }

    /// Rules that allow everything.
    pub(super) fn permissive() -> Arc<Self> {
        static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
            let allow = |name: &str| {
                (name.into(), Rule { check: Check::Always(true), text: "@".into(), location: None })
            };
            Arc::new(Rules {
                rules: ["default", "context_is_admin"].map(allow).into(),
                attributes: HashMap::new(),
                default_rule: "default".into(),
                enforces_new_defaults: true,
                enforces_scope: false,
            })
        });
        RULES.clone()
    }

    pub fn defines(&self, name: &str) -> bool {
        self.rules.contains_key(name)
    }

    /// The rules that come from the site's files, in order of name.
    pub fn of_site(&self) -> BTreeMap<&str, &Rule> {
        let rules = self.rules.iter().filter(|(_, rule)| rule.location.is_some());
        rules.map(|(name, rule)| (name.as_str(), rule)).collect()
    }

    /// The names that the engine looks up, whatever the kinds declare.
    pub fn common_names(&self) -> impl Iterator<Item = &str> {
        let names = terms::PRIVILEGES.iter().chain(terms::COMMON).flat_map(|rule| rule.names);
        names.copied().chain([self.default_rule.as_str()])
    }

    /// Whether a role is one of Keystone's defaults, or one that a rule names.
    pub fn knows(&self, role: &Role) -> bool {
        let names_it = |leaf: &Check| match leaf {
            Check::Credential(Credential::Roles, name) => {
                name.constant().is_none_or(|name| Role::from(name) == *role)
            }
            _ => false,
        };
        Role::DEFAULTS.contains(role)
            || self.rules.values().flat_map(|rule| rule.check.leaves()).any(names_it)
    }

    pub(super) fn attributes_under(&self, name: &str) -> &[String] {
        self.attributes.get(name).map_or(&[], Vec::as_slice)
    }

    /// The rule with this name, or else the default rule.
    pub(super) fn resolve(&self, name: &str) -> Option<&Rule> {
        self.rules.get(name).or_else(|| self.rules.get(&self.default_rule))
    }

    /// Like [`Self::resolve`], for the rules about the caller alone. Neutron judges those apart,
    /// with none of its other defaults. So a misspelt name there is false, and does not reach the
    /// rule `default`, which every caller would pass as the owner of the target.
    pub(super) fn resolve_for_privilege(&self, name: &str) -> Option<&Rule> {
        let find = |name: &str| {
            let is_privilege = || terms::PRIVILEGES.iter().any(|it| it.names.contains(&name));
            self.rules.get(name).filter(|rule| rule.location.is_some() || is_privilege())
        };
        find(name).or_else(|| find(&self.default_rule))
    }

    /// Refuses rules that refer to one another in a circle, or that stand for too many checks.
    fn check_references(&self) -> Result<(), Error> {
        let mut extents = HashMap::new();
        // The site's rules come first, so that the error has a line to name.
        let site = self.of_site().into_iter();
        for (name, rule) in site.chain(self.rules.iter().map(|(name, it)| (name.as_str(), it))) {
            self.measure(name, &mut Vec::new(), &mut extents).map_err(|problem| Error {
                origin: rule.origin().into(),
                name: name.into(),
                problem,
            })?;
        }
        Ok(())
    }

    /// The extent of the rule `name`, which the rules in `chain` have led to.
    fn measure<'r>(
        &'r self,
        name: &'r str,
        chain: &mut Vec<&'r str>,
        known: &mut HashMap<&'r str, Extent>,
    ) -> Result<Extent, String> {
        let too_long = || format!("it leads through more than {MAX_CHAIN} rules");
        match known.get(name) {
            Some(&extent) => return Ok(extent),
            None if chain.contains(&name) => {
                return Err(format!("it leads in a circle: {} -> {name}", chain.join(" -> ")));
            }
            None if chain.len() == MAX_CHAIN => return Err(too_long()),
            None => {}
        }
        let Some(Rule { check, .. }) = self.resolve(name) else { return Ok(Extent::default()) };
        let mut extent = Extent { checks: check.leaves().len(), chain: 1 };
        chain.push(name);
        for reference in check.references() {
            let further = self.measure(reference, chain, known)?;
            extent.checks += further.checks;
            extent.chain = extent.chain.max(further.chain + 1);
        }
        chain.pop();
        known.insert(name, extent);
        match () {
            () if extent.chain > MAX_CHAIN => Err(too_long()),
            () if extent.checks > MAX_CHECKS => {
                Err(format!("it stands for more than {MAX_CHECKS} checks"))
            }
            () => Ok(extent),
        }
    }
}

/// How many checks a rule stands for, and the length of its longest chain of references.
#[derive(Clone, Copy, Default)]
struct Extent {
    checks: usize,
    chain: usize,
}

impl Rule {
    fn of_site(SiteRule { name, text, location }: &SiteRule) -> Result<Self, Error> {
        let (parsed, text) = match text {
            RuleText::Expression(text) => (parser::parse(text), text.clone()),
            RuleText::Lists(lists) => (parser::parse_lists(lists), format!("{lists:?}")),
        };
        let error = |problem| Error { origin: location.clone(), name: name.clone(), problem };
        Ok(Self { check: parsed.map_err(error)?, text, location: Some(location.clone()) })
    }

    fn of_default(name: &str, default: &DefaultRule, is_only_new: bool) -> Result<Self, Error> {
        let old = if is_only_new { &[] } else { default.old_alternatives };
        let text = [default.alternatives, old].concat().join(" or ");
        let error = |problem| Error { origin: "default".into(), name: name.into(), problem };
        Ok(Self { check: parser::parse(&text).map_err(error)?, text, location: None })
    }

    /// Whether a site's rule under the former name of `name` says something of its own. If it only
    /// repeats the old default, or refers to the new name, then the new default applies.
    fn is_customised(&self, name: &str, default: &DefaultRule) -> bool {
        let old = Some(default.old_alternatives).filter(|old| !old.is_empty());
        let usual = [old.unwrap_or(default.alternatives).join(" or "), format!("rule:{name}")];
        usual.iter().all(|text| parser::parse(text).is_ok_and(|check| check != self.check))
    }

    /// The rule's file and line, or the word `default`.
    pub fn origin(&self) -> &str {
        self.location.as_deref().unwrap_or("default")
    }

    /// The names of the rules that this rule refers to.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        self.check.references()
    }

    /// The names of the target's attributes that the rule reads.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.check.attributes()
    }

    /// The credentials that the rule asks about and that no caller has.
    pub fn unknown_credentials(&self) -> impl Iterator<Item = &str> {
        self.check.leaves().into_iter().filter_map(|leaf| match leaf {
            Check::UnknownCredential(name) => Some(name.as_str()),
            _ => None,
        })
    }
}

/// The name of a rule about tags in older releases of Neutron: `get_ports_tags` for `get_port:tags`.
pub fn former_name(name: &str) -> Option<String> {
    let action = name.strip_suffix(":tags")?;
    Some(match action.strip_suffix('y') {
        Some(stem) => format!("{stem}ies_tags"),
        None => format!("{action}s_tags"),
    })
}
