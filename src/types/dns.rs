//! Host and domain names.

use std::net::{IpAddr, Ipv6Addr};

use itertools::Itertools;

/// The labels of a `dns_domain` that stand for the caller when a name is published.
pub const KEYWORDS: [&str; 4] = ["<project_id>", "<project_name>", "<user_id>", "<user_name>"];

/// Checks a name of one or more labels, with or without a trailing dot (RFC 1123).
pub fn check(name: &str) -> Result<(), &'static str> {
    let labels = || name.strip_suffix('.').unwrap_or(name).split('.');
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && label.trim_matches('-') == label
    };
    let is_number = |label: &str| label.bytes().all(|byte| byte.is_ascii_digit());
    match () {
        () if name.len() > 255 => Err("a DNS name has at most 255 characters"),
        () if !labels().all(is_label) => Err(
            "each label of a DNS name has 1 to 63 letters, digits and hyphens, with no hyphen at an end",
        ),
        () if labels().skip(1).last().is_some_and(is_number) => {
            Err("the last label of a DNS name cannot be a number")
        }
        () => Ok(()),
    }
}

/// Returns the part before `domain` of a name that has a trailing dot, or `None` if that name is in
/// another domain. A name with no trailing dot is returned whole.
pub fn relative<'a>(name: &'a str, domain: &str) -> Option<&'a str> {
    match name.strip_suffix('.') {
        Some(name) => name.strip_suffix(domain.trim_end_matches('.'))?.strip_suffix('.'),
        None => Some(name),
    }
}

/// Returns the name of an address's PTR record.
pub fn reverse(address: IpAddr) -> String {
    match address {
        IpAddr::V4(address) => {
            let [a, b, c, d] = address.octets();
            format!("{d}.{c}.{b}.{a}.in-addr.arpa")
        }
        IpAddr::V6(address) => {
            let digits = format!("{:032x}", address.to_bits());
            digits.chars().rev().flat_map(|digit| [digit, '.']).chain("ip6.arpa".chars()).collect()
        }
    }
}

/// The inverse of [`reverse`].
pub fn address(name: &str) -> Option<IpAddr> {
    let forward = |labels: &str, between| labels.rsplit('.').join(between);
    if let Some(octets) = name.strip_suffix(".in-addr.arpa") {
        return forward(octets, ".").parse().ok();
    }
    let digits = forward(name.strip_suffix(".ip6.arpa")?, "");
    u128::from_str_radix(&digits, 16).ok().map(|bits| Ipv6Addr::from_bits(bits).into())
}
