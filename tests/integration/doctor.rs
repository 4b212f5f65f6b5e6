//! `nucleon doctor` names the cause of each common fault, and `nucleon sync` shows the differences.

use serde_json::{Value, json};

use crate::support::*;

/// Asserts that one check finds fault, names the cause, and says what to do.
#[track_caller]
fn assert_finds(cloud: &Cloud, check: &str, level: &str, [cause, advice]: [&str; 2]) {
    let (status, printed) = cloud.operate("doctor --json");
    let report: Value = serde_json::from_str(&printed).unwrap();
    let is_it = |it: &Value| {
        (&it["check"], &it["level"]) == (&json!(check), &json!(level))
            && text(&it["message"]).contains(cause)
            && text(&it["advice"]).contains(advice)
    };
    assert!(items(&report["findings"]).iter().any(is_it), "{report:#}");
    assert_eq!(status, if report["level"] == "failure" { 2 } else { 1 });
    assert!(!printed.contains("hunter2"));
}

#[test]
fn it_passes_a_sound_cloud_and_changes_nothing() {
    let cloud = Cloud::start();
    cloud.network("10.0.0.0/24");
    let (commits, (status, printed)) = (cloud.commits(), cloud.operate("doctor"));
    let checks =
        Vec::from_iter(printed.lines().map(|line| line.split_whitespace().nth(1).unwrap()));
    let expected = "configuration policy certificates store northbound southbound features northd rows lock agents nova";
    assert_eq!((status, &*checks.join(" "), cloud.commits()), (0, expected, commits), "{printed}");
}

#[test]
fn it_names_mistakes_in_the_files() {
    let (cloud, pki) = (Cloud::stopped(""), Pki::new());
    let (southbound, other) = (cloud.socket("sb.sock"), Pki::new());
    let tls = |key: &Pki| {
        let [certificate, key] =
            [pki.path("cert.pem"), key.path("key.pem")].map(|it| it.display().to_string());
        format!("[DEFAULT]\nuse_ssl = true\n[ssl]\ncert_file = {certificate}\nkey_file = {key}")
    };
    let postgres = format!(
        "[database]\nconnection = postgresql://u:hunter2@/db?host={}",
        cloud.path("").display()
    );
    #[rustfmt::skip]
    let cases = [
        ("[DEFAULT]\nbind_port = many", "configuration", "failure", ["options.conf:2", "Correct"]),
        ("[ovn]\ndns_server = 192.0.2.53", "configuration", "warning", ["did you mean [ovn] dns_servers", "no effect"]),
        ("[database]\nconnection = mysql+pymysql://u:hunter2@/neutron?unix_socket=nothing.sock", "store", "failure", ["cannot open", "MariaDB or MySQL runs"]),
        ("[DEFAULT]\nbind_host = 0.0.0.0", "configuration", "warning", ["administrator", "authentication"]),
        ("[database]\nconnection = sqlite:///no/such/folder/db", "store", "failure", ["no/such/folder", "folder must exist"]),
        (&postgres, "store", "failure", ["cannot open", "PostgreSQL runs"]),
        ("[ovn]\novn_nb_connection = unix:nothing.sock", "northbound", "failure", ["nothing.sock", "ovn_nb_connection"]),
        (&format!("[ovn]\novn_nb_connection = unix:{}", southbound.display()), "northbound", "failure", ["OVN_Northbound", "swapped"]),
        (&tls(&pki), "certificates", "warning", ["cert.pem expires", "Replace"]),
        (&tls(&other), "certificates", "failure", ["key.pem", "belong together"]),
        ("", "lock", "warning", ["no server is writing", "nucleon serve"]),
    ];
    for (options, check, level, words) in cases {
        cloud.configure(options);
        assert_finds(&cloud, check, level, words);
    }
}

#[test]
fn it_names_faults_of_keystone_and_nova() {
    let (keystone, cloud) = (Keystone::start(), Cloud::start());
    cloud.configure(&keystone.options().replace("pa$word", "hunter2"));
    assert_finds(&cloud, "keystone", "failure", ["401", "password"]);
    cloud.configure(&format!(
        "[ironic]\nenable_notifications = true\nauth_type = none\nendpoint_override = http://127.0.0.1:{}",
        free_port()
    ));
    assert_finds(&cloud, "ironic", "failure", ["Ironic", "[ironic]"]);
    cloud.configure("");
    for (status, advice) in [(403, "roles"), (404, "/v2.1")] {
        cloud.nova.answer(move |_, _| status);
        assert_finds(&cloud, "nova", "failure", [&status.to_string(), advice]);
    }
}

#[test]
fn it_names_faults_of_ovn_and_the_hosts() {
    let mut lab = Lab::stopped(None, &[], "[DEFAULT]\nagent_down_time = 3");
    let mut neutron = lab.northbound();
    neutron.call("lock", json!(["neutron_ovn_event_lock"]));
    assert_finds(&lab, "lock", "failure", ["another program", "neutron-server"]);
    assert_finds(&lab, "agents", "warning", ["no host", "ovn-remote"]);
    drop(neutron);

    lab.start_server();
    lab.add_chassis("one", "one.example.org", "");
    lab.server_port(&lab.external_network(), "one");
    assert_finds(&lab, "agents", "warning", ["host name \"one\"", "external_ids:hostname"]);
    assert_finds(&lab, "agents", "warning", ["\"physnet1\"", "ovn-bridge-mappings"]);
    eventually("the host is dead", || {
        lab.sql("SELECT document FROM records WHERE kind = 'agent'").contains(r#""alive":false"#)
    });
    assert_finds(
        &lab,
        "agents",
        "warning",
        ["do not answer on \"one.example.org\"", "agent delete"],
    );
    lab.run("stop northd");
    assert_finds(&lab, "northd", "failure", ["no ovn-northd", "Start ovn-northd"]);
}

#[test]
fn it_names_an_ovn_that_is_too_old() {
    let mut cloud = Cloud::stopped("");
    cloud.remove_from_schema("nb", &["NAT.gateway_port"]);
    assert_finds(&cloud, "features", "failure", ["gateway_port", "Upgrade OVN"]);
    cloud.start_server();
    eventually("the service stops", || cloud.get("networks").status == 503);
    cloud.remove_from_schema("nb", &["NAT.external_mac"]);
    assert_finds(&cloud, "northbound", "failure", ["external_mac", "Upgrade OVN"]);
}

#[test]
fn sync_check_shows_what_differs_and_mends_nothing() {
    let mut cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let [lost, altered] = [(); 2].map(|()| cloud.port(&network, json!({})));
    assert_eq!(cloud.operate("sync check").0, 0);
    cloud.stop_server();
    cloud.nbctl(&format!("lsp-del {} -- lsp-set-enabled {} disabled", id(&lost), id(&altered)));
    let (status, printed) = cloud.operate("sync check");
    let line = |port| {
        printed.lines().find(|line| line.contains(id(port))).unwrap_or_default().to_lowercase()
    };
    assert!(
        status == 1 && line(&lost).contains("add") && line(&altered).contains("enabled"),
        "{printed}"
    );
    assert_eq!(cloud.operate("sync check").0, 1);
    cloud.start_server();
    eventually("it is mended", || cloud.operate("sync check --json").0 == 0);
}
