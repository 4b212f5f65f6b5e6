//! The policy and the rules for creating, updating and deleting a trunk.

use std::sync::LazyLock;

use serde_json::json;

use super::{Trunk, Trunking, subports};
use crate::kinds::Port;
use crate::kinds::port::VifType;
use crate::model::{Fork, Key, Model};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Neighbours, Operation, Resource, Result,
    Shape, View, delete_unused, governed_by, standard,
};
use crate::types::Id;

type F = Field<Trunk>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Trunk>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |trunk, _| (&trunk.name).into())
        .writable().indexed(Trunk::BY_NAME)
        .store(|trunk, name| trunk.name = name),
    F::new("admin_state_up", Shape::Bool, "False locks it against changes. It does not stop traffic.",
        |trunk, _| trunk.admin_state_up.into())
        .writable().default(true)
        .store(|trunk, up| trunk.admin_state_up = up),
    F::new("port_id", Shape::Id, "Its parent: the port that is plugged in, and has the untagged traffic.",
        |trunk, _| trunk.parent.into())
        .required().refers_to::<Port>().indexed(Trunk::BY_PARENT)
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
    operations.extend(governed_by(Trunk::POLICY, subports::operations()));
    operations
}

const POLICY: &Policy = &Policy::new("trunk", RULES).guarding(&[
    Guard::on("sub_ports").unless("[]").with_members(),
    Guard::on("tags").unless("[]"),
]);

const RULES: &[DefaultRule] = rules! {
    "get_trunk": [ADMIN, READER] was [ADMIN_OR_OWNER];
    "create_trunk": [ADMIN, MEMBER] was [ANYONE];
    "update_trunk" | "delete_trunk" | "add_subports" | "remove_subports":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "get_subports": [ADMIN, READER] was [ANYONE];
    "get_trunk:tags": [ADMIN, READER];
    "create_trunk:tags" | "update_trunk:tags" | "delete_trunk:tags": [ADMIN, MEMBER];
};

impl Resource for Trunk {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let parent = call.view(fork).get(self.parent)?;
        check_free(parent, call.view(fork))?;
        if parent.binding.is_bound() && !can_tag(parent) {
            return Err(port_in_use(
                "ParentPortInUse",
                parent,
                "is plugged in a way that has no tags",
            ));
        }
        fork.edit(self.parent, |parent| parent.trunking = Some(Trunking::Parent(self.id)));
        fork.put(self.clone());
        subports::attach(&self, input.get("sub_ports")?.unwrap_or_default(), fork, call)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        check_enabled(self)?;
        delete_unused(fork, self)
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

/// A parent port's `trunk_details`, which Nova puts in the server's metadata.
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

/// Moves a trunk's subports to their parent's host, and marks the trunk down if the parent has
/// become unbound.
pub fn follow_binding(fork: &mut Fork, parent: &Port, old: &Port) {
    let Some(trunk) = parent.trunk().filter(|_| parent.binding != old.binding) else { return };
    let is_unbound = |port: &Port| port.binding.vif_type == VifType::Unbound;
    fork.edit(trunk, |trunk| trunk.is_down |= is_unbound(parent) && !is_unbound(old));
    for (subport, _) in Model::clone(fork).subports(trunk) {
        fork.edit(subport.id, |subport| subport.binding.host.clone_from(&parent.binding.host));
    }
}

/// Takes a port out of its trunk, for a cascading delete. A parent port's trunk is deleted.
pub fn release(id: Id<Port>, fork: &mut Fork, call: &Call) -> Result<()> {
    let before = Model::clone(fork);
    let (trunk, is_parent) = match before.get(id).and_then(|port| port.trunking) {
        None => return Ok(()),
        Some(Trunking::Parent(trunk)) => (before.get(trunk), true),
        Some(Trunking::Subport { trunk, .. }) => (before.get(trunk), false),
    };
    let Some(trunk) = trunk else { return Ok(()) };
    let rule = if is_parent { "delete_trunk" } else { "remove_subports" };
    call.view(fork).authorize_dependent(rule, trunk)?;
    if is_parent {
        return trunk.delete(fork, call);
    }
    check_enabled(trunk)?;
    fork.edit(id, subports::detach);
    fork.touch(trunk.id);
    Ok(())
}

/// Refuses to delete a port that is a trunk's parent or subport.
pub fn check_unused(port: &Port) -> Result<()> {
    match port.trunking {
        None => Ok(()),
        Some(Trunking::Parent(trunk)) => Err(port_in_use(
            "PortInUseAsTrunkParent",
            port,
            &format!("is the parent of trunk {trunk}"),
        )),
        Some(Trunking::Subport { trunk, .. }) => {
            Err(port_in_use("PortInUseAsSubPort", port, &format!("is a subport of trunk {trunk}")))
        }
    }
}

/// Checks that the caller may put a port in a trunk. Seeing the port is not enough: a network's
/// owner sees every port on the network, and must not divert those ports' traffic.
pub(super) fn check_free(port: &Port, view: View<'_>) -> Result<()> {
    view.authorize("update_port", port)?;
    match port.trunking {
        Some(Trunking::Parent(_)) => {
            Err(port_in_use("ParentPortInUse", port, "is a trunk's parent"))
        }
        Some(Trunking::Subport { .. }) => Err(port_in_use("TrunkPortInUse", port, "is a subport")),
        None if port.service_role.is_some() => {
            Err(port_in_use("PortInUse", port, "is part of the network"))
        }
        None => Ok(()),
    }
}

pub(super) fn check_enabled(trunk: &Trunk) -> Result<()> {
    let disabled = || Error::conflict("TrunkDisabled", format!("Trunk {} is disabled.", trunk.id));
    trunk.admin_state_up.then_some(()).ok_or_else(disabled)
}

pub(super) fn port_in_use(kind: &'static str, port: &Port, why: &str) -> Error {
    Error::conflict(kind, format!("Port {} {why}.", port.id))
}
