//! A private OVN: both databases, northd, and one host.

use std::future::poll_fn;
use std::path::Path;
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::folder::Folder;
use super::process::{self, Daemon};
use super::{Error, HOST};

const START_DEADLINE: Duration = Duration::from_secs(60);
const CHASSIS: &str = "5f1d3c5e-7c0b-4e0a-9d55-0e6f1c2a8b01";

pub struct Ovn<'a> {
    folder: &'a Folder,
    daemons: Vec<Daemon>,
}

impl<'a> Ovn<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, daemons: Vec::new() }
    }

    /// Starts every daemon, and returns once the host has registered with OVN.
    pub async fn start(&mut self) -> Result<(), Error> {
        self.database("nb", "ovn/ovn-nb.ovsschema").await?;
        self.database("sb", "ovn/ovn-sb.ovsschema").await?;
        self.database("ovs", "openvswitch/vswitch.ovsschema").await?;
        self.run_until_ok("ovn-nbctl", &["--db=unix:nb.sock", "init"]).await?;
        self.run_until_ok("ovn-sbctl", &["--db=unix:sb.sock", "init"]).await?;
        let host = format!(
            "--db=unix:ovs.sock --no-wait init -- set Open_vSwitch . \
             external_ids:system-id={CHASSIS} external_ids:hostname={HOST} \
             external_ids:ovn-remote=unix:sb.sock external_ids:ovn-encap-type=geneve \
             external_ids:ovn-encap-ip=127.0.0.1 external_ids:ovn-bridge-mappings=physnet1:br-ex \
             external_ids:ovn-cms-options=enable-chassis-as-gw \
             other_config:n-handler-threads=1 other_config:n-revalidator-threads=1 \
             -- --may-exist add-br br-ex -- --may-exist add-br br-int -- set Bridge br-int fail_mode=secure"
        );
        self.run_until_ok("ovs-vsctl", &Vec::from_iter(host.split_whitespace())).await?;

        let dummy = [
            "unix:ovs.sock",
            "--enable-dummy=override",
            "--disable-system",
            "--disable-system-route",
        ];
        self.spawn("vswitchd", "ovs-vswitchd", &dummy)?;
        self.spawn(
            "northd",
            "ovn-northd",
            &["--ovnnb-db=unix:nb.sock", "--ovnsb-db=unix:sb.sock"],
        )?;
        // A controller that finds no switch to talk to waits a second before it tries again.
        self.run_until_ok("ovs-ofctl", &["show", "br-int"]).await?;
        self.spawn("controller", "ovn-controller", &["unix:ovs.sock"])?;
        self.run_until_ok(
            "ovn-sbctl",
            &["--db=unix:sb.sock", "get", "Chassis_Private", CHASSIS, "name"],
        )
        .await
    }

    /// Resolves with an error when any daemon exits, which none should.
    pub async fn first_exit(&mut self) -> Error {
        poll_fn(|context| {
            for Daemon { log, child } in &mut self.daemons {
                if pin!(child.wait()).poll(context).is_ready() {
                    return Poll::Ready(Error::Other(format!(
                        "a process has ended; see {}",
                        log.display()
                    )));
                }
            }
            Poll::Pending
        })
        .await
    }

    /// Kills every daemon. That is safe, because the databases are logs that survive a kill, and a
    /// killed host keeps its chassis.
    pub async fn stop(self) {
        for mut daemon in self.daemons.into_iter().rev() {
            _ = daemon.child.kill().await;
        }
        let leftovers = std::fs::read_dir(self.folder.path("run")).into_iter().flatten().flatten();
        for path in leftovers.map(|entry| entry.path()).filter(|path| !path.ends_with("dev.lock")) {
            _ = std::fs::remove_file(path);
        }
    }

    async fn database(&mut self, name: &str, schema: &str) -> Result<(), Error> {
        let (package, file) = schema.split_once('/').unwrap_or_default();
        // Open vSwitch's and OVN's own tools find their data through these variables too.
        let chosen =
            std::env::var(if package == "ovn" { "OVN_PKGDATADIR" } else { "OVS_PKGDATADIR" });
        let usual = ["/usr/local/share", "/usr/share"].map(|dir| format!("{dir}/{package}"));
        let mut candidates = chosen.into_iter().chain(usual).map(|dir| format!("{dir}/{file}"));
        let schema = candidates
            .find(|file| Path::new(file).exists())
            .ok_or_else(|| Error::NotInstalled(schema.into()))?;
        let file = format!("../{name}.db");
        let tool = async |verb| {
            process::run(self.folder, "ovsdb-tool", &[verb, file.as_str(), schema.as_str()]).await
        };
        if !self.folder.path(&format!("{name}.db")).exists() {
            tool("create").await?;
        } else if tool("needs-conversion").await? == "yes" {
            tool("convert").await?;
        }
        self.spawn(name, "ovsdb-server", &[&file, &format!("--remote=punix:{name}.sock")])
    }

    fn spawn(&mut self, name: &str, program: &str, args: &[&str]) -> Result<(), Error> {
        self.daemons.push(process::spawn(self.folder, name, program, args)?);
        Ok(())
    }

    /// Runs a program again and again until it succeeds.
    async fn run_until_ok(&mut self, program: &str, args: &[&str]) -> Result<(), Error> {
        let (folder, mut last) = (self.folder, Error::Other(format!("{program} does not finish")));
        let retry = async {
            loop {
                match process::run(folder, program, args).await {
                    Err(error @ Error::Other(_)) => last = error,
                    outcome => return outcome.map(drop),
                }
                sleep(Duration::from_millis(10)).await;
            }
        };
        let outcome = tokio::select! {
            outcome = timeout(START_DEADLINE, retry) => outcome,
            error = self.first_exit() => return Err(error),
        };
        outcome.unwrap_or(Err(last))
    }
}
