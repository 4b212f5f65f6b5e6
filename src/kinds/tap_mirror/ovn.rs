//! The OVN rows of a port's tap mirrors: one Mirror for each direction.

use super::{MirrorDirection, MirrorType, TapMirror};
use crate::kinds::Port;
use crate::model::Model;
use crate::ovn::{Rows, Table, join};
use crate::types::{OvnFeature, Word};

pub fn render_port(rows: &mut Rows, port: &Port, model: &Model) {
    for mirror in model.with(TapMirror::BY_PORT, port.id) {
        for (direction, &index) in &mirror.directions {
            let (filter, feature) = match direction {
                MirrorDirection::In => ("to-lport", OvnFeature::Mirrors),
                MirrorDirection::Out => ("from-lport", OvnFeature::Mirrors),
                MirrorDirection::Both => ("both", OvnFeature::MirrorsOfBothDirections),
            };
            rows.add(Table::Mirror, mirror.id.derive(direction.word()))
                .needing(feature)
                .under(Table::SwitchPort, port.id.uuid(), "mirror_rules")
                .set(
                    "name",
                    format!("tm_{}_{}", direction.word().to_lowercase(), mirror.short_id()),
                )
                .set("filter", filter)
                .set("sink", join(mirror.collector, ""))
                .set("type", if mirror.mirror_type == MirrorType::Gre { "gre" } else { "erspan" })
                .set("index", index);
        }
    }
}
