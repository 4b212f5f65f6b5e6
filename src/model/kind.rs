//! [`Kind`] and [`Key`], which identify a kind and a record without naming the record's type.

use std::fmt;
use std::str::FromStr;

use uuid::Uuid;

use super::{AnyKind, Record};
use crate::types::{AllKinds, Id};

/// Gives the Model the list of kinds without importing `kinds`. Implemented for [`AllKinds`].
pub trait Registry {
    /// Every kind, indexed by [`Kind::position`].
    const KINDS: &[&dyn AnyKind];
}

/// A kind of record, such as `Port::KIND`. Kinds sort in the order in which `kinds` lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(u8);

impl Kind {
    pub const fn at(position: u8) -> Self {
        Self(position)
    }

    /// The kind's position in every registry. It is never stored, so kinds may be reordered.
    pub const fn position(self) -> usize {
        self.0 as usize
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..AllKinds::KINDS.len() as u8).map(Self)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|kind| kind.name() == name)
    }

    /// Fails unless `document` is the JSON of a record of this kind.
    pub fn check_document(self, document: &str) -> serde_json::Result<()> {
        self.erased().check_document(document)
    }

    pub fn name(self) -> &'static str {
        self.erased().name()
    }

    pub fn plural(self) -> &'static str {
        self.erased().plural()
    }

    /// The name as Neutron's error types spell it, such as `SecurityGroup`.
    pub fn title(self) -> &'static str {
        self.erased().title()
    }

    pub(super) fn erased(self) -> &'static dyn AnyKind {
        AllKinds::KINDS[self.position()]
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.title())
    }
}

/// Identifies a record of any kind. The text form is `KIND/ID`, such as `port/ID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub kind: Kind,
    pub uuid: Uuid,
}

impl Key {
    pub fn of<R: Record>(id: Id<R>) -> Self {
        Self { kind: R::KIND, uuid: id.uuid() }
    }

    /// The typed id, for a caller that has checked the kind.
    pub fn id<R>(self) -> Id<R> {
        Id::new(self.uuid)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.name(), self.uuid)
    }
}

impl FromStr for Key {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (name, uuid) = text.split_once('/').ok_or(())?;
        Ok(Self { kind: Kind::named(name).ok_or(())?, uuid: uuid.parse().map_err(drop)? })
    }
}
