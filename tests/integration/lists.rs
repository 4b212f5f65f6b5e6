//! Long lists, and lists in a large cloud.

use serde_json::{Value, json};

use crate::support::*;

fn ids(list: &Value) -> Vec<String> {
    items(list).iter().map(|it| id(it).into()).collect()
}

#[test]
fn a_long_list_is_streamed_from_one_moment_and_its_pages_add_up() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&(keystone.options() + NO_QUOTAS));
    cloud.link.cut();
    cloud.start_server();
    let [admin, red, blue] =
        ["admin@ops", "member@red", "member@blue"].map(|who| keystone.client(&cloud, who));
    let (network, _) = red.network("10.0.0.0/20");
    admin.update("network", &network, json!({"shared": true}));
    let bodies = (0..1500)
        .map(|at| json!({"network_id": id(&network), "device_id": format!("d{}", at % 3)}));
    let mut all = ids(&red.create_many("port", bodies).into());
    let own = blue.port(&network, json!({}));
    all.push(id(&own).into());
    all.sort();

    assert_eq!(blue.list("port", ""), json!([own]));
    assert_eq!(blue.list("port", "device_id=d0"), json!([]));
    let response = red.begin("GET", "ports", "").unwrap();
    blue.delete("port", &own);
    assert_eq!(response.headers()["transfer-encoding"], "chunked");
    assert_eq!(ids(&response.json::<Value>().unwrap()["ports"]), all);

    for (client, order) in [(&admin, "asc"), (&red, "desc")] {
        let query = format!("fields=id&device_id=d0&device_id=d2&sort_key=id&sort_dir={order}");
        let (whole, mut paged) = (ids(&client.list("port", &query)), Vec::<String>::new());
        for _ in 0..4 {
            let marker = paged.last().map(|id| format!("&marker={id}")).unwrap_or_default();
            paged.extend(ids(&client.list("port", &format!("{query}&limit=300{marker}"))));
        }
        assert_eq!((whole.len(), whole.is_sorted(), &paged), (1000, order == "asc", &whole));
    }
}

#[test]
fn a_list_of_large_and_small_resources_has_each_whole_and_once() {
    let cloud = Cloud::start();
    let group = |at: usize| {
        let count = [1, 1000, 0, 0, 1000, 2, 900][at % 7];
        let addresses = (0..count).map(|it| format!("10.0.{}.{}/32", it / 256, it % 256));
        cloud.create("address_group", json!({"addresses": Vec::from_iter(addresses)}))
    };
    let mut groups = Vec::from_iter((0..40).map(group));
    groups.sort_by_key(|group| id(group).to_owned());
    assert!(items(&cloud.list("address_group", "")) == groups);
    assert_eq!(cloud.list("address_group", "fields=absent"), json!(vec![json!({}); 40]));
}
