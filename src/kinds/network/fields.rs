//! The attributes of a network in the API.

use std::sync::LazyLock;

use super::{Network, provider};
use crate::kinds::rbac_policy::sharing;
use crate::kinds::{QosPolicy, address_scope};
use crate::rest::{Cell, Field, Fields, Shape, standard};
use crate::types::ip::Family;

type F = Field<Network>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Network>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |network, _| (&network.name).into())
        .writable().indexed(Network::BY_NAME)
        .store(|network, name| network.name = name),
    F::new("admin_state_up", Shape::Bool, "Stored and shown. It does not stop traffic.",
        |network, _| network.admin_state_up.into())
        .writable().default(true)
        .store(|network, up| network.admin_state_up = up),
    F::new("status", Shape::TEXT, "`ACTIVE`, or `ERROR` while OVN refuses it.",
        |network, _| standard::status(network, "ACTIVE"))
        .one_of(standard::STATUSES),
    sharing::field("The caller's project may see it and make ports on it. True shares it with all.")
        .writable(),
    F::new("router:external", Shape::Bool, "It leads out of the cloud. Every project may see it.",
        |network, _| network.external.into())
        .writable().default(false)
        .store(|network, external| network.external = external),
    F::new("port_security_enabled", Shape::Bool, "The default for its new ports.",
        |network, _| network.port_security_enabled.into())
        .writable().default(true)
        .store(|network, enabled| network.port_security_enabled = enabled),
    F::new("mtu", Shape::COUNT, "Given to guests by DHCP. 0 asks for the largest that fits.",
        |network, _| network.mtu.into())
        .writable()
        .store(|network, mtu| network.mtu = mtu),
    F::new("dns_domain", Shape::TEXT.or_null(), "A further domain for its ports' names, with a closing dot.",
        |network, _| (&network.dns_domain).into())
        .writable(),
    F::new("subnets", Shape::Id.list(), "The ids of its subnets.",
        |network, view| Cell::nested(Vec::from_iter(view.model.subnets_of(network.id).map(|s| s.id)))),
    F::new("is_default", Shape::Bool, "For an external network: automatic topologies lead out through it.",
        |network, _| if network.external { network.is_default.into() } else { Cell::Absent })
        .writable().default(false)
        .store(|network, is_default| network.is_default = is_default),
    F::new("qos_policy_id", Shape::Id.or_null(), "The policy of each port that has none. By default, its project's default.",
        |network, _| network.qos_policy.into())
        .writable().refers_to::<QosPolicy>().indexed(Network::BY_QOS_POLICY)
        .store(|network, policy| network.qos_policy = policy),
    F::new("vlan_transparent", Shape::Bool, "Guests' own VLAN tags pass through it.",
        |network, _| network.vlan_transparent.into())
        .creatable()
        .store(|network, is_transparent| network.vlan_transparent = is_transparent),
    F::new("qinq", Shape::Bool, "The same, with an 802.1ad tag of its own around them.",
        |network, _| network.qinq.into())
        .creatable()
        .store(|network, qinq| network.qinq = qinq),
    F::new("availability_zone_hints", Shape::TEXT.set(), "Zones of the gateway chassis. OVN serves it on every host.",
        |network, _| Cell::nested(&network.zone_hints))
        .creatable()
        .store(|network, zones| network.zone_hints = zones),
    F::new("availability_zones", Shape::TEXT.list(), "The same as its hints.",
        |network, _| Cell::nested(&network.zone_hints)),
    F::new("ipv4_address_scope", Shape::Id.or_null(), "That of the pool of its IPv4 subnets.",
        |network, view| address_scope::of_network(view.model, network.id, Family::V4).into()),
    F::new("ipv6_address_scope", Shape::Id.or_null(), "That of the pool of its IPv6 subnets.",
        |network, view| address_scope::of_network(view.model, network.id, Family::V6).into()),
    F::new("l2_adjacency", Shape::Bool, "False for a routed network, whose ports may not hear each other's broadcasts.",
        |network, view| view.model.subnets_of(network.id).all(|subnet| subnet.segment.is_none()).into()),
    F::new(provider::TYPE, Shape::TEXT.or_null(), "`geneve`, `vxlan`, `flat`, `vlan` or `local`. The site chooses the default.",
        |network, view| provider::show(network, view, |segment| segment.network_type.into()))
        .writable(),
    F::new(provider::PHYSICAL_NETWORK, Shape::TEXT.or_null(),
        "For flat and VLAN networks, a name in the hosts' `ovn-bridge-mappings`.",
        |network, view| provider::show(network, view, |segment| segment.physical_network.as_ref().into()))
        .writable(),
    F::new(provider::SEGMENTATION_ID, Shape::INTEGER.or_null(), "The VLAN or tunnel id.",
        |network, view| provider::show(network, view, |segment| segment.segmentation_id.into()))
        .writable(),
    F::new("segments", provider::shape().list().or_unset(), "With several segments, this stands in for the three above.",
        provider::show_all)
        .writable(),
]).filters(provider::filters()));
