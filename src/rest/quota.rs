//! Quota enforcement. Writes run one at a time, so counting is enough: nothing is reserved, and no
//! two requests can both take the last unit of a quota.

use super::{Error, Result};
use crate::config::Config;
use crate::model::{Kind, Model};
use crate::types::AllKinds;

/// Gives this module a project's limits without importing `kinds`. Implemented for [`AllKinds`].
pub trait Registry {
    /// The limit that an administrator has set for one project, if there is one.
    fn project_limit(model: &Model, project: &str, name: &str) -> Option<i64>;
}

/// A project's limit for the quota `name`. A negative limit means unlimited.
pub fn limit(model: &Model, config: &Config, project: &str, name: &str) -> i64 {
    let own = AllKinds::project_limit(model, project, name);
    own.or_else(|| config.quotas.get(name).copied())
        .filter(|_| config.enforces_quotas)
        .unwrap_or(-1)
}

/// Refuses a Model in which a project has too many of `kind`.
pub fn check(model: &Model, config: &Config, kind: Kind, project: &str) -> Result<()> {
    check_count(model, config, project, kind.name(), model.count(kind, project))
}

pub fn check_count(
    model: &Model,
    config: &Config,
    project: &str,
    name: &str,
    count: usize,
) -> Result<()> {
    match usize::try_from(limit(model, config, project, name)) {
        Ok(limit) if count > limit => {
            Err(Error::conflict("OverQuota", format!("Quota exceeded for resources: ['{name}'].")))
        }
        _ => Ok(()),
    }
}
