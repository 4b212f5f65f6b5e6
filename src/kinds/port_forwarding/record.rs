//! The stored record of a port forwarding, and its indexes.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds::{FloatingIp, Port};
use crate::model::{Fork, Model, OnDelete, Record, Reference, Shown, Standard, indexes};
use crate::types::{Id, PortRange, Word};

/// A rule that forwards some of a floating IP's TCP, UDP or SCTP ports to a guest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PortForwarding {
    pub id: Id<PortForwarding>,
    pub standard: Standard,
    pub floating_ip: Id<FloatingIp>,
    pub protocol: Transport,
    pub external: PortRange,
    pub port: Id<Port>,
    /// One of the fixed IPs of `port`. Only a draft has none.
    pub address: Option<IpAddr>,
    /// The guest's protocol ports: one, or as many as `external` has.
    pub internal: PortRange,
}

impl Record for PortForwarding {
    const NAME: &str = "port_forwarding";
    const PLURAL: &str = "port_forwardings";

    /// A floating IP with no forwardings left no longer needs its router.
    fn after_delete(&self, fork: &mut Fork) {
        if fork.forwardings_of(self.floating_ip).next().is_none() {
            fork.edit(self.floating_ip, |floating| floating.forwarder = None);
        }
    }
}

indexes!(PortForwarding {
    BY_FLOATING_IP: |forwarding| [forwarding.floating_ip]
        => refers_to(
            Reference::to::<FloatingIp>(OnDelete::Refuse)
                .shown(Shown::AS_PART).shown(Shown::IN_ROWS)
        );
    BY_PORT: |forwarding| [forwarding.port]
        => refers_to(Reference::to::<Port>(OnDelete::Cascade));
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Transport {
    #[default]
    Tcp,
    Udp,
    Sctp,
}

impl Word for Transport {}

impl Model {
    pub fn forwardings_of(
        &self,
        floating: Id<FloatingIp>,
    ) -> impl Iterator<Item = &PortForwarding> {
        self.with(PortForwarding::BY_FLOATING_IP, floating)
    }
}
