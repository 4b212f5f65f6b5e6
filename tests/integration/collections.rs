//! What every kind shares, tried on networks.

use serde_json::{Value, json};

use crate::support::*;

fn with_networks(names: &[&str]) -> Cloud {
    let cloud = Cloud::start();
    let networks: Vec<_> = names.iter().map(|name| json!({"name": name})).collect();
    cloud.create_many("network", networks);
    cloud
}

fn names(cloud: &Cloud, query: &str) -> Value {
    each(&cloud.list("network", &format!("{query}&sort_key=name&sort_dir=asc")), "name")
}

#[test]
fn filters_match_any_value_of_every_key() {
    let cloud = with_networks(&["a", "b", "c", ""]);
    let b = &cloud.list("network", "name=b")[0];
    cloud.update("network", b, json!({"shared": true}));
    assert_eq!(names(&cloud, "name=a&name=b"), json!(["a", "b"]));
    assert_eq!(names(&cloud, "name=a&name=b&shared=False"), json!(["a"]));
    assert_eq!(names(&cloud, &format!("id={}&id={NOBODY}&id=nonsense", id(b))), json!(["b"]));
    assert_eq!(names(&cloud, "name="), json!([""]));
    assert_eq!(names(&cloud, "provider%3Asegmentation_id=3"), json!(["c"]));
    assert_eq!(names(&cloud, "changed_since=2999-01-01T00:00:00Z"), json!([]));
    assert!(cloud.get("networks?colour=red").refused(400, "HTTPBadRequest").contains("colour"));
    cloud.get("networks?shared=perhaps").refused(400, "InvalidInput");
}

#[test]
fn unknown_fields_are_ignored() {
    let cloud = with_networks(&["a"]);
    assert_eq!(cloud.list("network", "fields=name&fields=segments"), json!([{"name": "a"}]));
}

#[test]
fn pages_cover_the_list_in_both_directions() {
    let cloud = with_networks(&["c", "a", "e", "b", "d", "b"]);
    for order in ["", "&sort_key=name&sort_dir=desc"] {
        let whole = each(&cloud.list("network", order), "id");
        let walk = |mut path: String, rel: &str| {
            let mut pages = Vec::new();
            loop {
                let page = cloud.get(&path).expect(200);
                pages.push(each(&page["networks"], "id").as_array().unwrap().clone());
                let links = page["networks_links"].as_array().unwrap();
                let Some(link) = links.iter().find(|link| link["rel"] == rel) else { return pages };
                path = text(&link["href"]).strip_prefix(&cloud.url).unwrap().into();
                assert!(pages.len() < 9);
            }
        };
        assert_eq!(json!(walk(format!("networks?limit=4{order}"), "next").concat()), whole);
        let mut backwards = walk(format!("networks?limit=2&page_reverse=True{order}"), "previous");
        backwards.reverse();
        assert_eq!(json!(backwards.concat()), whole);
    }
    assert_eq!(names(&cloud, "limit=3"), json!(["a", "b", "b"]));
    cloud.get("networks?limit=-1").refused(400, "BadRequest");
    cloud.get("networks?sort_key=name").refused(400, "HTTPBadRequest");
    cloud.get(&format!("networks?limit=1&marker={NOBODY}")).refused(404, "NetworkNotFound");
}

#[test]
fn a_bulk_create_is_all_or_nothing() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/29");
    let ports = |count| json!({"ports": vec![json!({"network_id": id(&network)}); count]});
    cloud.post("ports", ports(6)).refused(409, "IpAddressGenerationFailure");
    assert_eq!(cloud.list("port", ""), json!([]));
    let made = cloud.post("ports", ports(5)).expect(201);
    assert_eq!(addresses(&made["ports"][0]), json!(["10.0.0.2"]));
    assert_eq!(cloud.northbound().rows("Logical_Switch_Port").len(), 5);
}

#[test]
fn tags_are_kept_and_filtered() {
    let cloud = with_networks(&["bare"]);
    let network = cloud.create("network", json!({"name": "tagged", "tags": ["z"]}));
    let tags = format!("networks/{}/tags", id(&network));
    cloud.put(&tags, json!({"tags": ["red", "blue"]})).expect(200);
    // Tempest sends this string as the body.
    cloud.put(&format!("{tags}/a%2Fb.json"), json!("{}")).expect(201);
    cloud.get(&format!("{tags}/red")).expect(204);
    cloud.send("DELETE", &format!("{tags}/blue"), "").expect(204);
    cloud.get(&format!("{tags}/blue")).refused(404, "TagNotFound");
    assert_eq!(
        cloud.get(&format!("{tags}.json")).expect(200),
        json!({"tags": ["a/b.json", "red"]})
    );

    assert_eq!(names(&cloud, "tags=red,blue"), json!([]));
    assert_eq!(names(&cloud, "tags-any=red,blue"), json!(["tagged"]));
    assert_eq!(names(&cloud, "not-tags=red,blue"), json!(["bare", "tagged"]));
    assert_eq!(names(&cloud, "not-tags-any=red,blue"), json!(["bare"]));
    cloud
        .put(&tags, json!({"tags": Vec::from_iter((0..51).map(|n| n.to_string()))}))
        .refused(400, "BadRequest");
    cloud.send("DELETE", &tags, "").expect(204);
    assert_eq!(cloud.show("network", &network)["tags"], json!([]));
}

#[test]
fn if_match_guards_a_write() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({"description": "one"}));
    let at = |revision: &str| cloud.with("if-match", &format!("revision_number={revision}"));
    assert_eq!(
        at("1").update("network", &network, json!({"description": "two"}))["revision_number"],
        2
    );
    assert_eq!(
        cloud.update("network", &network, json!({"description": "two"}))["revision_number"],
        2
    );
    at("1")
        .try_update("network", &network, json!({}))
        .refused(412, "RevisionNumberConstraintFailed");
    at("1").try_delete("network", &network).refused(412, "RevisionNumberConstraintFailed");
    at("x").try_delete("network", &network).refused(400, "BadRequest");
    at("2").delete("network", &network);
}

#[test]
fn the_json_suffix_and_a_closing_slash_are_accepted() {
    let cloud = Cloud::start();
    let made = cloud.post("networks.json", json!({"network": {}})).expect(201);
    assert_eq!(cloud.get(&format!("networks/{}.json", id(&made["network"]))).expect(200), made);
    assert_eq!(cloud.get("networks/?fields=mtu").expect(200), json!({"networks": [{"mtu": 1442}]}));
}
