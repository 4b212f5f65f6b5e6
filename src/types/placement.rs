//! The names by which ports and hosts speak of bandwidth in Placement. They are Neutron's, so that
//! the claims of an adopted cloud stay valid.

use itertools::Itertools;

/// The resource classes of bandwidth, as the guest sees its direction.
pub const EGRESS: &str = "NET_BW_EGR_KILOBIT_PER_SEC";
pub const INGRESS: &str = "NET_BW_IGR_KILOBIT_PER_SEC";

/// The trait of a provider that reaches a physical network, or with `None` the tunnels.
pub fn network_trait(physical_network: Option<&str>) -> String {
    match physical_network {
        Some(name) => custom_trait(&format!("PHYSNET_{name}")),
        None => "CUSTOM_NETWORK_TUNNEL_PROVIDER".into(),
    }
}

pub fn vnic_trait(vnic_type: &str) -> String {
    custom_trait(&format!("VNIC_TYPE_{vnic_type}"))
}

/// A trait's name has capitals and digits, and one underscore for each run of other characters.
fn custom_trait(name: &str) -> String {
    let letters = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' });
    let name = String::from_iter(letters.dedup_by(|a, b| (*a, *b) == ('_', '_')));
    format!("CUSTOM_{}", name.to_ascii_uppercase())
}
