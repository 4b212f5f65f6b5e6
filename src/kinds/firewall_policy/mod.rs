//! Firewall policies: ordered lists of firewall rules, of which the first that matches decides.

mod api;
mod order;
mod record;

use crate::config::QuotaOption;
use crate::kinds::{Declaration, firewall_group};
use crate::ovn::Rendering;
use crate::rest::Watchable;
pub use record::FirewallPolicy;

pub const DECLARATION: Declaration<FirewallPolicy> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<FirewallPolicy>()),
    quotas: &[QuotaOption::of_firewalls("firewall_policy", 10, "Firewall policies")],
    extensions: &[],
    rendering: Rendering {
        own_rows: None,
        dependents: Some(firewall_group::ovn::add_for_policy),
        site_rows: None,
        dns_records: None,
    },
};
