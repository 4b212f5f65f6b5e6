//! The attributes of a port in the API.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::json;

use super::binding::SWITCHDEV;
use super::security::IMPLIED_GROUP;
use super::{FixedIp, NumaPolicy, Port, Status, VifType, VnicType, dns, resource_request};
use crate::kinds::{Network, QosPolicy, trunk};
use crate::rest::{
    Cell, Criterion, Error, Field, Fields, Filter, Member, Result, Shape, View, standard,
};
use crate::types::Word;

type F = Field<Port>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Port>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |port, _| (&port.name).into())
        .writable().indexed(Port::BY_NAME)
        .store(|port, name| port.name = name),
    F::new("network_id", Shape::Id, "Its network.",
        |port, _| port.network_id.into())
        .required().refers_to::<Network>().indexed(Port::BY_NETWORK)
        .store(|port, network| port.network_id = network),
    F::new("mac_address", Shape::Mac.or_null(), "Unique on its network. Null draws a new one.",
        |port, _| port.mac.into())
        .writable().indexed(Port::BY_MAC),
    F::new("fixed_ips", standard::fixed_ip().list(), "Its addresses: by default one of each family.",
        |port, _| Cell::records(port.fixed_ips.iter().map(|it| [("ip_address", it.ip_address.into()), ("subnet_id", it.subnet_id.into())])))
        .writable(),
    F::new("admin_state_up", Shape::Bool, "Whether it passes traffic.",
        |port, _| port.admin_state_up.into())
        .writable().default(true)
        .store(|port, up| port.admin_state_up = up),
    F::new("status", Shape::Choice(Status::WORDS), "`ACTIVE` once it is bound and up on its host.",
        |port, _| port.status.into()),
    F::new("device_id", Shape::TEXT, "What uses it, such as a server.",
        |port, _| (&port.device_id).into())
        .writable().indexed(Port::BY_DEVICE)
        .store(|port, device| port.device_id = device),
    F::new("device_owner", Shape::TEXT, "The kind of device. Nova's start with `compute:`.",
        |port, _| (&port.device_owner).into())
        .writable()
        .store(|port, owner| port.device_owner = owner),
    F::new("port_security_enabled", Shape::Bool, "By default, as its network says.",
        |port, _| port.port_security_enabled.into())
        .writable()
        .store(|port, enabled| port.port_security_enabled = enabled),
    F::new("security_groups", Shape::Id.list().or_null(), "By default its project's default group.",
        |port, _| Cell::scalars(port.security_groups.iter().copied()))
        .writable(),
    F::new(IMPLIED_GROUP, Shape::Id.or_null(), "In oVirt, a group that it is in besides those. Null takes it out.",
        |_, _| Cell::Absent)
        .writable(),
    F::new("allowed_address_pairs", address_pair().list().or_null(), "Further addresses that it may send from.",
        |port, _| Cell::nested(&port.address_pairs))
        .writable().default(json!([])).keeping_spelling(),
    F::new("ip_allocation", Shape::Choice(&["immediate", "deferred", "none"]),
        "`deferred` if it gets its addresses with its host, and `none` if it was asked to have none.",
        |port, _| port.ip_allocation().into()),
    F::new("qos_policy_id", Shape::Id.or_null(), "Its own policy, which takes the place of its network's.",
        |port, _| port.qos_policy.into())
        .writable().refers_to::<QosPolicy>().indexed(Port::BY_QOS_POLICY)
        .store(|port, policy| port.qos_policy = policy),
    F::new("qos_network_policy_id", Shape::Id.or_null(), "Its network's policy.",
        |port, view| view.model.effective_policy(None, port.network_id).into()),
    F::new("resource_request", Shape::Object.or_null(), "The bandwidth that Nova must find for it.",
        |port, view| Cell::nested(resource_request::describe(port, view.model))),
    F::new("propagate_uplink_status", Shape::Bool, "Whether its virtual function is to follow its card's link.",
        |port, _| (!port.ignores_uplink_status).into())
        .writable()
        .store(|port, follows: bool| port.ignores_uplink_status = !follows),
    F::new("trusted", Shape::Bool.or_null(), "Whether Nova trusts the guest with its virtual function.",
        |port, _| port.trusted.into())
        .writable()
        .store(|port, trusted: Option<_>| port.trusted = trusted.or(port.trusted)),
    F::new("hardware_offload_type", Shape::Choice(&[SWITCHDEV]).or_null(), "Adds that capability to its profile.",
        |port, _| port.is_offloaded.then_some(SWITCHDEV).into())
        .creatable()
        .store(|port, kind: Option<String>| port.is_offloaded = kind.is_some()),
    F::new("trunk_details", Shape::Object, "Its trunk and that trunk's subports. Present only on a trunk's parent.",
        trunk::details),
    F::new("numa_affinity_policy", Shape::Choice(NumaPolicy::WORDS).or_null(), "Nova places its server by this.",
        |port, _| port.numa_policy.into())
        .writable()
        .store(|port, policy| port.numa_policy = policy),
    F::new("device_profile", Shape::TEXT.or_null(), "The Cyborg profile of the device that Nova is to find for it.",
        |port, _| port.device_profile.as_ref().into())
        .creatable()
        .store(|port, profile| port.device_profile = profile),
    F::new("dns_domain", Shape::TEXT.or_null(), "The zone for its name in Designate: by default its network's.",
        |port, _| (&port.dns_domain).into())
        .writable(),
    F::new("dns_name", Shape::TEXT.or_null(), "The name by which guests on its network find it.",
        |port, _| (&port.dns_name).into())
        .writable(),
    F::new("dns_assignment", dns_assignment().list(), "The names of each address.",
        |port, view| dns::assignments(port, &view.call.config.networks)),
    F::new("extra_dhcp_opts", dhcp_option().list().or_null(),
        "Options for this port alone. An update merges them, and a null value removes one.",
        |port, _| Cell::nested(&port.dhcp_options))
        .writable(),
    F::new("binding:host_id", Shape::TEXT.or_unset(), "The host name of the chassis that is to have it.",
        |port, _| (&port.binding.host).into())
        .writable().indexed(Port::BY_HOST)
        .store(|port, host: Option<_>| port.binding.host = host.unwrap_or_default()),
    F::new("binding:vnic_type", Shape::Choice(VnicType::WORDS), "The kind of interface wanted.",
        |port, _| port.binding.vnic_type.into())
        .writable()
        .store(|port, vnic_type| port.binding.vnic_type = vnic_type),
    F::new("binding:profile", Shape::Object.or_null(), "What the compute service says of the interface.",
        |port, _| Cell::nested(&port.binding.profile))
        .writable().default(json!({}))
        .store(|port, profile: Option<_>| port.binding.profile = profile.unwrap_or_default()),
    F::new("binding:vif_type", Shape::Choice(VifType::WORDS), "How to plug it, or why it cannot be.",
        |port, _| port.binding.vif_type.into()),
    F::new("nucleon:binding_failure", Shape::Text { max: 4096 }, "Why it could not be bound. Present only while it cannot.",
        |port, _| port.binding.failure.as_deref().map_or(Cell::Absent, Into::into))
        .for_administrators(),
    F::new("binding:vif_details", Shape::Object, "What plugging it takes, such as the bridge.",
        |port, _| Cell::nested(&*port.binding.vif_details)),
]).filters([Filter {
    name: "fixed_ips",
    doc: "`ip_address=A`, `ip_address_substr=TEXT` or `subnet_id=ID`. One address must meet each.",
    read: fixed_ips,
}, Filter { name: "security_groups", doc: "Is in one of these groups.", read: security_groups }]));

fn address_pair() -> Shape {
    let address = Member::required("ip_address", Shape::Either(vec![Shape::Ip, Shape::Prefix]));
    Shape::Record(vec![address, Member::optional("mac_address", Shape::Mac.or_null())])
}

fn dns_assignment() -> Shape {
    let names = ["hostname", "fqdn"].map(|name| Member::required(name, Shape::TEXT));
    Shape::Record([Member::required("ip_address", Shape::Ip)].into_iter().chain(names).collect())
}

fn security_groups(values: &[&str]) -> Result<Criterion<Port>> {
    let groups = Shape::Id.parse_all("security_groups", values)?;
    let wanted = groups.clone();
    let has_one =
        move |port: &Port, _: View<'_>| port.groups().any(|group| wanted.contains(&group.into()));
    Ok(Criterion::new(has_one).within(Port::BY_SECURITY_GROUP, groups))
}

fn dhcp_option() -> Shape {
    Shape::Record(vec![
        Member::required("opt_name", Shape::Text { max: 64 }),
        Member::required("opt_value", Shape::TEXT.or_null()),
        Member::optional("ip_version", Shape::IP_VERSION),
    ])
}

fn fixed_ips(values: &[&str]) -> Result<Criterion<Port>> {
    let (mut addresses, mut subnets, mut parts) = (Vec::new(), Vec::new(), Vec::new());
    for value in values {
        match value.split_once('=') {
            Some(("ip_address", address)) => addresses.push(address),
            Some(("subnet_id", subnet)) => subnets.push(subnet),
            Some(("ip_address_substr", part)) => parts.push(part.to_lowercase()),
            _ => {
                return Err(Error::invalid(format!(
                    "'{value}' is not ip_address=, ip_address_substr= or subnet_id= and a value"
                )));
            }
        }
    }
    let read = |shape: Shape, texts: Vec<&str>| {
        (!texts.is_empty()).then(|| shape.parse_all("fixed_ips", &texts)).transpose()
    };
    let (addresses, subnets) = (read(Shape::Ip, addresses)?, read(Shape::Id, subnets)?);
    let by_address = addresses.clone().map(|values| (Port::BY_ADDRESS, values));
    let shortcut = by_address.or_else(|| subnets.clone().map(|values| (Port::BY_SUBNET, values)));
    let matches = move |fixed: &FixedIp| {
        let allows =
            |set: &Option<BTreeSet<_>>, value| set.as_ref().is_none_or(|set| set.contains(&value));
        allows(&addresses, fixed.ip_address.into())
            && allows(&subnets, fixed.subnet_id.into())
            && (parts.is_empty()
                || parts.iter().any(|part| fixed.ip_address.to_string().contains(part)))
    };
    let criterion = Criterion::new(move |port: &Port, _| port.fixed_ips.iter().any(&matches));
    Ok(match shortcut {
        Some((index, values)) => criterion.within(index, values),
        None => criterion,
    })
}
