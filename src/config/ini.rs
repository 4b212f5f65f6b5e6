//! INI text, as oslo.config reads it.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Error;

/// A line of a file.
#[derive(Clone, Debug)]
pub struct Place {
    file: PathBuf,
    line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// One `option = value`. Section and option are in lower case.
pub struct Entry {
    pub section: String,
    pub option: String,
    pub value: String,
    pub place: Place,
}

pub fn parse(file: &Path, text: &str) -> Result<Vec<Entry>, Error> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut section = None;
    // The indent of the option that a deeper line would continue.
    let mut open = None;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    for (index, raw) in text.split(['\n', '\r']).enumerate() {
        let place = Place { file: file.to_owned(), line: index + 1 };
        // The line itself stays out of the message: it may be a password.
        let syntax = |problem| Error::Syntax { place: place.clone(), problem };
        let (line, indent) = (raw.trim(), raw.len() - raw.trim_start().len());
        if line.is_empty() {
            open = None;
        } else if line.starts_with(['#', ';']) {
            continue;
        } else if open.is_some_and(|open| indent > open)
            && let Some(entry) = entries.last_mut()
        {
            entry.value.extend(["\n", line]);
        } else if let Some(rest) = line.strip_prefix('[') {
            let name = rest.strip_suffix(']').ok_or_else(|| syntax("expected [section]"))?;
            section = Some(name.trim().to_lowercase());
            open = None;
        } else {
            let (option, value) = line
                .split_once(['=', ':'])
                .filter(|(option, _)| !option.is_empty())
                .ok_or_else(|| syntax("expected option = value"))?;
            let section = section.clone().ok_or_else(|| syntax("expected a [section] first"))?;
            let (option, value) = (option.trim().to_lowercase(), value.trim().to_owned());
            entries.push(Entry { section, option, value, place });
            open = Some(indent);
        }
    }
    Ok(entries)
}

impl Entry {
    /// The value without the quotes that oslo.config allows around it.
    pub fn unquoted(&self) -> &str {
        let between = |quote| self.value.strip_prefix(quote)?.strip_suffix(quote);
        between('"').or_else(|| between('\'')).unwrap_or(&self.value)
    }
}
