//! All that the agent knows at one moment. Extensions compare one view with the next, so there is
//! no queue of events to fill, and a lost connection is no event at all.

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
    reports: BTreeMap<Database, Arc<Report>>,
    /// The databases whose rows have all been read at some time.
    settled: BTreeSet<Database>,
}

/// One database's rows, as narrowed to `locals`.
pub(super) struct Report {
    pub database: Database,
    pub replica: Replica,
    /// Those that the database's schema can meet.
    pub needs: Arc<[Need]>,
    pub locals: Arc<Locals>,
}

impl View {
    pub fn with(&self, report: Report) -> Self {
        let (mut reports, empty) = (self.reports.clone(), Replica::default());
        reports.insert(report.database, report.into());
        let replica = |database| reports.get(&database).map_or(&empty, |report| &report.replica);
        let host = Host::read(replica(Database::Switch));
        let (ports, locals) = host.survey(replica(Database::Southbound));
        // Rows name further rows to ask for, so a database is read once it names no more.
        let is_current =
            |database| reports.get(&database).is_some_and(|report| *report.locals == locals);
        let mut settled = self.settled.clone();
        if is_current(Database::Southbound) || settled.contains(&Database::Southbound) {
            settled.extend(reports.keys().copied().filter(|&database| is_current(database)));
        }
        Self { host, ports, locals: locals.into(), reports, settled }
    }

    pub fn satisfies(&self, needs: &[Need]) -> bool {
        let mut databases = needs.iter().map(|need| need.database).chain([Database::Southbound]);
        databases.all(|database| self.settled.contains(&database))
    }

    pub fn rows(&self, need: &Need) -> BTreeMap<Uuid, Row> {
        let report = self.reports.get(&need.database).filter(|report| report.needs.contains(need));
        report.map(|report| need.select(&report.replica, &self.locals)).unwrap_or_default()
    }
}
