use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Network, Port, Router, Standard};
use crate::types::{Id, Scalar};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FloatingIp {
    pub id: Id<FloatingIp>,
    pub standard: Standard,
    pub network_id: Id<Network>,
    /// The port that holds its address on the external network.
    pub holder: Id<Port>,
    /// The holder's. Only a draft has none.
    pub address: Option<IpAddr>,
    pub association: Option<Association>,
    pub dns_name: String,
    pub dns_domain: String,
}

/// The address that a floating IP stands for, and the router that translates between the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Association {
    pub port: Id<Port>,
    pub address: IpAddr,
    pub router: Id<Router>,
}

impl Indexed for FloatingIp {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let mut facets =
            vec![(Facet::Network, self.network_id.into()), (Facet::Address, self.address.into())];
        if let Some(Association { port, router, .. }) = self.association {
            facets.extend([(Facet::Port, port.into()), (Facet::Router, router.into())]);
        }
        facets
    }
}
