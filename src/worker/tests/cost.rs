//! What an everyday write has the writer render again does not grow with the cloud around it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::script::{OPTIONS, perform};
use crate::config::Config;
use crate::model::{Fork, Model};
use crate::ovn::{Dirty, Unit, dependents};
use crate::rest::Method::{self, Post, Put};
use crate::types::Time;

struct Cloud {
    model: Model,
    config: Arc<Config>,
    /// The units that the last write made dirty.
    dirty: Vec<Unit>,
}

impl Cloud {
    fn write(&mut self, method: Method, path: &'static str, id: &str, body: Value) -> Value {
        let mut fork = Fork::new(&self.model, Time::default(), rand::random());
        let reply = perform((method, path, id.into(), body), Vec::new(), &mut fork, &self.config);
        let ((after, changes), mut dirty) = (fork.finish(), Dirty::default());
        dependents(changes.keys, [&self.model, &after], &self.config, &mut dirty);
        (self.model, self.dirty) = (after, Vec::from_iter(dirty.units));
        serde_json::from_slice(&reply.unwrap()).unwrap()
    }

    fn create(&mut self, path: &'static str, fields: Value) -> String {
        let kind = path.trim_start_matches('/').trim_end_matches('s');
        self.write(Post, path, "", json!({kind: fields}))[kind]["id"].as_str().unwrap().into()
    }

    fn subnet(&mut self, network: &str, number: usize) -> String {
        let cidr = format!("10.{number}.0.0/24");
        self.create("/subnets", json!({"network_id": network, "ip_version": 4, "cidr": cidr}))
    }

    /// The kinds of the units that the last write made dirty.
    fn dirty_kinds(&self) -> Vec<&'static str> {
        self.dirty.iter().filter_map(|unit| Some(unit.key()?.kind.name())).collect()
    }
}

#[test]
fn a_write_renders_nothing_again_that_it_cannot_change() {
    let config = Arc::new(Config::from_text(format!("[ovn]\n{OPTIONS}")).unwrap());
    let mut cloud = Cloud { model: Model::default(), config, dirty: Vec::new() };
    let outside = cloud.create("/networks", json!({"router:external": true}));
    let inside = cloud.create("/networks", json!({}));
    cloud.subnet(&outside, 0);
    let subnet = cloud.subnet(&inside, 1);
    let router =
        cloud.create("/routers", json!({"external_gateway_info": {"network_id": outside}}));
    let join = "/routers/{id}/add_router_interface";
    cloud.write(Put, join, &router, json!({"subnet_id": subnet}));
    let port = cloud.create("/ports", json!({"network_id": inside}));

    cloud.create("/floatingips", json!({"floating_network_id": outside, "port_id": port}));
    assert_eq!(cloud.dirty_kinds(), ["port", "port", "floatingip"]);
    cloud.write(Put, "/subnets/{id}/tags", &subnet, json!({"tags": ["blue"]}));
    assert_eq!(cloud.dirty_kinds(), ["subnet"]);
    cloud.subnet(&outside, 2);
    assert_eq!(cloud.dirty_kinds(), ["network", "subnet", "port"]);
    let second = cloud.subnet(&inside, 3);
    cloud.write(Put, join, &router, json!({"subnet_id": second}));
    assert_eq!(cloud.dirty_kinds(), ["port", "router"]);
}
