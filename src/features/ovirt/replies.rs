//! The reply fields that differ for the oVirt engine, because of how the engine parses them.

use std::any::Any;
use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::kinds::network::provider::{PHYSICAL_NETWORK, SEGMENTATION_ID, TYPE};
use crate::kinds::port::security::IMPLIED_GROUP;
use crate::kinds::{Network, Port, Subnet};
use crate::rest::{Call, Cell, View};

/// What a reply shows for one field of a record, if that is not the field's usual value.
pub fn show<'a>(record: &'a dyn Any, field: &str, view: View<'a>) -> Option<Cell<'a>> {
    let (port, subnet) = (|| record.downcast_ref::<Port>(), || record.downcast_ref::<Subnet>());
    match field {
        // The engine takes any network with `provider:` attributes to be on a physical network.
        TYPE | PHYSICAL_NETWORK | SEGMENTATION_ID => {
            let network = record.downcast_ref::<Network>()?;
            (!view.model.is_physical(network.id)).then_some(Cell::Absent)
        }
        // The engine cannot parse a subnet that has host routes.
        "host_routes" => Some(Cell::nested([(); 0])),
        "nucleon:host_routes" => Some(Cell::nested(&subnet()?.host_routes)),
        IMPLIED_GROUP => Some(port()?.implied_group.into()),
        "binding:host_id" => withholds_hosts(view.call).then_some(Cell::Absent),
        "binding:profile" => Some(without_nesting(&port()?.binding.profile)),
        "binding:vif_details" => Some(without_nesting(&port()?.binding.vif_details)),
        _ => None,
    }
}

/// Whether to leave `binding:host_id` out of this reply. The engine sends a NIC's MAC only if the
/// port's host is not the VM's, and finds ports by listing them with no query. So if that list has
/// no hosts, a changed MAC reaches us at the VM's next start.
fn withholds_hosts(call: &Call) -> bool {
    let is_engines_list = call.path.is_empty() && call.query.is_empty() && call.body.is_null();
    is_engines_list && call.config.ovirt.as_ref().is_some_and(|ovirt| !ovirt.reports_hosts)
}

/// Drops the arrays and objects from `members`, as a single nested value would keep the engine from
/// reading any port.
fn without_nesting(members: &Map<String, Value>) -> Cell<'_> {
    let flat = members.iter().filter(|(_, value)| !value.is_array() && !value.is_object());
    Cell::nested(flat.collect::<BTreeMap<_, _>>())
}
