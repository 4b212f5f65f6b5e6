//! `nucleon export neutron`.
//!
//! The store is first marked as exported, so that no server starts on it. One SQL transaction then
//! writes Neutron's tables, and one transaction in OVN takes the marks and the stamp away. While the
//! stamp is there, a second run does it all again. Once the stamp is gone, Neutron may have made
//! changes of its own, so a second run writes nothing.

use super::{
    Error, Ovn, Report, Request, check_neutron_is_stopped, read_chassis, rows, set_phase, tables,
};
use crate::config::Config;
use crate::kinds::Agent;
use crate::kinds::agent::southbound::{self, PRIVATE};
use crate::kinds::neutron_cloud::Phase;
use crate::model::Model;
use crate::ovn::guard::{self, Author, LOCK};
use crate::ovsdb::{Mutation, Operation};
use crate::store::neutron_tables::TableChanges;
use crate::store::{NeutronDatabase, ReadOnlyStore, ServerLock, Snapshot, Store};

/// Hands the cloud back to Neutron, unless the report says that something is in the way.
pub async fn export(request: &Request<'_>) -> Result<Report, Error> {
    let (config, mut report) = (request.config, Report::default());
    let mut ovn = Ovn::read(request, &mut report).await?;
    (request.progress)("Reading the store");
    let never_adopted =
        || Error::Unusable("this store has not adopted a cloud from Neutron".into());
    let mut stored =
        ReadOnlyStore::open_for_adoption(&config.database).await?.ok_or_else(never_adopted)?;
    let (snapshot, backlog) = (stored.snapshot().await?, stored.backlog().await?);
    let cloud = snapshot.model.neutron_cloud().ok_or_else(never_adopted)?;
    match guard::author(&ovn.northbound) {
        _ if cloud.phase == Phase::Exported && !guard::is_stamped(&ovn.northbound) => {
            return Ok(Report { was_done: true, ..Report::default() });
        }
        _ if cloud.phase == Phase::Importing => {
            report.stop("An import has not finished. Run `nucleon import neutron` again first.");
        }
        Author::Nucleon(stamp)
            if stamp.store == snapshot.head.stamp.store && stored.has_in_history(stamp).await? => {}
        Author::Nobody => {}
        _ => report.stop("OVN was not written from this store. See `nucleon sync check`."),
    }
    drop(stored);
    if backlog.events() > 0 {
        report.note(format!(
            "{} events have yet to be sent, and Neutron will not send them",
            backlog.events()
        ));
    }

    let mut database = NeutronDatabase::connect(request.neutron).await?;
    check_neutron_is_stopped(request, &mut database, &mut report).await?;
    (request.progress)("Reading Neutron's database");
    let target = database.read(tables::filter).await?;
    let changes = tables::write(&snapshot.model, cloud, &target, &mut report)?;
    report.count(&snapshot.model);
    rows::release(&snapshot.model, cloud, &ovn.northbound, &mut report);
    if request.is_dry_run || report.is_stopped() {
        return Ok(report);
    }

    let _lock = ServerLock::acquire(&config.database)?;
    let store = Store::open_for_adoption(&config.database).await?;
    write_tables(&store, &snapshot, database, &changes, request).await?;
    // OVN may lack the last writes, if it was away when they were made.
    let stamp = store.snapshot().head.stamp;
    for (unit, refusal) in ovn.write((&snapshot.model, stamp), &[], |_| Vec::new(), request).await?
    {
        report.note(format!("{unit}: OVN refuses its rows: {refusal}"));
    }
    if let Err(error) = write_descriptions(&snapshot.model, config).await {
        report.note(format!("the agents' descriptions could not be written to OVN: {error}"));
    }
    (request.progress)("Releasing OVN's rows");
    let mut operations = vec![Operation::Assert { lock: LOCK }];
    operations.extend(rows::release(&snapshot.model, cloud, &ovn.northbound, &mut report));
    ovn.session.transact(&operations).await??;
    store.close().await;
    Ok(report)
}

/// Stops the service and writes Neutron's tables. If nothing was written, the service may go on.
async fn write_tables(
    store: &Store,
    exported: &Snapshot,
    database: NeutronDatabase,
    changes: &[TableChanges<'_>],
    request: &Request<'_>,
) -> Result<(), Error> {
    (request.progress)("Writing Neutron's database");
    store.halt(None).await?;
    let phase = exported.model.neutron_cloud().map_or(Phase::Adopted, |cloud| cloud.phase);
    set_phase(store, Phase::Exported).await?;
    // A server that cannot reach OVN does not have the lock, and may still be taking writes.
    store.halt(Some("the cloud has been handed back to Neutron")).await?;
    let changed = store.snapshot().model.differing_keys(&exported.model).len();
    let outcome = match changed > usize::from(phase != Phase::Exported) {
        true => {
            Err(Error::Unusable("a nucleon server is still taking writes; stop every one".into()))
        }
        false => database.write(changes).await.map_err(Error::from),
    };
    if outcome.is_err() {
        store.halt(None).await?;
        set_phase(store, phase).await?;
    }
    outcome
}

/// Puts each agent's description in the Southbound database, where Neutron keeps it.
async fn write_descriptions(model: &Model, config: &Config) -> Result<(), Error> {
    let Some((mut session, replica)) = read_chassis(config).await? else { return Ok(()) };
    let update = |Agent { state, standard, .. }: &Agent| {
        let (uuid, row) = southbound::private_row(&replica, &state.chassis.name)?;
        let key = rows::description_key(state.agent_type);
        let is_changed =
            row.get("external_ids").get(key).unwrap_or_default() != standard.description;
        is_changed.then(|| {
            Operation::mutate(
                PRIVATE,
                uuid,
                Mutation::set_key("external_ids", key, &standard.description),
            )
        })
    };
    Ok(session.transact(&Vec::from_iter(model.all::<Agent>().filter_map(update))).await??)
}
