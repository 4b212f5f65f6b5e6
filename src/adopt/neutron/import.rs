//! `nucleon import neutron`.
//!
//! Neutron's tables are only read. The store is filled first, marked as importing, and no server
//! starts on it in that state. Then OVN's rows are marked, a batch at a time, and a last commit ends
//! the import. A second run reads everything again and finds the same rows, marked or not, so an
//! interrupted import needs no cleaning up.

use std::sync::Arc;
use std::time::Instant;

use super::{
    Error, Ovn, Report, Request, check_neutron_is_stopped, commit, read_chassis, rows, set_phase,
    tables,
};
use crate::auth::policy;
use crate::config::Config;
use crate::kinds::agent::southbound::{self, LivenessTracker};
use crate::kinds::neutron_cloud::Phase;
use crate::kinds::{Agent, Network, NeutronCloud, Project, Router, SecurityGroup, User};
use crate::model::{Hosts, Key, Model, Standard};
use crate::ovn::Northbound;
use crate::ovn::guard::{self, Author};
use crate::store::{NeutronDatabase, ReadOnlyStore, ServerLock, Snapshot, Store};
use crate::telemetry::ErrorChain;
use crate::types::Time;

/// How many records one commit stores. Galera limits the size of a transaction.
const RECORDS_PER_COMMIT: usize = 5000;

/// Adopts the cloud, unless the report says that something is in the way. `accepted` names the
/// obstacles that the operator has agreed to.
pub async fn import(request: &Request<'_>, accepted: &[String]) -> Result<Report, Error> {
    let (config, mut report) = (request.config, Report::default());
    let mut database = NeutronDatabase::connect(request.neutron).await?;
    check_neutron_is_stopped(request, &mut database, &mut report).await?;
    (request.progress)("Reading Neutron's database");
    let source = database.read(tables::filter).await?;
    database.close().await;
    let mut ovn = Ovn::read(request, &mut report).await?;
    check_store(stored(config).await?.as_ref(), &ovn.northbound, &mut report);
    if report.was_done {
        return Ok(report);
    }

    (request.progress)("Comparing them");
    check_settings(config, &mut report);
    let mut model = tables::read(&source, &ovn.northbound, &mut report)?;
    drop(source);
    add_agents(&mut model, config).await?;
    let takeover = rows::adopt(&mut model, &mut ovn.northbound, config, &mut report);
    report.count(&model);
    report.accept(accepted);
    if request.is_dry_run || report.is_stopped() {
        return Ok(report);
    }

    let _lock = ServerLock::acquire(&config.database)?;
    let store = Store::open_for_adoption(&config.database).await?;
    fill(&store, model, request).await?;
    let snapshot = store.snapshot();
    let extra = |unit| takeover.extra_operations(unit);
    let refused =
        ovn.write((&snapshot.model, snapshot.head.stamp), &takeover.claims, extra, request).await?;
    for (unit, refusal) in refused {
        report.note(format!("{unit}: OVN refuses its rows, which stay as they were: {refusal}"));
    }
    store.mark_neutron_adopted().await?;
    set_phase(&store, Phase::Adopted).await?;
    store.close().await;
    Ok(report)
}

/// Reports the options and the policy rules that nucleon would not honour.
fn check_settings(config: &Config, report: &mut Report) {
    for setting in &config.review.unsupported {
        report.ask(&setting.option, format!("{}. {}", setting.problem, setting.effect));
    }
    match policy::load(&config.policy) {
        Ok(site) => {
            site.warnings.iter().for_each(|warning| report.ask("policy", warning));
            for rule in site.unused {
                report
                    .note(format!("the policy rule {rule:?} is about nothing that nucleon serves"));
            }
        }
        Err(error) => {
            report.stop(format!("No server would start with this policy: {}", ErrorChain(&error)))
        }
    }
}

async fn stored(config: &Config) -> Result<Option<Snapshot>, Error> {
    match ReadOnlyStore::open_for_adoption(&config.database).await? {
        Some(mut store) => Ok(Some(store.snapshot().await?)),
        None => Ok(None),
    }
}

/// Checks that the import would replace nothing of value, in the store or in OVN.
fn check_store(stored: Option<&Snapshot>, northbound: &Northbound, report: &mut Report) {
    let model = stored.map(|snapshot| &snapshot.model);
    let cloud = model.and_then(Model::neutron_cloud);
    let is_ours = |stamp: guard::Stamp| stored.is_some_and(|it| it.head.stamp.store == stamp.store);
    let kinds = [Network::KIND, Router::KIND, SecurityGroup::KIND];
    let is_in_use = model.is_some_and(|model| kinds.iter().any(|&kind| model.total(kind) > 0));
    match (guard::author(northbound), cloud.map(|cloud| cloud.phase)) {
        (Author::Nucleon(stamp), _) if !is_ours(stamp) => {
            report.stop("OVN belongs to another nucleon store. Check [database] connection.");
        }
        (Author::Nucleon(_) | Author::Nobody, Some(Phase::Adopted)) => report.was_done = true,
        (Author::Nucleon(_), Some(Phase::Exported)) => {
            report.stop("An export has not finished. Run `nucleon export neutron` again first.");
        }
        (Author::Ovirt | Author::Other(_), _) => report.stop("OVN holds rows that Neutron did not write."),
        (_, Some(Phase::Importing | Phase::Exported)) => {}
        _ if is_in_use => report.stop(
            "The store at [database] connection already holds a cloud, which an import would discard. \
             Give nucleon an empty one.",
        ),
        _ => {}
    }
}

/// Adds the agents that the Southbound database shows, with the descriptions that Neutron keeps
/// there. A server that finds the agents unchanged as it starts has no reason to move a gateway.
async fn add_agents(model: &mut Model, config: &Config) -> Result<(), Error> {
    let Some((_, replica)) = read_chassis(config).await? else { return Ok(()) };
    let (instant, now) = (Instant::now(), Time::now());
    let mut tracker = LivenessTracker::new(config.agent_down_time, &Hosts::default(), instant);
    for state in tracker.update(&replica, instant, now).iter() {
        let row = southbound::private_row(&replica, &state.chassis.name);
        let description = row.and_then(|(_, row)| {
            row.get("external_ids").get(rows::description_key(state.agent_type))
        });
        let description = description.unwrap_or_default().into();
        let standard = Standard {
            description,
            created_at: now,
            updated_at: now,
            revision: 1,
            ..Standard::default()
        };
        model.insert(Agent {
            id: Agent::id_of(&state.name),
            standard,
            state: state.clone(),
            evicted: false,
            is_drained: false,
        });
    }
    Ok(())
}

/// Makes the store hold exactly `model`, apart from the built-in identity service's accounts.
async fn fill(store: &Store, model: Model, request: &Request<'_>) -> Result<(), Error> {
    // A trial, or an export, may have left the store halted.
    store.halt(None).await?;
    let (model, cloud) = (Arc::new(model), Key::of(NeutronCloud::ID));
    let mut keys = model.differing_keys(&store.snapshot().model);
    keys.retain(|key| *key != cloud && ![User::KIND, Project::KIND].contains(&key.kind));
    // The first commit has the record that marks the store as importing.
    let keys = Vec::from_iter([cloud].into_iter().chain(keys));
    for (done, part) in (0..).step_by(RECORDS_PER_COMMIT).zip(keys.chunks(RECORDS_PER_COMMIT)) {
        (request.progress)(&format!("Filling the store: {done} of {} records", keys.len()));
        let (part, model) = (part.to_vec(), model.clone());
        commit(store, move |fork| part.into_iter().for_each(|key| fork.copy(key, &model))).await?;
    }
    Ok(())
}
