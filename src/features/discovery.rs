//! What this server offers: its collections and its extensions.

use serde_json::{Value, json};

use crate::features::extensions::offered;
use crate::kinds::{Network, Port, Subnet, SubnetPool};
use crate::policy::Policy;
use crate::rest::{
    Error, Extension, Member, Operation, Reply, Result, Shape, View, governed_by, reply,
};

const POLICY: &Policy = &Policy::new("extension", &[]);

pub fn operations() -> Vec<Operation> {
    let text = |name| Member::required(name, Shape::TEXT);
    let links = || Member::required("links", Shape::Record(vec![text("rel"), text("href")]).list());
    let resource = Shape::Record(vec![text("name"), text("collection"), links()]);
    let members = ["alias", "name", "updated", "description"].map(text);
    let extension =
        Shape::Record(members.into_iter().chain([links()]).collect()).named("Extension");
    let operations = [
        Operation::read("", "List the core collections", collections)
            .gives(200, resource.list().under("resources")),
        Operation::read("/extensions", "List extensions", list)
            .gives(200, extension.clone().list().under("extensions")),
        Operation::read("/extensions/{alias}", "Show one extension", show)
            .gives(200, extension.under("extension")),
    ];
    governed_by(POLICY, operations.map(Operation::open_to_all).into())
}

fn collections(view: View<'_>) -> Result<Reply> {
    let resources = [Network::KIND, Subnet::KIND, SubnetPool::KIND, Port::KIND].map(|kind| {
        let href = format!("{}/v2.0/{}", view.call.origin, kind.plural());
        let links = [json!({"rel": "self", "href": href})];
        json!({"name": kind.name(), "collection": kind.plural(), "links": links})
    });
    reply(json!({"resources": resources}))
}

/// The extensions whose prerequisites the site has.
fn enabled(view: View<'_>) -> impl Iterator<Item = &'static Extension> {
    offered().into_iter().filter(|it| it.prerequisites.iter().all(|it| it.is_met(view.call)))
}

fn list(view: View<'_>) -> Result<Reply> {
    reply(json!({"extensions": enabled(view).map(describe).collect::<Vec<_>>()}))
}

fn show(view: View<'_>) -> Result<Reply> {
    let alias = view.call.parameter(0);
    let extension = enabled(view).find(|it| it.alias == alias).ok_or_else(|| {
        Error::typed_not_found(
            "HTTPNotFound",
            format!("Extension with alias {alias} does not exist."),
        )
    })?;
    reply(json!({"extension": describe(extension)}))
}

fn describe(Extension { alias, name, updated, description, .. }: &Extension) -> Value {
    let updated = format!("{updated}T00:00:00-00:00");
    json!({"alias": alias, "name": name, "updated": updated, "description": description, "links": []})
}
