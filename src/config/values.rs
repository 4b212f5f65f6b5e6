//! Option values that have a syntax of their own.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::types::dns;

pub const VLAN_IDS: RangeInclusive<u32> = 1..=4094;
/// The tunnel ids that networks may use. OVN keeps the top of geneve's 24 bits for itself.
pub const TUNNEL_IDS: RangeInclusive<u32> = 1..=16_711_680;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AuthStrategy {
    Builtin,
    Keystone,
    NoAuth,
    Ovirt,
}

impl FromStr for AuthStrategy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "builtin" => Ok(Self::Builtin),
            "keystone" => Ok(Self::Keystone),
            "noauth" => Ok(Self::NoAuth),
            "ovirt" => Ok(Self::Ovirt),
            _ => Err("expected builtin, keystone, ovirt or noauth"),
        }
    }
}

/// An entry of `network_vlan_ranges`: `physnet` or `physnet:first:last`. Without a range, a network
/// on that physnet must name its VLAN id.
#[derive(Clone, Debug, PartialEq)]
pub struct VlanRange {
    pub physical_network: String,
    pub ids: Option<RangeInclusive<u32>>,
}

impl FromStr for VlanRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, ids) = match text.split_once(':') {
            Some((name, ids)) => (name.trim(), Some(id_range(ids, VLAN_IDS)?)),
            None => (text, None),
        };
        if name.is_empty() {
            return Err("expected PHYSNET or PHYSNET:FIRST:LAST".into());
        }
        Ok(Self { physical_network: name.into(), ids })
    }
}

/// An entry of `vni_ranges`: `first:last`.
#[derive(Clone, Debug, PartialEq)]
pub struct TunnelRange(pub RangeInclusive<u32>);

impl FromStr for TunnelRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Deployments often configure all 24 bits, so such a range is accepted and cut to the
        // usable ids.
        let ids = id_range(text, 1..=(1 << 24) - 1)?;
        let usable = *ids.start()..=*ids.end().min(TUNNEL_IDS.end());
        match usable.is_empty() {
            true => Err(format!("OVN cannot use ids above {}", TUNNEL_IDS.end())),
            false => Ok(Self(usable)),
        }
    }
}

fn id_range(text: &str, bounds: RangeInclusive<u32>) -> Result<RangeInclusive<u32>, String> {
    let id = |text: &str| text.trim().parse().ok().filter(|id| bounds.contains(id));
    text.split_once(':')
        .and_then(|(first, last)| Some(id(first)?..=id(last)?))
        .filter(|ids| !ids.is_empty())
        .ok_or(format!("expected a range FIRST:LAST within {}:{}", bounds.start(), bounds.end()))
}

pub fn http_url(text: &str) -> Result<String, &'static str> {
    match url::Url::parse(text) {
        Ok(url) if url.has_authority() && matches!(url.scheme(), "http" | "https") => {
            if !url.username().is_empty() || url.password().is_some() {
                return Err("the URL must hold no user name or password");
            }
            Ok(url.as_str().trim_end_matches('/').into())
        }
        _ => Err("expected an http:// or https:// URL"),
    }
}

pub fn domain(text: &str) -> Result<String, &'static str> {
    dns::check(text).map(|()| text.to_lowercase())
}
