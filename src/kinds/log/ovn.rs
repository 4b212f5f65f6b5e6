//! Packet logs in OVN. A log has no rows of its own: it turns on logging in the ACLs that it
//! covers, which share one meter.

use uuid::uuid;

use super::LogResource;
use crate::config::Config;
use crate::kinds::{SecurityGroup, security_group};
use crate::model::Model;
use crate::ovn::{Change, Rendered, Rows, Table, Unit, row_name};
use crate::types::Id;

const METER: &str = "acl_log_meter";
const METER_ID: Id<()> = Id::new(uuid!("8c1f5a70-3e94-4d2b-a6c7-91b0e4f3d258"));

/// Renders the meter that limits the rate of logging. The meter is `fair`: each ACL has the whole
/// rate to itself.
pub fn render_meter(rows: &mut Rows, model: &Model, config: &Config) {
    if model.all::<LogResource>().next().is_none() {
        return;
    }
    let band = METER_ID.derive("band");
    rows.add(Table::MeterBand, band)
        .set("action", "drop")
        .set("rate", config.packet_log.per_second)
        .set("burst_size", config.packet_log.burst);
    rows.add(Table::Meter, METER_ID.uuid())
        .set("name", METER)
        .set("unit", "pktps")
        .set("fair", true)
        .set("bands", band);
}

/// Turns an ACL's logging on or off. The ACL is named after `log`, so that each line in the host's
/// log says which packet log asked for it.
pub fn apply(acl: &mut Rendered, log: Option<&LogResource>) {
    acl.set("log", log.is_some()).set("label", 0_u32);
    let Some(log) = log else { return };
    acl.set("name", row_name(log.id)).set("severity", "info").set("meter", METER);
    // OVN recognises a connection's replies by the ACL's label.
    if acl.columns.get("action").is_some_and(|action| action.text() == "allow-related") {
        let label = acl.id.uuid.as_fields().0.max(1);
        acl.set("label", label).key("options", "log-related", "true");
    }
}

pub fn dependents(change: &mut Change<'_>, id: Id<LogResource>) {
    change.dirty.units.extend([SecurityGroup::KIND, LogResource::KIND].map(Unit::Site));
    for model in [change.before, change.after] {
        let Some(log) = model.get(id) else { continue };
        for group in model.groups_logged_by(log) {
            security_group::ovn::add_with_rules(change, group.id);
        }
    }
}
