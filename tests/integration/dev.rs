//! `nucleon dev`, and the README's first screen.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::support::*;

/// A folder that looks like a built checkout. If we are root, its commands run as nobody.
struct Checkout(TempDir);

impl Checkout {
    fn new() -> Self {
        let checkout = Self(tempfile::Builder::new().prefix("my cloud").tempdir().unwrap());
        let (built, copy) =
            (env!("CARGO_BIN_EXE_nucleon"), checkout.0.path().join("target/debug/nucleon"));
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        if is_root() {
            // Another process makes the copy: a file that our threads have open cannot be run.
            output(Command::new("cp").arg(built).arg(&copy));
            output(Command::new("chown").args(["-R", "65534:65534"]).arg(checkout.0.path()));
        } else {
            symlink(built, copy).unwrap();
        }
        checkout
    }

    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command.args(["-ec", script]).current_dir(self.0.path()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.0.path());
        command.envs(std::env::vars().filter(|(name, _)| name.ends_with("_PKGDATADIR")));
        if is_root() {
            command.uid(65534).gid(65534);
        }
        command
    }

    fn start(&self) -> Process {
        let mut dev = Process::start(
            &mut self.shell("exec target/debug/nucleon dev --port 0"),
            &self.0.path().join("out"),
        );
        dev.await_log("network agent list");
        dev
    }

    /// How many processes are working in the cloud's folder.
    fn processes(&self) -> usize {
        let folders = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| entry.path().join("cwd").read_link().ok());
        folders.filter(|folder| folder.starts_with(self.0.path().join(".nucleon"))).count()
    }
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

#[test]
fn the_readmes_first_screen_works_without_root() {
    let readme =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("README.md")).unwrap();
    let mut blocks = readme.split("```").filter_map(|block| block.strip_prefix("sh\n"));
    let commands = blocks.find(|block| block.contains("dev plug")).unwrap();
    let checkout = Checkout::new();
    let mut dev = checkout.start();
    let printed = output(&mut checkout.shell(commands));
    for expected in
        ["web is ACTIVE", "| status    | ACTIVE", "ip_address='10.0.0.2'", "| dev-host |", ":-)"]
    {
        assert!(printed.contains(expected), "no '{expected}' in:\n{printed}");
    }
    let second = checkout.shell("target/debug/nucleon dev --port 0").output().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("already running"));
    assert_eq!(checkout.processes(), 6);
    assert!(dev.end(Signal::INT).success());
    assert_eq!(checkout.processes(), 0);

    let mut dev = checkout.start();
    let again = "target/debug/nucleon dev plug web; target/debug/nucleon dev unplug web
        OS_CLIENT_CONFIG_FILE=.nucleon/clouds.yaml openstack --os-cloud nucleon network list --project admin -f value -c Name";
    assert_eq!(output(&mut checkout.shell(again)), "web is ACTIVE\nweb is DOWN\nblue");
    dev.end(Signal::KILL);
    eventually("nothing is left running", || checkout.processes() == 0);
}

#[test]
fn the_examples_of_the_calls_beyond_neutron_print_what_the_manual_says() {
    let manual = fs::read_to_string(source("docs/api.md")).unwrap();
    let section = manual.split("\n## ").find(|it| it.starts_with("Beyond Neutron")).unwrap();
    let (commands, expected) = examples(section);
    for call in [
        "api batch",
        "api reachability",
        "Idempotency-Key",
        "dry_run=",
        "cascade=",
        "wait=",
        "watch?",
        "api topology",
    ] {
        assert!(commands.contains(call), "no example of {call}");
    }
    let checkout = Checkout::new();
    let dev = checkout.start();
    assert!(dev.log().contains("/ui/"));
    let printed = output(&mut checkout.shell(&format!("PATH=$PWD/target/debug:$PATH\n{commands}")));
    assert_prints(&printed, &expected);
}
