//! [`Call`], a request with all that its handler needs besides the Model, and [`View`], the Model
//! as the caller may see it.

use std::sync::Arc;

use serde_json::Value;

use super::{Error, Result, Shape, Translator};
use crate::config::Config;
use crate::model::{Hosts, Model, Standard};
use crate::policy::Caller;
use crate::types::OvnFeature;

#[derive(Clone)]
pub struct Call {
    pub caller: Arc<Caller>,
    pub config: Arc<Config>,
    pub hosts: Arc<Hosts>,
    /// Whether changes are held up on their way to the hosts, which may then differ from the Model.
    pub is_ovn_behind: bool,
    /// The features that this site's OVN is too old for.
    pub ovn_lacks: Arc<[OvnFeature]>,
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

    /// An internal call, made on behalf of this call but with no rule to obey.
    pub fn elevated(&self, path: Vec<String>, body: Value) -> Self {
        Self {
            caller: self.caller.elevated().into(),
            config: self.config.clone(),
            hosts: self.hosts.clone(),
            is_ovn_behind: self.is_ovn_behind,
            ovn_lacks: self.ovn_lacks.clone(),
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

    /// Refuses a write whose `If-Match` revision is not current.
    pub(super) fn check_revision(&self, standard: &Standard) -> Result<()> {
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

/// The Model as one caller may see it. Its methods are in `access.rs`.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub model: &'a Model,
    pub call: &'a Call,
}
