//! `/floatingip-pools`: the subnets from which the caller can take floating IPs.

use serde_json::json;

use crate::kinds::Network;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::{Member, Operation, Reply, Result, Shape, View, derived_list};
use crate::types::ip::Family;

const POLICY: &Policy = &Policy::new("floatingip_pool", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_floatingip_pool": [ADMIN, READER] was [ANYONE];
};

pub fn operation() -> Operation {
    let names = ["subnet_id", "subnet_name", "cidr", "network_id", "project_id", "tenant_id"];
    let members = names.map(|name| Member::required(name, Shape::TEXT));
    let summary = "List the subnets that give floating IPs";
    derived_list::operation("/floatingip-pools", summary, POLICY, members, pools)
}

fn pools(view: View<'_>) -> Result<Reply> {
    let networks = view.model.all::<Network>().filter(|it| it.external && view.is_in_scope(*it));
    let subnets = networks.flat_map(|network| view.model.subnets_of(network.id));
    // Each pool shows the caller's project, not the subnet's owner.
    let project = &view.call.caller.project;
    let pools = subnets.filter(|subnet| subnet.family() == Family::V4).map(|subnet| {
        json!({
            "subnet_id": subnet.id, "subnet_name": subnet.name, "cidr": subnet.cidr,
            "network_id": subnet.network_id, "project_id": project, "tenant_id": project,
        })
    });
    derived_list::answer(view, POLICY, pools)
}
