use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Facet, Flavor, Indexed, Port, QosPolicy, Route, Standard, is_default};
use crate::types::{Id, Scalar};

/// Its interfaces are the ports whose [`Duty`](super::Duty) names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Router {
    pub id: Id<Router>,
    pub standard: Standard,
    pub name: String,
    pub admin_state_up: bool,
    pub gateway: Option<Gateway>,
    pub routes: BTreeSet<Route>,
    /// The availability zones that its gateway may run in. None means any.
    pub zone_hints: Vec<String>,
    /// Each gateway port has a default route, and not only the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_route_ecmp: bool,
    /// A default route is used only while its next hop answers BFD.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default_route_bfd: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flavor: Option<Id<Flavor>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gateway {
    pub port: Id<Port>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub further_ports: Vec<Id<Port>>,
    pub enable_snat: bool,
    /// The names of the chassis that carry it. Each takes over when those before it fail.
    pub chassis: Vec<String>,
    /// One for each chassis, if an operator has chosen them.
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
    pub fn ranks(&self) -> impl Iterator<Item = (&str, u16)> {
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

impl Indexed for Router {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let chassis = self.chassis();
        let successions =
            (1..=chassis.len()).map(|n| (Facet::Succession, chassis[..n].join(",").into()));
        let mut facets = vec![(Facet::Name, (&self.name).into())];
        facets.extend(successions.chain(chassis.iter().map(|name| (Facet::Host, name.into()))));
        facets.extend(self.qos_policy().map(|policy| (Facet::QosPolicy, policy.into())));
        facets.extend(self.flavor.map(|flavor| (Facet::Flavor, flavor.into())));
        facets
    }
}
