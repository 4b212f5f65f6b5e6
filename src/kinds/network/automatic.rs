//! `/auto-allocated-topology`: a network and a router for a project that has none. Nova asks for
//! this topology when a server is to get "a network", and the first such request creates it.

use serde_json::{Value, json};

use super::{Network, external};
use crate::kinds::{Router, Subnet, SubnetPool, router, subnet_pool};
use crate::model::{Fork, Model};
use crate::policy::{Action, DefaultRule, OfProject, Policy, rules};
use crate::rest::{
    Call, Error, Member, Method, Operation, Preparation, Reply, Resource, Result, Shape, View,
    governed_by, make, reply,
};
use crate::types::Id;
use crate::types::ip::Family;

const ENVELOPE: &str = "auto_allocated_topology";

const POLICY: &Policy = &Policy::new("auto_allocated_topology", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_auto_allocated_topology": [ADMIN, READER] was [ADMIN_OR_OWNER];
    "delete_auto_allocated_topology": [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
};

pub fn operations() -> Vec<Operation> {
    let path = "/auto-allocated-topology/{project}";
    let members = ["id", "project_id", "tenant_id"].map(|name| Member::required(name, Shape::TEXT));
    let dry_run = Member::optional("fields", Shape::Choice(&["dry-run"]))
        .doc("Only check that one could be made.");
    let show = Operation::read(path, "Show a project's network, making it if need be", show)
        .query(vec![dry_run])
        .gives(200, Shape::Record(members.into()).under(ENVELOPE));
    let is_needed = |view: View<'_>| {
        view.call.values("fields").is_empty()
            && project(view, Action::Read)
                .is_ok_and(|project| allocated_network(view.model, project).is_none())
    };
    let operations = vec![
        show.prepared_by(Some(Preparation { is_needed, run: build })),
        Operation::write(Method::Delete, path, "Delete that network and its router", delete),
    ];
    governed_by(POLICY, operations)
}

/// The project that the path names. Clients write `None` for their own project.
fn project(view: View<'_>, action: Action) -> Result<&str> {
    let project = match view.call.parameter(0) {
        "None" => &view.call.caller.project,
        project => project,
    };
    view.require(&POLICY.rule(action), &OfProject(project))?;
    // Even a read may create resources, so no rule can open another project's topology.
    if project.is_empty() || project != view.call.caller.project && !view.call.caller.is_admin() {
        return Err(Error::forbidden(POLICY.rule(action)));
    }
    Ok(project)
}

fn allocated_network<'a>(model: &'a Model, project: &str) -> Option<&'a Network> {
    model.with(Network::BY_AUTOMATIC_PROJECT, project).next()
}

fn show(view: View<'_>) -> Result<Reply> {
    let project = project(view, Action::Read)?;
    let id = match view.call.values("fields") {
        fields if fields.contains(&"dry-run") => {
            requirements(view.model)?;
            "dry-run=pass".into()
        }
        fields if !fields.is_empty() => {
            return Err(Error::bad_request("auto_allocate", "Unrecognized field"));
        }
        _ => allocated_network(view.model, project)
            .ok_or_else(|| failure("it has just been deleted"))?
            .public_id(),
    };
    reply(json!({ENVELOPE: {"id": id, "project_id": project, "tenant_id": project}}))
}

fn requirements(model: &Model) -> Result<(Id<Network>, Vec<&SubnetPool>)> {
    let external_network = external::default_network(model);
    let external_network =
        external_network.ok_or_else(|| failure("No default router:external network"))?;
    let pools = [Family::V4, Family::V6].map(|family| subnet_pool::default_of(model, family));
    match Vec::from_iter(pools.into_iter().flatten()) {
        pools if pools.is_empty() => Err(failure("No default subnetpools defined")),
        pools => Ok((external_network.id, pools)),
    }
}

fn build(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let before = Model::clone(fork);
    let project = project(call.view(&before), Action::Read)?;
    if allocated_network(&before, project).is_some() {
        return Ok(Reply::new());
    }
    let (external_network, pools) = requirements(&before)?;
    // The default pools need not be shared.
    let call = &call.elevated(Vec::new(), Value::Null);
    let attributes = json!({"project_id": project, "name": "auto_allocated_network"});
    let network: Id<Network> = make(fork, call, attributes)?;
    let attributes = json!({
        "project_id": project, "name": "auto_allocated_router",
        "external_gateway_info": {"network_id": external_network},
    });
    let router: Id<Router> = make(fork, call, attributes)?;
    for SubnetPool { id, family, .. } in pools {
        let attributes = json!({
            "project_id": project, "name": format!("auto_allocated_subnet_v{family}"),
            "network_id": network, "ip_version": family, "subnetpool_id": id,
        });
        let join = |subnet: Id<Subnet>| json!({"subnet_id": subnet});
        make(fork, call, attributes)
            .map(|subnet| call.elevated(vec![router.to_string()], join(subnet)))
            .and_then(|call| router::interface::add(fork, &call))
            .map_err(|error| failure(error.message.trim_end_matches('.')))?;
    }
    fork.edit(network, |network| network.automatic_router = Some(router));
    Ok(Reply::new())
}

fn delete(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let before = Model::clone(fork);
    let Some(network) = allocated_network(&before, project(call.view(&before), Action::Delete)?)
    else {
        return Ok(Reply::new());
    };
    if let Some(router) = network.automatic_router.and_then(|id| before.get(id)) {
        let ports = before.router_ports(router.id).filter(|port| port.network_id == network.id);
        ports.for_each(|port| fork.delete(port.id));
        router.delete(fork, call)?;
    }
    network.delete(fork, call).map(|()| Reply::new())
}

fn failure(reason: &str) -> Error {
    Error::conflict("AutoAllocationFailure", format!("Deployment error: {reason}."))
}
