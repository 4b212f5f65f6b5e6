use std::borrow::Cow;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::Serialize;
use uuid::Uuid;

use super::ip::Family;
use super::{Id, Mac, Time};

/// One value that can be shown, compared, sorted and indexed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Text(Cow<'a, str>),
    Id(Uuid),
    Ip(IpAddr),
    Prefix(IpNet),
    Mac(Mac),
    Time(Time),
}

impl Scalar<'_> {
    pub fn into_owned(self) -> Scalar<'static> {
        match self {
            Self::Null => Scalar::Null,
            Self::Bool(value) => Scalar::Bool(value),
            Self::Int(value) => Scalar::Int(value),
            Self::Text(value) => Scalar::Text(value.into_owned().into()),
            Self::Id(value) => Scalar::Id(value),
            Self::Ip(value) => Scalar::Ip(value),
            Self::Prefix(value) => Scalar::Prefix(value),
            Self::Mac(value) => Scalar::Mac(value),
            Self::Time(value) => Scalar::Time(value),
        }
    }
}

macro_rules! scalars {
    ($($from:ty => $variant:ident),* $(,)?) => {$(
        impl<'a> From<$from> for Scalar<'a> {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

scalars! {
    bool => Bool,
    u8 => Int,
    u16 => Int,
    u32 => Int,
    i64 => Int,
    &'a str => Text,
    &'a String => Text,
    String => Text,
    Uuid => Id,
    IpAddr => Ip,
    IpNet => Prefix,
    Mac => Mac,
    Time => Time,
}

impl From<Family> for Scalar<'_> {
    fn from(family: Family) -> Self {
        u8::from(family).into()
    }
}

impl<T> From<Id<T>> for Scalar<'_> {
    fn from(id: Id<T>) -> Self {
        Self::Id(id.uuid())
    }
}

impl<'a, T: Into<Scalar<'a>>> From<Option<T>> for Scalar<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
