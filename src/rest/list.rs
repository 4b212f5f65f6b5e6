//! Lists of any kind: filtered, sorted and paged.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use super::filter::{self, Criteria};
use super::listing::ResourceListing;
use super::present::fields_parameter;
use super::search::Search;
use super::{
    Call, Collection, Error, Field, Fields, Handler, Listing, Member, Method, Operation, Resource,
    Result, SearchBudget, Shape, View,
};
use crate::model::Scan;
use crate::policy::{Action, Condition, Policy};
use crate::types::Scalar;

/// The query parameters that are not filters. Old clients send `verbose`, which does nothing.
const CONTROLS: &[&str] =
    &["fields", "limit", "marker", "page_reverse", "sort_key", "sort_dir", "verbose"];

pub fn operation<R: Resource>(collection: &Arc<Collection<R>>) -> Operation {
    let controls = [
        fields_parameter(),
        Member::optional("sort_key", Shape::TEXT.list()).doc("Sort by these fields, then by id."),
        Member::optional("sort_dir", Shape::Choice(&["asc", "desc"]).list())
            .doc("One for each key."),
        Member::optional("limit", Shape::COUNT).doc("The size of a page. 0 means no paging."),
        Member::optional("marker", Shape::TEXT).doc("The page starts after the item with this id."),
        Member::optional("page_reverse", Shape::Bool)
            .doc("The page ends before the marker instead."),
    ];
    let (this, Collection { fields, many, path, noun, .. }) = (collection.clone(), &**collection);
    let handler = Handler::List(Arc::new(move |view, budget| list(&this, view, budget)));
    let read = Operation::new(Method::Get, path, format!("List each {noun}"), handler);
    read.prepared_by(R::BEFORE_LIST)
        .query(controls.into_iter().chain(filter::parameters(fields)).collect())
        .gives(200, fields.shape(Action::Read).list().under(many.clone()))
}

fn list<R: Resource>(
    collection: &Arc<Collection<R>>,
    view: View<'_>,
    budget: SearchBudget,
) -> Result<Option<Box<dyn Listing>>> {
    let (fields, policy, scope) = (collection.fields, collection.policy, collection.scope(view)?);
    let criteria = Criteria::read(fields, policy, view, CONTROLS)?.and(scope);
    let (order, page) = (Order::read(fields, policy, view)?, Page::read(collection, view)?);
    let visible = collection.read_condition(view);
    let is_listed =
        |resource: &R| criteria.pass(resource, view) && collection.shows(resource, &visible, view);
    let (size, is_by_id) = (page.limit.unwrap_or(usize::MAX), order.keys.is_empty());
    // Indexes are in order of id, so a page in that order costs no more than its own items.
    let after = page.marker.filter(|_| is_by_id).map(R::id);
    let scan = Scan { after, is_descending: page.reverse };
    let search = Search { view, scan, limit: if is_by_id { size } else { usize::MAX }, budget };

    // The matches are found in the direction of paging, away from the marker.
    let Some(mut found) = search.run(criteria.location_sets(), is_listed) else { return Ok(None) };
    if !is_by_id {
        let compare =
            |a: &R, b: &R| if page.reverse { order.compare(b, a) } else { order.compare(a, b) };
        found.retain(|item| page.marker.is_none_or(|marker| compare(marker, item).is_lt()));
        if size < found.len() {
            found.select_nth_unstable_by(size, |a, b| compare(a, b));
            found.truncate(size);
        }
        found.sort_unstable_by(|a, b| compare(a, b));
    }
    if page.reverse {
        found.reverse();
    }
    let links = page.links(&collection.path, view.call, &found);
    Ok(Some(Box::new(ResourceListing::new(collection, &found, links))))
}

struct Order<'a, R: 'static> {
    view: View<'a>,
    fields: &'static Fields<R>,
    keys: Vec<SortKey<R>>,
}

struct SortKey<R: 'static> {
    field: &'static Field<R>,
    is_descending: bool,
    /// A resource whose field the caller may not read is sorted as if the field were null.
    readable: Condition,
}

impl<'a, R: Resource> Order<'a, R> {
    fn read(fields: &'static Fields<R>, policy: &Policy, view: View<'a>) -> Result<Self> {
        let (names, directions) = (view.call.values("sort_key"), view.call.values("sort_dir"));
        if names.len() != directions.len() {
            return Err(Error::malformed("The number of sort_keys and sort_dirs must be same"));
        }
        let key = |(name, direction): (&str, &str)| {
            let field = fields.get(name).filter(|field| field.is_key());
            match (field, direction) {
                (Some(field), "asc" | "desc") => Ok(SortKey {
                    field,
                    is_descending: direction == "desc",
                    readable: field.read_condition(policy, view),
                }),
                (None, _) => Err(format!("['{name}'] is invalid attribute for sort_keys")),
                _ => {
                    Err(format!("['{direction}'] is invalid value for sort_dirs: use asc or desc"))
                }
            }
        };
        let keys =
            names.into_iter().zip(directions).map(|pair| key(pair).map_err(Error::malformed));
        // A field that is named again can no longer change the order.
        let keys = keys.process_results(|keys| keys.unique_by(|key| key.field.name()).collect())?;
        Ok(Self { view, fields, keys })
    }

    fn value<'r>(&'r self, key: &SortKey<R>, resource: &'r R) -> Scalar<'r> {
        match self.view.satisfies(&key.readable, resource, self.fields) {
            true => key.field.scalar(resource, self.view),
            false => Scalar::Null,
        }
    }

    fn compare(&self, a: &R, b: &R) -> Ordering {
        let mut orderings = self.keys.iter().map(|key| {
            let ordering = self.value(key, a).cmp(&self.value(key, b));
            if key.is_descending { ordering.reverse() } else { ordering }
        });
        orderings.find(|ordering| ordering.is_ne()).unwrap_or_else(|| a.id().cmp(&b.id()))
    }
}

struct Page<'a, R> {
    limit: Option<usize>,
    marker: Option<&'a R>,
    reverse: bool,
}

impl<'a, R: Resource> Page<'a, R> {
    fn read(collection: &Collection<R>, view: View<'a>) -> Result<Self> {
        let last = |name| view.call.values(name).pop().filter(|value| !value.is_empty());
        let limit = last("limit").unwrap_or("0");
        let limit = limit.parse().map_err(|_| {
            let reason = format!("Limit must be an integer 0 or greater and not '{limit}'");
            Error::bad_request("limit", reason)
        })?;
        let limit = match (limit, view.call.config.max_page_size) {
            (0, Some(most)) => most,
            (limit, most) => most.unwrap_or(usize::MAX).min(limit),
        };
        if limit == 0 {
            return Ok(Self { limit: None, marker: None, reverse: false });
        }
        let reverse = Shape::Bool.parse_all("page_reverse", last("page_reverse").as_slice())?;
        Ok(Self {
            limit: Some(limit),
            marker: last("marker").map(|id| collection.find_shown(id, view)).transpose()?,
            reverse: reverse.contains(&true.into()),
        })
    }

    /// The links to the next and previous pages. A page that is not full has no link in the
    /// direction of paging. Every page has a link in the opposite direction.
    fn links(&self, path: &str, call: &Call, items: &[&R]) -> Option<Vec<Value>> {
        let is_full = items.len() == self.limit?;
        let link = |rel: &str, marker: Option<&&R>, reverse: bool| {
            let kept =
                call.query.iter().filter(|(name, _)| name != "marker" && name != "page_reverse");
            let query = Serializer::new(String::new())
                .extend_pairs(kept)
                .extend_pairs(marker.map(|marker| ("marker", marker.public_id())))
                .extend_pairs(reverse.then_some(("page_reverse", "True")))
                .finish();
            let path = path.replace("{parent}", call.parameter(0));
            let href = format!("{}/v2.0{path}?{query}", call.origin);
            json!({"rel": rel, "href": href})
        };
        let next = (is_full || self.reverse).then(|| link("next", items.last(), false));
        let previous = (is_full || !self.reverse).then(|| link("previous", items.first(), true));
        Some(next.into_iter().chain(previous).collect())
    }
}
