//! Translates a port's extra DHCP options into OVN's.
//!
//! northd pastes each value into a logical flow unchanged. So each value is parsed by its type and
//! written again, and text is quoted: nothing that a user wrote can end the option early.

use std::net::IpAddr;

use crate::kinds::port::DhcpOption;
use crate::kinds::subnet::Route;
use crate::types::Mac;
use crate::types::ip::{self, Family};
use Type::{Address, Addresses, Flag, Host, Number, Routes, Text};

/// What an extra DHCP option does to the port's DHCP_Options row.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Set(&'static str, String),
    Unset(&'static str),
    /// Classless static routes, which are added to the subnet's routes.
    AddRoutes(Vec<Route>),
    /// The port gets no DHCP of this family.
    Disable,
}

/// Whether an option changes the routes that a guest is given.
pub fn changes_routes(option: &DhcpOption) -> bool {
    match effect(option) {
        Ok(Some(Effect::Set(name, _) | Effect::Unset(name))) => name == "router",
        Ok(Some(Effect::AddRoutes(_))) => true,
        Ok(Some(Effect::Disable) | None) | Err(_) => false,
    }
}

#[derive(Clone, Copy)]
enum Type {
    Address,
    Addresses,
    /// An IP address or a host name.
    Host,
    Routes,
    Number(u32),
    Flag,
    Text,
    Mac,
}

const SECONDS: Type = Number(u32::MAX);
const ROUTES: &str = "IPv4 routes: PREFIX,GATEWAY,PREFIX,GATEWAY";

/// For each DHCPv4 option: the name and the code that users give, OVN's name, and the value's type.
#[rustfmt::skip]
const V4: &[(&str, &str, &str, Type)] = &[
    ("netmask",                   "1",   "netmask",                   Address),
    ("router",                    "3",   "router",                    Addresses),
    ("dns-server",                "6",   "dns_server",                Addresses),
    ("log-server",                "7",   "log_server",                Addresses),
    ("lpr-server",                "9",   "lpr_server",                Addresses),
    ("domain-name",               "15",  "domain_name",               Text),
    ("swap-server",               "16",  "swap_server",               Address),
    ("ip-forward-enable",         "19",  "ip_forward_enable",         Flag),
    ("policy-filter",             "21",  "policy_filter",             Addresses),
    ("default-ttl",               "23",  "default_ttl",               Number(255)),
    ("mtu",                       "26",  "mtu",                       Number(65_535)),
    ("router-discovery",          "31",  "router_discovery",          Flag),
    ("router-solicitation",       "32",  "router_solicitation",       Address),
    ("arp-timeout",               "35",  "arp_cache_timeout",         SECONDS),
    ("ethernet-encap",            "36",  "ethernet_encap",            Flag),
    ("tcp-ttl",                   "37",  "tcp_ttl",                   Number(255)),
    ("tcp-keepalive",             "38",  "tcp_keepalive_interval",    SECONDS),
    ("nis-server",                "41",  "nis_server",                Addresses),
    ("ntp-server",                "42",  "ntp_server",                Addresses),
    ("lease-time",                "51",  "lease_time",                SECONDS),
    ("server-id",                 "54",  "server_id",                 Address),
    ("T1",                        "58",  "T1",                        SECONDS),
    ("T2",                        "59",  "T2",                        SECONDS),
    ("tftp-server",               "66",  "tftp_server",               Host),
    ("bootfile-name",             "67",  "bootfile_name",             Text),
    ("domain-search",             "119", "domain_search_list",        Text),
    ("classless-static-route",    "121", "classless_static_route",    Routes),
    ("tftp-server-address",       "150", "tftp_server_address",       Addresses),
    ("path-prefix",               "210", "path_prefix",               Text),
    ("ms-classless-static-route", "249", "ms_classless_static_route", Routes),
    ("wpad",                      "252", "wpad",                      Text),
    ("bootfile-name-alt",         "254", "bootfile_name_alt",         Text),
    ("server-ip-address",         "255", "next_server",               Address),
];

#[rustfmt::skip]
const V6: &[(&str, &str, &str, Type)] = &[
    ("server-id",     "2",  "server_id",     Type::Mac),
    ("ia-addr",       "5",  "ia_addr",       Address),
    ("dns-server",    "23", "dns_server",    Addresses),
    ("domain-search", "24", "domain_search", Text),
    ("bootfile-name", "59", "bootfile_name", Text),
];

/// What an option does on a bare-metal port. Ironic gives two boot files, with dnsmasq's tags: one for
/// iPXE, and one for the firmware that must first load iPXE. OVN chooses between them in the same way.
pub fn effect_on_bare_metal(option: &DhcpOption) -> Result<Option<Effect>, &'static str> {
    let tagged = option.opt_name.strip_prefix("tag:").and_then(|rest| rest.split_once(','));
    let Some((tag, name)) = tagged else { return effect(option) };
    let ovn_name = match tag.trim_end_matches('6') {
        "ipxe" => "bootfile_name",
        "!ipxe" => "bootfile_name_alt",
        _ => return Ok(None),
    };
    Ok(match effect(&DhcpOption { opt_name: name.into(), ..option.clone() })? {
        Some(Effect::Set("bootfile_name", value)) => Some(Effect::Set(ovn_name, value)),
        _ => None,
    })
}

/// What the option does to the port's DHCP_Options row. The error says what the value should have
/// been. As in Neutron, an option that OVN cannot serve is kept and does nothing.
pub fn effect(option: &DhcpOption) -> Result<Option<Effect>, &'static str> {
    let (name, value) = (option.opt_name.as_str(), option.opt_value.trim());
    if option.opt_value.contains(['\n', '\r']) {
        return Err("a single line");
    }
    if name == "dhcp_disabled" {
        return Ok(value.eq_ignore_ascii_case("true").then_some(Effect::Disable));
    }
    let known = if option.ip_version == Family::V4 { V4 } else { V6 };
    match (known.iter().find(|known| known.0 == name || known.1 == name), value) {
        (Some(&(_, _, "router", _)), "") => Ok(Some(Effect::Unset("router"))),
        (Some(&(_, _, "classless_static_route", _)), "") => Ok(None),
        (Some(&(_, _, "classless_static_route", _)), _) => {
            Ok(Some(Effect::AddRoutes(parse_routes(&items(value)).ok_or(ROUTES)?)))
        }
        (_, "") => Err("a value"),
        (Some(&(_, _, name, kind)), _) => {
            Ok(translate(value, kind, option.ip_version)?.map(|value| Effect::Set(name, value)))
        }
        (None, _) => Ok(None),
    }
}

fn items(value: &str) -> Vec<&str> {
    value.trim_matches(['{', '}']).split([',', ';']).map(str::trim).collect()
}

fn translate(value: &str, kind: Type, family: Family) -> Result<Option<String>, &'static str> {
    let items = items(value);
    let addresses: Option<Vec<IpAddr>> = items.iter().map(|item| item.parse().ok()).collect();
    let translated = match (kind, addresses.as_deref()) {
        // Tempest's IPv6 tests give IPv6 addresses with no ip_version, and expect them kept.
        (Address | Addresses | Host, Some(all)) if all.iter().any(|a| Family::of(*a) != family) => {
            return Ok(None);
        }
        (Address | Addresses, Some([address])) => address.to_string(),
        (Addresses, Some(all)) => braced(all.iter().map(IpAddr::to_string)),
        (Address, _) => return Err("an IP address"),
        (Addresses, None) => return Err("IP addresses, separated by commas"),
        (Text | Host, _) => {
            quote(value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value))
        }
        (Routes, _) => routes(&parse_routes(&items).ok_or(ROUTES)?),
        (Number(most), _) => value
            .parse::<u32>()
            .ok()
            .filter(|n| *n <= most)
            .ok_or("a number within its size")?
            .to_string(),
        (Flag, _) => match value.to_lowercase().as_str() {
            "1" | "true" => "1".into(),
            "0" | "false" => "0".into(),
            _ => return Err("0 or 1"),
        },
        (Type::Mac, _) => value.parse::<Mac>().map_err(|_| "a MAC address")?.to_string(),
    };
    Ok(Some(translated))
}

fn parse_routes(items: &[&str]) -> Option<Vec<Route>> {
    let (pairs, []) = items.as_chunks() else { return None };
    let parse = |[destination, nexthop]: &[&str; 2]| {
        let route = Route {
            destination: ip::parse_prefix(destination)?.trunc(),
            nexthop: nexthop.parse().ok()?,
        };
        (route.destination.addr().is_ipv4() && route.nexthop.is_ipv4()).then_some(route)
    };
    pairs.iter().map(parse).collect()
}

pub fn routes(routes: &[Route]) -> String {
    braced(routes.iter().map(|route| format!("{},{}", route.destination, route.nexthop)))
}

/// Quotes text for OVN, which reads a quoted string as JSON does.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn braced(items: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", items.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn v4(name: &str, value: &str) -> Result<Option<Effect>, &'static str> {
        effect(&DhcpOption {
            opt_name: name.into(),
            opt_value: value.into(),
            ip_version: Family::V4,
        })
    }

    #[test]
    fn values_are_written_in_ovns_syntax() {
        for (name, value, ovn_name, ovn_value) in [
            ("6", "192.0.2.1,192.0.2.2", "dns_server", "{192.0.2.1, 192.0.2.2}"),
            ("bootfile-name", "\"pxelinux.0\"", "bootfile_name", "\"pxelinux.0\""),
            (
                "249",
                "{10.1.0.0/16, 10.0.0.9}",
                "ms_classless_static_route",
                "{10.1.0.0/16,10.0.0.9}",
            ),
            ("wpad", r#"a"); drop; /*\"#, "wpad", r#""a\"); drop; /*\\""#),
        ] {
            assert_eq!(v4(name, value), Ok(Some(Effect::Set(ovn_name, ovn_value.into()))));
        }
    }

    #[test]
    fn a_value_of_the_wrong_type_is_refused() {
        for (name, value) in
            [("mtu", "1); drop;"), ("mtu", "70000"), ("router", "x"), ("121", "10.0.0.0/8")]
        {
            assert!(v4(name, value).is_err(), "{name} = {value}");
        }
    }

    #[test]
    fn what_ovn_cannot_serve_does_nothing() {
        assert_eq!(v4("vendor-thing", "1); drop;"), Ok(None));
        assert_eq!(v4("server-ip-address", "2001:db8::1"), Ok(None));
    }
}
