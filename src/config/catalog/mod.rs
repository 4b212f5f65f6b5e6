//! Every option, with its default and its meaning. Typo suggestions, the manual's reference and the
//! sample files come from this catalog, and tests check it against what the code reads.

mod options;
#[cfg(test)]
mod tests;

use options::GROUPS;

#[derive(Clone, Copy, PartialEq)]
enum Program {
    Server,
    /// The server when it runs with `--ovirt`.
    Provider,
    Agent,
}

/// A list of options that each of `sections` has.
struct Group {
    // Only the reference uses `programs`, and a test writes the reference.
    #[cfg_attr(not(test), expect(dead_code))]
    programs: &'static [Program],
    sections: &'static [&'static str],
    /// Each option's name, its default as a file would give it, and its meaning.
    options: &'static [[&'static str; 3]],
}

pub struct KnownOption {
    pub name: &'static str,
    /// The option's default, or "" if the option has no default.
    pub default: &'static str,
}

/// Lists every option with its section.
pub fn all() -> impl Iterator<Item = (&'static str, KnownOption)> {
    GROUPS.iter().flat_map(|group| {
        let pairs = itertools::iproduct!(group.sections, group.options);
        pairs.map(|(section, &[name, default, _])| (*section, KnownOption { name, default }))
    })
}

pub fn find(section: &str, option: &str) -> Option<KnownOption> {
    let matches = |(known, it): &(&str, KnownOption)| {
        known.eq_ignore_ascii_case(section) && it.name.eq_ignore_ascii_case(option)
    };
    all().find(matches).map(|(_, known)| known)
}
