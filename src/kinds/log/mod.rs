//! Packet logs. ovn-controller writes the packets to its own log, on the guest's host.

mod api;
pub mod ovn;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{Rendering, SiteRows};
use crate::rest::Prerequisite;
use crate::rest::{Extension, Watchable};
use crate::types::OvnFeature;
pub use record::{LogEvent, LogResource};

pub const DECLARATION: Declaration<LogResource> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<LogResource>()),
    quotas: &[QuotaOption::beyond_neutron("log", 10_000, "Network logs")],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: None,
        dependents: Some(ovn::dependents),
        site_rows: Some(SiteRows { name: "log", render: ovn::render_meter, affected_hosts: None }),
        dns_records: None,
    },
};

const PREREQUISITES: &[Prerequisite] = &[Prerequisite::Ovn(OvnFeature::RelatedLogs)];

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("logging", "Logging API Extension", "2017-01-01",
        "Logs the packets that security groups pass or drop.")
        .needing(PREREQUISITES),
];
