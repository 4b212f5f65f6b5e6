//! The reply to a list request, written in parts so that a long reply is never whole in memory.

use std::sync::Arc;
use std::vec::IntoIter;

use serde_json::Value;

use super::present::{BATCH_SIZE, TYPICAL_BYTES, write, write_key};
use super::{Collection, Presenter, Reply, Resource, View};
use crate::types::Id;

/// A part ends with the resource that takes it past this size.
const PART_BYTES: usize = 128 << 10;

pub trait Listing: Send {
    /// Writes the next part. Every call must pass a view of the Model in which the list was found.
    fn part(&mut self, view: View<'_>) -> Reply;

    /// How many resources have yet to be written. The reply is complete when a part leaves none.
    fn left(&self) -> usize;
}

/// A listing of the form `{"ports": [{…}], "ports_links": […]}`.
pub(super) struct ResourceListing<R: 'static> {
    collection: Arc<Collection<R>>,
    ids: IntoIter<Id<R>>,
    links: Option<Vec<Value>>,
    has_begun: bool,
}

impl<R: Resource> ResourceListing<R> {
    pub fn new(collection: &Arc<Collection<R>>, found: &[&R], links: Option<Vec<Value>>) -> Self {
        let ids = Vec::from_iter(found.iter().map(|resource| resource.id())).into_iter();
        Self { collection: collection.clone(), ids, links, has_begun: false }
    }
}

impl<R: Resource> Listing for ResourceListing<R> {
    fn part(&mut self, view: View<'_>) -> Reply {
        let Collection { fields, many, policy, .. } = &*self.collection;
        let mut out =
            Vec::with_capacity(PART_BYTES.min(self.left() * TYPICAL_BYTES) + TYPICAL_BYTES);
        if !std::mem::replace(&mut self.has_begun, true) {
            out.push(b'{');
            write_key(&mut out, many).push(b'[');
        }
        let presenter = Presenter::new(fields, policy, view);
        while self.left() > 0 && out.len() < PART_BYTES {
            let ids = self.ids.as_slice().iter().take(BATCH_SIZE);
            let next = Vec::from_iter(ids.map_while(|&id| view.model.get(id)));
            let objects = presenter.write_batch(&next, PART_BYTES - out.len());
            self.ids.nth(objects.len().saturating_sub(1));
            for object in objects {
                if out.last() != Some(&b'[') {
                    out.push(b',');
                }
                out.extend(object);
            }
        }
        if self.left() == 0 {
            out.push(b']');
            if let Some(links) = &self.links {
                write(write_key(&mut out, &format!("{many}_links")), links);
            }
            out.push(b'}');
        }
        out
    }

    fn left(&self) -> usize {
        self.ids.len()
    }
}
