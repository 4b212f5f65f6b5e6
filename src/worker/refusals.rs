//! The units that OVN refuses. Each is logged once, marked in the API, and tried again.

use std::collections::{BTreeMap, BTreeSet};

use super::Error;
use crate::model::{Fork, Key, Model};
use crate::ovn::Unit;
use crate::ovsdb::TransactionError;
use crate::store::{self, Epoch, Store};

pub enum Verdict {
    TryAgain,
    SetAside,
}

pub struct Refusals {
    store: Store,
    epoch: Epoch,
    /// Refused once. Their parent may have been deleted just then, and be back in the next round.
    suspects: BTreeSet<Unit>,
    set_aside: BTreeSet<Unit>,
    /// The marks that the store has yet to get, or to lose.
    unrecorded: BTreeMap<Key, Option<Box<str>>>,
}

impl Refusals {
    pub fn new(store: Store, epoch: Epoch) -> Self {
        Self {
            store,
            epoch,
            suspects: BTreeSet::new(),
            set_aside: BTreeSet::new(),
            unrecorded: BTreeMap::new(),
        }
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.set_aside.iter().copied()
    }

    pub fn has_suspects(&self) -> bool {
        !self.suspects.is_empty()
    }

    pub fn refused(&mut self, unit: Unit, refusal: &TransactionError, model: &Model) -> Verdict {
        if !self.set_aside.contains(&unit) && self.suspects.insert(unit) {
            return Verdict::TryAgain;
        }
        self.suspects.remove(&unit);
        // Only our guards time out, and they say no more than that.
        let reason = match refusal.error.as_str() {
            "timed out" => "a row that it hangs from is missing".into(),
            _ => refusal.to_string(),
        };
        if self.set_aside.insert(unit) {
            tracing::warn!("OVN refuses {unit}, which is set aside: {reason}");
        }
        if let Some(key) = unit.key().filter(|&key| model.refusal(key).is_none()) {
            self.unrecorded.insert(key, Some(reason.into()));
        }
        Verdict::SetAside
    }

    pub fn accepted(&mut self, unit: Unit, model: &Model) {
        self.suspects.remove(&unit);
        let was_set_aside = self.set_aside.remove(&unit);
        if was_set_aside {
            tracing::info!("{unit} is in OVN again");
        }
        if let Some(key) = unit.key().filter(|&key| was_set_aside || model.refusal(key).is_some()) {
            self.unrecorded.insert(key, None);
        }
    }

    /// If the store is away, the marks wait for a later round, and OVN's writes go on.
    pub async fn record(&mut self) -> Result<(), Error> {
        if self.unrecorded.is_empty() {
            return Ok(());
        }
        let marks = self.unrecorded.clone();
        let mark = |fork: &mut Fork| {
            marks.into_iter().for_each(|(key, refusal)| {
                fork.edit_standard(key, |standard| standard.refusal = refusal)
            })
        };
        match self.store.observe(self.epoch, mark).await {
            Ok(()) => self.unrecorded.clear(),
            Err(store::Error::Deposed) => return Err(Error::Deposed),
            Err(_) => {}
        }
        Ok(())
    }
}
