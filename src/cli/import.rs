//! `nucleon import ovirt`.

use std::io::{Write, stdout};
use std::time::Duration;

use tokio::time::timeout;

use super::Result;
use crate::config::Config;
use crate::model::Model;
use crate::store::{ServerLock, Store};
use crate::worker::{Worker, dry_run_adoption};

const ADOPTION_TIMEOUT: Duration = Duration::from_secs(120);

pub async fn run(config: Config, is_dry_run: bool) -> Result {
    let site = config.ovirt.clone().ok_or("auth_strategy is not ovirt")?;
    // The dry run fails on anything that would stop the adoption, before a store is created.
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
