//! Firewall rules. A rule has no rows of its own: each firewall group that uses it renders it.

mod api;
mod record;

use crate::config::QuotaOption;
use crate::kinds::{Declaration, firewall_group};
use crate::ovn::Rendering;
use crate::rest::Watchable;
pub use record::FirewallRule;

pub const DECLARATION: Declaration<FirewallRule> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<FirewallRule>()),
    quotas: &[QuotaOption::of_firewalls("firewall_rule", 100, "Firewall rules")],
    extensions: &[],
    rendering: Rendering {
        own_rows: None,
        dependents: Some(firewall_group::ovn::add_for_rule),
        site_rows: None,
        dns_records: None,
    },
};
