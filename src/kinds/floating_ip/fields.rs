//! The attributes of a floating IP in the API.

use std::sync::LazyLock;

use serde_json::json;

use super::FloatingIp;
use crate::kinds::{Network, QosPolicy, port_forwarding};
use crate::rest::{Cell, Field, Fields, Shape, View, standard};

type F = Field<FloatingIp>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<FloatingIp>> = LazyLock::new(|| standard::fields([
    F::new("floating_network_id", Shape::Id, "The external network that it is on.",
        |floating, _| floating.network_id.into())
        .required().refers_to::<Network>().indexed(FloatingIp::BY_NETWORK)
        .store(|floating, network| floating.network_id = network),
    F::new("floating_ip_address", Shape::Ip.or_null(), "Its IPv4 address: by default any free one.",
        |floating, _| floating.address.into())
        .creatable().default(json!(null)).indexed(FloatingIp::BY_ADDRESS),
    F::argument("subnet_id", Shape::Id.or_null(), "The subnet to take its address from."),
    F::new("port_id", Shape::Id.or_null(), "The port that it leads to. Null frees it.",
        |floating, _| floating.association.map(|to| to.port).into())
        .writable().indexed(FloatingIp::BY_PORT),
    F::new("fixed_ip_address", Shape::Ip.or_null(), "Which of that port's IPv4 addresses.",
        |floating, _| floating.association.map(|to| to.address).into())
        .writable(),
    F::new("router_id", Shape::Id.or_null(), "The router that translates it: by default the one on its port's subnet.",
        |floating, _| floating.router().into())
        .writable().indexed(FloatingIp::BY_ROUTER),
    F::new("qos_policy_id", Shape::Id.or_null(), "Its own policy, which takes the place of its network's.",
        |floating, _| floating.qos_policy.into())
        .writable().refers_to::<QosPolicy>().indexed(FloatingIp::BY_QOS_POLICY)
        .store(|floating, policy| floating.qos_policy = policy),
    F::new("port_forwardings", Shape::Object.list(), "A summary of each of its port forwardings.",
        port_forwarding::summaries),
    F::new("status", Shape::Choice(&["ACTIVE", "DOWN", "ERROR"]), "`ACTIVE` while it leads to a port.",
        |floating, _| standard::status(floating, if floating.router().is_some() { "ACTIVE" } else { "DOWN" })),
    F::new("port_details", Shape::Object.or_null(), "A summary of that port.",
        port_details),
    F::new("dns_name", Shape::TEXT.or_null(), "Its name in Designate: by default that of its port.",
        |floating, _| (&floating.dns_name).into())
        .creatable(),
    F::new("dns_domain", Shape::TEXT.or_null(), "The zone for that name.",
        |floating, _| (&floating.dns_domain).into())
        .creatable(),
]));

fn port_details<'a>(floating: &'a FloatingIp, view: View<'a>) -> Cell<'a> {
    Cell::nested(floating.association.and_then(|to| view.model.get(to.port)).map(|port| {
        json!({
            "name": port.name, "network_id": port.network_id, "mac_address": port.mac,
            "admin_state_up": port.admin_state_up, "status": port.status,
            "device_id": port.device_id, "device_owner": port.device_owner,
        })
    }))
}
