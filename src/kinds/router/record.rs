//! The stored record of a router, and its indexes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::kinds::subnet::Route;
use crate::kinds::{Flavor, Network, Port, QosPolicy};
use crate::model::{Model, OnDelete, Record, Reference, Standard, indexes, is_default};
use crate::types::Id;

/// A router. Its interfaces are the ports whose [`ServiceRole`](crate::kinds::port::ServiceRole)
/// names the router.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Router {
    pub id: Id<Router>,
    pub standard: Standard,
    pub name: String,
    pub admin_state_up: bool,
    pub gateway: Option<Gateway>,
    pub routes: BTreeSet<Route>,
    /// The availability zones that the gateway may run in. An empty list means any zone.
    pub zone_hints: Vec<String>,
    /// Whether every gateway port has a default route, and not only the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_route_ecmp: bool,
    /// Whether a default route is used only while its next hop answers BFD.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_route_bfd: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flavor: Option<Id<Flavor>>,
}

impl Record for Router {
    const NAME: &str = "router";
    const PLURAL: &str = "routers";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(Router {
    BY_NAME: |router| [&router.name];
    BY_QOS_POLICY: |router| router.qos_policy()
        => refers_to(Reference::to::<QosPolicy>(OnDelete::Refuse));
    BY_FLAVOR: |router| router.flavor
        => refers_to(Reference::to::<Flavor>(OnDelete::Refuse));
    /// The name of each of the router's gateway chassis.
    BY_CHASSIS: |router| router.chassis();
    /// Each prefix of the router's list of gateway chassis: `a`, `a,b` and so on.
    BY_CHASSIS_ORDER: |router| (1..=router.chassis().len()).map(|n| router.chassis()[..n].join(","))
        => counted();
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gateway {
    pub port: Id<Port>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub further_ports: Vec<Id<Port>>,
    pub enable_snat: bool,
    /// The names of the gateway's chassis, in failover order: each takes over when all earlier
    /// chassis fail.
    pub chassis: Vec<String>,
    /// The priority of each chassis, if an operator has chosen priorities. Otherwise empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub priorities: Vec<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub qos_policy: Option<Id<QosPolicy>>,
}

impl Gateway {
    pub fn ports(&self) -> impl Iterator<Item = Id<Port>> {
        [self.port].into_iter().chain(self.further_ports.iter().copied())
    }

    /// Each chassis and its priority in OVN, highest first.
    pub fn chassis_priorities(&self) -> impl Iterator<Item = (&str, u16)> {
        let priority = |place| {
            self.priorities.get(place).copied().unwrap_or((self.chassis.len() - place) as u16)
        };
        self.chassis.iter().enumerate().map(move |(place, name)| (name.as_str(), priority(place)))
    }
}

impl Router {
    pub fn chassis(&self) -> &[String] {
        self.gateway.as_ref().map_or(&[], |gateway| &gateway.chassis)
    }

    pub fn qos_policy(&self) -> Option<Id<QosPolicy>> {
        self.gateway.as_ref()?.qos_policy
    }
}

impl Model {
    /// A router's interfaces, and its gateway ports.
    pub fn router_ports(&self, router: Id<Router>) -> impl Iterator<Item = &Port> {
        self.with(Port::BY_ROUTER, router)
    }

    pub fn gateway_port(&self, router: &Router) -> Option<&Port> {
        self.get(router.gateway.as_ref()?.port)
    }

    /// A router's gateway ports, starting with the first.
    pub fn gateway_ports(&self, router: &Router) -> Vec<&Port> {
        router.gateway.iter().flat_map(Gateway::ports).filter_map(|port| self.get(port)).collect()
    }

    /// Whether a router has gateways, all on tunnelled networks. Such a router runs on one chassis.
    pub fn is_pinned(&self, router: &Router) -> bool {
        let ports = self.gateway_ports(router);
        !ports.is_empty() && ports.iter().all(|port| !self.is_physical(port.network_id))
    }

    /// The first of a router's gateway ports on a network.
    pub fn gateway_on(&self, router: Id<Router>, network: Id<Network>) -> Option<&Port> {
        self.gateway_ports(self.get(router)?).into_iter().find(|port| port.network_id == network)
    }
}
