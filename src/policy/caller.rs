//! A user together with the rules that judge the user's request.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use super::check::{Check, Template};
use super::condition::Term;
use super::rules::Rule;
use super::target::{Attribute, python_text};
use super::{Condition, Credential, Identity, Role, Rules, Target};
use crate::types::Scalar;

/// The user behind a request. One set of rules judges the whole of a request, even if the rules are
/// reloaded meanwhile.
#[derive(Clone)]
pub struct Caller {
    identity: Identity,
    rules: Arc<Rules>,
    privileges: Privileges,
}

/// The verdicts of the rules that are about the caller alone, such as `context_is_admin`.
#[derive(Clone, Copy, Default)]
struct Privileges {
    is_admin: bool,
    is_service: bool,
    has_global_access: bool,
    can_set_project: bool,
}

/// Finds the rule that a name stands for.
type Resolver = for<'r> fn(&'r Rules, &str) -> Option<&'r Rule>;

impl Deref for Caller {
    type Target = Identity;

    fn deref(&self) -> &Identity {
        &self.identity
    }
}

impl Caller {
    pub fn new(identity: Identity, rules: Arc<Rules>) -> Self {
        let mut caller = Self { identity, rules, privileges: Privileges::default() };
        if caller.has_valid_scope() {
            caller.privileges.is_admin = caller.has_privilege("context_is_admin");
            caller.privileges = Privileges {
                is_service: caller.has_privilege("service_api")
                    || caller.has_privilege("context_is_advsvc"),
                has_global_access: caller.has_privilege("context_with_global_access"),
                can_set_project: caller.has_privilege("context_can_set_project_id"),
                ..caller.privileges
            };
        }
        caller
    }

    /// A caller whom no rule restricts.
    #[cfg(any(test, fuzzing))]
    pub fn unrestricted() -> Self {
        Self::new(Identity::administrator(), Rules::permissive())
    }

    /// The same user with no rule to obey, for the steps that the server takes on a user's behalf.
    pub fn elevated(&self) -> Self {
        Self::new(self.identity.clone(), Rules::permissive())
    }

    /// The same user under `rules`, or `None` if those rules already judge this caller.
    pub fn under(&self, rules: Arc<Rules>) -> Option<Self> {
        (!Arc::ptr_eq(&rules, &self.rules)).then(|| Self::new(self.identity.clone(), rules))
    }

    /// Whether the rule `context_is_admin` holds.
    pub fn is_admin(&self) -> bool {
        self.privileges.is_admin
    }

    /// Whether the caller is an administrator or a service.
    pub fn acts_for_others(&self) -> bool {
        self.privileges.is_admin || self.privileges.is_service
    }

    /// Whether the caller may name another project as the owner of a new resource.
    pub fn can_set_project(&self) -> bool {
        self.acts_for_others() || self.privileges.can_set_project
    }

    /// Whether the resources of every project are in the caller's scope. For any other caller, no
    /// rule can reveal a resource that another project has not shared.
    pub fn sees_all_projects(&self) -> bool {
        self.acts_for_others() || self.privileges.has_global_access
    }

    pub fn allows(&self, rule: &str, target: &dyn Target) -> bool {
        self.condition(rule).holds(target)
    }

    /// What a rule asks of its target. A rule that is not defined stands for the default rule.
    pub fn condition(&self, rule: &str) -> Condition {
        match self.overriding_verdict() {
            Some((verdict, _)) => Condition::always(verdict),
            None => Condition(self.reduce_rule(rule, Rules::resolve)),
        }
    }

    /// The attributes that have a rule under `rule`, as `binding:host_id` has under `get_port`.
    pub fn ruled_attributes(&self, rule: &str) -> Vec<&str> {
        self.rules.attributes_under(rule).iter().map(String::as_str).collect()
    }

    /// The condition of a rule that need not be defined, and that then allows everyone.
    pub fn optional_condition(&self, rule: &str) -> Condition {
        if self.rules.defines(rule) { self.condition(rule) } else { Condition::always(true) }
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The verdict that this caller gets whatever a rule says, and the reason for it.
    pub(super) fn overriding_verdict(&self) -> Option<(bool, &'static str)> {
        if !self.has_valid_scope() {
            return Some((false, "the token is not scoped to a project, and enforce_scope is on"));
        }
        let is_exempt = self.is_admin() && !self.rules.enforces_new_defaults;
        is_exempt.then_some((true, "context_is_admin holds, and enforce_new_defaults is off"))
    }

    fn has_valid_scope(&self) -> bool {
        !self.project.is_empty() || !self.rules.enforces_scope
    }

    /// As in Neutron, the target of a rule about the caller is the caller's own credentials.
    fn has_privilege(&self, rule: &str) -> bool {
        Condition(self.reduce_rule(rule, Rules::resolve_for_privilege)).holds(self)
    }

    fn reduce_rule(&self, name: &str, resolve: Resolver) -> Term {
        let rule = resolve(&self.rules, name);
        rule.map_or(Term::Always(false), |rule| self.reduce(&rule.check, resolve))
    }

    /// Replaces each check that is about the caller alone with its verdict.
    fn reduce(&self, check: &Check, resolve: Resolver) -> Term {
        match check {
            Check::Always(verdict) => Term::Always(*verdict),
            Check::Not(inner) => self.reduce(inner, resolve).negated(),
            Check::All(checks) => Term::all(checks.iter().map(|it| self.reduce(it, resolve))),
            Check::Any(checks) => Term::any(checks.iter().map(|it| self.reduce(it, resolve))),
            Check::Rule(name) => self.reduce_rule(name, resolve),
            Check::Credential(Credential::Roles, name) => names_role(name, &self.roles),
            Check::Credential(Credential::ServiceRoles, name) => {
                names_role(name, &self.service_roles)
            }
            Check::Credential(Credential::ProjectId, value)
                if value.sole_attribute() == Some(&Attribute::Project) =>
            {
                Term::OwnedBy(self.project.clone())
            }
            Check::Credential(credential, value) => {
                equals(value, &python_text(self.credential(*credential)))
            }
            Check::UnknownCredential(_) => Term::Always(false),
            Check::Literal(literal, value) => equals(value, literal),
            Check::Field(field) => Term::Field(field.clone()),
        }
    }

    fn credential(&self, credential: Credential) -> Scalar<'_> {
        match (credential, self.details.get(&credential)) {
            (Credential::UserId, _) => (&self.user).into(),
            (Credential::ProjectId, _) => Target::project(self).into(),
            (Credential::IsAdmin, _) => self.is_admin().into(),
            (Credential::HasGlobalAccess, _) => {
                (self.is_admin() || self.privileges.has_global_access).into()
            }
            (Credential::CanSetProjectId, _) => self.can_set_project().into(),
            // Keystone says nothing of this unless the site has named an admin project.
            (Credential::IsAdminProject, None) => true.into(),
            (_, detail) => detail.into(),
        }
    }
}

impl Target for Caller {
    fn project(&self) -> Option<&str> {
        Some(self.project.as_str()).filter(|project| !project.is_empty())
    }

    fn parent_project(&self, _: &str) -> Option<&str> {
        None
    }

    fn attribute(&self, name: &str) -> Option<Scalar<'_>> {
        Some(self.credential(name.parse().ok()?))
    }
}

fn equals(template: &Arc<Template>, text: &str) -> Term {
    match template.constant() {
        Some(constant) => Term::Always(constant == text),
        None => Term::Equals(template.clone(), text.into()),
    }
}

fn names_role(template: &Arc<Template>, roles: &BTreeSet<Role>) -> Term {
    match template.constant() {
        Some(name) => Term::Always(roles.contains(&name.into())),
        None => Term::NamesRole(template.clone(), roles.iter().map(Role::to_string).collect()),
    }
}
