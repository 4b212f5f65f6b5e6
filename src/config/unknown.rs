//! The options that are set and have no effect. Neutron's files have many, so only one that looks
//! like a slip for one of ours is worth a warning.

use itertools::Itertools;
use strsim::damerau_levenshtein;

use super::catalog;
use super::ini::Entry;
use super::reader::{Reader, title};

#[derive(Clone, Debug, Default)]
pub struct Unknown {
    /// Each as `[section] option`.
    pub options: Vec<String>,
    pub slips: Vec<Slip>,
}

#[derive(Clone, Debug)]
pub struct Slip {
    /// The option that it resembles, which is not set.
    pub meant: String,
    /// Where it is, and the question.
    pub text: String,
}

impl Unknown {
    pub(super) fn among(reader: &Reader) -> Self {
        let slip = |entry: &Entry| {
            let (meant, written) = (meant(entry, reader)?, title(&entry.section, &entry.option));
            let text = format!("{}: {written} is unknown; did you mean {meant}?", entry.place);
            Some(Slip { meant, text })
        };
        Self {
            options: reader.unread().map(|entry| title(&entry.section, &entry.option)).collect(),
            slips: reader.unread().filter_map(slip).collect(),
        }
    }

    pub fn log(&self) {
        if !self.options.is_empty() {
            tracing::info!("these options have no effect: {}", self.options.join(", "));
        }
        self.slips.iter().for_each(|slip| tracing::warn!("{}", slip.text));
    }
}

fn meant(Entry { section, option, .. }: &Entry, reader: &Reader) -> Option<String> {
    // The comparison takes the square of a name's length.
    if catalog::find(section, option).is_some() || section.len() + option.len() > 128 {
        return None;
    }
    let slips = |written: &str, known: &str| {
        let count = damerau_levenshtein(
            &written.replace('-', "_"),
            &known.to_lowercase().replace('-', "_"),
        );
        (count <= if known.len() < 8 { 1 } else { 2 }).then_some(count)
    };
    let is_ours = catalog::all().any(|(known, _)| known.eq_ignore_ascii_case(section));
    let is_unique = catalog::all().filter(|(_, it)| it.name == option).map(|it| it.0).all_equal();
    let distance = |known_section: &str, known: &str| match slips(section, known_section) {
        Some(0) => slips(option, known),
        Some(count) if !is_ours && known == option => Some(count),
        // The right name in another of our sections. Short ones, such as `debug`, mean many things.
        _ => (known == option && is_ours && is_unique && option.len() >= 10).then_some(3),
    };
    let unset = catalog::all().filter(|(section, it)| !reader.has(section, it.name));
    let near =
        unset.filter_map(|(section, it)| Some((distance(section, it.name)?, section, it.name)));
    near.min().map(|(_, section, option)| title(section, option))
}
