//! Typed look-ups over the entries of every file. The reader remembers which options were looked
//! up, so that the log can name the options that were not.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use super::ini::Entry;
use super::{Error, catalog, ovirt, typos, values};
use crate::types::Secret;

/// How deeply `$name` references may nest. Deeper nesting is taken to be a cycle.
const MAX_REFERENCES: usize = 8;

/// The most bytes that all references together may expand to. A few lines could otherwise fill
/// memory.
const MAX_EXPANSION: usize = 1 << 20;

type Name = (String, String);

pub struct Reader {
    entries: BTreeMap<Name, Entry>,
    /// The entries that a later entry of the same option has replaced, in their order.
    replaced: Vec<Entry>,
    /// The folders in which a relative path in an option is looked for.
    pub search_path: Vec<PathBuf>,
    /// Whether a file has the line that keeps ovirt-provider-ovn from starting.
    pub has_provider_guard: bool,
    pub looked_up: RefCell<BTreeSet<Name>>,
    expanded: Cell<usize>,
}

impl Reader {
    /// Creates a reader. If several entries set one option, the last entry wins.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        let has_provider_guard = entries.extract_if(.., |it| ovirt::is_guard(it)).count() > 0;
        let (mut last, mut replaced) = (BTreeMap::new(), Vec::new());
        for entry in entries {
            replaced.extend(last.insert((entry.section.clone(), entry.option.clone()), entry));
        }
        let (search_path, looked_up, expanded) = Default::default();
        Self { entries: last, replaced, search_path, has_provider_guard, looked_up, expanded }
    }

    pub fn with_search_path(self, search_path: Vec<PathBuf>) -> Self {
        Self { search_path, ..self }
    }

    pub fn section<'a>(&'a self, name: &'a str) -> Section<'a> {
        Section { reader: self, name, syntax: Syntax::Oslo }
    }

    /// Returns a section of ovirt-provider-ovn's files, which follows Python's syntax.
    pub fn provider_section(&self, name: &'static str) -> Section<'_> {
        Section { reader: self, name, syntax: Syntax::Python }
    }

    /// Returns every option of a section, for an agent extension to interpret.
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

    /// Lists the entries that are in force.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// Lists the options that nothing has looked up.
    pub fn unread(&self) -> impl Iterator<Item = &Entry> {
        self.entries().filter(|entry| !self.was_read(entry))
    }

    pub fn was_read(&self, entry: &Entry) -> bool {
        self.looked_up.borrow().contains(&(entry.section.clone(), entry.option.clone()))
    }

    /// An entry's value with its references replaced, or as it stands if they cannot be.
    pub fn expanded(&self, entry: &Entry) -> String {
        self.expand(entry, 0).unwrap_or_else(|_| entry.unquoted().into())
    }

    pub fn has(&self, section: &str, option: &str) -> bool {
        self.entries.contains_key(&(section.to_lowercase(), option.to_lowercase()))
    }

    /// Runs `read`. If a required option is missing and a similar name is set, the error points out
    /// the likely typo.
    pub fn with_typo_hints<T>(self, read: impl Fn(&Self) -> Result<T, Error>) -> Result<T, Error> {
        read(&self).map_err(|error| {
            let Error::Missing(option) = &error else { return error };
            let typo = typos::find(&self).into_iter().find(|typo| typo.intended == *option);
            typo.map_or(error, |typo| Error::Mistyped(typo.intended, typo.text))
        })
    }

    /// Checks that following one more reference, to `target`, stays within the limits on depth and
    /// size.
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
        self.looked_up.borrow_mut().insert(name);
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
            let Some((name, after)) = split_reference(after) else {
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
fn split_reference(text: &str) -> Option<(&str, &str)> {
    if let Some(braced) = text.strip_prefix('{') {
        return braced.split_once('}');
    }
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then(|| text.split_at(end))
}

fn bad_value(entry: &Entry, section: &str, option: &str, problem: &str) -> Error {
    Error::Value {
        location: entry.location.clone(),
        option: qualified_name(section, option),
        problem: problem.into(),
    }
}

pub fn qualified_name(section: &str, option: &str) -> String {
    format!("[{}] {option}", if section == "default" { "DEFAULT" } else { section })
}

/// The options of one section. An option that is absent or empty reads as `None`.
pub struct Section<'a> {
    reader: &'a Reader,
    name: &'a str,
    syntax: Syntax,
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Oslo,
    /// The syntax of Python's configparser, in which quotes and dollar signs are plain text.
    Python,
}

impl Section<'_> {
    /// Returns an option's value as `parse` reads it. No error repeats the value, which may be a
    /// secret.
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

    /// Reads an option that has several names, by the first name that is set.
    pub fn any<T: FromStr<Err: Display>>(&self, options: &[&str]) -> Result<Option<T>, Error> {
        let values =
            options.iter().map(|option| self.get(option)).collect::<Result<Vec<_>, _>>()?;
        Ok(values.into_iter().flatten().next())
    }

    /// Reads a password. As in other options, `$$` and `\$` are a dollar sign, but here so is a
    /// lone `$`.
    pub fn secret(&self, option: &str) -> Option<Secret> {
        let value = self.reader.entry(self.name, option)?.unquoted();
        (!value.is_empty()).then(|| value.replace("\\$", "$$").replace("$$", "$").into())
    }

    pub fn flag(&self, option: &str, default: bool) -> Result<bool, Error> {
        Ok(self.with(option, values::flag)?.unwrap_or(default))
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

    /// Reads comma-separated items. Unlike other options, an empty list counts as set, to no items.
    pub fn list<T: FromStr<Err: Display>>(&self, option: &str) -> Result<Option<Vec<T>>, Error> {
        let items = self.with(option, |text| values::items(text).map(str::parse).collect())?;
        Ok(items.or_else(|| self.reader.entry(self.name, option).map(|_| Vec::new())))
    }

    /// Runs `read` on the section that holds a service's account: the one that `auth_section` names,
    /// or else this one.
    pub fn with_account<T>(
        &self,
        read: impl FnOnce(&Section<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        read(&self.reader.section(&self.text("auth_section", self.name)?))
    }

    /// Reads an option that has one value for each time that it is set. Empty values are left out.
    pub fn repeated<T: From<String>>(&self, option: &str) -> Result<Option<Vec<T>>, Error> {
        let Some(last) = self.reader.entry(self.name, option) else { return Ok(None) };
        let is_same = |entry: &&Entry| entry.section == last.section && entry.option == last.option;
        let mut values = Vec::new();
        for entry in self.reader.replaced.iter().filter(is_same).chain([last]) {
            let bad = |problem| bad_value(entry, self.name, option, problem);
            let value = self.reader.expand(entry, 0).map_err(bad)?;
            values.extend((!value.is_empty()).then(|| value.into()));
        }
        Ok(Some(values))
    }

    pub fn required<T>(&self, option: &str, value: Option<T>) -> Result<T, Error> {
        value.ok_or_else(|| Error::Missing(qualified_name(self.name, option)))
    }
}
