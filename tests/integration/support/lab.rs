//! A cloud whose hosts and guests are network namespaces, so that real packets flow. Nothing in
//! it has a way to the machine's own network.

use std::collections::BTreeMap;
use std::io::{Write, stderr};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Cloud, Process, eventually, id, items, output, text};

pub struct Lab {
    // First, so that the server stops before its OVN does.
    cloud: Cloud,
    hosts: Hosts,
}

/// The folder of a lab, which is taken down with it.
pub struct Hosts(pub TempDir);

impl Lab {
    /// Whether we may make network namespaces and mounts. If not, it says that the test is skipped.
    pub fn is_possible() -> bool {
        may_run(rustix::process::geteuid().is_root(), std::env::var_os("NUCLEON_NO_SKIP").is_none())
    }

    /// Each host is `NAME` or `NAME --gateway`.
    pub fn start(hosts: &[&str], options: &str) -> Option<Self> {
        if !Self::is_possible() {
            return None;
        }
        let mut lab = Self::stopped(None, hosts, options);
        lab.start_server();
        eventually("every host has an agent", || {
            items(&lab.list("agent", "alive=true")).len() == hosts.len()
        });
        Some(lab)
    }

    /// OVN runs, perhaps on a copy of a Northbound database. With no hosts it needs no root.
    pub fn stopped(northbound: Option<&Path>, hosts: &[&str], options: &str) -> Self {
        let lab = Hosts(TempDir::new().unwrap());
        output(
            lab.command("central")
                .args(northbound.iter().flat_map(|file| [Path::new("--nb-file"), file])),
        );
        for host in hosts {
            output(&mut lab.command(&format!("chassis {host}")));
        }
        Self {
            cloud: Cloud::over(lab.0.path().into(), None, TempDir::new().unwrap(), options),
            hosts: lab,
        }
    }

    /// Starts a command in a guest.
    pub fn spawn(&self, guest: &str, line: &str, log: &str) -> Process {
        Process::start(&mut self.hosts.command(&format!("exec {guest} {line}")), &self.path(log))
    }

    pub fn spawn_python(&self, place: &str, program: &str, log: &str) -> Process {
        let mut command = self.hosts.command(&format!("exec {place} python3 -c"));
        Process::start(command.arg(program), &self.path(log))
    }

    /// What a host's ovn-controller has logged.
    pub fn host_log(&self, host: &str) -> String {
        std::fs::read_to_string(self.hosts.0.path().join(format!("log/{host}.log"))).unwrap()
    }

    /// Runs a command of `ovn-lab.sh`, which must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        output(&mut self.hosts.command(line))
    }

    /// The folder that `ovn-lab.sh` takes as its second argument.
    pub fn folder(&self) -> &Path {
        self.hosts.0.path()
    }

    pub fn succeeds(&self, line: &str) -> bool {
        self.hosts.command(line).output().unwrap().status.success()
    }

    /// Plugs a guest into a port on its host, and returns the IPv4 lease that it gets.
    #[track_caller]
    pub fn boot(&self, guest: &str, port: &Value) -> BTreeMap<String, String> {
        let (host, mac) = (text(&port["binding:host_id"]), text(&port["mac_address"]));
        self.run(&format!("plug {host} {} {mac} {guest}", id(port)));
        self.await_status(port, "ACTIVE");
        self.lease(guest, "")
    }

    #[track_caller]
    pub fn lease(&self, guest: &str, family: &str) -> BTreeMap<String, String> {
        let lease = self.run(&format!("dhcp {guest} {family}"));
        lease
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(name, value)| (name.into(), value.into()))
            .collect()
    }

    /// `target` may have `ping`'s options before it.
    pub fn pings(&self, guest: &str, target: &str) -> bool {
        self.succeeds(&format!("exec {guest} ping -n -c 1 -W 1 {target}"))
    }

    /// Waits until every host has applied what is in the Northbound database.
    pub fn settle(&self) {
        self.nbctl("--wait=hv sync");
    }

    /// Python, in a guest or outside. It must succeed.
    #[track_caller]
    pub fn python(&self, place: &str, program: &str) -> String {
        output(self.hosts.command(&format!("exec {place} python3 -c")).arg(program))
    }

    /// The address from which a TCP connection seems to come, if it gets through.
    pub fn connect(&self, from: &str, to: &str, address: &str, port: u16) -> Option<String> {
        self.connect_through(from, to, address, port, port)
    }

    /// The same, where the server listens on another port than the client asks for.
    pub fn connect_through(
        &self,
        from: &str,
        to: &str,
        address: &str,
        port: u16,
        served: u16,
    ) -> Option<String> {
        let serve = format!(
            "import socket; s = socket.create_server(('::', {served}), family=socket.AF_INET6, dualstack_ipv6=True)\n\
             s.settimeout(60); print('ready', flush=True); c, peer = s.accept(); c.send(peer[0].encode())"
        );
        let mut server = self.spawn_python(to, &serve, "tcp.log");
        server.await_log("ready");
        let ask = format!(
            "import socket; print(socket.create_connection(('{address}', {port}), 2).recv(99).decode())"
        );
        let asked =
            self.hosts.command(&format!("exec {from} python3 -c")).arg(ask).output().unwrap();
        asked
            .status
            .success()
            .then(|| String::from_utf8_lossy(&asked.stdout).trim().replace("::ffff:", ""))
    }

    #[track_caller]
    pub fn await_connect(&self, from: &str, to: &str, address: &str, port: u16) -> String {
        let mut seen = None;
        eventually(&format!("{from} connects to {address}"), || {
            seen = self.connect(from, to, address, port);
            seen.is_some()
        });
        seen.unwrap()
    }

    #[track_caller]
    pub fn await_ping(&self, guest: &str, target: &str) {
        eventually(&format!("{guest} reaches {target}"), || self.pings(guest, target));
    }
}

fn may_run(is_root: bool, may_skip: bool) -> bool {
    if !is_root {
        assert!(may_skip, "this test needs root, and NUCLEON_NO_SKIP is set");
        // Past the test harness, which hides what a passing test prints.
        let test = std::thread::current();
        _ = writeln!(stderr(), "SKIPPED {}: it needs root", test.name().unwrap());
    }
    is_root
}

#[test]
#[should_panic = "NUCLEON_NO_SKIP"]
fn a_test_that_may_not_be_skipped_fails_without_root() {
    may_run(false, false);
}

impl Hosts {
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command =
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/ovn-lab.sh"));
        command.args(words.next()).arg(self.0.path()).args(words);
        command
    }
}

impl Drop for Hosts {
    fn drop(&mut self) {
        _ = self.command("down").output();
    }
}

impl Deref for Lab {
    type Target = Cloud;

    fn deref(&self) -> &Cloud {
        &self.cloud
    }
}

impl DerefMut for Lab {
    fn deref_mut(&mut self) -> &mut Cloud {
        &mut self.cloud
    }
}
