//! Typed look-ups over the entries of every file. It remembers which options were asked for,
//! so the others can be named in the log.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::ini::Entry;
use super::{Error, Unknown, catalog};
use crate::types::Secret;

/// How many options deep a `$name` may refer. Deeper means that they refer to each other.
const MAX_REFERENCES: usize = 8;

/// The bytes that all references together may stand for. A few lines could otherwise fill memory.
const MAX_EXPANSION: usize = 1 << 20;

type Name = (String, String);

pub struct Reader {
    entries: BTreeMap<Name, Entry>,
    pub asked: RefCell<BTreeSet<Name>>,
    expanded: Cell<usize>,
}

impl Reader {
    /// Of several entries for one option, the last wins.
    pub fn new(entries: Vec<Entry>) -> Self {
        let named = |entry: Entry| ((entry.section.clone(), entry.option.clone()), entry);
        let entries = entries.into_iter().map(named).collect();
        Self { entries, asked: RefCell::default(), expanded: Cell::new(0) }
    }

    pub fn section(&self, name: &'static str) -> Section<'_> {
        Section { reader: self, name, syntax: Syntax::Oslo }
    }

    /// A section of ovirt-provider-ovn's.
    pub fn provider_section(&self, name: &'static str) -> Section<'_> {
        Section { reader: self, name, syntax: Syntax::Python }
    }

    /// Every option of a section, for code that is not ours to read.
    pub fn options(&self, section: &str) -> Result<BTreeMap<String, String>, Error> {
        let entries =
            self.entries.values().filter(|entry| entry.section.eq_ignore_ascii_case(section));
        let read = |entry: &Entry| {
            self.entry(section, &entry.option);
            let bad = |problem| bad_value(entry, section, &entry.option, problem);
            Ok((entry.option.clone(), self.expand(entry, 0).map_err(bad)?))
        };
        entries.map(read).collect()
    }

    /// The options that nothing has asked for.
    pub fn unread(&self) -> impl Iterator<Item = &Entry> {
        let unread = self.entries.iter().filter(|(name, _)| !self.asked.borrow().contains(name));
        unread.map(|(_, entry)| entry)
    }

    pub fn has(&self, section: &str, option: &str) -> bool {
        self.entries.contains_key(&(section.to_lowercase(), option.to_lowercase()))
    }

    /// Runs `read`. If it misses an option that seems only to be mistyped, the error says so.
    pub fn explain<T>(self, read: impl Fn(&Self) -> Result<T, Error>) -> Result<T, Error> {
        read(&self).map_err(|error| {
            let Error::Missing(option) = &error else { return error };
            let slip = Unknown::among(&self).slips.into_iter().find(|slip| slip.meant == *option);
            slip.map_or(error, |slip| Error::Mistyped(slip.meant, slip.text))
        })
    }

    /// Admits one more reference, to `target`.
    fn follow(&self, target: &Entry, depth: usize) -> Result<(), &'static str> {
        self.expanded.update(|bytes| bytes + target.value.len() + 1);
        match () {
            () if depth == MAX_REFERENCES => Err("a name in it refers back to itself"),
            () if self.expanded.get() > MAX_EXPANSION => Err("the names in it stand for too much"),
            () => Ok(()),
        }
    }

    fn entry(&self, section: &str, option: &str) -> Option<&Entry> {
        let name = (section.to_lowercase(), option.to_lowercase());
        let entry = self.entries.get(&name);
        self.asked.borrow_mut().insert(name);
        entry
    }

    /// The value with `$name`, `${name}` and `${section.name}` replaced, and `$$` or `\$` by `$`.
    fn expand(&self, entry: &Entry, depth: usize) -> Result<String, &'static str> {
        let mut expanded = String::new();
        let mut rest = entry.unquoted();
        while let Some((before, after)) = rest.split_once('$') {
            if let Some(before) = before.strip_suffix('\\') {
                expanded.extend([before, "$"]);
                rest = after;
                continue;
            }
            expanded.push_str(before);
            let Some((name, after)) = reference(after) else {
                expanded.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let (section, option) = name.split_once('.').unwrap_or((&entry.section, name));
            let target = self.entry(section, option).or_else(|| self.entry("default", option));
            match (target, catalog::find(section, option).or(catalog::find("default", option))) {
                (Some(target), _) => {
                    self.follow(target, depth)?;
                    expanded.push_str(&self.expand(target, depth + 1)?);
                }
                (None, Some(known)) if !known.default.is_empty() => {
                    expanded.push_str(known.default)
                }
                (None, _) => return Err("a $name in it is not set; write $$ for a dollar sign"),
            }
            rest = after;
        }
        Ok(expanded + rest)
    }

    /// The value with `%(name)s` and `%%` replaced.
    fn interpolate(&self, entry: &Entry, depth: usize) -> Result<String, &'static str> {
        let (mut whole, mut rest) = (String::new(), entry.value.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            whole.push_str(before);
            let Some((name, after)) =
                after.strip_prefix('(').and_then(|name| name.split_once(")s"))
            else {
                whole.push('%');
                rest = after.strip_prefix('%').unwrap_or(after);
                continue;
            };
            let target = self.entry(&entry.section, name).or_else(|| self.entry("default", name));
            let target =
                target.ok_or("a %(name)s in it is not set; write %% for a percent sign")?;
            self.follow(target, depth)?;
            whole.push_str(&self.interpolate(target, depth + 1)?);
            rest = after;
        }
        Ok(whole + rest)
    }
}

/// Splits what follows a `$` into a name and the rest.
fn reference(text: &str) -> Option<(&str, &str)> {
    if let Some(braced) = text.strip_prefix('{') {
        return braced.split_once('}');
    }
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then(|| text.split_at(end))
}

fn bad_value(entry: &Entry, section: &str, option: &str, problem: &str) -> Error {
    Error::Value {
        place: entry.place.clone(),
        option: title(section, option),
        problem: problem.into(),
    }
}

pub fn title(section: &str, option: &str) -> String {
    format!("[{}] {option}", if section == "default" { "DEFAULT" } else { section })
}

/// The options of one section. One that is absent or empty reads as `None`.
pub struct Section<'a> {
    reader: &'a Reader,
    name: &'static str,
    syntax: Syntax,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Oslo,
    /// That of Python's configparser, in which quotes and dollar signs are plain text.
    Python,
}

impl Section<'_> {
    /// The value as `parse` reads it. No error repeats the value, which may be a secret.
    pub fn with<T, E: Display>(
        &self,
        option: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, Error> {
        let inherited =
            || (self.syntax == Syntax::Python).then(|| self.reader.entry("default", option))?;
        let Some(entry) = self.reader.entry(self.name, option).or_else(inherited) else {
            return Ok(None);
        };
        let bad = |problem: &str| bad_value(entry, self.name, option, problem);
        let text = match self.syntax {
            Syntax::Oslo => self.reader.expand(entry, 0),
            Syntax::Python => self.reader.interpolate(entry, 0),
        };
        match text.map_err(bad)?.trim() {
            "" => Ok(None),
            text => parse(text).map(Some).map_err(|problem| bad(&problem.to_string())),
        }
    }

    pub fn get<T: FromStr<Err: Display>>(&self, option: &str) -> Result<Option<T>, Error> {
        self.with(option, str::parse)
    }

    pub fn text(&self, option: &str, default: &str) -> Result<String, Error> {
        Ok(self.get(option)?.unwrap_or_else(|| default.into()))
    }

    /// The first of several names for one option that is set.
    pub fn any<T: FromStr<Err: Display>>(&self, options: &[&str]) -> Result<Option<T>, Error> {
        let values =
            options.iter().map(|option| self.get(option)).collect::<Result<Vec<_>, _>>()?;
        Ok(values.into_iter().flatten().next())
    }

    /// A password. `$$` and `\$` are a dollar sign as elsewhere, and so is a lone `$`.
    pub fn secret(&self, option: &str) -> Option<Secret> {
        let value = self.reader.entry(self.name, option)?.unquoted();
        (!value.is_empty()).then(|| value.replace("\\$", "$$").replace("$$", "$").into())
    }

    pub fn flag(&self, option: &str, default: bool) -> Result<bool, Error> {
        let flag = self.with(option, |text| match text.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err("expected true or false"),
        })?;
        Ok(flag.unwrap_or(default))
    }

    pub fn number<T>(&self, option: &str, range: RangeInclusive<T>, default: T) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        let number = self.with(option, |text| {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or(format!("expected a number from {} to {}", range.start(), range.end()))
        })?;
        Ok(number.unwrap_or(default))
    }

    /// Comma-separated items. Unlike other options, an empty one is set: to no items.
    pub fn list<T: FromStr<Err: Display>>(&self, option: &str) -> Result<Option<Vec<T>>, Error> {
        let items = self.with(option, |text| {
            let items = text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty());
            items.map(str::parse).collect()
        })?;
        Ok(items.or_else(|| self.reader.entry(self.name, option).map(|_| Vec::new())))
    }

    pub fn required<T>(&self, option: &str, value: Option<T>) -> Result<T, Error> {
        value.ok_or_else(|| Error::Missing(title(self.name, option)))
    }
}
