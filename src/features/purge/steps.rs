//! The calls that delete a project's resources, in an order in which nothing is still in use.

use serde_json::{Value, json};

use crate::kinds::{
    AddressGroup, AddressScope, FirewallGroup, FirewallPolicy, FirewallRule, FloatingIp,
    LogResource, Network, NetworkSegmentRange, Port, QosPolicy, Quota, RbacPolicy, Router,
    SecurityGroup, SecurityGroupDefaultStatefulness, SecurityGroupRule, Subnet, SubnetPool,
    TapMirror, Trunk,
};
use crate::model::{Key, Kind, Model};
use crate::rest::Method;

/// Each kind that a plain delete removes, with the path of its collection. A network takes its
/// subnets along and a group its rules, so those kinds' own lines find only what is in other
/// projects' networks and groups.
const COLLECTIONS: &[(Kind, &str)] = &[
    (LogResource::KIND, "log/logs"),
    (TapMirror::KIND, "taas/tap_mirrors"),
    (FirewallGroup::KIND, "fwaas/firewall_groups"),
    (FirewallPolicy::KIND, "fwaas/firewall_policies"),
    (FirewallRule::KIND, "fwaas/firewall_rules"),
    (Trunk::KIND, "trunks"),
    (Router::KIND, "routers"),
    (Port::KIND, "ports"),
    (Network::KIND, "networks"),
    (Subnet::KIND, "subnets"),
    (SecurityGroup::KIND, "security-groups"),
    (SecurityGroupRule::KIND, "security-group-rules"),
    (AddressGroup::KIND, "address-groups"),
    (QosPolicy::KIND, "qos/policies"),
    (SubnetPool::KIND, "subnetpools"),
    (AddressScope::KIND, "address-scopes"),
    (RbacPolicy::KIND, "rbac-policies"),
    (NetworkSegmentRange::KIND, "network-segment-ranges"),
    (SecurityGroupDefaultStatefulness::KIND, "security-groups-default-statefulness"),
];

pub struct Step {
    /// The record that the call removes, or frees for removal.
    pub subject: Key,
    pub method: Method,
    /// The segments of the path, after `/v2.0`.
    pub path: Vec<String>,
    pub body: Value,
}

impl Step {
    fn put(subject: Key, path: &str, body: Value) -> Self {
        Self { subject, method: Method::Put, path: path.split('/').map(Into::into).collect(), body }
    }

    fn delete(subject: Key, collection: &str) -> Self {
        let path = format!("{collection}/{}", subject.uuid);
        Self { method: Method::Delete, ..Self::put(subject, &path, Value::Null) }
    }
}

pub fn all(model: &Model, project: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    for floating in model.of_project::<FloatingIp>(project) {
        let path = format!("floatingips/{}/port_forwardings", floating.id);
        steps.extend(
            model.forwardings_of(floating.id).map(|it| Step::delete(Key::of(it.id), &path)),
        );
        steps.push(Step::delete(Key::of(floating.id), "floatingips"));
    }
    for trunk in model.of_project::<Trunk>(project).filter(|trunk| !trunk.admin_state_up) {
        let unlock = json!({"trunk": {"admin_state_up": true}});
        steps.push(Step::put(Key::of(trunk.id), &format!("trunks/{}", trunk.id), unlock));
    }
    for group in
        model.of_project::<FirewallGroup>(project).filter(|it| it.ports(model).next().is_some())
    {
        let (path, body) = (
            format!("fwaas/firewall_groups/{}", group.id),
            json!({"firewall_group": {"ports": []}}),
        );
        steps.push(Step::put(Key::of(group.id), &path, body));
    }
    steps.extend(detach_routers(model, project));
    // A service port goes with its router, its floating IP or its network.
    let is_service_port = |key: &Key| {
        key.kind == Port::KIND
            && model.get::<Port>(key.id()).is_some_and(|it| it.service_role.is_some())
    };
    for &(kind, collection) in COLLECTIONS {
        let keys = model.keys_in(kind, project).filter(|key| !is_service_port(key));
        steps.extend(keys.map(|key| Step::delete(key, collection)));
    }
    steps.push(Step {
        subject: Key::of(Quota::id_of(project)),
        method: Method::Delete,
        path: vec!["quotas".into(), project.into()],
        body: Value::Null,
    });
    steps
}

/// Removes the routes and the interfaces of the project's routers, and the project's interfaces from
/// other routers.
fn detach_routers(model: &Model, project: &str) -> Vec<Step> {
    let routers = || model.of_project::<Router>(project);
    let clear_routes = routers().filter(|router| !router.routes.is_empty()).map(|router| {
        Step::put(
            Key::of(router.id),
            &format!("routers/{}", router.id),
            json!({"router": {"routes": []}}),
        )
    });
    let ports = routers().flat_map(|router| model.router_ports(router.id));
    let ports =
        ports.filter(|port| port.standard.project != project).chain(model.of_project(project));
    let remove_interfaces = ports.filter(|port| port.is_interface()).filter_map(|port| {
        let path = format!("routers/{}/remove_router_interface", port.router()?);
        Some(Step::put(Key::of(port.id), &path, json!({"port_id": port.id})))
    });
    clear_routes.chain(remove_interfaces).collect()
}
