//! The request context that goes with each message to RabbitMQ: who asked, and in which request.

use serde_json::{Map, Value, json};

use crate::policy::{Caller, Role};
use crate::types::RequestId;

/// The members of Neutron's context, each under its name in a message. As in Neutron, the token is
/// left out, and `is_admin_project` is always true.
pub fn members(
    caller: &Caller,
    request: Option<RequestId>,
    global_request: Option<RequestId>,
    timestamp: &str,
) -> Map<String, Value> {
    let (user, project) = (&caller.user, Some(&caller.project).filter(|id| !id.is_empty()));
    let identity = format!("{user} {} - - -", project.map_or("-", String::as_str));
    let members = [
        ("user", json!(user)),
        ("user_id", json!(user)),
        ("user_name", Value::Null),
        ("user_domain", Value::Null),
        ("user_identity", json!(identity)),
        ("project", json!(project)),
        ("project_id", json!(project)),
        ("project_name", Value::Null),
        ("project_domain", Value::Null),
        ("domain", Value::Null),
        ("system_scope", Value::Null),
        ("roles", json!(caller.roles)),
        ("is_admin", json!(caller.has(Role::Admin))),
        ("has_global_access", json!(caller.has(Role::Admin))),
        ("can_set_project_id", json!(caller.acts_for_others())),
        ("is_admin_project", json!(true)),
        ("request_id", json!(request.map(|id| id.to_string()))),
        ("global_request_id", json!(global_request.map(|id| id.to_string()))),
        ("timestamp", json!(timestamp)),
        ("auth_token", Value::Null),
        ("resource_uuid", Value::Null),
        ("read_only", json!(false)),
        ("show_deleted", json!(false)),
    ];
    members.into_iter().map(|(name, value)| (format!("_context_{name}"), value)).collect()
}
