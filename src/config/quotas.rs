//! The `[quotas]` section. Each kind of resource declares its own quota options.

use std::collections::BTreeMap;

use super::reader::Reader;
use super::{Config, Error};
use crate::types::AllKinds;

/// Gives this module the kinds' quotas without importing `kinds`. Implemented for [`AllKinds`].
pub trait Registry {
    /// The quotas of each kind.
    const QUOTAS: &[&[QuotaOption]];
}

/// A limit that applies to each project, set by the option `quota_NAME`.
pub struct QuotaOption {
    /// If this is a kind's name, such as `port`, the quota limits how many a project may have.
    pub name: &'static str,
    /// The default, which is Neutron's if it has this quota. With `None`, the option `default_quota` applies.
    pub default: Option<i64>,
    /// What is counted, as `docs/configuration.md` and the sample file describe it.
    pub meaning: &'static str,
    /// Whether a Neutron with this configuration has the quota. If not, replies show it only where it
    /// has been set.
    pub is_in_neutron: fn(&Config) -> bool,
}

impl QuotaOption {
    pub const fn new(name: &'static str, default: Option<i64>, meaning: &'static str) -> Self {
        Self { name, default, meaning, is_in_neutron: |_| true }
    }

    /// A quota that Neutron lacks. Its default lies far above what any project needs.
    pub const fn beyond_neutron(name: &'static str, default: i64, meaning: &'static str) -> Self {
        Self { name, default: Some(default), meaning, is_in_neutron: |_| false }
    }

    /// A quota that Neutron has only with firewalls turned on.
    pub const fn of_firewalls(name: &'static str, default: i64, meaning: &'static str) -> Self {
        let is_in_neutron = |config: &Config| config.plugins.firewalls.is_some();
        Self { name, default: Some(default), meaning, is_in_neutron }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        AllKinds::QUOTAS.iter().copied().flatten()
    }

    pub(super) fn option(&self) -> String {
        format!("quota_{}", self.name)
    }
}

/// Reads each quota's limit, by quota name; -1 is unlimited. The defaults do not apply to an
/// oVirt site, because the whole site is one project. Only the limits that it configures apply.
pub(super) fn read(reader: &Reader, is_ovirt: bool) -> Result<BTreeMap<&'static str, i64>, Error> {
    let (section, range) = (reader.section("quotas"), i32::MIN.into()..=i32::MAX.into());
    let fallback = section.number("default_quota", range.clone(), -1)?;
    let read = |quota: &QuotaOption| {
        let default = quota.default.filter(|_| !is_ovirt).unwrap_or(fallback);
        Ok((quota.name, section.number(&quota.option(), range.clone(), default)?.max(-1)))
    };
    QuotaOption::all().map(read).collect()
}

/// Whether quotas apply. Of Neutron's drivers, only the null one changes what users see.
pub(super) fn are_enforced(reader: &Reader) -> Result<bool, Error> {
    let driver = reader.section("quotas").text("quota_driver", "")?;
    Ok(!driver.ends_with(".DbQuotaDriverNull"))
}
