//! Show, create, update and delete, for any collection.
use super::field::unwrap;
use super::present::fields_parameter;
use super::{
    Call, Collection, Error, Input, Member, Method, Operation, Reply, Resource, Result, Shape,
    Verb, View, quota, tags,
};
use crate::model::{Fork, Key};
use crate::policy::Action;
use crate::types::Id;
use serde_json::Value;
use std::sync::Arc;
pub const MAX_BULK: usize = 5000;

pub fn operations<R: Resource>(collection: &Arc<Collection<R>>) -> Vec<Operation> {
    let Collection { fields, one, many, path, noun, verbs, .. } = &**collection;
    let item = collection.item_path();
    let single = |action| fields.shape(action).under(one.clone());
    let one_or_many = |action| {
        Shape::Either(vec![single(action), fields.shape(action).list().under(many.clone())])
    };
    let operation = |verb: &Verb| {
        let this = collection.clone();
        Some(match verb {
            Verb::List => return None,
            Verb::Show => Operation::read(&item, format!("Show one {noun}"), move |v| this.show(v))
                .query(vec![fields_parameter()])
                .gives(200, single(Action::Read)),
            Verb::Create => {
                let summary = format!("Create one {noun}, or several atomically");
                Operation::write(Method::Post, path, summary, move |f, call| this.create(f, call))
                    .takes(one_or_many(Action::Create))
                    .gives(201, one_or_many(Action::Read))
            }
            Verb::Update => {
                let summary = format!("Update one {noun}");
                Operation::write(Method::Put, &item, summary, move |f, call| this.update(f, call))
                    .takes(single(Action::Update))
                    .gives(200, single(Action::Read))
            }
            Verb::Delete => {
                let summary = format!("Delete one {noun}");
                Operation::write(Method::Delete, &item, summary, move |f, call| {
                    this.delete(f, call)
                })
                .query(Vec::from_iter(R::CASCADE.map(|_| {
                    Member::optional("cascade", Shape::Bool).doc("Remove what depends on it, too.")
                })))
            }
        })
    };
    verbs.iter().filter_map(operation).collect()
}

impl<R: Resource> Collection<R> {
    fn show(&self, view: View<'_>) -> Result<Reply> {
        let resource = self.target(view, &self.policy.rule(Action::Read), &Input::default())?;
        Ok(self.presenter(view).one(&self.one, resource))
    }

    fn create(&self, fork: &mut Fork, call: &Call) -> Result<Reply> {
        let many = &self.many;
        let Some(bulk) = call.body.get(many).filter(|bulk| *many != self.one || bulk.is_array())
        else {
            let id = self.create_one(fork, call, unwrap(&self.one, &call.body)?)?;
            return self.present(fork, call, id);
        };
        let bodies = bulk.as_array().filter(|bodies| (1..=MAX_BULK).contains(&bodies.len()));
        let bodies = bodies.ok_or_else(|| {
            Error::malformed(format!("'{many}' must be a list of 1 to {MAX_BULK} resources"))
        })?;
        // Each item may have its own envelope.
        let bodies = bodies.iter().map(|body| body.get(&self.one).unwrap_or(body));
        let ids: Vec<_> =
            bodies.map(|body| self.create_one(fork, call, body)).collect::<Result<_>>()?;
        let created = ids.into_iter().map(|id| written(fork, id)).collect::<Result<Vec<_>>>()?;
        Ok(self.presenter(call.view(fork)).many(many, &created))
    }

    fn create_one(&self, fork: &mut Fork, call: &Call, body: &Value) -> Result<Id<R>> {
        let input = self.read(Action::Create, body, call.view(fork))?;
        let project = project::<R>(call, &input)?;
        let mut resource: R = fork.draft(&project);
        while !resource.is_id_usable(fork) {
            resource = fork.draft(&project);
        }
        resource.standard_mut().revision = R::FIRST_REVISION;
        self.attach(&mut resource, call.view(fork))?;
        self.fields.apply(call.view(fork), &input, &mut resource)?;
        self.authorize(Action::Create, &resource, &input, call.view(fork))?;
        tags::check_count(&resource)?;
        let id = resource.id();
        resource.create(fork, call, &input)?;
        quota::check(fork, &call.config, R::KIND, &project)?;
        Ok(id)
    }

    fn update(&self, fork: &mut Fork, call: &Call) -> Result<Reply> {
        let input = self.read(Action::Update, unwrap(&self.one, &call.body)?, call.view(fork))?;
        let old =
            self.target_of_write(call.view(fork), &self.policy.rule(Action::Update), &input)?;
        let mut resource = old.clone();
        self.fields.apply(call.view(fork), &input, &mut resource)?;
        self.authorize(Action::Update, &resource, &input, call.view(fork))?;
        resource.update(&old, fork, call, &input)?;
        self.present(fork, call, old.id())
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<Reply> {
        let rule = self.policy.rule(Action::Delete);
        let resource = self.target_of_write(call.view(fork), &rule, &Input::default())?;
        if let Some(cascade) = R::CASCADE
            && call.flag("cascade")?
        {
            cascade(&resource, fork, call)?;
        }
        if let Some(translator) = call.translator {
            translator.before_delete(Key::of(resource.id()), fork);
        }
        written(fork, resource.id())?.clone().delete(fork, call)?;
        Ok(Reply::new())
    }

    fn read(&self, action: Action, body: &Value, view: View<'_>) -> Result<Input> {
        let translated =
            view.call.translator.and_then(|it| it.attributes(R::KIND, action, body, view));
        self.fields.check(action, translated.as_ref().unwrap_or(body))
    }

    fn present(&self, fork: &Fork, call: &Call, id: Id<R>) -> Result<Reply> {
        Ok(self.presenter(call.view(fork)).one(&self.one, written(fork, id)?))
    }
}

/// Creates a resource as a request with these attributes would.
pub fn make<R: Resource>(fork: &mut Fork, call: &Call, attributes: Value) -> Result<Id<R>> {
    Collection::whole().create_one(fork, call, &attributes)
}

/// The reply that shows a resource as a write has left it.
pub fn present<R: Resource>(fork: &Fork, call: &Call, id: Id<R>) -> Result<Reply> {
    Collection::whole().present(fork, call, id)
}

/// The project that a new resource belongs to.
fn project<R: Resource>(call: &Call, input: &Input) -> Result<String> {
    let named = match (input.given::<String>("project_id")?, input.given("tenant_id")?) {
        (Some(project), Some(tenant)) if project != tenant => {
            return Err(Error::malformed("'project_id' and 'tenant_id' do not match"));
        }
        (project, tenant) => project.or(tenant),
    };
    // Some clients send an empty project to mean that the project is unset.
    let is_unset =
        |name: &String| name.is_empty() && R::NEEDS_PROJECT && call.caller.can_set_project();
    let project =
        named.filter(|name| !is_unset(name)).unwrap_or_else(|| call.caller.project.clone());
    if project != call.caller.project && !call.caller.can_set_project() {
        return Err(Error::malformed(
            "Specifying 'project_id' or 'tenant_id' other than the authenticated project \
             requires admin or service privileges",
        ));
    }
    if project.is_empty() && R::NEEDS_PROJECT {
        return Err(Error::malformed("A resource needs a project: name one in 'project_id'"));
    }
    Ok(project)
}

fn written<R: Resource>(fork: &Fork, id: Id<R>) -> Result<&R> {
    fork.get(id).ok_or_else(|| Error::not_found(R::KIND, id))
}
