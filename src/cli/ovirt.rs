//! `nucleon import ovirt` and `nucleon export ovirt`.

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::Duration;

use tokio::time::timeout;

use super::Result;
use crate::adopt::ovirt;
use crate::adopt::ovirt::export::Outcome;
use crate::config::Config;
use crate::model::Model;
use crate::net;
use crate::store::{ServerLock, Store};
use crate::worker::{Worker, dry_run_adoption};

const ADOPTION_TIMEOUT: Duration = Duration::from_secs(120);

pub async fn import(config: Config, is_dry_run: bool) -> Result {
    let site = config.ovirt.clone().ok_or("auth_strategy is not ovirt")?;
    // The dry run fails on anything that would stop the adoption or the server, before a store is
    // created.
    config.tls().try_for_each(|files| net::check(files).map(drop))?;
    let report = dry_run_adoption(&config, &site).await?;
    if is_dry_run {
        return Ok(writeln!(stdout(), "{report}\nThis was a dry run: nothing has changed.")?);
    }
    let _lock = ServerLock::acquire(&config.database)?;
    let store = Store::open(&config.database).await?;
    let _worker = Worker::start(store.clone(), config.into()).await?;
    store.current().await?;
    let adopted = timeout(ADOPTION_TIMEOUT, store.wait_until(Model::is_adopted)).await;
    adopted.map_err(|_| "the adoption has not finished; it is safe to try again")?;
    store.current().await?;
    store.close().await;
    let report = store
        .snapshot()
        .model
        .adopted_site()
        .map(|adopted_site| adopted_site.report.clone())
        .unwrap_or_default();
    let folder = site.backup_folder.display();
    Ok(writeln!(
        stdout(),
        "{report}\nAdopted. The Northbound database as it was is saved in {folder}."
    )?)
}

pub async fn export(config: Config, is_dry_run: bool) -> Result<ExitCode> {
    config.ovirt.as_ref().ok_or("auth_strategy is not ovirt")?;
    let _lock = (!is_dry_run).then(|| ServerLock::acquire(&config.database)).transpose()?;
    let outcome = ovirt::export::export(&config, is_dry_run).await?;
    let text = match &outcome {
        Outcome::AlreadyDone => "OVN holds no row of nucleon's: there is nothing to do.".into(),
        Outcome::Released(rows) if is_dry_run => {
            format!("{rows} rows can be handed back. This was a dry run: nothing has changed.")
        }
        Outcome::Released(rows) => format!("{rows} rows are now ovirt-provider-ovn's."),
        Outcome::Stopped(reasons) => {
            format!("Nothing has changed, because of these:\n  {}", reasons.join("\n  "))
        }
    };
    writeln!(stdout(), "{text}")?;
    Ok(if matches!(outcome, Outcome::Stopped(_)) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
