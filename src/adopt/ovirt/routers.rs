//! Imports routers and their static routes.

use uuid::Uuid;

use super::{Import, external_id};
use crate::kinds::Router;
use crate::kinds::router::routes;
use crate::kinds::subnet::Route;
use crate::model::Model;
use crate::ovn::Table;
use crate::ovsdb::{Datum, Row};
use crate::types::ip;

impl Import<'_> {
    /// Imports every router, because ovirt-provider-ovn lists them all. The provider marks none, so
    /// its own routers are recognised by the names of their ports, or by still being empty.
    pub(super) fn routers(&mut self) {
        for (uuid, row) in self.rows(Table::Router) {
            let admin_state_up = row.get("enabled").bool() != Some(false);
            let router =
                Router { name: row.get("name").text().into(), admin_state_up, ..self.draft(uuid) };
            let ports = Vec::from_iter(self.northbound.children(
                (Table::Router, uuid),
                "ports",
                Table::RouterPort,
            ));
            let is_named = |port: &Row| {
                port.get("name")
                    .text()
                    .strip_prefix("lrp")
                    .is_some_and(|id| id.parse::<Uuid>().is_ok())
            };
            let is_bare = ports.is_empty()
                && row.get("enabled").bool().is_some()
                && row.get("external_ids").pairs().is_empty();
            if !is_bare
                && external_id(row, "ovirt_gateway_port").is_none()
                && !ports.iter().any(|(_, port)| is_named(port))
            {
                self.read_only_rows.insert(uuid);
                self.report.warn(
                    &router,
                    "is another tool's router: it is listed, and its row is never written",
                );
            }
            self.report_hand_made(
                &router,
                (Table::Router, uuid),
                &["nat", "policies", "load_balancer"],
            );
            for (port, _) in ports {
                self.report_hand_made(
                    &router,
                    (Table::RouterPort, port),
                    &["gateway_chassis", "ha_chassis_group"],
                );
            }
            self.fork.put(router);
        }
    }

    /// Imports the routes that the API could have made. The ports must already be imported.
    pub(super) fn routes(&mut self) {
        let model = Model::clone(&self.fork);
        for mut router in model.all::<Router>().cloned() {
            let parent = (Table::Router, router.id.uuid());
            let gateway =
                model.gateway_port(&router).into_iter().flat_map(|port| model.addresses_of(port));
            let default = gateway.filter_map(|(_, subnet)| {
                Some(Route {
                    destination: subnet.family().default_route(),
                    nexthop: subnet.gateway_ip?,
                })
            });
            let known: Vec<Route> = default.collect();
            let mut seen = Vec::new();
            for (uuid, row) in self.northbound.children(parent, "static_routes", Table::Route) {
                let is_valid = |route: &Route| {
                    routes::check(&Router { routes: [*route].into(), ..router.clone() }, &model)
                        .is_ok()
                };
                match route(row).filter(|route| {
                    !seen.contains(route) && (known.contains(route) || is_valid(route))
                }) {
                    Some(route) => {
                        router.routes.extend((!known.contains(&route)).then_some(route));
                        seen.push(route);
                    }
                    None => {
                        let (to, via) = (row.get("ip_prefix").text(), row.get("nexthop").text());
                        self.report.warn(
                            &router,
                            format_args!("keeps the route {uuid} to {to:?} via {via:?}, unlisted"),
                        );
                    }
                }
            }
            self.fork.put(router);
        }
    }
}

/// Reads a row as a plain destination route. Returns `None` if the row has any other setting.
pub(super) fn route(row: &Row) -> Option<Route> {
    let is_plain = row.get("policy").text() != "src-ip"
        && row.get("route_table").text().is_empty()
        && *row.get("output_port") == Datum::NONE
        && row.get("external_ids").pairs().is_empty();
    let destination = ip::parse_prefix(row.get("ip_prefix").text()).filter(|_| is_plain)?.trunc();
    Some(Route { destination, nexthop: row.get("nexthop").text().parse().ok()? })
}
