//! Show, create, update and delete, for any kind.

use serde_json::Value;

use super::field::unwrap;
use super::present::{Presenter, fields_parameter};
use super::{
    Call, Error, Input, Method, Operation, Reply, Resource, Result, Shape, View, quota, tags,
};
use crate::model::{Fork, Kind};
use crate::policy::Action;
use crate::resources::ovirt;
use crate::types::Id;

const MAX_BULK: usize = 5000;

pub fn operations<R: Resource>() -> Vec<Operation> {
    let (name, noun) = (R::KIND.name(), noun::<R>());
    let (collection, item) = (collection_path::<R>(), item_path::<R>());
    let shape = |action| R::fields().shape(action);
    let one_or_many = |action| {
        Shape::Either(vec![shape(action).under(name), shape(action).list().under(R::KIND.plural())])
    };
    let mut operations = vec![
        Operation::read(&item, format!("Show one {noun}"), show::<R>)
            .query(vec![fields_parameter()])
            .gives(200, shape(Action::Read).under(name)),
        Operation::write(Method::Delete, &item, format!("Delete one {noun}"), delete::<R>),
    ];
    if R::UPDATABLE {
        let update =
            Operation::write(Method::Put, &item, format!("Update one {noun}"), update::<R>);
        operations.push(
            update
                .takes(shape(Action::Update).under(name))
                .gives(200, shape(Action::Read).under(name)),
        );
    }
    if R::CREATABLE {
        let summary = format!("Create one {noun}, or several atomically");
        let create = Operation::write(Method::Post, &collection, summary, create::<R>);
        operations
            .push(create.takes(one_or_many(Action::Create)).gives(201, one_or_many(Action::Read)));
    }
    operations
}

pub fn noun<R: Resource>() -> String {
    match R::KIND {
        Kind::FloatingIp => "floating IP".into(),
        Kind::SubnetPool => "subnet pool".into(),
        kind => kind.name().replace('_', " "),
    }
}

pub fn collection_path<R: Resource>() -> String {
    format!("/{}", R::KIND.plural().replace('_', "-"))
}

pub fn item_path<R: Resource>() -> String {
    format!("{}/{{id}}", collection_path::<R>())
}

fn show<R: Resource>(view: View<'_>) -> Result<Reply> {
    Ok(Presenter::new(view).one(view.target::<R>(Action::Read)?))
}

fn create<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let plural = R::KIND.plural();
    let Some(bulk) = call.body.get(plural) else {
        let id = create_one::<R>(fork, call, unwrap(R::KIND.name(), &call.body)?)?;
        return present(fork, call, id);
    };
    let bodies = bulk.as_array().filter(|bodies| (1..=MAX_BULK).contains(&bodies.len()));
    let bodies = bodies.ok_or_else(|| {
        Error::malformed(format!("'{plural}' must be a list of 1 to {MAX_BULK} resources"))
    })?;
    // Each item may have its own envelope.
    let bodies = bodies.iter().map(|body| body.get(R::KIND.name()).unwrap_or(body));
    let ids = bodies.map(|body| create_one::<R>(fork, call, body)).collect::<Result<Vec<_>>>()?;
    let created = ids.into_iter().map(|id| written(fork, id)).collect::<Result<Vec<_>>>()?;
    Ok(Presenter::new(call.view(fork)).many(&created, None::<()>))
}

fn create_one<R: Resource>(fork: &mut Fork, call: &Call, body: &Value) -> Result<Id<R>> {
    let input = read::<R>(Action::Create, body, call.view(fork))?;
    let mut resource: R = fork.draft(&project(call, &input)?);
    R::fields().apply(Action::Create, call.view(fork), &input, &mut resource)?;
    tags::check_count(&resource)?;
    let (id, project) = (resource.id(), resource.standard().project.clone());
    resource.create(fork, call, &input)?;
    quota::check(fork, &call.config, R::KIND, &project)?;
    Ok(id)
}

fn read<R: Resource>(action: Action, body: &Value, view: View<'_>) -> Result<Input> {
    R::fields()
        .check(action, ovirt::translate(R::KIND, action, body, view).as_ref().unwrap_or(body))
}

/// The project that a new resource belongs to.
fn project(call: &Call, input: &Input) -> Result<String> {
    let named = match (input.get::<String>("project_id")?, input.get("tenant_id")?) {
        (Some(project), Some(tenant)) if project != tenant => {
            return Err(Error::malformed("'project_id' and 'tenant_id' do not match"));
        }
        (project, tenant) => project.or(tenant),
    };
    let project = named.unwrap_or_else(|| call.caller.project.clone());
    if project != call.caller.project && !call.caller.acts_for_others() {
        return Err(Error::malformed(
            "Specifying 'project_id' or 'tenant_id' other than the authenticated project \
             requires admin or service privileges",
        ));
    }
    if project.is_empty() {
        return Err(Error::malformed("A resource needs a project: name one in 'project_id'"));
    }
    Ok(project)
}

fn update<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let old = call.view(fork).target::<R>(Action::Update)?.clone();
    let input = read::<R>(Action::Update, unwrap(R::KIND.name(), &call.body)?, call.view(fork))?;
    let mut resource = old.clone();
    R::fields().apply(Action::Update, call.view(fork), &input, &mut resource)?;
    resource.update(&old, fork, call, &input)?;
    present(fork, call, old.id())
}

fn delete<R: Resource>(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let resource = call.view(fork).target::<R>(Action::Delete)?.clone();
    resource.delete(fork, call)?;
    Ok(Reply::new())
}

/// The reply that shows a resource as a write has left it.
pub fn present<R: Resource>(fork: &Fork, call: &Call, id: Id<R>) -> Result<Reply> {
    Ok(Presenter::new(call.view(fork)).one(written(fork, id)?))
}

fn written<R: Resource>(fork: &Fork, id: Id<R>) -> Result<&R> {
    fork.get(id).ok_or_else(|| Error::not_found(R::KIND, id))
}
