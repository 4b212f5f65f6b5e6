//! Reads agents from Chassis and Chassis_Private, and judges which are alive.
//!
//! The lock holder raises `nb_cfg` three times in each `agent_down_time`, northd copies the number
//! to SB_Global, and each agent echoes it. An agent that has echoed the latest number is alive
//! however long ago that was, so a stopped northd or a missing lock holder does not make agents
//! look dead.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use uuid::Uuid;

use crate::kinds::bgp;
use crate::model::{AgentState, AgentType, Chassis, Hosts, Liveness};
use crate::ovsdb::{Condition, Datum, MonitorRequest, Mutation, Operation, Replica, Row};
use crate::types::Time;

pub const HEARTBEATS_PER_DOWN_TIME: u32 = 3;

/// The key in Chassis_Private by which a host agent names the integration bridge.
pub const BRIDGE_KEY: &str = "neutron:ovn-bridge";

const CHASSIS: &str = "Chassis";
pub const PRIVATE: &str = "Chassis_Private";
pub const GLOBAL: &str = "SB_Global";

/// Each type of host agent, with its keys in Chassis_Private for its id and for its heartbeat echo.
/// A host has at most one host agent: the first in this list whose id key is set.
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

/// The latest heartbeat number, which agents must echo.
pub fn latest_heartbeat(southbound: &Replica) -> i64 {
    southbound.rows(GLOBAL).next().map_or(0, |(_, row)| row.get("nb_cfg").int())
}

pub fn private_row<'a>(southbound: &'a Replica, chassis: &str) -> Option<(Uuid, &'a Row)> {
    southbound.rows(PRIVATE).find(|(_, row)| row.get("name").text() == chassis)
}

/// What the tracker remembers of an agent between two surveys. The instants come from this
/// process's clock, because hosts' clocks differ.
#[derive(Clone, Copy)]
struct History {
    liveness: Liveness,
    /// When the agent's echo last changed.
    echo_changed_at: Instant,
    /// Since when the agent has had a heartbeat to echo and has not echoed it.
    unanswered_since: Option<Instant>,
}

pub struct LivenessTracker {
    down_time: Duration,
    histories: HashMap<String, History>,
    /// When the next agent dies, if nothing changes.
    pub deadline: Option<Instant>,
}

impl LivenessTracker {
    /// Starts from the stored states. An agent that was stored as dead stays dead until it answers.
    pub fn new(down_time: Duration, stored: &Hosts, now: Instant) -> Self {
        let history = |state: &AgentState| History {
            liveness: state.liveness,
            echo_changed_at: now,
            unanswered_since: None,
        };
        let histories = stored.iter().map(|state| (state.name.clone(), history(state))).collect();
        Self { down_time, histories, deadline: None }
    }

    pub fn update(&mut self, southbound: &Replica, now: Instant, clock: Time) -> Hosts {
        let heartbeat = latest_heartbeat(southbound);
        let previous = std::mem::take(&mut self.histories);
        self.deadline = None;
        let mut states = Vec::new();
        for (_, private) in southbound.rows(PRIVATE) {
            // A host agent comes after its controller, and is dead whenever the controller is.
            let mut host_is_alive = true;
            for mut state in agents_in(private, southbound) {
                let history = self.update_history(
                    previous.get(&state.name),
                    state.liveness,
                    heartbeat,
                    now,
                    clock,
                );
                host_is_alive &= history.liveness.alive;
                state.liveness = Liveness { alive: host_is_alive, ..history.liveness };
                self.histories.insert(state.name.clone(), history);
                states.push(state);
            }
        }
        states.into_iter().collect()
    }

    fn update_history(
        &mut self,
        known: Option<&History>,
        echo: Liveness,
        heartbeat: i64,
        now: Instant,
        clock: Time,
    ) -> History {
        let has_time = echo.heard_at != Time::default();
        let mut history = match known {
            Some(known) if known.liveness.answered == echo.answered => *known,
            _ => {
                // For an agent with no history, only its own timestamp can show that it died before
                // tracking began.
                let is_long_gone = known.is_none()
                    && has_time
                    && echo.answered < heartbeat - 1
                    && echo.heard_at.after(self.down_time) < clock;
                let heard_at = if has_time { echo.heard_at } else { clock };
                let liveness = Liveness { alive: !is_long_gone, heard_at, ..echo };
                History { liveness, echo_changed_at: now, unanswered_since: None }
            }
        };
        if echo.answered >= heartbeat {
            (history.liveness.alive, history.unanswered_since) = (true, None);
            return history;
        }
        // After a pause in the heartbeats, an agent still gets its usual time to answer.
        let grace = self.down_time - self.down_time / HEARTBEATS_PER_DOWN_TIME;
        let deadline = (history.echo_changed_at + self.down_time)
            .max(*history.unanswered_since.get_or_insert(now) + grace);
        history.liveness.alive &= now < deadline;
        if history.liveness.alive {
            self.deadline = Some(self.deadline.map_or(deadline, |other| other.min(deadline)));
        }
        history
    }
}

/// The controller and then the host agent of one chassis. Without a Chassis row, the list is empty.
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
        hosts_external_ports: cms_options.contains_key("enable-chassis-as-extport-host"),
        card_serial_number: cms_options.get("card-serial-number").map(|it| it.to_string()),
        placement_options: (super::bandwidth::OPTIONS.iter())
            .filter_map(|name| Some((name.to_string(), cms_options.get(name)?.to_string())))
            .collect(),
        bgp_bridges: bgp::names::bridges(ids.get(bgp::names::BRIDGES_KEY).unwrap_or_default()),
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

/// The operations that remove a deleted agent from OVN. A leftover Chassis_Private would hold
/// `hv_cfg` back, so it is deleted with the Chassis. For a host agent whose controller is alive,
/// only the agent's keys are removed, because deleting the rows would cut off the host.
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
