//! The built-in identity service, and what it keeps apart.

use serde_json::json;

use crate::support::*;

const BUILTIN: &str = "[DEFAULT]\nauth_strategy = builtin";

#[test]
fn only_a_good_token_is_served() {
    let cloud = Cloud::configured(BUILTIN);
    cloud.get("/").expect(200);
    let refusal = cloud.get("extensions");
    assert_eq!(
        refusal.header("www-authenticate"),
        Some(&*format!("Keystone uri=\"{}/v3\"", cloud.url))
    );
    assert_has(&refusal.expect(401)["error"], json!({"code": 401, "title": "Unauthorized"}));

    cloud.account("ann", "red", "member");
    cloud.account("bob", "blue", "member");
    for (name, password, project) in
        [("ann", "wrong", "red"), ("nobody", "secret", "red"), ("ann", "secret", "blue")]
    {
        cloud.try_log_in(name, password, project).expect(401);
    }
    cloud.post("/v3/auth/tokens", json!({"auth": 7})).expect(400);
    let [ann, bob] = [("ann", "red"), ("bob", "blue")]
        .map(|(name, project)| cloud.try_log_in(name, "secret", project));
    assert_eq!(each(&ann.body["token"]["roles"], "name"), json!(["reader", "member"]));
    assert_eq!(ann.body["token"]["catalog"][1]["endpoints"][0]["url"], cloud.url);

    let [ann, bob] = [&ann, &bob]
        .map(|reply| Vec::from_iter(reply.header("x-subject-token").unwrap().split('.')));
    cloud.with("x-auth-token", &ann.join(".")).get("networks").expect(200);
    let unsigned = "eyJhbGciOiJub25lIn0";
    for forged in [[ann[0], bob[1], ann[2]], [unsigned, ann[1], ""], ["", "", ""]] {
        cloud.with("x-auth-token", &forged.join(".")).get("networks").expect(401);
    }
}

#[test]
fn a_token_expires() {
    let cloud = Cloud::configured(&format!("{BUILTIN}\n[token]\nexpiration = 1"));
    let (ann, _) = cloud.account("ann", "red", "member");
    eventually("the token is refused", || ann.get("networks").status == 401);
}

#[test]
fn a_token_survives_a_restart_and_ends_with_its_account() {
    let mut cloud = Cloud::configured(BUILTIN);
    let mut clients = ["ann", "bob", "eve"].map(|name| cloud.account(name, "red", "member").0);
    cloud.restart_server();
    for (client, command) in
        clients.iter_mut().zip(["passwd ann", "revoke bob --project red", "remove eve"])
    {
        client.url.clone_from(&cloud.url);
        client.get("networks").expect(200);
        assert!(cloud.user(command, "new one\r\n").status.success());
        eventually("the token is refused", || client.get("networks").status == 401);
    }
    cloud.try_log_in("ann", "new one", "red").expect(201);
}

#[test]
fn the_user_command_says_what_is_wrong_and_keeps_no_password() {
    let cloud = Cloud::configured(BUILTIN);
    let (_, project) = cloud.account("ann", "red", "admin");
    for (command, input, cause) in [
        ("add ann", "x", "already exists"),
        ("add bob", "", "a password has"),
        ("remove bob", "", "could not be found"),
    ] {
        let output = cloud.user(command, input);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
    assert_eq!(
        String::from_utf8(cloud.user("list", "").stdout).unwrap(),
        format!("ann\tred\t{project}\tadmin\n")
    );
    let stored = cloud.sql("SELECT document FROM records WHERE kind = 'user'");
    assert!(stored.contains("$argon2id$") && !stored.contains("secret"));
}

#[test]
fn a_project_sees_its_own_and_what_is_shared() {
    let cloud = Cloud::configured(BUILTIN);
    let [(admin, _), (ann, red), (bob, _)] =
        [("root", "ops", "admin"), ("ann", "red", "member"), ("bob", "blue", "member")]
            .map(|(a, b, c)| cloud.account(a, b, c));
    let shared = admin.create("network", json!({"name": "shared", "shared": true}));
    let (network, subnet) = ann.network("10.0.0.0/24");
    let port = ann.port(&shared, json!({}));
    assert_eq!(port["project_id"], red);
    assert!(
        port.get("binding:host_id").is_none() && network.get("provider:network_type").is_none()
    );

    assert_eq!(each(&bob.list("network", ""), "name"), json!(["shared"]));
    assert_eq!(
        [bob.list("subnet", ""), bob.list("port", ""), bob.list("agent", "")],
        [json!([]), json!([]), json!([])]
    );
    bob.try_show("subnet", &subnet).refused(404, "SubnetNotFound");
    bob.try_delete("port", &port).refused(404, "PortNotFound");
    bob.try_port(&network, json!({})).refused(404, "NetworkNotFound");
    bob.try_update("network", &shared, json!({"name": "mine"})).refused(403, "PolicyNotAuthorized");
    bob.try_create("network", json!({"project_id": red})).refused(400, "HTTPBadRequest");

    assert_eq!(each(&bob.get("/v3/projects").body["projects"], "name"), json!(["blue"]));
    bob.get(&format!("/v3/projects/{red}")).expect(404);
    assert_eq!(each(&admin.get("/v3/projects?name=red").body["projects"], "id"), json!([red]));
}

#[test]
fn noauth_warns_beyond_loopback() {
    let mut cloud = Cloud::start();
    assert!(!cloud.server().log().contains("noauth"));
    if Lab::is_possible() {
        // In a network namespace of its own, so that nothing outside can reach it.
        cloud.stop_server();
        cloud.configure("[DEFAULT]\nbind_host = 0.0.0.0");
        let serve = cloud.command("serve");
        let mut sealed = std::process::Command::new("unshare");
        sealed
            .arg("--net")
            .arg(serve.get_program())
            .args(serve.get_args())
            .current_dir(cloud.path(""));
        Process::start(&mut sealed, &cloud.path("sealed.log")).await_log("auth_strategy is noauth");
    }
}

#[test]
fn a_field_that_the_caller_may_not_read_affects_no_list() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let ((admin, _), (ann, red)) =
        (cloud.account("root", "ops", "admin"), cloud.account("ann", "red", "member"));
    let vlan = json!({"project_id": red, "provider:network_type": "vlan", "provider:physical_network": "physnet1"});
    let networks = [admin.create("network", vlan), ann.create("network", json!({}))];
    for host in ["rack4-hv7", HOST, "rack1-hv2"] {
        admin.port(&networks[1], json!({"project_id": red, "binding:host_id": host}));
    }
    let ids = |client: &Client, kind, query: &str| each(&client.list(kind, query), "id");
    for (kind, field, value) in [
        ("port", "binding:host_id", "rack4-hv7"),
        ("port", "binding:vif_type", "ovs"),
        ("network", "provider:network_type", "vlan"),
        ("network", "provider:physical_network", "physnet1"),
        ("network", "provider:segmentation_id", "1000"),
    ] {
        let (all, filter) = (ids(&ann, kind, ""), format!("{field}={value}"));
        assert_eq!(items(&ids(&admin, kind, &filter)).len(), 1, "{field}");
        assert_eq!(ids(&ann, kind, &filter), all, "{field}");
        for direction in ["asc", "desc"] {
            let sort = format!("sort_key={field}&sort_dir={direction}");
            assert_eq!(ids(&ann, kind, &sort), all, "{sort}");
            let rest = ids(&ann, kind, &format!("{sort}&limit=9&marker={}", text(&all[0])));
            assert_eq!(items(&rest), &items(&all)[1..], "{sort}");
        }
    }
}

#[test]
fn a_token_can_be_revoked_by_its_user_alone() {
    let mut cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [(ann, _), (bob, _)] = ["ann", "bob"].map(|name| cloud.account(name, name, "member"));
    let second = cloud.try_log_in("ann", "secret", "ann");
    let second = second.header("x-subject-token").unwrap();
    let revoke = |client: &Client| {
        client.with("x-subject-token", second).send("DELETE", "/v3/auth/tokens", "").status
    };
    assert_eq!([revoke(&bob), revoke(&ann), revoke(&ann)], [404, 204, 404]);
    cloud.restart_server();
    let status = |token| cloud.with("x-auth-token", token).get("networks").status;
    assert_eq!([status(second), status(ann.token().unwrap())], [401, 200]);
}
