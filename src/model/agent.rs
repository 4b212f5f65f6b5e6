//! Agents, twice: the stored [`Agent`], which outlives its chassis and our restarts, and the
//! live [`Hosts`], which each server reads from OVN so that heartbeats are never commits.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use uuid::{Uuid, uuid};

use super::{Facet, Indexed, Segment, Standard};
use crate::types::{Id, Scalar, Time, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub id: Id<Agent>,
    pub standard: Standard,
    /// As of the last change other than a heartbeat.
    pub seen: Sighting,
    /// Deleted through the API. The record stays, hidden, until its rows are out of OVN.
    pub evicted: bool,
}

words! {
    pub enum AgentType {
        Controller = "OVN Controller agent",
        Gateway = "OVN Controller Gateway agent",
        Metadata = "OVN Metadata agent",
        Host = "OVN Neutron agent",
    }
}

/// What the Southbound database says of an agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// The id that the API shows. A controller's is its chassis name, which need not be a UUID.
    pub name: String,
    pub agent_type: AgentType,
    pub chassis: Chassis,
    pub pulse: Pulse,
    /// OVN has no rows for it any more, as after a clean exit of ovn-controller.
    pub departed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chassis {
    pub name: String,
    pub hostname: String,
    /// `physnet:bridge,…`
    pub bridge_mappings: String,
    pub zones: Vec<String>,
    pub integration_bridge: String,
    pub datapath_type: String,
    pub has_vhost_user: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pulse {
    pub alive: bool,
    /// The last `nb_cfg` that the agent echoed.
    pub answered: i64,
    pub heard_at: Time,
}

impl Agent {
    pub fn id_of(name: &str) -> Id<Self> {
        const AGENTS: Uuid = uuid!("6f0d5f0e-52a3-4b7e-9a51-0c1d7be6a3c4");
        Id::new(Uuid::new_v5(&AGENTS, name.as_bytes()))
    }

    /// Whether it is a host's controller, and that host is on the segment's physical network.
    pub fn is_on(&self, segment: &Segment) -> bool {
        self.is_present()
            && self.seen.agent_type.is_controller()
            && segment.physical_network.as_ref().is_some_and(|name| self.seen.chassis.reaches(name))
    }

    /// Whether OVN still has its chassis, alive or not.
    pub fn is_present(&self) -> bool {
        !self.evicted && !self.seen.departed
    }
}

impl Indexed for Agent {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![
            (Facet::Host, (&self.seen.chassis.hostname).into()),
            (Facet::Type, self.seen.agent_type.into()),
        ]
    }
}

impl Sighting {
    pub fn after_departure(self) -> Self {
        Self { pulse: Pulse { alive: false, ..self.pulse }, departed: true, ..self }
    }
}

impl AgentType {
    pub fn is_controller(self) -> bool {
        matches!(self, Self::Controller | Self::Gateway)
    }
}

impl Chassis {
    /// Whether it can carry a segment. Tunnels reach every chassis.
    pub fn carries(&self, segment: &Segment) -> bool {
        segment.physical_network.as_ref().is_none_or(|name| self.reaches(name))
    }

    pub fn reaches(&self, physical_network: &str) -> bool {
        bridge_mappings(&self.bridge_mappings).any(|(name, _)| name == physical_network)
    }
}

/// Each physical network and its bridge, from `physnet:bridge,…`.
pub fn bridge_mappings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = text.split(',').filter_map(|pair| pair.split_once(':'));
    pairs.map(|(network, bridge)| (network.trim(), bridge.trim()))
}

/// The agents that OVN has now.
#[derive(Default)]
pub struct Hosts {
    agents: BTreeMap<Id<Agent>, Sighting>,
    live_controllers: BTreeMap<String, BTreeSet<Id<Agent>>>,
}

impl Hosts {
    pub fn get(&self, id: Id<Agent>) -> Option<&Sighting> {
        self.agents.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<Agent>, &Sighting)> {
        self.agents.iter().map(|(id, sighting)| (*id, sighting))
    }

    pub fn len(&self) -> usize {
        self.agents.len()
    }

    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    /// The live chassis with this name.
    pub fn named(&self, name: &str) -> Option<&Chassis> {
        self.get(Agent::id_of(name)).filter(|seen| seen.pulse.alive).map(|seen| &seen.chassis)
    }

    /// The live chassis with this host name. A host that came back under a new chassis name
    /// has two until the old one times out: the one that answered last is the real one.
    pub fn serving(&self, hostname: &str) -> Option<&Chassis> {
        let controllers =
            self.live_controllers.get(hostname)?.iter().filter_map(|id| self.get(*id));
        controllers
            .max_by_key(|seen| (seen.pulse.answered, seen.pulse.heard_at))
            .map(|seen| &seen.chassis)
    }

    /// The last `nb_cfg` that a host has applied, if it is alive.
    pub fn applied_on(&self, hostname: &str) -> Option<i64> {
        Some(self.get(Agent::id_of(&self.serving(hostname)?.name))?.pulse.answered)
    }
}

impl FromIterator<Sighting> for Hosts {
    fn from_iter<I: IntoIterator<Item = Sighting>>(sightings: I) -> Self {
        let mut hosts = Self::default();
        for seen in sightings {
            let id = Agent::id_of(&seen.name);
            if seen.agent_type.is_controller() && seen.pulse.alive {
                hosts.live_controllers.entry(seen.chassis.hostname.clone()).or_default().insert(id);
            }
            hosts.agents.insert(id, seen);
        }
        hosts
    }
}
