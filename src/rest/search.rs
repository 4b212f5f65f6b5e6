//! Finds the records of a list at the cost of the narrowest index that holds them all.
//!
//! Nothing is known of an index before it is read, so they are read in step and the first to
//! finish wins. Nova asks by project and by device, and pays for the device's few ports.

use itertools::Itertools;

use super::{Resource, View};
use crate::model::{Index, Scan};
use crate::policy::{Action, Ownership};
use crate::types::{Id, Scalar};

/// A search that has taken this many steps also looks where its caller's own records are.
/// Finding those places has a cost, which a short search is spared.
const SHORT: usize = 32;

/// Where some records are to be found.
pub enum Location<R> {
    At(Id<R>),
    Under(Index<R>, Scalar<'static>),
}

/// How many steps a search may take.
#[derive(Clone, Copy)]
pub enum SearchBudget {
    /// Too few to hold up another request.
    Brief,
    Unbounded,
}

pub struct Search<'a, R> {
    pub view: View<'a>,
    pub scan: Scan<R>,
    /// It ends with this many matches.
    pub most: usize,
    pub budget: SearchBudget,
}

type Source<'a, R> = Box<dyn Iterator<Item = &'a R> + 'a>;

impl<'a, R: Resource> Search<'a, R> {
    /// The matches in the order of the course, or `None` if the effort did not suffice.
    pub fn run<'s>(
        &self,
        shortcuts: impl Iterator<Item = &'s [Location<R>]>,
        matches: impl Fn(&R) -> bool,
    ) -> Option<Vec<&'a R>> {
        let mut sources = Vec::from_iter(shortcuts.map(|places| (self.open(places), Vec::new())));
        if sources.is_empty() {
            sources.push((Box::new(self.view.model.table().walk(&self.scan)), Vec::new()));
        }
        let steps = match self.budget {
            SearchBudget::Brief => 1000,
            SearchBudget::Unbounded => usize::MAX,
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
    fn in_sight(&self) -> Option<Vec<Location<R>>> {
        let caller = &self.view.call.caller;
        if R::POLICY.rule.allows(Action::Read, caller.personas(Ownership::default())) {
            return None;
        }
        let mut places = R::visible_in_other_projects(self.view);
        places.push(Location::Under(Index::PROJECT, caller.project.clone().into()));
        Some(places)
    }

    fn open(&self, places: &[Location<R>]) -> Source<'a, R> {
        let (table, scan) = (self.view.model.table::<R>(), &self.scan);
        let ids = |place: &Location<R>| -> Box<dyn Iterator<Item = Id<R>> + 'a> {
            match *place {
                Location::At(id) => {
                    let is_ahead = scan.past.is_none_or(|past| scan.precedes(past, id));
                    Box::new(is_ahead.then_some(id).into_iter())
                }
                Location::Under(index, ref value) => Box::new(table.walk_with(scan, index, value)),
            }
        };
        let order = Scan { past: None, descends: scan.descends };
        let merged = places.iter().map(ids).kmerge_by(move |a, b| order.precedes(*a, *b));
        Box::new(merged.dedup().filter_map(|id| table.get(id)))
    }
}

/// The records that have, in `index`, a `P` of the caller's project.
pub fn under_callers<P: Resource, R>(index: Index<R>, view: View<'_>) -> Vec<Location<R>> {
    let parents = view.model.of_project::<P>(&view.call.caller.project);
    parents.map(|parent| Location::Under(index, parent.id().into())).collect()
}
