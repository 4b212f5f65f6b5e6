//! Which notifications each route sends. Like Neutron, this goes by a route's form, so a new kind's
//! collection notifies with no code of its own.

use serde_json::{Value, json};

use super::{Notification, dependents, parse};
use crate::model::{Fork, Model};
use crate::rest::{Call, Handler, Method, Operation, Shape};

const AUTO_ALLOCATED_TOPOLOGY: &str = "auto_allocated_topology";

pub enum Route {
    /// `resource` is the name of the body's envelope, such as `port`.
    Create {
        resource: String,
    },
    Update {
        resource: String,
    },
    /// `show` is the handler of a GET on the same path, if there is such a route.
    Delete {
        resource: String,
        show: Option<Handler>,
    },
    /// A change to the tags of a resource in `collection`, such as `security_groups`.
    Tags {
        action: &'static str,
        collection: String,
    },
    RouterInterface {
        action: &'static str,
    },
    /// A change to the gateway chassis of a router.
    L3Agent {
        action: &'static str,
    },
}

impl Route {
    /// Classifies one of `all` operations. Returns `None` if Neutron sends nothing for it.
    pub fn of(operation: &Operation, all: &[Operation]) -> Option<Self> {
        use Method::{Delete, Get, Post, Put};
        let segments = Vec::from_iter(operation.path.split('/').skip(2));
        let find =
            |method, path: &str| all.iter().find(|it| it.method == method && it.path == path);
        let tags = |action, collection: &str| Self::Tags {
            action,
            collection: collection.replace('-', "_"),
        };
        Some(match (operation.method, &segments[..]) {
            (Get, _) | (_, ["quotas", ..]) => return None,
            (Post, [.., collection, _, "tags"]) | (Put, [.., collection, _, "tags", _]) => {
                tags("create", collection)
            }
            (Put, [.., collection, _, "tags"]) => tags("update", collection),
            (Delete, [.., collection, _, "tags", _]) => tags("delete", collection),
            (Delete, [.., collection, _, "tags"]) => tags("delete_all", collection),
            (Put, [.., "add_router_interface"]) => Self::RouterInterface { action: "create" },
            (Put, [.., "remove_router_interface"]) => Self::RouterInterface { action: "delete" },
            (Post, ["agents", _, "l3-routers"]) => Self::L3Agent { action: "add" },
            (Put, ["agents", _, "l3-routers", _]) => Self::L3Agent { action: "update" },
            (Delete, ["agents", _, "l3-routers", _]) => Self::L3Agent { action: "remove" },
            (Post, _) => Self::Create { resource: envelope(operation)? },
            // Any other action on a resource, such as `add_subports`, notifies of nothing.
            (Put, [.., last]) if !last.starts_with('{') => return None,
            (Put, _) => Self::Update { resource: envelope(operation)? },
            (Delete, _) => {
                let show = find(Get, &operation.path);
                let create = || find(Post, operation.path.rsplit_once('/')?.0);
                let resource = envelope(show.or_else(create)?)?;
                Self::Delete { resource, show: show.map(|show| show.handler.clone()) }
            }
        })
    }

    /// The notifications of a call that has succeeded. Only a delete needs the Model from `before`
    /// the call.
    pub fn notifications(
        &self,
        call: &Call,
        reply: &[u8],
        before: &Model,
        fork: &Fork,
    ) -> Vec<Notification> {
        let (first, last) = (call.parameter(0), call.path.last().map_or("", String::as_str));
        match self {
            Self::Create { resource } => {
                let action = format!("{resource}.create");
                Notification::pair(&action, call.body.clone(), parse(reply)).into()
            }
            Self::Update { resource } => {
                Notification::of_update(resource, last, call.body.clone(), parse(reply)).into()
            }
            Self::Delete { resource, show } => {
                let shown = last_form(resource, show.as_ref(), call, before);
                let [start, end] = Notification::of_delete(resource, last, shown);
                let dependents = || dependents::of_delete(before, fork, call).into_iter();
                if resource == AUTO_ALLOCATED_TOPOLOGY {
                    [start].into_iter().chain(dependents()).chain([end]).collect()
                } else if call.flag("cascade").is_ok_and(|is_cascade| is_cascade)
                    && ["network", "router"].contains(&resource.as_str())
                {
                    dependents().chain([start, end]).collect()
                } else {
                    vec![start, end]
                }
            }
            Self::Tags { action, collection } => {
                let mut payload = json!({"obj_resource": collection, "obj_resource_id": first});
                let in_path = call.path.get(1).map(|tag| json!([tag]));
                if let Some(tags) = in_path.or_else(|| call.body.get("tags").cloned()) {
                    payload["tags"] = tags;
                }
                Notification::pair(&format!("tag.{action}"), payload.clone(), payload).into()
            }
            Self::RouterInterface { action } => {
                let mut interface = parse(reply);
                // Neutron adds the older name of `project_id` to the reply only.
                interface.as_object_mut().and_then(|members| members.remove("tenant_id"));
                vec![Notification::of_interface(action, interface)]
            }
            Self::L3Agent { action } => {
                let router =
                    call.path.get(1).map_or(call.body["router_id"].clone(), |id| json!(id));
                let payload = json!({"agent": {"id": first, "router_id": router}});
                let notification = Notification::new(format!("l3_agent.router.{action}"), payload);
                vec![Notification { service: "router", ..notification }]
            }
        }
    }
}

/// The name of the envelope in which an operation answers with one resource.
fn envelope(operation: &Operation) -> Option<String> {
    fn name(shape: &Shape) -> Option<String> {
        match shape {
            Shape::Record(members) if members.len() == 1 => Some(members[0].name.to_string()),
            // A create answers with one resource or with a list, in that order.
            Shape::Either(shapes) => name(shapes.first()?),
            _ => None,
        }
    }
    name(operation.reply.as_ref()?)
}

/// The resource that a delete has removed. As in Neutron, it has the fields that only an
/// administrator may read, whoever deleted it.
fn last_form(resource: &str, show: Option<&Handler>, call: &Call, before: &Model) -> Value {
    let admin = call.elevated(call.path.clone(), Value::Null);
    let reply = match show {
        Some(Handler::Read(show)) => show(admin.view(before)).ok(),
        _ => None,
    };
    reply.and_then(|reply| parse(&reply).get_mut(resource).map(Value::take)).unwrap_or(json!({}))
}
