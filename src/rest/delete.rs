//! Deletion of a resource that no other resource uses. The references that the kinds declare
//! determine what counts as use, and what is deleted along with the resource.

use super::{Resource, Result};
use crate::model::{Fork, Key, Model};

/// Fails with the kind's "in use" error if another record's reference forbids deleting `resource`.
pub fn check_unused<R: Resource>(model: &Model, resource: &R) -> Result<()> {
    match model.users(Key::of(resource.id())).next() {
        Some(user) => Err(resource.in_use(user)),
        None => Ok(()),
    }
}

pub fn delete_unused<R: Resource>(fork: &mut Fork, resource: &R) -> Result<()> {
    check_unused(fork, resource).map(|()| fork.delete(resource.id()))
}
