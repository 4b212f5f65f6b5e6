//! `nucleon dev`: a whole small cloud on loopback, with no root.
//!
//! OVN is real. The cloud's single host runs Open vSwitch on the dummy datapath, so ports come up
//! as on a hypervisor and no packet leaves the process.

mod folder;
mod ovn;
mod plug;
mod process;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;

use tokio::signal::unix::{self, SignalKind};

use crate::api::{self, Server, termination};
use crate::auth::password;
use crate::config::{self, Config};
use crate::kinds::user::accounts;
use crate::model::Fork;
use crate::policy::Role;
use crate::rest;
use crate::store::{self, Store};
use crate::types::Secret;
use folder::Folder;
use ovn::Ovn;
pub use plug::{plug, unplug};

/// The name of the administrator, and of their project.
const ADMIN: &str = "admin";
const HOST: &str = "dev-host";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not installed; `make run` installs OVN and Open vSwitch")]
    NotInstalled(String),
    #[error("cannot use {}", .0.display())]
    File(PathBuf, #[source] io::Error),
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Config(#[from] config::Error),
    #[error(transparent)]
    Server(#[from] api::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Account(#[from] rest::Error),
    #[error(transparent)]
    Password(#[from] password::InvalidLength),
    #[error("cannot reach the API; is `nucleon dev` running?")]
    Api(#[from] reqwest::Error),
}

/// Runs until a signal comes or one of OVN's processes ends.
pub async fn run(
    dir: &Path,
    port: u16,
    extra_config: Vec<PathBuf>,
    ovn_only: bool,
) -> Result<(), Error> {
    // SIGHUP means that the terminal has closed, and OVN's daemons must not outlive it.
    let (terminated, mut hangup) = (termination()?, unix::signal(SignalKind::hangup())?);
    let mut signal = pin!(async {
        tokio::select! {
            () = terminated => {}
            _ = hangup.recv() => {}
        }
    });
    let folder = Folder::create(dir)?;
    let _lock = folder.lock()?;
    let files: Vec<_> = [folder.write_config(port)?].into_iter().chain(extra_config).collect();
    let config = Config::load(&files, &[])?;

    let mut ovn = Ovn::new(&folder);
    let outcome = async {
        tokio::select! {
            started = ovn.start() => started?,
            () = &mut signal => return Ok(()),
        }
        let stop = async {
            tokio::select! {
                () = signal => Ok(()),
                error = ovn.first_exit() => Err(error),
            }
        };
        if ovn_only {
            writeln!(
                io::stdout(),
                "OVN is ready. Next: nucleon serve --config-file {}",
                files[0].display()
            )?;
            return stop.await;
        }
        let server = Server::start(config).await?;
        let (url, password) = (server.url.clone(), folder.password());
        ensure_admin(server.store(), &password).await?;
        folder.write_credentials(&url, &password)?;
        print_instructions(&url, dir)?;
        server.run(stop).await
    };
    let outcome = outcome.await;
    ovn.stop().await;
    outcome
}

/// Makes the administrator's account match the credentials that are written to the folder.
async fn ensure_admin(store: &Store, password: &Secret) -> Result<(), Error> {
    let stored =
        accounts::user(&store.snapshot().model, ADMIN).ok().map(|user| user.password_hash.clone());
    let exists = stored.is_some();
    let is_current = exists && password::matches(password.clone(), stored).await;
    let new_hash = (!is_current).then(|| password::hash(password)).transpose()?;
    let change = move |fork: &mut Fork| {
        match new_hash {
            Some(hash) if exists => accounts::set_password(fork, ADMIN, hash)?,
            Some(hash) => accounts::add_user(fork, ADMIN, hash)?,
            None => {}
        }
        accounts::grant(fork, ADMIN, ADMIN, &[Role::Admin, Role::Service])
    };
    store.write(None, change).await??;
    Ok(())
}

fn print_instructions(url: &str, dir: &Path) -> io::Result<()> {
    let program = std::env::args_os().next().unwrap_or_default();
    let (program, openrc) =
        (folder::shell_quote(Path::new(&program)), folder::shell_quote(&dir.join("openrc")));
    let option = match dir == Path::new(".nucleon") {
        true => String::new(),
        false => format!(" --dir {}", folder::shell_quote(dir)),
    };
    writeln!(
        io::stdout(),
        "nucleon is ready at {url}, and its API reference at {url}/docs/
The topology page is at {url}/ui/ (user {ADMIN}; the password is in {openrc})
Ctrl-C stops it. In another terminal, try:

  source {openrc}
  openstack network create blue
  openstack subnet create blue-v4 --network blue --subnet-range 10.0.0.0/24
  openstack port create web --network blue
  {program} dev{option} plug web
  openstack port show web -c status -c fixed_ips
  openstack network agent list"
    )
}
