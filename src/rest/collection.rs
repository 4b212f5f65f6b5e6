//! Collections: the paths under which records are served. Most kinds have one collection, named
//! after the kind. QoS rules have one for each rule type, under the path of their policy.

use std::sync::Arc;

use uuid::Uuid;

use super::access::ResourceTarget;
use super::{
    Criterion, Error, Fields, Input, Operation, Presenter, Resource, Result, View, crud,
    governed_by, list, tags,
};
use crate::model::Index;
use crate::policy::{Action, Condition, Policy};
use crate::types::Id;

/// A standard operation that a collection can offer.
#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    List,
    Show,
    Create,
    Update,
    Delete,
}

pub struct Collection<R: 'static> {
    pub(super) fields: &'static Fields<R>,
    /// The JSON keys that wrap one resource and a list of resources, such as `port` and `ports`.
    pub(super) one: String,
    pub(super) many: String,
    /// The collection's path, which contains `{parent}` if the collection has a parent.
    pub(super) path: String,
    /// What the documentation calls one resource of the collection.
    pub(super) noun: String,
    pub(super) verbs: Vec<Verb>,
    pub(super) policy: &'static Policy,
    parent: Option<Parent<R>>,
    includes: Box<dyn Fn(&R) -> bool + Send + Sync>,
}

type Attach<R> = Box<dyn Fn(&mut R, Uuid) + Send + Sync>;

struct Parent<R> {
    find: fn(View<'_>, &str) -> Result<Uuid>,
    /// The index that finds the records of one parent.
    index: Index<R>,
    attach: Attach<R>,
}

impl<R: Resource> Collection<R> {
    /// A collection of every record of the kind, with all its fields and every verb.
    pub fn whole() -> Self {
        let (one, many) = (R::KIND.name(), R::KIND.plural());
        Self {
            fields: R::fields(),
            one: one.into(),
            many: many.into(),
            path: format!("/{}", many.replace('_', "-")),
            noun: one.replace('_', " "),
            verbs: vec![Verb::List, Verb::Show, Verb::Create, Verb::Update, Verb::Delete],
            policy: R::POLICY,
            parent: None,
            includes: Box::new(|_| true),
        }
    }

    pub fn named(self, one: impl Into<String>, many: impl Into<String>) -> Self {
        Self { one: one.into(), many: many.into(), ..self }
    }

    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: path.into(), ..self }
    }

    pub fn noun(self, noun: impl Into<String>) -> Self {
        Self { noun: noun.into(), ..self }
    }

    pub fn without(mut self, verbs: &[Verb]) -> Self {
        self.verbs.retain(|verb| !verbs.contains(verb));
        self
    }

    pub fn showing(self, fields: &'static Fields<R>) -> Self {
        Self { fields, ..self }
    }

    /// Judges the collection's calls by `policy`, in place of the kind's own.
    pub fn governed_by(self, policy: &'static Policy) -> Self {
        Self { policy, ..self }
    }

    pub fn only(self, includes: impl Fn(&R) -> bool + Send + Sync + 'static) -> Self {
        Self { includes: Box::new(includes), ..self }
    }

    /// Limits the collection to the records of one parent: the `P` that the path names.
    pub fn within<P: Resource>(self, index: Index<R>, attach: fn(&mut R, Id<P>)) -> Self {
        let parent = Parent {
            find: |view, id| Ok(view.find::<P>(id)?.id().uuid()),
            index,
            attach: Box::new(move |record: &mut R, id| attach(record, Id::new(id))),
        };
        Self { parent: Some(parent), ..self }
    }

    /// The collection's generic operations, which need no code from the kind.
    pub fn operations(self) -> Vec<Operation> {
        let this = Arc::new(self);
        let mut operations = Vec::from_iter(this.has(Verb::List).then(|| list::operation(&this)));
        operations.extend(crud::operations(&this));
        if this.fields.get("tags").is_some() {
            operations.extend(tags::operations(&this));
        }
        governed_by(
            this.policy,
            operations.into_iter().map(Operation::checking_attributes).collect(),
        )
    }

    pub(super) fn has(&self, verb: Verb) -> bool {
        self.verbs.contains(&verb)
    }

    pub(super) fn item_path(&self) -> String {
        format!("{}/{{id}}", self.path)
    }

    pub(super) fn presenter<'a>(&self, view: View<'a>) -> Presenter<'a, R> {
        Presenter::new(self.fields, self.policy, view)
    }

    pub(super) fn read_condition(&self, view: View<'_>) -> Condition {
        view.call.caller.condition(&self.policy.rule(Action::Read))
    }

    /// Whether the collection shows a record to a caller with this [`Self::read_condition`].
    /// [`Self::scope`] checks the parent.
    pub(super) fn shows(&self, resource: &R, visible: &Condition, view: View<'_>) -> bool {
        (self.includes)(resource)
            && view.is_in_scope(resource)
            && view.satisfies(visible, resource, self.fields)
    }

    pub(super) fn find_shown<'a>(&self, id: &str, view: View<'a>) -> Result<&'a R> {
        let shown =
            Some(view.find(id)?).filter(|it| self.shows(it, &self.read_condition(view), view));
        shown.ok_or_else(|| Error::not_found(R::KIND, id))
    }

    /// The criterion that a record belongs to the parent that the path names, if the collection has
    /// a parent. It is an error if that parent does not exist.
    pub(super) fn scope(&self, view: View<'_>) -> Result<Option<Criterion<R>>> {
        let Some(Parent { find, index, .. }) = &self.parent else { return Ok(None) };
        let (index, id) = (*index, find(view, view.call.parameter(0))?);
        let belongs = move |record: &R, _: View<'_>| index.finds(record, &id.into());
        Ok(Some(Criterion::new(belongs).within(index, [id.into()].into())))
    }

    /// Gives a new record the parent that the path names.
    pub(super) fn attach(&self, record: &mut R, view: View<'_>) -> Result<()> {
        if let Some(Parent { find, attach, .. }) = &self.parent {
            attach(record, find(view, view.call.parameter(0))?);
        }
        Ok(())
    }

    /// The resource that the path names, if the caller passes `rule` with the attributes in `input`.
    /// A caller who fails the rule, and may not see the resource either, is told that it does not
    /// exist.
    pub(super) fn target<'a>(&self, view: View<'a>, rule: &str, input: &Input) -> Result<&'a R> {
        let scope = self.scope(view)?;
        let id = view.call.parameter(scope.is_some().into());
        let resource = view.find::<R>(id)?;
        if !(self.includes)(resource) || scope.is_some_and(|scope| !scope.passes(resource, view)) {
            return Err(Error::not_found(R::KIND, id));
        }
        let target =
            ResourceTarget::new(resource, self.fields, view).written(Action::Update, input);
        match view.require(rule, &target) {
            Ok(()) => Ok(resource),
            Err(forbidden) => self.find_shown(id, view).and(Err(forbidden)),
        }
    }

    /// Like [`Self::target`], for a write. Any `If-Match` revision must be current.
    pub(super) fn target_of_write(&self, view: View<'_>, rule: &str, input: &Input) -> Result<R> {
        let resource = self.target(view, rule, input)?;
        view.call.check_revision(resource.standard()).map(|()| resource.clone())
    }

    /// Checks that the caller may write `record`, and each of the attributes in `input`.
    pub(super) fn authorize(
        &self,
        action: Action,
        record: &R,
        input: &Input,
        view: View<'_>,
    ) -> Result<()> {
        let target = ResourceTarget::new(record, self.fields, view).written(action, input);
        let rule = self.policy.rule(action);
        let of_attributes = self.policy.attribute_rules(&rule, input.values());
        [rule].iter().chain(&of_attributes).try_for_each(|rule| view.require(rule, &target))
    }
}
