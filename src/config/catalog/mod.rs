//! Every option, in one of three classes: honoured (`options`), harmless or not supported. Warnings,
//! the sample files and the tables in `docs/configuration.md` come from this catalog. Tests check it
//! against the options that the code reads, and against those that Neutron has.

mod harmless;
pub mod neutron;
mod options;
#[cfg(test)]
mod tests;
pub mod unsupported;

use std::sync::LazyLock;

use super::QuotaOption;

#[derive(Clone, Copy, PartialEq)]
enum Program {
    Server,
    /// The server when it runs with `--ovirt`.
    Provider,
    Agent,
}

/// Options that are listed together. Each of `sections` has all of them.
#[derive(Clone, Copy)]
struct Group {
    /// The programs that read these options. Only the tests use this field; they also generate the
    /// docs and the sample files.
    #[cfg_attr(not(test), expect(dead_code))]
    programs: &'static [Program],
    sections: &'static [&'static str],
    /// Each option's name, its default in INI syntax, and its meaning.
    options: &'static [[&'static str; 3]],
}

/// The groups in `options.rs`, with each resource kind's quota options added to `[quotas]`.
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

/// Lists every honoured option with its section.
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

/// Whether an option is in any class, for any program. Servers and agents often share a file.
pub fn is_known(section: &str, option: &str) -> bool {
    find(section, option).is_some()
        || neutron::current_name(section, option).is_some()
        || harmless::includes(section, option)
        || unsupported::find(section, option).is_some()
}
