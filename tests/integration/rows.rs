//! Our rows in OVN, as operators' tools see them. `cargo insta review` accepts a change.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::*;

/// The rows of `tables`, without empty columns, and with ids replaced by their resources' names.
pub fn dump(cloud: &Cloud, tables: &[&str], kinds: &[&str]) -> String {
    let mut names = BTreeMap::new();
    for kind in kinds {
        for resource in cloud.list(kind, "").as_array().unwrap() {
            let name = resource["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(kind);
            names.extend(
                [id(resource).into(), id(resource).replace('-', "_")]
                    .map(|id| (id, format!("<{name}>"))),
            );
        }
    }
    let rename =
        |text: String| scrub(&names.iter().fold(text, |text, (id, name)| text.replace(id, name)));
    let mut rows = Vec::new();
    for table in tables {
        for row in cloud.northbound().rows(table) {
            let mut lines = Vec::new();
            flatten("", &row, &mut lines);
            let mut lines: Vec<_> = lines.into_iter().map(rename).collect();
            lines.sort();
            rows.push(format!("{table}\n{}", lines.concat()));
        }
    }
    rows.sort();
    rows.join("\n")
}

fn flatten(name: &str, value: &Value, lines: &mut Vec<String>) {
    match value {
        // Not ours: the server's and northd's.
        _ if ["_version", "up", "tag", "status"].contains(&name) => {}
        // Columns that only a newer OVN has.
        _ if ["tier", "priority"].contains(&name) && *value == 0 => {}
        Value::Object(members) => {
            let prefix = if name.is_empty() { String::new() } else { format!("{name}:") };
            members
                .iter()
                .for_each(|(key, value)| flatten(&format!("{prefix}{key}"), value, lines));
        }
        Value::Array(members) => members.iter().for_each(|member| flatten(name, member, lines)),
        Value::String(text) if text.is_empty() => {}
        Value::String(text) => lines.push(format!("  {name} = {text}\n")),
        other => lines.push(format!("  {name} = {other}\n")),
    }
}

/// Hides the UUIDs that are left, and the MACs that were drawn at random.
fn scrub(line: &str) -> String {
    let is_mac = |word: &str| {
        (word.starts_with("02:") || word.starts_with("fa:16:3e:"))
            && word.parse::<std::net::IpAddr>().is_err()
    };
    let mut rest = line;
    let mut out = String::new();
    while let Some(first) = rest.chars().next() {
        let (replacement, length) = match (rest.get(..36), rest.get(..17)) {
            (Some(word), _) if word.parse::<uuid::Uuid>().is_ok() => ("<uuid>", 36),
            (_, Some(word)) if is_mac(word) && word.split(':').all(|part| part.len() == 2) => {
                ("<mac>", 17)
            }
            _ => (&rest[..first.len_utf8()], first.len_utf8()),
        };
        out.push_str(replacement);
        rest = &rest[length..];
    }
    out
}

#[test]
fn a_vlan_network_with_a_dual_stack_port() {
    let cloud =
        Cloud::configured("[DEFAULT]\ndns_domain = example.org.\n[ovn]\ndns_servers = 192.0.2.53");
    let network = cloud.create("network", json!({"name": "blue", "provider:network_type": "vlan"}));
    let routes = json!([{"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"}]);
    cloud.subnet(&network, "10.0.0.0/24", json!({"name": "v4", "host_routes": routes}));
    cloud.subnet(
        &network,
        "fd00::/64",
        json!({"name": "v6", "ipv6_address_mode": "dhcpv6-stateless"}),
    );
    let port = json!({"name": "web", "mac_address": "0a:00:00:00:00:01", "device_id": "server",
        "device_owner": "compute:nova", "binding:host_id": HOST, "port_security_enabled": false});
    cloud.port(&network, port);
    let tables = ["Logical_Switch", "Logical_Switch_Port", "DHCP_Options"];
    insta::assert_snapshot!(dump(&cloud, &tables, &["network", "subnet", "port"]));
}

#[test]
fn a_routed_port_with_a_group_and_a_floating_ip() {
    let cloud = Cloud::configured("[ovn]\novn_metadata_enabled = true");
    let (outside, network) =
        (cloud.external_network(), cloud.create("network", json!({"name": "blue"})));
    let v4 = cloud.subnet(&network, "10.0.0.0/24", json!({"name": "v4"}));
    let v6 = cloud.subnet(
        &network,
        "fd00::/64",
        json!({"name": "v6", "ipv6_ra_mode": "dhcpv6-stateful"}),
    );
    cloud.router(Some(&outside), &[&v4, &v6]);
    let pairs = json!([{"ip_address": "10.0.0.99"}, {"ip_address": "10.9.0.0/16", "mac_address": "00:00:5e:00:01:01"}]);
    let port = cloud.port(&network, json!({"name": "web", "allowed_address_pairs": pairs}));
    cloud.port(&network, json!({"name": "vip", "fixed_ips": [{"ip_address": "10.0.0.99"}]}));
    cloud.floating_ip(&outside, &port);
    let tables = [
        "Logical_Switch_Port",
        "Port_Group",
        "ACL",
        "Logical_Router",
        "Logical_Router_Port",
        "Logical_Router_Static_Route",
        "NAT",
        "HA_Chassis_Group",
    ];
    insta::assert_snapshot!(dump(
        &cloud,
        &tables,
        &["network", "subnet", "port", "router", "floatingip", "security_group"]
    ));
}
