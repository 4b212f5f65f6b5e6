//! Deletes a resource unless another uses it. What counts as use, and what goes along with the
//! resource, follow from the references that the kinds declare.

use super::{Resource, Result};
use crate::model::{Fork, Key, Model};

/// Refuses, with the kind's "in use" error, a resource that another's reference holds in place.
pub fn check_unused<R: Resource>(model: &Model, resource: &R) -> Result<()> {
    match model.users(Key::of(resource.id())).next() {
        Some(user) => Err(resource.in_use(user)),
        None => Ok(()),
    }
}

pub fn delete_unused<R: Resource>(fork: &mut Fork, resource: &R) -> Result<()> {
    check_unused(fork, resource).map(|()| fork.delete(resource.id()))
}
