//! The stored record of a floating IP, and its indexes.

use std::borrow::Cow;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::kinds::port::external_dns::PublishedName;
use crate::kinds::{Network, Port, QosPolicy, Router};
use crate::model::{Fork, OnDelete, Record, Reference, Shown, Standard, indexes, is_default};
use crate::types::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FloatingIp {
    pub id: Id<FloatingIp>,
    pub standard: Standard,
    pub network_id: Id<Network>,
    /// The port that holds the floating IP's address on the external network.
    pub holder: Id<Port>,
    /// The address of the `holder` port. Only a draft has none.
    pub address: Option<IpAddr>,
    pub association: Option<Association>,
    pub dns_name: String,
    pub dns_domain: String,
    /// The floating IP's name in Designate: its own, or that of its port.
    #[serde(default, skip_serializing_if = "is_default")]
    pub published: Option<Box<PublishedName>>,
    /// The router that serves the floating IP's port forwardings, while there are any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forwarder: Option<Id<Router>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub qos_policy: Option<Id<QosPolicy>>,
}

impl Record for FloatingIp {
    const NAME: &str = "floatingip";
    const PLURAL: &str = "floatingips";

    fn label(&self) -> Cow<'_, str> {
        self.address.map(|address| address.to_string()).unwrap_or_default().into()
    }

    fn after_delete(&self, fork: &mut Fork) {
        fork.delete(self.holder);
    }
}

indexes!(FloatingIp {
    BY_NETWORK: |floating| [floating.network_id]
        => refers_to(Reference::to::<Network>(OnDelete::Cascade));
    BY_ADDRESS: |floating| [floating.address];
    /// The port that the floating IP is associated with.
    BY_PORT: |floating| floating.association.map(|to| to.port)
        => refers_to(
            Reference::to::<Port>(OnDelete::Clear(|floating: &mut Self| {
                floating.association = None
            }))
            .shown(Shown::IN_ROWS)
        );
    BY_ROUTER: |floating| floating.router()
        => refers_to(Reference::to::<Router>(OnDelete::Refuse));
    /// The router that serves the floating IP's port forwardings.
    BY_FORWARDER: |floating| floating.forwarder;
    BY_QOS_POLICY: |floating| floating.qos_policy
        => refers_to(Reference::to::<QosPolicy>(OnDelete::Refuse));
});

/// The fixed address that a floating IP stands for, and the router that translates between the two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Association {
    pub port: Id<Port>,
    pub address: IpAddr,
    pub router: Id<Router>,
    /// Whether the router is not on the port's subnet, and reaches it through other routers. Only a
    /// router that the request named can be indirect.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_indirect: bool,
}

impl FloatingIp {
    pub fn router(&self) -> Option<Id<Router>> {
        self.association.map(|to| to.router).or(self.forwarder)
    }
}
