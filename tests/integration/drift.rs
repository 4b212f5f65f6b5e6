//! What other hands do to OVN.

use serde_json::json;

use crate::support::*;

#[test]
fn an_altered_acl_is_corrected_in_place_and_once() {
    let cloud = Cloud::start();
    let rule = cloud.rule(&cloud.create("security_group", json!({})), json!({"protocol": "tcp"}));
    let drop =
        cloud.northbound().rows("ACL").into_iter().find(|acl| acl["action"] == "drop").unwrap();
    for acl in [cloud.northbound().row("ACL", id(&rule)), drop] {
        let (uuid, before) = (text(&acl["_uuid"]), cloud.link.writes().len());
        cloud.nbctl(&format!("set ACL {uuid} match=ip action=allow priority=9"));
        eventually("it is right", || {
            ["match", "action", "priority"]
                .iter()
                .all(|column| cloud.northbound().row("ACL", uuid)[column] == acl[column])
        });
        // Anything further would be written before this is.
        cloud.create("router", json!({}));
        assert_eq!(
            each(&json!(cloud.link.writes().split_off(before).concat()), "op"),
            json!(["update", "insert"])
        );
    }
}

#[test]
fn a_deleted_group_comes_back_with_its_rules_and_ports() {
    let cloud = Cloud::start();
    let port = cloud.port(&cloud.network("10.0.0.0/24").0, json!({}));
    for name in [
        "neutron_pg_drop".into(),
        format!("pg_{}", text(&port["security_groups"][0]).replace('-', "_")),
    ] {
        let right = cloud.northbound().row("Port_Group", &name);
        cloud.nbctl(&format!("pg-del {name}"));
        let is_right = |row: serde_json::Value| {
            (&row["ports"], &row["acls"]) == (&right["ports"], &right["acls"])
        };
        eventually("it is back", || {
            cloud.northbound().find("Port_Group", &name).is_some_and(is_right)
        });
    }
}

#[test]
fn other_systems_rows_stay_even_among_ours() {
    let mut cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let (router, port) = (cloud.router(None, &[&subnet]), cloud.port(&network, json!({})));
    let (name, group) = (
        format!("neutron-{}", id(&router)),
        format!("pg_{}", text(&port["security_groups"][0]).replace('-', "_")),
    );
    cloud.nbctl(&format!(
        "lr-route-add {name} 8.0.0.0/8 10.0.0.9 -- lr-nat-add {name} snat 192.0.2.1 10.7.0.0/24 -- lr-policy-add {name} 5 ip4 allow \
         -- lrp-add {name} theirs 02:00:00:00:00:01 10.7.0.1/24 -- acl-add {group} to-lport 7 ip6 allow -- pg-add watched {}",
        id(&port)
    ));
    let theirs = |cloud: &Cloud| {
        let tables = [
            "Logical_Router_Static_Route",
            "NAT",
            "Logical_Router_Policy",
            "Logical_Router_Port",
            "ACL",
            "Port_Group",
        ];
        let rows = tables.into_iter().flat_map(|table| cloud.northbound().rows(table));
        Vec::from_iter(rows.filter(|row| row["external_ids"].get("nucleon:owner").is_none()))
    };
    let before = theirs(&cloud);
    assert_eq!(before.len(), 6);
    cloud.restart_server();
    cloud.update("port", &port, json!({"security_groups": []}));
    cloud.interface("remove", &router, json!({"subnet_id": id(&subnet)})).expect(200);
    cloud.delete("router", &router);
    assert_eq!(theirs(&cloud), before);
}

#[test]
fn a_port_whose_filters_ovn_refuses_is_disabled_and_says_so() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let (port, group) =
        (cloud.server_port(&network, HOST), cloud.create("security_group", json!({})));
    let name = format!("pg_{}", id(&group).replace('-', "_"));
    cloud.nbctl(&format!("pg-del {name} -- pg-add {name}"));
    eventually("the group is marked", || {
        cloud.show("security_group", &group)["nucleon:refusal"].is_string()
    });

    let reply = cloud.try_update("port", &port, json!({"security_groups": [id(&group)]}));
    assert!(reply.header("x-nucleon-pending").is_some());
    cloud.await_status(&port, "ERROR");
    assert_eq!(cloud.switch_port(&port)["enabled"], false);
    cloud.nova.expect(&port, &["changed", "vif-plugged"]);
    assert_eq!(cloud.nova.events(&port)[1]["status"], "failed");
    cloud.switch_port(&cloud.port(&network, json!({})));

    cloud.nbctl(&format!("pg-del {name}"));
    cloud.plug(&port);
    cloud.await_status(&port, "ACTIVE");
    assert_eq!(cloud.show("security_group", &group).get("nucleon:refusal"), None);
}

#[test]
fn a_schema_that_lacks_a_column_is_named_at_the_start() {
    let mut cloud = Cloud::stopped("");
    let mut schema: serde_json::Value =
        serde_json::from_slice(&std::fs::read(schema("nb")).unwrap()).unwrap();
    schema["tables"]["NAT"]["columns"].as_object_mut().unwrap().remove("external_mac");
    std::fs::write(cloud.path("old.schema"), schema.to_string()).unwrap();
    output(
        std::process::Command::new("ovsdb-client")
            .arg("convert")
            .arg(format!("unix:{}", cloud.socket("nb.sock").display()))
            .arg(cloud.path("old.schema")),
    );
    cloud.start_server();
    assert!(cloud.server().log().contains("schema has no NAT.external_mac"));
    cloud.create("network", json!({}));
}
