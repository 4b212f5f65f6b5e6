//! Trunks: one interface that carries further ports, each under a VLAN tag.

mod api;
mod record;
pub mod subports;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Watchable};
pub use api::{check_unused, details, follow_binding, release};
pub use record::{Trunk, Trunking};

pub const DECLARATION: Declaration<Trunk> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Trunk>()),
    quotas: &[QuotaOption::new("trunk", None, "Trunks")],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("trunk", "Trunk Extension", "2016-01-01",
        "One interface carries further ports, under VLAN tags."),
    Extension::new("trunk-details", "Trunk port details", "2016-01-01",
        "A trunk's parent lists its subports."),
];
