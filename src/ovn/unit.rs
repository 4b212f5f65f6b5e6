use std::fmt;
use std::str::FromStr;

use crate::model::{Key, Model, Network, Record};
use crate::types::Id;

/// The owner of some rows, which are rendered together and reach OVN in one transaction.
/// Units are written in their order, so each comes after those that its rows hang from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// The group that drops whatever no rule allows.
    DropGroup,
    /// The meter that limits packet logs.
    LogMeter,
    Record(Key),
    /// A network's DNS records.
    Names(Key),
}

const DROP_GROUP: &str = "site/drop";
const LOG_METER: &str = "site/log";
const NAMES: &str = "/dns";

impl Unit {
    pub fn of<R: Record>(id: Id<R>) -> Self {
        Self::Record(Key::of(id))
    }

    pub fn names(network: Id<Network>) -> Self {
        Self::Names(Key::of(network))
    }

    /// The record that answers for it.
    pub fn key(self) -> Option<Key> {
        if let Self::Record(key) = self { Some(key) } else { None }
    }

    /// Every unit that may have rows.
    pub fn all(model: &Model) -> impl Iterator<Item = Self> {
        let names = model.networks.iter().map(|network| Self::names(network.id));
        let records = model.keys().take_while(|key| key.kind.has_rows()).map(Self::Record);
        [Self::DropGroup, Self::LogMeter].into_iter().chain(records).chain(names)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DropGroup => f.write_str(DROP_GROUP),
            Self::LogMeter => f.write_str(LOG_METER),
            Self::Record(key) => key.fmt(f),
            Self::Names(network) => write!(f, "{network}{NAMES}"),
        }
    }
}

impl FromStr for Unit {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text.strip_suffix(NAMES) {
            _ if text == DROP_GROUP => Ok(Self::DropGroup),
            _ if text == LOG_METER => Ok(Self::LogMeter),
            Some(network) => network.parse().map(Self::Names),
            None => text.parse().map(Self::Record),
        }
    }
}
