//! The topology page, in a real browser.

use serde_json::{Value, json};

use crate::support::*;

const MARKUP: &str = r#""><img src=x onerror="window.hacked=1"><script>window.hacked=1</script>"#;

fn node(resource: &Value) -> String {
    format!("[data-id='{}']", id(resource))
}

fn log_in(browser: &Browser, user: &str, password: &str) {
    browser.until("document.activeElement.name === 'user'");
    browser.value("all('#login')[0].reset()");
    browser.press(&[user, Browser::TAB, password, Browser::ENTER]);
}

#[test]
fn it_draws_a_project_live_and_explains_the_way_between_two_ports() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let (admin, _) = cloud.account("admin", "admin", "admin");
    let outside = admin.external_network();
    let tiers = [("web", "10.0.0.0/24"), ("app", "10.1.0.0/24"), ("data", "10.2.0.0/24")].map(
        |(name, cidr)| {
            let network = admin.create("network", json!({"name": name}));
            (admin.subnet(&network, cidr, json!({})), network)
        },
    );
    let router = admin.router(Some(&outside), &tiers.each_ref().map(|tier| &tier.0));
    admin.update("router", &router, json!({"name": "edge"}));
    let group = admin.create("security_group", json!({"name": "database"}));
    let port = |tier: usize, name: &str| admin.port(&tiers[tier].1, json!({"name": name}));
    let (web, db) = (
        port(0, "web-1"),
        admin.port(&tiers[2].1, json!({"name": "db-1", "security_groups": [id(&group)]})),
    );
    let others = [port(0, "web-2"), port(0, "web-3"), port(2, "db-2")];
    let workers = Vec::from_iter((1..=30).map(|number| port(1, &format!("worker-{number}"))));
    [&web]
        .into_iter()
        .chain(&others)
        .chain(&workers[..26])
        .for_each(|it| cloud.bring_up(&admin, it));

    let browser = Browser::open(&format!("{}/ui", cloud.url));
    log_in(&browser, "admin", "wrong");
    browser.await_text("#refusal", "authentication");
    log_in(&browser, "admin", "secret");
    browser.await_text("#agents", HOST);
    browser.await_text("#ovn", "Up to date");
    assert_eq!(
        browser.value("['.network', '.router', '.link', '.port'].map((it) => all(it).length)"),
        json!([4, 1, 4, 35])
    );
    browser.click(&node(&web));
    browser.click(&node(&db));
    browser.await_text("#answer", "not bound to any host");
    cloud.bring_up(&admin, &db);
    browser.until(&format!("all(\"{}\")[0].dataset.status === 'ACTIVE'", node(&db)));
    browser.click("option:nth-child(2)");
    browser.await_text("#answer", "allows tcp port 22 from 10.0.0.2");
    assert_eq!(
        browser.value("[all('.blocks').map((it) => it.dataset.id), all('.link.on-path').length]"),
        json!([[id(&db)], 2])
    );
    browser.screenshot("topology");
    admin.rule(&group, json!({"protocol": "tcp"}));
    browser.await_text(".verdict", "Reachable");

    for (kind, resource) in
        [("port", &db), ("network", &tiers[2].1), ("router", &router), ("security_group", &group)]
    {
        admin.update(kind, resource, json!({"name": MARKUP}));
    }
    browser.until(&format!(
        "all('#answer li').filter((it) => it.innerText.includes({})).length === 4",
        json!(MARKUP)
    ));
    browser.until(&format!(
        "all('.port, .heading b, .router b').filter((it) => it.textContent === {}).length === 3",
        json!(MARKUP)
    ));
    browser.screenshot("markup");
    assert_eq!(browser.value("[window.hacked, all('img, body script').length]"), json!([null, 0]));
    admin.delete("port", &db);
    browser.until("all('.port').length === 34 && all('.verdict').length === 0");
    let own = format!(
        "performance.getEntriesByType('resource').every((it) => it.name.startsWith('{}/'))",
        cloud.url
    );
    assert_eq!((browser.value(&own), browser.errors()), (json!(true), vec![]));

    cloud.account("ann", "ann", "member");
    browser.click("#leave");
    log_in(&browser, "ann", "secret");
    browser.await_text("#picture", "no networks yet");
    assert_eq!(browser.value("all('#operator')[0].hidden && all('#scope')[0].hidden"), true);
}

#[test]
fn two_thousand_ports_can_be_searched_and_chosen_by_keyboard() {
    let mut cloud = Cloud::configured(NO_QUOTAS);
    let networks = ["10.0.0.0/21", "10.1.0.0/21"].map(|cidr| cloud.network(cidr));
    cloud.router(None, &networks.each_ref().map(|it| &it.1));
    // OVN would only take the cores from the browser.
    cloud.link.cut();
    for (number, (network, _)) in networks.iter().enumerate() {
        let ports = (0..1000)
            .map(|at| json!({"network_id": id(network), "name": format!("p{number}-{at:03}")}));
        cloud.create_many("port", ports);
    }
    let browser = Browser::open(&format!("{}/ui/", cloud.url));
    browser.until("all('.port').length === 2000");
    let is_inside = "all('.network').every((it) => it.scrollHeight === it.clientHeight)";
    assert_eq!(
        browser.value(&format!("[all('.port[tabindex=\"0\"]').length, {is_inside}]")),
        json!([2, true])
    );

    browser.click("#search input");
    browser.press(&["p1-500", Browser::ENTER]);
    assert_eq!(browser.value("all('.port:not(.unmatched)').length"), 1);
    browser.press(&[Browser::RIGHT, Browser::ENTER, Browser::DOWN, Browser::END, " "]);
    browser.await_text("#source", "p1-501");
    browser.await_text("#destination", "p1-999");
    browser.await_text(".verdict", "Blocked");
    browser.press(&[Browser::ESCAPE]);
    browser.until("all('[aria-pressed=true]').length === 0");
    browser.click("#search input");
    browser.press(&[Browser::ESCAPE]);
    browser.screenshot("large");

    let first = cloud.list("port", "name=p0-000")[0].take();
    browser.value(&format!("void (window.kept = all(\"{}\")[0])", node(&first)));
    cloud.update("port", &first, json!({"name": "renamed"}));
    browser.until("window.kept.isConnected && window.kept.textContent === 'renamed'");
    cloud.stop_server();
    browser.until("all('#state')[0].innerText !== 'Live'");
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn it_logs_in_through_keystone() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&keystone.options());
    cloud.start_server();
    let log_in = |password| {
        let identity = json!({"methods": ["password"], "password": {"user": {"name": "ann", "password": password}}});
        cloud.post("/ui/login", json!({"auth": {"identity": identity}}))
    };
    assert_eq!(log_in("pa$word").header("x-subject-token"), Some("own-1"));
    let statuses = [(); 11].map(|()| log_in("guess").status);
    assert_eq!((statuses[9], statuses[10]), (401, 429));
    cloud.get("/ui/session").expect(401);
    let session = keystone.client(&cloud, "member@red").get("/ui/session").expect(200);
    assert_eq!(session, json!({"project_id": "red", "ovn": null}));
    assert!(
        cloud
            .get("/ui/")
            .header("content-security-policy")
            .unwrap()
            .starts_with("default-src 'none'")
    );
}
