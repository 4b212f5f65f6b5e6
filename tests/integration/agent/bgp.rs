//! Routes announced by BGP: the server's routers, and the agent's flows on each host's bridges.

use std::collections::BTreeSet;
use std::io::{Write, stderr};

use serde_json::{Value, json};

use super::*;

const OPTIONS: &str = "[DEFAULT]\nservice_plugins = ovn-router, ovn-bgp\n\
    [ovn]\nenable_distributed_floating_ip = true\n";

fn has_dynamic_routing() -> bool {
    let schema: Value = serde_json::from_slice(&fs::read(schema("nb")).unwrap()).unwrap();
    let has = schema["tables"]["Logical_Router_Policy"]["columns"]["output_port"].is_object();
    if !has {
        _ = writeln!(stderr(), "SKIPPED a test of BGP: it runs in `make test-newer`");
    }
    has
}

#[test]
fn an_older_ovn_gets_no_rows_and_the_doctor_says_why() {
    let mut cloud = Cloud::stopped(OPTIONS);
    cloud.remove_from_schema("nb", &["Logical_Router_Policy.output_port"]);
    cloud.start_server();
    cloud.get("extensions/ovn-bgp").expect(404);
    let outside = cloud.external_network();
    assert_eq!(cloud.show("network", &outside)["status"], "ACTIVE");
    assert_eq!(cloud.northbound().rows("Logical_Router"), [Value::Null; 0]);
    assert_eq!(cloud.operate("sync check").0, 0);
    assert!(cloud.operate("doctor").1.contains("routes announced by BGP need OVN 25.09"));

    for network_type in ["flat", "vlan"] {
        let body =
            json!({"provider:network_type": network_type, "provider:physical_network": "physnet1"});
        cloud.try_create("network", body).expect(if network_type == "flat" { 409 } else { 400 });
    }
}

/// Gives a host a bridge of its own towards its peer, in place of the NIC on the provider's bridge.
fn start_host(lab: &Lab, host: &str) -> Process {
    lab.run(&format!(
        "exec {host} ovs-vsctl del-port eth1 -- add-br br-peer -- set Bridge br-peer datapath_type=netdev \
         -- add-port br-peer eth1 -- set Open_vSwitch . external_ids:neutron-bgp-peer-bridges=br-peer \
         external_ids:neutron-bgp-interconnect-bridge=br-ex"
    ));
    start_on(lab, host, None, "[agent]\nextensions = ovn-bgp\n")
}

/// Each prefix that OVN advertises, with the host of the port that the route follows.
fn advertised(lab: &Lab) -> BTreeSet<(String, String)> {
    let mut southbound = lab.southbound();
    let describe = |route: &Value| {
        let binding =
            route["tracked_port"].as_str().and_then(|it| southbound.find("Port_Binding", it));
        let chassis = binding.and_then(|it| southbound.find("Chassis", it["chassis"].as_str()?));
        (
            text(&route["ip_prefix"]).into(),
            chassis.map_or(String::new(), |it| text(&it["hostname"]).into()),
        )
    };
    lab.southbound().rows("Advertised_Route").iter().map(describe).collect()
}

#[test]
fn a_floating_ip_is_advertised_and_served_from_the_host_that_has_it() {
    let hosts = ["hv1 --gateway", "hv2"];
    let Some(lab) = has_dynamic_routing().then(|| Lab::start(&hosts, OPTIONS)).flatten() else {
        return;
    };
    assert!(lab.operate("doctor").1.contains("these hosts have no bridge to a peer"));
    let _agents = ["hv1", "hv2"].map(|host| start_host(&lab, host));
    let (outside, (network, subnet)) = (lab.external_network(), lab.network("10.0.0.0/24"));
    let router = lab.router(Some(&outside), &[&subnet]);
    let port = lab.server_port(&network, "hv1");
    lab.rule(&json!({"id": port["security_groups"][0]}), json!({"protocol": "icmp"}));
    let floating = lab.floating_ip(&outside, &port);
    let address = text(&floating["floating_ip_address"]);
    let await_route = |prefix: &str, host: &str| {
        eventually(&format!("{host} advertises {prefix}"), || {
            advertised(&lab)
                .iter()
                .any(|(to, at)| to.trim_end_matches("/32") == prefix && at == host)
        });
    };

    // The peer stands in for FRR: it routes the address to the host, which has learned a way back.
    lab.run("exec outside ip address add 192.0.2.1/24 dev lan");
    lab.run("exec outside ip address del 203.0.113.1/24 dev lan");
    lab.run("exec outside ip address add fe80::1/64 dev lan nodad");
    for (host, number) in [("hv1", 11), ("hv2", 12)] {
        lab.update("port", &port, json!({"binding:host_id": host}));
        let guest = format!("on-{host}");
        lab.boot(&guest, &lab.show("port", &port));
        await_route(address, host);

        let chassis =
            lab.southbound().rows("Chassis").into_iter().find(|it| it["hostname"] == host).unwrap();
        let name = text(&chassis["name"]);
        let link = format!("bgp-lrp-bgp-lr-{name}-to-bgp-ls-{name}-br-peer");
        eventually("the host's router has its link", || {
            lab.northbound().find("Logical_Router_Port", &link).is_some()
        });
        lab.nbctl(&format!("lr-route-add bgp-lr-{name} 0.0.0.0/0 fe80::1 {link}"));
        lab.run(&format!("exec {host} ip address add 192.0.2.{number}/24 dev br-peer"));
        lab.run(&format!("exec {host} ip link set br-peer up"));
        lab.run(&format!("exec outside ip route replace {address} via 192.0.2.{number}"));
        lab.await_ping("outside", address);
        lab.run(&format!("unplug {host} {guest}"));
    }
    assert!(lab.operate("doctor").1.contains("every host has a bridge to a peer"));

    let port = lab.server_port(&network, "hv2");
    lab.boot("inside", &port);
    assert_eq!(lab.update("subnet", &subnet, json!({"leak_routes": true}))["leak_routes"], true);
    await_route(text(&addresses(&port)[0]), "hv2");
    let (_, twin) = lab.network("10.0.0.0/25");
    lab.try_update("subnet", &twin, json!({"leak_routes": true})).refused(400, "BadRequest");
    lab.delete("floatingip", &floating);
    lab.interface("remove", &router, json!({"subnet_id": id(&subnet)})).expect(200);
    assert_eq!(lab.show("subnet", &subnet)["leak_routes"], false);
    eventually("both are withdrawn", || {
        advertised(&lab)
            .iter()
            .all(|(to, _)| !to.starts_with("10.") && to.trim_end_matches("/32") != address)
    });
    assert_eq!(lab.operate("sync check").0, 0);
}
