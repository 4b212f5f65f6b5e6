//! The defaults and tolerated inputs of ovirt-provider-ovn that the engine or its guests rely on.
//! Each is an edit to a request's body, which then takes the usual path.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use crate::config::Ovirt;
use crate::kinds::{Network, Port, SecurityGroup, Subnet};
use crate::model::Kind;
use crate::policy::Action;
use crate::rest::View;
use crate::types::Id;

type Body = Map<String, Value>;

/// Translates one resource's attributes from the engine's form into the form that Neutron takes.
pub fn translate(kind: Kind, action: Action, body: &Value, view: View<'_>) -> Option<Value> {
    let (ovirt, mut body) = (view.call.config.ovirt.as_ref()?, body.as_object()?.clone());
    // An oVirt site has one tenant. Without a login, the engine calls that tenant "oVirt".
    body.retain(|name, _| name != "tenant_id" && name != "project_id");
    match (kind, action) {
        (Network::KIND, Action::Create) => {
            default(&mut body, "port_security_enabled", ovirt.port_security_by_default)
        }
        (Subnet::KIND, _) => subnet(&mut body, action, ovirt),
        // The engine sends a null at each start of a VM that has no groups, and means no change.
        (Port::KIND, _) => body.retain(|name, value| name != "security_groups" || !value.is_null()),
        _ => {}
    }
    for (name, value) in &mut body {
        let groups = match (name.as_str(), value) {
            ("security_groups", Value::Array(groups)) => groups.as_mut_slice(),
            ("security_group_id" | "remote_group_id", group) => std::slice::from_mut(group),
            _ => continue,
        };
        for group in groups {
            if let Some(id) = group.as_str().and_then(|word| group_named(word, view)) {
                *group = json!(id);
            }
        }
    }
    Some(body.into())
}

/// The id of the site's default security group, if `word` is that group's name.
pub fn group_named(word: &str, view: View<'_>) -> Option<Id<SecurityGroup>> {
    let config = &view.call.config;
    let site = config.ovirt.as_ref().filter(|_| word == config.dialect.default_group_name)?;
    view.model.default_group(&site.catalog.tenant_id)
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
