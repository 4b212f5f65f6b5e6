//! `?dry_run=true` checks everything and keeps nothing.

use serde_json::json;

use crate::support::*;

#[test]
fn it_says_what_would_be_and_leaves_no_trace() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.server_port(&network, HOST);
    let (commits, path) = (cloud.commits(), format!("ports/{}?dry_run=true", id(&port)));

    let body = json!({"port": {"network_id": id(&network), "name": "new"}});
    let created = cloud.post("ports?dry_run=True", body).expect(201);
    let item = |id: &str, name| json!([{"type": "port", "id": id, "name": name}]);
    assert_eq!(
        created["dry_run"],
        json!({"created": item(id(&created["port"]), "new"), "updated": [], "deleted": []})
    );
    let updated = cloud.put(&path, json!({"port": {"name": "renamed"}})).expect(200);
    assert_eq!(
        (&updated["port"]["name"], &updated["dry_run"]["updated"]),
        (&json!("renamed"), &item(id(&port), "renamed"))
    );
    assert_eq!(
        cloud.send("DELETE", &path, "").expect(200)["dry_run"]["deleted"],
        item(id(&port), "")
    );
    cloud.remove("network", &network, "?dry-run=1").refused(409, "NetworkInUse");
    for query in ["?dry_run", "?dry_run=maybe", "?dry_run=true&dry_run=false"] {
        assert!(
            cloud.remove("port", &port, query).refused(400, "InvalidInput").contains("dry_run")
        );
    }

    assert_eq!((cloud.commits(), cloud.list("port", "")), (commits, json!([port])));
    assert_eq!(addresses(&cloud.port(&network, json!({}))), addresses(&created["port"]));
    cloud.remove("port", &port, "?dry_run=false").expect(204);
    cloud.nova.expect(&port, &["vif-deleted"]);
}
