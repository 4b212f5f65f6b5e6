//! What this server offers: its collections and its extensions.

use serde_json::{Value, json};

use super::common::{Error, Member, Operation, Reply, Result, Shape, View, reply};
use crate::model::Kind;

/// Alias, name, the date of Neutron's definition, and what it adds. Clients change their
/// behaviour by this list, so an extension is here only once it does all that it promises.
#[rustfmt::skip]
const EXTENSIONS: &[[&str; 4]] = &[
    ["agent", "Agents", "2013-02-03", "Lists the OVN agents on each host."],
    ["binding", "Port binding", "2014-02-03", "Says where and how a port is plugged."],
    ["empty-string-filtering", "Empty string filtering", "2018-05-01", "An empty filter finds empty values."],
    ["extra_dhcp_opt", "Extra DHCP options", "2013-03-17", "DHCP options for a single port."],
    ["filter-validation", "Filter validation", "2018-07-04", "An unknown filter is an error."],
    ["ip-substring-filtering", "Address substring filtering", "2017-11-28", "Finds ports by part of an address."],
    ["net-mtu", "Network MTU", "2015-03-25", "Shows a network's MTU."],
    ["net-mtu-writable", "Writable network MTU", "2017-07-12", "Sets a network's MTU."],
    ["pagination", "Pagination", "2016-06-12", "Lists come in pages on request."],
    ["port-mac-address-regenerate", "MAC regeneration", "2018-05-03", "A null MAC address draws a new one."],
    ["project-id", "Project id", "2016-09-09", "project_id stands beside tenant_id."],
    ["provider", "Provider networks", "2012-09-07", "Maps networks onto physical networks."],
    ["revision-if-match", "If-Match", "2016-12-11", "A write can demand a revision."],
    ["sorting", "Sorting", "2016-06-12", "Lists are sorted on request."],
    ["standard-attr-description", "Descriptions", "2016-02-10", "Resources have a description."],
    ["standard-attr-revisions", "Revisions", "2016-04-11", "Resources have a revision number."],
    ["standard-attr-tag", "Tags", "2017-01-01", "Resources have tags."],
    ["standard-attr-timestamp", "Timestamps", "2016-09-12", "Resources say when they were made and changed."],
    ["subnet-external-network", "External subnets", "2024-02-05", "A subnet says whether its network is external."],
    ["tag-creation", "Tag creation", "2024-07-23", "Tags can be given at creation, and added by POST."],
];

pub fn operations() -> Vec<Operation> {
    let text = |name| Member::required(name, Shape::TEXT);
    let links = || Member::required("links", Shape::Record(vec![text("rel"), text("href")]).list());
    let resource = Shape::Record(vec![text("name"), text("collection"), links()]);
    let members = ["alias", "name", "updated", "description"].map(text);
    let extension =
        Shape::Record(members.into_iter().chain([links()]).collect()).named("Extension");
    vec![
        Operation::read("", "List the core collections", collections)
            .gives(200, resource.list().under("resources")),
        Operation::read("/extensions", "List extensions", list)
            .gives(200, extension.clone().list().under("extensions")),
        Operation::read("/extensions/{alias}", "Show one extension", show)
            .gives(200, extension.under("extension")),
    ]
}

fn collections(view: View<'_>) -> Result<Reply> {
    let resources = [Kind::Network, Kind::Subnet, Kind::Port].map(|kind| {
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
