//! Gives a segment its VLAN or tunnel id.

use std::ops::RangeInclusive;

use super::{NetworkType, Segment};
use crate::config::{Config, Networks, TUNNEL_IDS, VLAN_IDS};
use crate::model::Model;
use crate::rest::{Error, Result};
use crate::types::Word;

/// The segment with the id that it asks for, or else with a free one.
pub fn assign(model: &Model, config: &Config, segment: Segment) -> Result<Segment> {
    check_physical_network(&segment, config)?;
    match (segment.network_type, segment.segmentation_id) {
        (NetworkType::Flat | NetworkType::Local, _) | (_, Some(_)) => {
            reserve(model, config, segment)
        }
        _ => allocate(model, &config.networks, segment),
    }
}

fn check_physical_network(segment: &Segment, config: &Config) -> Result<()> {
    let (Networks { flat_networks, vlan_ranges, .. }, allows_any) =
        (&config.networks, config.dialect.physical_networks_are_unmanaged);
    let allows_flat =
        |name| allows_any || flat_networks.iter().any(|known| known == "*" || known == name);
    let allows_vlan =
        |name| allows_any || vlan_ranges.iter().any(|range| range.physical_network == name);
    let problem = match (segment.network_type, segment.physical_network.as_deref()) {
        (kind @ (NetworkType::Geneve | NetworkType::Local), Some(_)) => {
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
        NetworkType::Geneve => ("TunnelIdInUse", format!("Tunnel ID {}", within(TUNNEL_IDS)?)),
    };
    let is_shareable =
        config.dialect.physical_networks_are_unmanaged && segment.physical_network.is_some();
    if model.allocations.is_taken(&segment.pool(), segment.number()) && !is_shareable {
        return Err(Error::conflict(conflict, format!("{what} is in use.")));
    }
    Ok(segment)
}

/// Takes the first free id of the configured ranges.
fn allocate(model: &Model, config: &Networks, wanted: Segment) -> Result<Segment> {
    let ranges: Vec<_> = if wanted.network_type == NetworkType::Geneve {
        config.tunnel_ranges.iter().map(|range| (None, &range.0)).collect()
    } else {
        let is_wanted = |name| wanted.physical_network.as_ref().is_none_or(|wanted| wanted == name);
        let ranges = config.vlan_ranges.iter().filter(|range| is_wanted(&range.physical_network));
        ranges
            .filter_map(|range| Some((Some(&range.physical_network), range.ids.as_ref()?)))
            .collect()
    };
    let first_free = |(physical_network, ids): (Option<&String>, &RangeInclusive<u32>)| {
        let segment = Segment { physical_network: physical_network.cloned(), ..wanted.clone() };
        let free = model
            .allocations
            .first_free(&segment.pool(), (*ids.start()).into()..=(*ids.end()).into())?;
        Some(Segment { segmentation_id: Some(free.try_into().ok()?), ..segment })
    };
    ranges.into_iter().find_map(first_free).ok_or_else(|| {
        let kind = wanted.network_type.word();
        let message =
            format!("No {kind} id is free in the configured ranges. Name a segmentation_id.");
        // Neutron says 503. Retrying does not help, so this is the client's conflict.
        Error::conflict("NoNetworkAvailable", message)
    })
}
