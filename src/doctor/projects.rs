//! Finds the projects that own resources, and that Keystone no longer has.

use itertools::Itertools;

use super::Check;
use crate::auth::Keystone;
use crate::features::purge;
use crate::model::Model;
use crate::telemetry::ErrorChain;

/// The most projects that are named. Each costs a request to Keystone.
const MAX_NAMED: usize = 100;

pub async fn examine(keystone: &Keystone, model: &Model, mut check: Check<'_>) {
    let owners = purge::owners(model);
    if owners.is_empty() {
        return check.pass("none owns anything");
    }
    let count = owners.len();
    match keystone.missing_projects(owners, MAX_NAMED).await {
        Ok(missing) if missing.is_empty() => {
            check.pass(format!("Keystone has all {count} that own resources"));
        }
        Ok(missing) => {
            let more = if missing.len() == MAX_NAMED { ", and perhaps more" } else { "" };
            check.warn(
                format!("Keystone no longer has these owners of resources: {:?}{more}", missing.iter().format(", ")),
                "`nucleon purge PROJECT --dry-run` lists what one owns.",
            );
        }
        Err(error) => check.warn(
            format!("they cannot be looked up: {}", ErrorChain(&error)),
            "Give the account in [keystone_authtoken] a role that may list all projects, such as admin.",
        ),
    }
}
