//! The target of a rule: the resource that a call is about.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::types::Scalar;

pub trait Target {
    /// The project that owns the resource.
    fn project(&self) -> Option<&str>;

    /// The project that owns the resource's parent, if rules call that parent `parent`, as they
    /// call a port's parent `network`.
    fn parent_project(&self, parent: &str) -> Option<&str>;

    /// The value of an attribute, unless that value is a list or an object.
    fn attribute(&self, name: &str) -> Option<Scalar<'_>>;
}

/// A target of which only the project is known, such as a project's quota.
pub struct OfProject<'a>(pub &'a str);

impl OfProject<'_> {
    /// The target of a call that is about the whole cloud.
    pub const NONE: Self = Self("");
}

impl Target for OfProject<'_> {
    fn project(&self) -> Option<&str> {
        Some(self.0).filter(|project| !project.is_empty())
    }

    fn parent_project(&self, _: &str) -> Option<&str> {
        None
    }

    fn attribute(&self, _: &str) -> Option<Scalar<'_>> {
        None
    }
}

/// A target that is written out, with its parent's owner under a key like `network:project_id`.
impl Target for Map<String, Value> {
    fn project(&self) -> Option<&str> {
        self.get("project_id")?.as_str()
    }

    fn parent_project(&self, parent: &str) -> Option<&str> {
        self.get(&format!("{parent}:project_id"))?.as_str()
    }

    fn attribute(&self, name: &str) -> Option<Scalar<'_>> {
        scalar(self.get(name)?)
    }
}

pub fn scalar(value: &Value) -> Option<Scalar<'_>> {
    match value {
        Value::Null => Some(Scalar::Null),
        Value::Bool(flag) => Some((*flag).into()),
        Value::Number(number) => number.as_i64().map(Into::into),
        Value::String(text) => Some(text.into()),
        Value::Array(_) | Value::Object(_) => None,
    }
}

/// What a rule reads of its target.
#[derive(Debug, PartialEq)]
pub(super) enum Attribute {
    Project,
    ParentProject(String),
    Named(String),
}

impl Attribute {
    pub fn new(name: &str) -> Self {
        let is_project = |name| matches!(name, "project_id" | "tenant_id");
        // Very old rules write `network_tenant_id`, and Neutron still reads them.
        match name.split_once(':').or_else(|| name.split_once('_')) {
            _ if is_project(name) => Self::Project,
            Some((parent @ ("network" | "security_group" | "ext_parent"), attribute))
                if is_project(attribute) =>
            {
                Self::ParentProject(parent.into())
            }
            _ => Self::Named(name.into()),
        }
    }

    pub fn of<'t>(&self, target: &'t dyn Target) -> Option<Scalar<'t>> {
        match self {
            Self::Project => target.project().map(Into::into),
            Self::ParentProject(parent) => target.parent_project(parent).map(Into::into),
            Self::Named(name) => target.attribute(name),
        }
    }
}

/// A value as Python's `str` writes it, which is the form in which rules compare values.
pub(super) fn python_text(value: Scalar<'_>) -> Cow<'_, str> {
    match value {
        Scalar::Text(text) => text,
        Scalar::Null => "None".into(),
        Scalar::Bool(true) => "True".into(),
        Scalar::Bool(false) => "False".into(),
        other => serde_json::json!(other).to_string().trim_matches('"').to_owned().into(),
    }
}
