//! Reads a Northbound database that ovirt-provider-ovn wrote into a Model. The import does no I/O,
//! so a dry run and an adoption share the same code.
//!
//! The import never fails. Each resource is described as closely as the Model allows, and whatever
//! that description would change in OVN is kept as it was found (see `ovn::adoption`). A row that
//! cannot be described at all is left alone. The report names both the kept values and those rows.

pub mod export;
mod groups;
mod networks;
mod ports;
mod report;
mod routers;
mod rows;

use std::collections::BTreeSet;

use uuid::Uuid;

use crate::config::{Config, Ovirt};
use crate::kinds::network::foreign;
use crate::kinds::{AdoptedSite, Port};
use crate::model::{Adoption, Fork, Model, Record, Standard};
use crate::ovn::{Northbound, Table};
use crate::ovsdb::Row;
use crate::types::{Id, Time};
use report::Report;

struct Import<'a> {
    northbound: &'a Northbound,
    config: &'a Config,
    site: &'a Ovirt,
    fork: Fork,
    /// Other tools' rows that are listed as resources. We never write these rows.
    read_only_rows: BTreeSet<Uuid>,
    report: Report,
}

/// Returns a Model with every imported resource, and an [`AdoptedSite`] that holds the report.
pub fn read(northbound: &Northbound, config: &Config, site: &Ovirt, now: Time) -> Model {
    let fork = Fork::new(&Model::default(), now, [0; 32]);
    let mut import = Import {
        northbound,
        config,
        site,
        fork,
        read_only_rows: BTreeSet::new(),
        report: Report::default(),
    };
    let adopted_site: AdoptedSite = import.draft(AdoptedSite::ID.uuid());
    import.fork.put(adopted_site);
    import.groups();
    import.networks();
    import.subnets();
    import.routers();
    import.ports();
    import.routes();
    import.keep_differences();

    let Import { mut fork, report, .. } = import;
    let is_imported =
        |row: &Row| row.get("name").text().parse().is_ok_and(|id| fork.get::<Port>(id).is_some());
    let addresses = foreign::changed_addresses(northbound, &fork, is_imported);
    foreign::record(&mut fork, addresses);
    let report = report.write(&fork);
    fork.edit(AdoptedSite::ID, |adopted_site| adopted_site.report = report);
    fork.finish().0
}

impl<'a> Import<'a> {
    fn draft<R: Record>(&mut self, id: Uuid) -> R {
        let blank: R = self.fork.draft(&self.site.catalog.tenant_id);
        R::blank(Id::new(id), blank.standard().clone())
    }

    /// A table's rows, in the same order each time.
    fn rows(&self, table: Table) -> Vec<(Uuid, &'a Row)> {
        let mut rows = Vec::from_iter(self.northbound.foreign(table));
        rows.sort_by_key(|(uuid, _)| *uuid);
        rows
    }
}

/// The value of one key in a row's `external_ids`.
fn external_id<'a>(row: &'a Row, name: &str) -> Option<&'a str> {
    row.get("external_ids").get(name)
}

fn keep_name(standard: &mut Standard, row: &Row) {
    standard.adoption =
        Some(Adoption { name: Some(row.get("name").text().into()), rows: Vec::new() }.into());
}
