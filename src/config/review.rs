//! What becomes of each option that a site has set. An option is honoured, harmless, not supported
//! or unknown, and only the first two kinds pass without a word.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::catalog::{self, unsupported};
use super::ini::Entry;
use super::reader::Reader;
use super::typos::{self, Typo};
use super::{notifications, paste, values};
use crate::types::Secret;

#[derive(Clone, Debug, Default)]
pub struct Review {
    /// The settings that would change what users or packets see under Neutron, and do not here.
    pub unsupported: Vec<Unsupported>,
    /// The options that neither nucleon nor Neutron has, as `[section] option`.
    pub unknown: Vec<String>,
    pub typos: Vec<Typo>,
    /// The value of each option that was read, by `[section] option`.
    values: BTreeMap<String, Secret>,
}

#[derive(Clone, Debug)]
pub struct Unsupported {
    /// The option, without its section.
    pub option: String,
    /// Where the setting is, and what it asks for.
    pub problem: String,
    /// What nucleon does instead.
    pub effect: &'static str,
}

impl Review {
    /// Reviews the options, once the server has read all that it honours.
    pub(super) fn of_server(reader: &Reader) -> Self {
        let unsupported = reader.entries().filter_map(|entry| judge(entry, reader));
        let unsupported = unsupported.chain(notifications::review(reader));
        Self::new(reader, unsupported.chain(paste::review(reader)).collect())
    }

    pub(super) fn new(reader: &Reader, unsupported: Vec<Unsupported>) -> Self {
        let is_unknown = |entry: &&Entry| !catalog::is_known(&entry.section, &entry.option);
        let read = reader.entries().filter(|entry| reader.was_read(entry));
        Self {
            unsupported,
            unknown: reader.unread().filter(is_unknown).map(Entry::name).collect(),
            typos: typos::find(reader),
            values: read.map(|entry| (entry.name(), entry.value.clone().into())).collect(),
        }
    }

    pub fn log(&self) {
        for Unsupported { problem, effect, .. } in &self.unsupported {
            tracing::warn!("{problem}. {effect}");
        }
        if !self.unknown.is_empty() {
            tracing::info!(
                "these options are unknown, and have no effect: {}",
                self.unknown.join(", ")
            );
        }
        self.typos.iter().for_each(|typo| tracing::warn!("{}", typo.text));
    }

    /// The options whose values differ from those of an earlier reading, as `[section] option`.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        let names = self.values.keys().merge(earlier.values.keys()).dedup();
        names.filter(|name| self.values.get(*name) != earlier.values.get(*name)).map(String::as_str)
    }
}

/// Describes what an entry asks for that nucleon does not do, if there is any such thing.
fn judge(entry: &Entry, reader: &Reader) -> Option<Unsupported> {
    let limit = unsupported::find(&entry.section, &entry.option)?;
    let text = reader.expanded(entry);
    let refused = values::items(&text).filter(|item| !limit.accepts(item)).join(", ");
    (!refused.is_empty()).then(|| Unsupported {
        option: entry.option.clone(),
        problem: format!("{}: {} = {refused:.200} is not supported", entry.location, entry.name()),
        effect: limit.effect,
    })
}
