//! Address groups: named sets of prefixes that security group rules can refer to.

mod api;
pub mod ovn;
mod record;

use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use record::AddressGroup;

pub const DECLARATION: Declaration<AddressGroup> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<AddressGroup>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows { render: ovn::render, affected_hosts: ovn::affected_hosts }),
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
