//! Finds the records of a list at the cost of the narrowest index that holds them all.
//!
//! The number of matches in an index is unknown until it is read, so the indexes are read in step
//! and the first to finish wins. When Nova filters by project and by device, the search costs only
//! as much as the device's few ports.

use itertools::Itertools;

use super::{Owner, Resource, View};
use crate::model::{Index, Scan};
use crate::types::{Id, Scalar};

/// After this many steps, a search also reads the locations of the records that the caller may see.
/// Finding those locations has a cost, which a short search is spared.
const SHORT_SEARCH_STEPS: usize = 32;

/// Where to find some records: at one id, or under one value of an index.
pub enum Location<R> {
    At(Id<R>),
    Under(Index<R>, Scalar<'static>),
}

/// How many steps a search may take.
#[derive(Clone, Copy)]
pub enum SearchBudget {
    /// So few steps that the search cannot delay another request.
    Brief,
    Unbounded,
}

pub struct Search<'a, R> {
    pub view: View<'a>,
    pub scan: Scan<R>,
    /// The search ends once it has this many matches.
    pub limit: usize,
    pub budget: SearchBudget,
}

type Source<'a, R> = Box<dyn Iterator<Item = &'a R> + 'a>;

impl<'a, R: Resource> Search<'a, R> {
    /// The matches in the order of the scan, or `None` if the budget runs out.
    pub fn run<'s>(
        &self,
        location_sets: impl Iterator<Item = &'s [Location<R>]>,
        matches: impl Fn(&R) -> bool,
    ) -> Option<Vec<&'a R>> {
        let mut sources =
            Vec::from_iter(location_sets.map(|locations| (self.open(locations), Vec::new())));
        if sources.is_empty() {
            sources.push((Box::new(self.view.model.table().scan(&self.scan)), Vec::new()));
        }
        let steps = match self.budget {
            SearchBudget::Brief => 1000,
            SearchBudget::Unbounded => usize::MAX,
        };
        for step in 0..steps {
            if step == SHORT_SEARCH_STEPS {
                sources.extend(
                    self.visible_locations().map(|locations| (self.open(&locations), Vec::new())),
                );
            }
            for (source, found) in &mut sources {
                let next = source.next();
                found.extend(next.filter(|record| matches(record)));
                if next.is_none() || found.len() == self.limit {
                    return Some(std::mem::take(found));
                }
            }
        }
        None
    }

    /// The locations of all the records in the caller's scope. `None` if every record is in it.
    fn visible_locations(&self) -> Option<Vec<Location<R>>> {
        let caller = &self.view.call.caller;
        if R::OWNER == Owner::Cloud || caller.sees_all_projects() {
            return None;
        }
        let mut locations = R::visible_in_other_projects(self.view);
        locations.push(Location::Under(Index::PROJECT, caller.project.clone().into()));
        Some(locations)
    }

    fn open(&self, locations: &[Location<R>]) -> Source<'a, R> {
        let (table, scan) = (self.view.model.table::<R>(), &self.scan);
        let ids = |location: &Location<R>| -> Box<dyn Iterator<Item = Id<R>> + 'a> {
            match *location {
                Location::At(id) => {
                    let is_ahead = scan.after.is_none_or(|after| scan.precedes(after, id));
                    Box::new(is_ahead.then_some(id).into_iter())
                }
                Location::Under(index, ref value) => Box::new(table.scan_index(scan, index, value)),
            }
        };
        let order = Scan { after: None, is_descending: scan.is_descending };
        let merged = locations.iter().map(ids).kmerge_by(move |a, b| order.precedes(*a, *b));
        Box::new(merged.dedup().filter_map(|id| table.get(id)))
    }
}

/// The locations of the records that refer, through `index`, to a `P` of the caller's project.
pub fn under_own_parents<P: Resource, R>(index: Index<R>, view: View<'_>) -> Vec<Location<R>> {
    let parents = view.model.of_project::<P>(&view.call.caller.project);
    parents.map(|parent| Location::Under(index, parent.id().into())).collect()
}
