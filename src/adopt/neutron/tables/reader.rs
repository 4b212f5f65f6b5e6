//! What reading any kind needs: the standard attributes, and what to do with a row that cannot be
//! carried.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::row::{Groups, Result, Row, rows};
use crate::adopt::neutron::Report;
use crate::kinds::{Network, NeutronCloud};
use crate::model::{Key, Model, Record, Standard};
use crate::ovn::{Northbound, Table};
use crate::ovsdb;
use crate::store::neutron_tables::Tables;
use crate::types::{Id, Time};

/// How many networks' ids are kept, to know the cloud's database again.
const SAMPLE_SIZE: usize = 100;
/// The name by which an operator accepts rows that make no sense.
const DAMAGED: &str = "damaged_resources";

pub struct Reader<'a> {
    pub tables: &'a Tables,
    pub northbound: &'a Northbound,
    pub model: Model,
    pub report: &'a mut Report,
    attributes: Groups<'a>,
    tags: Groups<'a>,
    left_behind: BTreeSet<Uuid>,
}

impl<'a> Reader<'a> {
    pub fn new(tables: &'a Tables, northbound: &'a Northbound, report: &'a mut Report) -> Self {
        Self {
            tables,
            northbound,
            model: Model::default(),
            report,
            attributes: Groups::new(tables, "standardattributes", "id"),
            tags: Groups::new(tables, "tags", "standard_attr_id"),
            left_behind: BTreeSet::new(),
        }
    }

    pub fn group(&self, table: &str, column: &str) -> Groups<'a> {
        Groups::new(self.tables, table, column)
    }

    /// The project of a resource that has been read, for the parts of it that name none.
    pub fn project_of<R: Record>(&self, id: Id<R>) -> String {
        self.model.get(id).map(|record| record.standard().project.clone()).unwrap_or_default()
    }

    /// The rows of one of OVN's tables, by name.
    pub fn named(&self, table: Table) -> HashMap<&'a str, (Uuid, &'a ovsdb::Row)> {
        self.northbound.rows(table).map(|row| (row.1.get("name").text(), row)).collect()
    }

    /// Makes a record of each row of a table. `read` gets a record with the row's id and standard
    /// attributes, and fills in the rest.
    pub fn each<R: Record>(
        &mut self,
        table: &str,
        mut read: impl FnMut(&mut Self, Row<'a>, R) -> Result<R>,
    ) {
        for row in rows(self.tables, table) {
            let blank = row.value("id").and_then(|id| Ok(R::blank(id, self.standard(row)?)));
            match blank.and_then(|blank| read(self, row, blank)) {
                Ok(record) if self.left_behind.contains(&record.id().uuid()) => {}
                Ok(record) => self.model.insert(record),
                Err(problem) => self.leave_behind(DAMAGED, table, row.text("id"), problem),
            }
        }
    }

    /// Leaves a resource in Neutron's tables, which the operator must accept by `name`.
    pub fn leave_behind(&mut self, name: &str, table: &str, id: &str, reason: impl Display) {
        self.report.ask(
            name,
            format!("{table} {}: it would not be carried, because {reason}", id.escape_debug()),
        );
        self.left_behind.extend(id.parse::<Uuid>());
    }

    /// Leaves a resource in Neutron's tables that has no effect there either.
    pub fn pass_over(&mut self, key: Key, reason: impl Display) {
        self.report.note(format!("{key}: it is not carried, because {reason}"));
        self.left_behind.insert(key.uuid);
    }

    fn standard(&self, row: Row<'_>) -> Result<Standard> {
        let id = row.text("standard_attr_id");
        let standard = Standard { project: row.text("project_id").into(), ..Standard::default() };
        let Some(attributes) = self.attributes.one(id) else { return Ok(standard) };
        Ok(Standard {
            description: attributes.text("description").into(),
            tags: self.tags.all(id).map(|tag| tag.text("tag").into()).collect(),
            created_at: attributes.or_default("created_at")?,
            updated_at: attributes.or_default("updated_at")?,
            revision: attributes.or_default("revision_number")?,
            ..standard
        })
    }

    /// Ends the reading. A resource that refers to one which is not carried cannot be carried either.
    pub fn finish(mut self) -> Model {
        loop {
            let dangling = Vec::from_iter(
                self.model.keys().filter_map(|key| Some((key, self.model.missing_target(key)?))),
            );
            if dangling.is_empty() {
                break;
            }
            for (key, target) in dangling {
                let reason = format!("it needs {target}, which is not carried");
                self.leave_behind(
                    "dependent_resources",
                    key.kind.plural(),
                    &key.uuid.to_string(),
                    reason,
                );
                _ = self.model.restore(key, None);
            }
        }
        self.reserve_left_addresses();
        let now = Time::now();
        self.model.insert(NeutronCloud {
            id: NeutronCloud::ID,
            standard: Standard { created_at: now, updated_at: now, ..Standard::default() },
            release: self.report.release,
            left_behind: self.left_behind,
            sample: self.model.all::<Network>().take(SAMPLE_SIZE).map(|it| it.id.uuid()).collect(),
            ..NeutronCloud::default()
        });
        self.model
    }

    /// Keeps the addresses of the ports that are left behind from being given out again.
    fn reserve_left_addresses(&mut self) {
        for row in rows(self.tables, "ipallocations") {
            if row.value("port_id").is_ok_and(|port| self.left_behind.contains(&port))
                && let (Ok(id), Ok(address)) = (row.value("network_id"), row.value("ip_address"))
                && let Some(mut network) = self.model.get::<Network>(id).cloned()
            {
                network.foreign_addresses.insert(address);
                self.model.insert(network);
            }
        }
    }
}

/// Reads an address, and has the record remember how it was spelt if that is not the usual way.
/// `field` is the API's name for the list that the address is in.
pub fn spelt<T: DeserializeOwned + Display>(
    row: Row<'_>,
    column: &str,
    standard: &mut Standard,
    field: &str,
) -> Result<T> {
    let (value, written) = (row.value::<T>(column)?, row.text(column));
    if value.to_string() != written {
        standard
            .spellings
            .entry(field.into())
            .or_default()
            .insert(value.to_string(), written.into());
    }
    Ok(value)
}
