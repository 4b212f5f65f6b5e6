//! The attributes of a router in the API.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{Router, gateway, routes, schedule};
use crate::kinds::{Flavor, Port};
use crate::rest::{Cell, Field, Fields, Shape, View, standard};

type F = Field<Router>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Router>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |router, _| (&router.name).into())
        .writable().indexed(Router::BY_NAME)
        .store(|router, name| router.name = name),
    F::new("admin_state_up", Shape::Bool, "Whether it passes traffic.",
        |router, _| router.admin_state_up.into())
        .writable().default(true)
        .store(|router, up| router.admin_state_up = up),
    F::new("status", Shape::TEXT, "`ACTIVE`, or `ERROR` while OVN refuses it.",
        |router, _| standard::status(router, "ACTIVE"))
        .one_of(standard::STATUSES),
    F::new("external_gateway_info", gateway::shape().or_unset(), "Its way out. Null or `{}` removes it.",
        gateway_info)
        .writable(),
    F::new("external_gateways", gateway::shape().list(), "Each of its ways out, the one above first.",
        |router, view| Cell::nested(Vec::from_iter(view.model.gateway_ports(router).into_iter().map(describe)))),
    F::new("enable_snat", Shape::Bool, "As its gateway says.",
        |router, _| router.gateway.as_ref().is_none_or(|gateway| gateway.enable_snat).into()),
    F::new("enable_default_route_ecmp", Shape::Bool.or_null(), "Traffic leaves through all its gateways, and not only the first.",
        |router, _| router.default_route_ecmp.into())
        .writable().default(Value::Null),
    F::new("enable_default_route_bfd", Shape::Bool.or_null(), "A gateway is used only while its next hop answers BFD.",
        |router, _| router.default_route_bfd.into())
        .writable().default(Value::Null),
    F::new("ha", Shape::Bool.or_null(), "Always true: its gateway fails over between chassis.",
        |_, _| true.into())
        .writable(),
    F::new("flavor_id", Shape::Id.or_null(), "Its flavor, whose driver must be OVN's.",
        |router, _| router.flavor.into())
        .creatable().refers_to::<Flavor>().indexed(Router::BY_FLAVOR)
        .store(|router, flavor| router.flavor = flavor),
    F::new("routes", standard::route().set().up_to(routes::MAX_ROUTES).or_null(), "Each next hop must be on one of its subnets.",
        |router, _| Cell::nested(&router.routes))
        .writable()
        .store(|router, routes: Option<_>| router.routes = routes.unwrap_or_default()),
    F::new("availability_zone_hints", Shape::TEXT.set(), "The zones that its gateway may run in.",
        |router, _| Cell::nested(&router.zone_hints))
        .creatable()
        .store(|router, zones| router.zone_hints = zones),
    F::new("availability_zones", Shape::TEXT.list(), "The zones of the chassis that carry its gateway.",
        zones),
]));

fn describe(port: &Port) -> Value {
    json!({"network_id": port.network_id, "external_fixed_ips": port.fixed_ips})
}

fn gateway_info<'a>(router: &'a Router, view: View<'a>) -> Cell<'a> {
    let gateway = router.gateway.as_ref().zip(view.model.gateway_port(router));
    Cell::nested(gateway.map(|(gateway, port)| {
        let mut info = describe(port);
        info["enable_snat"] = gateway.enable_snat.into();
        if view.model.effective_policy(gateway.qos_policy, port.network_id).is_some() {
            info["qos_policy_id"] = json!(gateway.qos_policy);
        }
        info
    }))
}

fn zones<'a>(router: &'a Router, view: View<'a>) -> Cell<'a> {
    let hosts =
        schedule::gateways(view.model).filter(|state| router.chassis().contains(&state.name));
    Cell::nested(hosts.flat_map(|state| &state.chassis.zones).collect::<BTreeSet<_>>())
}
