//! A parsed rule, and the single checks that it is made of, such as `role:admin`.

use std::borrow::Cow;
use std::sync::Arc;

use regex::Regex;

use super::target::{Attribute, python_text};
use super::{Credential, Target};
use crate::types::Scalar;

#[derive(Debug, PartialEq)]
pub enum Check {
    /// `@` and `!`.
    Always(bool),
    Not(Box<Check>),
    All(Vec<Check>),
    Any(Vec<Check>),
    /// `rule:NAME`.
    Rule(String),
    /// `role:member` and `project_id:%(project_id)s`: a credential of the caller has this value.
    Credential(Credential, Arc<Template>),
    /// A credential that Neutron's callers never have, so that the check is always false.
    UnknownCredential(String),
    /// `'vlan':%(network_type)s` and `True:%(shared)s`.
    Literal(String, Arc<Template>),
    /// `field:networks:shared=True`.
    Field(Arc<FieldCheck>),
}

impl Check {
    /// Parses one check, which has no `and`, `or` or `not`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (kind, value) = match text {
            "@" => return Ok(Self::Always(true)),
            "!" => return Ok(Self::Always(false)),
            _ => text
                .split_once(':')
                .ok_or_else(|| format!("{text:?} is not a check, such as role:admin"))?,
        };
        let template = || Template::parse(value).map(Arc::new);
        Ok(match (kind, literal(kind), kind.parse()) {
            // The URL is left out of the message, because it may hold a password.
            ("http" | "https", ..) => {
                return Err(format!("{kind}: checks, which ask another server, are not supported"));
            }
            ("rule", ..) => Self::Rule(value.into()),
            ("field", ..) => Self::Field(FieldCheck::parse(value)?.into()),
            (_, Some(literal), _) => Self::Literal(literal.into(), template()?),
            (.., Ok(credential)) => Self::Credential(credential, template()?),
            _ => Self::UnknownCredential(kind.into()),
        })
    }

    /// The single checks in this one, in the order in which they were written.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => inner.leaves(),
            Self::All(checks) | Self::Any(checks) => checks.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// The names of the rules that this check refers to.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        self.leaves().into_iter().filter_map(|leaf| match leaf {
            Self::Rule(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The names of the target's attributes that this check reads, apart from its owners.
    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        let read = self.leaves().into_iter().flat_map(|leaf| match leaf {
            Self::Credential(_, template) | Self::Literal(_, template) => {
                template.attributes.iter().map(|(attribute, _)| attribute).collect()
            }
            Self::Field(field) => vec![&field.attribute],
            _ => Vec::new(),
        });
        read.filter_map(|attribute| match attribute {
            Attribute::Named(name) => Some(name.as_str()),
            Attribute::Project | Attribute::ParentProject(_) => None,
        })
    }
}

/// The value of a Python literal: a quoted string, a whole number, `True`, `False` or `None`.
fn literal(text: &str) -> Option<&str> {
    let between = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let is_bare = matches!(text, "True" | "False" | "None") || text.parse::<i64>().is_ok();
    between('\'').or_else(|| between('"')).or(is_bare.then_some(text))
}

/// Text in which each `%(name)s` stands for an attribute of the target.
#[derive(Debug, Default, PartialEq)]
pub struct Template {
    start: String,
    /// Each attribute, with the text that follows it.
    attributes: Vec<(Attribute, String)>,
}

impl Template {
    fn parse(text: &str) -> Result<Self, String> {
        let (mut template, mut rest) = (Self::default(), text);
        while let Some((before, after)) = rest.split_once('%') {
            template.push(before);
            if let Some(after) = after.strip_prefix('%') {
                template.push("%");
                rest = after;
                continue;
            }
            let reference = after.strip_prefix('(').and_then(|it| it.split_once(")s"));
            let (name, after) =
                reference.ok_or_else(|| format!("a % in {text:?} is neither %(name)s nor %%"))?;
            template.attributes.push((Attribute::new(name), String::new()));
            rest = after;
        }
        template.push(rest);
        Ok(template)
    }

    fn push(&mut self, text: &str) {
        self.attributes.last_mut().map_or(&mut self.start, |(_, after)| after).push_str(text);
    }

    /// The text, if it is the same for every target.
    pub fn constant(&self) -> Option<&str> {
        self.attributes.is_empty().then_some(&self.start)
    }

    /// The attribute, if the template consists of just one.
    pub fn sole_attribute(&self) -> Option<&Attribute> {
        match &self.attributes[..] {
            [(attribute, after)] if self.start.is_empty() && after.is_empty() => Some(attribute),
            _ => None,
        }
    }

    /// The text for one target, or `None` if the target lacks one of the attributes.
    pub fn render<'t>(&self, target: &'t dyn Target) -> Option<Cow<'t, str>> {
        if let Some(attribute) = self.sole_attribute() {
            return attribute.of(target).map(python_text);
        }
        let mut text = self.start.clone();
        for (attribute, after) in &self.attributes {
            text.extend([&*python_text(attribute.of(target)?), after]);
        }
        Some(text.into())
    }
}

/// `field:RESOURCE:ATTRIBUTE=VALUE`. A value that starts with `~` is a regular expression.
#[derive(Debug)]
pub struct FieldCheck {
    /// Whether RESOURCE is a collection's name, such as `ports`. Only then does Neutron find out
    /// the attribute's type, without which VALUE equals no number and no boolean.
    is_typed: bool,
    attribute: Attribute,
    value: String,
    pattern: Option<Regex>,
}

impl FieldCheck {
    fn parse(text: &str) -> Result<Self, String> {
        let parts = text.split_once(':').and_then(|(it, rest)| Some((it, rest.split_once('=')?)));
        let (resource, (attribute, value)) =
            parts.ok_or_else(|| format!("field:{text} is not field:RESOURCE:ATTRIBUTE=VALUE"))?;
        let compile = |pattern: &str| {
            // The pattern must be valid alone too, or it could close the group that anchors it.
            Regex::new(pattern)
                .and_then(|_| Regex::new(&format!(r"\A(?:{pattern})")))
                .map_err(|error| format!("the pattern {pattern:?} is not supported: {error}"))
        };
        Ok(Self {
            is_typed: resource.ends_with('s'),
            attribute: Attribute::new(attribute),
            value: value.into(),
            pattern: value.strip_prefix('~').map(compile).transpose()?,
        })
    }

    pub fn holds(&self, target: &dyn Target) -> bool {
        match (self.attribute.of(target), &self.pattern) {
            (None | Some(Scalar::Null), _) => false,
            (Some(value), Some(pattern)) => pattern.is_match(&python_text(value)),
            (Some(Scalar::Bool(flag)), None) => self.is_typed && boolean(&self.value) == Some(flag),
            (Some(Scalar::Int(number)), None) => self.is_typed && self.value.parse() == Ok(number),
            (Some(value), None) => python_text(value) == self.value,
        }
    }
}

impl PartialEq for FieldCheck {
    fn eq(&self, other: &Self) -> bool {
        (self.is_typed, &self.attribute, &self.value)
            == (other.is_typed, &other.attribute, &other.value)
    }
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}
