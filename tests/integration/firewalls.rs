//! Firewall groups, policies and rules.

use serde_json::{Value, json};

use crate::support::*;

fn act(client: &Client, policy: &Value, verb: &str, body: Value) -> Reply {
    client.act("firewall_policy", policy, &format!("{verb}_rule"), body)
}

#[test]
fn without_their_plugins_firewalls_and_mirrors_are_not_served() {
    let cloud = Cloud::start();
    for path in [
        "fwaas/firewall_groups",
        "taas/tap_mirrors",
        "extensions/fwaas_v2",
        "extensions/tap-mirror",
    ] {
        cloud.get(path).refused(404, "HTTPNotFound");
    }
    assert!(cloud.get("quotas/red").expect(200)["quota"]["firewall_rule"].is_null());
    let subnet = cloud.network("10.0.0.0/24").1;
    assert!(subnet.get("leak_routes").is_none());
    cloud.try_update("subnet", &subnet, json!({"leak_routes": true})).expect(400);
}

#[test]
fn a_project_gets_the_default_group_that_the_site_describes() {
    let options = "[default_fwg_rules]\nprotocol = TCP\ningress_action = reject\n\
        egress_destination_port = 80:90\negress_source_ipv6_address = fd00::/8\n";
    let cloud = Cloud::configured(&format!("{PLUGINS}{options}"));
    let group = cloud.list("firewall_group", "")[0].take();
    assert_has(&group, json!({"name": "default", "status": "INACTIVE", "ports": []}));
    let rule = |name: &str| cloud.list("firewall_rule", &format!("name=default+{name}"))[0].take();
    assert_has(
        &rule("ingress+ipv4"),
        json!({"action": "reject", "protocol": "tcp", "destination_port": null}),
    );
    let wanted =
        json!({"action": "allow", "destination_port": "80:90", "source_ip_address": "fd00::/8"});
    assert_has(&rule("egress+ipv6"), wanted);
    assert_eq!(cloud.get("quotas/red").expect(200)["quota"]["firewall_rule"], 100);
    cloud.try_create("firewall_group", json!({"name": "default"})).expect(409);

    assert!(cloud.northbound().find("Port_Group", id(&group)).is_none());
    let router = cloud.router(None, &[&cloud.network("10.0.0.0/24").1]);
    let ports = each(&cloud.interfaces(&router).into(), "id");
    assert_eq!(cloud.update("firewall_group", &group, json!({"ports": ports}))["status"], "ACTIVE");
    assert_eq!(items(&cloud.northbound().row("Port_Group", id(&group))["acls"]).len(), 8);
    cloud.try_delete("firewall_group", &group).refused(409, "FirewallGroupInUse");
    cloud.interface("remove", &router, json!({"port_id": ports[0]})).expect(200);
    assert!(cloud.northbound().find("Port_Group", id(&group)).is_none());

    cloud.configure(&format!("{PLUGINS}[default_fwg_rules]\ningress_source_port = 80"));
    assert!(cloud.refusal_to_start().contains("a port needs the protocol tcp or udp"));
}

#[test]
fn a_policy_keeps_its_order_and_any_change_ends_its_audit() {
    let cloud = Cloud::configured(PLUGINS);
    let [a, b, c] = [(); 3].map(|()| cloud.create("firewall_rule", json!({})));
    let policy =
        cloud.create("firewall_policy", json!({"firewall_rules": [id(&a)], "audited": true}));
    let after = json!({"firewall_rule_id": id(&b), "insert_after": id(&a), "insert_before": ""});
    assert_eq!(act(&cloud, &policy, "insert", after.clone()).expect(200)["audited"], false);
    act(&cloud, &policy, "insert", after).refused(409, "FirewallRuleAlreadyAssociated");
    let before = json!({"firewall_rule_id": id(&c), "insert_before": id(&b)});
    let order = act(&cloud, &policy, "insert", before).expect(200)["firewall_rules"].take();
    assert_eq!(order, json!([id(&a), id(&c), id(&b)]));
    assert_eq!(cloud.show("firewall_rule", &c)["firewall_policy_id"], json!([id(&policy)]));

    assert_eq!(cloud.update("firewall_policy", &policy, json!({"audited": true}))["audited"], true);
    cloud.update("firewall_rule", &c, json!({"action": "ALLOW"}));
    assert_eq!(cloud.show("firewall_policy", &policy)["audited"], false);
    cloud.try_delete("firewall_rule", &c).refused(409, "FirewallRuleInUse");
    act(&cloud, &policy, "remove", json!({"firewall_rule_id": id(&c)})).expect(200);
    cloud.delete("firewall_rule", &c);

    for bad in [
        json!({"destination_port": 80}),
        json!({"protocol": "icmp", "source_port": "1:2"}),
        json!({"protocol": "tcp", "source_port": "9:2"}),
        json!({"ip_version": 6, "source_ip_address": "10.0.0.1"}),
        json!({"source_ip_address": "10.0.0.1 || 1"}),
        json!({"action": "log"}),
    ] {
        cloud.try_update("firewall_rule", &a, bad).expect(400);
    }
}

#[test]
fn a_project_uses_only_its_own_and_what_is_shared() {
    let world = crate::policy::World::start();
    let (admin, red) = (&world.admin, &world.owner);
    let blue = world.keystone.client(&world.cloud, "member@blue");
    let (rule, own) =
        (admin.create("firewall_rule", json!({})), red.create("firewall_policy", json!({})));
    let policy = admin.create("firewall_policy", json!({"firewall_rules": [id(&rule)]}));
    let (member, user) = (
        json!({"firewall_rule_id": id(&rule)}),
        json!({"ingress_firewall_policy_id": id(&policy)}),
    );
    act(red, &own, "insert", member.clone()).refused(404, "FirewallRuleNotFound");
    red.try_create("firewall_group", user.clone()).refused(404, "FirewallPolicyNotFound");
    red.try_update("firewall_policy", &own, json!({"shared": true})).expect(403);

    let share = json!({"shared": true});
    admin
        .try_update("firewall_policy", &policy, share.clone())
        .refused(409, "FirewallPolicySharingConflict");
    admin.update("firewall_rule", &rule, share.clone());
    admin.update("firewall_policy", &policy, share);
    act(red, &own, "insert", member).expect(200);
    let group = red.create("firewall_group", user);
    assert_eq!(blue.show("firewall_rule", &rule)["firewall_policy_id"], json!([id(&policy)]));
    admin
        .try_update("firewall_policy", &policy, json!({"shared": false}))
        .refused(409, "FirewallPolicyInUse");

    let (network, subnet) = blue.network("10.0.0.0/24");
    let interface = json!({"ports": [id(&blue.interfaces(&blue.router(None, &[&subnet]))[0])]});
    red.try_update("firewall_group", &group, interface.clone()).refused(404, "PortNotFound");
    blue.create("firewall_group", interface.clone());
    blue.try_create("firewall_group", interface).refused(409, "FirewallGroupPortInUse");
    let plain = json!({"ports": [id(&blue.port(&network, json!({})))]});
    blue.try_create("firewall_group", plain).refused(409, "FirewallGroupPortInvalid");
}

/// What becomes of a connection to a port on which a server listens: `open`, `refused` or `silent`.
fn fate(lab: &Lab, from: &str, address: &str, port: u16) -> String {
    let program = format!(
        "import socket\ntry: socket.create_connection(('{address}', {port}), 1); print('open')\n\
         except ConnectionRefusedError: print('refused')\nexcept TimeoutError: print('silent')"
    );
    lab.python(from, &program)
}

#[test]
fn real_packets_are_allowed_denied_and_rejected_in_order() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], PLUGINS) else { return };
    let [(front, front_subnet), (back, back_subnet)] =
        ["10.1.0.0/24", "10.2.0.0/24"].map(|it| lab.network(it));
    let router = lab.router(None, &[&front_subnet, &back_subnet]);
    let group = lab.create("security_group", json!({}));
    lab.rule(&group, json!({}));
    let [client, server] =
        [("client", &front, "hv1"), ("server", &back, "hv2")].map(|(name, network, host)| {
            let port = lab
                .port(network, json!({"binding:host_id": host, "security_groups": [id(&group)]}));
            lab.boot(name, &port);
            port
        });
    let listen = "import socket, time\ns = [socket.create_server(('', p)) for p in (21, 22, 23, 24)]\n\
        print('ready', flush=True); time.sleep(200)";
    let mut listeners =
        ["server", "client"].map(|it| lab.spawn_python(it, listen, &format!("{it}.log")));
    listeners.iter_mut().for_each(|listener| _ = listener.await_log("ready"));
    lab.await_ping("client", "10.2.0.2");

    let tcp = |name, action, ports| json!({"name": name, "action": action, "protocol": "tcp", "destination_port": ports});
    let mut inside = lab.interfaces(&router);
    inside.retain(|port| port["network_id"] == back["id"]);
    let rules = [
        tcp("no-ftp", "deny", "21"),
        tcp("no-telnet", "reject", "23"),
        tcp("low", "allow", "21:23"),
    ];
    let firewall = lab.firewall(&inside, &rules, &[json!({"action": "allow", "protocol": "tcp"})]);
    let ask = |from, to: &Value, port| {
        lab.reach(from, json!({"destination_port_id": id(to), "protocol": "tcp", "port": port}))
    };
    let fates = || {
        lab.settle();
        [21, 22, 23, 24].map(|port| {
            let fate = fate(&lab, "client", "10.2.0.2", port);
            assert_eq!(ask(&client, &server, port)["reachable"], fate == "open", "port {port}");
            fate
        })
    };
    assert_eq!(fates(), ["silent", "open", "refused", "silent"]);
    let blocker = ask(&client, &server, 23)["blocked_by"].take();
    assert_has(
        &blocker,
        json!({"type": "firewall_rule", "name": "no-telnet", "reason": "firewall"}),
    );
    assert_eq!(ask(&client, &server, 24)["blocked_by"]["id"], firewall["id"]);

    // The firewall keeps no state: the egress rule lets a request out, and no rule lets its reply in.
    assert_eq!(fate(&lab, "server", "10.1.0.2", 22), "silent");
    assert_eq!(ask(&server, &client, 22)["blocked_by"]["direction"], "reply");

    let policy = json!({"id": firewall["ingress_firewall_policy_id"]});
    let low = json!({"firewall_rule_id": lab.list("firewall_rule", "name=low")[0]["id"]});
    act(&lab, &policy, "remove", low.clone()).expect(200);
    act(&lab, &policy, "insert", low).expect(200);
    assert_eq!(fates(), ["open", "open", "open", "silent"]);

    // A reply that a security group tracks leaves without an egress rule.
    lab.update("firewall_group", &firewall, json!({"egress_firewall_policy_id": null}));
    assert_eq!(fates(), ["open", "open", "open", "silent"]);
    lab.update("port", &server, json!({"port_security_enabled": false, "security_groups": []}));
    assert_eq!(fates(), ["silent"; 4]);
    lab.update("firewall_group", &firewall, json!({"ports": []}));
    assert_eq!(fates(), ["open"; 4]);
}
