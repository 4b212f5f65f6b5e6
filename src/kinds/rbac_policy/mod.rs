//! RBAC policies. Each shares one resource with one project, or with all.

mod api;
mod record;
pub mod sharing;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Watchable};
pub use record::{Access, EVERYONE, RbacPolicy, Shareable};

pub const DECLARATION: Declaration<RbacPolicy> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<RbacPolicy>()),
    quotas: &[QuotaOption::new("rbac_policy", Some(10), "RBAC policies")],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("rbac-address-scope", "Add address_scope type to RBAC", "2020-02-12",
        "An address scope can be shared with one project."),
    Extension::new("rbac-policies", "RBAC Policies", "2015-06-17",
        "Shares a resource with chosen projects."),
    Extension::new("rbac-security-groups", "Add security_group type to network RBAC", "2019-02-14",
        "A security group can be shared."),
];
