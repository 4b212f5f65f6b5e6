//! A site's options, as its clients and OVN see them.

use serde_json::{Value, json};

use crate::support::*;

fn provider(network: &Value) -> Value {
    json!([network["provider:network_type"], network["provider:segmentation_id"], network["mtu"]])
}

#[test]
fn a_network_gets_the_first_type_that_has_an_id_and_that_types_mtu() {
    let cloud = Cloud::configured(
        "[DEFAULT]\nglobal_physnet_mtu = 9000\n[ml2]\ntype_drivers = vxlan,vlan,geneve,flat\n\
         tenant_network_types = flat,vxlan,vlan\nexternal_network_type = geneve\n\
         physical_network_mtus = physnet1:1500\n[ml2_type_vxlan]\nvni_ranges = 1:1",
    );
    let next = |body| provider(&cloud.create("network", body));
    assert_eq!(next(json!({})), json!(["vxlan", 1, 8950]));
    assert_eq!(next(json!({"router:external": true})), json!(["geneve", 1, 8942]));
    cloud.try_create("network", json!({"mtu": 1501})).refused(400, "InvalidInput");
    assert_eq!(next(json!({})), json!(["vlan", 1000, 1500]));
    assert_eq!(next(json!({})), json!(["vlan", 1001, 1500]));
    cloud.try_create("network", json!({})).refused(409, "NoNetworkAvailable");

    let typed = |kind, id| json!({"provider:network_type": kind, "provider:segmentation_id": id});
    cloud.try_create("network", typed("vxlan", 1)).refused(409, "TunnelIdInUse");
    assert!(
        cloud
            .try_create("network", typed("local", 0))
            .refused(400, "InvalidInput")
            .contains("type_drivers")
    );
    cloud.create(
        "network_segment_range",
        json!({"network_type": "vxlan", "minimum": 7, "maximum": 7}),
    );
    assert_eq!(next(json!({})), json!(["vxlan", 7, 8950]));
}

#[test]
fn a_restart_with_new_options_changes_the_rows_that_exist() {
    let usual = "[DEFAULT]\ndns_domain = example.test.\n";
    let mut cloud = Cloud::configured(usual);
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    cloud.router(Some(&outside), &[&subnet]);
    cloud.floating_ip(
        &outside,
        &cloud.port(&network, json!({"dns_name": "web", "device_id": "server"})),
    );
    let metal = cloud.port(&network, json!({"binding:vnic_type": "baremetal"}));
    cloud.nbctl("set NB_Global . options:fdb_removal_limit=9");
    cloud.configure(&format!(
        "{usual}[ovs]\nigmp_snooping_enable = True\nigmp_flood = True\n\
         [ovn]\nlocalnet_learn_fdb = True\nstateless_nat_enabled = True\ndns_records_ovn_owned = True\n\
         broadcast_arps_to_all_routers = False\nha_failover_strategy = aggressive\n\
         disable_ovn_dhcp_for_baremetal_ports = True\n\
         ovn_dhcp4_global_options = ntp_server:192.0.2.1;192.0.2.2, domain_name:, mtu:900"
    ));
    cloud.restart_server();
    eventually("OVN has the options", || cloud.operate("sync check").0 == 0);

    let get = |table: &str, row: &str, column: &str| {
        cloud.nbctl(&format!("--if-exists get {table} {row} {column}"))
    };
    let switch = |key| get("Logical_Switch", id(&outside), &format!("other_config:{key}"));
    assert_eq!(
        [switch("mcast_snoop"), switch("broadcast-arps-to-all-routers")],
        ["\"true\"", "\"false\""]
    );
    let localnet = cloud.nbctl("--bare --columns=options find Logical_Switch_Port type=localnet");
    assert!(localnet.contains("localnet_learn_fdb=true mcast_flood=true"), "{localnet}");
    assert_eq!(
        cloud.nbctl("--bare --columns=options find NAT type=dnat_and_snat"),
        "stateless=true"
    );
    let dhcp = |key| get("DHCP_Options", id(&subnet), &format!("options:{key}"));
    assert_eq!(
        [dhcp("ntp_server"), dhcp("domain_name"), dhcp("mtu")],
        ["\"{192.0.2.1, 192.0.2.2}\"", "", "\"1442\""]
    );
    assert_eq!(get("Logical_Switch_Port", id(&metal), "dhcpv4_options"), "[]");
    let global = |key| get("NB_Global", ".", &format!("options:{key}"));
    assert_eq!([global("bfd-min-rx"), global("fdb_removal_limit")], ["\"500\"", "\"9\""]);
    // Only newer versions of OVN have the column, and the records must arrive either way.
    let dns = cloud.nbctl("list DNS");
    assert!(
        dns.contains("web.example.test") && dns.contains("options") == dns.contains("ovn-owned"),
        "{dns}"
    );
}

#[test]
fn lists_follow_the_sites_page_size_and_tolerance() {
    let cloud = Cloud::configured(
        "[DEFAULT]\npagination_max_limit = 2\nfilter_validation = false\nnetwork_link_prefix = https://api.example.test/net",
    );
    cloud.create_many("network", vec![json!({}); 3]);
    for (query, size) in [("", 2), ("limit=0", 2), ("limit=9&colour=blue", 2), ("limit=1", 1)] {
        let page = cloud.get(&format!("networks?{query}")).expect(200);
        assert_eq!(items(&page["networks"]).len(), size, "{query}");
        assert!(
            text(&page["networks_links"][0]["href"])
                .starts_with("https://api.example.test/net/v2.0/networks?")
        );
    }
    cloud.get("extensions/filter-validation").expect(404);
}

#[test]
fn the_null_quota_driver_enforces_nothing() {
    let cloud = Cloud::configured(
        "[quotas]\nquota_network = 0\nquota_driver = neutron.db.quota.driver_null.DbQuotaDriverNull",
    );
    cloud.create("network", json!({}));
}

#[test]
fn a_page_from_an_allowed_origin_may_call_the_api() {
    const ALLOW: &str = "access-control-allow-origin";
    let mut cloud = Cloud::configured(
        "[cors]\nallowed_origin = https://a.test, https://b.test\nexpose_headers = *",
    );
    let browser = cloud.with("origin", "https://b.test");
    let preflight =
        browser.with("access-control-request-method", "POST").send("OPTIONS", "networks", "");
    assert_eq!((preflight.status, preflight.header(ALLOW)), (200, Some("https://b.test")));
    assert!(preflight.header("access-control-allow-headers").unwrap().contains("x-auth-token"));
    assert_eq!(browser.get("networks/none").header(ALLOW), Some("https://b.test"));
    assert_eq!(cloud.with("origin", "https://c.test").get("networks").header(ALLOW), None);

    for (options, allowed) in [("[cors]\nallowed_origin = *", Some("*")), ("", None)] {
        cloud.configure(options);
        cloud.restart_server();
        assert_eq!(cloud.with("origin", "https://c.test").get("networks").header(ALLOW), allowed);
    }
}

#[test]
fn a_setting_that_is_not_supported_is_named_at_start_and_by_the_doctor() {
    let mut cloud = Cloud::configured(
        "[ml2]\nmechanism_drivers = ovn,sriovnicswitch\n[DEFAULT]\nrpc_workers = 4",
    );
    let warning = "options.conf:2: [ml2] mechanism_drivers = sriovnicswitch is not supported";
    let log = cloud.server().log();
    assert!(log.contains(warning) && !log.contains("rpc_workers"), "{log}");
    let (status, said) = cloud.operate("doctor");
    assert!(status == 1 && said.contains(warning), "{said}");

    let mut doctor = cloud.command("doctor");
    let said = doctor.env("OS_ML2__MECHANISM_DRIVERS", "macvtap").output().unwrap().stdout;
    let warning = "the variable OS_ML2__MECHANISM_DRIVERS: [ml2] mechanism_drivers = macvtap";
    assert!(String::from_utf8_lossy(&said).contains(warning));
}

#[test]
fn the_switch_of_a_segment_names_that_segments_physical_network() {
    let cloud = Cloud::configured(
        "[ovn]\nlogical_switch_per_vlan_segment = true\n\
         [ml2_type_vlan]\nnetwork_vlan_ranges = physnet1,physnet2",
    );
    let network = cloud.bare_network();
    for (name, cidr) in [("physnet1", "10.1.0.0/24"), ("physnet2", "10.2.0.0/24")] {
        let (segment, _) = cloud.segment(&network, name, 7, cidr);
        let switch = cloud.northbound().row("Logical_Switch", &format!("neutron-{}", id(&segment)));
        assert_eq!(switch["external_ids"]["neutron:provnet-physical-network"], name);
    }
}
