//! The `[quotas]` section. Each kind declares its own options there.

use std::collections::BTreeMap;

use super::Error;
use super::reader::Reader;
use crate::types::AllKinds;

/// What the configuration needs to know of the kinds.
pub trait Registry {
    /// The quotas of each kind.
    const QUOTAS: &[&[QuotaOption]];
}

/// Something in which a project is limited. Its option is `quota_NAME`.
pub struct QuotaOption {
    /// A quota with the name of a kind limits the number of that kind's records.
    pub name: &'static str,
    /// Neutron's default. With none, `default_quota` applies.
    pub default: Option<i64>,
    /// What is counted, for the reference of options.
    pub meaning: &'static str,
}

impl QuotaOption {
    pub const fn new(name: &'static str, default: Option<i64>, meaning: &'static str) -> Self {
        Self { name, default, meaning }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        AllKinds::QUOTAS.iter().copied().flatten()
    }

    pub(super) fn option(&self) -> String {
        format!("quota_{}", self.name)
    }
}

/// Each limit by its name. An oVirt site is one project, and has no limits but those that it sets.
pub(super) fn read(reader: &Reader, is_ovirt: bool) -> Result<BTreeMap<&'static str, i64>, Error> {
    let (section, range) = (reader.section("quotas"), i32::MIN.into()..=i32::MAX.into());
    let fallback = section.number("default_quota", range.clone(), -1)?;
    let read = |quota: &QuotaOption| {
        let default = quota.default.filter(|_| !is_ovirt).unwrap_or(fallback);
        Ok((quota.name, section.number(&quota.option(), range.clone(), default)?.max(-1)))
    };
    QuotaOption::all().map(read).collect()
}
