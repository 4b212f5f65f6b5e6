//! Dynamic dispatch from a [`Kind`] to code that is generic over the record's type. Each method is
//! documented on its counterpart in [`Model`] or [`Fork`].

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::Arc;

use uuid::Uuid;

use super::reads::Part;
use super::table::{Table, alters_entry};
use super::{Adoption, AnyTable, Fork, Index, Key, Kind, Model, OnDelete, Record, Shown, Standard};
use crate::types::{Id, Scalar};

type Keys<'a> = Box<dyn Iterator<Item = Key> + Send + 'a>;
type Json<T> = serde_json::Result<T>;

/// The operations on one kind's records, for a caller that does not know their type.
pub trait AnyKind: Sync {
    fn name(&self) -> &'static str;
    fn plural(&self) -> &'static str;
    fn title(&self) -> &'static str;
    fn new_table(&self) -> AnyTable;

    fn keys<'a>(&self, model: &'a Model) -> Keys<'a>;
    fn differing_keys(&self, model: &Model, other: &Model) -> Vec<Key>;
    fn refused<'a>(&self, model: &'a Model) -> Keys<'a>;
    fn standard<'a>(&self, model: &'a Model, id: Uuid) -> Option<&'a Standard>;
    fn label<'a>(&self, model: &'a Model, id: Uuid) -> Option<Cow<'a, str>>;
    fn keys_in<'a>(&self, model: &'a Model, project: &'a str) -> Keys<'a>;
    fn total(&self, model: &Model) -> usize;
    fn count(&self, model: &Model, project: &str) -> usize;
    /// Whether a record's change between two Models alters a part for which `is_read` holds.
    fn alters_any(&self, id: Uuid, models: [&Model; 2], is_read: &dyn Fn(Part<'_>) -> bool)
    -> bool;

    fn users<'a>(&self, model: &'a Model, target: Key) -> Keys<'a>;
    fn has_user_in(&self, model: &Model, project: &str, target: Key) -> bool;
    fn targets_showing(&self, model: &Model, id: Uuid, ways: Shown) -> Vec<Key>;
    fn missing_target(&self, model: &Model, id: Uuid) -> Option<Key>;
    /// Deletes or clears this kind's records that refer to `target`, which has been deleted.
    fn follow_delete(&self, fork: &mut Fork, target: Key);

    fn document<'a>(&self, model: &'a Model, id: Uuid) -> Json<Option<(&'a str, String)>>;
    fn restore(&self, model: &mut Model, id: Uuid, document: Option<&str>) -> Json<()>;
    fn add_unindexed(&self, model: &mut Model, document: &str) -> Json<()>;
    fn build_indexes(&self, model: &mut Model);
    fn check_document(&self, document: &str) -> Json<()>;
    fn set_adoption(&self, model: &mut Model, id: Uuid, adoption: Adoption);

    fn touch(&self, fork: &mut Fork, id: Uuid);
    fn edit_standard(&self, fork: &mut Fork, id: Uuid, standard: Standard);
    fn copy(&self, fork: &mut Fork, id: Uuid, source: &Model);
}

/// The entry of a kind in the [`Registry`](super::Registry).
pub const fn erase<R: Record>() -> &'static dyn AnyKind {
    &Erased::<R>(PhantomData)
}

struct Erased<R>(PhantomData<R>);

fn key_of<R: Record>(record: &R) -> Key {
    Key::of(record.id())
}

/// The references of `R` that can lead to a record of the kind `target`.
fn references_to<R: Record>(target: Kind) -> impl Iterator<Item = (Index<R>, OnDelete<R>)> {
    R::INDEXES.iter().filter_map(move |&index| {
        let reference = index.reference.filter(|it| it.targets.contains(&target))?;
        Some((index, reference.on_delete))
    })
}

/// The references of `R` that keep a record of the kind `target` from being deleted.
fn refusing_references_to<R: Record>(target: Kind) -> impl Iterator<Item = Index<R>> {
    let refuses = |(index, on_delete)| matches!(on_delete, OnDelete::Refuse).then_some(index);
    references_to::<R>(target).filter_map(refuses)
}

impl<R: Record> AnyKind for Erased<R> {
    fn name(&self) -> &'static str {
        R::NAME
    }

    fn plural(&self) -> &'static str {
        R::PLURAL
    }

    fn title(&self) -> &'static str {
        R::TITLE
    }

    fn new_table(&self) -> AnyTable {
        Arc::new(Table::<R>::default())
    }

    fn keys<'a>(&self, model: &'a Model) -> Keys<'a> {
        Box::new(model.all::<R>().map(key_of))
    }

    fn differing_keys(&self, model: &Model, other: &Model) -> Vec<Key> {
        model.table::<R>().differing_ids(other.table()).map(Key::of).collect()
    }

    fn refused<'a>(&self, model: &'a Model) -> Keys<'a> {
        Box::new(model.with(Index::<R>::REFUSED, true).map(key_of))
    }

    fn standard<'a>(&self, model: &'a Model, id: Uuid) -> Option<&'a Standard> {
        model.get::<R>(Id::new(id)).map(R::standard)
    }

    fn label<'a>(&self, model: &'a Model, id: Uuid) -> Option<Cow<'a, str>> {
        model.get::<R>(Id::new(id)).map(R::label)
    }

    fn keys_in<'a>(&self, model: &'a Model, project: &'a str) -> Keys<'a> {
        Box::new(model.of_project::<R>(project).map(key_of))
    }

    fn total(&self, model: &Model) -> usize {
        model.table::<R>().len()
    }

    fn count(&self, model: &Model, project: &str) -> usize {
        model.table::<R>().count(Index::PROJECT, project)
    }

    fn alters_any(
        &self,
        id: Uuid,
        models: [&Model; 2],
        is_read: &dyn Fn(Part<'_>) -> bool,
    ) -> bool {
        let versions = models.map(|model| model.get::<R>(Id::new(id)));
        let [old, new] = versions.map(|it| it.map(R::allocations).unwrap_or_default());
        is_read(Part::Record(Key { kind: R::KIND, uuid: id }))
            || is_read(Part::Table(R::KIND))
            || alters_entry(versions, is_read)
            || old != new && old.iter().chain(&new).any(|(pool, _)| is_read(Part::Pool(pool)))
    }

    fn users<'a>(&self, model: &'a Model, target: Key) -> Keys<'a> {
        let users = move |index| model.with::<R, _>(index, target.uuid);
        Box::new(refusing_references_to(target.kind).flat_map(users).map(key_of))
    }

    fn has_user_in(&self, model: &Model, project: &str, target: Key) -> bool {
        refusing_references_to::<R>(target.kind).any(|index| {
            model.of_project(project).any(|record| index.finds(record, &target.uuid.into()))
        })
    }

    fn targets_showing(&self, model: &Model, id: Uuid, ways: Shown) -> Vec<Key> {
        let mut keys = Vec::new();
        let Some(record) = model.get::<R>(Id::new(id)) else { return keys };
        for index in R::INDEXES {
            let Some(reference) = index.reference.filter(|it| it.shown.intersects(ways)) else {
                continue;
            };
            (index.values)(record, &mut |value| {
                if let Scalar::Id(uuid) = value {
                    keys.extend(reference.targets.iter().map(|&kind| Key { kind, uuid }));
                }
            });
        }
        keys.retain(|&key| model.standard(key).is_some());
        keys
    }

    fn missing_target(&self, model: &Model, id: Uuid) -> Option<Key> {
        let (record, mut missing) = (model.get::<R>(Id::new(id))?, None);
        for index in R::INDEXES {
            let Some(reference) = index.reference else { continue };
            (index.values)(record, &mut |value| {
                let Scalar::Id(uuid) = value else { return };
                let mut candidates = reference.targets.iter().map(|&kind| Key { kind, uuid });
                if candidates.clone().all(|key| model.standard(key).is_none()) {
                    missing = candidates.next();
                }
            });
        }
        missing
    }

    fn set_adoption(&self, model: &mut Model, id: Uuid, adoption: Adoption) {
        if let Some(mut record) = model.get::<R>(Id::new(id)).cloned() {
            record.standard_mut().adoption = Some(adoption.into());
            model.insert(record);
        }
    }

    fn follow_delete(&self, fork: &mut Fork, target: Key) {
        for (index, on_delete) in references_to::<R>(target.kind) {
            let ids = |model: &Model| Vec::from_iter(model.with(index, target.uuid).map(R::id));
            match on_delete {
                OnDelete::Refuse => {}
                OnDelete::Cascade => ids(fork).into_iter().for_each(|id| fork.delete(id)),
                OnDelete::Clear(clear) => ids(fork).into_iter().for_each(|id| fork.edit(id, clear)),
            }
        }
    }

    fn document<'a>(&self, model: &'a Model, id: Uuid) -> Json<Option<(&'a str, String)>> {
        let Some(record) = model.get::<R>(Id::new(id)) else { return Ok(None) };
        Ok(Some((&record.standard().project, serde_json::to_string(record)?)))
    }

    fn restore(&self, model: &mut Model, id: Uuid, document: Option<&str>) -> Json<()> {
        model.set(Id::new(id), document.map(serde_json::from_str::<R>).transpose()?);
        Ok(())
    }

    fn add_unindexed(&self, model: &mut Model, document: &str) -> Json<()> {
        let record: R = serde_json::from_str(document)?;
        model.add_adopted_rows(record.standard().adoption.as_deref());
        for (pool, number) in record.allocations() {
            model.allocations.take(pool, number);
        }
        model.table_mut().add_unindexed(record);
        Ok(())
    }

    fn build_indexes(&self, model: &mut Model) {
        model.table_mut::<R>().build_indexes();
    }

    fn check_document(&self, document: &str) -> Json<()> {
        serde_json::from_str::<R>(document).map(drop)
    }

    fn touch(&self, fork: &mut Fork, id: Uuid) {
        fork.touch::<R>(Id::new(id));
    }

    fn edit_standard(&self, fork: &mut Fork, id: Uuid, standard: Standard) {
        fork.edit(Id::new(id), |record: &mut R| *record.standard_mut() = standard);
    }

    fn copy(&self, fork: &mut Fork, id: Uuid, source: &Model) {
        fork.set::<R>(Id::new(id), source.get(Id::new(id)).cloned());
    }
}
