//! How a kind states its default rules.

use itertools::Itertools;
use serde_json::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Read,
    Create,
    Update,
    Delete,
}

/// The default rules of one kind of resource, or of one group of calls.
pub struct Policy {
    /// What metrics call the resource.
    pub name: &'static str,
    /// What Neutron's rules call the resource, such as `port` in `get_port`.
    pub resource: &'static str,
    pub guards: &'static [Guard],
    /// Write these with [`rules!`].
    pub rules: &'static [DefaultRule],
}

impl Policy {
    /// A policy with no guards, for a resource that metrics and rules know by the same name.
    pub const fn new(name: &'static str, rules: &'static [DefaultRule]) -> Self {
        Self { name, resource: name, guards: &[], rules }
    }

    /// Sets what Neutron's rules call the resource.
    pub const fn known_as(self, resource: &'static str) -> Self {
        Self { resource, ..self }
    }

    pub const fn guarding(self, guards: &'static [Guard]) -> Self {
        Self { guards, ..self }
    }

    /// The name of the rule for an action, such as `get_port`.
    pub fn rule(&self, action: Action) -> String {
        [["get_", "create_", "update_", "delete_"][action as usize], self.resource].concat()
    }

    pub fn defines(&self, name: &str) -> bool {
        self.rules.iter().any(|rule| rule.names.contains(&name))
    }

    /// The rules that a write under `rule` must also pass, because of the attributes that it gives.
    pub fn attribute_rules(&self, rule: &str, given: &Map<String, Value>) -> Vec<String> {
        let mut rules = Vec::new();
        for guard in self.guards {
            let Some(value) = given.get(guard.attribute) else { continue };
            let is_exempt = guard.ignores_null && value.is_null()
                || rule.starts_with("create_") && guard.is_default(value);
            if !is_exempt {
                let own = format!("{rule}:{}", guard.attribute);
                rules.push(own.clone());
                rules.extend(guard.members(value).map(|member| format!("{own}:{member}")));
            }
        }
        rules
    }

    /// Whether a write can be asked to pass a rule that ends in `attribute`, which may name a
    /// member too, as `fixed_ips:subnet_id` does.
    pub fn is_guarded(&self, attribute: &str) -> bool {
        self.guards.iter().any(|guard| match attribute.strip_prefix(guard.attribute) {
            Some(rest) => rest.is_empty() || guard.has_members && rest.starts_with(':'),
            None => false,
        })
    }
}

/// An attribute that a write may give only if a rule of its own allows that, as
/// `create_network:shared` does. These are the attributes that Neutron marks `enforce_policy`. If
/// no such rule is defined, the default rule decides.
pub struct Guard {
    attribute: &'static str,
    /// The JSON of the value that a create may give without passing the rule.
    default: Option<&'static str>,
    ignores_null: bool,
    has_members: bool,
    /// A member that counts as not given if it is null or an empty list.
    optional_list: Option<&'static str>,
}

impl Guard {
    pub const fn on(attribute: &'static str) -> Self {
        Self {
            attribute,
            default: None,
            ignores_null: false,
            has_members: false,
            optional_list: None,
        }
    }

    /// Lets a create give this JSON value without passing the rule.
    pub const fn unless(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    /// Lets an update, as well as a create, give null without passing the rule.
    pub const fn ignoring_null(self) -> Self {
        Self { ignores_null: true, ..self }
    }

    /// Gives each member of the attribute's objects a rule too, as in
    /// `create_port:fixed_ips:ip_address`.
    pub const fn with_members(self) -> Self {
        Self { has_members: true, ..self }
    }

    /// Takes a member as not given if it is null or an empty list.
    pub const fn ignoring_empty(self, member: &'static str) -> Self {
        Self { optional_list: Some(member), ..self }
    }

    fn is_default(&self, value: &Value) -> bool {
        self.default.is_some_and(|json| json.parse::<Value>().is_ok_and(|it| it == *value))
    }

    fn members<'v>(&self, value: &'v Value) -> impl Iterator<Item = &'v String> {
        let objects = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let is_given = |(name, value): &(&String, &Value)| {
            let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
            self.has_members && !(is_empty && self.optional_list == Some(name))
        };
        let members = objects.iter().filter_map(Value::as_object).flatten();
        members.filter(is_given).map(|(name, _)| name).unique()
    }
}

/// The default of one or more rules.
pub struct DefaultRule {
    pub names: &'static [&'static str],
    /// Checks in oslo.policy's language, of which one must hold.
    pub alternatives: &'static [&'static str],
    /// The alternatives from before Neutron had the roles reader, member and manager. They also
    /// suffice if `enforce_new_defaults` is off.
    pub old_alternatives: &'static [&'static str],
}

/// Lists default rules. Each line has the rules' names, the alternatives that pass them, and
/// perhaps the old alternatives. An alternative is a constant of [`terms`](super::terms), or a
/// check's text.
///
/// ```text
/// "update_router" | "delete_router": [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
/// ```
macro_rules! rules {
    ($($($name:literal)|+: [$($new:expr),+] $(was [$($old:expr),+])?;)*) => {{
        #[allow(unused_imports, reason = "some lists of rules use no constant of `terms`")]
        use $crate::policy::terms::*;
        &[$($crate::policy::DefaultRule {
            names: &[$($name),+],
            alternatives: &[$($new),+],
            old_alternatives: &[$($($old),+)?],
        }),*]
    }};
}

pub(crate) use rules;
