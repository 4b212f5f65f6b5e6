//! Finds the records of a list at the cost of the narrowest index that holds them all.
//!
//! Nothing is known of an index before it is read, so they are read in step and the first to
//! finish wins. Nova asks by project and by device, and pays for the device's few ports.

use itertools::Itertools;

use super::{Resource, View};
use crate::model::{Course, Facet};
use crate::policy::{Action, Ownership};
use crate::types::{Id, Scalar};

/// A search that has taken this many steps also looks where its caller's own records are.
/// Finding those places has a cost, which a short search is spared.
const SHORT: usize = 32;

/// Where some records are to be found.
pub enum Place<R> {
    At(Id<R>),
    Under(Facet, Scalar<'static>),
}

/// How many steps a search may take.
#[derive(Clone, Copy)]
pub enum Effort {
    /// Too few to hold up another request.
    Brief,
    Unbounded,
}

pub struct Search<'a, R> {
    pub view: View<'a>,
    pub course: Course<R>,
    /// It ends with this many matches.
    pub most: usize,
    pub effort: Effort,
}

type Source<'a, R> = Box<dyn Iterator<Item = &'a R> + 'a>;

impl<'a, R: Resource> Search<'a, R> {
    /// The matches in the order of the course, or `None` if the effort did not suffice.
    pub fn run<'s>(
        &self,
        shortcuts: impl Iterator<Item = &'s [Place<R>]>,
        matches: impl Fn(&R) -> bool,
    ) -> Option<Vec<&'a R>> {
        let mut sources = Vec::from_iter(shortcuts.map(|places| (self.open(places), Vec::new())));
        if sources.is_empty() {
            sources.push((Box::new(R::table(self.view.model).walk(&self.course)), Vec::new()));
        }
        let steps = match self.effort {
            Effort::Brief => 1000,
            Effort::Unbounded => usize::MAX,
        };
        for step in 0..steps {
            if step == SHORT {
                sources.extend(self.in_sight().map(|places| (self.open(&places), Vec::new())));
            }
            for (source, found) in &mut sources {
                let next = source.next();
                found.extend(next.filter(|record| matches(record)));
                if next.is_none() || found.len() == self.most {
                    return Some(std::mem::take(found));
                }
            }
        }
        None
    }

    /// Where all is that the caller may see, unless that is everything.
    fn in_sight(&self) -> Option<Vec<Place<R>>> {
        let caller = &self.view.call.caller;
        if R::fields().rule.allows(Action::Read, caller.standing(Ownership::default())) {
            return None;
        }
        let mut places = R::others_in_sight(self.view);
        places.push(Place::Under(Facet::Project, caller.project.clone().into()));
        Some(places)
    }

    fn open(&self, places: &[Place<R>]) -> Source<'a, R> {
        let (table, course) = (R::table(self.view.model), &self.course);
        let ids = |place: &Place<R>| -> Box<dyn Iterator<Item = Id<R>> + 'a> {
            match *place {
                Place::At(id) => {
                    let is_ahead = course.past.is_none_or(|past| course.precedes(past, id));
                    Box::new(is_ahead.then_some(id).into_iter())
                }
                Place::Under(facet, ref value) => Box::new(table.walk_with(course, facet, value)),
            }
        };
        let order = Course { past: None, descends: course.descends };
        let merged = places.iter().map(ids).kmerge_by(move |a, b| order.precedes(*a, *b));
        Box::new(merged.dedup().filter_map(|id| table.get(id)))
    }
}

/// The records that have, under `facet`, a `P` of the caller's project.
pub fn under_own<P: Resource, R>(facet: Facet, view: View<'_>) -> Vec<Place<R>> {
    let parents = P::table(view.model).with(Facet::Project, &view.call.caller.project);
    parents.map(|parent| Place::Under(facet, parent.id().into())).collect()
}
