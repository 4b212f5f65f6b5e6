//! Neutron's notifications, such as `port.create.end`, for billing, audit and Designate's sink.
//!
//! No handler knows of them. Each write's handler is wrapped, and the notifications are derived
//! from its route, its call and its reply, and raised on its fork. So they commit with the write,
//! and a batch, which runs the same handlers, notifies as its requests would.

mod context;
mod dependents;
mod message;
mod route;

use std::sync::Arc;

use serde_json::{Value, json};

use crate::model::{Fork, Model};
use crate::rest::{AnyWriter, Call, Handler, Operation, Reply, Result, Writer};
use route::Route;

pub struct Notification {
    /// The first part of `publisher_id`, before the server's name.
    service: &'static str,
    event_type: String,
    payload: Value,
}

/// Makes each write that Neutron notifies of raise its notifications.
pub fn add_to(mut operations: Vec<Operation>) -> Vec<Operation> {
    let routes = Vec::from_iter(operations.iter().map(|it| Route::of(it, &operations)));
    for (operation, route) in operations.iter_mut().zip(routes) {
        let (Handler::Write(write), Some(route)) = (&mut operation.handler, route) else {
            continue;
        };
        let plain = write.clone();
        *write = Arc::new(move |fork, call| match fork.notifying {
            None => plain(fork, call),
            Some(_) => write_and_notify(&plain, &route, fork, call),
        });
    }
    operations
}

/// Runs the write that a read needs first. Of what such a write makes, Neutron notifies only of the
/// router interfaces in an auto-allocated topology.
pub fn prepare(run: Writer, fork: &mut Fork, call: &Call) -> Result<Reply> {
    let before = fork.notifying.map(|_| Model::clone(fork));
    let reply = run(fork, call)?;
    if let Some(before) = before {
        message::raise(dependents::new_interfaces(&before, fork), fork, call);
    }
    Ok(reply)
}

fn write_and_notify(
    write: &AnyWriter,
    route: &Route,
    fork: &mut Fork,
    call: &Call,
) -> Result<Reply> {
    // Holding a Model makes the fork copy what it changes, so only a delete keeps the Model.
    let before = matches!(route, Route::Delete { .. }).then(|| Model::clone(fork));
    // `?fields` shortens the reply but not the notification. A copy of the fork picks the same ids
    // and addresses, so the write gives the whole resource there.
    let whole_reply = (!call.values("fields").is_empty())
        .then(|| write(&mut fork.clone(), &without_fields(call)))
        .transpose()?;
    let reply = write(fork, call)?;
    let before = before.as_ref().unwrap_or(fork);
    let notifications =
        route.notifications(call, whole_reply.as_ref().unwrap_or(&reply), before, fork);
    message::raise(notifications, fork, call);
    Ok(reply)
}

fn without_fields(call: &Call) -> Call {
    let mut call = call.clone();
    call.query.retain(|(name, _)| name != "fields");
    call
}

impl Notification {
    fn new(event_type: impl Into<String>, payload: Value) -> Self {
        Self { service: "network", event_type: event_type.into(), payload }
    }

    /// The notifications `ACTION.start` and `ACTION.end`, with their payloads.
    fn pair(action: &str, start: Value, end: Value) -> [Self; 2] {
        [Self::new(format!("{action}.start"), start), Self::new(format!("{action}.end"), end)]
    }

    /// The notifications of an update, from its request's body and its reply.
    fn of_update(resource: &str, id: &str, mut body: Value, reply: Value) -> [Self; 2] {
        if let Some(body) = body.as_object_mut() {
            body.insert("id".into(), id.into());
        }
        Self::pair(&format!("{resource}.update"), body, reply)
    }

    /// The notifications of a delete. `last` is the resource as it was, with no envelope.
    fn of_delete(resource: &str, id: &str, last: Value) -> [Self; 2] {
        let id_name = format!("{resource}_id");
        let (start, end) = (json!({&id_name: id}), json!({id_name: id, resource: last}));
        Self::pair(&format!("{resource}.delete"), start, end)
    }

    /// The notification of a router's interface. `action` is `create` or `delete`.
    fn of_interface(action: &str, interface: Value) -> Self {
        Self::new(format!("router.interface.{action}"), json!({"router_interface": interface}))
    }
}

fn parse(reply: &[u8]) -> Value {
    serde_json::from_slice(reply).unwrap_or_default()
}
