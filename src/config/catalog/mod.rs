//! Every option, with its default and its meaning. Typo suggestions, the manual's reference and the
//! sample files come from this catalog, and tests check it against what the code reads.

mod options;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use super::QuotaOption;

#[derive(Clone, Copy, PartialEq)]
enum Program {
    Server,
    /// The server when it runs with `--ovirt`.
    Provider,
    Agent,
}

/// A list of options that each of `sections` has.
#[derive(Clone, Copy)]
struct Group {
    // Only the reference uses `programs`, and a test writes the reference.
    #[cfg_attr(not(test), expect(dead_code))]
    programs: &'static [Program],
    sections: &'static [&'static str],
    /// Each option's name, its default as a file would give it, and its meaning.
    options: &'static [[&'static str; 3]],
}

/// The listed options, and among those of `[quotas]` the ones that the kinds declare.
static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
    let describe = |quota: &QuotaOption| -> [&'static str; 3] {
        let default = quota.default.map(|limit| limit.to_string()).unwrap_or_default();
        [quota.option().leak(), default.leak(), quota.meaning]
    };
    let complete = |&group: &Group| match group.sections {
        ["quotas"] => {
            let options = group.options.iter().copied().chain(QuotaOption::all().map(describe));
            Group { options: Vec::from_iter(options).leak(), ..group }
        }
        _ => group,
    };
    options::GROUPS.iter().map(complete).collect()
});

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
