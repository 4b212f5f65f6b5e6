//! `nucleon sync`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Write, stdout};
use std::process::ExitCode;

use clap::Subcommand;
use serde_json::json;

use super::{Result, confirm};
use crate::config::Config;
use crate::ovn::drift::{Correction, Drift};
use crate::worker::inspection::Inspection;

#[derive(Subcommand)]
pub enum Command {
    /// Show how OVN differs from the API, and what it has refused
    ///
    /// It changes nothing. The exit status is 0 if OVN is as it should be, and otherwise 1.
    Check {
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Make OVN follow this store though it was written from another, or from a later state
    ///
    /// It first shows what would be removed from OVN, and asks.
    Force {
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
}

pub async fn run(config: &Config, command: Command) -> Result<ExitCode> {
    let inspection = Inspection::take(config).await?;
    match command {
        Command::Check { json } => check(config, &inspection, json).await,
        Command::Force { yes } => force(config, &inspection, yes).await.map(|()| ExitCode::SUCCESS),
    }
}

async fn check(config: &Config, inspection: &Inspection, as_json: bool) -> Result<ExitCode> {
    let (model, differences) =
        (&inspection.snapshot.model, inspection.persistent_drift(config).await?);
    let set_aside = model.refused().filter_map(|key| Some((key.to_string(), model.refusal(key)?)));
    let set_aside = BTreeMap::from_iter(set_aside);
    let guard = inspection.guard_failure.as_ref().map(|guard_failure| &guard_failure.reason);
    let mut out = stdout();
    if as_json {
        let all = json!({"differences": differences, "set_aside": set_aside, "guard": guard});
        writeln!(out, "{all:#}")?;
    } else {
        list(&differences)?;
        set_aside.iter().try_for_each(|(key, why)| writeln!(out, "Set aside: {key}: {why:?}"))?;
        guard
            .iter()
            .try_for_each(|why| writeln!(out, "The restore guard stops the service: {why}."))?;
    }
    let is_in_sync = differences.is_empty() && set_aside.is_empty() && guard.is_none();
    Ok(if is_in_sync { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn force(config: &Config, inspection: &Inspection, is_confirmed: bool) -> Result {
    let Some(guard_failure) = &inspection.guard_failure else {
        return Ok(writeln!(
            stdout(),
            "The restore guard has no objection: there is nothing to force."
        )?);
    };
    if !guard_failure.can_be_forced {
        return Err(format!("this cannot be forced: {}", guard_failure.reason).into());
    }
    list(&inspection.differences(config))?;
    if !is_confirmed {
        confirm("Guests on removed ports lose their network.")?;
    }
    inspection.force(config).await?;
    Ok(writeln!(
        stdout(),
        "OVN now belongs to this store. A running server makes these changes at once."
    )?)
}

fn list(differences: &BTreeSet<Drift>) -> Result {
    let mut out = stdout().lock();
    differences.iter().try_for_each(|difference| writeln!(out, "{difference}"))?;
    let count = |remedy| differences.iter().filter(|it| it.remedy == remedy).count();
    match [Correction::Remove, Correction::Change, Correction::Add].map(count) {
        [0, 0, 0] => writeln!(out, "OVN has the rows that the API asks for.")?,
        [remove, change, add] => {
            writeln!(out, "Rows in OVN: {remove} to remove, {change} to change, {add} to add.")?;
        }
    }
    Ok(())
}
