//! Many clients at once.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::*;

#[test]
fn hundreds_of_ports_made_at_once_get_distinct_addresses() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/23");
    let ports = in_parallel(400, |_| cloud.port(&network, json!({})));
    let distinct = |part: fn(&_) -> String| ports.iter().map(part).collect::<BTreeSet<_>>().len();
    assert_eq!(distinct(|port| addresses(port).to_string()), 400);
    assert_eq!(distinct(|port| port["mac_address"].to_string()), 400);
}

#[test]
fn no_address_outlives_a_subnet_that_is_deleted_in_a_race() {
    let cloud = Cloud::start();
    for _ in 0..20 {
        let (network, subnet) = cloud.network("10.0.0.0/24");
        let statuses = in_parallel(2, |racer| match racer {
            0 => cloud.try_delete("subnet", &subnet).status,
            _ => {
                cloud.try_port(&network, json!({"fixed_ips": [{"subnet_id": id(&subnet)}]})).status
            }
        });
        let holders =
            items(&cloud.list("port", &format!("fixed_ips=subnet_id={}", id(&subnet)))).len();
        assert!(
            matches!((&statuses[..], holders), ([204, 404], 0) | ([409, 201], 1)),
            "{statuses:?} {holders}"
        );
    }
}

#[test]
fn rules_added_in_parallel_are_read_at_once_and_each_duplicate_names_its_twin() {
    let cloud = Cloud::configured(NO_QUOTAS);
    let group = cloud.create("security_group", json!({}));
    let outcomes = in_parallel(400, |index| {
        let port = index / 2 + 1;
        let reply = cloud.try_rule(
            &group,
            json!({"protocol": "tcp", "port_range_min": port, "port_range_max": port}),
        );
        let id = match reply.status {
            201 => id(&reply.body["security_group_rule"]).to_owned(),
            _ => reply
                .refused(409, "SecurityGroupRuleExists")
                .rsplit(' ')
                .next()
                .unwrap()
                .replace('.', ""),
        };
        assert_eq!(cloud.show("security_group_rule", &json!({"id": id}))["port_range_min"], port);
        id
    });
    assert_eq!(BTreeSet::from_iter(outcomes).len(), 200);
    assert_eq!(items(&cloud.show("security_group", &group)["security_group_rules"]).len(), 202);
}

#[test]
fn a_new_project_gets_one_default_group_however_many_ask() {
    let cloud = Cloud::start();
    let lists = in_parallel(32, |_| each(&cloud.list("security_group", "tenant_id=new"), "id"));
    assert!(items(&lists[0]).len() == 1 && lists.iter().all(|list| *list == lists[0]));
}
