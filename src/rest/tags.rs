//! The `/tags` calls and the tag filters, for any kind.

use std::collections::BTreeSet;

use serde_json::json;

use super::{
    Call, Collection, Criterion, Error, Filter, Input, Method, Operation, Reply, Resource, Result,
    Shape, View, reply,
};
use crate::model::Fork;
use crate::policy::Action;

const MAX_TAGS: usize = 50;

type Tags = BTreeSet<String>;

fn body_shape() -> Shape {
    Shape::TEXT.set().under_open("tags").named("Tags")
}

pub fn operations<R: Resource>(collection: &Collection<R>) -> Vec<Operation> {
    let all = format!("{}/tags", collection.item_path());
    let one = format!("{all}/{{tag}}");
    let summary = |text: &str| format!("{text} one {}", collection.noun);
    let operations = [
        Operation::read(&all, summary("List the tags of"), list::<R>).gives(200, body_shape()),
        Operation::write(Method::Put, &all, summary("Replace the tags of"), replace::<R>)
            .takes(body_shape())
            .gives(200, body_shape()),
        Operation::write(Method::Post, &all, summary("Add tags to"), extend::<R>)
            .takes(body_shape())
            .gives(200, body_shape()),
        Operation::write(Method::Delete, &all, summary("Remove every tag from"), clear::<R>),
        Operation::read(&one, summary("Check for a tag on"), check::<R>),
        Operation::write(Method::Put, &one, summary("Add a tag to"), add::<R>).gives(201, None),
        Operation::write(Method::Delete, &one, summary("Remove a tag from"), remove::<R>),
    ];
    let with_rule = |operation: Operation| {
        let rule = rule::<R>(operation.method.action());
        operation.judged_by(rule)
    };
    operations.map(with_rule).into()
}

/// The rule for an action on a resource's tags, such as `update_port:tags`.
fn rule<R: Resource>(action: Action) -> String {
    R::POLICY.rule(action) + ":tags"
}

fn read<R: Resource>(view: View<'_>) -> Result<&Tags> {
    let rule = rule::<R>(Action::Read);
    Ok(&Collection::<R>::whole().target(view, &rule, &Input::default())?.standard().tags)
}

fn list<R: Resource>(view: View<'_>) -> Result<Reply> {
    reply(json!({"tags": read::<R>(view)?}))
}

fn check<R: Resource>(view: View<'_>) -> Result<Reply> {
    let tag = view.call.parameter(1);
    let has_tag = read::<R>(view)?.contains(tag);
    has_tag.then(Reply::new).ok_or_else(|| not_found(tag))
}

fn replace<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let given = from_body(call)?;
    edit::<R, _>(fork, call, Action::Update, |tags| *tags = given.iter().cloned().collect())?;
    reply(json!({"tags": given}))
}

fn extend<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let given = from_body(call)?;
    edit::<R, _>(fork, call, Action::Create, |tags| tags.extend(given.iter().cloned()))?;
    reply(json!({"tags": given}))
}

fn clear<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    edit::<R, _>(fork, call, Action::Delete, Tags::clear).map(|()| Reply::new())
}

fn add<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let tag = call.parameter(1);
    Shape::TEXT.check(&tag.into()).map_err(|mismatch| Error::invalid(mismatch.reason))?;
    edit::<R, _>(fork, call, Action::Update, |tags| tags.insert(tag.into()))?;
    // Neutron's body is `null`, and some clients parse the body of every 201.
    reply(())
}

fn remove<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let tag = call.parameter(1);
    let had_tag = edit::<R, _>(fork, call, Action::Delete, |tags| tags.remove(tag))?;
    had_tag.then(Reply::new).ok_or_else(|| not_found(tag))
}

fn edit<R: Resource, T>(
    fork: &mut Fork,
    call: &Call,
    action: Action,
    change: impl FnOnce(&mut Tags) -> T,
) -> Result<T> {
    let (view, rule) = (call.view(fork), rule::<R>(action));
    let mut resource = Collection::<R>::whole().target_of_write(view, &rule, &Input::default())?;
    let outcome = change(&mut resource.standard_mut().tags);
    check_count(&resource)?;
    fork.put(resource);
    Ok(outcome)
}

pub fn check_count<R: Resource>(resource: &R) -> Result<()> {
    if resource.standard().tags.len() <= MAX_TAGS {
        return Ok(());
    }
    let reason = format!("The number of tags exceeds the per-resource limit of {MAX_TAGS}");
    Err(Error::bad_request(R::KIND.plural(), reason))
}

fn from_body(call: &Call) -> Result<Vec<String>> {
    let mut body =
        body_shape().check(&call.body).map_err(|mismatch| Error::invalid(mismatch.reason))?;
    serde_json::from_value(body["tags"].take()).map_err(Error::invalid)
}

fn not_found(tag: &str) -> Error {
    Error::typed_not_found("TagNotFound", format!("Tag {tag} could not be found."))
}

pub fn filters<R: Resource>() -> [Filter<R>; 4] {
    fn by<R: Resource>(values: &[&str], test: fn(&Tags, &Tags) -> bool) -> Result<Criterion<R>> {
        let named = values.iter().flat_map(|value| value.split(',')).filter(|tag| !tag.is_empty());
        let named: Tags = named.map(str::to_owned).collect();
        Ok(Criterion::new(move |r: &R, _| named.is_empty() || test(&r.standard().tags, &named)))
    }
    [
        Filter {
            name: "tags",
            doc: "Has all of these comma-separated tags.",
            read: |values| by(values, Tags::is_superset),
        },
        Filter {
            name: "tags-any",
            doc: "Has any of these tags.",
            read: |values| by(values, |has, named| !has.is_disjoint(named)),
        },
        Filter {
            name: "not-tags",
            doc: "Lacks at least one of these tags.",
            read: |values| by(values, |has, named| !has.is_superset(named)),
        },
        Filter {
            name: "not-tags-any",
            doc: "Has none of these tags.",
            read: |values| by(values, Tags::is_disjoint),
        },
    ]
}
