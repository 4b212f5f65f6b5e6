//! Finds the unknown options that look like typing mistakes for known ones.

use itertools::Itertools;
use strsim::damerau_levenshtein;

use super::catalog;
use super::ini::Entry;
use super::reader::{Reader, qualified_name};

#[derive(Clone, Debug)]
pub struct Typo {
    /// The known option that the typo resembles. That option is not set.
    pub intended: String,
    /// The warning, with the typo's file and line and a "did you mean".
    pub text: String,
}

pub fn find(reader: &Reader) -> Vec<Typo> {
    let typo = |entry: &Entry| {
        let (intended, written) = (intended(entry, reader)?, entry.name());
        let text = format!("{}: {written} is unknown; did you mean {intended}?", entry.location);
        Some(Typo { intended, text })
    };
    reader.unread().filter_map(typo).collect()
}

fn intended(Entry { section, option, .. }: &Entry, reader: &Reader) -> Option<String> {
    // The edit distance takes time quadratic in a name's length, so long names are skipped.
    if catalog::is_known(section, option) || section.len() + option.len() > 128 {
        return None;
    }
    let edits = |written: &str, known: &str| {
        let count = damerau_levenshtein(
            &written.replace('-', "_"),
            &known.to_lowercase().replace('-', "_"),
        );
        (count <= if known.len() < 8 { 1 } else { 2 }).then_some(count)
    };
    let is_ours = catalog::all().any(|(known, _)| known.eq_ignore_ascii_case(section));
    let is_unique = catalog::all().filter(|(_, it)| it.name == option).map(|it| it.0).all_equal();
    let distance = |known_section: &str, known: &str| match edits(section, known_section) {
        Some(0) => edits(option, known),
        Some(count) if !is_ours && known == option => Some(count),
        // This is the right name in the wrong known section. Short names, such as `debug`, mean
        // many things and are skipped.
        _ => (known == option && is_ours && is_unique && option.len() >= 10).then_some(3),
    };
    let unset = catalog::all().filter(|(section, it)| !reader.has(section, it.name));
    let near =
        unset.filter_map(|(section, it)| Some((distance(section, it.name)?, section, it.name)));
    near.min().map(|(_, section, option)| qualified_name(section, option))
}
