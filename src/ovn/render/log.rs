//! Packet logs. A log has no rows: it turns on logging in the ACLs that it covers, which share
//! one meter.

use uuid::uuid;

use super::row_name;
use crate::config::PacketLog;
use crate::model::{LogResource, Model};
use crate::ovn::rows::{Rendered, Rows};
use crate::ovn::tables::Table;
use crate::types::Id;

const METER: &str = "acl_log_meter";
const METER_ID: Id<()> = Id::new(uuid!("8c1f5a70-3e94-4d2b-a6c7-91b0e4f3d258"));

/// It is fair: each ACL has the whole rate to itself.
pub fn render_meter(rows: &mut Rows, model: &Model, limits: &PacketLog) {
    if model.logs.iter().next().is_none() {
        return;
    }
    let band = METER_ID.derive("band");
    rows.add(Table::MeterBand, band)
        .set("action", "drop")
        .set("rate", limits.per_second)
        .set("burst_size", limits.burst);
    rows.add(Table::Meter, METER_ID.uuid())
        .set("name", METER)
        .set("unit", "pktps")
        .set("fair", true)
        .set("bands", band);
}

/// The name in each line of the host's log says which of ours asked for it.
pub fn apply(acl: &mut Rendered, log: Option<&LogResource>) {
    acl.set("log", log.is_some()).set("label", 0_u32);
    let Some(log) = log else { return };
    acl.set("name", row_name(log.id)).set("severity", "info").set("meter", METER);
    // OVN knows the replies of a connection by its label.
    if acl.columns.get("action").is_some_and(|action| action.text() == "allow-related") {
        let label = acl.id.uuid.as_fields().0.max(1);
        acl.set("label", label).key("options", "log-related", "true");
    }
}
