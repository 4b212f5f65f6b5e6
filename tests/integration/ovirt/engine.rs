//! The engine's own requests, against a provider that is set up as engine-setup leaves one.

use std::process::Command;

use super::*;

/// Replays them over HTTP and HTTPS, with each kind of login, and with no Southbound database.
pub fn replay(lab: &Lab) {
    let (sso, pki) = (Sso::start(), Pki::new());
    fs::create_dir(lab.path("conf.d")).unwrap();
    let main = "[PROVIDER]\r\nneutron-port: 0\r\nkeystone-port: 0\r\n[OVN REMOTE]\r\novn-remote=tcp:127.0.0.1:1\r\n";
    fs::write(lab.path("main.conf"), main).unwrap();
    fs::write(
        lab.path("conf.d/90-nucleon.conf"),
        "[DEFAULT]\nbind_host = 127.0.0.1\n[database]\nconnection = sqlite:///site.db",
    )
    .unwrap();
    for is_secured in [false, true] {
        let files = pki.options(["ssl-cacert-file", "ssl-cert-file", "ssl-key-file"]);
        let setup = format!(
            "[OVN REMOTE]\novn-remote={}\n[SSL]\nhttps-enabled={is_secured}\n{files}{}",
            lab.link.remotes(),
            sso.options()
        );
        fs::write(lab.path("conf.d/10-setup-ovirt-provider-ovn.conf"), setup).unwrap();
        let arguments = "serve --ovirt --config-file main.conf --config-dir conf.d".split(' ');
        let mut server = Process::start(
            nucleon().args(arguments).current_dir(lab.path("")),
            &lab.path("site.log"),
        );
        let [identity, network] = ["identity service is at ", "listening on "]
            .map(|marker| server.await_log(marker).replace("127.0.0.1", "localhost"));
        server.await_log("this server writes to OVN");
        assert_eq!(network.starts_with("https"), is_secured);
        for version in ["v2.0", "v3"] {
            let mut replay = Command::new("python3");
            replay.arg(source("tests/ovirt/replay.py")).args([
                &format!("{identity}/{version}"),
                &network,
                "admin@internal",
                "secret",
            ]);
            let printed = output(replay.arg("--cacert").arg(pki.path("ca.pem")));
            assert!(printed.ends_with("42 passed, 0 failed"), "{printed}");
        }
        assert_eq!(server.log().contains("expires on"), is_secured);
        assert!(!server.log().contains("s3cr") && !server.log().contains("token-of"));
    }
}

#[test]
fn the_engines_requests_pass_on_an_empty_database() {
    replay(&Lab::stopped(None, &[], ""));
}

#[test]
fn the_engines_requests_pass_on_an_adopted_database() {
    replay(&estate(&[]));
}

#[test]
fn the_stock_client_works_with_either_login() {
    let mut lab = estate(&[]);
    lab.configure(&format!("{OPTIONS}[PROVIDER]\nprovider-host = 127.0.0.1\n"));
    start(&mut lab);
    let identity = lab.server().await_log("identity service is at ");
    let openstack = |version, line: &str| {
        let login = format!(
            "--os-auth-url {identity}/{version} --os-username admin --os-password x --os-project-name tenant"
        );
        output(
            Command::new("openstack")
                .args(login.split(' ').chain(line.split(' ')))
                .env("NO_PROXY", "127.0.0.1"),
        )
    };
    assert_eq!(openstack("v2.0", "port list --project tenant -f value -c ID").lines().count(), 22);
    assert_eq!(openstack("v3", "subnet show web-v4 -f value -c cidr"), "10.10.1.0/24");
    assert!(openstack("v3", "security group list -f value -c Name").contains("база"));
}
