//! Checks the database and the store in it.

use super::Check;
use crate::config::{AuthStrategy, Config, Database};
use crate::kinds::{Network, Port, User};
use crate::store::{Backlog, Error, ReadOnlyStore, Snapshot, connection_advice};
use crate::telemetry::ErrorChain;

pub struct StoreState {
    pub snapshot: Snapshot,
    pub backlog: Backlog,
}

pub async fn examine(config: &Config, mut check: Check<'_>) -> Option<StoreState> {
    for warning in config.database.warnings() {
        check.warn(warning, "Remove what nucleon does not use, once Neutron no longer needs it.");
    }
    // A database that cannot be reached is reported below.
    for risk in ReadOnlyStore::risks(&config.database).await.unwrap_or_default() {
        check.warn(risk.problem, risk.advice);
    }
    let read = async {
        let Some(mut store) = ReadOnlyStore::open(&config.database).await? else { return Ok(None) };
        store.check_integrity().await?;
        Ok(Some(StoreState { snapshot: store.snapshot().await?, backlog: store.backlog().await? }))
    };
    match read.await {
        Ok(Some(stored)) => {
            if let Err(error) = ReadOnlyStore::check_writable(&config.database).await {
                check.fail(
                    format!("it takes no writes: {}", ErrorChain(&error)),
                    "Make room on the database's disk, and see that the database is not read-only.",
                );
            }
            describe(config, &stored.snapshot, check);
            return Some(stored);
        }
        Ok(None) => check.warn(
            "the database has no store yet",
            "`nucleon serve` makes one. If there should be one, see [database] connection.",
        ),
        Err(error @ Error::Older(_)) => check.warn(error, "Take a backup first."),
        Err(error) => check.error(&error, advice(&error, &config.database)),
    }
    None
}

fn describe(config: &Config, Snapshot { model, head, .. }: &Snapshot, mut check: Check<'_>) {
    if config.auth_strategy == AuthStrategy::Builtin && model.total(User::KIND) == 0 {
        let advice = "Run `nucleon user add admin --role admin`, or set [DEFAULT] auth_strategy.";
        check.warn("nobody can log in: the built-in identity service has no user", advice);
    }
    if config.ovirt.is_none() && model.adopted_site().is_some() {
        check.fail("the store is an oVirt site's", "Give --ovirt, here and to `nucleon serve`.");
    }
    let [networks, ports] = [Network::KIND, Port::KIND].map(|kind| model.total(kind));
    check.pass(format!("{networks} networks and {ports} ports, at commit {}", head.stamp.sequence));
}

fn advice(error: &Error, database: &Database) -> &'static str {
    let cause = match error {
        Error::Open(_, cause) => cause.downcast_ref().unwrap_or(error),
        _ => error,
    };
    match cause {
        Error::Foreign(_) => "nucleon leaves that database untouched. Create an empty one.",
        Error::Unadopted => "nucleon has left Neutron's tables untouched.",
        Error::OldServer { .. } => "Upgrade the database server.",
        Error::Newer(_) | Error::UnknownKind(_) => {
            "Upgrade nucleon, or restore a backup from before the upgrade."
        }
        Error::DiskFull => "Make room there.",
        Error::Damaged(_) => "No server will open it. Restore the latest backup.",
        _ => connection_advice(database),
    }
}
