//! What a client can learn without knowing any resource.

use std::{env, fs};

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_client_finds_the_version_and_the_extensions() {
    let cloud = Cloud::start();
    let link = json!({"rel": "self", "href": format!("{}/v2.0/", cloud.url)});
    let version = json!({"id": "v2.0", "status": "CURRENT", "links": [link]});
    assert_eq!(cloud.get("/").expect(200), json!({"versions": [version]}));
    assert_eq!(cloud.get("").expect(200)["resources"][0]["collection"], "networks");
    assert_eq!(cloud.get("/healthcheck").expect(200), "OK");
    for extension in cloud.list("extension", "").as_array().unwrap() {
        let shown = cloud.get(&format!("extensions/{}", text(&extension["alias"])));
        assert_eq!(&shown.expect(200)["extension"], extension);
    }
    cloud.get("extensions/warp-drive").refused(404, "HTTPNotFound");
}

#[test]
fn links_use_the_public_endpoint() {
    let cloud = Cloud::configured("[DEFAULT]\npublic_endpoint = https://cloud.example.org/net/");
    assert_eq!(
        cloud.get("/").body["versions"][0]["links"][0]["href"],
        "https://cloud.example.org/net/v2.0/"
    );
}

#[test]
fn every_reply_has_its_own_request_id() {
    let cloud = Cloud::start();
    let ids = ["networks", "nothing"]
        .map(|path| cloud.get(path).header("x-openstack-request-id").unwrap().to_owned());
    assert_ne!(ids[0], ids[1]);
    assert!(ids.iter().all(|id| id.strip_prefix("req-").unwrap().parse::<uuid::Uuid>().is_ok()));
}

/// After a change to the API, run this test with `UPDATE_OPENAPI=1`.
#[test]
fn the_openapi_document_in_the_tree_is_the_one_served() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/nucleon.json");
    let cloud = Cloud::start();
    let served = cloud.get("/openapi.json").expect(200);
    if env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(file, format!("{served:#}\n")).unwrap();
    }
    let kept: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert!(
        kept == served,
        "openapi/nucleon.json is out of date: run this test with UPDATE_OPENAPI=1"
    );

    assert!(text(&cloud.get("/docs").expect(200)).contains("swagger-ui"));
    assert!(
        text(&cloud.get("/docs/swagger-initializer.js").expect(200)).contains("../openapi.json")
    );
}

/// An inventory tool fails its whole refresh on one error.
#[test]
fn every_collection_answers_when_empty() {
    let cloud = Cloud::configured(PLUGINS);
    let document = cloud.get("/openapi.json").expect(200);
    let paths = document["paths"].as_object().unwrap().iter();
    let paths = paths.filter(|(path, methods)| !path.contains('{') && methods["get"].is_object());
    let statuses =
        Vec::from_iter(paths.map(|(path, _)| cloud.begin("GET", path, "").unwrap().status()));
    assert!(statuses.len() > 12 && statuses.iter().all(|status| *status == 200), "{statuses:?}");
}
