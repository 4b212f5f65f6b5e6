//! Checks OVN's two databases, northd, the writer's lock, and whether OVN's rows belong to this
//! store.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::store::StoreState;
use super::{Check, Report, hosts, summarize};
use crate::config::{Config, Servers};
use crate::kinds::agent::southbound;
use crate::kinds::port;
use crate::ovn::guard::{LOCK, store_lock};
use crate::ovn::{NORTHBOUND, Northbound, SOUTHBOUND};
use crate::ovsdb::{Cluster, Error, LastTransactionId, MonitorRequest, Replica, Session};
use crate::telemetry::ErrorChain;
use crate::types::OvnFeature;
use crate::worker::inspection::Inspection;
use serde_json::Value;

/// The lock that the active northd holds, in the Southbound database.
const NORTHD_LOCK: &str = "ovn_northd";
const NORTHD_TIMEOUT: Duration = Duration::from_secs(5);
const NB_GLOBAL: &str = "NB_Global";
const UPGRADE: &str = "Upgrade OVN to 23.03 or later.";

struct Database {
    session: Session,
    rows: Replica,
    schema: Value,
}

pub async fn examine(config: &Config, stored: Option<&StoreState>, report: &mut Report) {
    let required =
        Northbound::monitor_requests().into_iter().chain(port::ovn::state::northbound_requests());
    let counters = vec![MonitorRequest::new(NB_GLOBAL, ["nb_cfg", "sb_cfg"])];
    let servers = (&config.ovn.northbound, NORTHBOUND, "nb");
    let mut north = open(servers, required.collect(), counters, report.check("northbound")).await;
    let mut south = None;
    if let Some(servers) = &config.ovn.southbound {
        let (required, hosts) =
            (port::ovn::state::southbound_requests(), southbound::monitor_requests());
        south =
            open((servers, SOUTHBOUND, "sb"), required, hosts, report.check("southbound")).await;
    }
    if let Some(north) = &mut north {
        features(config, &north.schema, report.check("features"));
        let mut check = report.check("northd");
        let outcome = northd(north, south.as_mut(), &mut check).await;
        outcome.unwrap_or_else(|error| check.error(&error, "Try again."));
        let is_halted = match stored {
            Some(_) => rows(config, report.check("rows")).await,
            None => false,
        };
        if !is_halted {
            let mut check = report.check("lock");
            let outcome = lock(&mut north.session, stored, &mut check).await;
            outcome.unwrap_or_else(|error| check.error(&error, "Try again."));
        }
    }
    if let Some(south) = south {
        let model = stored.map(|stored| stored.snapshot.model.clone()).unwrap_or_default();
        hosts::examine(config, &model, &south.rows, report.check("agents"));
    }
}

async fn open(
    (servers, name, short): (&Servers, &'static str, &str),
    required: Vec<MonitorRequest>,
    monitor_requests: Vec<MonitorRequest>,
    mut check: Check<'_>,
) -> Option<Database> {
    let cluster = Cluster::new(servers, name).ok()?;
    let cluster = if name == SOUTHBOUND { cluster.or_relay() } else { cluster };
    let open = async {
        let mut session = cluster.connect().await?;
        let schema = session.schema().await?;
        MonitorRequest::check(&schema, required)?;
        session.monitor(monitor_requests, &LastTransactionId::default()).await?;
        let mut rows = Replica::default();
        rows.extend(session.take_updates());
        Ok(Database { session, rows, schema })
    };
    let option = format!("[ovn] ovn_{short}_connection");
    match open.await {
        Ok(database) => {
            let version = database.schema["version"].as_str().unwrap_or("?");
            check.pass(format!("it answers, with schema {version}"));
            return Some(database);
        }
        Err(error @ Error::Missing(_)) => check.error(&error, UPGRADE),
        Err(error) if error.to_string().contains(&Error::NoDatabase(name).to_string()) => {
            check.error(&error, format!("{option} names another database; are the two swapped?"));
        }
        Err(error) => check.error(
            &error,
            format!("See that it runs and listens, and that {option} names each of its servers."),
        ),
    }
    None
}

/// Names the features that this site would have with a newer OVN.
fn features(config: &Config, schema: &Value, mut check: Check<'_>) {
    for feature in OvnFeature::missing_from(schema) {
        match feature {
            OvnFeature::SeveralChassis if config.dialect.bindings_are_advisory => {}
            OvnFeature::Mirrors | OvnFeature::MirrorsOfBothDirections
                if !config.plugins.has_mirrors => {}
            OvnFeature::DynamicRouting if config.plugins.bgp.is_none() => {}
            OvnFeature::SeveralChassis => check.fail(feature.shortfall(), UPGRADE),
            _ => check.warn(feature.shortfall(), "Until OVN is upgraded, there are none."),
        }
    }
    check.pass("OVN has all that this site's configuration needs");
}

/// Returns whether another client holds a lock, by requesting the lock and releasing it at once.
async fn is_held(session: &mut Session, lock: &str) -> Result<bool, Error> {
    session.request_lock(lock).await?;
    let is_free = session.holds(lock);
    session.unlock(lock).await.map(|()| !is_free)
}

async fn northd(
    north: &mut Database,
    mut south: Option<&mut Database>,
    check: &mut Check<'_>,
) -> Result<(), Error> {
    // A relay does not know who holds the locks of the database behind it.
    if let Some(south) = &mut south
        && !south.session.is_relay()
        && !is_held(&mut south.session, NORTHD_LOCK).await?
    {
        let advice = "Start ovn-northd. If it runs, give it and [ovn] the same two databases.";
        check.fail("no ovn-northd is working on the Southbound database", advice);
        return Ok(());
    }
    let counter = |rows: &Replica, name| {
        rows.rows(NB_GLOBAL).next().map_or(0, |(_, row)| row.get(name).int())
    };
    let target = counter(&north.rows, "nb_cfg");
    let catch_up = async {
        while counter(&north.rows, "sb_cfg") < target {
            north.session.changed().await?;
            north.rows.extend(north.session.take_updates());
        }
        Ok::<_, Error>(())
    };
    match timeout(NORTHD_TIMEOUT, catch_up).await {
        Ok(outcome) => outcome.map(|()| check.pass("it has followed the last heartbeat")),
        Err(_) => {
            let message =
                format!("ovn-northd has not followed nb_cfg to {target} in {NORTHD_TIMEOUT:?}");
            check.fail(
                message,
                "It is stopped, overloaded, or reads another database: see its log.",
            );
            Ok(())
        }
    }
}

/// Checks OVN's rows against the store. Returns whether the restore guard stops the service.
async fn rows(config: &Config, mut check: Check<'_>) -> bool {
    let inspection = match Inspection::take(config).await {
        Ok(inspection) => inspection,
        Err(error) => {
            check.fail(ErrorChain(&error), "Try again.");
            return false;
        }
    };
    if let Some(guard_failure) = &inspection.guard_failure {
        let advice = "Until then the restore guard writes nothing, and the API answers 503.";
        check.fail(&guard_failure.reason, advice);
    }
    if let Some(keys) = summarize(inspection.snapshot.model.refused().map(|key| key.to_string())) {
        check.fail(format!("OVN refuses {keys}"), "`nucleon sync check` gives its reasons.");
    }
    check.pass("OVN may follow this store, and refuses nothing");
    inspection.guard_failure.is_some()
}

async fn lock(
    session: &mut Session,
    stored: Option<&StoreState>,
    check: &mut Check<'_>,
) -> Result<(), Error> {
    let store_lock = stored.map(|stored| store_lock(stored.snapshot.head.stamp.store));
    let mut is_taken = false;
    // The lock may be passing from one server to another, so it is checked a few times.
    for _ in 0..3 {
        if let Some(store_lock) = &store_lock
            && is_held(session, store_lock).await?
        {
            check.pass("a server of this store is writing to OVN");
            return Ok(());
        }
        is_taken = is_held(session, LOCK).await?;
        sleep(Duration::from_millis(200)).await;
    }
    match is_taken {
        true => check.fail(
            format!("another program holds {LOCK}"),
            "Stop neutron-server, or the nucleon of another store, on this OVN.",
        ),
        false => {
            check.warn("no server is writing to OVN", "Start `nucleon serve`, or read its log.")
        }
    }
    Ok(())
}
