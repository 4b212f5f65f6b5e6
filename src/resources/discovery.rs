//! What this server offers: its collections and its extensions.

use serde_json::{Value, json};

use super::common::{Error, Member, Operation, Reply, Result, Shape, View, governed_by, reply};
use crate::model::Kind;

/// Alias, name, the date of Neutron's definition, and what it adds. Clients change their
/// behaviour by this list, so an extension is here only once it does all that it promises.
#[rustfmt::skip]
const EXTENSIONS: &[[&str; 4]] = &[
    ["agent", "Agents", "2013-02-03", "Lists the OVN agents on each host."],
    ["allowed-address-pairs", "Allowed address pairs", "2013-07-23", "A port may send from further addresses."],
    ["availability_zone", "Availability zones", "2015-01-01", "Lists the zones of the gateway chassis."],
    ["binding", "Port binding", "2014-02-03", "Says where and how a port is plugged."],
    ["binding-extended", "Several port bindings", "2017-07-17", "Binds a port on a second host, for a live migration."],
    ["default-subnetpools", "Default subnet pools", "2016-02-18", "A subnet can come from the default pool."],
    ["dns-integration", "Internal DNS", "2015-08-15", "Guests find each other by their ports' names."],
    ["empty-string-filtering", "Empty string filtering", "2018-05-01", "An empty filter finds empty values."],
    ["ext-gw-mode", "Gateway mode", "2013-03-28", "A router's SNAT can be turned off."],
    ["external-net", "External networks", "2013-01-14", "Marks the networks that lead out of the cloud."],
    ["extra_dhcp_opt", "Extra DHCP options", "2013-03-17", "DHCP options for a single port."],
    ["extraroute", "Extra routes", "2013-02-01", "Static routes on a router."],
    ["extraroute-atomic", "Atomic extra routes", "2019-07-10", "Adds and removes routes without replacing the others."],
    ["filter-validation", "Filter validation", "2018-07-04", "An unknown filter is an error."],
    ["fip-port-details", "Floating IP port details", "2018-04-09", "A floating IP describes its port."],
    ["floatingip-pools", "Floating IP pools", "2018-03-21", "Lists the subnets that floating IPs come from."],
    ["ip-substring-filtering", "Address substring filtering", "2017-11-28", "Finds ports by part of an address."],
    ["ip_allocation", "Address allocation", "2016-06-10", "A port says whether it is meant to have no address."],
    ["net-mtu", "Network MTU", "2015-03-25", "Shows a network's MTU."],
    ["net-mtu-writable", "Writable network MTU", "2017-07-12", "Sets a network's MTU."],
    ["nucleon-refusal", "Refusals by OVN", "2026-12-25", "A resource whose rows OVN refuses says why."],
    ["pagination", "Pagination", "2016-06-12", "Lists come in pages on request."],
    ["port-mac-address-regenerate", "MAC regeneration", "2018-05-03", "A null MAC address draws a new one."],
    ["port-security", "Port security", "2012-07-23", "Drops what a port sends from addresses that are not its own."],
    ["project-id", "Project id", "2016-09-09", "project_id stands beside tenant_id."],
    ["provider", "Provider networks", "2012-09-07", "Maps networks onto physical networks."],
    ["quota-check-limit", "Quota limit check", "2021-09-08", "A limit can be checked against what is in use."],
    ["quota-check-limit-default", "Quota limit check by default", "2024-08-21", "A limit below what is in use needs force."],
    ["quota_details", "Quota details", "2017-02-10", "Shows what a project uses of each limit."],
    ["quotas", "Quotas", "2012-07-29", "Limits what each project may make."],
    ["revision-if-match", "If-Match", "2016-12-11", "A write can demand a revision."],
    ["router", "Routers", "2012-07-20", "Routers, their gateways, and floating IPs."],
    ["router_availability_zone", "Router availability zones", "2015-01-01", "Places a router's gateway in chosen zones."],
    ["security-group", "Security groups", "2012-10-05", "Filters the traffic of ports."],
    ["security-groups-normalized-cidr", "Normalised rule prefixes", "2020-07-28", "A rule shows its prefix without host bits."],
    ["security-groups-rules-belongs-to-default-sg", "Rules of the default group", "2023-05-23", "A rule says whether its group is the default."],
    ["service-type", "Service providers", "2013-01-20", "Says what implements each service."],
    ["sorting", "Sorting", "2016-06-12", "Lists are sorted on request."],
    ["standard-attr-description", "Descriptions", "2016-02-10", "Resources have a description."],
    ["standard-attr-revisions", "Revisions", "2016-04-11", "Resources have a revision number."],
    ["standard-attr-tag", "Tags", "2017-01-01", "Resources have tags."],
    ["standard-attr-timestamp", "Timestamps", "2016-09-12", "Resources say when they were made and changed."],
    ["stateful-security-group", "Stateless security groups", "2019-11-26", "A group can filter without tracking connections."],
    ["subnet-external-network", "External subnets", "2024-02-05", "A subnet says whether its network is external."],
    ["subnet_allocation", "Subnet pools", "2015-03-30", "Cuts subnets from pools of prefixes."],
    ["tag-creation", "Tag creation", "2024-07-23", "Tags can be given at creation, and added by POST."],
];

pub fn operations() -> Vec<Operation> {
    let text = |name| Member::required(name, Shape::TEXT);
    let links = || Member::required("links", Shape::Record(vec![text("rel"), text("href")]).list());
    let resource = Shape::Record(vec![text("name"), text("collection"), links()]);
    let members = ["alias", "name", "updated", "description"].map(text);
    let extension =
        Shape::Record(members.into_iter().chain([links()]).collect()).named("Extension");
    let operations = vec![
        Operation::read("", "List the core collections", collections)
            .gives(200, resource.list().under("resources")),
        Operation::read("/extensions", "List extensions", list)
            .gives(200, extension.clone().list().under("extensions")),
        Operation::read("/extensions/{alias}", "Show one extension", show)
            .gives(200, extension.under("extension")),
    ];
    governed_by("extension", operations)
}

fn collections(view: View<'_>) -> Result<Reply> {
    let resources = [Kind::Network, Kind::Subnet, Kind::SubnetPool, Kind::Port].map(|kind| {
        let href = format!("{}/v2.0/{}", view.call.origin, kind.plural());
        let links = [json!({"rel": "self", "href": href})];
        json!({"name": kind.name(), "collection": kind.plural(), "links": links})
    });
    reply(json!({"resources": resources}))
}

fn list(_: View<'_>) -> Result<Reply> {
    reply(json!({"extensions": EXTENSIONS.iter().map(describe).collect::<Vec<_>>()}))
}

fn show(view: View<'_>) -> Result<Reply> {
    let alias = view.call.parameter(0);
    let extension = EXTENSIONS.iter().find(|extension| extension[0] == alias).ok_or_else(|| {
        Error::new(404, "HTTPNotFound", format!("Extension with alias {alias} does not exist"))
    })?;
    reply(json!({"extension": describe(extension)}))
}

fn describe([alias, name, date, description]: &[&str; 4]) -> Value {
    let updated = format!("{date}T00:00:00-00:00");
    json!({"alias": alias, "name": name, "updated": updated, "description": description, "links": []})
}
