//! The `nucleon agent` command, and the same command line for a program with extensions of its own.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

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
    let (stop, config) =
        (termination()?, config::agent::Agent::load(&config_file, &config_dir, &agent.names())?);
    config.log.init();
    tokio::select! {
        () = supervision::until(stop) => Ok(()),
        ended = agent.run(config) => ended.map_err(|error| error as _),
    }
}
