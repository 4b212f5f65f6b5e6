//! ARP: who answers for an address, and what routers remember of it.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn an_address_that_an_unbound_port_reserves_is_answered_by_the_guest_that_uses_it() {
    let Some(lab) = Lab::start(&["hv1"], "") else { return };
    let network = lab.create("network", json!({"port_security_enabled": false}));
    lab.subnet(&network, "10.40.0.0/24", json!({}));
    let reserving =
        json!({"fixed_ips": [{"ip_address": "10.40.0.200"}], "port_security_enabled": true});
    lab.port(&network, reserving);
    ["client", "holder"]
        .iter()
        .for_each(|guest| _ = lab.boot(guest, &lab.server_port(&network, "hv1")));
    lab.run("exec holder ip addr add 10.40.0.200/32 dev eth0");
    lab.await_ping("client", "10.40.0.200");
}

#[test]
fn ignore_lsp_down_is_kept_as_configured_and_an_ovirt_sites_is_left_alone() {
    let mut cloud = Cloud::start();
    let option = |cloud: &Cloud| {
        cloud.northbound().rows("NB_Global")[0]["options"]["ignore_lsp_down"].take()
    };
    cloud.nbctl("set NB_Global . options:ignore_lsp_down=true");
    eventually("the change is undone", || option(&cloud) == "false");
    cloud.stop_server();
    cloud.configure("[ovn_nb_global]\nignore_lsp_down = true");
    assert!(cloud.operate("sync check").1.contains("NB_Global options"));
    cloud.start_server();
    eventually("it is as configured", || option(&cloud) == "true");

    let site = Cloud::configured(
        "[DEFAULT]\nauth_strategy = ovirt\n[PROVIDER]\nkeystone-port = 0\n\
         [AUTH]\nauth-plugin = auth.plugins.static_token:NoAuthPlugin",
    );
    site.create("network", json!({}));
    assert_eq!(option(&site), Value::Null);
}

#[test]
fn a_floating_ip_that_moves_on_a_tunnelled_network_is_reached_at_its_new_router() {
    // With indirect SNAT, OVN 23.03 carries no ping between two routers on a tunnelled network.
    let Some(lab) = Lab::start(&["hv1 --gateway"], "[ovn]\novn_router_indirect_snat = false")
    else {
        return;
    };
    let outside = lab.create("network", json!({"router:external": true}));
    lab.subnet(&outside, "198.51.100.0/24", json!({"enable_dhcp": false}));
    let [_, (old, old_port), (_, new_port)] = ["client", "old", "new"].map(|guest| {
        let (network, subnet) = lab.network("10.0.0.0/24");
        let (router, port) =
            (lab.router(Some(&outside), &[&subnet]), lab.server_port(&network, "hv1"));
        lab.boot(guest, &port);
        (router, port)
    });
    lab.rule(&json!({"id": old_port["security_groups"][0]}), json!({"protocol": "icmp"}));
    let floating = lab.floating_ip(&outside, &old_port);
    let address = text(&floating["floating_ip_address"]);
    lab.await_ping("client", address);
    lab.update("floatingip", &floating, json!({"port_id": id(&new_port)}));
    lab.remove("router", &old, "?cascade=true").expect(204);
    lab.settle();
    lab.await_ping("client", address);
}

#[test]
fn the_bindings_of_an_address_or_a_mac_that_has_moved_are_deleted_and_no_others() {
    let cloud = Cloud::start();
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let (learner, router) =
        (cloud.router(Some(&outside), &[]), cloud.router(Some(&outside), &[&subnet]));
    let gateway = |router| {
        cloud.list("port", &format!("device_id={}&network_id={}", id(router), id(&outside)))[0]
            .take()
    };
    cloud.nbctl("--wait=sb sync");
    let name = format!("lrp-{}", id(&gateway(&learner)));
    let bindings = cloud.southbound().rows("Port_Binding");
    let datapath =
        text(&bindings.iter().find(|row| row["logical_port"] == name).unwrap()["datapath"]);
    let learn = |address: &str, mac: &str| {
        cloud.sbctl(&format!(
            "create MAC_Binding logical_port={name} datapath={datapath} ip={address} mac={mac:?} timestamp={}",
            i64::MAX / 2
        ))
    };
    let await_forgotten = |what| {
        let left = || each(&cloud.southbound().rows("MAC_Binding").into(), "ip");
        eventually(what, || left() == json!(["203.0.113.1"]));
    };
    let (stale, port) = ("02:00:00:00:00:01", cloud.port(&network, json!({})));
    learn("203.0.113.1", stale);

    let floating = cloud.floating_ip(&outside, &Value::Null);
    learn(text(&floating["floating_ip_address"]), stale);
    cloud
        .try_forward(&floating, &port, json!({"external_port": 80, "internal_port": 80}))
        .expect(201);
    await_forgotten("a forwarding's address is forgotten");
    learn("203.0.113.77", stale);
    let named =
        json!({"network_id": id(&outside), "external_fixed_ips": [{"ip_address": "203.0.113.77"}]});
    cloud.create("router", json!({"external_gateway_info": named}));
    await_forgotten("a new gateway's address is forgotten");
    learn("203.0.113.200", text(&gateway(&router)["mac_address"]));
    cloud.remove("router", &router, "?cascade=true").expect(204);
    await_forgotten("a deleted router's MAC is forgotten");
}
