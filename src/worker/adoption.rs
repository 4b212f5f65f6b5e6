//! Takes over an oVirt site, in three steps that are each atomic: the import commits, one
//! transaction marks every row, and a last commit opens the API.
//!
//! Until the second step OVN is unchanged, so an interrupted adoption starts again from nothing.
//! After the second step, only the last commit remains to be made.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use uuid::Uuid;

use super::{Context, Error};
use crate::adopt;
use crate::config::{Config, Ovirt};
use crate::kinds::{
    AdoptedSite, Network, Port, Router, SecurityGroup, SecurityGroupRule, Segment, Subnet,
};
use crate::model::{Fork, Key, Model};
use crate::ovn::guard::{self, Author, Fence};
use crate::ovn::{NORTHBOUND, Northbound, Plan, Unit, render};
use crate::ovsdb::{Cluster, Session};
use crate::store::Epoch;
use crate::types::Time;

const COPY_PREFIX: &str = "ovnnb-before-nucleon-";

/// The oVirt site's settings, if this store has yet to adopt the rows in OVN.
pub fn due<'a>(config: &'a Config, model: &Model, northbound: &Northbound) -> Option<&'a Ovirt> {
    let is_new = model.adopted_site().map_or_else(
        || importable_keys(model).next().is_none(),
        |adopted_site| !adopted_site.is_adopted,
    );
    config.ovirt.as_ref().filter(|_| is_new && import_blocker(northbound).is_none())
}

/// Why OVN's rows cannot be imported.
fn import_blocker(northbound: &Northbound) -> Option<String> {
    match guard::author(northbound) {
        Author::Neutron => Some("OVN holds rows that Neutron wrote".into()),
        Author::Other(name) => Some(format!("OVN holds rows that {name} wrote")),
        _ if guard::is_in_use(northbound) => Some("nucleon has already adopted this OVN".into()),
        _ => None,
    }
}

/// Runs the import without saving anything, and returns its report.
pub async fn dry_run(config: &Config, site: &Ovirt) -> Result<String, Error> {
    let mut session = Cluster::new(&config.ovn.northbound, NORTHBOUND)?.connect().await?;
    let northbound = super::read_northbound(&mut session).await?;
    if let Some(reason) = import_blocker(&northbound) {
        return Err(Error::Halted(reason));
    }
    let model = adopt::ovirt::read(&northbound, config, site, Time::now());
    Ok(model.adopted_site().map(|adopted_site| adopted_site.report.clone()).unwrap_or_default())
}

pub async fn save_copy(
    context: &Context,
    site: &Ovirt,
    session: &mut Session,
) -> Result<(), Error> {
    let path = copy_path(site, context.store.snapshot().head.stamp.store);
    write_atomically(&path, &session.dump().await?)
        .map_err(|error| Error::Copy(path.clone(), error))?;
    tracing::info!("saved the Northbound database as {}", path.display());
    Ok(())
}

fn copy_path(site: &Ovirt, store: Uuid) -> PathBuf {
    site.backup_folder.join(format!("{COPY_PREFIX}{:.8}.db", store.to_string()))
}

/// A copy of the Northbound database that the adoption by another store has left.
pub fn copy_of_another_store(site: &Ovirt, store: Uuid) -> Option<PathBuf> {
    let entries = fs::read_dir(&site.backup_folder).ok()?.flatten();
    let named = entries.filter(|it| it.file_name().to_string_lossy().starts_with(COPY_PREFIX));
    let mut files = named.map(|it| it.path());
    files.find(|it| it.extension().is_some_and(|it| it == "db") && *it != copy_path(site, store))
}

fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension("part");
    let mut file =
        OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    fs::File::open(std::path::absolute(path)?.parent().unwrap_or(path))?.sync_all()
}

/// Runs the first two steps of an adoption: commits the import, then marks the rows in OVN.
pub async fn adopt(
    context: &Context,
    site: &Ovirt,
    session: &mut Session,
    northbound: &mut Northbound,
    fence: &Fence,
    epoch: Epoch,
) -> Result<(), Error> {
    northbound.load(session.take_updates());
    let imported = adopt::ovirt::read(northbound, &context.config, site, Time::now());
    let replace = move |fork: &mut Fork| {
        importable_keys(&Model::clone(fork)).for_each(|key| fork.copy(key, &Model::default()));
        imported.keys().for_each(|key| fork.copy(key, &imported));
    };
    context.store.observe(epoch, replace).await?;

    let (snapshot, mut plan) = (context.store.snapshot(), Plan::new(northbound));
    Unit::all(&snapshot.model)
        .for_each(|unit| plan.add(unit, render(unit, &snapshot.model, &context.config)));
    Ok(session.transact(&fence.write(plan.into_operations(), snapshot.head.stamp)).await??)
}

/// Runs the last step of an adoption, which opens the API. A store that was in use before it served
/// oVirt needs only this step.
pub async fn finish(context: &Context, epoch: Epoch) -> Result<(), Error> {
    if context.config.ovirt.is_none() || context.store.snapshot().model.is_adopted() {
        return Ok(());
    }
    let open = |fork: &mut Fork| {
        let adopted_site = fork
            .adopted_site()
            .cloned()
            .unwrap_or_else(|| AdoptedSite { id: AdoptedSite::ID, ..fork.draft("") });
        adopted_site.report.lines().for_each(|line| tracing::info!("adoption: {line}"));
        fork.put(AdoptedSite { is_adopted: true, ..adopted_site });
    };
    Ok(context.store.observe(epoch, open).await?)
}

/// The keys of the records whose kinds an import can create.
fn importable_keys(model: &Model) -> impl Iterator<Item = Key> {
    model.keys().filter(|key| {
        matches!(
            key.kind,
            Network::KIND
                | Segment::KIND
                | Subnet::KIND
                | Port::KIND
                | Router::KIND
                | SecurityGroup::KIND
                | SecurityGroupRule::KIND
        )
    })
}
