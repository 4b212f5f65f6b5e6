//! Logging in and out, and choosing a project.

use serde_json::json;

use super::site::Site;
use crate::support::*;

#[test]
fn each_user_of_a_tab_logs_in_once_and_leaves_nothing_behind() {
    let site = Site::start("");
    let [ann, bob] = ["ann", "bob"].map(|name| site.member(name));
    ann.named_network("payroll", "10.0.0.0/24");
    let browser = Browser::open(&site.page());
    site.admin.type_login(&browser, "wrong");
    browser.press(&[Browser::ENTER]);
    browser.await_text("#refusal", "the password or the project is wrong");
    for (token, refusal) in [("пароль", "not a token"), ("made-up", "not valid")] {
        browser.fill("[name=token]", token);
        browser.press(&[Browser::ENTER]);
        browser.await_text("#refusal", refusal);
    }
    site.admin.type_login(&browser, "secret");
    browser.double_click("#login button");
    browser.await_text("#notice", "no networks yet");
    let logins = "performance.getEntriesByType('resource').filter((it) => it.name.endsWith('/login')).length";
    assert_eq!(browser.value(logins), 2);
    assert_eq!(browser.text("#who"), format!("{0} in {0}", site.admin.name));

    browser.fill("#scope input", &ann.name[..ann.name.len() - 1]);
    browser.until(&format!("all('#projects option').some((it) => it.value === '{}')", ann.name));
    browser.press(&[Browser::ENTER]);
    browser.await_text("#notice", "There is no project");
    browser.fill("#scope input", &ann.name);
    browser.press(&[Browser::ENTER]);
    browser.await_text(".network", "payroll");
    assert_eq!(browser.value("location.search"), format!("?project_id={}", ann.project_id));
    browser.fill("[name=source]", "198.51.100.7");
    browser.fill("#search input", "payroll");

    let token = browser.value("sessionStorage.getItem('nucleon-token')");
    let left = site.with("x-auth-token", text(&token));
    left.get("networks").expect(200);
    browser.click("#leave");
    eventually("the token is revoked", || left.get("networks").status == 401);
    site.admin.get("networks").expect(200);
    bob.log_in(&browser);
    browser.await_text("#notice", "no networks yet");
    let remains =
        "[location.search, ...all('#search input, .end input').map((it) => it.value)].join('')";
    assert_eq!(browser.value(remains), "");
    assert_eq!(browser.value("all('#operator')[0].hidden && all('#scope')[0].hidden"), true);
    bob.get("/ui/projects").expect(403);
    assert_eq!(browser.errors(), [""; 0]);
}

/// A browser has six connections to a server, for all its tabs.
#[test]
fn a_seventh_window_is_served_too() {
    let site = Site::start("");
    let browser = site.open_as(&site.admin);
    for _ in 0..6 {
        browser.await_text("#state", "Live");
        browser.open_window(&site.page());
        site.admin.log_in(&browser);
    }
    site.admin.named_network("late", "10.0.0.0/24");
    browser.await_text(".network", "late");
}

#[test]
fn logins_through_keystone_are_limited_and_a_logout_revokes_the_token() {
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
    let member = keystone.client(&cloud, "member@red");
    assert_has(&member.get("/ui/session").expect(200), json!({"project_id": "red", "ovn": null}));
    member.post("/ui/logout", json!({})).expect(204);
    member.get("/ui/session").expect(401);
    let page = cloud.get("/ui/");
    assert!(page.header("content-security-policy").unwrap().starts_with("default-src 'none'"));
}
