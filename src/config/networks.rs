//! The options of ML2 and of Neutron's core that shape networks: types, ids, MTUs and limits.

use std::collections::BTreeMap;

use super::Error;
use super::reader::{Reader, Section};
use super::values::{self, TUNNEL_IDS, TunnelRange, VlanRange};
use crate::types::{Mac, NetworkType, Word};

/// Neutron's default `dns_domain`, which turns the internal DNS off.
const NO_DOMAIN: &str = "openstacklocal";
/// The bytes of VXLAN's own headers, with UDP's and the inner Ethernet header.
const VXLAN_HEADERS: u32 = 30;

#[derive(Clone, Debug)]
pub struct Networks {
    pub base_mac: Mac,
    pub dns_domain: Option<String>,
    /// Whether a bare-metal port binds on a flat network.
    pub binds_bare_metal: bool,
    /// The name under which a host declares the bandwidth of its tunnels.
    pub tunnel_device: String,
    /// The types that a segment may have.
    pub types: Vec<NetworkType>,
    project_types: Vec<NetworkType>,
    external_type: Option<NetworkType>,
    mtus: Mtus,
    pub flat_networks: Vec<String>,
    pub vlan_ranges: Vec<VlanRange>,
    pub tunnel_ranges: Vec<(NetworkType, TunnelRange)>,
    pub max_dns_nameservers: usize,
    pub max_host_routes: usize,
    pub max_address_pairs: usize,
}

#[derive(Clone, Debug)]
struct Mtus {
    /// The MTU that no physical network exceeds.
    physical: u32,
    by_physical_network: BTreeMap<String, u32>,
    geneve: u32,
    vxlan: u32,
}

impl Networks {
    pub(super) fn read(reader: &Reader) -> Result<Self, Error> {
        let (default, ml2) = (reader.section("DEFAULT"), reader.section("ml2"));
        let (flat, vlan) = (reader.section("ml2_type_flat"), reader.section("ml2_type_vlan"));
        let dns_domain = default.with("dns_domain", values::domain)?;
        let types = ml2.with("type_drivers", |text| Ok::<_, String>(known_types(text)))?;
        let types = types.unwrap_or_else(|| known_types(&NetworkType::WORDS.join(",")));
        let enabled = |text: &str| match known_types(text) {
            named if named.is_empty() => Err("expected geneve, vxlan, vlan, flat or local"),
            named if named.iter().all(|it| types.contains(it)) => Ok(named),
            _ => Err("each type must be in type_drivers too"),
        };
        let project_types = ml2.with("project_network_types", enabled)?;
        let external_type = ml2.with("external_network_type", enabled)?.map(|named| named[0]);
        Ok(Self {
            base_mac: default.get("base_mac")?.unwrap_or(Mac([0xfa, 0x16, 0x3e, 0, 0, 0])),
            binds_bare_metal: (reader.section("ml2").list::<String>("mechanism_drivers")?)
                .is_some_and(|drivers| {
                    drivers.iter().any(|it| it.eq_ignore_ascii_case("baremetal"))
                }),
            tunnel_device: reader
                .section("ml2")
                .text("tunnelled_network_rp_name", "rp_tunnelled")?,
            dns_domain: dns_domain.filter(|name| name.trim_end_matches('.') != NO_DOMAIN),
            types,
            project_types: project_types.unwrap_or_else(|| vec![NetworkType::Geneve]),
            external_type,
            mtus: Mtus::read(reader)?,
            flat_networks: flat.list("flat_networks")?.unwrap_or_else(|| vec!["*".into()]),
            vlan_ranges: vlan.list("network_vlan_ranges")?.unwrap_or_default(),
            tunnel_ranges: tunnel_ranges(reader)?,
            max_dns_nameservers: default.number("max_dns_nameservers", 0..=1000, 5)?,
            max_host_routes: default.number("max_subnet_host_routes", 0..=1000, 20)?,
            max_address_pairs: default.number("max_allowed_address_pair", 0..=1000, 10)?,
        })
    }

    /// The domain of ports' DNS names in the API, with no trailing dot.
    pub fn api_domain(&self) -> &str {
        self.dns_domain.as_deref().unwrap_or(NO_DOMAIN).trim_end_matches('.')
    }

    /// The types to try, in order, for a new network that names none.
    pub fn default_types(&self, is_external: bool) -> &[NetworkType] {
        match &self.external_type {
            Some(_) if is_external => self.external_type.as_slice(),
            _ => &self.project_types,
        }
    }

    /// The largest MTU that a segment carries.
    pub fn mtu(&self, network_type: NetworkType, physical_network: Option<&str>) -> u32 {
        let Mtus { physical, by_physical_network, geneve, vxlan } = &self.mtus;
        match network_type {
            NetworkType::Geneve => *geneve,
            NetworkType::Vxlan => *vxlan,
            NetworkType::Flat | NetworkType::Vlan | NetworkType::Local => {
                let own = physical_network.and_then(|name| by_physical_network.get(name));
                *own.map_or(physical, |own| own.min(physical))
            }
        }
    }
}

/// The types in a list that OVN has. Installers list `gre` too, which OVN never carried, and the
/// review of the options reports any other name.
fn known_types(list: &str) -> Vec<NetworkType> {
    values::items(list).filter_map(|name| name.to_lowercase().parse().ok()).collect()
}

fn tunnel_ranges(reader: &Reader) -> Result<Vec<(NetworkType, TunnelRange)>, Error> {
    let of = |section: Section<'_>| Ok(section.list("vni_ranges")?.unwrap_or_default());
    let mut geneve: Vec<TunnelRange> = of(reader.section("ml2_type_geneve"))?;
    if geneve.is_empty() {
        geneve.push(TunnelRange(TUNNEL_IDS));
    }
    let vxlan = of(reader.section("ml2_type_vxlan"))?.into_iter();
    let geneve = geneve.into_iter().map(|range| (NetworkType::Geneve, range));
    Ok(geneve.chain(vxlan.map(|range| (NetworkType::Vxlan, range))).collect())
}

impl Mtus {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let (ml2, geneve) = (reader.section("ml2"), reader.section("ml2_type_geneve"));
        let physical =
            reader.section("DEFAULT").number("global_physnet_mtu", 576..=65_535, 1500)?;
        let path: u32 = match ml2.number("path_mtu", 0..=65_535, 0)? {
            0 => physical,
            path => physical.min(path),
        };
        let ip_header = ml2.with("overlay_ip_version", |version| match version {
            "4" => Ok(20),
            "6" => Ok(40),
            _ => Err("expected 4 or 6"),
        })?;
        let tunnel = |headers: u32| path.saturating_sub(ip_header.unwrap_or(20) + headers);
        let by_physical_network = ml2.with("physical_network_mtus", |text| {
            let parse = |(name, mtu): (String, String)| match mtu.parse() {
                Ok(mtu @ 68..=65_535) => Ok((name, mtu)),
                _ => Err("expected PHYSNET:MTU, with an MTU from 68 to 65535"),
            };
            values::dictionary(text)?.into_iter().map(parse).collect()
        })?;
        Ok(Self {
            physical,
            by_physical_network: by_physical_network.unwrap_or_default(),
            geneve: tunnel(geneve.number("max_header_size", 38..=500, 38)?),
            vxlan: tunnel(VXLAN_HEADERS),
        })
    }
}
