//! The remedy in an answer fits its case and its caller.

use std::process::Command;

use serde_json::{Value, json};

use super::{assert_blocked, ssh};
use crate::support::*;

fn remedy(answer: &Value) -> &str {
    text(&answer["blocked_by"]["remedy"])
}

/// Runs the commands of a remedy with the stock client, and returns them.
#[track_caller]
fn follow(client: &Client, answer: &Value) -> String {
    let commands = Vec::from_iter(remedy(answer).split('`').skip(1).step_by(2)).join("; ");
    let mut shell = Command::new("bash");
    output(shell.args(["-ec", &commands.replace("GROUP", "mine")]).envs(client.environment()));
    commands
}

#[test]
fn its_commands_use_names_and_work_for_the_caller() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [(admin, _), (ann, _), (reader, _)] =
        [("root", "ops", "admin"), ("ann", "red", "member"), ("bob", "red", "reader")]
            .map(|(name, project, role)| cloud.account(name, project, role));
    let shared = admin.create("security_group", json!({"name": "baseline"}));
    let grant = json!({"object_type": "security_group", "object_id": id(&shared), "action": "access_as_shared", "target_tenant": "*"});
    admin.create("rbac_policy", grant);
    ann.create("security_group", json!({"name": "mine"}));
    let (network, subnet) = ann.network("10.0.0.0/24");
    ann.router(Some(&admin.external_network()), &[&subnet]);
    let server = ann.port(&network, json!({"name": "web", "security_groups": [id(&shared)]}));
    cloud.bring_up(&admin, &server);
    let ask = |client: &Client, port: u16| {
        client.reach_from("198.51.100.7", merge(ssh(&server), json!({"port": port})))
    };

    assert_eq!(
        remedy(&ask(&reader, 22)),
        "Your roles do not let you give it a floating IP. Ask an administrator."
    );
    assert_eq!(follow(&ann, &ask(&ann, 22)), "openstack floating ip create --port web public");
    assert_blocked(&ask(&ann, 22), "security_group", &shared);
    assert!(follow(&ann, &ask(&ann, 22)).ends_with("--security-group GROUP web"));
    assert_eq!(ask(&ann, 22)["reachable"], true);
    assert!(remedy(&ask(&ann, 80)).ends_with("--remote-ip 198.51.100.7/32 mine`."));

    // A name that another port has too, or that a shell would act on, gives way to the id.
    ann.port(&network, json!({"name": "twin"}));
    for name in ["twin", "$(reboot)", "--help"] {
        ann.update("port", &server, json!({"name": name, "admin_state_up": false}));
        assert_eq!(
            remedy(&ask(&ann, 22)),
            format!("To enable it, run `openstack port set --enable {}`.", id(&server))
        );
    }
}

#[test]
fn it_knows_a_balancers_address_a_wrong_host_and_a_failed_binding() {
    let mut cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [(admin, _), (ann, _)] =
        [("root", "admin"), ("ann", "member")].map(|(name, role)| cloud.account(name, name, role));
    let (network, _) = ann.network("10.0.0.0/24");
    let [client, server, balancer] = ["client", "server", &format!("ovn-lb-vip-{NOBODY}")]
        .map(|name| ann.port(&network, json!({"name": name})));
    cloud.bring_up(&admin, &client);
    let answer = ann.reach(&client, ssh(&balancer));
    assert_blocked(&answer, "unknown", &balancer);
    assert!(remedy(&answer).contains(&format!("loadbalancer status show {NOBODY}")));

    let failed = admin.update("port", &server, json!({"binding:host_id": "elsewhere"}));
    let reason = text(&failed["nucleon:binding_failure"]);
    assert!(reason.starts_with("no chassis has the host name \"elsewhere\""), "{reason}");
    cloud.server().await_log(&format!("cannot bind port/{} \"server\": {reason}", id(&server)));
    assert!(admin.run_command("explain client server").1.contains(reason));
    let told =
        format!("{} {}", ann.show("port", &server), ann.run_command("explain client server").1);
    assert!(told.contains("could not be bound") && !told.contains("elsewhere"), "{told}");

    cloud.add_chassis("elsewhere", "elsewhere", "");
    eventually("it is bound", || {
        admin.update("port", &server, json!({}))["binding:vif_type"] == "ovs"
    });
    assert_eq!(admin.show("port", &server).get("nucleon:binding_failure"), None);
    cloud.plug(&server);
    let told = admin.run_command("explain 10.0.0.2 server").1;
    assert!(
        told.contains("bound to the host elsewhere")
            && told.contains("port set --host HOST server"),
        "{told}"
    );
    assert!(
        remedy(&ann.reach(&client, ssh(&server)))
            .ends_with("ask an administrator to bind the port there.")
    );
}
