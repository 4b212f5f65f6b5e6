use std::sync::LazyLock;

use crate::model::{Facet, Network};
use crate::resources::common::{Cell, Field, Fields, Shape, View, standard};

type F = Field<Network>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Network>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |network, _| (&network.name).into())
        .writable().indexed(Facet::Name)
        .store(|network, name| network.name = name),
    F::new("admin_state_up", Shape::Bool, "Stored and shown. It does not stop traffic.",
        |network, _| network.admin_state_up.into())
        .writable().default(true)
        .store(|network, up| network.admin_state_up = up),
    F::new("status", Shape::TEXT, "`ACTIVE`, or `ERROR` while OVN refuses it.",
        |network, _| standard::status(network, "ACTIVE")),
    F::new("shared", Shape::Bool, "Every project may see it and make ports on it.",
        |network, _| network.shared.into())
        .writable().default(false)
        .store(|network, shared| network.shared = shared),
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
    F::new("provider:network_type", Shape::TEXT.or_null(), "`geneve` (the default), `flat` or `vlan`.",
        |network, view| provider(network, view, network.segment.network_type))
        .writable(),
    F::new("provider:physical_network", Shape::TEXT.or_null(),
        "For flat and VLAN networks, a name in the hosts' `ovn-bridge-mappings`.",
        |network, view| provider(network, view, network.segment.physical_network.as_ref()))
        .writable(),
    F::new("provider:segmentation_id", Shape::COUNT.or_null(), "The VLAN or tunnel id.",
        |network, view| provider(network, view, network.segment.segmentation_id))
        .writable(),
]));

/// To the oVirt engine, a network with `provider:` attributes is one on a physical network.
fn provider<'a>(network: &Network, view: View<'_>, value: impl Into<Cell<'a>>) -> Cell<'a> {
    let is_hidden = view.call.is_ovirt() && network.segment.physical_network.is_none();
    if is_hidden { Cell::Absent } else { value.into() }
}
