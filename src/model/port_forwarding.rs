use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{Facet, FloatingIp, Indexed, Model, Port, Standard};
use crate::types::{Id, PortRange, Scalar, words};

/// Leads some of a floating IP's ports to a guest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PortForwarding {
    pub id: Id<PortForwarding>,
    pub standard: Standard,
    pub floating_ip: Id<FloatingIp>,
    pub protocol: Transport,
    pub external: PortRange,
    pub port: Id<Port>,
    /// One of that port's. Only a draft has none.
    pub address: Option<IpAddr>,
    /// One port, or as many as `external` has.
    pub internal: PortRange,
}

words! {
    pub enum Transport {
        Tcp = "tcp",
        Udp = "udp",
        Sctp = "sctp",
    }
}

impl Model {
    pub fn forwardings_of(
        &self,
        floating: Id<FloatingIp>,
    ) -> impl Iterator<Item = &PortForwarding> {
        self.port_forwardings.with(Facet::FloatingIp, floating)
    }
}

impl Indexed for PortForwarding {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::FloatingIp, self.floating_ip.into()), (Facet::Port, self.port.into())]
    }
}
