//! The request context that goes with each message to RabbitMQ: who asked, and in which request.

use serde_json::{Map, Value, json};

use crate::policy::{Caller, Credential};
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
    let detail = |credential| caller.details.get(&credential);
    let [domain, user_domain, project_domain] =
        [Credential::DomainId, Credential::UserDomainId, Credential::ProjectDomainId].map(detail);
    let identity = [Some(user), project, domain, user_domain, project_domain];
    let identity = identity.map(|id| id.map_or("-", String::as_str)).join(" ");
    // A service sees every project too, but Neutron does not count that as global access.
    let has_global_access =
        caller.is_admin() || (caller.sees_all_projects() && !caller.acts_for_others());
    let members = [
        ("user", json!(user)),
        ("user_id", json!(user)),
        ("user_name", json!(detail(Credential::UserName))),
        ("user_domain", json!(user_domain)),
        ("user_identity", json!(identity)),
        ("project", json!(project)),
        ("project_id", json!(project)),
        ("project_name", json!(detail(Credential::ProjectName))),
        ("project_domain", json!(project_domain)),
        ("domain", json!(domain)),
        ("system_scope", json!(detail(Credential::SystemScope))),
        ("roles", json!(caller.roles)),
        ("is_admin", json!(caller.is_admin())),
        ("has_global_access", json!(has_global_access)),
        ("can_set_project_id", json!(caller.can_set_project())),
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
