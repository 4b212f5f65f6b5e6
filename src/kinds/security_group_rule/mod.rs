//! Security group rules. A rule never changes: it is deleted, and another is made.

mod api;
pub mod ovn;
mod record;
pub mod traffic;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
pub use record::{Direction, Ethertype, Protocol, SecurityGroupRule, Traffic};

pub const DECLARATION: Declaration<SecurityGroupRule> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<SecurityGroupRule>()),
    quotas: &[QuotaOption::new("security_group_rule", Some(100), "Security group rules")],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: false,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: None,
        site_rows: None,
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("security-groups-normalized-cidr", "Normalized CIDR field for security group rules", "2020-07-28",
        "A rule shows its prefix without host bits."),
    Extension::new("security-groups-remote-address-group", "Remote address group id field for security group rules", "2020-08-25",
        "A rule can name an address group."),
    Extension::new("security-groups-rules-belongs-to-default-sg", "Security group rule belongs to the project's default security group", "2023-05-23",
        "A rule says whether its group is the default."),
];
