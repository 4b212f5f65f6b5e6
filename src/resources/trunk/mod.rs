//! Trunks: one interface that carries further ports, each under a VLAN tag.

mod subports;

use std::sync::LazyLock;

use serde_json::json;

use super::common::{
    Call, Cell, Collection, Error, Field, Fields, Input, Operation, Resource, Result, Shape, View,
    governed_by, standard,
};
use crate::model::{Facet, Fork, Key, Kind, Model, Port, Trunk, Trunking, VifType};
use crate::policy::Action;
use crate::types::Id;

type F = Field<Trunk>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Trunk>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |trunk, _| (&trunk.name).into())
        .writable().indexed(Facet::Name)
        .store(|trunk, name| trunk.name = name),
    F::new("admin_state_up", Shape::Bool, "False locks it against changes. It does not stop traffic.",
        |trunk, _| trunk.admin_state_up.into())
        .writable().default(true)
        .store(|trunk, up| trunk.admin_state_up = up),
    F::new("port_id", Shape::Id, "Its parent: the port that is plugged in, and has the untagged traffic.",
        |trunk, _| trunk.parent.into())
        .required().refers_to::<Port>().indexed(Facet::Port)
        .store(|trunk, parent| trunk.parent = parent),
    F::new("status", Shape::Choice(&["ACTIVE", "DOWN", "DEGRADED"]),
        "`DOWN` from when its parent is unbound until that is up again. `DEGRADED` while OVN refuses a subport.",
        |trunk, view| status(trunk, view.model).into()),
    F::new("sub_ports", subports::shape(), "The ports that it carries.",
        |trunk, view| Cell::nested(subports::describe(trunk.id, view.model)))
        .creatable(),
]));

pub fn operations() -> Vec<Operation> {
    let mut operations = Collection::<Trunk>::whole().operations();
    operations.extend(governed_by(Kind::Trunk.name(), subports::operations()));
    operations
}

impl Resource for Trunk {
    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let parent = call.view(fork).get(self.parent)?;
        check_free(parent, call.view(fork))?;
        if parent.binding.is_bound() && !can_tag(parent) {
            return Err(in_use("ParentPortInUse", parent, "is plugged in a way that has no tags"));
        }
        fork.edit(self.parent, |parent| parent.trunking = Some(Trunking::Parent(self.id)));
        fork.put(self.clone());
        subports::attach(&self, input.get("sub_ports")?.unwrap_or_default(), fork, call)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        check_enabled(self)?;
        Model::clone(fork).subports(self.id).for_each(|(port, _)| subports::detach(fork, port.id));
        fork.edit(self.parent, |parent| parent.trunking = None);
        fork.remove(self.id);
        Ok(())
    }
}

fn status(trunk: &Trunk, model: &Model) -> &'static str {
    let is_refused = |(port, _): (&Port, _)| model.refusal(Key::of(port.id)).is_some();
    match () {
        () if trunk.is_down => "DOWN",
        () if model.subports(trunk.id).any(is_refused) => "DEGRADED",
        () => "ACTIVE",
    }
}

fn can_tag(port: &Port) -> bool {
    matches!(port.binding.vif_type, VifType::Ovs | VifType::VhostUser)
}

/// A parent's `trunk_details`. Nova puts them in its server's metadata.
pub fn details<'a>(port: &'a Port, view: View<'a>) -> Cell<'a> {
    let Some(trunk) = port.trunk() else { return Cell::Absent };
    let describe = |(port, vlan): (&Port, u16)| {
        let mut described = subports::describe_one((port, vlan));
        described["mac_address"] = json!(port.mac);
        described
    };
    let subports = Vec::from_iter(view.model.subports(trunk).map(describe));
    Cell::nested(json!({"trunk_id": trunk, "sub_ports": subports}))
}

/// Subports go where their parent goes.
pub fn follow_binding(fork: &mut Fork, parent: &Port, old: &Port) {
    let Some(trunk) = parent.trunk().filter(|_| parent.binding != old.binding) else { return };
    let is_unbound = |port: &Port| port.binding.vif_type == VifType::Unbound;
    fork.edit(trunk, |trunk| trunk.is_down |= is_unbound(parent) && !is_unbound(old));
    for (subport, _) in Model::clone(fork).subports(trunk) {
        fork.edit(subport.id, |subport| subport.binding.host.clone_from(&parent.binding.host));
    }
}

/// Takes a port out of its trunk, for a cascade. A trunk goes with its parent.
pub fn release(id: Id<Port>, fork: &mut Fork, call: &Call) -> Result<()> {
    let before = Model::clone(fork);
    let (trunk, action) = match before.get(id).and_then(|port| port.trunking) {
        None => return Ok(()),
        Some(Trunking::Parent(trunk)) => (before.get(trunk), Action::Delete),
        Some(Trunking::Subport { trunk, .. }) => (before.get(trunk), Action::Update),
    };
    let Some(trunk) = trunk else { return Ok(()) };
    call.view(fork).authorize_dependent(action, trunk)?;
    if action == Action::Delete {
        return trunk.delete(fork, call);
    }
    check_enabled(trunk)?;
    subports::detach(fork, id);
    fork.touch(trunk.id);
    Ok(())
}

/// A port cannot be deleted from under its trunk.
pub fn check_unused(port: &Port) -> Result<()> {
    match port.trunking {
        None => Ok(()),
        Some(Trunking::Parent(trunk)) => {
            Err(in_use("PortInUseAsTrunkParent", port, &format!("is the parent of trunk {trunk}")))
        }
        Some(Trunking::Subport { trunk, .. }) => {
            Err(in_use("PortInUseAsSubPort", port, &format!("is a subport of trunk {trunk}")))
        }
    }
}

/// Whether the caller may put a port in a trunk. Seeing it is not enough: a network's owner sees
/// every port on it, and must not draw their traffic.
fn check_free(port: &Port, view: View<'_>) -> Result<()> {
    view.authorize(Action::Update, port)?;
    match port.trunking {
        Some(Trunking::Parent(_)) => Err(in_use("ParentPortInUse", port, "is a trunk's parent")),
        Some(Trunking::Subport { .. }) => Err(in_use("TrunkPortInUse", port, "is a subport")),
        None if port.duty.is_some() => Err(in_use("PortInUse", port, "is part of the network")),
        None => Ok(()),
    }
}

fn check_enabled(trunk: &Trunk) -> Result<()> {
    let disabled = || Error::conflict("TrunkDisabled", format!("Trunk {} is disabled.", trunk.id));
    trunk.admin_state_up.then_some(()).ok_or_else(disabled)
}

fn in_use(kind: &'static str, port: &Port, why: &str) -> Error {
    Error::conflict(kind, format!("Port {} {why}.", port.id))
}
