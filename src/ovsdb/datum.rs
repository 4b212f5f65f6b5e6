//! Column values (RFC 7047, section 5.1).

use serde::{Serialize, Serializer};
use serde_json::Value;
use uuid::Uuid;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Int(i64),
    Bool(bool),
    Text(Box<str>),
    Uuid(Uuid),
}

impl Atom {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn uuid(&self) -> Option<Uuid> {
        if let Self::Uuid(uuid) = self { Some(*uuid) } else { None }
    }

    fn parse(value: Value) -> Option<Self> {
        match value {
            Value::Bool(value) => Some(value.into()),
            Value::Number(number) => number.as_i64().map(Self::Int),
            Value::String(text) => Some(text.into()),
            Value::Array(pair) if pair.len() == 2 && pair[0] == "uuid" => {
                pair[1].as_str()?.parse().ok().map(Self::Uuid)
            }
            _ => None,
        }
    }
}

macro_rules! atoms {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Atom {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }

        impl From<$from> for Datum {
            fn from(value: $from) -> Self {
                Self::Set(vec![value.into()])
            }
        }
    )*};
}

atoms!(i64 => Int, u32 => Int, bool => Bool, &str => Text, String => Text, Uuid => Uuid);

impl Serialize for Atom {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(value) => value.serialize(serializer),
            Self::Bool(value) => value.serialize(serializer),
            Self::Text(value) => value.serialize(serializer),
            Self::Uuid(value) => ("uuid", value).serialize(serializer),
        }
    }
}

/// The value of a column. A scalar is a set with one member. Members are sorted and distinct, so
/// equal values compare equal, and the server, which refuses duplicates, never sees a duplicate.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Set(Vec<Atom>),
    Map(Vec<(Atom, Atom)>),
}

impl Datum {
    pub const NONE: Self = Self::Set(Vec::new());

    pub fn set(members: impl IntoIterator<Item: Into<Atom>>) -> Self {
        let mut members: Vec<Atom> = members.into_iter().map(Into::into).collect();
        members.sort_unstable();
        members.dedup();
        members.shrink_to_fit();
        Self::Set(members)
    }

    pub fn map(pairs: impl IntoIterator<Item = (impl Into<Atom>, impl Into<Atom>)>) -> Self {
        let mut pairs: Vec<(Atom, Atom)> =
            pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        pairs.sort_unstable();
        pairs.dedup_by(|a, b| a.0 == b.0);
        pairs.shrink_to_fit();
        Self::Map(pairs)
    }

    pub fn members(&self) -> &[Atom] {
        if let Self::Set(members) = self { members } else { &[] }
    }

    pub fn pairs(&self) -> &[(Atom, Atom)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }

    /// A string column's value, or "".
    pub fn text(&self) -> &str {
        self.members().first().and_then(Atom::text).unwrap_or_default()
    }

    /// An integer column's value, or 0.
    pub fn int(&self) -> i64 {
        if let [Atom::Int(value)] = self.members() { *value } else { 0 }
    }

    pub fn bool(&self) -> Option<bool> {
        if let [Atom::Bool(value)] = self.members() { Some(*value) } else { None }
    }

    pub fn uuids(&self) -> impl Iterator<Item = Uuid> {
        self.members().iter().filter_map(Atom::uuid)
    }

    /// The value of `key` in a map of strings.
    pub fn get(&self, key: &str) -> Option<&str> {
        let pairs = self.pairs();
        let index = pairs.binary_search_by(|(other, _)| other.text().cmp(&Some(key))).ok()?;
        pairs[index].1.text()
    }

    /// Sets one key of a map.
    pub fn insert(&mut self, key: Atom, value: Atom) {
        if let Self::Map(pairs) = self {
            match pairs.binary_search_by(|(other, _)| other.cmp(&key)) {
                Ok(index) => pairs[index].1 = value,
                Err(index) => pairs.insert(index, (key, value)),
            }
        }
    }

    /// Removes one key of a map.
    pub fn remove(&mut self, key: &str) {
        if let Self::Map(pairs) = self {
            pairs.retain(|(other, _)| other.text() != Some(key));
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.members().iter().filter_map(Atom::text)
    }

    /// Applies a difference from a monitor's update. Members and pairs that are already present are
    /// removed, and the others are added or replace the value of their key.
    pub fn toggle(&mut self, difference: &Self) {
        match self {
            Self::Set(members) => {
                for member in difference.members() {
                    match members.binary_search(member) {
                        Ok(index) => drop(members.remove(index)),
                        Err(index) => members.insert(index, member.clone()),
                    }
                }
            }
            Self::Map(pairs) => {
                for (key, given) in difference.pairs() {
                    let found = pairs.binary_search_by(|(own, _)| own.cmp(key));
                    let held = found.ok().map(|index| pairs.remove(index).1);
                    if let Some(value) = Self::toggled(held.as_ref(), given) {
                        let (Ok(index) | Err(index)) = found;
                        pairs.insert(index, (key.clone(), value.clone()));
                    }
                }
            }
        }
    }

    /// The value that one key of a map has after a difference has `given` it one.
    pub fn toggled<'a, V: PartialEq + ?Sized>(held: Option<&V>, given: &'a V) -> Option<&'a V> {
        (held != Some(given)).then_some(given)
    }

    pub fn parse(mut value: Value) -> Option<Self> {
        let pair = |pair: &mut Value| match pair.as_array_mut()?.as_mut_slice() {
            [key, value] => Atom::parse(key.take()).zip(Atom::parse(value.take())),
            _ => None,
        };
        match value.as_array_mut().map(Vec::as_mut_slice) {
            Some([tag, Value::Array(items)]) if tag == "set" => {
                items.drain(..).map(Atom::parse).collect::<Option<Vec<_>>>().map(Self::set)
            }
            Some([tag, Value::Array(items)]) if tag == "map" => {
                items.iter_mut().map(pair).collect::<Option<Vec<_>>>().map(Self::map)
            }
            _ => Atom::parse(value).map(|atom| Self::Set(vec![atom])),
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Set(members) if members.len() == 1 => members[0].serialize(serializer),
            Self::Set(members) => ("set", members).serialize(serializer),
            Self::Map(pairs) => ("map", pairs).serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_the_wire() {
        for datum in [
            Datum::NONE,
            "set".into(),
            Uuid::max().into(),
            Datum::set([2_i64, 1, 2]),
            Datum::map([("b", "uuid"), ("a", "")]),
        ] {
            assert_eq!(Datum::parse(serde_json::to_value(&datum).unwrap()), Some(datum));
        }
    }

    #[test]
    fn differences_toggle_members_and_replace_values() {
        let mut set = Datum::set(["a", "b"]);
        set.toggle(&Datum::set(["a", "c"]));
        assert_eq!(set, Datum::set(["b", "c"]));

        let mut map = Datum::map([("j", "2"), ("k", "1")]);
        map.toggle(&Datum::map([("i", "0"), ("j", "2"), ("k", "9")]));
        assert_eq!(map, Datum::map([("i", "0"), ("k", "9")]));
    }
}
