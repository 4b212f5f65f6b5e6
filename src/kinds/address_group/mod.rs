//! Address groups: named sets of prefixes that security group rules can refer to.

mod api;
pub mod ovn;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use api::{PREFIX_QUOTA, count_prefixes};
pub use record::AddressGroup;

pub const DECLARATION: Declaration<AddressGroup> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<AddressGroup>()),
    quotas: &[
        QuotaOption::beyond_neutron("address_group", 1000, "Address groups"),
        QuotaOption::beyond_neutron(
            api::PREFIX_QUOTA,
            1_000_000,
            "Prefixes in all of a project's address groups",
        ),
    ],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: true,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: None,
        site_rows: None,
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("address-group", "Address group", "2020-07-15",
        "Prefixes that security group rules name as one."),
];
