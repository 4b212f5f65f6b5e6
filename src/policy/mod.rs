//! Authorisation, as oslo.policy does it for Neutron.
//!
//! Each kind states its default rules in a [`Policy`], under Neutron's names. [`Rules`] lays the
//! site's rules over those and parses them once. A [`Caller`] reduces a rule to a [`Condition`],
//! which is all that is left to ask of a resource once the caller's roles are known. So a list
//! looks at roles once, and not once for each resource.
//!
//! No code outside this module asks about a role.

mod caller;
mod check;
mod condition;
mod declaration;
mod explain;
mod identity;
mod parser;
mod role;
mod rules;
mod target;
pub mod terms;
#[cfg(test)]
mod tests;

pub use caller::Caller;
pub use condition::Condition;
pub(crate) use declaration::rules;
pub use declaration::{Action, DefaultRule, Guard, Policy};
pub use identity::{Credential, Identity};
pub use role::Role;
pub use rules::{Error, Rule, Rules, former_name};
pub use target::{OfProject, Target, scalar};
