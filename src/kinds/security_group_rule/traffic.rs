//! Reads which traffic a rule allows. Nothing is accepted that OVN could not enforce.

use ipnet::IpNet;

use super::{Direction, Ethertype, Protocol, Traffic};
use crate::kinds::AddressGroup;
use crate::model::Index;
use crate::rest::{Error, Field, Input, Resource, Result, Shape};
use crate::types::Word;
use crate::types::ip::{self, Family};

type Ports = (Option<u16>, Option<u16>);

/// The fields that a rule and a default rule share. [`read`] stores them.
#[rustfmt::skip]
pub fn fields<R: Resource + AsRef<Traffic>>(by_address_group: Index<R>) -> [Field<R>; 7] {
    [
        Field::<R>::new("direction", Shape::Choice(Direction::WORDS), "As the group's ports see it.",
            |rule, _| rule.as_ref().direction.into())
            .required(),
        Field::<R>::new("ethertype", Shape::TEXT.or_null(), "`IPv4` (the default) or `IPv6`.",
            |rule, _| rule.as_ref().ethertype.into())
            .one_of(Ethertype::WORDS)
            .creatable(),
        Field::<R>::new("protocol", Shape::Keyword.or_null(), "A name such as `tcp`, or a number. Null is any.",
            |rule, _| rule.as_ref().protocol.map(String::from).into())
            .creatable(),
        Field::<R>::new("port_range_min", Shape::INTEGER.or_null(), "The first destination port, or the ICMP type.",
            |rule, _| rule.as_ref().port_min.into())
            .creatable(),
        Field::<R>::new("port_range_max", Shape::INTEGER.or_null(), "The last destination port, or the ICMP code.",
            |rule, _| rule.as_ref().port_max.into())
            .creatable(),
        Field::<R>::new("remote_ip_prefix", Shape::TEXT.or_unset(), "Only to or from this prefix.",
            |rule, _| rule.as_ref().remote_prefix.map(|prefix| prefix.to_string()).into())
            .creatable(),
        Field::<R>::new("remote_address_group_id", Shape::LooseId.or_null(), "Only to or from this address group.",
            |rule, _| rule.as_ref().remote_addresses.into())
            .creatable().refers_to::<AddressGroup>().indexed(by_address_group),
    ]
}

/// Reads and validates a rule's traffic, except the remote group, which rules and default rules
/// name in different ways.
pub fn read(traffic: &mut Traffic, input: &Input) -> Result<()> {
    traffic.direction = input.get("direction")?.unwrap_or_default();
    traffic.ethertype = ethertype(input.given("ethertype")?)?;
    traffic.protocol = protocol(input.given("protocol")?, traffic.ethertype)?;
    let (min, max) = (port(input.given("port_range_min")?)?, port(input.given("port_range_max")?)?);
    (traffic.port_min, traffic.port_max) = ports(traffic.protocol, (min, max))?;
    traffic.remote_prefix = prefix(input.given("remote_ip_prefix")?, traffic.ethertype)?;
    traffic.remote_addresses = input.given("remote_address_group_id")?;
    let names_group = input.given::<String>("remote_group_id")?.is_some();
    let remotes =
        [traffic.remote_prefix.is_some(), traffic.remote_addresses.is_some(), names_group];
    if remotes.into_iter().filter(|is_given| *is_given).count() > 1 {
        let message = "Only one of remote_ip_prefix, remote_group_id and remote_address_group_id \
                       may be provided.";
        return Err(Error::typed_bad_request("SecurityGroupMultipleRemoteEntites", message));
    }
    Ok(())
}

fn ethertype(text: Option<String>) -> Result<Ethertype> {
    match text.as_deref().map(str::to_lowercase).as_deref() {
        None | Some("ipv4") => Ok(Ethertype::Ipv4),
        Some("ipv6") => Ok(Ethertype::Ipv6),
        Some(other) => Err(Error::typed_bad_request(
            "SecurityGroupRuleInvalidEtherType",
            format!("The ethertype '{other}' is not supported: expected IPv4 or IPv6."),
        )),
    }
}

fn protocol(text: Option<String>, ethertype: Ethertype) -> Result<Option<Protocol>> {
    let Some(text) = text.filter(|text| text != "any") else { return Ok(None) };
    let protocol: Protocol = text.parse().map_err(|problem| {
        let message = format!("Security group rule protocol '{text}' not supported: {problem}.");
        Error::typed_bad_request("SecurityGroupRuleInvalidProtocol", message)
    })?;
    match ethertype {
        Ethertype::Ipv4 if protocol.is_ipv6_only() => Err(Error::typed_bad_request(
            "SecurityGroupEthertypeConflictWithProtocol",
            format!("Invalid ethertype IPv4 for protocol {text}."),
        )),
        Ethertype::Ipv6 if protocol.is_icmp() => Ok(Some(protocol.as_icmpv6())),
        _ => Ok(Some(protocol)),
    }
}

fn port(number: Option<i64>) -> Result<Option<u16>> {
    number.map(|number| u16::try_from(number).map_err(|_| invalid_port(number))).transpose()
}

fn invalid_port(number: i64) -> Error {
    Error::typed_bad_request(
        "SecurityGroupInvalidPortValue",
        format!("Invalid value for port {number}"),
    )
}

fn ports(protocol: Option<Protocol>, given: Ports) -> Result<Ports> {
    let refuse = |kind, message: &str| Err(Error::typed_bad_request(kind, message));
    match (protocol, given) {
        (_, (None, None)) => Ok(given),
        (None, _) => refuse(
            "SecurityGroupProtocolRequiredWithPorts",
            "Must also specify protocol if port range is given.",
        ),
        (Some(protocol), _) if protocol.is_icmp() => icmp(given),
        (_, (Some(1), Some(u16::MAX))) => Ok((None, None)),
        (Some(protocol), _) if protocol.transport().is_none() => refuse(
            "SecurityGroupInvalidProtocolForPort",
            "Ports can be given for tcp, udp and sctp only.",
        ),
        (_, (Some(0), _) | (_, Some(0))) => Err(invalid_port(0)),
        (_, (Some(min), Some(max))) if min <= max => Ok(given),
        _ => refuse(
            "SecurityGroupInvalidPortRange",
            "For TCP/UDP protocols, port_range_min must be <= port_range_max",
        ),
    }
}

fn icmp(given @ (kind, code): Ports) -> Result<Ports> {
    for (value, what) in [(kind, "type (port_range_min)"), (code, "code (port_range_max)")] {
        if let Some(value @ 256..) = value {
            let message = format!("Invalid value for ICMP {what}: {value}. It must be 0 to 255.");
            return Err(Error::typed_bad_request("SecurityGroupInvalidIcmpValue", message));
        }
    }
    if kind.is_none() {
        let message =
            "ICMP code (port-range-max) is provided but ICMP type (port-range-min) is missing.";
        return Err(Error::typed_bad_request("SecurityGroupMissingIcmpType", message));
    }
    Ok(given)
}

fn prefix(text: Option<String>, ethertype: Ethertype) -> Result<Option<IpNet>> {
    let Some(text) = text.filter(|text| !text.is_empty()) else { return Ok(None) };
    match ip::parse_prefix(&text) {
        Some(prefix) if Family::of(prefix.addr()) == ethertype.family() => Ok(Some(prefix)),
        Some(_) => Err(Error::typed_bad_request(
            "SecurityGroupRuleParameterConflict",
            format!("Conflicting value ethertype {} for CIDR {text}", ethertype.word()),
        )),
        None => Err(Error::typed_bad_request(
            "InvalidCIDR",
            format!("Invalid CIDR {text} given as IP prefix."),
        )),
    }
}
