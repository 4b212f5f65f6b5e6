//! Security groups, port security and address pairs. `packets` shows that they bite.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_default_group_is_applied_and_protected() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let default = cloud.list("security_group", "name=default")[0].take();
    let remotes = each(&default["security_group_rules"], "remote_group_id");
    assert_eq!(
        (
            items(&remotes).len(),
            items(&remotes).iter().filter(|remote| **remote == default["id"]).count()
        ),
        (4, 2)
    );
    let port = cloud.port(&network, json!({}));
    assert_eq!(port["security_groups"], json!([id(&default)]));
    assert_eq!(cloud.port(&network, json!({"security_groups": []}))["security_groups"], json!([]));
    assert_eq!(
        each(&cloud.list("port", &format!("security_groups={}", id(&default))), "id"),
        json!([id(&port)])
    );

    cloud
        .try_create("security_group", json!({"name": "Default"}))
        .refused(409, "SecurityGroupDefaultAlreadyExists");
    cloud
        .try_update("security_group", &default, json!({"name": "x"}))
        .refused(409, "SecurityGroupCannotUpdateDefault");
    cloud
        .try_update("security_group", &default, json!({"stateful": false}))
        .refused(409, "SecurityGroupInUse");
    cloud.try_delete("security_group", &default).refused(409, "SecurityGroupInUse");
}

#[test]
fn each_rule_becomes_the_match_that_it_says() {
    let cloud = Cloud::start();
    let group = cloud.create("security_group", json!({}));
    let name = format!("pg_{}", id(&group).replace('-', "_"));
    let ports = |protocol: Value, min: Value, max: Value| json!({"protocol": protocol, "port_range_min": min, "port_range_max": max});
    for (rule, expected) in [
        (json!({"protocol": "any", "remote_ip_prefix": null}), "outport == @G && ip4"),
        (
            ports("TCP".into(), "22".into(), 22.into()),
            "outport == @G && ip4 && tcp && tcp.dst == 22",
        ),
        (
            ports(17.into(), 5.into(), 9.into()),
            "outport == @G && ip4 && udp && udp.dst >= 5 && udp.dst <= 9",
        ),
        (ports("sctp".into(), 1.into(), 65535.into()), "outport == @G && ip4 && sctp"),
        (
            ports("icmp".into(), 0.into(), 0.into()),
            "outport == @G && ip4 && icmp4 && icmp4.type == 0 && icmp4.code == 0",
        ),
        (json!({"protocol": "icmp", "ethertype": "ipv6"}), "outport == @G && ip6 && icmp6"),
        (
            json!({"protocol": "vrrp", "remote_group_id": id(&group)}),
            "outport == @G && ip4 && ip4.src == $G_ip4 && ip.proto == 112",
        ),
        (
            json!({"direction": "egress", "remote_ip_prefix": "10.1.2.3/24"}),
            "inport == @G && ip4 && ip4.dst == 10.1.2.0/24",
        ),
    ] {
        let acl = cloud.northbound().row("ACL", id(&cloud.rule(&group, rule)));
        assert_has(
            &acl,
            json!({"match": expected.replace('G', &name), "priority": 1002, "action": "allow-related"}),
        );
    }
    cloud.update("security_group", &group, json!({"stateful": false}));
    let rule = &cloud.show("security_group", &group)["security_group_rules"][0];
    assert_eq!(cloud.northbound().row("ACL", id(rule))["action"], "allow-stateless");
}

#[test]
fn a_rule_that_cannot_be_enforced_is_refused() {
    let cloud = Cloud::start();
    let group = cloud.create("security_group", json!({}));
    let ports = |protocol: &str, min: i32, max: i32| json!({"protocol": protocol, "port_range_min": min, "port_range_max": max});
    for (rule, kind) in [
        (json!({"protocol": "tcp || 1"}), "SecurityGroupRuleInvalidProtocol"),
        (json!({"protocol": 256}), "SecurityGroupRuleInvalidProtocol"),
        (json!({"protocol": "ipv6-icmp"}), "SecurityGroupEthertypeConflictWithProtocol"),
        (json!({"ethertype": "arp"}), "SecurityGroupRuleInvalidEtherType"),
        (json!({"remote_ip_prefix": "0.0.0.0/0 || 1"}), "InvalidCIDR"),
        (json!({"remote_ip_prefix": "::/0"}), "SecurityGroupRuleParameterConflict"),
        (
            json!({"remote_ip_prefix": "1.0.0.0/8", "remote_group_id": id(&group)}),
            "SecurityGroupMultipleRemoteEntites",
        ),
        (json!({"port_range_min": 1}), "SecurityGroupProtocolRequiredWithPorts"),
        (json!({"protocol": "icmp", "port_range_max": 1}), "SecurityGroupMissingIcmpType"),
        (ports("tcp", 0, 5), "SecurityGroupInvalidPortValue"),
        (ports("tcp", 5, 70_000), "SecurityGroupInvalidPortValue"),
        (ports("udp", 9, 5), "SecurityGroupInvalidPortRange"),
        (ports("icmp", 256, 0), "SecurityGroupInvalidIcmpValue"),
        (ports("udplite", 5, 5), "SecurityGroupInvalidProtocolForPort"),
    ] {
        cloud.try_rule(&group, rule).refused(400, kind);
    }
    cloud
        .try_rule(&group, json!({"remote_group_id": "no id"}))
        .refused(404, "SecurityGroupNotFound");
    let rule = cloud.rule(&group, json!({"protocol": "tcp"}));
    cloud
        .try_rule(&group, json!({"protocol": 6, "remote_ip_prefix": "0.0.0.0/0"}))
        .refused(409, "SecurityGroupRuleExists");
    cloud.try_update("security_group_rule", &rule, json!({})).refused(405, "HTTPMethodNotAllowed");
}

#[test]
fn deleting_a_group_takes_the_rules_that_name_it() {
    let cloud = Cloud::start();
    let [web, db] = [(); 2].map(|()| cloud.create("security_group", json!({})));
    let rule = cloud.rule(&db, json!({"remote_group_id": id(&web)}));
    cloud.delete("security_group", &web);
    cloud.try_show("security_group_rule", &rule).refused(404, "SecurityGroupRuleNotFound");
    assert_eq!(cloud.northbound().find("ACL", id(&rule)), None);
}

#[test]
fn filters_need_port_security() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let [stateful, stateless] = [true, false]
        .map(|stateful| cloud.create("security_group", json!({"stateful": stateful}))["id"].take());
    let open = |extra| merge(json!({"port_security_enabled": false}), extra);
    let pairs = |ips: &[&str]| json!({"allowed_address_pairs": Vec::from_iter(ips.iter().map(|ip| json!({"ip_address": ip})))});
    for (port, status, kind) in [
        (
            open(json!({"security_groups": [stateful]})),
            400,
            "PortSecurityAndIPRequiredForSecurityGroups",
        ),
        (open(pairs(&["10.0.0.9"])), 409, "AddressPairAndPortSecurityRequired"),
        (json!({"security_groups": [stateful, stateless]}), 409, "SecurityGroupConflict"),
        (pairs(&["10.0.0.9", "10.0.0.9"]), 400, "DuplicateAddressPairInRequest"),
        (pairs(&["10.0.0.9"; 11]), 400, "AllowedAddressPairExhausted"),
        (pairs(&["224.0.0.18"]), 400, "HTTPBadRequest"),
        (pairs(&["10.0.0.9 10.0.0.8"]), 400, "HTTPBadRequest"),
    ] {
        cloud.try_port(&network, port).refused(status, kind);
    }
    let port = cloud.port(&network, json!({"security_groups": [stateful, stateful]}));
    cloud
        .try_update("port", &port, open(json!({})))
        .refused(409, "PortSecurityPortHasSecurityGroup");
    cloud.update("port", &port, open(json!({"security_groups": []})));
    assert_eq!(cloud.switch_port(&port)["port_security"], json!([]));
    assert_eq!(cloud.northbound().row("Port_Group", "neutron_pg_drop")["ports"], json!([]));
}

#[test]
fn a_port_reaches_ovn_in_one_transaction_with_its_filters() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/23");
    cloud.create_many("port", vec![json!({"network_id": id(&network)}); 250]);
    eventually("all are in OVN", || cloud.northbound().rows("Logical_Switch_Port").len() == 250);
    for transaction in cloud.link.writes() {
        let memberships =
            transaction.iter().filter(|op| op["table"] == "Port_Group" && op["op"] == "mutate");
        let memberships = Vec::from_iter(memberships.map(Value::to_string));
        for port in transaction.iter().filter(|op| op["table"] == "Logical_Switch_Port") {
            assert!(port["row"]["port_security"].is_string());
            assert_eq!(memberships.iter().filter(|op| op.contains(text(&port["uuid"]))).count(), 2);
        }
    }
}

/// Terraform compares lists, so any change of order is a change to it.
#[test]
fn addresses_and_pairs_keep_one_order() {
    let mut cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let ips = |last: [u8; 3]| last.map(|last| json!({"ip_address": format!("10.0.0.{last}")}));
    let port = cloud.port(
        &network,
        json!({"fixed_ips": ips([100, 9, 20]), "allowed_address_pairs": ips([200, 30, 4])}),
    );
    assert_eq!(cloud.show("port", &port), port);
    cloud.restart_server();
    assert_eq!(cloud.list("port", ""), json!([port]));
}
