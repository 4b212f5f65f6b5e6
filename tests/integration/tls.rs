//! TLS on every link, with certificates from `ovs-pki` and from `openssl`.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tokio::runtime::Runtime;

use crate::observability::metric;
use crate::support::*;

#[test]
fn our_listener_takes_up_a_new_certificate_and_outlives_a_broken_one() {
    let (live, old, new) = (Pki::new(), Pki::new(), Pki::new());
    live.replace_with(&old);
    let mut cloud = Cloud::configured(&format!(
        "[DEFAULT]\nuse_ssl = true\n[ssl]\n{}",
        live.options(["ca_file", "cert_file", "key_file"])
    ));
    assert!(cloud.server().log().contains("cert.pem expires on"));
    assert_eq!(
        [
            old.is_served(&cloud.url, true),
            old.is_served(&cloud.url, false),
            new.is_served(&cloud.url, true)
        ],
        [true, false, false]
    );

    fs::copy(new.path("cert.pem"), live.path("cert.pem")).unwrap();
    assert!(old.is_served(&cloud.url, true));
    cloud.server().await_log("is not that of the certificate");
    live.replace_with(&new);
    assert_eq!([old.is_served(&cloud.url, true), new.is_served(&cloud.url, true)], [false, true]);

    cloud.stop_server();
    fs::write(live.path("key.pem"), "").unwrap();
    let said = String::from_utf8(cloud.command("serve").output().unwrap().stderr).unwrap();
    assert!(said.contains("key.pem holds no unencrypted private key"), "{said}");
}

#[test]
fn the_expiry_metric_is_that_of_the_certificate_being_served() {
    let (live, new) = (Pki::lasting(10), Pki::lasting(100));
    let [certificate, key] =
        ["cert.pem", "key.pem"].map(|name| live.path(name).display().to_string());
    let cloud = Cloud::configured(&format!(
        "[DEFAULT]\nuse_ssl = true\n[ssl]\ncert_file = {certificate}\nkey_file = {key}"
    ));
    let expiry = || metric(&cloud, "certificate_expiry_timestamp_seconds");
    let old = expiry();
    fs::copy(new.path("cert.pem"), &certificate).unwrap();
    assert_eq!(expiry(), old);
    fs::copy(new.path("key.pem"), &key).unwrap();
    assert_eq!(((expiry() - old) / 86_400.0).round(), 90.0);
}

#[test]
fn keystone_and_nova_are_verified() {
    let (live, right, runtime, keystone) =
        (Pki::new(), Pki::new(), Runtime::new().unwrap(), Keystone::start());
    let (mut cloud, files) = (Cloud::stopped(""), live.options(["cafile", "certfile", "keyfile"]));
    let (identity, compute) =
        (right.front(&keystone.url, &runtime), right.front(&cloud.nova.url, &runtime));
    cloud.configure(&format!(
        "{}auth_url = {identity}\n{files}[nova]\nendpoint = {compute}\n{files}",
        keystone.options()
    ));
    cloud.start_server();
    let admin = keystone.client(&cloud, "admin@ops");
    admin.get("networks").refused(503, "ServiceUnavailable");
    cloud.server().await_log("certificate verify failed");

    live.replace_with(&right);
    let port = admin.server_port(&admin.network("10.0.0.0/24").0, HOST);
    admin.delete("port", &port);
    cloud.nova.expect(&port, &["vif-deleted"]);
}

#[test]
fn postgresql_is_verified() {
    let (live, postgres, port) = (Pki::new(), Postgres::start(), free_port());
    let serve_with = |pki: &Pki| {
        postgres.crash();
        for (from, to) in [
            ("ca.pem", "data/ca.pem"),
            ("cert.pem", "data/server.crt"),
            ("key.pem", "data/server.key"),
        ] {
            fs::copy(pki.path(from), postgres.path(to)).unwrap();
            postgres.own(&postgres.path(to));
        }
        postgres.revive();
    };
    postgres.configure(&format!(
        "ssl = on\nssl_ca_file = 'ca.pem'\nlisten_addresses = '127.0.0.1'\nport = {port}"
    ));
    fs::write(
        postgres.path("data/pg_hba.conf"),
        "hostssl all all 127.0.0.1/32 trust clientcert=verify-ca",
    )
    .unwrap();
    serve_with(&live);
    let files =
        live.options(["sslrootcert", "sslcert", "sslkey"]).replace(" = ", "=").replace('\n', "&");
    let cloud = Cloud::configured(&format!(
        "[database]\nconnection = postgresql://nucleon@localhost:{port}/postgres?{files}sslmode=verify-full"
    ));
    cloud.create("network", json!({}));

    let new = Pki::new();
    serve_with(&new);
    cloud.get("networks").refused(503, "ServiceUnavailable");
    live.replace_with(&new);
    assert_eq!(items(&cloud.list("network", "")).len(), 1);
}

fn ovs_pki(dir: &Path, line: &str) {
    output(
        Command::new("ovs-pki")
            .args(["--dir=pki", "--log=pki.log", "--batch"])
            .args(line.split(' '))
            .current_dir(dir),
    );
}

#[test]
fn ovn_is_reached_with_the_certificates_of_ovs_pki() {
    let mut cloud = Cloud::stopped("");
    let dir = cloud.path("");
    ["init", "req+sign central switch", "req+sign nucleon switch"]
        .iter()
        .for_each(|line| ovs_pki(&dir, line));
    output(
        Command::new("ovsdb-tool").args(["create", "secure.db", &schema("nb")]).current_dir(&dir),
    );
    let mut command = Command::new("ovsdb-server");
    command
        .env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin")
        .env("OVS_RUNDIR", &dir)
        .current_dir(&dir);
    command.args([
        "secure.db",
        "--remote=pssl:0:127.0.0.1",
        "--remote=punix:secure.sock",
        "-p",
        "central-privkey.pem",
        "-c",
        "central-cert.pem",
    ]);
    let mut central =
        Process::start(command.args(["-C", "pki/switchca/cacert.pem"]), &cloud.path("central.log"));
    let options = format!(
        "[ovn]\novn_nb_connection = ssl:127.0.0.1:{}\novn_nb_ca_cert = ca.pem\n\
         ovn_nb_certificate = nucleon-cert.pem\novn_nb_private_key = nucleon-privkey.pem\n",
        central.await_log("listening on port "),
    );
    fs::copy(dir.join("pki/controllerca/cacert.pem"), dir.join("ca.pem")).unwrap();
    cloud.configure(&options);
    cloud.start_server();
    cloud.server().await_log("its certificate is refused");
    cloud.create("network", json!({}));
    fs::copy(dir.join("pki/switchca/cacert.pem"), dir.join("ca.pem")).unwrap();
    eventually("the network is in OVN", || {
        Ovsdb::connect(&dir.join("secure.sock"), "OVN_Northbound").rows("Logical_Switch").len() == 1
    });

    cloud.configure(&(options + "ovn_nb_server_name = another"));
    cloud.restart_server();
    cloud.server().await_log("hostname mismatch");
}
