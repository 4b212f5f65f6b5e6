//! The attributes of a tap mirror, its access policy, and the rules for creating one.

use std::sync::LazyLock;

use itertools::Itertools;

use super::{MirrorDirection, MirrorType, TapMirror};
use crate::kinds::Port;
use crate::model::{Fork, Model};
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Member, Neighbours, Operation, Resource,
    Result, Shape, View, needing,
};
use crate::types::{OvnFeature, Word};

/// An ERSPAN index has 20 bits.
const MAX_ERSPAN_INDEX: u32 = (1 << 20) - 1;

type F = Field<TapMirror>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<TapMirror>> = LazyLock::new(|| standard::with(StandardFields::PROJECT | StandardFields::DESCRIPTION, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |mirror, _| (&mirror.name).into())
        .writable().indexed(TapMirror::BY_NAME)
        .store(|mirror, name| mirror.name = name),
    F::new("port_id", Shape::Id, "The port to mirror, which must be of the mirror's project.",
        |mirror, _| mirror.port.into())
        .required().refers_to::<Port>().indexed(TapMirror::BY_PORT)
        .store(|mirror, port| mirror.port = port),
    F::new("directions", directions(), "The GRE key or ERSPAN index of each direction to mirror.",
        |mirror, _| Cell::nested(&mirror.directions))
        .required()
        .store(|mirror, directions| mirror.directions = directions),
    F::new("remote_ip", Shape::Ip, "The collector, which the port's host must be able to reach.",
        |mirror, _| mirror.collector.into())
        .required()
        .store(|mirror, collector| mirror.collector = collector),
    F::new("mirror_type", Shape::Choice(MirrorType::WORDS), "The kind of tunnel.",
        |mirror, _| mirror.mirror_type.into())
        .required()
        .store(|mirror, mirror_type| mirror.mirror_type = mirror_type),
]));

fn directions() -> Shape {
    let member =
        |name: &&'static str| Member::optional(*name, Shape::Int { min: 0, max: u32::MAX.into() });
    Shape::Record(MirrorDirection::WORDS.iter().map(member).collect())
}

const POLICY: &Policy = &Policy::new("tap_mirror", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_tap_mirror": [ADMIN, READER];
    "create_tap_mirror" | "update_tap_mirror" | "delete_tap_mirror": [ADMIN, MEMBER];
};

pub fn operations() -> Vec<Operation> {
    needing(
        super::PREREQUISITES,
        Collection::<TapMirror>::whole().at("/taas/tap_mirrors").operations(),
    )
}

impl Resource for TapMirror {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(self, fork: &mut Fork, call: &Call, _: &Input) -> Result<()> {
        let view = call.view(fork);
        if view.get(self.port)?.standard.project != self.standard.project {
            let message = format!("Port {} is not of the mirror's project.", self.port);
            return Err(Error::new(403, "PortDoesNotBelongToTenant", message));
        }
        if self.directions.contains_key(&MirrorDirection::Both) {
            call.require(OvnFeature::MirrorsOfBothDirections)?;
        }
        check_tunnel_ids(&self, view)?;
        fork.put(self);
        Ok(())
    }

    /// OVN needs the names of its mirrors to differ.
    fn is_id_usable(&self, model: &Model) -> bool {
        model.with(Self::BY_SHORT_ID, self.short_id()).next().is_none()
    }
}

/// Refuses a tunnel id that the caller can see in use. A host cannot have two tunnels to one
/// collector with the same id.
fn check_tunnel_ids(mirror: &TapMirror, view: View<'_>) -> Result<()> {
    let ids = || mirror.directions.values().copied();
    if mirror.mirror_type == MirrorType::ErspanV1 && ids().any(|id| id > MAX_ERSPAN_INDEX) {
        return Err(Error::attribute(
            "directions",
            format!("an ERSPAN index is at most {MAX_ERSPAN_INDEX}"),
        ));
    }
    let is_taken =
        |id: &u32| view.model.with(TapMirror::BY_TUNNEL_ID, *id).any(|it| view.is_in_scope(it));
    match ids().duplicates().next().or_else(|| ids().find(is_taken)) {
        Some(id) => Err(Error::conflict(
            "TapMirrorTunnelConflict",
            format!("The tunnel id {id} is in use."),
        )),
        None => Ok(()),
    }
}
