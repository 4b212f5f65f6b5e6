//! Random API requests for the property tests. Values come from small sets, so that requests touch
//! each other's resources and some requests are refused.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::config::Config;
use crate::features;
use crate::kinds::port::Status;
use crate::kinds::{
    self, Agent, FloatingIp, Network, Port, Router, SecurityGroup, SecurityGroupRule, Segment,
    Subnet,
};
use crate::model::{AgentState, AgentType, Chassis, Fork, Hosts, Liveness, Model, Record};
use crate::policy::Caller;
use crate::rest::Method::{Delete, Post, Put};
use crate::rest::{self, Call, Handler, Method, Operation, Reply};

pub const OPTIONS: &str = "ovn_metadata_enabled = true\nenable_distributed_floating_ip = true\n\
    ovn_router_indirect_snat = false\n[metadata]\naddress = 192.0.2.254\n\
    [DEFAULT]\ndns_domain = example.test.\nservice_plugins = firewall_v2, taas\n\
    [ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:1:99\n";

/// The seed of one request.
#[derive(Clone, Debug)]
pub struct Step(u64);

/// A method, a path as the router has it, the ids in that path with slashes between, and a body.
pub type Request = (Method, &'static str, String, Value);

impl Step {
    pub fn any() -> impl Strategy<Value = Self> {
        any::<u64>().no_shrink().prop_map(Self)
    }

    /// Applies the request to `fork`, unless the request is refused, and returns a description.
    pub fn run(&self, fork: &mut Fork, config: &Arc<Config>) -> String {
        let generator = Generator { random: SmallRng::seed_from_u64(self.0).into(), model: fork };
        if let Some(description) = generator.observation().map(|observe| observe(fork, config)) {
            return description;
        }
        let generator = Generator { random: SmallRng::seed_from_u64(!self.0).into(), model: fork };
        let (method, path, id, body) = if generator.below(5) < 3 {
            generator.request()
        } else {
            generator.extension_request()
        };
        let cascade = (method == Delete && generator.below(8) == 0)
            .then(|| ("cascade".into(), "true".into()));
        let description = format!("{method:?} {path} {id} {body} {cascade:?}");
        let mut trial = fork.clone();
        trial.reseed(self.0.rotate_left(7));
        let outcome =
            perform((method, path, id, body), Vec::from_iter(cascade), &mut trial, config);
        let outcome = outcome.map(|_| *fork = trial);
        format!("{description}: {outcome:?}")
    }
}

/// Runs a request on a fork, for a caller whom no rule restricts.
pub fn perform(
    (method, path, id, body): Request,
    query: Vec<(String, String)>,
    fork: &mut Fork,
    config: &Arc<Config>,
) -> rest::Result<Reply> {
    static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(features::operations);
    let operation = OPERATIONS.iter().find(|it| it.method == method && it.path[5..] == *path);
    let Handler::Write(write) = &operation.unwrap().handler else { unreachable!() };
    let call = Call {
        caller: Caller::unrestricted().into(),
        config: config.clone(),
        hosts: Hosts::from_iter(fork.all::<Agent>().map(|agent| agent.state.clone())).into(),
        origin: String::new(),
        path: id.split('/').map(Into::into).collect(),
        query,
        body,
        revision: None,
        is_ovn_behind: false,
        ovn_lacks: Default::default(),
        translator: features::ovirt::translator(config),
    };
    write(fork, &call)
}

type Observation = Box<dyn Fn(&mut Fork, &Config) -> String>;

/// Generates random requests about the resources in a Model.
pub struct Generator<'a> {
    random: RefCell<SmallRng>,
    pub model: &'a Model,
}

impl Generator<'_> {
    /// Occasionally returns a change that the worker would have observed in OVN.
    fn observation(&self) -> Option<Observation> {
        match self.below(12) {
            0 => {
                let (name, departed) =
                    (["hv1", "hv2"][self.below(2)].to_owned(), self.below(4) == 0);
                let chassis = Chassis {
                    name: name.clone(),
                    hostname: name.clone(),
                    bridge_mappings: "physnet1:br".into(),
                    bgp_bridges: ["br-a", "br-b"]
                        .map(String::from)
                        .into_iter()
                        .take(self.below(3))
                        .collect(),
                    ..Chassis::default()
                };
                let liveness = Liveness { alive: !departed, ..Liveness::default() };
                let state = AgentState {
                    name,
                    agent_type: AgentType::Gateway,
                    chassis,
                    liveness,
                    departed,
                };
                Some(Box::new(move |fork, config| {
                    kinds::agent::store_states(fork, config, vec![state.clone()]);
                    format!("{state:?}")
                }))
            }
            1 => {
                let (id, status) =
                    (self.guest().parse().ok()?, [Status::Active, Status::Down][self.below(2)]);
                Some(Box::new(move |fork, _| {
                    fork.edit(id, |port: &mut Port| port.status = status);
                    format!("port {id} is {status:?}")
                }))
            }
            _ => None,
        }
    }

    fn request(&self) -> Request {
        let create = |path, body| (Post, path, String::new(), body);
        let (group, outside) =
            (self.id::<SecurityGroup>(), self.id_where(|network: &Network| network.external));
        match self.below(40) {
            0 if self.model.all::<Network>().count() < 4 && self.below(3) == 0 => create(
                "/networks",
                json!({"network": {
                    "provider:network_type": "flat", "provider:physical_network": "physnet1", "router:external": true,
                }}),
            ),
            0 if self.model.all::<Network>().count() < 4 => create(
                "/networks",
                json!({"network": self.some(json!({
                    "provider:network_type": ["vlan"], "router:external": [true],
                }))}),
            ),
            0..=2 => (
                Put,
                "/networks/{id}",
                self.id::<Network>(),
                json!({"network": self.some(json!({
                    "name": ["a", "b"], "mtu": [1300, 1400], "dns_domain": ["", "a.test."], "router:external": [true],
                }))}),
            ),
            3 => (Delete, "/networks/{id}", self.id::<Network>(), Value::Null),
            4..=7 => create("/subnets", json!({"subnet": self.subnet()})),
            8..=9 => (
                Put,
                "/subnets/{id}",
                self.id::<Subnet>(),
                json!({"subnet": self.one(json!({
                    "enable_dhcp": [true, false], "gateway_ip": [null], "dns_nameservers": [[], ["192.0.2.53"]],
                    "leak_routes": [true, true, false],
                }))}),
            ),
            10 => (Delete, "/subnets/{id}", self.id::<Subnet>(), Value::Null),
            11..=14 => create(
                "/ports",
                json!({"port": {"network_id": self.id::<Network>(), "device_id": "server"}}),
            ),
            15..=21 => (Put, "/ports/{id}", self.guest(), json!({"port": self.port()})),
            22 => (Delete, "/ports/{id}", self.id::<Port>(), Value::Null),
            23 => create("/security-groups", json!({"security_group": {}})),
            24 => (
                Put,
                "/security-groups/{id}",
                group,
                json!({"security_group": self.one(json!({"stateful": [true, false]}))}),
            ),
            25 => (Delete, "/security-groups/{id}", group, Value::Null),
            26 => create(
                "/security-group-rules",
                json!({"security_group_rule": {
                    "security_group_id": group, "direction": "ingress", "remote_group_id": self.id::<SecurityGroup>(),
                }}),
            ),
            27 => {
                (Delete, "/security-group-rules/{id}", self.id::<SecurityGroupRule>(), Value::Null)
            }
            28 if self.model.all::<Router>().count() < 2 => {
                create("/routers", json!({"router": {}}))
            }
            28..=30 => (
                Put,
                "/routers/{id}",
                self.id::<Router>(),
                json!({"router": self.one(json!({
                    "external_gateway_info": [null, {"network_id": outside}, {"network_id": outside}, {"network_id": outside, "enable_snat": false}],
                }))}),
            ),
            31..=33 => (
                Put,
                "/routers/{id}/add_router_interface",
                self.id::<Router>(),
                json!({"subnet_id": self.id::<Subnet>()}),
            ),
            34 => (
                Put,
                "/routers/{id}/remove_router_interface",
                self.id::<Router>(),
                json!({"subnet_id": self.id::<Subnet>()}),
            ),
            35 => (Delete, "/routers/{id}", self.id::<Router>(), Value::Null),
            36 => create("/floatingips", json!({"floatingip": {"floating_network_id": outside}})),
            37..=38 => (
                Put,
                "/floatingips/{id}",
                self.id::<FloatingIp>(),
                json!({"floatingip": {"port_id": self.routed_guest()}}),
            ),
            _ => (Delete, "/floatingips/{id}", self.id::<FloatingIp>(), Value::Null),
        }
    }

    pub fn guest(&self) -> String {
        self.id_where(|port: &Port| port.service_role.is_none())
    }

    pub fn routed_guest(&self) -> String {
        let is_routed = |subnet| self.model.with(Port::BY_ROUTED_SUBNET, subnet).next().is_some();
        self.id_where(|port: &Port| {
            port.service_role.is_none()
                && port.fixed_ips.iter().any(|fixed| is_routed(fixed.subnet_id))
        })
    }

    fn subnet(&self) -> Value {
        let (number, is_v4) = (self.below(16), self.below(3) > 0);
        let mut subnet = match is_v4 {
            true => self.some(
                json!({"host_routes": [[{"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"}]]}),
            ),
            false => {
                self.some(json!({"ipv6_ra_mode": ["slaac", "dhcpv6-stateful", "dhcpv6-stateless"]}))
            }
        };
        subnet["network_id"] = self.id::<Network>().into();
        if self.below(6) == 0 {
            subnet["segment_id"] = self.id::<Segment>().into();
        }
        subnet["ip_version"] = if is_v4 { 4 } else { 6 }.into();
        subnet["cidr"] =
            if is_v4 { format!("10.0.{number}.0/24") } else { format!("fd00:{number}::/64") }
                .into();
        subnet
    }

    fn port(&self) -> Value {
        let option = |value: Value| json!([{"opt_name": "bootfile-name", "opt_value": value}]);
        let other: Option<&Port> = self.guest().parse().ok().and_then(|id| self.model.get(id));
        let pairs = Vec::from_iter(
            other.into_iter().flat_map(Port::ips).map(|ip| json!({"ip_address": ip})),
        );
        self.one(json!({
            "admin_state_up": [true, false],
            "device_owner": ["compute:nova", "network:dhcp"],
            "device_id": ["", "server"],
            "mac_address": [null],
            "fixed_ips": [[], [{"subnet_id": self.id::<Subnet>()}]],
            "binding:host_id": ["", "hv1"],
            "binding:profile": [{}, {"migrating_to": "hv2"}, {"parent_name": self.guest(), "tag": 7},
                {"vtep-physical-switch": "a", "vtep-logical-switch": "b"}],
            "extra_dhcp_opts": [option("pxe".into()), option(Value::Null),
                [{"opt_name": "121", "opt_value": "10.8.0.0/16,10.0.0.8"}]],
            "security_groups": [[], [self.id::<SecurityGroup>()]],
            "allowed_address_pairs": [[], pairs, pairs],
            "port_security_enabled": [true, false],
            "dns_name": ["", "a", "b"],
        }))
    }

    /// One member of `choices`, with one of its listed values.
    pub fn one(&self, choices: Value) -> Value {
        let choices = choices.as_object().unwrap();
        let (name, values) = choices.iter().nth(self.below(choices.len())).unwrap();
        json!({name: values[self.below(values.as_array().unwrap().len())]})
    }

    /// About half of the members of `choices`, each with one of its listed values.
    pub fn some(&self, choices: Value) -> Value {
        let choices = choices.as_object().unwrap().iter().filter(|_| self.below(2) == 0);
        let choose = |values: &Value| values[self.below(values.as_array().unwrap().len())].clone();
        Value::Object(choices.map(|(name, values)| (name.clone(), choose(values))).collect())
    }

    /// The id of an existing resource, if there is one.
    pub fn id<R: Record>(&self) -> String {
        self.id_where(|_: &R| true)
    }

    pub fn id_where<R: Record>(&self, fits: impl Fn(&R) -> bool) -> String {
        let all: Vec<&R> = self.model.all().filter(|record| fits(record)).collect();
        all.get(self.below(all.len().max(1)))
            .map(|record| record.id())
            .unwrap_or_default()
            .to_string()
    }

    pub fn below(&self, limit: usize) -> usize {
        self.random.borrow_mut().random_range(0..limit)
    }
}
