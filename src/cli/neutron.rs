//! `nucleon import neutron` and `nucleon export neutron`.

use std::io::{Write, stderr, stdout};
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use super::Result;
use crate::adopt::neutron::{self, Report, Request};
use crate::config::{Config, Database};
use crate::store::NeutronDatabase;

#[derive(Args)]
pub struct Import {
    /// Neutron's database, if it is not [database] connection
    #[arg(long, value_name = "URL")]
    from: Option<String>,
    /// A kind of resource or an option that may be left behind, as the report names it; repeat it for several
    #[arg(long, value_name = "NAME")]
    accept: Vec<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
pub struct Export {
    /// Neutron's database, if it is not [database] connection
    #[arg(long, value_name = "URL")]
    to: Option<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
struct Output {
    /// Report what would happen, and change nothing. The cloud may be in service meanwhile
    #[arg(long)]
    dry_run: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub async fn import(config: &Config, Import { from, accept, output }: Import) -> Result<ExitCode> {
    let (neutron, progress) = (&database(config, "--from", from)?, &progress());
    let report = neutron::import(
        &Request { config, neutron, is_dry_run: output.dry_run, progress },
        &accept,
    )
    .await?;
    output.print(&report, "The cloud is adopted. Start `nucleon serve` with the same files.")
}

pub async fn export(config: &Config, Export { to, output }: Export) -> Result<ExitCode> {
    let (neutron, progress) = (&database(config, "--to", to)?, &progress());
    let report =
        neutron::export(&Request { config, neutron, is_dry_run: output.dry_run, progress }).await?;
    output.print(&report, "The cloud is Neutron's again. Start Neutron.")
}

/// Neutron's database. clap does not parse the URL, because its errors would print the password.
fn database(config: &Config, flag: &str, url: Option<String>) -> Result<Database> {
    match url.map_or_else(|| Ok(config.database.clone()), |url| url.parse()) {
        Ok(database) if NeutronDatabase::can_be(&database) => Ok(database),
        Ok(_) => {
            Err(format!("Neutron's database must be MariaDB or MySQL; give its URL with {flag}")
                .into())
        }
        Err(problem) => Err(format!("{flag}: {problem}").into()),
    }
}

/// Prints each step on standard error, with the seconds since the first.
fn progress() -> impl Fn(&str) {
    let start = Instant::now();
    move |step| _ = writeln!(stderr(), "{:6.1} s  {step}", start.elapsed().as_secs_f64())
}

impl Output {
    fn print(&self, report: &Report, when_done: &str) -> Result<ExitCode> {
        let verdict = match (report.is_stopped(), self.dry_run) {
            (true, true) => "This was a dry run. The real one would stop.",
            (true, false) => "Nothing has changed.",
            (false, _) if report.was_done => {
                "An earlier run has done this already. Nothing has changed."
            }
            (false, true) => "This was a dry run. Nothing is in the way of the real one.",
            (false, false) => when_done,
        };
        match self.json {
            true => writeln!(stdout(), "{}", serde_json::to_string_pretty(report)?)?,
            false => writeln!(stdout(), "{report}{verdict}")?,
        }
        Ok(if report.is_stopped() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
