//! The five auth plugins.

use serde_json::json;

use super::*;

struct Provider {
    cloud: Cloud,
    identity: Client,
    sso: Sso,
}

impl Provider {
    fn start(plugin: &str, options: &str) -> Self {
        let sso = Sso::start();
        let mut cloud =
            site(&format!("auth-plugin = auth.plugins.{plugin}\n{}{options}", sso.options()));
        Self {
            identity: Client::new(&cloud.server().await_log("identity service is at ")),
            cloud,
            sso,
        }
    }

    fn log_in(&self, user: &str, password: &str) -> Reply {
        self.identity.post(
            "tokens",
            json!({"auth": {"passwordCredentials": {"username": user, "password": password}}}),
        )
    }

    fn list(&self, token: &str) -> u16 {
        self.cloud.with("x-auth-token", token).get("networks").status
    }

    /// The statuses of a user's login, and of a list with a token that they got from the engine.
    fn try_user(&self, user: &str) -> [u16; 2] {
        [self.log_in(user, "secret").status, self.list(&format!("token-of-{user}"))]
    }
}

#[test]
fn the_static_plugins_give_one_token_to_anyone() {
    for (plugin, with_none, with_another) in
        [("NoAuthPlugin", 200, 200), ("MagicTokenPlugin", 401, 403)]
    {
        let provider = Provider::start(&format!("static_token:{plugin}"), "");
        let token =
            provider.log_in("anyone", "anything").expect(200)["access"]["token"]["id"].take();
        assert_eq!(token, "00000000000000000000000000000001");
        let statuses = (
            provider.list(text(&token)),
            provider.cloud.get("networks").status,
            provider.list("other"),
        );
        assert_eq!(statuses, (200, with_none, with_another));
    }
}

#[test]
fn a_name_may_hold_two_at_signs_and_a_mismatch_names_the_setting() {
    let mut provider = Provider::start(
        "ovirt:AuthorizationByUserName",
        "ovirt-admin-user-name=admin@ovirt@internalsso",
    );
    assert_eq!(provider.try_user("admin@ovirt@internalsso"), [200, 200]);
    assert_eq!(provider.try_user("admin@internal"), [403, 403]);
    let logged = provider.cloud.server().await_log("\"admin@internal\" is not admitted");
    assert!(logged.contains("ovirt-admin-user-name"), "{logged}");
    assert_eq!(
        [
            provider.list("expired"),
            provider.list("token-of-inactive"),
            provider.cloud.get("networks").status
        ],
        [401; 3]
    );
    provider
        .identity
        .post("tokens", json!({"auth": {"token": {"id": "token-of-admin@ovirt@internalsso"}}}))
        .expect(200);
    provider.identity.post("tokens", json!({"auth": []})).expect(400);
}

#[test]
fn groups_and_roles_admit_their_members_only() {
    for plugin in ["ovirt:AuthorizationByGroup", "ovirt:AuthorizationByRole"] {
        let provider = Provider::start(plugin, "");
        assert_eq!(provider.try_user("netadmin@internal"), [200, 200], "{plugin}");
        assert_eq!(provider.try_user("netadmin@ovirt@internal"), [200, 200], "{plugin}");
        assert_eq!(provider.try_user("guest@internal"), [403, 403], "{plugin}");
    }
}

#[test]
fn a_wrong_password_is_tried_once() {
    let provider = Provider::start("ovirt:AuthorizationByUserName", "");
    assert_eq!(provider.log_in("admin@internal", "wrong").expect(401)["error"]["code"], 401);
    assert_eq!(provider.sso.logins(), 1);
}

#[test]
fn an_sso_outage_is_never_a_401() {
    let mut provider = Provider::start("ovirt:AuthorizationByUserName", "ovirt-auth-timeout=1.5");
    for (fault, status) in [
        (
            (400, json!({"error": "server_error", "error_description": "The database is away."})),
            502,
        ),
        ((400, json!({"error_code": "unauthorized_client", "error": "Invalid client."})), 502),
        ((401, json!("A proxy wants a password.")), 502),
        ((503, Value::Null), 502),
        ((200, json!([])), 502),
        ((0, Value::Null), 504),
    ] {
        provider.sso.fail(Some(fault.clone()));
        assert_eq!(provider.try_user("admin@internal"), [status; 2], "{fault:?}");
    }
    provider.sso.fail(None);
    assert_eq!(provider.try_user("admin@internal"), [200; 2]);
    provider.sso = Sso::start();
    assert_eq!(provider.try_user("admin@internal"), [502; 2]);
}

#[test]
fn the_catalog_and_the_tenant_are_as_configured() {
    let options = "[PROVIDER]\nprovider-host=engine.test\nopenstack-tenant-name=\"site\"\n[AUTH]\nauth-token-timeout=0";
    let provider = Provider::start("static_token:NoAuthPlugin", options);
    let access = provider.log_in("a", "b").expect(200)["access"].take();
    assert_eq!(access["token"]["expires"], Value::Null);
    let url = format!("{}/", provider.cloud.url.replace("127.0.0.1", "engine.test"));
    assert_has(
        &access["serviceCatalog"][0]["endpoints"][0],
        json!({"publicURL": url, "region": "RegionOne"}),
    );
    assert_eq!(
        each(&provider.identity.get("tenants").expect(200)["tenants"], "name"),
        json!(["\"site\""])
    );
}
