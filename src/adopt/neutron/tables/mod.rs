//! Neutron's tables as a Model, and back. Each file for a group of kinds has both directions, side
//! by side. Nothing here does I/O.
//!
//! Neutron has only added to its schema since release 24, so one reader serves every release: a
//! table or a column that is absent reads as empty.

mod groups;
mod inventory;
mod networks;
mod plugins;
mod ports;
mod qos;
mod reader;
mod routers;
mod row;
mod site;
mod subnets;
mod writer;

use super::{Error, Report};
use crate::kinds::NeutronCloud;
use crate::model::Model;
use crate::ovn::Northbound;
use crate::store::neutron_tables::{TableChanges, Tables};
pub use inventory::filter;
use reader::Reader;
use writer::Writer;

/// Reads every resource, and a [`NeutronCloud`] that is marked as importing. A few facts are only in
/// OVN, and come from `northbound`.
pub fn read(tables: &Tables, northbound: &Northbound, report: &mut Report) -> Result<Model, Error> {
    report.release = inventory::release(tables)?;
    inventory::check(tables, report);
    let mut reader = Reader::new(tables, northbound, report);
    for read in [
        site::read,
        qos::read,
        groups::read,
        networks::read,
        subnets::read,
        ports::read,
        routers::read,
        plugins::read,
    ] {
        read(&mut reader);
    }
    Ok(reader.finish())
}

/// The changes that make `tables` hold what `model` does.
pub fn write<'a>(
    model: &Model,
    cloud: &NeutronCloud,
    tables: &'a Tables,
    report: &mut Report,
) -> Result<Vec<TableChanges<'a>>, Error> {
    report.release = inventory::release(tables)?;
    if report.release != cloud.release {
        let problem = format!(
            "the database has the schema of Neutron {}, and the cloud was adopted from Neutron {}",
            report.release, cloud.release
        );
        return Err(Error::Unusable(problem));
    }
    inventory::check_same_cloud(tables, model, cloud)?;
    let mut writer = Writer::new(tables, model, cloud, report);
    for write in [
        site::write,
        qos::write,
        groups::write,
        networks::write,
        subnets::write,
        ports::write,
        routers::write,
        plugins::write,
    ] {
        write(&mut writer);
    }
    Ok(writer.finish())
}
