//! The types and the macro with which each kind states Neutron's default policy for itself.

use super::Personas;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Read,
    Create,
    Update,
    Delete,
}

impl Action {
    /// The word for the action in the names of Neutron's rules, such as `get_port`.
    pub fn verb(self) -> &'static str {
        ["get", "create", "update", "delete"][self as usize]
    }
}

/// The personas that may take each [`Action`], in the order of that enum.
#[derive(Clone, Copy)]
pub struct Rule(pub [Personas; 4]);

impl Rule {
    pub fn allows(self, action: Action, caller: Personas) -> bool {
        self.0[action as usize].intersects(caller)
    }
}

/// The rules for one kind of resource, or for one group of calls. Write it with [`policy!`].
pub struct Policy {
    /// The name in Neutron's rules, such as `port` in `get_port`.
    pub name: &'static str,
    pub rule: Rule,
    /// The rules of single attributes. Each applies on top of `rule` whenever the attribute is
    /// shown, updated, or created with a value other than its default. A name of the form
    /// `attribute:case` covers only some values, and the kind's own code checks that rule.
    pub attributes: &'static [(&'static str, Rule)],
}

impl Policy {
    /// The rule of one attribute, which applies on top of the resource's rule.
    pub fn attribute(&self, name: &str) -> Rule {
        let row = self.attributes.iter().find(|(attribute, _)| *attribute == name);
        row.map_or(Rule([Personas::ANYONE; 4]), |(_, rule)| *rule)
    }
}

/// Builds a [`Policy`]. To take an action, a caller must be one of the [`Personas`] in its list.
macro_rules! policy {
    ($name:literal: $($action:ident $personas:tt)+;
        $(attribute $attribute:literal: $($its_action:ident $its_personas:tt)+;)*
    ) => {
        $crate::policy::Policy {
            name: $name,
            rule: $crate::policy::policy!(@rule $($action $personas)+),
            attributes: &[$(
                ($attribute, $crate::policy::policy!(@rule $($its_action $its_personas)+))
            ),*],
        }
    };
    (@rule read $read:tt create $create:tt update $update:tt delete $delete:tt) => {
        $crate::policy::Rule([
            $crate::policy::policy!(@any_of $read),
            $crate::policy::policy!(@any_of $create),
            $crate::policy::policy!(@any_of $update),
            $crate::policy::policy!(@any_of $delete),
        ])
    };
    (@any_of [$($persona:ident)*]) => {
        $crate::policy::Personas::empty()$(.union($crate::policy::Personas::$persona))*
    };
}

pub(crate) use policy;
