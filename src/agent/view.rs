//! A snapshot of all that the agent knows. Extensions compare one view with the next, so there is
//! no event queue that could fill up, and a lost connection causes no event.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use uuid::Uuid;

use super::host::Host;
use super::need::Locals;
use super::{Database, Need, Port, Row};
use crate::ovsdb::Replica;

#[derive(Default)]
pub(super) struct View {
    pub host: Host,
    pub ports: BTreeMap<String, Port>,
    pub locals: Arc<Locals>,
    states: BTreeMap<Database, Arc<DatabaseState>>,
    /// The databases whose rows have been read completely at least once.
    synced: BTreeSet<Database>,
}

/// One database's rows, as selected by the values in `locals`.
pub(super) struct DatabaseState {
    pub database: Database,
    pub replica: Replica,
    /// The needs that the database's schema can meet.
    pub needs: Arc<[Need]>,
    pub locals: Arc<Locals>,
}

impl View {
    pub fn with(&self, state: DatabaseState) -> Self {
        let (mut states, empty) = (self.states.clone(), Replica::default());
        states.insert(state.database, state.into());
        let replica = |database| states.get(&database).map_or(&empty, |state| &state.replica);
        let host = Host::read(replica(Database::Switch));
        let (ports, locals) = host.local_resources(replica(Database::Southbound));
        // Rows refer to further rows to monitor, so a database has been read completely only once
        // its rows lead to no more.
        let is_current =
            |database| states.get(&database).is_some_and(|state| *state.locals == locals);
        let mut synced = self.synced.clone();
        if is_current(Database::Southbound) || synced.contains(&Database::Southbound) {
            synced.extend(states.keys().copied().filter(|&database| is_current(database)));
        }
        Self { host, ports, locals: locals.into(), states, synced }
    }

    pub fn satisfies(&self, needs: &[Need]) -> bool {
        let mut databases = needs.iter().map(|need| need.database).chain([Database::Southbound]);
        databases.all(|database| self.synced.contains(&database))
    }

    pub fn rows(&self, need: &Need) -> BTreeMap<Uuid, Row> {
        let state = self.states.get(&need.database).filter(|state| state.needs.contains(need));
        state.map(|state| need.select(&state.replica, &self.locals)).unwrap_or_default()
    }
}
