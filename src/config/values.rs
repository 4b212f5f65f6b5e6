//! Option values that have a syntax of their own.

use std::collections::BTreeMap;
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

/// An entry of `network_vlan_ranges`: `physnet:first:last`, or `physnet` for all of its VLAN ids.
#[derive(Clone, Debug, PartialEq)]
pub struct VlanRange {
    pub physical_network: String,
    pub ids: RangeInclusive<u32>,
}

impl FromStr for VlanRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, ids) = match text.split_once(':') {
            Some((name, ids)) => (name.trim(), id_range(ids, VLAN_IDS)?),
            None => (text, VLAN_IDS),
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

/// The items of a list, which commas or line breaks separate.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty())
}

pub fn flag(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("expected true or false"),
    }
}

/// Reads `KEY:VALUE,KEY:VALUE`. As in oslo.config, an item with no colon continues the value
/// before it, so a value may hold commas.
pub fn dictionary(text: &str) -> Result<BTreeMap<String, String>, &'static str> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for item in items(text) {
        match (item.split_once(':'), pairs.last_mut()) {
            (Some((key, value)), _) if !key.is_empty() => {
                pairs.push((key.trim_end().into(), value.trim_start().into()))
            }
            (None, Some((_, value))) => value.extend([",", item]),
            _ => return Err("expected KEY:VALUE, with commas between"),
        }
    }
    let dictionary = BTreeMap::from_iter(pairs.iter().cloned());
    (dictionary.len() == pairs.len()).then_some(dictionary).ok_or("a key is given twice")
}

/// Reads `pagination_max_limit`, in which `infinite` and any number below 1 mean no limit.
pub fn page_limit(text: &str) -> Result<Option<usize>, &'static str> {
    match text.parse::<i64>() {
        Ok(limit) => Ok(usize::try_from(limit).ok().filter(|limit| *limit > 0)),
        Err(_) if text.eq_ignore_ascii_case("infinite") => Ok(None),
        Err(_) => Err("expected a number, or infinite"),
    }
}
