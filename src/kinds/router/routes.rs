//! A router's extra routes.

use std::collections::BTreeSet;

use super::Router;
use crate::kinds::subnet::Route;
use crate::model::{Fork, Model};
use crate::policy::Action;
use crate::rest::{
    Call, Error, Input, Method, Operation, Reply, Resource, Result, Shape, Writer, present, quota,
    standard,
};
use crate::types::ip::Family;

/// The most routes in one request. The `router_route` quota limits the routes of a router.
pub const MAX_ROUTES: usize = 10_000;

fn request() -> Shape {
    Shape::OpenRecord(standard::route_members()).list().up_to(MAX_ROUTES).under_open("routes")
}

pub fn operations() -> Vec<Operation> {
    let operation = |verb, summary, handler: Writer| {
        Operation::write(
            Method::Put,
            &format!("/routers/{{id}}/{verb}_extraroutes"),
            summary,
            handler,
        )
        .takes(request().under("router"))
        .gives(200, Router::fields().shape(Action::Read).under("router"))
    };
    vec![
        operation("add", "Add routes, and keep the others", |fork, call| {
            edit(fork, call, "add_extraroutes", |own, given| own | given)
        }),
        operation("remove", "Remove routes, and keep the others", |fork, call| {
            edit(fork, call, "remove_extraroutes", |own, given| own - given)
        }),
    ]
}

type Routes = BTreeSet<Route>;

fn edit(
    fork: &mut Fork,
    call: &Call,
    rule: &str,
    combine: fn(&Routes, &Routes) -> Routes,
) -> Result<Reply> {
    let old = call.view(fork).act_on::<Router>(rule)?.clone();
    let given = Input::read(&request(), Some("router"), &call.body)?.get("routes")?;
    let router = Router { routes: combine(&old.routes, &given.unwrap_or_default()), ..old.clone() };
    if router.routes.len() > old.routes.len() {
        check_count(&router, fork, call)?;
    }
    check(&router, fork)?;
    fork.put(router);
    present(fork, call, old.id)
}

pub fn check_count(router: &Router, model: &Model, call: &Call) -> Result<()> {
    quota::check_count(
        model,
        &call.config,
        &router.standard.project,
        "router_route",
        router.routes.len(),
    )
}

pub fn check(router: &Router, model: &Model) -> Result<()> {
    let own: Vec<_> =
        model.router_ports(router.id).flat_map(|port| model.addresses_of(port)).collect();
    for &Route { destination, nexthop } in &router.routes {
        let problem = match () {
            () if destination != destination.trunc() => "the destination has host bits set",
            () if Family::of(destination.addr()) != Family::of(nexthop) => {
                "they are of different families"
            }
            () if own.iter().any(|(address, _)| *address == nexthop) => {
                "the nexthop is used by router"
            }
            () if own.iter().any(|(_, subnet)| subnet.cidr.contains(&nexthop)) => continue,
            () => "the nexthop is not connected with router",
        };
        return Err(Error::typed_bad_request(
            "InvalidRoutes",
            format!("Invalid route to {destination} via {nexthop}: {problem}."),
        ));
    }
    Ok(())
}
