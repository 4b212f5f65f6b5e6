use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Network, Port, QosPolicy, Router, Standard, is_default};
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
    /// The router that serves its port forwardings, while it has any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forwarder: Option<Id<Router>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub qos_policy: Option<Id<QosPolicy>>,
}

/// The address that a floating IP stands for, and the router that translates between the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Association {
    pub port: Id<Port>,
    pub address: IpAddr,
    pub router: Id<Router>,
    /// The router was named though it is not on the port's subnet: it leads there through others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_indirect: bool,
}

impl FloatingIp {
    pub fn router(&self) -> Option<Id<Router>> {
        self.association.map(|to| to.router).or(self.forwarder)
    }
}

impl Indexed for FloatingIp {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let mut facets =
            vec![(Facet::Network, self.network_id.into()), (Facet::Address, self.address.into())];
        facets.extend(self.association.map(|to| (Facet::Port, to.port.into())));
        facets.extend(self.router().map(|router| (Facet::Router, router.into())));
        facets.extend(self.qos_policy.map(|policy| (Facet::QosPolicy, policy.into())));
        facets
    }
}
