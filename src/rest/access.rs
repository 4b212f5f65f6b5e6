//! What a caller may see and do.
//!
//! As in Neutron, two things must hold. A resource must be in the caller's *scope*: the caller's
//! project owns it or its parent, or it is shared with that project. No rule widens the scope,
//! except those that make a caller an administrator, a service or an auditor. Within the scope, the
//! rules decide.

use super::{Error, Fields, Input, Owner, Resource, Result, Shape, View};
use crate::policy::{Action, Condition, OfProject, Policy, Target};
use crate::types::{Id, Scalar};

/// A resource as the target of a rule.
pub struct ResourceTarget<'a, R: 'static> {
    resource: &'a R,
    view: View<'a>,
    fields: &'static Fields<R>,
    /// The attributes that a write gives. Rules see these in place of the stored ones.
    input: Option<&'a Input>,
    is_new: bool,
}

impl<'a, R: Resource> ResourceTarget<'a, R> {
    pub(super) fn new(resource: &'a R, fields: &'static Fields<R>, view: View<'a>) -> Self {
        Self { resource, view, fields, input: None, is_new: false }
    }

    pub(super) fn written(self, action: Action, input: &'a Input) -> Self {
        Self { input: Some(input), is_new: action == Action::Create, ..self }
    }
}

impl<R: Resource> Target for ResourceTarget<'_, R> {
    fn project(&self) -> Option<&str> {
        match R::OWNER {
            Owner::Parent => self.resource.parent_project(self.view.model),
            Owner::Cloud if !self.is_new => None,
            Owner::Cloud | Owner::Project => Some(self.resource.standard().project.as_str()),
        }
        .filter(|project| !project.is_empty())
    }

    fn parent_project(&self, parent: &str) -> Option<&str> {
        (R::PARENT == Some(parent)).then(|| self.resource.parent_project(self.view.model))?
    }

    fn attribute(&self, name: &str) -> Option<Scalar<'_>> {
        match (self.input.and_then(|input| input.values().get(name)), self.fields.get(name)) {
            (Some(given), _) => crate::policy::scalar(given),
            (None, Some(field)) => Some(field.scalar(self.resource, self.view)),
            (None, None) => (name == "shared").then(|| self.resource.is_shared(self.view).into()),
        }
    }
}

/// Finding resources.
impl<'a> View<'a> {
    pub fn is_in_scope<R: Resource>(self, resource: &R) -> bool {
        let caller = &self.call.caller;
        let is_own = |project: &str| !project.is_empty() && project == caller.project;
        !resource.is_hidden()
            && (R::OWNER == Owner::Cloud
                || caller.sees_all_projects()
                || R::OWNER == Owner::Project && is_own(&resource.standard().project)
                || resource.parent_project(self.model).is_some_and(is_own)
                || R::CAN_BE_PUBLIC && resource.is_public(self))
    }

    /// Whether the caller may be shown the resource.
    pub fn can_see<R: Resource>(self, resource: &R) -> bool {
        self.is_in_scope(resource) && self.allows(&resource.policy().rule(Action::Read), resource)
    }

    /// Whether the caller may be shown one attribute of a resource that the caller can see.
    pub fn can_read<R: Resource>(self, resource: &R, attribute: &str) -> bool {
        self.satisfies(&self.read_condition(resource.policy(), attribute), resource, R::fields())
    }

    /// The resource with this id, for a request that refers to it. A resource outside the caller's
    /// scope is reported as not found, so that ids reveal nothing.
    pub fn get<R: Resource>(self, id: Id<R>) -> Result<&'a R> {
        let resource = self.model.get(id).filter(|resource| self.is_in_scope(*resource));
        resource.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// Like [`Self::get`], for an id as the client wrote it.
    pub fn find<R: Resource>(self, id: &str) -> Result<&'a R> {
        let alias = || self.call.translator?.alias(R::KIND, id, self).map(Id::new);
        let resource = R::parse_id(id).or_else(alias).and_then(|id| self.get(id).ok());
        resource.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// Like [`Self::get`], for a resource that the caller is to be shown.
    pub fn get_visible<R: Resource>(self, id: Id<R>) -> Result<&'a R> {
        let resource = self.model.get(id).filter(|resource| self.can_see(*resource));
        resource.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// Like [`Self::find`], for a resource that the caller is to be shown.
    pub fn find_visible<R: Resource>(self, id: &str) -> Result<&'a R> {
        let resource = self.find(id).ok().filter(|resource| self.can_see(*resource));
        resource.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// The resource that the path names, for a write such as `add_router_interface`. The caller
    /// must see it and pass `rule`, and any `If-Match` revision must be current.
    pub fn act_on<R: Resource>(self, rule: &str) -> Result<&'a R> {
        let resource: &R = self.find_visible(self.call.parameter(0))?;
        self.authorize(rule, resource)?;
        self.call.check_revision(resource.standard()).map(|()| resource)
    }
}

/// Asking the rules.
impl<'a> View<'a> {
    pub fn allows<R: Resource>(self, rule: &str, resource: &R) -> bool {
        self.satisfies(&self.call.caller.condition(rule), resource, R::fields())
    }

    pub fn authorize<R: Resource>(self, rule: &str, resource: &R) -> Result<()> {
        self.require(rule, &ResourceTarget::new(resource, R::fields(), self))
    }

    /// Like [`Self::authorize`], for a target that is not a stored resource.
    pub fn require(self, rule: &str, target: &dyn Target) -> Result<()> {
        self.call.caller.allows(rule, target).then_some(()).ok_or_else(|| Error::forbidden(rule))
    }

    /// Like [`Self::authorize`], for a resource that a cascade has reached. The error does not
    /// identify a resource that the caller may not see.
    pub fn authorize_dependent<R: Resource>(self, rule: &str, resource: &R) -> Result<()> {
        match self.authorize(rule, resource) {
            Ok(()) if self.is_in_scope(resource) => Ok(()),
            Err(error) if self.can_see(resource) => Err(error),
            _ => {
                let message = format!("A {} of another project depends on it.", R::KIND.name());
                Err(Error::conflict("InUseByAnotherProject", message))
            }
        }
    }

    /// The project that a list is about, if the caller can see its resources and passes `rules` there.
    pub fn listed_project(self, rules: &[&str]) -> Option<&'a str> {
        let caller = &self.call.caller;
        let first = |name| self.call.values(name).first().copied();
        let project = first("project_id").or(first("tenant_id")).unwrap_or(&caller.project);
        let is_allowed = (project == caller.project || caller.sees_all_projects())
            && rules.iter().all(|rule| caller.allows(rule, &OfProject(project)));
        let is_valid = !project.is_empty() && Shape::TEXT.check(&project.into()).is_ok();
        (is_allowed && is_valid).then_some(project)
    }

    /// Checks the rules of the attributes that a write under `rule` gives.
    pub fn authorize_input<R: Resource>(
        self,
        rule: &str,
        resource: &R,
        input: &Input,
    ) -> Result<()> {
        let target = ResourceTarget::new(resource, R::fields(), self);
        let rules = resource.policy().attribute_rules(rule, input.values());
        rules.iter().try_for_each(|rule| self.require(rule, &target))
    }

    /// The condition on which the caller may read an attribute.
    pub(super) fn read_condition(self, policy: &Policy, attribute: &str) -> Condition {
        let rule = format!("{}:{attribute}", policy.rule(Action::Read));
        self.call.caller.optional_condition(&rule)
    }

    #[inline]
    pub(super) fn satisfies<R: Resource>(
        self,
        condition: &Condition,
        resource: &R,
        fields: &'static Fields<R>,
    ) -> bool {
        match condition.verdict() {
            Some(verdict) => verdict,
            None => condition.holds(&ResourceTarget::new(resource, fields, self)),
        }
    }
}
