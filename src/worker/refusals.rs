//! The units that OVN refuses. Each is logged once, marked in the API, and tried again.

use std::collections::{BTreeMap, BTreeSet};

use super::Error;
use crate::model::{Fork, Key, Model};
use crate::ovn::Unit;
use crate::ovsdb::TransactionError;
use crate::store::{self, Epoch, Store};

/// What the writer should do with a unit that OVN has just refused.
pub enum NextStep {
    TryAgain,
    SetAside,
}

pub struct Refusals {
    store: Store,
    epoch: Epoch,
    /// Units that OVN has refused once. Their parent row may have just been deleted, and be back in
    /// the next round.
    refused_once: BTreeSet<Unit>,
    set_aside: BTreeSet<Unit>,
    /// The refusal marks that have yet to be set in the store, or cleared (`None`).
    unrecorded: BTreeMap<Key, Option<Box<str>>>,
}

impl Refusals {
    pub fn new(store: Store, epoch: Epoch) -> Self {
        Self {
            store,
            epoch,
            refused_once: BTreeSet::new(),
            set_aside: BTreeSet::new(),
            unrecorded: BTreeMap::new(),
        }
    }

    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.set_aside.iter().copied()
    }

    pub fn has_pending_retries(&self) -> bool {
        !self.refused_once.is_empty()
    }

    pub fn refused(&mut self, unit: Unit, refusal: &TransactionError, model: &Model) -> NextStep {
        if !self.set_aside.contains(&unit) && self.refused_once.insert(unit) {
            return NextStep::TryAgain;
        }
        self.refused_once.remove(&unit);
        // Only our own `wait` operations time out, and OVSDB's error gives no further detail.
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
        NextStep::SetAside
    }

    pub fn accepted(&mut self, unit: Unit, model: &Model) {
        self.refused_once.remove(&unit);
        let was_set_aside = self.set_aside.remove(&unit);
        if was_set_aside {
            tracing::info!("{unit} is in OVN again");
        }
        if let Some(key) = unit.key().filter(|&key| was_set_aside || model.refusal(key).is_some()) {
            self.unrecorded.insert(key, None);
        }
    }

    /// Saves the pending marks. If the store is unreachable, the marks wait for a later round, and
    /// writes to OVN go on.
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
