//! What Octavia, Ironic and Nova's devices need of ports and their rows. `make conformance` runs the
//! real services.

use serde_json::{Value, json};

use crate::support::*;

/// The chassis of a port's HA chassis group, in failover order.
fn chassis_of(cloud: &Cloud, port: &Value) -> Vec<String> {
    let name = format!("neutron-extport-{}", id(port));
    let members =
        cloud.nbctl(&format!("--bare --columns=ha_chassis find HA_Chassis_Group name={name}"));
    let get =
        |uuid, column| cloud.nbctl(&format!("--bare --columns={column} list HA_Chassis {uuid}"));
    let mut members = Vec::from_iter(
        members.split_whitespace().map(|it| (get(it, "priority"), get(it, "chassis_name"))),
    );
    members.sort();
    members.into_iter().rev().map(|(_, name)| name.trim().into()).collect()
}

#[test]
fn an_external_port_is_served_by_its_routers_gateways_or_else_by_chassis_set_aside() {
    let cloud = Cloud::configured("[ml2]\nmechanism_drivers = ovn,baremetal");
    let bridge = "other_config:ovn-bridge-mappings=physnet1:br-ex";
    let add = |name: &str, option| {
        cloud.add_chassis(name, name, &format!("{bridge} other_config:ovn-cms-options={option}"))
    };
    let flat = json!({"provider:network_type": "flat", "provider:physical_network": "physnet1"});
    let network = cloud.create("network", flat);
    let subnet = cloud.subnet(&network, "10.0.0.0/24", json!({}));
    let option = |name, value| json!({"opt_name": name, "opt_value": value});
    let options =
        [option("tag:ipxe,67", "http://boot/script"), option("tag:!ipxe,67", "undionly.kpxe")];
    let port = |vnic_type| {
        let body = json!({"binding:vnic_type": vnic_type, "binding:host_id": "spare", "extra_dhcp_opts": options});
        cloud.port(&network, body)
    };
    let [node, function] = ["baremetal", "direct"].map(port);
    assert_eq!(
        [&node["binding:vif_type"], &function["binding:vif_type"]],
        ["other", "binding_failed"]
    );
    cloud.await_status(&node, "ACTIVE");
    assert_eq!(cloud.switch_port(&function)["type"], "external");
    let dhcp = cloud.nbctl("--bare --columns=options list DHCP_Options");
    for given in ["bootfile_name=\"http://boot/script\"", "bootfile_name_alt=\"undionly.kpxe\""] {
        assert_eq!(dhcp.matches(given).count(), 1, "{dhcp}");
    }

    add("spare", "enable-chassis-as-extport-host");
    add("other", "enable-chassis-as-extport-host");
    eventually("all but its own host serve it", || chassis_of(&cloud, &function) == ["other"]);

    add("gateway", "enable-chassis-as-gw");
    let vlan = json!({"provider:network_type": "vlan", "provider:physical_network": "physnet1", "router:external": true});
    let outside = cloud.create("network", vlan);
    cloud.subnet(&outside, "203.0.113.0/24", json!({}));
    let router = cloud.router(Some(&outside), &[&subnet]);
    eventually("it follows the router", || chassis_of(&cloud, &node).contains(&"gateway".into()));
    cloud.interface("remove", &router, json!({"subnet_id": id(&subnet)})).expect(200);
    assert_eq!(chassis_of(&cloud, &node), ["other"]);

    [node, function].iter().for_each(|port| cloud.delete("port", port));
    assert!(!cloud.nbctl("list HA_Chassis_Group").contains("extport"));
}

#[test]
fn a_remote_managed_port_is_plugged_by_its_cards_chassis() {
    let cloud = Cloud::start();
    cloud.add_chassis("card", "dpu", "other_config:ovn-cms-options=card-serial-number=AB12");
    let (network, _) = cloud.network("10.0.0.0/24");
    let bind = |profile| {
        let body = json!({"binding:vnic_type": "remote-managed", "binding:host_id": "host", "binding:profile": profile});
        cloud.try_port(&network, body)
    };
    let profile = |serial| {
        json!({
            "pci_vendor_info": "15b3:101e", "pci_slot": "0000:03:00.2", "physical_network": null,
            "card_serial_number": serial, "pf_mac_address": "02:00:00:00:00:01", "vf_num": 3,
        })
    };
    let port = bind(profile("AB12")).expect(201)["port"].take();
    assert_eq!(port["binding:vif_type"], "ovs");
    let options = json!({"requested-chassis": "dpu", "vif-plug-type": "representor", "vif-plug:representor:vf-num": "3"});
    assert_has(&cloud.switch_port(&port)["options"], options);
    assert_eq!(bind(profile("CD34")).expect(201)["port"]["binding:vif_type"], "binding_failed");
    assert!(
        bind(json!({"card_serial_number": "AB12"})).refused(400, "InvalidInput").contains("vf_num")
    );
}

#[test]
fn a_public_balancers_members_keep_their_floating_ips_central() {
    let cloud = Cloud::configured("[ovn]\nenable_distributed_floating_ip = true");
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let router = cloud.router(Some(&outside), &[&subnet]);
    let [member, other] = [(); 2].map(|()| cloud.server_port(&network, HOST));
    let floating = [&member, &other].map(|port| cloud.floating_ip(&outside, port));
    let distributed = || {
        let get =
            |it: &Value| cloud.nbctl(&format!("get NAT {} logical_port external_mac", id(it)));
        floating.each_ref().map(|it| !get(it).contains("[]"))
    };
    let pool =
        format!("member_1_{}:80_{}", text(&member["fixed_ips"][0]["ip_address"]), id(&subnet));
    cloud.nbctl(&format!(
        "lb-add balancer 10.0.0.200:80 10.0.0.201:80 -- lr-lb-add neutron-{} balancer \
         -- set Load_Balancer balancer external_ids:pool_1=\"{pool}\"",
        id(&router)
    ));
    assert_eq!(distributed(), [true, true]);
    cloud.nbctl("set Load_Balancer balancer external_ids:\"neutron:vip_fip\"=203.0.113.200");
    eventually("the member is central", || distributed() == [false, true]);
    assert_eq!(cloud.operate("sync check").0, 0);
    cloud.nbctl("lb-del balancer");
    eventually("it is distributed again", || distributed() == [true, true]);
}

#[test]
fn a_guarantee_is_asked_of_placement_and_cannot_change_under_a_claim() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let policy = |kbps| cloud.qos_policy(&[("minimum_bandwidth", json!({"min_kbps": kbps}))]);
    let [first, same, larger] = [1000, 1000, 2000].map(policy);
    let port = cloud.server_port(&network, HOST);
    assert_eq!(port["resource_request"], json!(null));
    let attach = |policy| cloud.try_update("port", &port, json!({"qos_policy_id": id(policy)}));
    let group_of = |reply: &Value| reply["port"]["resource_request"]["request_groups"][0].clone();
    let group = group_of(&attach(&first).expect(200));
    assert_has(
        &group,
        json!({
            "required": ["CUSTOM_NETWORK_TUNNEL_PROVIDER", "CUSTOM_VNIC_TYPE_NORMAL"],
            "resources": {"NET_BW_EGR_KILOBIT_PER_SEC": 1000},
        }),
    );

    cloud.update(
        "port",
        &port,
        json!({"binding:profile": {"allocation": {text(&group["id"]): NOBODY}}}),
    );
    attach(&larger).refused(409, "QosPlacementAllocationUpdateConflict");
    let rule = json!({"min_kbps": 5, "direction": "ingress"});
    cloud
        .try_qos_rule(&first, "minimum_bandwidth", rule)
        .refused(409, "QosPlacementAllocationUpdateConflict");
    let moved = attach(&same).expect(200);
    assert_eq!(
        moved["port"]["binding:profile"]["allocation"],
        json!({text(&group_of(&moved)["id"]): NOBODY})
    );
}

#[test]
fn each_change_to_a_published_name_leaves_its_events_for_designate() {
    let cloud = Cloud::configured(&format!(
        "[DEFAULT]\ndns_domain = example.test.\nexternal_dns_driver = designate\n\
         [designate]\nurl = http://127.0.0.1:{}/v2",
        free_port()
    ));
    let mut seen = 0;
    let mut news = || {
        let rows =
            cloud.sql("SELECT event FROM outbox WHERE destination = 'designate' ORDER BY position");
        let events = Vec::from_iter(
            rows.lines().skip(seen).map(|it| serde_json::from_str::<Value>(it).unwrap()),
        );
        seen += events.len();
        Vec::from_iter(events.iter().map(|it| {
            let sign = if it["is_removal"] == true { '-' } else { '+' };
            format!("{sign}{}.{} {}", text(&it["host"]), text(&it["domain"]), text(&it["address"]))
        }))
    };
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    cloud.router(Some(&outside), &[&subnet]);
    cloud.update("network", &network, json!({"dns_domain": "<user_id>.test."}));
    let port =
        cloud.port(&network, json!({"dns_name": "web", "fixed_ips": [{"ip_address": "10.0.0.9"}]}));
    assert!(news().is_empty());
    let floating = cloud.floating_ip(&outside, &port);
    let record = format!("web.noauth.test. {}", text(&floating["floating_ip_address"]));
    assert_eq!(news(), [format!("+{record}")]);

    cloud.update("subnet", &subnet, json!({"dns_publish_fixed_ip": true}));
    let renamed = cloud.update("port", &port, json!({"dns_domain": "own.test."}));
    assert_eq!(renamed["dns_assignment"][0]["fqdn"], "web.own.test.");
    assert_eq!(news(), ["+web.own.test. 10.0.0.9"]);
    cloud.delete("port", &port);
    assert_eq!(news(), ["-web.own.test. 10.0.0.9".to_owned(), format!("-{record}")]);

    let half = json!({"floating_network_id": id(&outside), "dns_name": "alone"});
    cloud.try_create("floatingip", half).refused(400, "BadRequest");
}
