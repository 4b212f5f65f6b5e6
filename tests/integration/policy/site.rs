//! A site's own policy files.

use std::collections::BTreeMap;
use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::routes;
use super::world::World;
use crate::support::*;

const NETADMIN: &str = "role:netadmin and project_id:%(project_id)s";

/// A cloud under Keystone, with a policy file beside its configuration.
struct Site {
    keystone: Keystone,
    cloud: Cloud,
}

impl Site {
    fn start(rules: Value, options: &str) -> Self {
        let keystone = Keystone::start();
        let mut cloud = Cloud::stopped(&format!("{}[oslo_policy]\n{options}", keystone.options()));
        fs::write(cloud.path("policy.yaml"), rules.to_string()).unwrap();
        cloud.start_server();
        Self { keystone, cloud }
    }

    fn client(&self, who: &str) -> Client {
        self.keystone.client(&self.cloud, who)
    }

    /// A client whose token is a member's of `red`, but for `changes`.
    fn client_with(&self, changes: Value) -> Client {
        let token = changes.to_string();
        self.keystone.issue(&token, "member", "red", changes);
        self.cloud.with("x-auth-token", &token)
    }
}

fn roles(names: &[&str]) -> Value {
    json!({"roles": Vec::from_iter(names.iter().map(|name| json!({"name": name})))})
}

#[track_caller]
fn assert_denied_by(reply: Reply, rule: &str) {
    let message = reply.refused(403, "PolicyNotAuthorized");
    assert!(message.contains(&format!("rule:{rule} ")), "{message}");
}

#[test]
fn each_route_obeys_the_rule_that_its_documentation_names() {
    let document = Cloud::start().get("/openapi.json").expect(200);
    let rule_of = |route: &str, method: &str| {
        document["paths"][route][method.to_lowercase()]["x-policy-rule"].as_str()
    };
    let ruled = routes(&document).into_iter();
    let ruled = Vec::from_iter(
        ruled.filter_map(|(route, method)| Some((route, rule_of(route, &method)?, method))),
    );
    assert!(ruled.len() > 240);
    let mut rules = BTreeMap::from_iter(
        ruled.iter().map(|(_, rule, _)| (*rule, format!("not role:no-{rule}"))),
    );
    rules.insert("context_is_admin", "@".into());
    let world = World::under(&json!(rules).to_string());
    for (route, rule, method) in ruled {
        let attempt = world.attempt(&method, route);
        let is_served = |role: &str| world.is_served(&format!("{role}@ops"), &method, &attempt);
        assert!(!is_served(&format!("no-{rule}")), "{method} {route} does not obey {rule}");
        assert!(is_served("anything"), "{method} {route} needs more than {rule}");
    }
}

#[test]
fn rules_can_ask_about_roles_attributes_and_the_token() {
    let site = Site::start(
        json!({
            "create_router": NETADMIN,
            "create_network:shared": NETADMIN,
            "create_network:mtu": "project_name:Red and user_domain_id:staff",
            "update_network": "rule:owner and not field:networks:name=~locked",
            "create_port:fixed_ips:subnet_id": "!",
            "get_port:binding:host_id": "rule:network_owner",
            "get_port:mac_address": "rule:owner",
        }),
        "",
    );
    let (member, netadmin) =
        (site.client("member@red"), site.client_with(roles(&["NetAdmin", "member", "reader"])));
    assert_denied_by(member.try_create("router", json!({})), "create_router");
    assert_denied_by(site.client("admin@ops").try_create("router", json!({})), "create_router");
    netadmin.create("router", json!({}));

    assert_denied_by(member.try_create("network", json!({"mtu": 1400})), "create_network:mtu");
    let staff = json!({"user": {"id": "u", "domain": {"id": "staff"}}, "project": {"id": "red", "name": "Red"}});
    let network = site.client_with(staff).create("network", json!({"mtu": 1400}));
    member.update("network", &network, json!({"name": "unlocked"}));
    assert_denied_by(
        member.try_update("network", &network, json!({"name": "locked"})),
        "update_network",
    );

    let shared = netadmin.create("network", json!({"shared": true}));
    let subnet = member.subnet(&shared, "10.0.0.0/24", json!({}));
    let by_subnet = json!({"fixed_ips": [{"subnet_id": id(&subnet)}]});
    assert_denied_by(member.try_port(&shared, by_subnet), "create_port:fixed_ips:subnet_id");

    // One list holds ports whose owners differ, and each shows what its own rules allow.
    let guest = site.client("member@blue").port(&shared, json!({"name": "guest"}));
    member.port(&shared, json!({"name": "own"}));
    assert_eq!(guest.get("binding:host_id"), None);
    let ports = member.list("port", "sort_key=name&sort_dir=asc");
    let has = |name| Vec::from_iter(items(&ports).iter().map(|port| port.get(name).is_some()));
    assert_eq!((has("binding:host_id"), has("mac_address")), (vec![true, true], vec![false, true]));
}

#[test]
fn no_rule_reveals_another_projects_resources_but_to_an_auditor() {
    let rules = json!({"get_router": "@", "update_router": "@", "context_with_global_access": "role:auditor"});
    let site = Site::start(rules, "");
    let router = site.client("member@red").create("router", json!({}));
    let stranger = site.client("member@blue");
    assert_eq!(stranger.list("router", ""), json!([]));
    stranger.try_update("router", &router, json!({})).refused(404, "RouterNotFound");
    let auditor = site.client("auditor@ops");
    assert_eq!(each(&auditor.list("router", ""), "id"), json!([id(&router)]));
    assert_denied_by(auditor.try_delete("router", &router), "delete_router");
}

#[test]
fn the_old_defaults_serve_any_role_and_keep_projects_apart() {
    let site = Site::start(json!({}), "enforce_new_defaults = false\nenforce_scope = false");
    let (red, blue) = (site.client("_member_@red"), site.client("_member_@blue"));
    let (network, subnet) = red.network("10.0.0.0/24");
    let outside = site.client("admin@ops").external_network();
    red.router(Some(&outside), &[&subnet]);
    let port = red.port(&network, json!({}));
    assert_eq!(items(&port["security_groups"]).len(), 1);
    assert_eq!(each(&blue.list("security_group", ""), "project_id"), json!(["blue"]));
    blue.try_port(&network, json!({})).refused(404, "NetworkNotFound");
    blue.try_port(&outside, json!({})).refused(403, "PolicyNotAuthorized");
    assert_denied_by(red.try_create("network", json!({"shared": true})), "create_network:shared");

    let system = merge(roles(&["admin"]), json!({"project": null, "system": {"all": true}}));
    site.client_with(system).show("port", &port);
}

#[test]
fn a_site_can_do_without_default_security_groups() {
    let site = Site::start(json!({"create_default_security_group": "!"}), "");
    let member = site.client("member@red");
    let port = member.port(&member.network("10.0.0.0/24").0, json!({}));
    assert_eq!(
        (&port["security_groups"], member.list("security_group", "")),
        (&json!([]), json!([]))
    );
}

#[test]
fn batches_dry_runs_and_cascades_obey_the_rules_of_their_steps() {
    let rules = json!({
        "create_trunk": "!", "remove_router_interface": NETADMIN,
        "delete_port": "not field:ports:name=kept",
    });
    let site = Site::start(rules, "");
    let member = site.client("member@red");
    let (network, subnet) = member.network("10.0.0.0/24");
    let (router, port) =
        (member.router(None, &[&subnet]), member.port(&network, json!({"name": "kept"})));
    let trunk = json!({"trunk": {"port_id": id(&port)}});
    assert_denied_by(member.post("trunks?dry_run=true", trunk.clone()), "create_trunk");
    let requests = json!([{"method": "POST", "path": "/v2.0/trunks", "body": trunk}]);
    assert_denied_by(
        member.post("batch", json!({"batch": {"requests": requests}})),
        "create_trunk",
    );

    assert_denied_by(member.remove("router", &router, "?cascade=true"), "remove_router_interface");
    assert_denied_by(member.remove("network", &network, "?cascade=true"), "delete_port");
    member.update("port", &port, json!({"name": "spare"}));
    assert_denied_by(
        member.remove("network", &network, "?cascade=true"),
        "remove_router_interface",
    );
    let netadmin = site.client_with(roles(&["netadmin", "member", "reader"]));
    netadmin.remove("network", &network, "?cascade=true").expect(204);
}

#[test]
fn watches_the_topology_and_reachability_show_only_what_a_list_would() {
    let rules = json!({
        "get_router": "!", "get_network:name": "!",
        "get_port:name": "not field:ports:name=nameless",
        "get_port": "rule:owner and not field:ports:name=secret",
    });
    let site = Site::start(rules, "");
    let member = site.client("member@red");
    let mut watch = Watch::open(&member, "type=router,network,port");
    member.create("router", json!({"name": "secret"}));
    let network = member.create("network", json!({"name": "secret"}));
    let [secret, open] =
        ["secret", "open"].map(|name| member.port(&network, json!({"name": name})));
    assert_eq!(watch.news(2), ["created network", "created port open"]);

    let topology = member.get("topology").expect(200);
    assert!(!topology.to_string().contains("secret"), "{topology}");
    assert_eq!(each(&topology["topology"]["networks"][0]["ports"], "name"), json!(["open"]));

    member.subnet(&network, "10.0.0.0/24", json!({}));
    let question = json!({"source_port_id": id(&open), "destination_port_id": id(&secret)});
    member.post("reachability", json!({"reachability": question})).refused(404, "PortNotFound");
    let source = member.port(&network, json!({"name": "nameless"}));
    let answer = member.reach(&source, json!({"destination_ip": "10.0.0.99"}));
    assert_has(&answer["path"][0], json!({"id": id(&source), "name": null}));
}

#[test]
fn a_reload_reaches_requests_and_open_watches_and_a_faulty_file_changes_nothing() {
    let mut site = Site::start(json!({}), "");
    let (member, file) = (site.client("member@red"), site.cloud.path("policy.yaml"));
    let mut watch = Watch::open(&member, "type=router,address_scope");
    let mut reload = |text: &str, logged: &str| {
        fs::write(&file, text).unwrap();
        let count = site.cloud.server().log().matches("the reload is done").count();
        site.cloud.server().signal(Signal::HUP);
        eventually("the reload is done", || {
            site.cloud.server().log().matches("the reload is done").count() > count
        });
        assert!(site.cloud.server().log().contains(logged));
    };
    member.create("router", json!({"name": "before"}));
    assert_eq!(watch.news(1), ["created router before"]);

    reload("get_router: '!'\ncreate_network: '!'", "2 rules of the site's own");
    reload("create_network: '@'\nget_router: role:a or", "keeping the old policy: policy.yaml:2");
    assert_denied_by(member.try_create("network", json!({})), "create_network");
    member.create("router", json!({"name": "hidden"}));
    member.create("address_scope", json!({"name": "after", "ip_version": 4}));
    assert_eq!(watch.news(1), ["created address_scope after"]);
}

#[test]
fn folders_are_laid_over_the_file_in_order_and_policy_check_names_the_rule() {
    let cloud = Cloud::stopped(
        "[oslo_policy]\npolicy_file = site.json\npolicy_dirs = one\npolicy_dirs = two",
    );
    for (file, text) in [
        ("site.json", "{\"create_router\": \"!\", \"create_trunk\": \"!\", \"staff\": \"!\"}"),
        ("one/b.yaml", "\ncreate_router: rule:staff or rule:admin_only"),
        ("one/a.yaml", "create_router: '@'"),
        ("one/.hidden", "not even: [YAML"),
        ("two/staff", "staff: role:NetAdmin"),
    ] {
        fs::create_dir_all(cloud.path(file).parent().unwrap()).unwrap();
        fs::write(cloud.path(file), text).unwrap();
    }
    let check = |line: &str| cloud.operate(&format!("policy check {line}"));
    let denial = "denied by create_router\n\
                  false  create_router: \"rule:staff or rule:admin_only\" (one/b.yaml:2)\n\
                  false    staff: \"role:NetAdmin\" (two/staff:1)\n\
                  false    admin_only: \"rule:context_is_admin\" (default)\n\
                  false      context_is_admin: \"role:admin\" (default)\n";
    assert_eq!(check("POST /v2.0/routers --role member"), (3, denial.into()));
    for (line, status, start) in [
        ("create_router --role netadmin", 0, "allowed by create_router\n"),
        ("post trunks --role admin", 3, "denied by create_trunk\n"),
        ("POST networks --role member --set shared=true", 3, "denied by create_network:shared\n"),
        (
            "PUT routers/ID/add_router_interface --role manager",
            0,
            "allowed by add_router_interface",
        ),
        ("DELETE ports/ID --role member --target device_owner=compute:nova", 3, "denied by"),
        ("GET ports --role reader --target project_id=other", 3, "denied by get_port\n"),
        ("GET /v2.0/extensions", 0, "allowed: this route has no rule"),
        ("GET /v2.0/nothing", 1, "nucleon: there is no route"),
    ] {
        let (exit, printed) = check(line);
        assert!(exit == status && printed.starts_with(start), "{line}: {printed}");
    }
    let case = |role| json!({"rule": "create_router", "roles": [role]});
    fs::write(cloud.path("cases"), format!("{}\n{}\n", case("NETADMIN"), case("member"))).unwrap();
    assert_eq!(check("--cases cases"), (0, "allowed\ndenied\n".into()));

    let (status, printed) = cloud.operate("user grant ann --role netadmn");
    assert!(status == 1 && printed.contains("names the role \"netadmn\""), "{printed}");
}

#[test]
fn a_faulty_file_stops_the_start_and_the_doctor_names_its_line() {
    let cloud = Cloud::stopped("");
    let finding = || {
        let report: Value = serde_json::from_str(&cloud.operate("doctor --json").1).unwrap();
        let found = items(&report["findings"]).iter().find(|it| it["check"] == "policy").unwrap();
        format!("{} {}", text(&found["level"]), text(&found["message"]))
    };
    fs::write(cloud.path("policy.json"), "{}").unwrap();
    assert!(finding().starts_with("warning policy.json is not read"), "{}", finding());

    fs::write(cloud.path("policy.yaml"), "\ncreate_router: not http://judge.test/").unwrap();
    let cause = "policy.yaml:2: rule \"create_router\": http: checks";
    assert!(cloud.refusal_to_start().contains(cause));
    assert!(finding().starts_with(&format!("failure {cause}")), "{}", finding());

    fs::write(cloud.path("policy.yaml"), "create_subnet:service_types: '!'").unwrap();
    assert!(finding().starts_with("warning policy.yaml:1: ") && finding().contains("not enforced"));
}
