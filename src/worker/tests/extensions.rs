//! Random requests for the kinds that alter other kinds' rows, such as segments, QoS and trunks.

use serde_json::{Value, json};

use super::script::{Generator, Request};
use crate::kinds::{
    AddressGroup, FirewallGroup, FirewallPolicy, FirewallRule, FloatingIp, LogResource, Network,
    Port, PortForwarding, QosPolicy, QosRule, Router, SecurityGroup, Segment, TapMirror, Trunk,
};
use crate::model::{Record, Registered};
use crate::rest::Method::{Delete, Post, Put};

impl Generator<'_> {
    pub fn extension_request(&self) -> Request {
        match self.below(11) {
            0 => self.segment_request(),
            1 | 2 => self.qos_request(),
            3 => self.trunk_request(),
            4 => self.filter_request(),
            5 => self.forwarding_request(),
            6 | 7 => self.firewall_request(),
            8 => self.mirror_request(),
            _ => self.gateway_request(),
        }
    }

    fn segment_request(&self) -> Request {
        let network_type = ["vlan", "geneve"][self.below(2)];
        let segment = json!({"network_id": self.id::<Network>(), "network_type": network_type});
        match self.below(2) {
            0 => create("/segments", json!({"segment": segment})),
            _ => self.delete::<Segment>("/segments/{id}"),
        }
    }

    fn qos_request(&self) -> Request {
        let policy = self.id::<QosPolicy>();
        let attachment = self.one(json!({"qos_policy_id": [policy, policy, null]}));
        let direction = ["egress", "ingress"][self.below(2)];
        let rule = |path, body| (Post, path, policy.clone(), body);
        match self.below(10) {
            _ if self.model.all::<QosPolicy>().count() < 2 => {
                create("/qos/policies", json!({"policy": {}}))
            }
            0 | 1 => rule(
                "/qos/policies/{parent}/bandwidth_limit_rules",
                json!({"bandwidth_limit_rule": {"max_kbps": 900, "direction": direction}}),
            ),
            2 => rule(
                "/qos/policies/{parent}/dscp_marking_rules",
                json!({"dscp_marking_rule": {"dscp_mark": 8}}),
            ),
            3 => rule(
                "/qos/policies/{parent}/minimum_bandwidth_rules",
                json!({"minimum_bandwidth_rule": {"min_kbps": 100}}),
            ),
            4 => (
                Put,
                "/qos/alias_bandwidth_limit_rules/{id}",
                self.id::<QosRule>(),
                json!({"alias_bandwidth_limit_rule": self.one(json!({
                    "max_kbps": [0, 500], "max_burst_kbps": [0, 50],
                }))}),
            ),
            5 => self.delete::<QosRule>("/qos/alias_bandwidth_limit_rules/{id}"),
            6 | 7 => (Put, "/networks/{id}", self.id::<Network>(), json!({"network": attachment})),
            8 => (Put, "/ports/{id}", self.guest(), json!({"port": attachment})),
            _ => (
                Put,
                "/floatingips/{id}",
                self.id::<FloatingIp>(),
                json!({"floatingip": attachment}),
            ),
        }
    }

    fn trunk_request(&self) -> Request {
        let subport = |port| {
            let vlan = 1 + self.below(3);
            json!({"sub_ports": [{"port_id": port, "segmentation_type": "vlan", "segmentation_id": vlan}]})
        };
        let spare =
            self.id_where(|port: &Port| port.device_id.is_empty() && port.trunking.is_none());
        let taken = self.id_where(|port: &Port| port.subport().is_some());
        match self.below(7) {
            0 => create("/ports", json!({"port": {"network_id": self.id::<Network>()}})),
            1 => create("/trunks", json!({"trunk": {"port_id": self.guest()}})),
            2..=4 => (Put, "/trunks/{id}/add_subports", self.id::<Trunk>(), subport(spare)),
            5 => (Put, "/trunks/{id}/remove_subports", self.id::<Trunk>(), subport(taken)),
            _ => self.delete::<Trunk>("/trunks/{id}"),
        }
    }

    fn filter_request(&self) -> Request {
        let (group, addresses) = (self.id::<SecurityGroup>(), self.id::<AddressGroup>());
        let prefixes = self.one(json!({"addresses": [["192.0.2.0/24"], ["2001:db8::/32"]]}));
        match self.below(10) {
            0 => create("/address-groups", json!({"address_group": prefixes})),
            1 => (Put, "/address-groups/{id}/add_addresses", addresses, prefixes),
            2 => (Put, "/address-groups/{id}/remove_addresses", addresses, prefixes),
            3 => self.delete::<AddressGroup>("/address-groups/{id}"),
            4 => create(
                "/security-group-rules",
                json!({"security_group_rule": {
                    "security_group_id": group, "direction": "egress", "remote_address_group_id": addresses,
                }}),
            ),
            5 | 6 => {
                let mut log = self.some(json!({
                    "resource_id": [group], "target_id": [self.guest()], "event": ["ACCEPT", "DROP"],
                }));
                log["resource_type"] = "security_group".into();
                create("/log/logs", json!({"log": log}))
            }
            7 => {
                let change = self.one(json!({"enabled": [true, false]}));
                (Put, "/log/logs/{id}", self.id::<LogResource>(), json!({"log": change}))
            }
            _ => self.delete::<LogResource>("/log/logs/{id}"),
        }
    }

    fn firewall_request(&self) -> Request {
        let (rule, policy) = (self.id::<FirewallRule>(), self.id::<FirewallPolicy>());
        let rules = json!({"firewall_rule": self.some(json!({
            "action": ["allow", "reject"], "enabled": [true, false], "protocol": ["tcp", null],
            "shared": [true, false],
        }))});
        let policies = json!({"firewall_policy": self.some(json!({
            "firewall_rules": [[], [rule]], "shared": [true, false],
        }))});
        let groups = json!({"firewall_group": self.some(json!({
            "ingress_firewall_policy_id": [policy, null], "egress_firewall_policy_id": [policy],
            "ports": [[], [self.id_where(Port::is_interface)], [self.id_where(Port::is_interface)]],
        }))});
        let member = json!({"firewall_rule_id": rule});
        match self.below(10) {
            _ if self.model.total(FirewallGroup::KIND) < 2 => {
                create("/fwaas/firewall_groups", groups)
            }
            0 => create("/fwaas/firewall_rules", rules),
            1 | 2 => (Put, "/fwaas/firewall_rules/{id}", rule, rules),
            3 => create("/fwaas/firewall_policies", policies),
            4 => (Put, "/fwaas/firewall_policies/{id}/insert_rule", policy, member),
            5 => (Put, "/fwaas/firewall_policies/{id}/remove_rule", policy, member),
            6 => (Put, "/fwaas/firewall_policies/{id}", policy, policies),
            7 => self.delete::<FirewallGroup>("/fwaas/firewall_groups/{id}"),
            _ => (Put, "/fwaas/firewall_groups/{id}", self.id::<FirewallGroup>(), groups),
        }
    }

    fn mirror_request(&self) -> Request {
        let directions = self.some(json!({"IN": [self.below(99)], "OUT": [self.below(99)]}));
        let mirror = json!({
            "port_id": self.guest(), "directions": directions, "remote_ip": "192.0.2.9", "mirror_type": "gre",
        });
        match self.below(3) {
            0 => self.delete::<TapMirror>("/taas/tap_mirrors/{id}"),
            _ => create("/taas/tap_mirrors", json!({"tap_mirror": mirror})),
        }
    }

    fn forwarding_request(&self) -> Request {
        let free = self.id_where(|floating: &FloatingIp| floating.association.is_none());
        let port: Option<&Port> =
            self.routed_guest().parse().ok().and_then(|id| self.model.get(id));
        let existing: Option<&PortForwarding> =
            self.id::<PortForwarding>().parse().ok().and_then(|id| self.model.get(id));
        let outside = self.id_where(|network: &Network| network.external);
        match (self.below(5), existing) {
            (0, Some(it)) => {
                let ids = format!("{}/{}", it.floating_ip, it.id);
                (Delete, "/floatingips/{parent}/port_forwardings/{id}", ids, Value::Null)
            }
            (1, _) => {
                create("/floatingips", json!({"floatingip": {"floating_network_id": outside}}))
            }
            _ => {
                let first = 1 + 2 * self.below(4);
                let forwarding = json!({
                    "protocol": (["tcp", "udp"][self.below(2)]),
                    "external_port_range": format!("{first}:{}", first + 1), "internal_port": first,
                    "internal_port_id": port.map(Port::id),
                    "internal_ip_address": port.and_then(|port| port.ips().next()),
                });
                let body = json!({"port_forwarding": forwarding});
                (Post, "/floatingips/{parent}/port_forwardings", free, body)
            }
        }
    }

    fn gateway_request(&self) -> Request {
        let (router, outside) = (self.id::<Router>(), self.id_where(|it: &Network| it.external));
        let gateways = json!({"router": {"external_gateways": [{"network_id": outside}]}});
        let with_policy = json!({"network_id": outside, "qos_policy_id": self.id::<QosPolicy>()});
        match self.below(6) {
            0 | 1 => (Put, "/routers/{id}/add_external_gateways", router, gateways),
            2 => (Put, "/routers/{id}/remove_external_gateways", router, gateways),
            3 => {
                let body = json!({"ha_chassis_priority": 1 + self.below(9)});
                (Put, "/agents/{agent}/l3-routers/{router}", format!("hv1/{router}"), body)
            }
            _ => {
                let change = self.one(json!({
                    "enable_default_route_ecmp": [true, false],
                    "enable_default_route_bfd": [true, false],
                    "external_gateway_info": [with_policy],
                }));
                (Put, "/routers/{id}", router, json!({"router": change}))
            }
        }
    }

    fn delete<R: Record>(&self, path: &'static str) -> Request {
        (Delete, path, self.id::<R>(), Value::Null)
    }
}

fn create(path: &'static str, body: Value) -> Request {
    (Post, path, String::new(), body)
}
