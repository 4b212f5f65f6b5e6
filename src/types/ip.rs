//! Addresses as integers, so that one piece of code serves both families.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::RangeInclusive;

use ipnet::IpNet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub enum Family {
    #[default]
    V4,
    V6,
}

impl Family {
    pub fn of(address: IpAddr) -> Self {
        if address.is_ipv4() { Self::V4 } else { Self::V6 }
    }

    /// The prefix that holds every address.
    pub fn default_route(self) -> IpNet {
        IpNet::new_assert(self.address(0), 0)
    }

    /// The inverse of [`number`].
    pub fn address(self, number: u128) -> IpAddr {
        match self {
            Self::V4 => Ipv4Addr::from_bits(number as u32).into(),
            Self::V6 => Ipv6Addr::from_bits(number).into(),
        }
    }
}

impl From<Family> for u8 {
    fn from(family: Family) -> u8 {
        match family {
            Family::V4 => 4,
            Family::V6 => 6,
        }
    }
}

impl TryFrom<u8> for Family {
    type Error = String;

    fn try_from(version: u8) -> Result<Self, String> {
        match version {
            4 => Ok(Self::V4),
            6 => Ok(Self::V6),
            _ => Err(format!("{version} is neither 4 nor 6")),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u8::from(*self).fmt(f)
    }
}

pub fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// Reads `address/length`, or a bare address as the prefix that holds it alone.
pub fn parse_prefix(text: &str) -> Option<IpNet> {
    // Not `IpNet::from_str`, which reads 010.0.0.0 as decimal where other tools see octal.
    match text.split_once('/') {
        Some((address, length)) => IpNet::new(address.parse().ok()?, length.parse().ok()?).ok(),
        None => text.parse::<IpAddr>().ok().map(IpNet::from),
    }
}

pub fn overlap(a: IpNet, b: IpNet) -> bool {
    a.contains(&b) || b.contains(&a)
}

/// Finds a prefix among `others` that overlaps one of `own`, in one pass over both in order.
pub fn first_overlap(own: &[IpNet], others: &[IpNet]) -> Option<IpNet> {
    let [mut own, mut others] = [own, others].map(|all| all.iter().copied().sorted().peekable());
    loop {
        match (*own.peek()?, *others.peek()?) {
            (a, b) if overlap(a, b) => return Some(b),
            (a, b) if a < b => own.next(),
            _ => others.next(),
        };
    }
}

/// Returns the prefixes that remain of `prefix` once `hole` is removed.
pub fn subtract(prefix: IpNet, hole: IpNet) -> Vec<IpNet> {
    match () {
        () if hole.contains(&prefix) => Vec::new(),
        () if !prefix.contains(&hole) => vec![prefix],
        () => {
            let halves = prefix.subnets(prefix.prefix_len() + 1).into_iter().flatten();
            halves.flat_map(|half| subtract(half, hole)).collect()
        }
    }
}

/// An address or a prefix. It prints as it was given, with a length or without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AddressOrPrefix {
    Address(IpAddr),
    Prefix(IpNet),
}

impl AddressOrPrefix {
    pub fn prefix(self) -> IpNet {
        match self {
            Self::Address(address) => address.into(),
            Self::Prefix(prefix) => prefix,
        }
    }

    /// Returns the address, if this value covers exactly one address.
    pub fn single(self) -> Option<IpAddr> {
        let prefix = self.prefix();
        (prefix.prefix_len() == prefix.max_prefix_len()).then(|| prefix.addr())
    }
}

impl std::str::FromStr for AddressOrPrefix {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let address = text.parse().map(Self::Address).ok();
        address.or(text.parse().map(Self::Prefix).ok()).ok_or("expected an address or a prefix")
    }
}

impl fmt::Display for AddressOrPrefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(f),
            Self::Prefix(prefix) => prefix.fmt(f),
        }
    }
}

/// The addresses from `start` to `end`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Range {
    pub start: IpAddr,
    pub end: IpAddr,
}

impl Range {
    /// The addresses of `prefix` that a host can hold.
    pub fn hosts(prefix: IpNet) -> Self {
        let family = Family::of(prefix.addr());
        let (first, last) = (number(prefix.network()), number(prefix.broadcast()));
        let (start, end) = match (family, last - first) {
            (_, 0) | (Family::V4, 1) => (first, last),
            (Family::V4, _) => (first + 1, last - 1),
            (Family::V6, _) => (first + 1, last),
        };
        Self { start: family.address(start), end: family.address(end) }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        (self.start..=self.end).contains(&address)
    }

    /// Counts the addresses in the range. The range of all IPv6 addresses counts as one too few.
    pub fn size(self) -> u128 {
        (number(self.end) - number(self.start)).saturating_add(1)
    }

    pub fn numbers(self) -> RangeInclusive<u128> {
        number(self.start)..=number(self.end)
    }

    pub fn only(address: IpAddr) -> Self {
        Self { start: address, end: address }
    }

    /// Returns what remains of this range once `hole` is removed: none, one or two ranges.
    pub fn without(self, hole: Self) -> Vec<Self> {
        if hole.end < self.start || self.end < hole.start {
            return vec![self];
        }
        let family = Family::of(self.start);
        let below = (self.start < hole.start)
            .then(|| Self { end: family.address(number(hole.start) - 1), ..self });
        let above = (hole.end < self.end)
            .then(|| Self { start: family.address(number(hole.end) + 1), ..self });
        below.into_iter().chain(above).collect()
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.start, self.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hosts(prefix: &str) -> Range {
        Range::hosts(parse_prefix(prefix).unwrap())
    }

    #[test]
    fn hosts_leave_out_the_reserved_addresses() {
        assert_eq!(hosts("10.0.0.0/24").to_string(), "10.0.0.1-10.0.0.254");
        assert_eq!(hosts("10.0.0.0/31").to_string(), "10.0.0.0-10.0.0.1");
        assert_eq!(hosts("255.255.255.255").to_string(), "255.255.255.255-255.255.255.255");
        assert_eq!(hosts("::/0").to_string(), "::1-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff");
    }

    #[test]
    fn a_hole_splits_a_range() {
        let left = |hole: &str| -> Vec<String> {
            let ranges = hosts("10.0.0.0/29").without(Range::only(hole.parse().unwrap()));
            ranges.iter().map(Range::to_string).collect()
        };
        assert_eq!(left("10.0.0.1"), ["10.0.0.2-10.0.0.6"]);
        assert_eq!(left("10.0.0.3"), ["10.0.0.1-10.0.0.2", "10.0.0.4-10.0.0.6"]);
        assert_eq!(left("10.9.0.3"), ["10.0.0.1-10.0.0.6"]);
    }

    #[test]
    fn one_pass_finds_an_overlap_whenever_some_pair_has_one() {
        let space = parse_prefix("10.0.0.0/29").unwrap();
        let all = (29..=32).flat_map(|length| space.subnets(length).unwrap());
        let pairs = Vec::from_iter(all.permutations(2));
        for (own, others) in pairs.iter().cartesian_product(&pairs) {
            let overlaps = |other: IpNet| own.iter().any(|&it| overlap(it, other));
            let expected = others.iter().any(|&other| overlaps(other)).then_some(true);
            assert_eq!(first_overlap(own, others).map(overlaps), expected, "{own:?} {others:?}");
        }
    }

    #[test]
    fn an_octet_that_could_be_octal_is_refused() {
        assert_eq!(parse_prefix("010.0.0.0/8"), None);
    }
}
