//! Reads agents from Chassis and Chassis_Private, and judges which are alive.
//!
//! The lock holder raises `nb_cfg` three times in each `agent_down_time`, northd copies it to
//! SB_Global, and each agent echoes it. An agent that has echoed the latest number is alive
//! however long ago that was, so a stopped northd or a missing lock holder kills nobody.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use uuid::Uuid;

use crate::model::{AgentState, AgentType, Chassis, Hosts, Liveness};
use crate::ovsdb::{Condition, Datum, MonitorRequest, Mutation, Operation, Replica, Row};
use crate::types::Time;

pub const HEARTBEATS_PER_DOWN_TIME: u32 = 3;

/// The key in Chassis_Private by which a host agent names the integration bridge.
pub const BRIDGE_KEY: &str = "neutron:ovn-bridge";

const CHASSIS: &str = "Chassis";
pub const PRIVATE: &str = "Chassis_Private";
pub const GLOBAL: &str = "SB_Global";

/// A host agent's type, and its keys in Chassis_Private for its id and its echo. One host has
/// at most one: the first of these that is set.
pub const HOST_AGENTS: [(AgentType, &str, &str); 2] = [
    (AgentType::Host, "neutron:ovn-neutron-agent-id", "neutron:ovn-neutron-agent-sb-cfg"),
    (AgentType::Metadata, "neutron:ovn-metadata-id", "neutron:ovn-metadata-sb-cfg"),
];

pub fn monitor_requests() -> Vec<MonitorRequest> {
    vec![
        MonitorRequest::new(GLOBAL, ["nb_cfg"]),
        MonitorRequest::new(CHASSIS, ["name", "hostname", "other_config"]),
        MonitorRequest::new(
            PRIVATE,
            ["name", "chassis", "nb_cfg", "nb_cfg_timestamp", "external_ids"],
        ),
    ]
}

/// The number that agents are to echo.
pub fn latest_heartbeat(southbound: &Replica) -> i64 {
    southbound.rows(GLOBAL).next().map_or(0, |(_, row)| row.get("nb_cfg").int())
}

pub fn private_row<'a>(southbound: &'a Replica, chassis: &str) -> Option<(Uuid, &'a Row)> {
    southbound.rows(PRIVATE).find(|(_, row)| row.get("name").text() == chassis)
}

/// What we remember of an agent between two looks. Times are our own: hosts' clocks differ.
#[derive(Clone, Copy)]
struct Memory {
    liveness: Liveness,
    /// When its echo last changed.
    progressed: Instant,
    /// Since when it has owed an echo without giving one.
    owing: Option<Instant>,
}

pub struct LivenessTracker {
    down_time: Duration,
    memories: HashMap<String, Memory>,
    /// When the next agent dies, if nothing changes.
    pub deadline: Option<Instant>,
}

impl LivenessTracker {
    /// An agent that was stored as dead stays so until it answers.
    pub fn new(down_time: Duration, stored: &Hosts, now: Instant) -> Self {
        let memory =
            |state: &AgentState| Memory { liveness: state.liveness, progressed: now, owing: None };
        let memories = stored.iter().map(|state| (state.name.clone(), memory(state))).collect();
        Self { down_time, memories, deadline: None }
    }

    pub fn survey(&mut self, southbound: &Replica, now: Instant, clock: Time) -> Hosts {
        let asked = latest_heartbeat(southbound);
        let previous = std::mem::take(&mut self.memories);
        self.deadline = None;
        let mut states = Vec::new();
        for (_, private) in southbound.rows(PRIVATE) {
            // A host agent comes after its controller, and is dead whenever that is.
            let mut host_is_alive = true;
            for mut state in agents_in(private, southbound) {
                let memory =
                    self.judge(previous.get(&state.name), state.liveness, asked, now, clock);
                host_is_alive &= memory.liveness.alive;
                state.liveness = Liveness { alive: host_is_alive, ..memory.liveness };
                self.memories.insert(state.name.clone(), memory);
                states.push(state);
            }
        }
        states.into_iter().collect()
    }

    fn judge(
        &mut self,
        known: Option<&Memory>,
        echo: Liveness,
        asked: i64,
        now: Instant,
        clock: Time,
    ) -> Memory {
        let has_time = echo.heard_at != Time::default();
        let mut memory = match known {
            Some(known) if known.liveness.answered == echo.answered => *known,
            _ => {
                // With no history, only its own word can tell that it died before we looked.
                let is_long_gone = known.is_none()
                    && has_time
                    && echo.answered < asked - 1
                    && echo.heard_at.after(self.down_time) < clock;
                let heard_at = if has_time { echo.heard_at } else { clock };
                let liveness = Liveness { alive: !is_long_gone, heard_at, ..echo };
                Memory { liveness, progressed: now, owing: None }
            }
        };
        if echo.answered >= asked {
            (memory.liveness.alive, memory.owing) = (true, None);
            return memory;
        }
        // After a pause in the heartbeats, an agent still gets its usual time to answer.
        let grace = self.down_time - self.down_time / HEARTBEATS_PER_DOWN_TIME;
        let deadline =
            (memory.progressed + self.down_time).max(*memory.owing.get_or_insert(now) + grace);
        memory.liveness.alive &= now < deadline;
        if memory.liveness.alive {
            self.deadline = Some(self.deadline.map_or(deadline, |other| other.min(deadline)));
        }
        memory
    }
}

/// The controller and then the host agent of one chassis. With no Chassis row there is none.
fn agents_in(private: &Row, southbound: &Replica) -> Vec<AgentState> {
    let row = private.get("chassis").uuids().find_map(|uuid| southbound.row(CHASSIS, uuid));
    let Some(row) = row else { return Vec::new() };
    let ids = private.get("external_ids");
    let setting = |key| row.get("other_config").get(key).unwrap_or_default();
    let cms_options: BTreeMap<&str, &str> = (setting("ovn-cms-options").split(',').map(str::trim))
        .map(|option| option.split_once('=').unwrap_or((option, "")))
        .collect();
    let zones =
        cms_options.get("availability-zones").into_iter().flat_map(|zones| zones.split(':'));
    let chassis = Chassis {
        name: row.get("name").text().into(),
        hostname: row.get("hostname").text().into(),
        bridge_mappings: setting("ovn-bridge-mappings").into(),
        zones: zones.filter(|zone| !zone.is_empty()).map(str::to_owned).collect(),
        integration_bridge: ids.get(BRIDGE_KEY).unwrap_or("br-int").into(),
        datapath_type: setting("datapath-type").into(),
        has_vhost_user: setting("iface-types").split(',').any(|kind| kind == "dpdkvhostuser"),
    };
    let agent_state = |name: &str, agent_type, answered, heard_at| AgentState {
        name: name.into(),
        agent_type,
        chassis: chassis.clone(),
        liveness: Liveness { alive: true, answered, heard_at },
        departed: false,
    };
    let is_gateway = cms_options.contains_key("enable-chassis-as-gw");
    let controller = agent_state(
        &chassis.name,
        if is_gateway { AgentType::Gateway } else { AgentType::Controller },
        private.get("nb_cfg").int(),
        Time::from_seconds(private.get("nb_cfg_timestamp").int() / 1000),
    );
    let host_agent = HOST_AGENTS.into_iter().find_map(|(agent_type, id, echo)| {
        let answered = ids.get(echo).and_then(|number| number.parse().ok()).unwrap_or(0);
        Some(agent_state(ids.get(id)?, agent_type, answered, Time::default()))
    });
    [controller].into_iter().chain(host_agent).collect()
}

/// Takes a deleted agent out of OVN. A leftover Chassis_Private would hold `hv_cfg` back, so
/// both rows go, unless that would cut off a live host for the sake of one of its agents.
pub fn evict(agent: &AgentState, hosts: &Hosts, southbound: &Replica) -> Vec<Operation> {
    let rows_of = |table| -> Vec<Uuid> {
        let named =
            southbound.rows(table).filter(|(_, row)| row.get("name").text() == agent.chassis.name);
        named.map(|(uuid, _)| uuid).collect()
    };
    let controller = hosts.get(&agent.chassis.name);
    match HOST_AGENTS.into_iter().find(|(agent_type, ..)| *agent_type == agent.agent_type) {
        Some((_, id, echo)) if controller.is_some_and(|controller| controller.liveness.alive) => {
            let forget = vec![Mutation("external_ids", "delete", Datum::set([id, echo]))];
            rows_of(PRIVATE)
                .into_iter()
                .map(|uuid| Operation::mutate(PRIVATE, uuid, forget.clone()))
                .collect()
        }
        _ => {
            let delete =
                |table, uuid| Operation::Delete { table, r#where: vec![Condition::row(uuid)] };
            let delete_in = |table| rows_of(table).into_iter().map(move |uuid| delete(table, uuid));
            [PRIVATE, CHASSIS].into_iter().flat_map(delete_in).collect()
        }
    }
}
