//! Estates with what ovirt-provider-ovn accepted and Neutron would not, and with hand-made rows.

use std::process::Command;

use serde_json::json;

use super::*;

/// Runs `ovn-nbctl`, with `|` between its arguments.
fn write(lab: &Lab, line: &str) -> Value {
    let database = format!("--db=unix:{}", lab.socket("nb.sock").display());
    json!({"id": output(Command::new("ovn-nbctl").arg(database).args(line.split('|')))})
}

fn add_port(lab: &Lab, network: &str, addresses: &str) -> Value {
    let (port, switch) = (uuid::Uuid::new_v4(), named("network", network));
    let keys = format!("set|Logical_Switch_Port|{port}|external_ids:ovirt_nic_name=odd");
    write(lab, &format!("lsp-add|{}|{port}|--|{keys}|addresses=\"{addresses}\"", id(&switch)));
    json!({"id": port})
}

fn add_rule(lab: &Lab, conditions: &str, keys: &str) -> Value {
    let acl = format!(
        "direction=to-lport|priority=1001|action=allow-related|match=\"outport == @Default && ip4{conditions}\""
    );
    let keys = String::from_iter(keys.split(' ').map(|key| format!("|external_ids:ovirt_{key}")));
    write(
        lab,
        &format!(
            "--id=@a|create|ACL|{acl}|external_ids:ovirt_port_group_id=Default{keys}|--|add|Port_Group|Default|acls|@a"
        ),
    )
}

#[test]
fn each_odd_resource_stays_listed_and_working_and_is_reported() {
    let mut lab = estate(&[]);
    let (web, lab_subnet) = (named("subnet", "web-v4"), named("subnet", "lab-v4"));
    let twin = add_port(&lab, "web", "56:6F:3A:10:00:01 10.10.1.200");
    let outside = add_port(&lab, "web", "56:6f:00:00:00:02 10.99.0.1");
    let late = add_port(&lab, "web", "56:6f:00:00:00:03");
    let open_ended = add_rule(&lab, " && tcp && tcp.dst >= 1024", "protocol=tcp min_port=1024");
    let portless =
        add_rule(&lab, " && ip4.src == 10.1.2.3", "min_port=22 max_port=22 ip_prefix=10.1.2.3");
    let sloppy = add_rule(&lab, " && ip4.src == 10.1.2.3/8", "ip_prefix=10.1.2.3/8");
    let orphan = add_rule(&lab, " && ip4.src == $gone_ip4", "remote_group_id=gone");
    let namesake =
        write(&lab, "create|Port_Group|name=ovirt_1|external_ids:ovirt_sec_group_name=default");
    let (empty, uplink) = (named("network", "empty"), named("subnet", "uplink"));
    for line in [
        format!("set|Logical_Switch_Port|{}|dhcpv4_options={}", id(&outside), id(&web)),
        format!("set|Logical_Switch_Port|{}|dhcpv4_options={}", id(&twin), id(&web)),
        format!("destroy|DHCP_Options|{}", id(&lab_subnet)),
        format!("set|DHCP_Options|{}|cidr=10.10.1.9/24|options:ntp_server=10.10.0.123", id(&web)),
        format!("set|DHCP_Options|{}|options:router=192.0.2.1", id(&uplink)),
        format!(
            "set|Logical_Switch|{}|external_ids:mtu=jumbo|other_config:mcast_snoop=true",
            id(&empty)
        ),
        format!(
            "lsp-add|{}|link|--|set|Logical_Switch_Port|link|type=localnet|tag=120|options:network_name=datacenter",
            id(&empty)
        ),
        format!("add|Port_Group|Default|ports|{}", text(&lab.switch_port(&nic(6))["_uuid"])),
        format!(
            "add|Port_Group|Default|ports|{}",
            text(&lab.switch_port(&named("port", "router_port"))["_uuid"])
        ),
        "lr-route-add|edge|10.8.0.0/16|10.77.0.1".into(),
    ] {
        write(&lab, &line);
    }
    let before = flows(&lab);
    let printed = report(&lab);
    for (resource, oddity) in [
        (&twin, "upper case"),
        (&outside, "outside its subnet's CIDR"),
        (&late, "has no address"),
        (&nic(10), "192.168.50.2, whose subnet is gone"),
        (&nic(6), "port security off"),
        (&nic(4), "Default group"),
        (&open_ended, "open-ended"),
        (&portless, "not enforced"),
        (&portless, "bare address"),
        (&sloppy, "host bits"),
        (&orphan, "gone"),
        (&namesake, "named like the default"),
        (&web, "host bits"),
        (&web, "ntp_server"),
        (&uplink, "gateway outside"),
        (&empty, "jumbo"),
        (&empty, "mcast_snoop"),
        (&empty, "same VLAN"),
        (&twin, "same MAC"),
        (&twin, "same address"),
        (&named("router", "edge"), "10.77.0.1"),
        (&named("network", "handmade"), "another tool"),
    ] {
        assert!(
            printed.lines().any(|line| line.contains(id(resource)) && line.contains(oddity)),
            "{oddity}:\n{printed}"
        );
    }

    start(&mut lab);
    for kind in ["network", "subnet", "port", "router"] {
        for item in items(&lab.list(kind, "")) {
            assert_eq!(
                lab.update(kind, item, json!({"description": "touched"})).get("nucleon:refusal"),
                None
            );
        }
    }
    // A port with no address gets one at its next update.
    assert_eq!(addresses(&lab.show("port", &late)), json!(["10.10.1.3"]));
    lab.update("port", &late, json!({"fixed_ips": []}));
    assert_eq!(difference(&before, &flows(&lab)), [""; 0]);
    for (port, address) in
        [(&twin, "10.10.1.200"), (&outside, "10.99.0.1"), (&nic(10), "192.168.50.2")]
    {
        assert_eq!(addresses(&lab.show("port", port)), json!([address]));
    }
    assert_eq!(lab.show("security_group", &namesake)["name"], "default");
    assert_has(
        &lab.show("security_group_rule", &open_ended),
        json!({"port_range_min": 1024, "port_range_max": null}),
    );

    lab.update("subnet", &web, json!({"dns_nameservers": ["10.10.0.54"]}));
    assert_has(
        &lab.northbound().row("DHCP_Options", id(&web))["options"],
        json!({"dns_server": "{10.10.0.54}", "ntp_server": "10.10.0.123"}),
    );
    // Its twin still has the address.
    lab.delete("port", &twin);
    lab.try_port(&named("network", "web"), json!({"fixed_ips": [{"ip_address": "10.10.1.200"}]}))
        .expect(409);
}

#[test]
fn hand_made_rows_stay_and_their_addresses_are_not_given_out() {
    let mut lab = estate(&[]);
    let (web, handmade) = (named("network", "web"), named("network", "handmade"));
    let switch = id(&web);
    for line in [
        format!("lsp-add|{switch}|probe|--|lsp-set-addresses|probe|02:00:00:00:00:01 dynamic"),
        format!("acl-add|{switch}|to-lport|1500|tcp.dst == 23|drop"),
        format!("lb-add|lb|10.10.1.7:80|10.10.1.2:80|--|ls-lb-add|{switch}|lb"),
        format!("set|Logical_Switch|{switch}|other_config:exclude_ips=10.10.1.9..10.10.1.20"),
        "lr-nat-add|edge|dnat_and_snat|10.10.1.8|10.10.2.2".into(),
        format!(
            "--id=@g|create|HA_Chassis_Group|name=mine|--|set|Logical_Router_Port|lrp{}|ha_chassis_group=@g",
            gateway_port()
        ),
        "lr-add|theirs|--|lrp-add|theirs|eth0|02:00:00:00:00:02|172.31.0.1/24|--|pg-add|theirs"
            .into(),
    ] {
        write(&lab, &line);
    }
    let (found, before) = (rows(&lab), flows(&lab));
    start(&mut lab);
    assert_eq!(difference(&before, &flows(&lab)), [""; 0]);
    let adopted = rows(&lab);
    let unmarked =
        Vec::from_iter(adopted.iter().filter(|row| row["external_ids"]["nucleon:owner"].is_null()));
    assert!(unmarked.len() == 11 && unmarked.iter().all(|row| found.contains(row)), "{unmarked:?}");
    assert_eq!(items(&lab.list("router", "name=theirs")).len(), 1);

    assert_eq!(addresses(&lab.port(&web, json!({}))), json!(["10.10.1.21"]));
    let revision = lab.show("network", &web)["revision_number"].take();
    write(
        &lab,
        &format!(
            "lsp-add|{switch}|later|--|set|Logical_Switch_Port|later|type=virtual|options:virtual-ip=10.10.1.22"
        ),
    );
    eventually("the new address is known", || {
        lab.show("network", &web)["revision_number"] != revision
    });
    assert_eq!(addresses(&lab.port(&web, json!({}))), json!(["10.10.1.23"]));

    lab.subnet(
        &handmade,
        "172.31.0.0/24",
        json!({"allocation_pools": [{"start": "172.31.0.5", "end": "172.31.0.6"}]}),
    );
    let port = lab.port(&handmade, json!({}));
    assert_eq!(
        lab.switch_port(&port)["addresses"],
        format!("{} 172.31.0.6", text(&port["mac_address"]))
    );
}

#[test]
fn a_port_is_freed_from_its_host_and_from_its_old_mac() {
    let mut lab = estate(&[]);
    write(
        &lab,
        &format!(
            "set|Logical_Switch_Port|{}|options:requested-chassis=host-a|port_security=\"56:6f:00:00:00:99\"",
            id(&nic(1))
        ),
    );
    let printed = report(&lab);
    assert!(
        printed.contains("tied to the host \"host-a\"") && printed.contains("old MAC"),
        "{printed}"
    );
    start(&mut lab);
    assert_has(
        &lab.switch_port(&nic(1)),
        json!({"options": {}, "port_security": nic(1)["mac_address"]}),
    );
    assert_eq!(lab.show("port", &nic(1))["binding:host_id"], "host-a");
}

#[test]
fn a_new_mac_takes_nothing_from_a_port_that_was_changed_by_hand() {
    let mut lab = estate(&[]);
    let port = nic(6);
    write(
        &lab,
        &format!(
            "add|Logical_Switch_Port|{0}|addresses|unknown|--|lsp-set-port-security|{0}|{1}",
            id(&port),
            text(&port["mac_address"])
        ),
    );
    start(&mut lab);
    lab.update("port", &port, json!({"mac_address": "56:6f:00:00:00:99"}));
    assert_has(
        &lab.switch_port(&port),
        json!({"addresses": ["56:6f:00:00:00:99 10.10.1.200", "unknown"], "port_security": []}),
    );
}

fn gateway_port() -> String {
    id(listed("port").iter().find(|port| port["device_owner"] == "network:router_gateway").unwrap())
        .into()
}
