//! Handing a site back to ovirt-provider-ovn. The import reads rows as that provider does, so it
//! serves as the reader here.

use serde_json::json;

use super::*;

const KINDS: [&str; 6] =
    ["network", "subnet", "port", "router", "security_group", "security_group_rule"];

/// Adds one of everything that ovirt-provider-ovn has, and returns a port of the new network.
pub fn extend(cloud: &Cloud) -> Value {
    let network = cloud.create("network", json!({"name": "later", "mtu": 1400}));
    let settings = json!({"gateway_ip": "10.20.0.1", "name": "v4", "dns_nameservers": ["192.0.2.53"],
        "allocation_pools": [{"start": "10.20.0.10", "end": "10.20.0.200"}]});
    let subnet = cloud.subnet(&network, "10.20.0.0/24", settings);
    let vlan = json!({"name": "vlan", "provider:network_type": "vlan",
        "provider:physical_network": "datacenter", "provider:segmentation_id": 77});
    let vlan = cloud.create("network", vlan);
    let v6 = json!({"network_id": id(&vlan), "cidr": "2001:db8:7::/64", "ip_version": 6,
        "gateway_ip": "2001:db8:7::1", "ipv6_address_mode": "dhcpv6-stateless"});
    cloud.create("subnet", v6);
    let gateway = json!({"network_id": id(&vlan), "enable_snat": false});
    let new = cloud.create("router", json!({"name": "later", "external_gateway_info": gateway}));
    let of_estate = items(&cloud.list("router", "name=edge")).first().cloned();
    cloud
        .interface("add", &of_estate.unwrap_or(new), json!({"subnet_id": id(&subnet)}))
        .expect(200);
    let group = cloud.create("security_group", json!({"name": "DropAll", "description": "mine"}));
    cloud.rule(
        &group,
        json!({"protocol": "tcp", "port_range_min": 80, "port_range_max": 90,
        "remote_group_id": id(&group), "description": "web"}),
    );
    cloud.rule(&group, json!({"protocol": "icmp", "remote_ip_prefix": "10.0.0.0/8"}));
    cloud.port(
        &network,
        json!({"name": "nic9", "device_owner": "oVirt", "security_groups": [id(&group)]}),
    )
}

/// What clients read of each resource, but for what ovirt-provider-ovn does not keep.
fn listings(cloud: &Cloud) -> Vec<Value> {
    let mut all = KINDS.map(|kind| items(&cloud.list(kind, "")).to_vec()).concat();
    let default = cloud.list("security_group", "name=Default")[0]["id"].take();
    for item in &mut all {
        // The import reports the group that a port is in without having asked for it.
        if let Some(groups) = item.get_mut("security_groups").and_then(Value::as_array_mut) {
            groups.retain(|group| *group != default);
        }
        for field in ["created_at", "updated_at", "revision_number", "security_group_rules"] {
            item[field] = Value::Null;
        }
        // A gateway's port has no project when it is new, and the one tenant's when it is adopted.
        (item["project_id"], item["tenant_id"]) = Default::default();
    }
    all
}

#[test]
fn a_site_is_handed_back_with_every_change() {
    for mut lab in [estate(&[]), Lab::stopped(None, &[], OPTIONS)] {
        start(&mut lab);
        let port = extend(&lab);
        let before = listings(&lab);
        assert!(lab.operate("export ovirt --dry-run").1.contains("can be handed back"));
        assert_eq!(lab.operate("export ovirt").0, 1, "a server is running");
        lab.stop_server();
        let uuids = each(&rows(&lab).into(), "_uuid");
        let (status, printed) = lab.operate("export ovirt");
        assert!(status == 0 && printed.contains("are now ovirt-provider-ovn's"), "{printed}");
        assert!(lab.operate("export ovirt").1.contains("nothing to do"));

        let exported = Value::from(rows(&lab));
        assert_eq!(each(&exported, "_uuid"), uuids);
        for text in ["nucleon:", "neutron:", "lrp-", "pg_"] {
            assert!(!exported.to_string().contains(text), "{text} in {exported}");
        }
        let switch = lab.northbound().row("Logical_Switch", text(&port["network_id"]));
        assert_eq!(switch["other_config"]["subnet"], "10.20.0.0/24");
        let excluded = "10.20.0.2..10.20.0.9 10.20.0.201..10.20.0.254";
        assert_eq!(switch["other_config"]["exclude_ips"], excluded);
        lab.start_server();
        assert!(lab.get("networks").refused(503, "ServiceUnavailable").contains("a new store"));
        lab.stop_server();

        lab.configure(&format!("{OPTIONS}[database]\nconnection = sqlite:///new.db"));
        start(&mut lab);
        let after = listings(&lab);
        assert_eq!(after.len(), before.len());
        after.iter().zip(&before).for_each(|(after, before)| assert_eq!(after, before));
    }
}

#[test]
fn what_the_old_provider_lacks_is_listed_and_nothing_changes() {
    let mut lab = estate(&[]);
    start(&mut lab);
    let (edge, uplink) = (named("router", "edge"), named("network", "uplink-vlan120"));
    let gateway = json!({"network_id": id(&uplink), "enable_snat": true});
    lab.update("router", &edge, json!({"external_gateway_info": gateway}));
    let floating = lab.floating_ip(&uplink, &nic(4));
    lab.update("port", &nic(1), json!({"allowed_address_pairs": []}));
    let second = json!({"network_id": id(&uplink), "cidr": "10.30.0.0/24", "ip_version": 4});
    lab.create("subnet", second);
    lab.stop_server();
    lab.nbctl(&format!("lsp-del {}", id(&nic(7))));
    let before = rows(&lab);
    let (status, printed) = lab.operate("export ovirt");
    for reason in [
        format!("router {} \"edge\" has SNAT", id(&edge)),
        format!("{} is of a kind that ovirt-provider-ovn lacks", id(&floating)),
        "has port security that checks IP addresses".into(),
        "\"uplink-vlan120\" has several subnets".into(),
        "OVN lacks some of the store's changes".into(),
    ] {
        assert!(printed.contains(&reason), "{reason} in {printed}");
    }
    assert_eq!((status, rows(&lab)), (1, before));
}
