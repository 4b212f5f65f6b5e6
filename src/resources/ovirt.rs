//! The oVirt dialect: the defaults and tolerated inputs of ovirt-provider-ovn that the engine or
//! its guests rely on. They are edits to a request's body, which then takes the usual path.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::common::View;
use crate::config::Ovirt;
use crate::model::Kind;
use crate::policy::Action;

/// The name of the site's one default group, which may stand for its id.
pub const DEFAULT_GROUP: &str = "Default";

type Body = Map<String, Value>;

/// The attributes of one resource, as Neutron would have to be sent them.
pub fn translate(kind: Kind, action: Action, body: &Value, view: View<'_>) -> Option<Value> {
    let (ovirt, mut body) = (view.call.config.ovirt.as_ref()?, body.as_object()?.clone());
    // There is one tenant. With no login, the engine calls it "oVirt".
    body.retain(|name, _| name != "tenant_id" && name != "project_id");
    match (kind, action) {
        (Kind::Network, Action::Create) => {
            default(&mut body, "port_security_enabled", ovirt.port_security_by_default)
        }
        (Kind::Subnet, _) => subnet(&mut body, action, ovirt),
        // The engine sends a null at each start of a VM that has no groups, and means no change.
        (Kind::Port, _) => body.retain(|name, value| name != "security_groups" || !value.is_null()),
        _ => {}
    }
    let id = view.model.default_group(&ovirt.catalog.tenant_id);
    for (name, value) in &mut body {
        let groups = match (name.as_str(), value) {
            ("security_groups", Value::Array(groups)) => groups.as_mut_slice(),
            ("security_group_id" | "remote_group_id", group) => std::slice::from_mut(group),
            _ => continue,
        };
        groups
            .iter_mut()
            .filter(|group| **group == DEFAULT_GROUP && id.is_some())
            .for_each(|group| *group = json!(id));
    }
    Some(body.into())
}

fn subnet(body: &mut Body, action: Action, ovirt: &Ovirt) {
    // The engine passes on its form's fields as they were typed.
    if let Some(Value::String(gateway)) = body.get("gateway_ip") {
        body["gateway_ip"] = json!(Some(gateway.trim()).filter(|gateway| !gateway.is_empty()));
    }
    if let Some(Value::Array(servers)) = body.get_mut("dns_nameservers") {
        let trimmed = servers
            .drain(..)
            .map(|server| server.as_str().map_or(server.clone(), |text| text.trim().into()));
        let mut seen = HashSet::from([json!("")]);
        *servers = trimmed.filter(|server| seen.insert(server.clone())).collect();
    }
    if action != Action::Create {
        return;
    }
    // A gateway that nobody asked for would give guests a default route to nowhere.
    default(body, "gateway_ip", Value::Null);
    let is_ipv6 = body.get("ip_version").is_some_and(|version| version == 6 || version == "6");
    if is_ipv6 && body.get("enable_dhcp").is_none_or(|enabled| enabled != false) {
        let modes = ["ipv6_address_mode", "ipv6_ra_mode"];
        let given = modes.iter().find_map(|name| body.get(*name)?.as_str());
        let mode = given.unwrap_or(ovirt.default_ipv6_mode).to_owned();
        for name in modes {
            default(body, name, mode.as_str());
            if let Value::String(mode) = &mut body[name] {
                *mode = mode.replace('_', "-");
            }
        }
    }
}

fn default(body: &mut Body, name: &str, value: impl Into<Value>) {
    let slot = body.entry(name).or_insert(Value::Null);
    if slot.is_null() {
        *slot = value.into();
    }
}
