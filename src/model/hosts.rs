//! The agents on each host, as OVN currently reports them. Each API server reads them from OVN for
//! itself, so that a heartbeat is never a commit. The `agent` kind stores what must outlive a
//! chassis.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};
use uuid::Uuid;

use super::is_default;
use crate::types::{Time, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
pub enum AgentType {
    #[default]
    #[strum(serialize = "OVN Controller agent")]
    Controller,
    #[strum(serialize = "OVN Controller Gateway agent")]
    Gateway,
    #[strum(serialize = "OVN Metadata agent")]
    Metadata,
    #[strum(serialize = "OVN Neutron agent")]
    Host,
}

impl Word for AgentType {}

/// What the Southbound database says of an agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentState {
    /// The id that the API shows. A controller's id is its chassis name, which need not be a UUID.
    pub name: String,
    pub agent_type: AgentType,
    pub chassis: Chassis,
    #[serde(rename = "pulse")]
    pub liveness: Liveness,
    /// Whether the agent's rows are gone from OVN, as after a clean exit of ovn-controller.
    pub departed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chassis {
    pub name: String,
    pub hostname: String,
    /// The bridge of each physical network, as `physnet:bridge,…`.
    pub bridge_mappings: String,
    pub zones: Vec<String>,
    pub integration_bridge: String,
    pub datapath_type: String,
    pub has_vhost_user: bool,
    /// Whether the chassis offers to answer for external ports, in place of the gateways.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hosts_external_ports: bool,
    /// The serial number of the SmartNIC that the chassis runs on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub card_serial_number: Option<String>,
    /// The options of `ovn-cms-options` that declare the host's bandwidth.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placement_options: BTreeMap<String, String>,
    /// The bridges that lead to the host's BGP peers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bgp_bridges: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Liveness {
    pub alive: bool,
    /// The last `nb_cfg` that the agent echoed.
    pub answered: i64,
    pub heard_at: Time,
}

impl AgentState {
    pub fn after_departure(self) -> Self {
        Self { liveness: Liveness { alive: false, ..self.liveness }, departed: true, ..self }
    }
}

impl AgentType {
    pub fn is_controller(self) -> bool {
        matches!(self, Self::Controller | Self::Gateway)
    }
}

impl Chassis {
    pub fn reaches(&self, physical_network: &str) -> bool {
        bridge_mappings(&self.bridge_mappings).any(|(name, _)| name == physical_network)
    }
}

/// Each physical network and its bridge, from `physnet:bridge,…`.
pub fn bridge_mappings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = text.split(',').filter_map(|pair| pair.split_once(':'));
    pairs.map(|(network, bridge)| (network.trim(), bridge.trim()))
}

/// The name of the chassis that has claimed each router port, by the port's id.
pub type GatewayClaims = Arc<HashMap<Uuid, String>>;

/// The agents that OVN currently reports.
#[derive(Default)]
pub struct Hosts {
    agents: BTreeMap<String, AgentState>,
    live_controllers: BTreeMap<String, BTreeSet<String>>,
    pub gateway_claims: GatewayClaims,
}

impl Hosts {
    pub fn get(&self, name: &str) -> Option<&AgentState> {
        self.agents.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &AgentState> {
        self.agents.values()
    }

    pub fn len(&self) -> usize {
        self.agents.len()
    }

    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    /// The live chassis with this name.
    pub fn named(&self, name: &str) -> Option<&Chassis> {
        self.get(name).filter(|state| state.liveness.alive).map(|state| &state.chassis)
    }

    /// The live chassis with this host name. A host that came back under a new chassis name has two
    /// chassis until the old one times out, so the chassis that answered last is chosen.
    pub fn chassis_of_host(&self, hostname: &str) -> Option<&Chassis> {
        let controllers =
            self.live_controllers.get(hostname)?.iter().filter_map(|name| self.get(name));
        controllers
            .max_by_key(|state| (state.liveness.answered, state.liveness.heard_at))
            .map(|state| &state.chassis)
    }

    /// The last `nb_cfg` that a host has applied, if it is alive.
    pub fn applied_on(&self, hostname: &str) -> Option<i64> {
        Some(self.get(&self.chassis_of_host(hostname)?.name)?.liveness.answered)
    }
}

impl FromIterator<AgentState> for Hosts {
    fn from_iter<I: IntoIterator<Item = AgentState>>(states: I) -> Self {
        let mut hosts = Self::default();
        for state in states {
            let name = state.name.clone();
            if state.agent_type.is_controller() && state.liveness.alive {
                hosts
                    .live_controllers
                    .entry(state.chassis.hostname.clone())
                    .or_default()
                    .insert(name.clone());
            }
            hosts.agents.insert(name, state);
        }
        hosts
    }
}
