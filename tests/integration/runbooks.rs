//! The commands of `docs/runbooks.md` print what the page says.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// Stands in for a login to a host of the lab, which has no service manager.
const SSH: &str = r#"ssh() {
    if [[ ${*:2} == "systemctl stop ovn-controller" ]]; then "$LAB" stop "$FOLDER" "$1"; else "$LAB" exec "$FOLDER" "$@"; fi
}"#;

#[test]
fn each_runbook_does_what_it_says() {
    let Some(mut lab) = Lab::start(&["hv1 --gateway", "hv2 --gateway", "hv3"], "") else { return };
    let outside = lab.external_network();
    let (network, subnet) = lab.network("10.0.0.0/24");
    let routers = [lab.router(Some(&outside), &[&subnet]), lab.router(Some(&outside), &[])];
    let web = lab.port(&network, json!({"name": "web", "binding:host_id": "hv3.example.org"}));
    lab.run(&format!("plug hv3 {} {} web", id(&web), text(&web["mac_address"])));
    lab.configure("[DEFAULT]\nauth_strategy = builtin");
    lab.restart_server();
    let [(admin, _), (demo, _)] =
        [("root", "admin"), ("demo", "member")].map(|(name, role)| lab.account(name, name, role));
    demo.subnet(&demo.create("network", json!({"name": "demo-net"})), "10.0.0.0/24", json!({}));
    eventually("each gateway has a router", || {
        each(&admin.get("gateway-chassis").body["gateway_chassis"], "active_routers")
            == json!([1, 1])
    });

    // Either router can be the one on hv1, which the runbook calls `edge`.
    let is_on_hv1 = |router: &&Value| {
        let agents = admin.get(&format!("routers/{}/l3-agents", id(router))).body["agents"].take();
        agents
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["host"] == "hv1" && it["ha_state"] == "active")
    };
    admin.update("router", routers.iter().find(is_on_hv1).unwrap(), json!({"name": "edge"}));

    let binaries = Path::new(env!("CARGO_BIN_EXE_nucleon")).parent().unwrap();
    let page = std::fs::read_to_string(source("docs/runbooks.md")).unwrap();
    let runbooks = Vec::from_iter(page.split("\n## ").skip(1));
    assert_eq!(runbooks.len(), 4);
    for runbook in runbooks {
        let (commands, expected) = examples(runbook);
        let mut shell = Command::new("timeout");
        shell.args(["120", "bash", "-ec", &format!("PATH=$BINARIES:$PATH\n{SSH}\n{commands}")]);
        shell.envs(admin.environment()).env("BINARIES", binaries).env("FOLDER", lab.folder());
        assert_prints(&output(shell.env("LAB", source("tests/lab/ovn-lab.sh"))), &expected);
    }
}
