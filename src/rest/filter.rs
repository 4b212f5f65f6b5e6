//! Turns a query string into tests on resources, each with the index that can narrow a search.

use std::collections::{BTreeMap, BTreeSet};

use super::{Error, Field, Fields, Location, Member, Resource, Result, Shape, View};
use crate::model::Index;
use crate::policy::{Condition, Policy};
use crate::types::Scalar;

type Test<R> = Box<dyn Fn(&R, View<'_>) -> bool>;

/// A filter that a kind defines for itself.
pub struct Filter<R> {
    pub name: &'static str,
    pub doc: &'static str,
    /// Builds the criterion from every value that the query gives for `name`.
    pub read: fn(&[&str]) -> Result<Criterion<R>>,
}

pub struct Criterion<R> {
    test: Test<R>,
    /// Locations that together hold every match, if any are known.
    locations: Option<Vec<Location<R>>>,
}

impl<R: Resource> Criterion<R> {
    pub fn new(test: impl Fn(&R, View<'_>) -> bool + 'static) -> Self {
        Self { test: Box::new(test), locations: None }
    }

    /// Declares that every resource that passes has one of `values` in `index`.
    pub fn within(self, index: Index<R>, values: BTreeSet<Scalar<'static>>) -> Self {
        let locations = values.into_iter().map(|value| Location::Under(index, value));
        Self { locations: Some(locations.collect()), ..self }
    }

    /// The criterion that `index` finds a resource by any of the ids that a filter gives.
    pub fn indexed_ids(name: &str, index: Index<R>, texts: &[&str]) -> Result<Self> {
        let ids = Shape::Id.parse_all(name, texts)?;
        let wanted = ids.clone();
        let criterion = Self::new(move |it, _| wanted.iter().any(|id| index.finds(it, id)));
        Ok(criterion.within(index, ids))
    }

    pub(super) fn passes(&self, resource: &R, view: View<'_>) -> bool {
        (self.test)(resource, view)
    }

    /// Applies the test only to resources whose attribute the caller may read. The other
    /// resources pass: Nova lists a server's ports by host with its user's token, and needs them
    /// all.
    fn where_readable(self, readable: Condition, fields: &'static Fields<R>) -> Self {
        if readable.verdict() == Some(true) {
            return self;
        }
        Self::new(move |resource, view| {
            !view.satisfies(&readable, resource, fields) || self.passes(resource, view)
        })
    }

    /// The criterion that the field equals any of the values.
    fn equals(field: &'static Field<R>, texts: &[&str]) -> Result<Self> {
        let shape = field.filter_shape.as_ref().unwrap_or(&field.member.shape);
        let values = shape.parse_all(field.name(), texts)?;
        let locations = match field.name() {
            "id" => Some(texts.iter().copied().filter_map(R::parse_id).map(Location::At).collect()),
            _ => field
                .index
                .map(|it| values.iter().map(|v| Location::Under(it, v.clone())).collect()),
        };
        let criterion =
            Self::new(move |resource, view| values.contains(&field.scalar(resource, view)));
        Ok(Self { locations, ..criterion })
    }
}

/// Every filter of one call. A resource must pass them all.
pub struct Criteria<R>(Vec<Criterion<R>>);

impl<R: Resource> Criteria<R> {
    /// Reads each query parameter that is not among `others`.
    pub fn read(
        fields: &'static Fields<R>,
        policy: &Policy,
        view: View<'_>,
        others: &[&str],
    ) -> Result<Self> {
        let mut grouped: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (name, value) in view.call.query.iter().filter(|(name, _)| !others.contains(&&**name)) {
            grouped.entry(name).or_default().push(value);
        }
        if !view.call.config.validates_filters {
            let is_filter = |name: &str| fields.filters.iter().any(|filter| filter.name == name);
            grouped
                .retain(|name, _| is_filter(name) || fields.get(name).is_some_and(Field::is_key));
        }
        let read = |(name, values): (&str, Vec<&str>)| {
            let filter = fields.filters.iter().find(|filter| filter.name == name);
            let criterion = match (filter, fields.get(name).filter(|field| field.is_key())) {
                (Some(filter), _) => (filter.read)(&values),
                (None, Some(field)) => Criterion::equals(field, &values),
                (None, None) => {
                    Err(Error::malformed(format!("['{name}'] is invalid attribute for filtering")))
                }
            };
            let readable = match fields.get(name) {
                // Clients pick what to delete by its tags, so that filter is never ignored.
                _ if name == "tags" => Condition::always(true),
                Some(field) => field.read_condition(policy, view),
                None => view.read_condition(policy, name),
            };
            Ok(criterion?.where_readable(readable, fields))
        };
        grouped.into_iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub fn and(mut self, more: Option<Criterion<R>>) -> Self {
        self.0.extend(more);
        self
    }

    pub fn pass(&self, resource: &R, view: View<'_>) -> bool {
        self.0.iter().all(|criterion| criterion.passes(resource, view))
    }

    /// The locations of each criterion that has any. Each set alone holds every match.
    pub fn location_sets(&self) -> impl Iterator<Item = &[Location<R>]> {
        self.0.iter().filter_map(|criterion| criterion.locations.as_deref())
    }
}

/// The filters of a kind, for its documentation.
pub fn parameters<R: Resource>(fields: &Fields<R>) -> impl Iterator<Item = Member> {
    let is_replaced = move |name| fields.filters.iter().any(|filter| filter.name == name);
    let keys = fields.all.iter().filter(move |field| field.is_key() && !is_replaced(field.name()));
    let equalities = keys.map(|Field { member, .. }| {
        let shape = match &member.shape {
            Shape::Nullable(inner) | Shape::Optional(inner) => inner,
            shape => shape,
        };
        Member::optional(member.name.clone(), shape.clone().list())
    });
    let filters = fields.filters.iter();
    equalities.chain(filters.map(|f| Member::optional(f.name, Shape::TEXT.list()).doc(f.doc)))
}
