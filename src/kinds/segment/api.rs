//! The policy and the rules for creating, updating and deleting a segment.

use std::sync::LazyLock;

use super::{Segment, ids};
use crate::config::Config;
use crate::kinds::network::{metadata, provider};
use crate::kinds::{Agent, Network, Port};
use crate::model::{Fork, Key, Model};
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Collection, Error, Field, Fields, Input, Neighbours, Operation, Owner, Resource, Result,
    Shape, check_unused,
};
use crate::types::{Id, NetworkType, Word};

type F = Field<Segment>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Segment>> = LazyLock::new(|| standard::with(StandardFields::DESCRIPTION | StandardFields::HISTORY, [
    F::new("name", Shape::TEXT.or_null(), "Any text. It need not be unique.",
        |segment, _| segment.name.as_ref().into())
        .writable()
        .store(|segment, name| segment.name = name),
    F::new("network_id", Shape::Id, "Its network.",
        |segment, _| segment.network_id.into())
        .required().refers_to::<Network>().indexed(Segment::BY_NETWORK)
        .store(|segment, network| segment.network_id = network),
    F::new("network_type", Shape::Text { max: 32 }, "`geneve`, `vxlan`, `flat`, `vlan` or `local`.",
        |segment, _| segment.network_type.into())
        .required().one_of(NetworkType::WORDS),
    F::new("physical_network", Shape::Text { max: 64 }.or_null(), "A name in the hosts' `ovn-bridge-mappings`.",
        |segment, _| segment.physical_network.as_ref().into())
        .creatable()
        .store(|segment, name| segment.physical_network = name),
    F::new("segmentation_id", Shape::INTEGER.or_null(), "The VLAN or tunnel id: by default a free one.",
        |segment, _| segment.segmentation_id.into())
        .creatable(),
]));

pub fn operations() -> Vec<Operation> {
    Collection::<Segment>::whole().operations()
}

const POLICY: &Policy = &Policy::new("segment", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_segment" | "create_segment" | "update_segment" | "delete_segment": [ADMIN];
};

impl Resource for Segment {
    const POLICY: &Policy = POLICY;
    const OWNER: Owner = Owner::Cloud;
    const PARENT: Option<&str> = Some("network");
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn parent_project<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(&model.get(self.network_id)?.standard.project)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let network = call.view(fork).get(self.network_id)?.clone();
        self.standard.project.clone_from(&network.standard.project);
        self.network_type =
            network_type(&input.get::<String>("network_type")?.unwrap_or_default())?;
        self.segmentation_id = segmentation_id(input.given("segmentation_id")?, self.network_type);
        add(fork, &call.config, self)?;
        provider::mtu(&network, fork, &call.config)?;
        fork.touch(network.id);
        metadata::follow_switches(fork, &call.config, network.id)
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        check_unused(fork, self)?;
        if let Some(port) = dependent_port(fork, self) {
            return Err(self.in_use(Key::of(port)));
        }
        fork.delete(self.id);
        metadata::follow_switches(fork, &call.config, self.network_id)
    }

    fn in_use(&self, Key { kind, uuid }: Key) -> Error {
        let message =
            format!("Segment '{}' cannot be deleted: {} {uuid} is on it.", self.id, kind.name());
        Error::conflict("SegmentInUse", message)
    }
}

pub fn network_type(word: &str) -> Result<NetworkType> {
    NetworkType::from_word(word)
        .map_err(|problem| Error::invalid(format!("network_type {problem}")))
}

/// The segmentation id that a request asks for. As in Neutron, 0 means that no id is given, unless
/// the type is VLAN. For a VLAN, 0 is out of range. A negative id is always out of range.
pub fn segmentation_id(given: Option<i64>, network_type: NetworkType) -> Option<u32> {
    let given = given.filter(|id| *id != 0 || network_type == NetworkType::Vlan);
    given.map(|id| id.try_into().unwrap_or(0))
}

/// Adds a segment to its network, after the existing segments.
pub fn add(fork: &mut Fork, config: &Config, mut segment: Segment) -> Result<()> {
    if !config.networks.types.contains(&segment.network_type) {
        let word = segment.network_type;
        return Err(Error::invalid(format!("network_type '{word}' is not in [ml2] type_drivers")));
    }
    segment.physical_network.take_if(|name| name.is_empty());
    segment.position = fork.segments_of(segment.network_id).last().map_or(0, |s| s.position + 1);
    let segment = ids::assign(fork, config, segment)?;
    fork.put(segment);
    Ok(())
}

/// A bound port whose host reaches the network only through this segment.
fn dependent_port(model: &Model, segment: &Segment) -> Option<Id<Port>> {
    let mut ports = model.ports_of(segment.network_id).filter(|port| port.binding.is_bound());
    let dependent = ports.find(|port| {
        let serves = |other: &&Segment| {
            let mut agents = model.with(Agent::BY_HOST, &port.binding.host);
            other.physical_network.is_none() || agents.any(|agent| agent.is_on(other))
        };
        let usable = Vec::from_iter(model.segments_for(port).into_iter().filter(serves));
        matches!(usable[..], [only] if only.id == segment.id)
    });
    dependent.map(|port| port.id)
}

/// The ports whose `resource_request` can name the physical network of a segment that has come or gone.
fn neighbours(segment: &Segment, other: Option<&Segment>, model: &Model) -> Vec<Key> {
    if other.is_some_and(|other| other.physical_network == segment.physical_network) {
        return Vec::new();
    }
    let has_policy = |it: &&Port| model.effective_policy(it.qos_policy, it.network_id).is_some();
    model.ports_of(segment.network_id).filter(has_policy).map(|port| Key::of(port.id)).collect()
}
