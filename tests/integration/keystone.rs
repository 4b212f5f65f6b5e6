//! Tokens from Keystone, and our own login.

use serde_json::json;

use crate::support::*;

fn start(options: &str) -> (Keystone, Cloud) {
    let keystone = Keystone::start();
    let cloud = Cloud::configured(&(keystone.options() + options));
    (keystone, cloud)
}

#[test]
fn a_token_is_validated_once_and_no_header_stands_in_for_one() {
    let (keystone, cloud) = start("www_authenticate_uri = https://id.example.org");
    let refusal =
        cloud.with("x-roles", "admin").with("x-identity-status", "Confirmed").get("networks");
    assert_eq!(
        refusal.header("www-authenticate"),
        Some(r#"Keystone uri="https://id.example.org""#)
    );
    assert_eq!(refusal.expect(401)["error"]["title"], "Unauthorized");

    let ann =
        keystone.client(&cloud, "member@red").with("x-roles", "admin").with("x-project-id", "blue");
    in_parallel(100, |_| ann.get("networks").expect(200));
    assert_eq!(keystone.ledger().validations, 1);
    assert_eq!(ann.create("network", json!({}))["project_id"], "red");
    ann.try_create("network", json!({"shared": true})).refused(403, "PolicyNotAuthorized");
    cloud.with("x-auth-token", "forged").get("networks").expect(401);
    cloud.post("/v3/auth/tokens", json!({})).expect(404);
}

#[test]
fn a_revoked_token_ends_with_its_place_in_the_cache() {
    let (keystone, cloud) = start("token_cache_time = 1");
    let ann = keystone.client(&cloud, "member@red");
    ann.get("networks").expect(200);
    keystone.revoke("member@red");
    eventually("the token is refused", || ann.get("networks").status == 401);
}

#[test]
fn without_keystone_known_tokens_work_and_new_ones_get_503() {
    let (keystone, mut cloud) = start("");
    let [known, new] = ["member@red", "member@blue"].map(|who| keystone.client(&cloud, who));
    known.get("networks").expect(200);
    keystone.ledger().is_down = true;
    known.get("networks").expect(200);
    new.get("networks").refused(503, "ServiceUnavailable");

    // It comes back with our own token revoked.
    keystone.ledger().logins += 1;
    keystone.ledger().is_down = false;
    new.get("networks").expect(200);
    let log = cloud.server().log();
    assert!(!log.contains("pa$word") && !log.contains("member@") && !log.contains("own-"), "{log}");
}

#[test]
fn a_wrong_password_of_ours_is_a_503_that_the_log_explains() {
    let (keystone, mut cloud) = start("password = wrong");
    keystone.client(&cloud, "member@red").get("networks").refused(503, "ServiceUnavailable");
    cloud.server().await_log("Keystone answers our own login with 401");
}

#[test]
fn a_service_token_admits_an_expired_user_token_and_adds_no_role() {
    let (keystone, cloud) = start("");
    keystone.issue("old", "member", "red", json!({"expires_at": "2001-01-01T00:00:00.000000Z"}));
    keystone.issue("nova", "service", "service", json!({}));
    let (old, ann) = (cloud.with("x-auth-token", "old"), keystone.client(&cloud, "member@red"));
    old.get("networks").expect(401);
    let relayed = old.with("x-service-token", "nova");
    let port =
        relayed.port(&relayed.network("10.0.0.0/24").0, json!({"device_owner": "compute:nova"}));
    old.get("networks").expect(401);
    for bad in ["forged", "member@red"] {
        ann.with("x-service-token", bad).get("networks").expect(401);
    }
    relayed
        .try_update("port", &port, json!({"binding:host_id": HOST}))
        .refused(403, "PolicyNotAuthorized");
    ann.try_delete("port", &port).refused(403, "PolicyNotAuthorized");
    relayed.delete("port", &port);
}

#[test]
fn access_rules_confine_an_application_credential() {
    let (keystone, cloud) = start("");
    let rule = |service, path| json!({"service": service, "method": "GET", "path": path});
    let rules = [
        rule("network", "/v2.0/networks"),
        rule("network", "/v2.0/ports/*"),
        rule("compute", "/**"),
    ];
    keystone.issue(
        "app",
        "member",
        "red",
        json!({"application_credential": {"access_rules": rules}}),
    );
    keystone.issue("nova", "service", "service", json!({}));
    let app = cloud.with("x-auth-token", "app");
    let statuses =
        ["networks?name=a", "ports/1", "ports/1/tags", "subnets"].map(|path| app.get(path).status);
    assert_eq!(statuses, [200, 404, 401, 401]);
    app.try_create("network", json!({})).expect(401);
    app.with("x-service-token", "nova").create("network", json!({}));
}

#[test]
fn an_administrator_of_a_domain_is_not_the_clouds() {
    let (keystone, cloud) = start("");
    let network = keystone.client(&cloud, "member@red").create("network", json!({}));
    keystone.issue("domain", "admin", "", json!({"project": null, "domain": {"id": "d"}}));
    cloud
        .with("x-auth-token", "domain")
        .try_delete("network", &network)
        .refused(404, "NetworkNotFound");
}

#[test]
fn nova_is_found_in_the_catalog_even_if_it_joins_later() {
    let keystone = Keystone::start();
    let mut cloud =
        Cloud::configured(&format!("{}endpoint =\nregion_name = two", keystone.account("nova")));
    cloud.nova.answer(|_, headers| {
        if headers["x-auth-token"].to_str().unwrap().starts_with("own-") { 200 } else { 401 }
    });
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.delete("port", &port);
    cloud.server().await_log("the catalog has no public endpoint for compute");

    let endpoint = |interface, region, url: &str| json!({"interface": interface, "region_id": region, "url": url});
    let wrong = format!("{}/wrong", cloud.nova.url);
    let endpoints = [
        endpoint("public", "one", &wrong),
        endpoint("admin", "two", &wrong),
        endpoint("public", "two", &cloud.nova.url),
    ];
    keystone.ledger().catalog.push(json!({"type": "compute", "endpoints": endpoints}));
    cloud.nova.expect(&port, &["vif-deleted"]);
}
