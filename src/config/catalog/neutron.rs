//! The names of Neutron 29's options. `tests/conformance/options/generate.py` writes the list.

use std::sync::LazyLock;

/// Each line has an option as `section.option`, and then its deprecated names.
const LIST: &str = include_str!("neutron.txt");

/// A section and an option, in lower case.
pub type Name = (&'static str, &'static str);

/// Lists each option with its deprecated names.
pub fn options() -> impl Iterator<Item = (Name, impl Iterator<Item = Name>)> {
    LIST.lines().filter_map(|line| {
        let mut names = line.split(' ').filter_map(|name| name.split_once('.'));
        Some((names.next()?, names))
    })
}

/// The option that a deprecated name stands for.
pub fn current_name(section: &str, option: &str) -> Option<Name> {
    static RENAMED: LazyLock<Vec<(Name, Name)>> = LazyLock::new(|| {
        options().flat_map(|(name, former)| former.map(move |old| (old, name))).collect()
    });
    RENAMED.iter().find(|(old, _)| *old == (section, option)).map(|(_, name)| *name)
}
