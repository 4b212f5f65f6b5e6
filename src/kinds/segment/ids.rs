//! Gives a segment its VLAN or tunnel id.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Segment;
use crate::config::{Config, Networks, TUNNEL_IDS, VLAN_IDS};
use crate::kinds::network_segment_range::{self, IdRange};
use crate::model::Model;
use crate::rest::{Error, Result};
use crate::types::{NetworkType, Word};

/// The segment with the id that it asks for, or else with a free one.
pub fn assign(model: &Model, config: &Config, segment: Segment) -> Result<Segment> {
    check_physical_network(&segment, model, config)?;
    match (segment.network_type, segment.segmentation_id) {
        (NetworkType::Flat | NetworkType::Local, _) | (_, Some(_)) => {
            reserve(model, config, segment)
        }
        (kind, None) => with_free_id(model, config, &segment).ok_or_else(|| exhausted(&[kind])),
    }
}

fn check_physical_network(segment: &Segment, model: &Model, config: &Config) -> Result<()> {
    let (Networks { flat_networks, vlan_ranges, .. }, allows_any) =
        (&config.networks, config.dialect.physical_networks_are_unmanaged);
    let allows_flat =
        |name| allows_any || flat_networks.iter().any(|known| known == "*" || known == name);
    let allows_vlan = |name| {
        allows_any
            || vlan_ranges.iter().any(|range| range.physical_network == name)
            || network_segment_range::has_physical_network(model, name)
    };
    let problem = match (segment.network_type, segment.physical_network.as_deref()) {
        (kind, Some(_)) if !kind.is_physical() => {
            format!("physical_network specified for {} network", kind.word())
        }
        (_, Some(name)) if !allows_any && name.chars().count() > 64 => {
            "physical_network is longer than 64 characters".into()
        }
        (NetworkType::Flat, None) => "physical_network required for flat provider network".into(),
        (NetworkType::Flat, Some(name)) if !allows_flat(name) => {
            format!("physical_network '{name}' is not in [ml2_type_flat] flat_networks")
        }
        (NetworkType::Vlan, Some(name)) if !allows_vlan(name) => {
            format!("physical_network '{name}' is not in [ml2_type_vlan] network_vlan_ranges")
        }
        (NetworkType::Vlan, None) if segment.segmentation_id.is_some() => {
            "segmentation_id requires physical_network for VLAN provider network".into()
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(problem))
}

/// Takes exactly the segment asked for. It may lie outside the configured ranges.
pub fn reserve(model: &Model, config: &Config, segment: Segment) -> Result<Segment> {
    let physical_network = segment.physical_network.as_deref().unwrap_or_default();
    let within = |ids: RangeInclusive<u32>| match segment.segmentation_id {
        Some(id) if ids.contains(&id) => Ok(id),
        _ => Err(Error::invalid(format!(
            "segmentation_id out of range ({} through {})",
            ids.start(),
            ids.end()
        ))),
    };
    let (conflict, what) = match segment.network_type {
        kind @ (NetworkType::Flat | NetworkType::Local) if segment.segmentation_id.is_some() => {
            let kind = kind.word();
            return Err(Error::invalid(format!(
                "segmentation_id prohibited for {kind} provider network"
            )));
        }
        NetworkType::Local => return Ok(segment),
        NetworkType::Flat => ("FlatNetworkInUse", format!("Physical network {physical_network}")),
        NetworkType::Vlan => (
            "VlanIdInUse",
            format!("VLAN {} on physical network {physical_network}", within(VLAN_IDS)?),
        ),
        NetworkType::Geneve | NetworkType::Vxlan => {
            ("TunnelIdInUse", format!("Tunnel ID {}", within(TUNNEL_IDS)?))
        }
    };
    let is_shareable =
        config.dialect.physical_networks_are_unmanaged && segment.physical_network.is_some();
    if model.allocations.is_taken(&segment.pool(), segment.number()) && !is_shareable {
        return Err(Error::conflict(conflict, format!("{what} is in use.")));
    }
    Ok(segment)
}

/// The segment of a network that names no type: the first of `types` that has an id to give.
pub fn of_first_type(
    model: &Model,
    config: &Config,
    types: &[NetworkType],
    draft: &Segment,
) -> Result<Segment> {
    let attempt = |&network_type: &NetworkType| {
        let wanted = Segment { network_type, ..draft.clone() };
        match network_type {
            NetworkType::Local => Some(wanted),
            _ => with_free_id(model, config, &wanted),
        }
    };
    types.iter().find_map(attempt).ok_or_else(|| exhausted(types))
}

/// Takes the first free id of the ranges that the segment's project may use.
fn with_free_id(model: &Model, config: &Config, wanted: &Segment) -> Option<Segment> {
    let fits = |ids: &IdRange| {
        ids.network_type == wanted.network_type
            && (wanted.physical_network.is_none()
                || wanted.physical_network == ids.physical_network)
    };
    let first_free = |ids: IdRange| {
        let segmentation_id = Some(ids.free(model).next()?);
        Some(Segment { physical_network: ids.physical_network, segmentation_id, ..wanted.clone() })
    };
    let ranges = network_segment_range::candidates(model, config, &wanted.standard.project);
    ranges.into_iter().filter(fits).find_map(first_free)
}

fn exhausted(types: &[NetworkType]) -> Error {
    let types = types.iter().join(" or ");
    let message =
        format!("No {types} id is free in the configured ranges. Name a segmentation_id.");
    // Neutron says 503. Retrying does not help, so this is the client's conflict.
    Error::conflict("NoNetworkAvailable", message)
}
