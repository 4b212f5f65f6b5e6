//! The `nucleon agent` command, and the same command line for a program with extensions of its own.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::reload::{Hangups, Settings};
use super::{Result, execute, supervision};
use crate::agent::Agent;
use crate::api::termination;
use crate::config;

const DEFAULT_CONFIG_FILE: &str = "/etc/nucleon/agent.conf";

/// The host agent
#[derive(Parser)]
pub struct Arguments {
    /// An INI file; repeat it for several, of which later ones win [default: /etc/nucleon/agent.conf]
    #[arg(long, value_name = "FILE")]
    config_file: Vec<PathBuf>,
    /// A folder whose *.conf files are read last, in name order
    #[arg(long, value_name = "DIR")]
    config_dir: Vec<PathBuf>,
}

impl Agent {
    /// Runs the agent as `nucleon agent` does, with the process's arguments, until a signal stops
    /// it.
    pub fn main(self) -> ExitCode {
        let arguments = Arguments::parse();
        execute(async { run(self, arguments).await.map(|()| ExitCode::SUCCESS) })
    }
}

pub async fn run(agent: Agent, Arguments { mut config_file, config_dir }: Arguments) -> Result {
    if config_file.is_empty() && config_dir.is_empty() {
        config_file.push(DEFAULT_CONFIG_FILE.into());
    }
    let names = agent.names();
    let load = || config::agent::Agent::load(&config_file, &config_dir, &names);
    let (stop, hangups, config) = (termination()?, Hangups::new()?, load()?);
    config.log.init();
    let mut settings = Settings::new(&config.log, &config.review);
    let reload = || settings.apply(load().as_ref().map(|new| (&new.log, &new.review)));
    tokio::select! {
        () = supervision::until(stop) => Ok(()),
        never = hangups.for_each(reload) => match never {},
        ended = agent.run(config) => ended.map_err(|error| error as _),
    }
}
