use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::json;

use super::schedule;
use crate::model::{Facet, Router};
use crate::resources::common::{Cell, Field, Fields, Member, Shape, View, standard};

type F = Field<Router>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Router>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |router, _| (&router.name).into())
        .writable().indexed(Facet::Name)
        .store(|router, name| router.name = name),
    F::new("admin_state_up", Shape::Bool, "Whether it passes traffic.",
        |router, _| router.admin_state_up.into())
        .writable().default(true)
        .store(|router, up| router.admin_state_up = up),
    F::new("status", Shape::TEXT, "`ACTIVE`, or `ERROR` while OVN refuses it.",
        |router, _| standard::status(router, "ACTIVE")),
    F::new("external_gateway_info", gateway().or_null(), "Its way out. Null or `{}` removes it.",
        gateway_info)
        .writable(),
    F::new("routes", standard::route().set().or_null(), "Each next hop must be on one of its subnets.",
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

fn gateway() -> Shape {
    Shape::Record(vec![
        Member::optional("network_id", Shape::Id),
        Member::optional("enable_snat", Shape::Bool)
            .doc("Guests reach out from the gateway's address."),
        Member::optional("external_fixed_ips", standard::fixed_ip().list().or_null()),
    ])
}

fn gateway_info<'a>(router: &'a Router, view: View<'a>) -> Cell<'a> {
    let gateway = router.gateway.as_ref().zip(view.model.gateway_port(router));
    Cell::nested(gateway.map(|(gateway, port)| {
        json!({"network_id": port.network_id, "enable_snat": gateway.enable_snat, "external_fixed_ips": port.fixed_ips})
    }))
}

fn zones<'a>(router: &'a Router, view: View<'a>) -> Cell<'a> {
    let carriers =
        schedule::gateways(view.model).filter(|seen| router.chassis().contains(&seen.name));
    Cell::nested(carriers.flat_map(|seen| &seen.chassis.zones).collect::<BTreeSet<_>>())
}
