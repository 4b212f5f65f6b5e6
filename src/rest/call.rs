//! [`Call`], a request with all that its handler needs besides the Model, and [`View`], the Model
//! as the caller may see it.

use std::sync::Arc;

use serde_json::Value;

use super::{Error, Resource, Result, Shape, Translator};
use crate::config::Config;
use crate::model::{Hosts, Model, Standard};
use crate::policy::{Action, Caller, Ownership, Personas, Policy, Role};
use crate::types::Id;

#[derive(Clone)]
pub struct Call {
    pub caller: Arc<Caller>,
    pub config: Arc<Config>,
    pub hosts: Arc<Hosts>,
    /// The translator for the client's dialect, if that dialect is not Neutron's.
    pub translator: Option<&'static dyn Translator>,
    /// The base URL at which the client reaches the API server, with no trailing slash.
    pub origin: String,
    /// The values of the path's `{parameters}`, in order.
    pub path: Vec<String>,
    pub query: Vec<(String, String)>,
    pub body: Value,
    /// The revision that `If-Match` asks for.
    pub revision: Option<u64>,
}

impl Call {
    pub fn view<'a>(&'a self, model: &'a Model) -> View<'a> {
        View { model, call: self }
    }

    /// An internal call, made on behalf of this call but with an administrator's rights.
    pub fn elevated(&self, path: Vec<String>, body: Value) -> Self {
        Self {
            caller: Caller { roles: Role::ALL.into(), ..Caller::clone(&self.caller) }.into(),
            config: self.config.clone(),
            hosts: self.hosts.clone(),
            translator: self.translator,
            origin: self.origin.clone(),
            path,
            query: Vec::new(),
            body,
            revision: None,
        }
    }

    pub fn parameter(&self, index: usize) -> &str {
        self.path.get(index).map_or("", String::as_str)
    }

    /// Each value that the query gives for `name`.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let named = self.query.iter().filter(|(key, _)| key == name);
        named.map(|(_, value)| value.as_str()).collect()
    }

    /// A boolean query parameter. An ambiguous value is an error, because a guess could do harm.
    pub fn flag(&self, name: &str) -> Result<bool> {
        let texts = [self.values(name), self.values(&name.replace('_', "-"))].concat();
        let values = Shape::Bool.parse_all(name, &texts)?;
        if values.len() > 1 {
            return Err(Error::invalid(format!("{name} is both true and false")));
        }
        Ok(values.contains(&true.into()))
    }

    fn check_revision(&self, standard: &Standard) -> Result<()> {
        let current = standard.revision;
        match self.revision {
            Some(wanted) if wanted != u64::from(current) => Err(Error::new(
                412,
                "RevisionNumberConstraintFailed",
                format!("Constrained to {wanted}, but current revision is {current}"),
            )),
            _ => Ok(()),
        }
    }
}

/// The Model as one caller may see it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub model: &'a Model,
    pub call: &'a Call,
}

impl<'a> View<'a> {
    pub fn personas<R: Resource>(self, resource: &R) -> Personas {
        let caller = &self.call.caller;
        // Skip the ownership look-up for administrators: it adds nothing to their rights, and their
        // lists are the longest.
        caller.personas(if caller.has(Role::Admin) {
            Ownership::default()
        } else {
            resource.ownership(self)
        })
    }

    pub fn can_see<R: Resource>(self, resource: &R) -> bool {
        !resource.is_hidden() && R::POLICY.rule.allows(Action::Read, self.personas(resource))
    }

    /// The resource with this id. A resource that the caller may not see is reported as not found,
    /// so that ids reveal nothing.
    pub fn get<R: Resource>(self, id: Id<R>) -> Result<&'a R> {
        let resource = self.model.get(id).filter(|resource| self.can_see(*resource));
        resource.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// Like [`Self::get`], for an id as the client wrote it.
    pub fn find<R: Resource>(self, id: &str) -> Result<&'a R> {
        let alias = || self.call.translator?.alias(R::KIND, id, self).map(Id::new);
        let resource = R::parse_id(id).or_else(alias).and_then(|id| self.get(id).ok());
        resource.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// The resource that the path names, if the caller may take `action` on it and any `If-Match`
    /// revision is current.
    pub fn target<R: Resource>(self, action: Action) -> Result<&'a R> {
        self.authorize_at_revision(action, self.find(self.call.parameter(0))?)
    }

    pub(super) fn authorize_at_revision<R: Resource>(
        self,
        action: Action,
        resource: &'a R,
    ) -> Result<&'a R> {
        if action != Action::Read {
            self.authorize(action, resource)?;
            self.call.check_revision(resource.standard())?;
        }
        Ok(resource)
    }

    pub fn authorize<R: Resource>(self, action: Action, resource: &R) -> Result<()> {
        self.require(action, R::POLICY, resource.ownership(self))
    }

    /// Like [`Self::authorize`], for a resource that a cascade has reached. The error does not
    /// identify a resource that the caller may not see.
    pub fn authorize_dependent<R: Resource>(self, action: Action, resource: &R) -> Result<()> {
        if !self.can_see(resource) {
            let message = format!("A {} of another project depends on it.", R::KIND.name());
            return Err(Error::conflict("InUseByAnotherProject", message));
        }
        self.authorize(action, resource)
    }

    pub fn require(self, action: Action, policy: &Policy, ownership: Ownership<'_>) -> Result<()> {
        if policy.rule.allows(action, self.call.caller.personas(ownership)) {
            return Ok(());
        }
        Err(Error::forbidden(format_args!("{}_{}", action.verb(), policy.name)))
    }

    pub fn authorize_attribute<R: Resource>(
        self,
        action: Action,
        resource: &R,
        name: &str,
    ) -> Result<()> {
        let kind = R::POLICY.name;
        if R::POLICY.attribute(name).allows(action, self.personas(resource)) {
            return Ok(());
        }
        Err(Error::forbidden(format_args!("{}_{kind}:{name}", action.verb())))
    }
}
