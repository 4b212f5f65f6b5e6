//! Security groups. Each project has a default group, which is made when it is first needed.

mod api;
pub mod ovn;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering, SiteRows};
use crate::rest::{Extension, Watchable};
pub use api::ensure_default;
pub use record::SecurityGroup;

pub const DECLARATION: Declaration<SecurityGroup> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<SecurityGroup>()),
    quotas: &[QuotaOption::new("security_group", Some(10), "Security groups")],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: ovn::render,
            is_parent: true,
            affected_hosts: ovn::affected_hosts,
        }),
        dependents: Some(ovn::dependents),
        site_rows: Some(SiteRows {
            name: "drop",
            render: ovn::render_drop_group,
            affected_hosts: Some(ovn::hosts_of_drop_group),
        }),
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("security-group", "security-group", "2012-10-05",
        "Filters the traffic of ports."),
    Extension::new("security-groups-shared-filtering", "Security group filtering on the shared field", "2021-10-05",
        "A security group says whether it is shared."),
    Extension::new("stateful-security-group", "Stateful security group", "2019-11-26",
        "A group can filter without tracking connections."),
];
