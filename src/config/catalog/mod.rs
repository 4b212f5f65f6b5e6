//! Every option, with its default and its meaning. Suggestions, the reference in the manual and
//! the sample files come from here, and tests hold it to what the code reads.

mod options;
#[cfg(test)]
mod tests;

use options::GROUPS;

#[derive(Clone, Copy, PartialEq)]
enum Program {
    Server,
    /// The server, with `--ovirt`.
    Provider,
    Agent,
}

/// Options that each of some sections has.
struct Group {
    // These are for the reference, which a test writes.
    #[cfg_attr(not(test), expect(dead_code))]
    programs: &'static [Program],
    sections: &'static [&'static str],
    /// The name, the default as a file would give it, and the meaning.
    options: &'static [[&'static str; 3]],
}

pub struct Known {
    pub name: &'static str,
    /// Empty if it has none.
    pub default: &'static str,
}

/// Each option with its section.
pub fn all() -> impl Iterator<Item = (&'static str, Known)> {
    GROUPS.iter().flat_map(|group| {
        let pairs = itertools::iproduct!(group.sections, group.options);
        pairs.map(|(section, &[name, default, _])| (*section, Known { name, default }))
    })
}

pub fn find(section: &str, option: &str) -> Option<Known> {
    let is_it = |(known, it): &(&str, Known)| {
        known.eq_ignore_ascii_case(section) && it.name.eq_ignore_ascii_case(option)
    };
    all().find(is_it).map(|(_, known)| known)
}
