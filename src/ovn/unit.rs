//! Units: the owners of nucleon's rows in OVN.

use std::fmt;
use std::str::FromStr;

use super::{AnyRendering, rendering};
use crate::model::{Key, Kind, Model, Record};
use crate::types::Id;

/// The owner of some rows, which are rendered together and reach OVN in one transaction. Units are
/// written in their sort order, so each unit comes after the units that own its rows' parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// The rows that a kind needs once in the whole cloud, such as security groups' drop group.
    Site(Kind),
    Record(Key),
    /// The DNS records of a network.
    Dns(Key),
}

const SITE_PREFIX: &str = "site/";
const DNS_SUFFIX: &str = "/dns";

impl Unit {
    pub fn of<R: Record>(id: Id<R>) -> Self {
        Self::Record(Key::of(id))
    }

    /// The record that shows the error if OVN refuses this unit.
    pub fn key(self) -> Option<Key> {
        if let Self::Record(key) = self { Some(key) } else { None }
    }

    /// Whether other units' rows may need this unit's rows to exist.
    pub fn is_parent(self) -> bool {
        match self {
            Self::Site(_) => true,
            Self::Record(key) => rendering::of(key.kind).is_parent(),
            Self::Dns(_) => false,
        }
    }

    /// Every unit that may have rows, in order.
    pub fn all(model: &Model) -> impl Iterator<Item = Self> {
        let kinds = |has: fn(&dyn AnyRendering) -> bool| {
            Kind::all().filter(move |&kind| has(rendering::of(kind)))
        };
        let keys = |kind| model.keys_of(kind);
        (kinds(|it| it.site_rows().is_some()).map(Self::Site))
            .chain(kinds(|it| it.has_own_rows()).flat_map(keys).map(Self::Record))
            .chain(kinds(|it| it.has_dns_records()).flat_map(keys).map(Self::Dns))
    }
}

fn site_name(kind: Kind) -> Option<&'static str> {
    Some(rendering::of(kind).site_rows()?.name)
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Site(kind) => write!(f, "{SITE_PREFIX}{}", site_name(*kind).unwrap_or_default()),
            Self::Record(key) => write!(f, "{key}"),
            Self::Dns(key) => write!(f, "{key}{DNS_SUFFIX}"),
        }
    }
}

impl FromStr for Unit {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match (text.strip_prefix(SITE_PREFIX), text.strip_suffix(DNS_SUFFIX)) {
            (Some(name), _) => {
                Kind::all().find(|&kind| site_name(kind) == Some(name)).map(Self::Site).ok_or(())
            }
            (None, Some(key)) => key.parse().map(Self::Dns),
            (None, None) => text.parse().map(Self::Record),
        }
    }
}
