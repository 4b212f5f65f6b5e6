//! The command line.

mod agent;
mod backup;
mod client;
mod doctor;
mod explain;
mod gateway;
mod manual;
mod neutron;
mod ovirt;
mod policy;
mod purge;
mod reload;
mod serve;
mod supervision;
mod sync;
mod user;

use std::io::{IsTerminal, Write, stdin, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use tokio::runtime::Runtime;

use crate::agent::Agent;
use crate::config::{self, Config};
use crate::telemetry::{self, ErrorChain};
use crate::{dev, hook};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Loaded = std::result::Result<Config, config::Error>;

const DEFAULT_CONFIG_FILE: &str = "/etc/nucleon/nucleon.conf";
const DEFAULT_CONFIG_DIR: &str = "/etc/nucleon/conf.d";

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service
    Serve(ServerOptions),
    /// Run the host agent, beside ovn-controller
    Agent(agent::Arguments),
    /// Take over what another provider has written to OVN
    Import {
        #[command(flatten)]
        config: ConfigFiles,
        #[command(subcommand)]
        source: Source,
    },
    /// Hand the cloud back to the provider that it was adopted from
    Export {
        #[command(flatten)]
        config: ConfigFiles,
        #[command(subcommand)]
        target: Target,
    },
    /// Act as a VDSM hook
    Hook { point: hook::Point },
    /// Run a small cloud on loopback, with its own OVN and one simulated host
    Dev(Dev),
    /// Manage the accounts of the built-in identity service
    User {
        #[command(flatten)]
        config: ConfigFiles,
        #[command(subcommand)]
        command: user::Command,
    },
    /// Try the access rules of the site's policy files
    Policy {
        #[command(flatten)]
        options: ServerOptions,
        #[command(subcommand)]
        command: policy::Command,
    },
    /// Check all that the service depends on, and say what to do about each fault
    ///
    /// It changes nothing. The exit status is 0 if all is well, 1 with warnings, and 2 with failures.
    Doctor {
        #[command(flatten)]
        options: ServerOptions,
        /// Print the findings as JSON
        #[arg(long)]
        json: bool,
    },
    /// Say whether a port or an outside address can reach a port or an address, and what blocks it
    ///
    /// It logs in as the openstack client does, or uses OS_ENDPOINT and OS_TOKEN. The exit status is
    /// 0 if it is reachable, and 3 if not.
    Explain(explain::Arguments),
    /// Show where routers' gateways are, drain a gateway chassis, and rebalance
    ///
    /// It logs in as the openstack client does, and needs an administrator.
    Gateway(gateway::Arguments),
    /// Delete all that a project owns
    ///
    /// It logs in as the openstack client does, and needs an administrator. It first lists the
    /// resources, and asks. If another project depends on any of them, it deletes nothing.
    Purge(purge::Arguments),
    /// Compare OVN with the API, or get past the restore guard
    Sync {
        #[command(flatten)]
        options: ServerOptions,
        #[command(subcommand)]
        command: sync::Command,
    },
    /// Save the store as of one moment, while the service runs, and verify what was saved
    Backup {
        #[command(flatten)]
        options: ServerOptions,
        /// Where to write it, or - for standard output. An earlier backup there is replaced. It holds
        /// password hashes and a signing key
        file: PathBuf,
    },
    /// Put a backup in the configured database, which may be of any kind
    Restore {
        #[command(flatten)]
        options: ServerOptions,
        #[command(flatten)]
        arguments: backup::Arguments,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    #[command(hide = true)]
    Manual { folder: PathBuf },
}

#[derive(Subcommand)]
enum Source {
    /// Adopt a cloud from Neutron with ML2/OVN, which must be stopped
    ///
    /// Neutron's tables are only read, and an interrupted import can be run again. The exit status is
    /// 1 if something is in the way.
    Neutron(neutron::Import),
    /// Adopt the rows of ovirt-provider-ovn, as the first `serve --ovirt` would
    Ovirt {
        /// Report what would happen, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Subcommand)]
enum Target {
    /// Write the cloud as it is now into Neutron's database, and release its rows in OVN
    ///
    /// Neutron and nucleon must both be stopped. An interrupted export can be run again. The exit
    /// status is 1 if something is in the way.
    Neutron(neutron::Export),
    /// Leave the site as it is now in rows that ovirt-provider-ovn serves
    ///
    /// nucleon must be stopped, except for a dry run. The exit status is 1 if something is in the way.
    Ovirt {
        /// Report what is in the way, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Args, Clone)]
struct ServerOptions {
    #[command(flatten)]
    files: ConfigFiles,
    /// Stand in for ovirt-provider-ovn, with its files unless others are named
    #[arg(long, global = true)]
    ovirt: bool,
}

#[derive(Args, Clone)]
struct ConfigFiles {
    /// An INI file; repeat it for several, of which later ones win [default: /etc/nucleon/nucleon.conf, then /etc/nucleon/conf.d]
    #[arg(long, value_name = "FILE", global = true)]
    config_file: Vec<PathBuf>,
    /// A folder whose *.conf files are read last, in name order
    #[arg(long, value_name = "DIR", global = true)]
    config_dir: Vec<PathBuf>,
}

#[derive(Args)]
struct Dev {
    /// Where its state, logs and credentials are kept
    #[arg(long, default_value = ".nucleon", global = true)]
    dir: PathBuf,
    /// The API's port; 0 takes any free one
    #[arg(long, default_value_t = 9696)]
    port: u16,
    /// Further options, read after those that it writes to DIR/nucleon.conf
    #[arg(long, value_name = "FILE")]
    config_file: Vec<PathBuf>,
    /// Run OVN and the host alone, for a `nucleon serve --config-file DIR/nucleon.conf` of your own
    #[arg(long)]
    ovn_only: bool,
    #[command(subcommand)]
    command: Option<DevCommand>,
}

#[derive(Subcommand)]
enum DevCommand {
    /// Bind a port to the simulated host and plug it in, as Nova would
    Plug {
        /// The port's name or id
        port: String,
    },
    /// Take a port's interface off the simulated host
    Unplug {
        /// The port's name or id
        port: String,
    },
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    execute(run(Cli::parse().command))
}

fn execute(command: impl Future<Output = Result<ExitCode>>) -> ExitCode {
    // Even on one core there are two threads, so that a long commit cannot delay the worker's
    // heartbeats.
    let threads = std::thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 16));
    let outcome = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .enable_all()
        .build()
        .map_err(Into::into)
        .and_then(|runtime| {
            let outcome = runtime.block_on(command);
            shut_down(runtime);
            outcome
        });
    match outcome {
        Ok(status) => status,
        Err(error) => {
            _ = writeln!(std::io::stderr(), "nucleon: {}", ErrorChain(&*error));
            ExitCode::FAILURE
        }
    }
}

/// Cancels the tasks that outlive a command. sqlx panics if the runtime stops while it sets up TLS
/// for a connection. The runtime catches that panic and nothing is lost, so it is not printed.
fn shut_down(runtime: Runtime) {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|text| text.contains("JoinError::Cancelled")) {
            print(panic);
        }
    }));
    drop(runtime);
}

async fn run(command: Command) -> Result<ExitCode> {
    match command {
        // These two commands set up logging from their configuration.
        Command::Serve(_) | Command::Agent(_) => {}
        // The doctor's findings say all that the log would.
        Command::Doctor { .. } => telemetry::init("off"),
        _ => telemetry::init("warn"),
    }
    match command {
        Command::Serve(options) => serve::run(options).await?,
        Command::Doctor { options, json } => return doctor::run(options.load(), json).await,
        Command::Policy { options, command } => return policy::run(&options.load()?, command),
        Command::Explain(arguments) => return explain::run(arguments).await,
        Command::Gateway(arguments) => gateway::run(arguments).await?,
        Command::Purge(arguments) => purge::run(arguments).await?,
        Command::Sync { options, command } => return sync::run(&options.load()?, command).await,
        Command::Backup { options, file } => backup::create(&options.load()?, &file).await?,
        Command::Restore { options, arguments } => backup::restore(options, arguments).await?,
        Command::Completions { shell } => manual::completions(shell)?,
        Command::Manual { folder } => manual::pages(&folder)?,
        Command::Import { config, source: Source::Ovirt { dry_run } } => {
            ovirt::import(config.load_ovirt()?, dry_run).await?
        }
        Command::Import { config, source: Source::Neutron(arguments) } => {
            return neutron::import(&config.load()?, arguments).await;
        }
        Command::Export { config, target: Target::Neutron(arguments) } => {
            return neutron::export(&config.load()?, arguments).await;
        }
        Command::Export { config, target: Target::Ovirt { dry_run } } => {
            return ovirt::export(config.load_ovirt()?, dry_run).await;
        }
        Command::Agent(arguments) => agent::run(Agent::new(), arguments).await?,
        Command::Hook { point } => hook::run(point).await?,
        Command::User { config, command } => user::run(&config.load()?, command).await?,
        Command::Dev(Dev { dir, port, config_file, ovn_only, command }) => match command {
            None => dev::run(&dir, port, config_file, ovn_only).await?,
            Some(DevCommand::Plug { port }) => dev::plug(&dir, &port).await?,
            Some(DevCommand::Unplug { port }) => dev::unplug(&dir, &port).await?,
        },
    }
    Ok(ExitCode::SUCCESS)
}

/// Fails unless someone at a terminal reads `warning` and types yes.
fn confirm(warning: &str) -> Result {
    let mut answer = String::new();
    if stdin().is_terminal() {
        write!(stdout(), "{warning} Type yes to go on: ")?;
        stdout().flush()?;
        stdin().read_line(&mut answer)?;
    }
    match answer.trim().eq_ignore_ascii_case("yes") {
        true => Ok(()),
        false => Err("nothing has changed; --yes goes ahead without asking".into()),
    }
}

impl ServerOptions {
    fn load(self) -> Loaded {
        if self.ovirt { self.files.load_ovirt() } else { self.files.load() }
    }
}

impl ConfigFiles {
    fn load(mut self) -> Loaded {
        if self.config_file.is_empty() && self.config_dir.is_empty() {
            self.config_file.push(DEFAULT_CONFIG_FILE.into());
            self.config_dir
                .extend(Some(PathBuf::from(DEFAULT_CONFIG_DIR)).filter(|it| it.exists()));
        }
        Config::load(&self.config_file, &self.config_dir)
    }

    /// Loads ovirt-provider-ovn's files unless others are named. That provider's main file is
    /// removed with its package, while its folder stays.
    fn load_ovirt(mut self) -> Loaded {
        if self.config_file.is_empty() && self.config_dir.is_empty() {
            self.config_file
                .extend(Some(PathBuf::from(config::ovirt::MAIN_FILE)).filter(|file| file.exists()));
            self.config_dir.extend(
                Some(PathBuf::from(config::ovirt::FOLDER))
                    .filter(|folder| folder.exists() || self.config_file.is_empty()),
            );
        }
        Config::load_ovirt(&self.config_file, &self.config_dir)
    }
}

#[test]
fn the_definition_of_the_command_line_is_sound() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
