//! Who may call each route.

/// A letter for each caller. Upper case is in `red`, but for the first two.
pub const CALLERS: [(char, &str); 9] = [
    ('A', "admin@ops"),
    ('S', "service@ops"),
    ('G', "manager@red"),
    ('M', "member@red"),
    ('R', "reader@red"),
    ('N', "nothing@red"),
    ('g', "manager@blue"),
    ('m', "member@blue"),
    ('r', "reader@blue"),
];
const EVERYONE: &str = "ASGMRNgmr";
const READERS: &str = "AGMRgmr";

/// For each collection: the name of one, and who may read it, create it, and change or delete it.
const KINDS: &[(&str, &str, &str, &str, &str)] = &[
    ("networks", "network", "ASGMR", "AGM", "AGM"),
    ("network-ip-availabilities", "network", "AS", "", ""),
    ("segments", "segment", "A", "A", "A"),
    ("network-segment-ranges", "network_segment_range", "A", "A", "A"),
    ("subnets", "subnet", "ASGMR", "AGM", "AGM"),
    ("subnetpools", "subnetpool", "AGMR", "AGM", "AGM"),
    ("address-scopes", "address_scope", "AGMR", "AGM", "AGM"),
    ("ports", "port", "ASGMR", "ASGM", "ASGM"),
    ("trunks", "trunk", "AGMR", "AGM", "AGM"),
    ("security-groups", "security_group", "AGMR", "AGM", "AGM"),
    ("security-group-rules", "security_group_rule", "AGMR", "AGM", "AGM"),
    ("default-security-group-rules", "default_security_group_rule", READERS, "A", "A"),
    ("security-groups-default-statefulness", STATEFULNESS, "AGMR", "AG", "AG"),
    ("address-groups", "address_group", "AGMR", "AGM", "AGM"),
    ("fwaas/firewall_rules", "firewall_rule", "AGMR", "AGM", "AGM"),
    ("fwaas/firewall_policies", "firewall_policy", "AGMR", "AGM", "AGM"),
    ("fwaas/firewall_groups", "firewall_group", "AGMR", "AGM", "AGM"),
    ("taas/tap_mirrors", "tap_mirror", "AGMR", "AGM", "AGM"),
    ("log/logs", "log", "AG", "AG", "AG"),
    ("routers", "router", "AGMR", "AGM", "AGM"),
    ("flavors", "flavor", READERS, "A", "A"),
    ("service_profiles", "service_profile", "A", "A", "A"),
    ("floatingips", "floatingip", "AGMR", "AGM", "AGM"),
    ("floatingips/{parent}/port_forwardings", "port_forwarding", "AGMR", "AGM", "AGM"),
    ("qos/policies", "policy", "AGMR", "AG", "AG"),
    ("policies", "policy", "AGMR", "", "AG"),
    ("rbac-policies", "rbac_policy", "AGMR", "AGM", "AGM"),
];
pub const STATEFULNESS: &str = "security_groups_default_statefulness";

/// Who may read a QoS rule of any type, under its policy or its alias, and who may write one.
const QOS_RULES: (&str, &str) = ("AGMR", "AG");

/// The routes that are not a kind's usual ones.
const OTHERS: &[(&str, &str)] = &[
    ("GET /v2.0", EVERYONE),
    ("GET /v2.0/extensions", EVERYONE),
    ("GET /v2.0/extensions/{alias}", EVERYONE),
    ("GET /v2.0/availability_zones", READERS),
    ("GET /v2.0/floatingip-pools", READERS),
    ("GET /v2.0/service-providers", READERS),
    ("GET /v2.0/topology", "AGMR"),
    ("GET /v2.0/watch", EVERYONE),
    ("POST /v2.0/reachability", "ASGMR"),
    ("POST /v2.0/batch", "AGM"),
    ("POST /v2.0/purge", "A"),
    ("GET /v2.0/gateway-chassis", "A"),
    ("PUT /v2.0/gateway-chassis/{agent}", "A"),
    ("POST /v2.0/gateway-rebalance", "A"),
    ("GET /v2.0/agents", "A"),
    ("GET /v2.0/agents/{id}", "A"),
    ("PUT /v2.0/agents/{id}", "A"),
    ("DELETE /v2.0/agents/{id}", "A"),
    ("GET /v2.0/quotas", "A"),
    ("GET /v2.0/quotas/project", EVERYONE),
    ("GET /v2.0/quotas/tenant", EVERYONE),
    ("GET /v2.0/quotas/{project}", "AGMRN"),
    ("GET /v2.0/quotas/{project}/default", "AGMRN"),
    ("GET /v2.0/quotas/{project}/details", "AGMRN"),
    ("PUT /v2.0/quotas/{project}", "A"),
    ("DELETE /v2.0/quotas/{project}", "A"),
    ("GET /v2.0/ports/{port}/bindings", "AS"),
    ("GET /v2.0/ports/{port}/bindings/{host}", "AS"),
    ("POST /v2.0/ports/{port}/bindings", "S"),
    ("PUT /v2.0/ports/{port}/bindings/{host}", "S"),
    ("PUT /v2.0/ports/{port}/bindings/{host}/activate", "S"),
    ("DELETE /v2.0/ports/{port}/bindings/{host}", "S"),
    ("PUT /v2.0/routers/{id}/add_router_interface", "AGM"),
    ("PUT /v2.0/routers/{id}/remove_router_interface", "AGM"),
    ("PUT /v2.0/routers/{id}/add_extraroutes", "AGM"),
    ("PUT /v2.0/routers/{id}/remove_extraroutes", "AGM"),
    ("PUT /v2.0/routers/{id}/add_external_gateways", "AGM"),
    ("PUT /v2.0/routers/{id}/update_external_gateways", "AGM"),
    ("PUT /v2.0/routers/{id}/remove_external_gateways", "AGM"),
    ("PUT /v2.0/subnetpools/{id}/add_prefixes", "AGM"),
    ("PUT /v2.0/subnetpools/{id}/remove_prefixes", "AGM"),
    ("PUT /v2.0/subnetpools/{id}/onboard_network_subnets", "AGM"),
    ("PUT /v2.0/address-groups/{id}/add_addresses", "AGM"),
    ("PUT /v2.0/address-groups/{id}/remove_addresses", "AGM"),
    ("PUT /v2.0/fwaas/firewall_policies/{id}/insert_rule", "AGM"),
    ("PUT /v2.0/fwaas/firewall_policies/{id}/remove_rule", "AGM"),
    ("PUT /v2.0/trunks/{id}/add_subports", "AGM"),
    ("PUT /v2.0/trunks/{id}/remove_subports", "AGM"),
    ("GET /v2.0/trunks/{id}/get_subports", "AGMR"),
    ("POST /v2.0/flavors/{id}/service_profiles", "A"),
    ("DELETE /v2.0/flavors/{id}/service_profiles/{profile}", "A"),
    ("GET /v2.0/auto-allocated-topology/{project}", "AGMR"),
    ("DELETE /v2.0/auto-allocated-topology/{project}", "AGM"),
    ("GET /v2.0/qos/rule-types", READERS),
    ("GET /v2.0/qos/rule-types/{type}", "A"),
    ("GET /v2.0/log/loggable-resources", "AGg"),
    ("GET /v2.0/routers/{id}/l3-agents", "A"),
    ("GET /v2.0/agents/{agent}/l3-routers", "A"),
    ("POST /v2.0/agents/{agent}/l3-routers", "A"),
    ("PUT /v2.0/agents/{agent}/l3-routers/{router}", "A"),
    ("DELETE /v2.0/agents/{agent}/l3-routers/{router}", "A"),
    ("GET /v2.0/networks/{id}/dhcp-agents", "A"),
    ("GET /v2.0/agents/{agent}/dhcp-networks", "A"),
    ("POST /v2.0/agents/{agent}/dhcp-networks", "A"),
    ("DELETE /v2.0/agents/{agent}/dhcp-networks/{network}", "A"),
];

/// A route of a collection, in its parts.
pub struct Place {
    pub collection: String,
    /// The envelope of one resource.
    pub kind: String,
    /// What follows the collection.
    pub rest: String,
    allowed: [&'static str; 3],
}

pub fn place(route: &str) -> Option<Place> {
    let route = route.strip_prefix("/v2.0/")?;
    if let Some((before, rest)) = route.split_once("_rules").filter(|_| route.starts_with("qos/")) {
        let (read, write) = QOS_RULES;
        let kind = format!("{}_rule", before.rsplit('/').next()?);
        let collection = format!("{before}_rules");
        return Some(Place { collection, kind, rest: rest.into(), allowed: [read, write, write] });
    }
    let fitting =
        KINDS.iter().filter(|kind| format!("{route}/").starts_with(&format!("{}/", kind.0)));
    let &(collection, kind, read, create, change) = fitting.max_by_key(|kind| kind.0.len())?;
    let (rest, allowed) = (route[collection.len()..].into(), [read, create, change]);
    Some(Place { collection: collection.into(), kind: kind.into(), rest, allowed })
}

pub fn allowed(method: &str, route: &str) -> &'static str {
    if let Some((_, allowed)) = OTHERS.iter().find(|it| it.0 == format!("{method} {route}")) {
        return allowed;
    }
    match place(route).as_ref().map(|place| (method, &*place.rest, place.allowed)) {
        Some(("GET", "" | "/{id}" | "/{id}/tags" | "/{id}/tags/{tag}", [read, ..])) => read,
        Some(("POST", "", [_, create, _])) => create,
        Some((_, "/{id}" | "/{id}/tags" | "/{id}/tags/{tag}", [.., change])) => change,
        _ => panic!("{method} {route} is new: say here who may call it"),
    }
}
