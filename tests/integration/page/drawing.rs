//! What the page draws, and how that is searched.

use serde_json::{Value, json};

use super::node;
use super::site::Site;
use crate::support::*;

const MARKUP: &str = r#""><img src=x onerror="window.hacked=1"><script>window.hacked=1</script>"#;
const DESKTOP: [u32; 2] = [1280, 800];
const PHONE: [u32; 2] = [390, 844];

/// Checks that the picture fits each screen without scrolling sideways, and takes screenshots.
fn assert_fits(browser: &Browser, name: &str) {
    for (size, scheme) in itertools::iproduct!([PHONE, DESKTOP], ["dark", "light"]) {
        browser.emulate(size, scheme);
        let least = size[0] * 2 / 5;
        browser.until(&format!(
            "all('#picture')[0].offsetWidth > {least} && all('html, #canvas').every((it) => it.scrollWidth <= it.clientWidth)"
        ));
        browser.screenshot(&format!("{name}-{}-{scheme}", size[0]));
    }
    let is_inside = "all('.network').every((it) => it.scrollHeight === it.clientHeight)";
    assert_eq!(browser.value(is_inside), true);
}

#[test]
fn it_draws_a_project_live_and_explains_the_way_to_a_port() {
    let site = Site::start("");
    let (admin, shop) = (&site.admin, site.member("shop"));
    let outside = admin.external_network();
    let tiers = [("web", "10.0.0.0/24"), ("app", "10.1.0.0/24"), ("data", "10.2.0.0/24")]
        .map(|(name, cidr)| shop.named_network(name, cidr));
    let router = shop.router(Some(&outside), &tiers.each_ref().map(|tier| &tier.1));
    shop.update("router", &router, json!({"name": "edge"}));
    let group = shop.create("security_group", json!({"name": "database"}));
    let port = |tier: usize, name: &str| shop.port(&tiers[tier].0, json!({"name": name}));
    let web = port(0, "web-1");
    let db = shop.port(&tiers[2].0, json!({"name": "db-1", "security_groups": [id(&group)]}));
    let others = [port(0, "web-2"), port(0, "web-3"), port(2, "db-2")];
    let workers = Vec::from_iter((1..=30).map(|number| port(1, &format!("worker-{number}"))));
    let running = Vec::from_iter([&web].into_iter().chain(&others).chain(&workers[..26]));
    in_parallel(running.len(), |at| site.bring_up(admin, running[at]));
    let [floating, _] = [&web, &Value::Null].map(|port| shop.floating_ip(&outside, port));

    let browser = site.open_as(&shop);
    browser.await_text(
        ".router",
        text(&router["external_gateway_info"]["external_fixed_ips"][0]["ip_address"]),
    );
    let counts = "['.network', '.router', '.link', '.port', '.floating', '.public'].map((it) => all(`#picture ${it}`).length)";
    assert_eq!(browser.value(counts), json!([4, 1, 4, 37, 2, 1]));
    browser.click(&node(&web));
    browser.click(&node(&db));
    browser.await_text("#answer", "not bound to any host");
    site.bring_up(admin, &db);
    browser.until(&format!("all(\"{}\")[0].dataset.status === 'ACTIVE'", node(&db)));
    browser.click("option:nth-child(2)");
    browser.await_text("#answer", "allows tcp port 22 from 10.0.0.2");
    assert_eq!(
        browser.value("[all('.blocks').map((it) => it.dataset.id), all('.link.on-path').length]"),
        json!([[id(&db)], 2])
    );
    assert_fits(&browser, "small");
    shop.rule(&group, json!({"protocol": "tcp"}));
    browser.await_text(".verdict", "Reachable");

    for (kind, resource) in
        [("port", &db), ("network", &tiers[2].0), ("router", &router), ("security_group", &group)]
    {
        shop.update(kind, resource, json!({"name": MARKUP}));
    }
    let markup = json!(MARKUP);
    browser.until(&format!(
        "all('#answer li').filter((it) => it.innerText.includes({markup})).length === 4"
    ));
    browser.until(&format!(
        "all('#picture [title]').filter((it) => it.title.includes({markup})).length === 3"
    ));
    assert_eq!(browser.value("[window.hacked, all('img, body script').length]"), json!([null, 0]));
    shop.delete("port", &db);
    browser.until("all('#picture .port').length === 36 && all('.verdict').length === 0");

    browser.fill("[name=source]", "198.51.100.7");
    browser.click(&node(&floating));
    browser.await_text("#answer", "of port web-1 allows tcp port 22 from 198.51.100.7");
    browser.fill("[name=source]", "10.0.0.3");
    browser.fill("[name=destination]", "198.51.100.7");
    browser.await_text("#answer", "port web-2 sends");
    assert_eq!(browser.text(".verdict"), "Nothing in sight blocks it");
    let own = format!(
        "performance.getEntriesByType('resource').every((it) => it.name.startsWith('{}/'))",
        site.url
    );
    assert_eq!((browser.value(&own), browser.errors()), (json!(true), vec![]));
}

#[test]
fn two_thousand_ports_on_thirty_networks_fit_and_can_be_searched_by_keyboard() {
    let site = Site::start("");
    let admin = &site.admin;
    // OVN would only take the cores from the browser.
    site.link.cut();
    let outside = admin.external_network();
    let networks = Vec::from_iter((0..30).map(|number| {
        let name = format!("payments-production-zone-{number}-backend-network");
        admin.named_network(&name, &format!("10.{number}.0.0/24"))
    }));
    for (name, own) in [("edge-east", &networks[..24]), ("edge-west", &networks[24..])] {
        let router = admin.router(Some(&outside), &Vec::from_iter(own.iter().map(|it| &it.1)));
        admin.update("router", &router, json!({"name": name}));
    }
    // The port with the longer name has the lower address.
    let port = |number: usize| json!({"network_id": id(&networks[number % 30].0), "name": format!("worker-{number}")});
    let ports = admin.create_many("port", (0..2000).rev().map(port));
    ports[..5].iter().for_each(|port| _ = admin.floating_ip(&outside, port));
    let browser = site.open_as(admin);
    browser.until("all('#picture .port').length === 2005");
    assert_fits(&browser, "large");
    let names = "all('.heading b').map((it) => it.scrollWidth <= it.clientWidth && it.textContent)";
    assert_eq!(browser.value(&format!("new Set({names}.filter(Boolean)).size")), 31);
    assert!(browser.text(".heading b").contains("payments…zone-29"));
    assert_eq!(browser.value("all('.port[tabindex=\"0\"]').length"), 31);
    browser.click("#zoom-fit");
    browser.until("all('#picture')[0].style.zoom > 0.35 && all('#canvas')[0].scrollHeight <= all('#canvas')[0].clientHeight");
    browser.screenshot("large-fit");
    browser.click("#zoom-reset");

    let wanted = &ports[1999 - 29];
    browser.press(&["/", "worker-29"]);
    browser.await_text("#count", "11 matches");
    assert!(browser.text("#matches b").starts_with("worker-29\nworker-290\n"));
    browser.screenshot("large-search");
    for key in [&wanted["mac_address"], &wanted["id"], &addresses(wanted)[0]] {
        browser.fill("#search input", &text(key).to_uppercase());
        assert_eq!(browser.text("#matches li:first-child b"), "worker-29");
    }
    browser.press(&[Browser::ENTER, Browser::ENTER, Browser::HOME, Browser::RIGHT, " "]);
    browser.await_text(".verdict", "Blocked");
    let ends = "all('.end input').map((it) => it.value)";
    assert_eq!(browser.value(ends), json!(["worker-29", "worker-1949"]));
    browser.press(&[Browser::ESCAPE]);
    browser.until("all('[aria-pressed=true]').length === 0");
    browser.fill("#search input", "nothing");
    browser.await_text("#count", "No matches");
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn the_api_reference_has_a_filter_and_sends_its_examples() {
    let cloud = Cloud::start();
    let browser = Browser::open(&format!("{}/docs/", cloud.url));
    browser.until("all('.operation-filter-input').length");
    browser.fill(".operation-filter-input", "address-scopes");
    browser.until("all('.opblock-tag').length === 1");
    for button in [".opblock-post .opblock-summary-control", ".try-out__btn", ".execute"] {
        browser.until(&format!("all('{button}').length"));
        browser.click(button);
    }
    browser.await_text(".live-responses-table .response-col_status", "201");
    let own = cloud.create("network", json!({}))["project_id"].take();
    assert_has(
        &cloud.list("address_scope", "")[0],
        json!({"name": "corporate", "project_id": own}),
    );
}
