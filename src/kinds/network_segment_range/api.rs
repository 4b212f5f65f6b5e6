//! The fields, the policy and the rules of a network segment range.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;

use super::{IdRange, NetworkSegmentRange, defaults};
use crate::config::{Config, TUNNEL_IDS, VLAN_IDS};
use crate::kinds::Segment;
use crate::model::{Fork, Index, Model};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation,
    Preparation, Resource, Result, Shape, View,
};
use crate::types::NetworkType;

/// How many free ids a reply lists. The default tunnel range has 16 million.
const MAX_AVAILABLE: usize = 65_536;
/// The types that Neutron has ranges for, of which OVN uses all but the last.
const TYPES: &[&str] = &["geneve", "vlan", "vxlan", "gre"];
const ID: Shape = Shape::Int { min: 1, max: u32::MAX as i64 };

type F = Field<NetworkSegmentRange>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<NetworkSegmentRange>> = LazyLock::new(|| standard::with(StandardFields::all() - StandardFields::PROJECT, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |range, _| (&range.name).into())
        .writable()
        .store(|range, name| range.name = name),
    F::new("default", Shape::Bool, "Whether it comes from the configuration, and so cannot be changed here.",
        |range, _| range.is_default.into()),
    F::new("shared", Shape::Bool, "Whether every project's networks draw on it.",
        |range, _| range.is_shared().into())
        .creatable().default(true),
    F::new("project_id", Shape::TEXT.or_null(), "The project that it is reserved for. Null if it is shared.",
        |range, _| (!range.is_shared()).then_some(&range.standard.project).into())
        .creatable(),
    F::new("network_type", Shape::Choice(TYPES), "`geneve`, `vxlan` or `vlan`.",
        |range, _| range.ids.network_type.into())
        .required(),
    F::new("physical_network", Shape::Text { max: 64 }, "The physical network of a VLAN range. Empty for a tunnel range.",
        |range, _| range.ids.physical_network.as_deref().unwrap_or_default().into())
        .creatable(),
    F::new("minimum", ID, "Its first id.",
        |range, _| range.ids.minimum.into())
        .required().writable()
        .store(|range, id| range.ids.minimum = id),
    F::new("maximum", ID, "Its last id.",
        |range, _| range.ids.maximum.into())
        .required().writable()
        .store(|range, id| range.ids.maximum = id),
    F::new("available", ID.list().up_to(MAX_AVAILABLE), "Its free ids, up to the lowest 65,536.",
        |range, view| Cell::nested(Vec::from_iter(range.ids.free(view.model).take(MAX_AVAILABLE)))),
    F::new("used", Shape::Object, "For each id in use, the project whose network has it.",
        used),
]));

fn used<'a>(range: &'a NetworkSegmentRange, view: View<'a>) -> Cell<'a> {
    let owners = range.ids.used(view.model).filter_map(|id| {
        let mut segments = view.model.with(Segment::BY_SEGMENTATION_ID, id);
        let segment = segments.find(|it| range.ids.is_for(it))?;
        Some((id, &segment.standard.project))
    });
    Cell::nested(BTreeMap::from_iter(owners))
}

pub fn operations() -> Vec<Operation> {
    Collection::<NetworkSegmentRange>::whole().operations()
}

const POLICY: &Policy =
    &Policy::new("network_segment_range", RULES).guarding(&[Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "get_network_segment_range" | "create_network_segment_range" | "update_network_segment_range"
    | "delete_network_segment_range" | "get_network_segment_range:tags"
    | "create_network_segment_range:tags" | "update_network_segment_range:tags"
    | "delete_network_segment_range:tags":
        [ADMIN];
};

impl Resource for NetworkSegmentRange {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;
    const NEEDS_PROJECT: bool = false;
    const BEFORE_LIST: Option<Preparation> = Some(defaults::BEFORE_LIST);

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, _: View<'_>) -> bool {
        self.is_shared()
    }

    fn visible_in_other_projects(_: View<'_>) -> Vec<Location<Self>> {
        vec![Location::Under(Index::PROJECT, "".into())]
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.ids.network_type = network_type(input, &call.config)?;
        self.ids.physical_network = physical_network(input, self.ids.network_type)?;
        if input.get("shared")? == Some(true) {
            self.standard.project.clear();
        } else if self.is_shared() {
            return Err(bad("A range that is not shared needs a project_id"));
        }
        check_ids(&self, fork)?;
        fork.put(self);
        Ok(())
    }

    fn update(self, old: &Self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        check_not_default(old)?;
        if old.ids.used(fork).any(|id| id < self.ids.minimum || id > self.ids.maximum) {
            return Err(referenced(old));
        }
        check_ids(&self, fork)?;
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        check_not_default(self)?;
        if self.ids.used(fork).next().is_some() {
            return Err(referenced(self));
        }
        fork.delete(self.id);
        Ok(())
    }
}

fn network_type(input: &Input, config: &Config) -> Result<NetworkType> {
    let word = input.get::<String>("network_type")?.unwrap_or_default();
    let enabled = word.parse().ok().filter(|it| config.networks.types.contains(it));
    enabled.ok_or_else(|| {
        let message = format!("Network type {word} is not supported here.");
        Error::typed_bad_request("NetworkSegmentRangeNetTypeNotSupported", message)
    })
}

/// The physical network of a new VLAN range. As in Neutron, a tunnel range ignores one.
fn physical_network(input: &Input, network_type: NetworkType) -> Result<Option<String>> {
    if network_type != NetworkType::Vlan {
        return Ok(None);
    }
    let name = input.get::<String>("physical_network")?.filter(|name| !name.is_empty());
    name.map(Some).ok_or_else(|| bad("A VLAN range needs a physical_network"))
}

/// Refuses ids that their type does not have, or that another range made through the API has.
fn check_ids(range: &NetworkSegmentRange, model: &Model) -> Result<()> {
    let IdRange { minimum, maximum, physical_network, .. } = &range.ids;
    let (valid, error_type) = match physical_network {
        Some(_) => (VLAN_IDS, "NetworkVlanRangeError"),
        None => (TUNNEL_IDS, "NetworkTunnelRangeError"),
    };
    if minimum > maximum || !valid.contains(maximum) {
        let (first, last) = valid.into_inner();
        let message = format!("{minimum}:{maximum} is not a range within {first}:{last}.");
        return Err(Error::typed_bad_request(error_type, message));
    }
    let others =
        model.all::<NetworkSegmentRange>().filter(|it| !it.is_default && it.id != range.id);
    match others.filter(|other| other.ids.overlaps(&range.ids)).map(|other| other.id).join(", ") {
        ids if ids.is_empty() => Ok(()),
        ids => Err(Error::conflict(
            "NetworkSegmentRangeOverlaps",
            format!("The range overlaps these ranges: {ids}."),
        )),
    }
}

fn check_not_default(range: &NetworkSegmentRange) -> Result<()> {
    if !range.is_default {
        return Ok(());
    }
    let message = format!("Range {} is a default range: change it in the configuration.", range.id);
    Err(Error::typed_bad_request("NetworkSegmentRangeDefaultReadOnly", message))
}

fn referenced(range: &NetworkSegmentRange) -> Error {
    let message = format!("Networks are using ids that range {} would lose.", range.id);
    Error::conflict("NetworkSegmentRangeReferencedByProject", message)
}

fn bad(reason: &str) -> Error {
    Error::bad_request("network_segment_range", reason)
}
