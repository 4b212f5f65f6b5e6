//! A network's `provider:` attributes and `segments`. They say what carries the network, and so
//! decide its MTU and which VLAN tags it can pass.

use serde::Deserialize;
use serde_json::json;

use super::Network;
use crate::config::Config;
use crate::kinds::{Segment, segment};
use crate::model::{Fork, Model};
use crate::rest::{Cell, Criterion, Error, Filter, Input, Member, Result, Shape, View};
use crate::types::{NetworkType, Scalar, Word};

pub const TYPE: &str = "provider:network_type";
pub const PHYSICAL_NETWORK: &str = "provider:physical_network";
pub const SEGMENTATION_ID: &str = "provider:segmentation_id";

type Attribute = fn(&Segment) -> Scalar<'_>;

#[derive(Default, PartialEq, Deserialize)]
struct Wanted {
    #[serde(rename = "provider:network_type")]
    network_type: Option<String>,
    #[serde(rename = "provider:physical_network")]
    physical_network: Option<String>,
    #[serde(rename = "provider:segmentation_id")]
    segmentation_id: Option<i64>,
}

impl Wanted {
    /// Whether the segment has each attribute that is given.
    fn describes(&self, segment: &Segment) -> bool {
        self.network_type.as_ref().is_none_or(|word| word == segment.network_type.word())
            && (self.physical_network.is_none()
                || self.physical_network == segment.physical_network)
            && self
                .segmentation_id
                .is_none_or(|id| Some(id) == segment.segmentation_id.map(Into::into))
    }
}

pub fn shape() -> Shape {
    Shape::Record(vec![
        Member::optional(TYPE, Shape::TEXT.or_null()),
        Member::optional(PHYSICAL_NETWORK, Shape::TEXT.or_unset()),
        Member::optional(SEGMENTATION_ID, Shape::INTEGER.or_unset()),
    ])
}

/// Gives a new network its segments.
pub(super) fn create(
    fork: &mut Fork,
    config: &Config,
    network: &Network,
    input: &Input,
) -> Result<()> {
    let draft = |fork: &mut Fork| {
        let mut segment =
            Segment { network_id: network.id, ..fork.draft(&network.standard.project) };
        segment.standard.revision = 0;
        segment
    };
    let wanted = wanted(input)?;
    if wanted.is_empty() {
        let (types, draft) = (config.networks.default_types(network.external), draft(fork));
        fork.put(segment::ids::of_first_type(fork, config, types, &draft)?);
    }
    for wanted in wanted {
        let word = wanted.network_type.ok_or_else(|| Error::invalid("network_type required"))?;
        let network_type = segment::network_type(&word)?;
        let segment = Segment {
            network_type,
            physical_network: wanted.physical_network,
            segmentation_id: segment::segmentation_id(wanted.segmentation_id, network_type),
            ..draft(fork)
        };
        segment::add(fork, config, segment)?;
    }
    check_tagging(network, fork)
}

/// The segments that a request describes. With none, the site chooses.
fn wanted(input: &Input) -> Result<Vec<Wanted>> {
    let network_type: Option<String> = input.given(TYPE)?;
    let one = Wanted {
        segmentation_id: input
            .given(SEGMENTATION_ID)?
            .filter(|id| *id != 0 || network_type.is_some()),
        network_type,
        physical_network: input.given::<String>(PHYSICAL_NETWORK)?.filter(|name| !name.is_empty()),
    };
    let many: Vec<Wanted> = input.given("segments")?.unwrap_or_default();
    let is_repeated = |(place, wanted): (usize, &Wanted)| {
        let is_exact =
            wanted.segmentation_id.is_some() || wanted.network_type.as_deref() == Some("flat");
        is_exact && many[..place].contains(wanted)
    };
    match (one == Wanted::default(), many.is_empty()) {
        (false, true) => Ok(vec![one]),
        (false, false) => Err(Error::typed_bad_request(
            "SegmentsSetInConjunctionWithProviders",
            "Segments and provider values cannot both be set.",
        )),
        _ if many.iter().enumerate().any(is_repeated) => Err(Error::typed_bad_request(
            "SegmentsContainDuplicateEntry",
            "Duplicate segment entry in request.",
        )),
        _ => Ok(many),
    }
}

fn check_tagging(network: &Network, model: &Model) -> Result<()> {
    let segments = model.segments_of(network.id);
    let has = |test: fn(NetworkType) -> bool| segments.iter().any(|it| test(it.network_type));
    if network.vlan_transparent && network.qinq {
        return Err(Error::bad_request("network", "vlan_transparent and qinq cannot both be true"));
    }
    if network.vlan_transparent && has(|kind| kind == NetworkType::Flat) {
        let message = "A flat network cannot be VLAN transparent.";
        return Err(Error::typed_bad_request("VlanTransparencyDriverError", message));
    }
    if network.qinq && has(|kind| kind != NetworkType::Vlan) {
        return Err(Error::typed_bad_request(
            "VlanQinqDriverError",
            "Only a VLAN network can have qinq.",
        ));
    }
    Ok(())
}

/// Updates the provider attributes. Only the segmentation id can change, and only if the network
/// has a single segment.
pub(super) fn update(
    fork: &mut Fork,
    config: &Config,
    network: &Network,
    input: &Input,
) -> Result<()> {
    let (given, segments): (Vec<Wanted>, _) =
        (input.given("segments")?.unwrap_or_default(), fork.segments_of(network.id));
    let is_unchanged = given.len() == segments.len()
        && segments.iter().all(|segment| given.iter().any(|wanted| wanted.describes(segment)));
    if !given.is_empty() && !is_unchanged {
        return Err(Error::invalid("segments are changed through /segments"));
    }
    if ![TYPE, PHYSICAL_NETWORK, SEGMENTATION_ID].iter().any(|name| input.has(name)) {
        return Ok(());
    }
    let [old] = fork.segments_of(network.id)[..] else {
        return Err(Error::invalid("provider attributes can change only with a single segment"));
    };
    let differs = |name, current: Option<&str>| {
        let given = input.given::<String>(name)?.filter(|given| !given.is_empty());
        Ok(given.is_some_and(|given| Some(given.as_str()) != current))
    };
    if differs(TYPE, Some(old.network_type.word()))?
        || differs(PHYSICAL_NETWORK, old.physical_network.as_deref())?
    {
        return Err(Error::invalid(format!("{TYPE} and {PHYSICAL_NETWORK} cannot be changed")));
    }
    let given = input.given(SEGMENTATION_ID)?.filter(|id| *id != 0);
    let segmentation_id = segment::segmentation_id(given, old.network_type);
    if segmentation_id.is_some() && segmentation_id != old.segmentation_id {
        let new = segment::ids::reserve(fork, config, Segment { segmentation_id, ..old.clone() })?;
        fork.put(new);
        fork.touch(network.id);
    }
    Ok(())
}

/// The MTU that `network` asks for. An MTU of 0 asks for the default, which is the largest that all
/// the network's segments carry.
pub fn mtu(network: &Network, model: &Model, config: &Config) -> Result<u32> {
    let segments = model.segments_of(network.id).into_iter();
    let limits =
        segments.map(|it| config.networks.mtu(it.network_type, it.physical_network.as_deref()));
    let limit = limits.min().unwrap_or(config.networks.mtu(NetworkType::Local, None));
    let (default, most) = config.dialect.fixed_mtus.unwrap_or((limit, limit));
    match network.mtu {
        0 => Ok(default),
        mtu if mtu <= most => Ok(mtu),
        _ => Err(Error::invalid(format!("Requested MTU is too big, maximum is {most}"))),
    }
}

/// The list filters on provider attributes. A network matches if any of its segments does.
pub(super) fn filters() -> [Filter<Network>; 3] {
    fn by(shape: Shape, values: &[&str], attribute: Attribute) -> Result<Criterion<Network>> {
        let wanted = shape.parse_all("the provider attribute", values)?;
        Ok(Criterion::new(move |network: &Network, view| {
            view.model.segments_of(network.id).iter().any(|it| wanted.contains(&attribute(it)))
        }))
    }
    let doc = "Has a segment with this value.";
    [
        Filter {
            name: TYPE,
            doc,
            read: |values| {
                by(Shape::Choice(NetworkType::WORDS), values, |it| it.network_type.into())
            },
        },
        Filter {
            name: PHYSICAL_NETWORK,
            doc,
            read: |values| by(Shape::TEXT, values, |it| it.physical_network.as_ref().into()),
        },
        Filter {
            name: SEGMENTATION_ID,
            doc,
            read: |values| by(Shape::INTEGER, values, |it| it.segmentation_id.into()),
        },
    ]
}

/// One provider attribute of a network. The attribute is absent if there are several segments.
pub(super) fn show<'a>(network: &Network, view: View<'a>, attribute: Attribute) -> Cell<'a> {
    match view.model.segments_of(network.id)[..] {
        [] => Scalar::Null.into(),
        [segment] => attribute(segment).into(),
        _ => Cell::Absent,
    }
}

pub(super) fn show_all<'a>(network: &'a Network, view: View<'a>) -> Cell<'a> {
    let describe = |segment: &Segment| {
        json!({
            TYPE: segment.network_type,
            PHYSICAL_NETWORK: segment.physical_network,
            SEGMENTATION_ID: segment.segmentation_id,
        })
    };
    match view.model.segments_of(network.id) {
        segments if segments.len() < 2 => Cell::Absent,
        segments => Cell::nested(Vec::from_iter(segments.into_iter().map(describe))),
    }
}
