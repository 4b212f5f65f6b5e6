//! `nucleon purge`, and the doctor's search for projects that Keystone no longer has.

use serde_json::{Value, json};

use crate::policy::World;
use crate::support::*;

/// Gives the project `red` something of every kind, each in use by another.
fn furnish(world: &World) {
    let (admin, red) = (&world.admin, &world.owner);
    let kinds = "address_scope subnetpool log address_group rbac_policy security_group_rule";
    kinds.split(' ').for_each(|kind| _ = world.make(kind));
    let range = json!({"network_type": "vlan", "physical_network": "rack", "minimum": 1, "maximum": 2,
        "shared": false, "project_id": "red"});
    admin.create("network_segment_range", range);
    let setting =
        json!({"security_groups_default_statefulness": {"project_id": "red", "stateful": true}});
    admin.post("security-groups-default-statefulness", setting).expect(201);
    admin.put("quotas/red", json!({"quota": {"port": 100}})).expect(200);
    let policy = world.make("policy");
    admin.try_qos_rule(&policy, "dscp_marking", json!({"dscp_mark": 8})).expect(201);
    let (network, subnet) = red.network("10.0.0.0/24");
    red.update("network", &network, json!({"name": "payroll", "qos_policy_id": id(&policy)}));
    let router = red.router(Some(&world.outside), &[&subnet]);
    red.update(
        "router",
        &router,
        json!({"routes": [{"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"}]}),
    );
    let [parent, child, forwarded] = [(); 3].map(|()| red.port(&network, json!({})));
    admin.update("port", &parent, json!({"device_owner": "compute:nova", "device_id": NOBODY}));
    let trunk =
        red.create("trunk", json!({"port_id": id(&parent), "sub_ports": [subport(&child, 7)]}));
    red.update("trunk", &trunk, json!({"admin_state_up": false}));
    red.floating_ip(&world.outside, &parent);
    red.mirror(&parent, "gre", json!({"IN": 1}));
    red.firewall(&red.interfaces(&router), &[json!({"action": "allow"})], &[]);
    let floating = red.floating_ip(&world.outside, &Value::Null);
    red.try_forward(&floating, &forwarded, json!({"external_port": 1, "internal_port": 1}))
        .expect(201);
}

fn owned_by(world: &World, project: &str) -> String {
    world
        .cloud
        .sql(&format!("SELECT kind, id FROM records WHERE project = '{project}' ORDER BY id"))
}

#[test]
fn it_deletes_all_of_a_project_that_keystone_has_lost_and_nothing_else() {
    let world = World::start();
    let (admin, blue) = (&world.admin, world.keystone.client(&world.cloud, "member@blue"));
    blue.router(Some(&world.outside), &[&blue.network("10.0.0.0/24").1]);
    let others = || ["blue", "ops", ""].map(|project| owned_by(&world, project));
    let before = others();
    furnish(&world);
    // The doctor checks the token of its own login.
    (1..9).for_each(|login| {
        world.keystone.issue(&format!("own-{login}"), "admin", "service", json!({}))
    });
    let findings = world.cloud.operate("doctor").1;
    assert!(findings.contains("Keystone has all 3"), "{findings}");
    world.keystone.ledger().deleted_projects.push("red".into());
    assert!(
        world
            .cloud
            .operate("doctor")
            .1
            .contains("no longer has these owners of resources: \"red\"\n")
    );

    let owned = owned_by(&world, "red");
    let (status, listed) = admin.run_command("purge red --dry-run");
    assert!(
        status == 0 && listed.contains("payroll") && listed.ends_with("would be deleted.\n"),
        "{listed}"
    );
    assert!(owned.lines().all(|line| listed.contains(&line[line.len() - 36..])), "{listed}");
    assert!(admin.run_command("purge red").1.contains("--yes"));
    assert_eq!(world.owner.run_command("purge red --yes").0, 1);
    assert_eq!(owned_by(&world, "red"), owned);

    let (status, printed) = admin.run_command("purge red --yes");
    assert_eq!((status, &*owned_by(&world, "red"), others()), (0, "", before), "{printed}");
    assert!(world.cloud.sql("SELECT event FROM outbox").contains("network-vif-deleted"));
    let (status, printed) = admin.run_command("purge red --yes");
    assert!(status == 1 && printed.contains("no project is named \"red\""), "{printed}");
}

#[test]
fn it_deletes_nothing_while_another_project_depends_on_anything() {
    let world = World::start();
    let (admin, red) = (&world.admin, &world.owner);
    let blue = world.keystone.client(&world.cloud, "member@blue");
    let (network, group) = (red.network("10.0.0.0/24").0, red.create("security_group", json!({})));
    for (kind, shared) in [("network", &network), ("security_group", &group)] {
        let grant = json!({"object_type": kind, "object_id": id(shared), "action": "access_as_shared", "target_tenant": "*"});
        admin.create("rbac_policy", merge(grant, json!({"project_id": "red"})));
    }
    let port = blue.port(&network, json!({}));
    let rule = blue
        .rule(&blue.create("security_group", json!({})), json!({"remote_group_id": id(&group)}));
    let commits = world.cloud.commits();
    let (status, printed) = admin.run_command("purge red --yes");
    assert!(status == 1 && printed.contains(id(&port)) && printed.contains(id(&rule)), "{printed}");
    admin.post("purge", json!({"purge": {"project_id": ""}})).expect(400);
    assert_eq!(world.cloud.commits(), commits);
}
