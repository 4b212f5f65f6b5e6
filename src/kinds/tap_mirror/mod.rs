//! Tap mirrors: copies of a port's packets, which its host sends to a collector through a tunnel.

mod api;
pub mod ovn;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Prerequisite, Watchable};
use crate::types::OvnFeature;
pub use record::{MirrorDirection, MirrorType, TapMirror};

pub const DECLARATION: Declaration<TapMirror> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<TapMirror>()),
    quotas: &[QuotaOption::beyond_neutron("tap_mirror", 1000, "Tap mirrors")],
    extensions: EXTENSIONS,
    // A mirror's rows are among its port's.
    rendering: Rendering::NONE,
};

const PLUGIN: Prerequisite = Prerequisite::Configured(|config| config.plugins.has_mirrors);
const PREREQUISITES: &[Prerequisite] = &[PLUGIN, Prerequisite::Ovn(OvnFeature::Mirrors)];

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("tap-mirror", "Tap as a Service GRE or ERSPAN mirror", "2023-05-05",
        "Copies a port's packets to a collector, with the plugin `taas`.")
        .needing(PREREQUISITES),
    Extension::new("tap-mirror-both-direction", "Tap as a Service mirror with BOTH direction support", "2025-12-15",
        "One tunnel can carry both directions, from OVN 23.06 on.")
        .needing(&[PLUGIN, Prerequisite::Ovn(OvnFeature::MirrorsOfBothDirections)]),
];
