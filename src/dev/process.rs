//! Runs OVN's and Open vSwitch's programs inside a dev folder.

use std::env;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rustix::process::{Signal, set_parent_process_death_signal};
use tokio::process::{Child, Command};

use super::Error;
use super::folder::{Folder, file_error};

/// The folders that hold the daemons, which are not on an ordinary user's PATH.
const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/sbin", "/usr/sbin", "/sbin"];

pub struct Daemon {
    pub log: PathBuf,
    pub child: Child,
}

/// Runs a program to its end, and returns what it printed.
pub async fn run(
    folder: &Folder,
    program: &str,
    args: &[impl AsRef<OsStr>],
) -> Result<String, Error> {
    let output = command(folder, program)?.args(args).output().await?;
    if !output.status.success() {
        return Err(Error::Other(format!(
            "{program} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Starts a program whose output goes to `log/NAME.log`.
pub fn spawn(folder: &Folder, name: &str, program: &str, args: &[&str]) -> Result<Daemon, Error> {
    let log = folder.path(&format!("log/{name}.log"));
    let file = File::create(&log).map_err(file_error(&log))?;
    let mut command = command(folder, program)?;
    command
        .args(args)
        .args(["-vconsole:info", "-vsyslog:off"])
        .stdout(file.try_clone()?)
        .stderr(file);
    Ok(Daemon { log, child: command.spawn()? })
}

/// Prepares a command whose sockets are named relative to `run/`, so that the machine's own OVN is
/// never touched.
fn command(folder: &Folder, program: &str) -> Result<Command, Error> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&path).chain(SYSTEM_FOLDERS.map(PathBuf::from));
    let found =
        candidates.find_map(|dir| Some(dir.join(program)).filter(|file| Path::is_file(file)));
    let mut command = Command::new(found.ok_or_else(|| Error::NotInstalled(program.into()))?);
    let run = folder.path("run");
    for family in ["OVS", "OVN"] {
        command.envs(
            ["RUNDIR", "SYSCONFDIR", "DBDIR", "LOGDIR"]
                .map(|name| (format!("{family}_{name}"), &run)),
        );
    }
    // In a process group of its own, the child does not get the terminal's Ctrl-C before the server
    // has stopped.
    command.current_dir(run).stdin(Stdio::null()).process_group(0).kill_on_drop(true);
    // The child also ends if this process is killed outright. The signal comes when the spawning
    // *thread* ends, so this must run on the main thread.
    #[expect(unsafe_code)]
    // SAFETY: the closure makes one system call, which neither allocates nor takes a lock.
    unsafe {
        command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?));
    }
    Ok(command)
}
