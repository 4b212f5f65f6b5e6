//! Subnet pools: prefixes from which subnets are allocated, so that none overlap.

mod allocation;
mod api;
pub mod prefixes;
mod record;

use crate::config::QuotaOption;
use crate::kinds::{Declaration, Port, Subnet};
use crate::ovn::{Change, Rendering};
use crate::rest::{Extension, Watchable};
use crate::types::Id;
pub use allocation::choose_prefix;
pub use api::{PREFIX_QUOTA, count_prefixes, default_of};
pub use record::SubnetPool;

pub const DECLARATION: Declaration<SubnetPool> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<SubnetPool>()),
    quotas: &[
        QuotaOption::new("subnetpool", None, "Subnet pools"),
        QuotaOption::beyond_neutron(
            api::PREFIX_QUOTA,
            100_000,
            "Prefixes in all of a project's subnet pools",
        ),
    ],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: None,
        dependents: Some(dependents),
        site_rows: None,
        dns_records: None,
    },
};

/// Ports' rows name the address scopes of their subnets.
fn dependents(change: &mut Change<'_>, id: Id<SubnetPool>) {
    if change.alters(id, |pool| pool.scope) {
        for subnet in change.after.with(Subnet::BY_POOL, id) {
            change.add_with(Port::BY_SUBNET, subnet.id);
        }
    }
}

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("default-subnetpools", "Default Subnetpools", "2016-02-18",
        "A subnet can come from the default pool."),
    Extension::new("subnet_allocation", "Subnet Allocation", "2015-03-30",
        "Cuts subnets from pools of prefixes."),
    Extension::new("subnet_onboard", "Subnet Onboard", "2018-12-18",
        "Moves a network's subnets into a pool."),
    Extension::new("subnetpool-prefix-ops", "Subnet Pool Prefix Operations", "2019-02-08",
        "Adds and removes a pool's prefixes."),
];
