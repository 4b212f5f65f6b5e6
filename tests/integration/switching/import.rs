//! What an import carries, what it reports, and what stops it.

use itertools::Itertools;
use serde_json::json;

use super::*;

/// The fields that are not compared. The first depend on the hosts, which the tests lack, and
/// docs/openstack.md lists the others among the differences from Neutron.
const UNCOMPARED: &str = "status availability_zones \
    standard_attr_id gw_port_id ha_vr_id distributed resource_request belongs_to_default_sg \
    min_prefixlen default_prefixlen max_prefixlen qos_network_policy_id parent_hostname";

/// Asserts that `ours` has each value that `theirs` has. Lists may be in any order.
#[track_caller]
fn assert_shows(place: &str, theirs: &Value, ours: &Value) {
    let in_order = |list: &'_ [Value]| {
        Vec::from_iter(
            list.iter().cloned().sorted_by_key(|it| (it["id"].to_string(), it.to_string())),
        )
    };
    match (theirs, ours) {
        (Value::Object(theirs), _) => {
            for (name, value) in
                theirs.iter().filter(|(name, _)| !UNCOMPARED.split(' ').contains(&name.as_str()))
            {
                assert_shows(&format!("{place}.{name}"), value, &ours[name]);
            }
        }
        (Value::Array(theirs), Value::Array(ours)) if theirs.len() == ours.len() => {
            in_order(theirs)
                .iter()
                .zip(in_order(ours))
                .for_each(|(theirs, ours)| assert_shows(place, theirs, &ours));
        }
        (Value::Null, _) if place.ends_with(".description") => assert_eq!(ours, ""),
        _ => assert_eq!(theirs, ours, "{place}"),
    }
}

#[test]
fn a_cloud_reads_the_same_after_an_import_and_keeps_its_rows() {
    let mut site = Site::new();
    let (tables, rows) = (site.neutrons_rows(), site.ovn_rows());
    let rehearsal: Value = serde_json::from_str(&output(site.command("import").args([
        "neutron",
        "--dry-run",
        "--json",
    ])))
    .unwrap();
    assert_has(&rehearsal, json!({"release": 29, "obstacles": []}));
    // The recorded cloud's chassis are not here, and nothing else about it is odd.
    for oddity in rehearsal["oddities"].as_array().unwrap() {
        assert_says(text(oddity), &["which is not a gateway for its network"]);
    }
    assert!(site.ovn_rows() == rows);

    site.succeed("import neutron");
    let adopted = site.ovn_rows();
    for key in
        rows.keys().filter(|(table, _)| table.starts_with("Logical_") || *table == "DHCP_Options")
    {
        assert_eq!(
            rows[key]["options"]["server_mac"], adopted[key]["options"]["server_mac"],
            "{key:?}"
        );
    }
    assert_says(&site.succeed("import neutron"), &["An earlier run has done this already"]);
    site.succeed("sync check");

    // A server with no Southbound database leaves statuses and revisions as they were.
    site.add_options(&format!(
        "[ovn]\novn_sb_connection = unix:{}",
        site.path("nowhere").display()
    ));
    site.start_server();
    for (kind, theirs) in &site.shown {
        let mut theirs = theirs.clone();
        let ours = site
            .get(&format!(
                "{}/{}",
                collection(kind),
                text(&theirs[if kind == "quota" { "project_id" } else { "id" }])
            ))
            .expect(200);
        let (is_gateway, members) =
            (theirs["device_owner"] == "network:router_gateway", theirs.as_object_mut().unwrap());
        members.retain(|name, _| match kind.as_str() {
            "port" => !(is_gateway && name.starts_with("binding:")),
            "router" => name != "qos_policy_id",
            "quota" => name != "project_id" && name != "tenant_id",
            _ => true,
        });
        assert_shows(kind, &theirs, &ours[kind]);
    }
    assert!(site.neutrons_rows() == tables, "Neutron's tables are only read");
}

#[test]
fn duplicates_orphans_and_missing_rows_are_reported_and_mended() {
    let site = Site::new();
    let [front, subnet, missing] = [("network", "front"), ("subnet", "front/4"), ("port", "db0")]
        .map(|(kind, name)| site.named(kind, name));
    let switch = format!("neutron-{}", id(&front));
    let second_dhcp = site.nbctl(&format!(
        "create DHCP_Options cidr=10.1.0.0/24 external_ids:subnet_id={}",
        id(&subnet)
    ));
    site.nbctl(&format!("lsp-add {switch} {NOBODY} -- set Logical_Switch_Port {NOBODY} external_ids:\"neutron:revision_number\"=3"));
    let second_switch = site.nbctl(&format!("create Logical_Switch name={switch}"));
    site.nbctl(&format!("lsp-del {}", id(&missing)));
    site.nbctl("lb-add octavia 10.1.0.9:80 10.1.0.10:80");
    site.sql(&format!(
        "UPDATE standardattributes SET created_at = NULL, updated_at = NULL, description = NULL;
         INSERT INTO ipallocations VALUES (NULL, '10.1.0.99', '{}', '{}')",
        id(&subnet),
        id(&front)
    ));

    let report = site.succeed("import neutron");
    assert_says(
        &report,
        &[
            &format!("a second DHCP_Options row for it, {second_dhcp}, which is removed"),
            &format!("a second Logical_Switch row for it, {second_switch}, which is removed"),
            &format!("\"{NOBODY}\": Neutron made it for nothing that is carried"),
            "\"10.1.0.99\" is allocated to no port",
        ],
    );
    let may_affect_traffic = report.split("no packet notices").next().unwrap();
    assert_says(may_affect_traffic, &[&format!("\"{}\" is added", id(&missing))]);
    let mut northbound = site.northbound();
    for (table, name, is_there) in [
        ("DHCP_Options", &*second_dhcp, false),
        ("Logical_Switch", &second_switch, false),
        ("Logical_Switch_Port", NOBODY, true),
        ("Logical_Switch_Port", id(&missing), true),
        ("Load_Balancer", "octavia", true),
    ] {
        assert_eq!(northbound.find(table, name).is_some(), is_there, "{table} {name}");
    }
    site.succeed("sync check");
}

#[test]
fn what_cannot_be_carried_stops_an_import_until_it_is_accepted_and_survives_an_export() {
    let mut site = Site::new();
    let (unreadable, router) = (site.named("port", "db2"), site.named("router", "edge"));
    site.sql(&format!(
        "UPDATE ml2_port_bindings SET vif_type = 'other_switch' WHERE port_id = '{}'",
        id(&unreadable)
    ));
    site.sql(&format!(
        "INSERT INTO meteringlabels (id, name) VALUES ('{NOBODY}', 'billing');
         CREATE TABLE site_notes (router_id CHAR(36)); INSERT INTO site_notes VALUES ('{}')",
        id(&router)
    ));
    site.add_options("[ml2]\nmechanism_drivers = ovn,sriovnicswitch");
    let accepts = ["metering", "site_notes", "damaged_resources", "mechanism_drivers"]
        .map(|name| format!("--accept {name}"));
    assert_says(&site.refuse("import neutron --dry-run"), &accepts.each_ref().map(String::as_str));
    assert_says(
        &site.refuse(&format!("import neutron {}", accepts[1..].join(" "))),
        &["--accept metering"],
    );

    site.succeed(&format!("import neutron {}", accepts.join(" ")));
    site.start_server();
    assert_eq!(site.try_show("port", &unreadable).status, 404);
    assert_eq!(site.switch_port(&unreadable)["name"], unreadable["id"]);
    let same_address = site
        .try_port(&site.named("network", "back"), json!({"fixed_ips": unreadable["fixed_ips"]}));
    assert_eq!(same_address.status, 409);
    site.stop_server();

    site.succeed("export neutron");
    let (port, address) = (id(&unreadable), text(&unreadable["fixed_ips"][0]["ip_address"]));
    for rows in [
        "meteringlabels".into(),
        "site_notes".into(),
        format!(
            "ports p JOIN standardattributes s ON s.id = standard_attr_id WHERE p.id = '{port}'"
        ),
        format!("ml2_port_bindings WHERE port_id = '{port}'"),
        format!("ipallocations WHERE port_id = '{port}' AND ip_address = '{address}'"),
        format!("ipamallocations WHERE ip_address = '{address}'"),
    ] {
        assert_eq!(site.sql(&format!("SELECT count(*) FROM {rows}")), "1", "{rows}");
    }
}

#[test]
fn bound_sriov_ports_are_carried_and_their_networks_group_gives_way_to_their_own() {
    let mut site = Site::new();
    let (ports, network) =
        (["db1", "db2"].map(|it| site.named("port", it)), site.named("network", "back"));
    let shared = format!("neutron-{}", id(&network));
    let group = site.nbctl(&format!("get HA_Chassis_Group {shared} _uuid"));
    for port in ports.iter().map(id) {
        site.nbctl(&format!(
            "set Logical_Switch_Port {port} type=external ha_chassis_group={}",
            group.trim()
        ));
        site.sql(&format!(
            "UPDATE ml2_port_bindings SET vif_type = 'hw_veb', vnic_type = 'direct', host = 'hv1' WHERE port_id = '{port}';
             INSERT INTO porttrusted VALUES ('{port}', 1)"
        ));
    }
    assert_says(&site.succeed("import neutron"), &["It stays bound"]);
    site.start_server();
    for port in &ports {
        site.await_status(port, "ACTIVE");
        assert_has(
            &site.show("port", port),
            json!({"binding:vif_type": "hw_veb", "trusted": true}),
        );
        assert_eq!(site.switch_port(port)["type"], "external");
    }
    assert!(site.northbound().find("HA_Chassis_Group", &shared).is_none());
    site.succeed("sync check");
    site.stop_server();
    site.succeed("export neutron");
    assert_eq!(site.sql("SELECT count(*) FROM porttrusted JOIN ml2_port_bindings USING (port_id) WHERE vif_type = 'hw_veb'"), "2");
}

#[test]
fn the_rehearsal_names_the_options_that_keep_an_older_releases_defaults() {
    let site = Site::new();
    let mut northbound = site.northbound();
    for port in northbound.rows("Logical_Router_Port") {
        site.nbctl(&format!(
            "remove Logical_Router_Port {} options gateway_mtu",
            text(&port["_uuid"])
        ));
    }
    for router in northbound.rows("Logical_Router") {
        site.nbctl(&format!(
            "set Logical_Router {} options:mac_binding_age_threshold=0",
            text(&router["_uuid"])
        ));
    }
    let settings = ["ovn_emit_need_to_frag = false", "mac_binding_age_threshold = 0"];
    assert_says(&site.succeed("import neutron --dry-run"), &settings);
    site.add_options(&format!("[ovn]\n{}", settings.join("\n")));
    let report = site.succeed("import neutron --dry-run");
    assert!(!report.contains("gateway_mtu") && !report.contains("mac_binding_age"), "{report}");
}

#[test]
fn the_rehearsal_names_each_vpn() {
    let site = Site::new();
    site.sql(&format!(
        "CREATE TABLE vpnservices (id CHAR(36) PRIMARY KEY, name TEXT, project_id TEXT);
         INSERT INTO vpnservices VALUES ('{NOBODY}', 'to-office', 'shop')"
    ));
    let named = format!("the VPN {NOBODY} \"to-office\" of project \"shop\" would not carry over");
    assert_says(&site.refuse("import neutron --dry-run"), &[&named, "--accept vpn"]);
    site.succeed("import neutron --dry-run --accept vpn");
}

#[test]
fn the_rehearsal_names_the_policy_rules_that_would_not_be_honoured() {
    let site = Site::new();
    let policy = |rules| fs::write(site.path("policy.yaml"), rules).unwrap();
    policy("create_network: rule:nonesuch\ncreate_vpnservice: role:admin\n");
    let report = site.refuse("import neutron --dry-run");
    assert_says(
        &report,
        &["nonesuch", "--accept policy", "\"create_vpnservice\" is about nothing"],
    );
    site.succeed("import neutron --dry-run --accept policy");
    policy("create_network: http://192.0.2.1/check\n");
    assert_says(
        &site.refuse("import neutron --accept policy"),
        &["No server would start", "policy.yaml"],
    );
}

#[test]
fn a_running_neutron_or_an_unknown_schema_stops_an_import() {
    let site = Site::new();
    site.sql(RENEW_HASH_RING);
    let mut maintenance = site.northbound();
    maintenance.call("lock", json!([MAINTENANCE_LOCK]));
    assert_says(
        &site.refuse("import neutron"),
        &["an API worker on \"control1\"", "a maintenance worker"],
    );
    site.succeed("import neutron --dry-run");

    site.sql("UPDATE alembic_version SET version_num = '0123456789ab' WHERE version_num <> '5c85685d616d'");
    assert_says(
        &site.refuse("import neutron --dry-run"),
        &["0123456789ab", "Neutron 24 (2024.1) to 29"],
    );
    assert!(site.tables().0.is_empty(), "no store has been made");
}
