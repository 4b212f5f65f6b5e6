//! Behind a reverse proxy.

use serde_json::json;

use crate::support::*;

const TRUSTING: &str = "[oslo_middleware]\nenable_proxy_headers_parsing = true\n";

fn next_page(client: &Client) -> String {
    let links = client.get("networks?limit=1").expect(200)["networks_links"].take();
    text(&links[0]["href"]).split_once("/v2.0/").unwrap().0.into()
}

#[test]
fn links_lead_back_through_the_proxy_only_if_its_headers_are_trusted() {
    let mut cloud = Cloud::configured(TRUSTING);
    cloud.create("network", json!({}));
    let behind_tls = |cloud: &Cloud| cloud.with("x-forwarded-proto", "https");
    assert_eq!(next_page(&behind_tls(&cloud)), cloud.url.replace("http:", "https:"));
    let moved = behind_tls(&cloud).with("x-forwarded-host", "api.example.org, inner.example.org");
    assert_eq!(
        next_page(&moved.with("x-forwarded-prefix", "/networking/")),
        "https://api.example.org/networking"
    );
    let standard = cloud
        .with("forwarded", r#"for="[2001:db8::1]:4711";Proto=HTTPS;host="api.example.org:9696""#);
    assert_eq!(next_page(&standard), "https://api.example.org:9696");
    let nonsense = cloud.with("x-forwarded-proto", "javascript").with("x-forwarded-host", "a/b");
    assert_eq!(next_page(&nonsense.with("x-forwarded-prefix", "/a?b")), cloud.url);

    cloud.configure("");
    cloud.restart_server();
    assert_eq!(next_page(&behind_tls(&cloud)), cloud.url);
}

#[test]
fn failed_logins_count_against_the_address_that_the_proxy_saw() {
    let cloud = Cloud::configured(&format!("{TRUSTING}[DEFAULT]\nauth_strategy = builtin"));
    cloud.account("ann", "red", "member");
    let log_in = |from: &str, password| {
        cloud.with("x-forwarded-for", from).try_log_in("ann", password, "red").status
    };
    // A client can write what it likes before the proxy's own entry.
    (0..10).for_each(|n| assert_eq!(log_in(&format!("198.51.100.{n}, 192.0.2.1"), "guess"), 401));
    assert_eq!([log_in("192.0.2.1", "secret"), log_in("192.0.2.2", "secret")], [429, 201]);
}
