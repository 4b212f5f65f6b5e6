//! Parses INI text as oslo.config does.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Error;
use super::reader::qualified_name;

/// Where an entry was set.
#[derive(Clone, Debug)]
pub enum Location {
    Line { file: PathBuf, number: usize },
    Variable(String),
}

impl Location {
    /// The folder of the entry's file.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Line { file, .. } => file.parent(),
            Self::Variable(_) => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line { file, number } => write!(f, "{}:{number}", file.display()),
            Self::Variable(name) => write!(f, "the variable {name}"),
        }
    }
}

/// One `option = value`. Section and option are in lower case.
pub struct Entry {
    pub section: String,
    pub option: String,
    pub value: String,
    pub location: Location,
}

pub fn parse(file: &Path, text: &str) -> Result<Vec<Entry>, Error> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut section = None;
    // The indent of the option that a deeper line would continue.
    let mut open_indent = None;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (index, raw) in text.split(['\n', '\r']).enumerate() {
        let location = Location::Line { file: file.to_owned(), number: index + 1 };
        // The message leaves out the line's text, which may hold a password.
        let syntax = |problem| Error::Syntax { location: location.clone(), problem };
        let (line, indent) = (raw.trim(), raw.len() - raw.trim_start().len());
        if line.is_empty() {
            open_indent = None;
        } else if line.starts_with(['#', ';']) {
            continue;
        } else if open_indent.is_some_and(|open_indent| indent > open_indent)
            && let Some(entry) = entries.last_mut()
        {
            entry.value.extend(["\n", line]);
        } else if let Some(rest) = line.strip_prefix('[') {
            let name = rest.strip_suffix(']').ok_or_else(|| syntax("expected [section]"))?;
            section = Some(name.trim().to_lowercase());
            open_indent = None;
        } else {
            let (option, value) = line
                .split_once(['=', ':'])
                .filter(|(option, _)| !option.is_empty())
                .ok_or_else(|| syntax("expected option = value"))?;
            let section = section.clone().ok_or_else(|| syntax("expected a [section] first"))?;
            let (option, value) = (option.trim().to_lowercase(), value.trim().to_owned());
            entries.push(Entry { section, option, value, location });
            open_indent = Some(indent);
        }
    }
    Ok(entries)
}

impl Entry {
    /// The entry's name, as `[section] option`.
    pub fn name(&self) -> String {
        qualified_name(&self.section, &self.option)
    }

    /// The value without the quotes that oslo.config allows around it.
    pub fn unquoted(&self) -> &str {
        let between = |quote| self.value.strip_prefix(quote)?.strip_suffix(quote);
        between('"').or_else(|| between('\'')).unwrap_or(&self.value)
    }
}
