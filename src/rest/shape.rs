//! [`Shape`], the form of a JSON value. The same description checks a request, parses a filter and
//! produces the OpenAPI schema.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::net::IpAddr;

use serde_json::{Map, Value};
use uuid::Uuid;

use super::Error;
use crate::types::{Mac, Scalar, ip};

#[derive(Clone, Debug)]
pub enum Shape {
    Bool,
    Int {
        min: i64,
        max: i64,
    },
    /// A string of at most `max` characters.
    Text {
        max: usize,
    },
    /// A short word in any letter case, or a number.
    Keyword,
    Choice(&'static [&'static str]),
    Id,
    /// An id, for an attribute in which Neutron accepts any text and then answers "not found".
    LooseId,
    Mac,
    Ip,
    Prefix,
    Time,
    /// Any object, up to [`Self::MAX_OBJECT_BYTES`] as JSON.
    Object,
    /// Any value. Other code must check it.
    Any,
    List {
        item: Box<Shape>,
        distinct: bool,
        max: usize,
    },
    Record(Vec<Member>),
    /// A record whose unknown keys are ignored, for the places where Neutron ignores them.
    OpenRecord(Vec<Member>),
    Nullable(Box<Shape>),
    /// Like `Nullable`, but `0`, `false`, `""`, `[]` and `{}` count as null too. Clients such as
    /// gophercloud send those values for "unset".
    Optional(Box<Shape>),
    Either(Vec<Shape>),
    /// A shape that the OpenAPI document describes once, under this name.
    Named(String, Box<Shape>),
}

/// A member of a record, or a query parameter.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Cow<'static, str>,
    pub shape: Shape,
    pub doc: &'static str,
    pub required: bool,
    pub default: Option<Value>,
}

impl Member {
    pub fn optional(name: impl Into<Cow<'static, str>>, shape: Shape) -> Self {
        Self { name: name.into(), shape, doc: "", required: false, default: None }
    }

    pub fn required(name: impl Into<Cow<'static, str>>, shape: Shape) -> Self {
        Self { required: true, ..Self::optional(name, shape) }
    }

    pub fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }
}

/// Why a value does not match a shape.
#[derive(Debug)]
pub struct Mismatch {
    pub reason: String,
    /// Whether a conversion to a number or boolean failed, which has its own error type in Neutron.
    is_conversion: bool,
}

impl Mismatch {
    fn new(reason: String) -> Self {
        Self { reason, is_conversion: false }
    }

    fn is_not(value: &Value, wanted: &str) -> Self {
        let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut characters = shown.chars();
        let start: String = characters.by_ref().take(64).collect();
        let more = if characters.next().is_some() { "..." } else { "" };
        Self::new(format!("'{start}{more}' is not {wanted}"))
    }

    fn conversion(value: &Value, wanted: &str) -> Self {
        Self { is_conversion: true, ..Self::is_not(value, wanted) }
    }

    pub fn of(self, name: &str) -> Error {
        let message = format!("Invalid input for {name}. Reason: {}.", self.reason);
        Error::new(400, if self.is_conversion { "InvalidInput" } else { "HTTPBadRequest" }, message)
    }
}

impl Shape {
    /// The names of the members of every record in this shape, however deeply nested.
    pub fn member_names(&self) -> Vec<&str> {
        match self {
            Self::Record(members) | Self::OpenRecord(members) => {
                let nested = members.iter().flat_map(|member| member.shape.member_names());
                members.iter().map(|member| &*member.name).chain(nested).collect()
            }
            Self::Either(shapes) => shapes.iter().flat_map(Self::member_names).collect(),
            Self::List { item: inner, .. }
            | Self::Nullable(inner)
            | Self::Optional(inner)
            | Self::Named(_, inner) => inner.member_names(),
            _ => Vec::new(),
        }
    }

    pub const TEXT: Self = Self::Text { max: 255 };
    pub const COUNT: Self = Self::Int { min: 0, max: i32::MAX as i64 };
    pub const INTEGER: Self = Self::Int { min: i32::MIN as i64, max: i32::MAX as i64 };
    pub const IP_VERSION: Self = Self::Int { min: 4, max: 6 };
    /// The most items in a list that states no limit of its own.
    pub const MAX_ITEMS: usize = 1000;
    pub const MAX_OBJECT_BYTES: usize = 4095;

    pub fn list(self) -> Self {
        Self::List { item: self.into(), distinct: false, max: Self::MAX_ITEMS }
    }

    /// A list in which nothing is repeated.
    pub fn set(self) -> Self {
        Self::List { item: self.into(), distinct: true, max: Self::MAX_ITEMS }
    }

    pub fn or_null(self) -> Self {
        Self::Nullable(self.into())
    }

    pub fn or_unset(self) -> Self {
        Self::Optional(self.into())
    }

    /// This list shape, with a different limit on the number of items.
    pub fn up_to(self, max: usize) -> Self {
        match self {
            Self::List { item, distinct, .. } => Self::List { item, distinct, max },
            other => other,
        }
    }

    /// The shape `{"name": self}`, in which any other keys are ignored.
    pub fn under_open(self, name: &'static str) -> Self {
        Self::OpenRecord(vec![Member::required(name, self)])
    }

    pub fn named(self, name: impl Into<String>) -> Self {
        Self::Named(name.into(), self.into())
    }

    /// The shape `{"name": self}`, which is the envelope of most bodies.
    pub fn under(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self::Record(vec![Member::required(name, self)])
    }

    pub fn is_scalar(&self) -> bool {
        match self {
            Self::Object | Self::Any | Self::List { .. } | Self::Either(_) => false,
            Self::Record(_) | Self::OpenRecord(_) => false,
            Self::Nullable(inner) | Self::Optional(inner) | Self::Named(_, inner) => {
                inner.is_scalar()
            }
            _ => true,
        }
    }

    /// Checks a value and returns its canonical form. As in Neutron, `"1400"` is a number and
    /// `"no"` a boolean.
    pub fn check(&self, value: &Value) -> Result<Value, Mismatch> {
        match (self, value) {
            (Self::Nullable(_), Value::Null) => Ok(Value::Null),
            (Self::Optional(_), _) if is_zero(value) => Ok(Value::Null),
            (Self::Nullable(inner) | Self::Optional(inner) | Self::Named(_, inner), _) => {
                inner.check(value)
            }
            (Self::Either(shapes), _) => shapes
                .iter()
                .find_map(|shape| shape.check(value).ok())
                .ok_or_else(|| Mismatch::is_not(value, "of a form that is accepted")),
            (Self::Object, Value::Object(_))
                if value.to_string().len() > Self::MAX_OBJECT_BYTES =>
            {
                Err(Mismatch::new(format!("it is larger than {} bytes", Self::MAX_OBJECT_BYTES)))
            }
            (Self::Object, Value::Object(_)) | (Self::Any, _) => Ok(value.clone()),
            (Self::Record(members), Value::Object(object)) => check_record(members, object),
            (Self::OpenRecord(members), Value::Object(object)) => {
                let is_known = |name: &String| members.iter().any(|member| member.name == *name);
                let known = object.iter().filter(|(name, _)| is_known(name));
                check_record(members, &known.map(|(name, it)| (name.clone(), it.clone())).collect())
            }
            (Self::List { max, .. }, Value::Array(items)) if items.len() > *max => {
                Err(Mismatch::new(format!("it has more than {max} items")))
            }
            (Self::List { item, distinct, .. }, Value::Array(items)) => {
                check_list(item, *distinct, items)
            }
            _ => Ok(serde_json::json!(self.scalar(value)?)),
        }
    }

    /// Parses the values of a query parameter. A value that nothing could equal is left out,
    /// because in Neutron's queries only a failed conversion is an error. A choice may be in any
    /// letter case.
    pub fn parse_all(
        &self,
        name: &str,
        texts: &[&str],
    ) -> Result<BTreeSet<Scalar<'static>>, Error> {
        let parse = |&text: &&str| match self.scalar(&self.choice(text).into()) {
            Ok(scalar) => Some(Ok(scalar.into_owned())),
            Err(mismatch) => mismatch.is_conversion.then(|| Err(mismatch.of(name))),
        };
        texts.iter().filter_map(parse).collect()
    }

    /// The choice that differs from `text` only in letter case, or else `text`.
    fn choice<'a>(&self, text: &'a str) -> &'a str {
        match self {
            Self::Nullable(inner) | Self::Optional(inner) => inner.choice(text),
            Self::Choice(words) => {
                words.iter().copied().find(|word| word.eq_ignore_ascii_case(text)).unwrap_or(text)
            }
            _ => text,
        }
    }

    fn scalar<'a>(&self, value: &'a Value) -> Result<Scalar<'a>, Mismatch> {
        let text = value.as_str();
        let (scalar, wanted): (Option<Scalar>, _) = match self {
            Self::Nullable(inner) | Self::Optional(inner) | Self::Named(_, inner) => {
                return inner.scalar(value);
            }
            Self::Bool => return boolean(value).map(Scalar::Bool),
            Self::Int { min, max } => return integer(value, *min, *max).map(Scalar::Int),
            Self::Text { max } if text.is_some_and(|text| text.chars().count() > *max) => {
                return Err(Mismatch::is_not(value, &format!("within {max} characters")));
            }
            Self::Choice(words) if !text.is_some_and(|text| words.contains(&text)) => {
                return Err(Mismatch::is_not(value, &format!("one of {}", words.join(", "))));
            }
            Self::Keyword => {
                let word =
                    text.map(str::to_lowercase).or(value.as_i64().map(|number| number.to_string()));
                (word.filter(|word| word.len() <= 32).map(Into::into), "a word or a number")
            }
            Self::Text { .. } | Self::Choice(_) => (text.map(Into::into), "a valid string"),
            Self::LooseId if parsed::<Uuid>(text).is_none() => return Self::TEXT.scalar(value),
            Self::Id | Self::LooseId => (parsed::<Uuid>(text).map(Scalar::Id), "a valid UUID"),
            Self::Ip => (parsed::<IpAddr>(text).map(Scalar::Ip), "a valid IP address"),
            Self::Prefix => (text.and_then(ip::parse_prefix).map(Scalar::Prefix), "a valid CIDR"),
            Self::Time => (parsed(text).map(Scalar::Time), "a valid time"),
            Self::Mac => {
                let mac = parsed::<Mac>(text).filter(|mac| mac.is_assignable());
                (mac.map(Scalar::Mac), "a valid MAC address")
            }
            Self::Object | Self::Any | Self::Record(_) | Self::OpenRecord(_) | Self::Either(_) => {
                (None, "a dictionary")
            }
            Self::List { .. } => (None, "a list"),
        };
        scalar.ok_or_else(|| Mismatch::is_not(value, wanted))
    }
}

fn parsed<T: std::str::FromStr>(text: Option<&str>) -> Option<T> {
    text?.parse().ok()
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(is_true) => !is_true,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
    }
}

fn boolean(value: &Value) -> Result<bool, Mismatch> {
    let word = match value {
        Value::Bool(value) => return Ok(*value),
        Value::String(text) => text.trim().to_lowercase(),
        other => other.to_string(),
    };
    match word.as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Ok(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Ok(false),
        _ => Err(Mismatch::conversion(value, "a boolean")),
    }
}

fn integer(value: &Value, min: i64, max: i64) -> Result<i64, Mismatch> {
    let whole = value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    let zero = (*value == Value::Bool(false)).then_some(0);
    match value.as_i64().or(whole).or(zero).or_else(|| parsed(value.as_str().map(str::trim))) {
        Some(number) if (min..=max).contains(&number) => Ok(number),
        Some(_) => Err(Mismatch::is_not(value, &format!("between {min} and {max}"))),
        None => Err(Mismatch::conversion(value, "an integer")),
    }
}

fn check_record(members: &[Member], object: &Map<String, Value>) -> Result<Value, Mismatch> {
    if let Some(missing) = members.iter().find(|m| m.required && !object.contains_key(&*m.name)) {
        return Err(Mismatch::new(format!("'{}' is missing", missing.name)));
    }
    let check = |(name, value): (&String, &Value)| {
        let member = members.iter().find(|member| member.name == *name);
        let member =
            member.ok_or_else(|| Mismatch::is_not(&name.as_str().into(), "a known key"))?;
        Ok((name.clone(), member.shape.check(value)?))
    };
    object.iter().map(check).collect::<Result<_, _>>().map(Value::Object)
}

fn check_list(item: &Shape, distinct: bool, items: &[Value]) -> Result<Value, Mismatch> {
    let items = items.iter().map(|value| item.check(value)).collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::new();
    match items.iter().find(|&value| distinct && !seen.insert(value)) {
        Some(repeated) => Err(Mismatch::new(format!("{repeated} is a duplicate"))),
        None => Ok(items.into()),
    }
}
