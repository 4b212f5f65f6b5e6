//! Random requests. Values come from small sets, so that requests meet each other's resources,
//! and some are refused.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::config::Config;
use crate::model::{Fork, Model, Network, Port, Record, Subnet};
use crate::policy::Caller;
use crate::resources::Method::{self, Delete, Post, Put};
use crate::resources::{self, Call, Handler, Operation};

pub const OPTIONS: &str = "[ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:1:9\n";

/// The seed of one request.
#[derive(Clone, Debug)]
pub struct Step(u64);

/// A method, a path as the router has it, the id in that path, and a body.
type Request = (Method, &'static str, String, Value);

impl Step {
    pub fn any() -> impl Strategy<Value = Self> {
        any::<u64>().no_shrink().prop_map(Self)
    }

    /// Makes the request, unless it is refused, and describes it.
    pub fn run(&self, fork: &mut Fork, config: &Arc<Config>) -> String {
        static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(resources::operations);
        let dice = Dice { random: SmallRng::seed_from_u64(self.0).into(), model: fork };
        let (method, path, id, body) = dice.request();
        let operation =
            OPERATIONS.iter().find(|known| known.method == method && known.path[5..] == *path);
        let Handler::Write(write) = operation.unwrap().handler else { unreachable!() };
        let description = format!("{method:?} {path} {id} {body}");
        let call = Call {
            caller: Caller::unrestricted().into(),
            config: config.clone(),
            hosts: Arc::default(),
            origin: String::new(),
            path: vec![id],
            query: Vec::new(),
            body,
            revision: None,
        };
        let mut trial = fork.clone();
        trial.reseed(self.0);
        let outcome = write(&mut trial, &call).map(|_| *fork = trial);
        format!("{description}: {outcome:?}")
    }
}

struct Dice<'a> {
    random: RefCell<SmallRng>,
    model: &'a Model,
}

impl Dice<'_> {
    fn request(&self) -> Request {
        let create = |path, body| (Post, path, String::new(), body);
        match self.below(16) {
            0 => create(
                "/networks",
                json!({"network": self.some(json!({
                    "provider:network_type": ["vlan", "geneve"], "port_security_enabled": [false],
                }))}),
            ),
            1 => (
                Put,
                "/networks/{id}",
                self.id::<Network>(),
                json!({"network": self.some(json!({
                    "name": ["a", "b"], "mtu": [1300, 1400], "provider:segmentation_id": [5, 6],
                }))}),
            ),
            2 => (Delete, "/networks/{id}", self.id::<Network>(), Value::Null),
            3..=5 => create("/subnets", json!({"subnet": self.subnet()})),
            6..=7 => (
                Put,
                "/subnets/{id}",
                self.id::<Subnet>(),
                json!({"subnet": self.some(json!({
                    "enable_dhcp": [true, false], "gateway_ip": [null], "dns_nameservers": [[], ["192.0.2.53"]],
                }))}),
            ),
            8 => (Delete, "/subnets/{id}", self.id::<Subnet>(), Value::Null),
            9..=11 => {
                let mut port = self.port();
                port["network_id"] = self.id::<Network>().into();
                create("/ports", json!({"port": port}))
            }
            12..=13 => (Put, "/ports/{id}", self.id::<Port>(), json!({"port": self.port()})),
            _ => (Delete, "/ports/{id}", self.id::<Port>(), Value::Null),
        }
    }

    fn subnet(&self) -> Value {
        let (number, is_v4) = (self.below(4), self.below(3) > 0);
        let mut subnet = match is_v4 {
            true => self.some(
                json!({"host_routes": [[{"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"}]]}),
            ),
            false => self.some(
                json!({"ipv6_address_mode": ["slaac", "dhcpv6-stateful", "dhcpv6-stateless"]}),
            ),
        };
        subnet["network_id"] = self.id::<Network>().into();
        subnet["ip_version"] = if is_v4 { 4 } else { 6 }.into();
        subnet["cidr"] =
            if is_v4 { format!("10.0.{number}.0/24") } else { format!("fd00:{number}::/64") }
                .into();
        subnet
    }

    fn port(&self) -> Value {
        let option = |value: Value| json!([{"opt_name": "bootfile-name", "opt_value": value}]);
        self.some(json!({
            "name": ["a", "b"],
            "admin_state_up": [true, false],
            "device_owner": ["compute:nova", "network:dhcp"],
            "mac_address": [null],
            "binding:host_id": ["", "hv1"],
            "extra_dhcp_opts": [option("pxe".into()), option(Value::Null)],
            "port_security_enabled": [true, false],
        }))
    }

    /// About half of the members of `choices`, each with one of its listed values.
    fn some(&self, choices: Value) -> Value {
        let choices = choices.as_object().unwrap().iter().filter(|_| self.below(2) == 0);
        let choose = |values: &Value| values[self.below(values.as_array().unwrap().len())].clone();
        Value::Object(choices.map(|(name, values)| (name.clone(), choose(values))).collect())
    }

    /// The id of an existing resource, if there is one.
    fn id<R: Record>(&self) -> String {
        let all: Vec<&R> = R::table(self.model).iter().collect();
        all.get(self.below(all.len().max(1)))
            .map(|record| record.id())
            .unwrap_or_default()
            .to_string()
    }

    fn below(&self, limit: usize) -> usize {
        self.random.borrow_mut().random_range(0..limit)
    }
}
