//! Each example of the API reference works as it is given, once its placeholders are filled in.

use serde_json::{Value, json};

use crate::policy::{World, routes};
use crate::support::*;

/// A value for a placeholder of an example. `attempt` is a body that the route is known to take.
fn value_of(placeholder: &str, attempt: &Value, world: &World, guest: &Value) -> Option<Value> {
    let new = |kind| world.make(kind)["id"].take();
    Some(match placeholder {
        "NETWORK_ID" => new("network"),
        "SUBNET_ID" => new("subnet"),
        "SUBPORT_ID" => new("port"),
        "SECURITY_GROUP_ID" => new("security_group"),
        "SERVICE_PROFILE_ID" => new("service_profile"),
        "EXTERNAL_NETWORK_ID" => world.outside["id"].clone(),
        "PORT_ID" => guest["id"].clone(),
        "PORT_ADDRESS" => addresses(guest)[0].take(),
        "ROUTER_ID" => attempt["router_id"].clone(),
        "NEXT_HOP" => "10.0.0.9".into(),
        "HOST_NAME" => "other".into(),
        "PROJECT_ID" => NOBODY.into(),
        "FIREWALL_RULE_ID" => {
            attempt.get("firewall_rule_id").cloned().unwrap_or_else(|| new("firewall_rule"))
        }
        "FIREWALL_POLICY_ID" => new("firewall_policy"),
        _ => return None,
    })
}

#[test]
fn every_request_body_has_an_example_that_works() {
    let world = World::start();
    let roles = ["admin", "service", "member", "reader"].map(|name| json!({"name": name}));
    world.keystone.issue("anything", "admin", "red", json!({"roles": roles}));
    let client = world.cloud.with("x-auth-token", "anything");
    let (network, subnet) = client.network("10.0.0.0/24");
    client.router(Some(&world.outside), &[&subnet]);
    let (guest, document) =
        (client.port(&network, json!({})), client.get("/openapi.json").expect(200));

    let mut failures = Vec::new();
    for (route, method) in routes(&document) {
        let body = &document["paths"][route][method.to_lowercase()]["requestBody"];
        // No network has a DHCP agent, so that call is refused whatever its body.
        if body.is_null() || route.ends_with("/dhcp-networks") {
            continue;
        }
        let attempt = world.attempt(&method, route);
        let fill = |example: &Value| {
            let words = Vec::from_iter(example.to_string().split('"').map(String::from));
            let value = |word: String| {
                value_of(&word, &attempt.body, &world, &guest).map_or(word, |it| text(&it).into())
            };
            Vec::from_iter(words.into_iter().map(value)).join("\"")
        };
        let example = &body["content"]["application/json"]["example"];
        assert!(example.is_object(), "{method} {route} has no example");
        let (mut example, path) = (fill(example), &attempt.path);
        let (resource, action) = path.rsplit_once('/').unwrap_or_default();
        if action.ends_with("_extraroutes") {
            let interface = json!({"subnet_id": id(&world.make("subnet"))});
            client.put(&format!("{resource}/add_router_interface"), interface).expect(200);
        }
        // What an example removes or updates is what its sibling adds.
        if ["remove_router_interface", "remove_rule"].contains(&action) {
            example = attempt.body.to_string();
        } else if let Some(("remove" | "update", what)) = action.split_once('_') {
            let sibling = &document["paths"][route.replace(action, &format!("add_{what}"))]["put"];
            let added = fill(&sibling["requestBody"]["content"]["application/json"]["example"]);
            let reply = client.send("PUT", &format!("{resource}/add_{what}"), added).expect(200);
            if what == "subports" {
                let (given, real) =
                    (serde_json::from_str::<Value>(&example).unwrap(), &reply["sub_ports"][0]);
                example = example
                    .replace(text(&given["sub_ports"][0]["port_id"]), text(&real["port_id"]));
            }
        }
        let dry_run = if route.ends_with("/reachability") { "" } else { "?dry_run=true" };
        let reply = client.send(&method, &format!("{path}{dry_run}"), example);
        failures.extend((reply.status >= 300).then(|| format!("{method} {route}: {}", reply.body)));
    }
    assert_eq!(failures, [""; 0]);
}
