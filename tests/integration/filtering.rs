//! Address groups, what new security groups start with, and packet logs.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn an_address_group_is_a_set_for_each_family() {
    let cloud = Cloud::start();
    let group =
        cloud.create("address_group", json!({"addresses": ["192.0.2.9/24", "2001:db8::/32"]}));
    let name = format!("ag_{}_ip4", id(&group).replace('-', "_"));
    let change =
        |verb, prefix| cloud.act("address_group", &group, verb, json!({"addresses": [prefix]}));
    change("add_addresses", "198.51.100.7/32").expect(200);
    change("add_addresses", "192.0.2.0/24").refused(400, "AddressesAlreadyExist");
    change("remove_addresses", "192.0.2.0/25").refused(404, "AddressesNotFound");
    assert_eq!(
        cloud.northbound().row("Address_Set", &name)["addresses"],
        json!(["192.0.2.0/24", "198.51.100.7/32"])
    );

    let (owner, remote) =
        (cloud.create("security_group", json!({})), json!({"remote_address_group_id": id(&group)}));
    let rule = cloud.rule(&owner, remote.clone());
    assert!(
        text(&cloud.northbound().row("ACL", id(&rule))["match"])
            .ends_with(&format!("ip4.src == ${name}"))
    );
    cloud
        .try_rule(&owner, merge(remote, json!({"remote_ip_prefix": "10.0.0.0/8"})))
        .refused(400, "SecurityGroupMultipleRemoteEntites");
    cloud.try_delete("address_group", &group).refused(409, "AddressGroupInUse");
    cloud.delete("security_group_rule", &rule);
    cloud.delete("address_group", &group);
    assert_eq!(cloud.northbound().rows("Address_Set"), [] as [Value; 0]);
}

#[test]
fn new_groups_start_as_the_operator_says() {
    const RULE: &str = "default_security_group_rule";
    const SETTING: &str = "security_groups_default_statefulness";
    let mut cloud = Cloud::start();
    items(&cloud.list(RULE, "direction=egress")).iter().for_each(|rule| cloud.delete(RULE, rule));
    let ssh = json!({"direction": "ingress", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22});
    cloud.create(RULE, merge(ssh.clone(), json!({"remote_group_id": "PARENT"})));
    cloud
        .try_create(RULE, merge(ssh.clone(), json!({"remote_group_id": "PARENT", "protocol": 6})))
        .refused(409, "DefaultSecurityGroupRuleExists");
    let set = |body: Value| cloud.post(&SETTING.replace('_', "-"), json!({SETTING: body}));
    assert_eq!(set(json!({"stateful": false})).expect(201)[SETTING]["project_id"], Value::Null);
    set(json!({"project_id": "red"})).expect(201);
    set(json!({})).refused(409, "SecurityGroupDefaultStatefulnessAlreadyExists");
    cloud.restart_server();

    let group = cloud.create("security_group", json!({"project_id": "blue"}));
    let [rule] = items(&group["security_group_rules"]) else { panic!("{group}") };
    assert_has(rule, merge(ssh, json!({"remote_group_id": id(&group)})));
    assert_eq!(cloud.northbound().row("ACL", id(rule))["action"], "allow-stateless");
    assert_eq!(cloud.create("security_group", json!({"project_id": "red"}))["stateful"], true);
    let default = cloud.list("security_group", "project_id=blue&name=default")[0].take();
    assert_eq!(each(&default["security_group_rules"], "direction"), json!(["ingress", "ingress"]));
}

#[test]
fn a_log_marks_the_acls_that_it_covers_and_goes_with_its_target() {
    let cloud = Cloud::start();
    let group = cloud.create("security_group", json!({}));
    let port =
        cloud.port(&cloud.create("network", json!({})), json!({"security_groups": [id(&group)]}));
    let log = |extra| cloud.create("log", merge(json!({"resource_type": "security_group"}), extra));
    let logged = || {
        let mut acls = cloud.northbound().rows("ACL");
        acls.retain(|acl| acl["log"] == true);
        acls.sort_by_key(|acl| acl["priority"].as_i64());
        each(&acls.into(), "priority")
    };
    let drops = log(json!({"resource_id": id(&group), "event": "DROP"}));
    assert_eq!(logged(), json!([1001, 1001]));
    log(json!({"target_id": id(&port), "event": "ACCEPT"}));
    cloud.update("log", &drops, json!({"enabled": false}));
    assert_eq!(logged(), json!([1002, 1002]));
    cloud.update("port", &port, json!({"security_groups": []}));
    assert_eq!(logged(), json!([]));
    let everything = log(json!({"event": "DROP"}));
    assert_eq!(logged(), json!([1000, 1000]));
    assert_has(&cloud.northbound().rows("Meter_Band")[0], json!({"rate": 100, "burst_size": 25}));

    cloud.delete("log", &everything);
    cloud.delete("port", &port);
    cloud.delete("security_group", &group);
    assert_eq!((cloud.list("log", ""), cloud.northbound().rows("Meter")), (json!([]), Vec::new()));
}
