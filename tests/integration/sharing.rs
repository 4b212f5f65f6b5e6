//! RBAC policies.

use serde_json::{Value, json};

use crate::support::*;

const RED: &str = "aaaaaaaaaaaa4aaa8aaaaaaaaaaaaaaa";
const BLUE: &str = "bbbbbbbbbbbb4bbb8bbbbbbbbbbbbbbb";

/// An administrator, a manager of red, and members of blue and of a third project.
fn start() -> (Cloud, Keystone, [Client; 4]) {
    let keystone = Keystone::start();
    let cloud = Cloud::configured(&keystone.options());
    let callers =
        ["admin@ops", &format!("manager@{RED}"), &format!("member@{BLUE}"), "member@green"];
    let clients = callers.map(|who| keystone.client(&cloud, who));
    (cloud, keystone, clients)
}

fn share(owner: &Client, kind: &str, object: &Value, action: &str, target: &str) -> Reply {
    let object_type = if kind == "policy" { "qos_policy" } else { kind };
    owner.try_create(
        "rbac_policy",
        json!({"object_type": object_type, "object_id": id(object), "action": action, "target_tenant": target}),
    )
}

#[test]
fn each_kind_is_shared_with_one_project_for_as_long_as_that_uses_it() {
    let (_cloud, _keystone, [_, red, blue, green]) = start();
    let network = |client: &Client| client.create("network", json!({}))["id"].take();
    let (blues, group) = (network(&blue), blue.create("security_group", json!({})));
    let pool = json!({"name": "pool", "prefixes": ["10.0.0.0/16"], "default_prefixlen": 24});
    // What is shared and its attributes; then what uses it, its attributes, and the one that refers.
    for (kind, attributes, user, own, reference) in [
        ("network", json!({}), "port", json!({}), "network_id"),
        ("policy", json!({}), "network", json!({}), "qos_policy_id"),
        ("security_group", json!({}), "port", json!({"network_id": blues}), "security_groups"),
        ("address_scope", json!({"ip_version": 4}), "subnetpool", pool.clone(), "address_scope_id"),
        (
            "subnetpool",
            pool,
            "subnet",
            json!({"network_id": blues, "ip_version": 4}),
            "subnetpool_id",
        ),
        (
            "address_group",
            json!({}),
            "security_group_rule",
            json!({"security_group_id": id(&group), "direction": "ingress"}),
            "remote_address_group_id",
        ),
    ] {
        let object = red.create(kind, attributes);
        let value =
            if reference.ends_with('s') { json!([id(&object)]) } else { object["id"].clone() };
        let usage = merge(own, json!({reference: value}));
        blue.try_create(user, usage.clone()).expect(404);
        share(&blue, kind, &object, "access_as_shared", BLUE).refused(400, "InvalidInput");
        share(&red, kind, &object, "access_as_shared", "*").refused(403, "PolicyNotAuthorized");

        let policy =
            share(&red, kind, &object, "access_as_shared", BLUE).expect(201)["rbac_policy"].take();
        share(&red, kind, &object, "access_as_shared", BLUE).refused(409, "DuplicateRbacPolicy");
        assert_ne!(blue.show(kind, &object)["shared"], false, "{kind}");
        assert_ne!(red.show(kind, &object)["shared"], true, "{kind}");
        green.try_show(kind, &object).expect(404);
        blue.try_delete(kind, &object).expect(403);

        let used = blue.create(user, usage);
        red.try_delete("rbac_policy", &policy).refused(409, "RbacPolicyInUse");
        red.try_update("rbac_policy", &policy, json!({"target_tenant": RED}))
            .refused(409, "RbacPolicyInUse");
        blue.delete(user, &used);
        red.update("rbac_policy", &policy, json!({"target_tenant": RED}));
        blue.try_show(kind, &object).expect(404);
        red.delete(kind, &object);
        assert_eq!(red.list("rbac_policy", ""), json!([]));
    }
}

#[test]
fn shared_and_external_are_policies_for_everyone() {
    let (_cloud, _keystone, [admin, _, blue, green]) = start();
    let network = admin.create("network", json!({"shared": true}));
    let public = admin.list("rbac_policy", "")[0].take();
    assert_has(&public, json!({"object_id": id(&network), "target_tenant": "*"}));
    blue.port(&network, json!({}));
    admin
        .try_update("network", &network, json!({"shared": false}))
        .refused(409, "InvalidSharedSetting");
    share(&admin, "network", &network, "access_as_shared", BLUE).expect(201);
    admin.delete("rbac_policy", &public);
    assert_eq!(admin.show("network", &network)["shared"], false);

    let (outside, _) = admin.network("203.0.113.0/24");
    let policy =
        share(&admin, "network", &outside, "access_as_external", BLUE).expect(201)["rbac_policy"]
            .take();
    let router = blue.router(Some(&outside), &[]);
    assert_eq!(
        (green.list("network", ""), green.list("floatingip_pool", "")),
        (json!([]), json!([]))
    );
    admin.try_delete("rbac_policy", &policy).refused(409, "RbacPolicyInUse");
    blue.delete("router", &router);
    admin.delete("rbac_policy", &policy);
    assert_eq!(admin.show("network", &outside)["router:external"], false);
}

#[test]
fn a_project_cannot_shed_a_policy_or_draw_a_guests_traffic() {
    let (_cloud, _keystone, [admin, red, blue, _]) = start();
    let network = red.create("network", json!({}));
    admin.update("network", &network, json!({"qos_policy_id": id(&admin.qos_policy(&[]))}));
    red.try_update("network", &network, json!({"qos_policy_id": null}))
        .refused(403, "PolicyRemoveAuthorizationError");

    share(&red, "network", &network, "access_as_shared", BLUE).expect(201);
    let (own, guests) = (red.port(&network, json!({})), blue.port(&network, json!({})));
    red.try_create("trunk", json!({"port_id": id(&own), "sub_ports": [subport(&guests, 5)]}))
        .refused(403, "PolicyNotAuthorized");
}

#[test]
fn a_guest_of_a_shared_network_draws_none_of_its_owners_traffic() {
    let (cloud, _keystone, [admin, red, blue, _]) = start();
    let (outside, (network, _)) = (admin.external_network(), red.network("10.0.0.0/24"));
    let slaac = json!({"ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac"});
    red.subnet(&network, "fd00::/64", slaac);
    share(&red, "network", &network, "access_as_shared", BLUE).expect(201);
    let router = blue.router(Some(&outside), &[]);
    let [interface, guest] = [(); 2].map(|()| blue.port(&network, json!({})));
    blue.interface("add", &router, json!({"port_id": id(&interface)})).expect(200);
    let floating = blue.create("floatingip", json!({"floating_network_id": id(&outside)}));
    let ports = json!({"protocol": "udp", "external_port": 53, "internal_port": 53});
    blue.try_forward(&floating, &guest, ports).expect(201);

    let mut northbound = cloud.northbound();
    let row = northbound.row("Logical_Router_Port", &format!("lrp-{}", id(&interface)));
    assert_eq!(row["ipv6_ra_configs"], json!({}));
    assert_eq!(northbound.row("Logical_Switch", id(&network))["load_balancer"], json!([]));
    let own =
        json!({"floating_network_id": id(&outside), "port_id": id(&red.port(&network, json!({})))});
    red.try_create("floatingip", own).refused(404, "ExternalGatewayForFloatingIPNotFound");

    // The network's owner sees the guest's port, and may not have its groups logged.
    let log = json!({"log": {"resource_type": "security_group", "target_id": id(&guest)}});
    red.post("log/logs", log).expect(201);
    assert!(northbound.rows("ACL").iter().all(|acl| acl["log"] == false));
}
