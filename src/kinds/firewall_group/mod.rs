//! Firewall groups. A group applies one policy to what its router ports bring into their networks,
//! and another to what they take out.

mod api;
pub mod defaults;
pub mod ovn;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::{OwnRows, Rendering};
use crate::rest::{Extension, Prerequisite, Watchable};
pub use record::FirewallGroup;

pub const DECLARATION: Declaration<FirewallGroup> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<FirewallGroup>()),
    quotas: &[QuotaOption::of_firewalls("firewall_group", 10, "Firewall groups")],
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

pub const PREREQUISITES: &[Prerequisite] =
    &[Prerequisite::Configured(|config| config.plugins.firewalls.is_some())];

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("fwaas_v2", "FWaaS v2", "2016-10-06",
        "Firewalls on routers' interfaces, with the plugin `firewall_v2`.")
        .needing(PREREQUISITES),
];
