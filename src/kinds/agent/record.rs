//! The stored record of an agent, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use uuid::{Uuid, uuid};

use crate::kinds::Segment;
use crate::model::{AgentState, Record, Standard, indexes, is_default};
use crate::types::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agent {
    pub id: Id<Agent>,
    pub standard: Standard,
    /// The agent's state as of its last change other than a heartbeat.
    #[serde(rename = "seen")]
    pub state: AgentState,
    /// Whether the agent was deleted through the API. The record stays, hidden, until the agent's
    /// rows are removed from OVN.
    pub evicted: bool,
    /// Whether the agent's chassis is to get no more gateways.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_drained: bool,
}

impl Record for Agent {
    const NAME: &str = "agent";
    const PLURAL: &str = "agents";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.state.chassis.hostname)
    }
}

indexes!(Agent {
    BY_HOST: |agent| [&agent.state.chassis.hostname];
    BY_TYPE: |agent| [agent.state.agent_type];
    /// True for the controller of a chassis that is set aside for external ports.
    BY_HOSTS_EXTERNAL_PORTS: |agent|
        (agent.state.agent_type.is_controller() && agent.state.chassis.hosts_external_ports).then_some(true);
    /// The name of a drained chassis.
    BY_DRAINED_NAME: |agent| agent.is_drained.then_some(&agent.state.name);
    /// The serial number of the SmartNIC that the agent runs on.
    BY_CARD: |agent| &agent.state.chassis.card_serial_number;
});

impl Agent {
    pub fn id_of(name: &str) -> Id<Self> {
        const AGENTS: Uuid = uuid!("6f0d5f0e-52a3-4b7e-9a51-0c1d7be6a3c4");
        Id::new(Uuid::new_v5(&AGENTS, name.as_bytes()))
    }

    /// Whether the agent is the controller of a host on the segment's physical network.
    pub fn is_on(&self, segment: &Segment) -> bool {
        self.is_present()
            && self.state.agent_type.is_controller()
            && segment
                .physical_network
                .as_ref()
                .is_some_and(|name| self.state.chassis.reaches(name))
    }

    /// Whether OVN still has the agent's chassis, alive or not.
    pub fn is_present(&self) -> bool {
        !self.evicted && !self.state.departed
    }
}
