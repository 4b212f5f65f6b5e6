//! Child processes that end with the test.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::eventually;

pub fn nucleon() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nucleon"));
    command.env_remove("NUCLEON_LOG").env("NO_PROXY", "127.0.0.1");
    // No test needs the system's authorities, and loading them is most of the cost of a start.
    command.env("SSL_CERT_FILE", "/dev/null");
    command
}

/// Runs a command that must succeed, and returns what it printed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout.trim().into()
}

/// Runs a command to its end: the exit status, and all that it printed.
pub fn outcome(command: &mut Command) -> (i32, String) {
    let done = command.output().unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into(),
    )
}

pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    pub fn start(command: &mut Command, log: &Path) -> Self {
        let file = File::create(log).unwrap();
        let child =
            command.stdin(Stdio::null()).stdout(file.try_clone().unwrap()).stderr(file).spawn();
        Self { child: child.unwrap(), log: log.into() }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into()
    }

    /// Waits for `marker` in the log, and returns the rest of its line.
    #[track_caller]
    pub fn await_log(&mut self, marker: &str) -> String {
        let mut found = None;
        eventually(&format!("the log says '{marker}'"), || {
            let status = self.child.try_wait().unwrap();
            found = self
                .log()
                .split_once(marker)
                .and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            assert!(found.is_some() || status.is_none(), "it ended with {status:?}");
            found.is_some()
        });
        found.unwrap()
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Sends a signal, unless it has ended, and waits for its end.
    pub fn end(&mut self, signal: Signal) -> ExitStatus {
        if !self.has_ended() {
            self.signal(signal);
            self.signal(Signal::CONT);
        }
        self.child.wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(Signal::TERM);
        let log = self.log();
        if std::thread::panicking() {
            let lines: Vec<_> = log.lines().collect();
            eprintln!(
                "--- {}\n{}",
                self.log.display(),
                lines[lines.len().saturating_sub(40)..].join("\n")
            );
        } else {
            assert!(!log.contains("panicked"), "{log}");
        }
    }
}
