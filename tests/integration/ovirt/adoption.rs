//! Taking over a database that ovirt-provider-ovn wrote.

use rustix::process::Signal;
use serde_json::json;

use super::*;

/// Asserts that the API lists what ovirt-provider-ovn did.
#[track_caller]
pub fn assert_whole(cloud: &Cloud) {
    let same = "id name tenant_id mtu port_security_enabled provider:network_type provider:physical_network \
        provider:segmentation_id cidr network_id gateway_ip dns_nameservers ipv6_address_mode fixed_ips device_id \
        device_owner external_gateway_info direction ethertype protocol security_group_id remote_ip_prefix remote_group_id";
    for kind in ["network", "subnet", "port", "router", "security_group", "security_group_rule"] {
        let (ours, mut theirs) = (cloud.list(kind, ""), listed(kind));
        theirs.retain(|item| item["name"] != "localnet_port");
        assert_eq!(each(&ours, "id"), each(&theirs.clone().into(), "id"));
        for (ours, theirs) in items(&ours).iter().zip(&theirs) {
            for field in same.split(' ').filter(|field| !theirs[field].is_null()) {
                assert_eq!(ours[field], theirs[field], "{field} of {theirs}");
            }
            assert!(
                theirs["mac_address"] == "router" || ours["mac_address"] == theirs["mac_address"]
            );
        }
    }
}

fn saved_copy(cloud: &Cloud) -> std::path::PathBuf {
    let mut files = fs::read_dir(cloud.path("")).unwrap().map(|entry| entry.unwrap().path());
    files
        .find(|file| {
            file.to_string_lossy().contains("ovnnb-before-nucleon")
                && file.extension().unwrap() == "db"
        })
        .unwrap()
}

/// Puts back the Northbound database as it was before the adoption.
fn put_back(lab: &Lab) {
    lab.run("stop nb");
    fs::copy(saved_copy(lab), lab.socket("nb.db")).unwrap();
    lab.run("start nb");
}

#[test]
fn an_estate_keeps_its_ids_its_addresses_and_its_flows() {
    let mut lab = estate(&[]);
    let (found, before) = (rows(&lab), flows(&lab));
    let printed = report(&lab);
    assert!(printed.starts_with("Found 9 networks, 6 subnets, 22 ports, 2 routers, 4 security groups, 17 security group rules."), "{printed}");
    assert_eq!(rows(&lab), found);
    assert!(!lab.path("nucleon.db").exists());

    start(&mut lab);
    assert_whole(&lab);
    assert_eq!(difference(&before, &flows(&lab)), [""; 0]);
    let adopted = rows(&lab);
    for field in ["_uuid", "name"] {
        assert_eq!(each(&adopted.clone().into(), field), each(&found.clone().into(), field));
    }
    assert!(adopted.iter().all(|row| !row["addresses"].to_string().contains("dynamic")));
    let unmarked =
        Vec::from_iter(adopted.iter().filter(|row| row["external_ids"]["nucleon:owner"].is_null()));
    assert!(unmarked.len() == 3 && unmarked.iter().all(|row| found.contains(row)), "{unmarked:?}");

    let writes = lab.link.writes().len();
    lab.restart_server();
    lab.delete(
        "subnetpool",
        &lab.create("subnetpool", json!({"name": "barrier", "prefixes": ["10.0.0.0/8"]})),
    );
    assert_eq!((rows(&lab), lab.link.writes().len()), (adopted, writes));

    lab.stop_server();
    put_back(&lab);
    assert_eq!(rows(&lab), found);
    lab.start_server();
    assert!(
        lab.get("networks")
            .refused(503, "ServiceUnavailable")
            .contains("only a new store can adopt them")
    );
}

#[test]
fn adopted_resources_change_and_go_as_any_other() {
    let mut lab = estate(&[]);
    assert!(String::from_utf8_lossy(&import(&lab, &[]).stdout).contains("Adopted."));
    assert!(String::from_utf8_lossy(&import(&lab, &[]).stderr).contains("already adopted"));
    start(&mut lab);
    let (web, default) = (named("security_group", "web"), named("security_group", "Default"));
    let row = lab.switch_port(&nic(4))["_uuid"].take();
    assert_eq!(items(&lab.show("port", &nic(4))["security_groups"]).len(), 2);
    // The engine sets the groups to its profile's, which never named the default one.
    lab.update("port", &nic(4), json!({"security_groups": [id(&web)]}));
    assert!(items(&lab.northbound().row("Port_Group", id(&default))["ports"]).contains(&row));

    let port = lab.port(&named("network", "web"), json!({}));
    assert_eq!(addresses(&port), json!(["10.10.1.3"]));
    assert!(
        items(&lab.northbound().row("Port_Group", "DropAll")["ports"]).contains(&json!(id(&port)))
    );
    let rule = lab.rule(&web, json!({"remote_group_id": id(&default)}));
    let name = lab.northbound().row("Port_Group", id(&web))["name"].take();
    assert_eq!(
        lab.northbound().row("ACL", id(&rule))["match"],
        format!("outport == @{} && ip4 && ip4.src == $Default_ip4", text(&name))
    );

    let before = rows(&lab);
    lab.nbctl(&format!(
        "lsp-del {} -- lr-del edge -- set ACL {} action=drop",
        id(&nic(1)),
        id(&listed("security_group_rule")[0])
    ));
    eventually("the rows are back", || {
        each(&rows(&lab).into(), "_uuid") == each(&before.clone().into(), "_uuid")
    });
    assert_eq!(
        lab.northbound().row("ACL", id(&listed("security_group_rule")[0]))["action"],
        "allow-related"
    );

    for router in listed("router") {
        lab.update("router", &router, json!({"routes": [], "external_gateway_info": null}));
        for port in items(&lab.list("port", &format!("device_id={}", id(&router)))) {
            lab.interface("remove", &router, json!({"port_id": id(port)})).expect(200);
        }
    }
    for kind in ["router", "port", "network", "security_group"] {
        items(&lab.list(kind, "")).iter().for_each(|item| lab.delete(kind, item));
    }
    // DropAll with its two ACLs, and the hand-made switch with its port and ACL.
    assert_eq!(rows(&lab).len(), 6);
}

#[test]
fn nothing_is_served_until_all_is_in() {
    let mut lab = estate(&[]);
    let (found, before) = (rows(&lab), flows(&lab));
    let refuses = |lab: &Lab| {
        lab.get("networks").refused(503, "ServiceUnavailable");
        lab.try_create("network", json!({})).refused(503, "ServiceUnavailable");
    };
    lab.link.cut();
    lab.start_server();
    refuses(&lab);
    lab.kill_server();

    lab.link.mend();
    lab.configure(&format!("{OPTIONS}[DEFAULT]\nstate_path = absent"));
    lab.start_server();
    lab.server().await_log("cannot be saved");
    refuses(&lab);
    assert_eq!(rows(&lab), found);
    fs::create_dir(lab.path("absent")).unwrap();
    eventually("the API is open", || lab.get("networks").status == 200);
    assert_eq!(difference(&before, &flows(&lab)), [""; 0]);
}

#[test]
fn a_kill_at_any_step_is_harmless() {
    let mut lab = estate(&[]);
    let (found, before) = (rows(&lab), flows(&lab));
    let mut first = Process::start(&mut lab.command("serve"), &lab.path("first.log"));
    first.await_log("saved the Northbound database");
    first.end(Signal::KILL);
    let now = rows(&lab);
    assert!(now == found || now.iter().filter(|row| found.contains(row)).count() == 3);

    // What a kill leaves after the rows are marked, and then what it leaves just before that.
    for is_marked in [true, false] {
        start(&mut lab);
        assert_whole(&lab);
        lab.kill_server();
        lab.edit_store(r#"UPDATE records SET document = replace(document, '"is_adopted":true', '"is_adopted":false') WHERE kind = 'estate'"#);
        if !is_marked {
            put_back(&lab);
        }
    }
    assert_eq!(difference(&before, &flows(&lab)), [""; 0]);
    // The old provider may have gone on meanwhile.
    lab.nbctl(&format!("lsp-del {}", id(&nic(1))));
    start(&mut lab);
    lab.try_show("port", &nic(1)).expect(404);
    assert_eq!(items(&lab.list("port", "")).len(), 21);
}

#[test]
fn a_lost_store_gives_no_empty_list() {
    let mut lab = estate(&[]);
    start(&mut lab);
    lab.stop_server();
    let adopted = rows(&lab);
    lab.configure(&format!("{OPTIONS}[database]\nconnection = sqlite:///new.db"));
    for _ in ["with the stamp", "without"] {
        lab.start_server();
        assert!(lab.get("networks").refused(503, "ServiceUnavailable").contains("another store"));
        lab.stop_server();
        lab.nbctl(r#"remove NB_Global . external_ids "nucleon:stamp""#);
    }
    assert_eq!(rows(&lab), adopted);
}

#[test]
fn a_restore_without_the_store_or_ovn_gives_no_empty_list() {
    let mut lab = Lab::stopped(None, &[], OPTIONS);
    let copy = lab.path("ovnnb-before-nucleon-0a1b2c3d.db");
    fs::copy(source("tests/ovirt/estate/ovnnb.db"), &copy).unwrap();
    lab.start_server();
    eventually("it says why", || lab.get("networks").body.to_string().contains("another store"));
    lab.get("networks").refused(503, "ServiceUnavailable");
    fs::remove_file(copy).unwrap();
    eventually("it begins anew", || lab.get("networks").status == 200);
}

#[test]
fn doctor_asks_for_the_file_that_keeps_the_old_provider_from_starting() {
    let mut cloud = site("");
    assert!(cloud.operate("doctor").1.contains("the engine would remove every network"));
    let guard = fs::read_to_string(source("deploy/ovirt/99-nucleon-serves-this-site.conf"));
    cloud.configure(&format!("{OPTIONS}{}", guard.unwrap()));
    assert!(!cloud.operate("doctor").1.contains("the engine would remove"));
    // The site's own choice of plugin still holds.
    cloud.restart_server();
    cloud.get("networks").expect(200);
}
