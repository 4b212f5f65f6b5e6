//! A port's filters: port security, security groups and allowed address pairs.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{AddressPair, Port};
use crate::kinds::{SecurityGroup, security_group};
use crate::model::{Fork, Model};
use crate::rest::{Call, Error, Input, Result, View};
use crate::types::ip::AddressOrPrefix;
use crate::types::{Id, Mac};

pub const IMPLIED_GROUP: &str = "nucleon:implied_security_group";

type Groups = BTreeSet<Id<SecurityGroup>>;

#[derive(Deserialize)]
struct GivenPair {
    ip_address: AddressOrPrefix,
    mac_address: Option<Mac>,
}

pub fn create(port: &mut Port, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
    let by_network = call.view(fork).get(port.network_id)?.port_security_enabled;
    port.port_security_enabled =
        input.get("port_security_enabled")?.unwrap_or(by_network) && !port.is_infrastructure();
    let names_groups = input.has("security_groups");
    if port.port_security_enabled && (!names_groups || call.config.dialect.implies_default_group) {
        let default = security_group::ensure_default(fork, call, &port.standard.project);
        match names_groups {
            false => port.security_groups.extend(default),
            true => port.implied_group = default.filter(|_| !input.has(IMPLIED_GROUP)),
        }
    }
    update(port, false, call.view(fork), input)
}

pub fn update(port: &mut Port, was_enabled: bool, view: View<'_>, input: &Input) -> Result<()> {
    match input.get(IMPLIED_GROUP)? {
        Some(None) => port.implied_group = None,
        Some(group) if group != port.implied_group => {
            return Err(Error::attribute(IMPLIED_GROUP, "it can only be set to null"));
        }
        _ => {}
    }
    if let Some(groups) = input.get::<Option<Groups>>("security_groups")? {
        port.security_groups = checked_groups(port, groups.unwrap_or_default(), view)?;
    }
    if let Some(pairs) = input.get::<Option<Vec<GivenPair>>>("allowed_address_pairs")? {
        port.address_pairs = checked_pairs(port, pairs.unwrap_or_default(), view)?;
    }
    if view.call.config.dialect.port_security_checks_only_mac
        && port.port_security_enabled != was_enabled
    {
        let any = AddressPair::any_address(port.mac);
        if was_enabled {
            port.address_pairs.retain(|pair| !any.contains(pair));
        } else if port.address_pairs.is_empty() {
            port.address_pairs = any.into();
        }
    }
    match () {
        () if port.port_security_enabled => Ok(()),
        () if !port.address_pairs.is_empty() => Err(Error::conflict(
            "AddressPairAndPortSecurityRequired",
            "Port Security must be enabled in order to have allowed address pairs on a port.",
        )),
        () if port.security_groups.is_empty() || view.call.config.dialect.filters_any_port => {
            Ok(())
        }
        () if input.has("security_groups") => Err(Error::typed_bad_request(
            "PortSecurityAndIPRequiredForSecurityGroups",
            "Port security must be enabled in order to use security groups.",
        )),
        () => Err(Error::conflict(
            "PortSecurityPortHasSecurityGroup",
            "Port has security group associated. Cannot disable port security until it is removed.",
        )),
    }
}

/// Moves the address pairs that had the port's old MAC to its new MAC.
pub fn follow_mac(port: &mut Port, old: Mac) {
    let follow = |&pair: &AddressPair| match pair.mac_address == old {
        true => AddressPair { mac_address: port.mac, ..pair },
        false => pair,
    };
    port.address_pairs = port.address_pairs.iter().map(follow).collect();
}

/// Checks the groups asked for a port. A port may have its project's groups, groups in the caller's
/// scope, and groups that it already has.
fn checked_groups(port: &Port, ids: Groups, view: View<'_>) -> Result<Groups> {
    let is_usable = |group: &&SecurityGroup| {
        group.standard.project == port.standard.project
            || port.security_groups.contains(&group.id)
            || view.is_in_scope(*group)
    };
    let mut statefulness = BTreeSet::new();
    for &id in &ids {
        let group = view.model.get(id).filter(is_usable);
        statefulness
            .insert(group.ok_or_else(|| Error::not_found(SecurityGroup::KIND, id))?.stateful);
    }
    if statefulness.len() > 1 {
        let message = "Cannot apply both stateful and stateless security groups on the same port.";
        return Err(Error::conflict("SecurityGroupConflict", message));
    }
    Ok(ids)
}

fn checked_pairs(
    port: &Port,
    given: Vec<GivenPair>,
    view: View<'_>,
) -> Result<BTreeSet<AddressPair>> {
    let most = view.call.config.networks.max_address_pairs;
    if given.len() > most {
        let message = format!("The number of allowed address pair exceeds the maximum {most}.");
        return Err(Error::typed_bad_request("AllowedAddressPairExhausted", message));
    }
    let mut pairs = BTreeSet::new();
    for GivenPair { ip_address, mac_address } in given {
        check_address(port, ip_address, view.model)?;
        let mac_address = mac_address.unwrap_or(port.mac);
        if !pairs.insert(AddressPair { ip_address, mac_address }) {
            return Err(Error::typed_bad_request(
                "DuplicateAddressPairInRequest",
                format!("Request contains duplicate address pair: {mac_address} {ip_address}."),
            ));
        }
    }
    Ok(pairs)
}

fn check_address(port: &Port, span: AddressOrPrefix, model: &Model) -> Result<()> {
    if span.prefix().network().is_multicast() {
        return Err(Error::malformed(format!(
            "IP {span} is a multicast address, which is not supported."
        )));
    }
    if model
        .metadata_ports(port.network_id)
        .flat_map(Port::ips)
        .any(|own| span.single() == Some(own))
    {
        return Err(Error::invalid(format!(
            "{span} is the address of the network's metadata port"
        )));
    }
    Ok(())
}
