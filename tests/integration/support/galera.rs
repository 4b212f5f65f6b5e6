//! A Galera cluster of three MariaDB nodes on loopback, behind HAProxy on a Unix socket.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::mariadb::{Vendor, client, run_sql};
use super::{Mariadb, Process, eventually};

/// A node needs the same ports after a restart, so they lie below those that the kernel hands out.
const PORTS: std::ops::Range<u16> = 28000..28200;
const PORTS_PER_CLUSTER: usize = 10;
/// Shorter than Galera's defaults, so that a fault of a few seconds changes the cluster's members.
const TIMEOUTS: &str = "evs.keepalive_period=PT0.5S;evs.suspect_timeout=PT3S;\
    evs.inactive_timeout=PT8S;evs.install_timeout=PT8S";
/// HAProxy's check of a node, which does what the installers' `clustercheck` does.
const CHECK: &str = "#!/bin/sh\nmariadb --no-defaults --connect-timeout=1 -uroot -N \
    -S \"$HAPROXY_SERVER_ADDR\" -e \"SHOW STATUS LIKE 'wsrep_local_state'\" | grep -q '[24]$'\n";

/// Where HAProxy sends new connections.
#[derive(Clone, Copy, Debug)]
pub enum Balance {
    OneNode,
    AllNodes,
}

pub struct Galera {
    _proxy: Process,
    pub nodes: [Mariadb; 3],
    /// This listener keeps other tests from the ports that follow its own.
    _ports: TcpListener,
    dir: TempDir,
}

impl Galera {
    /// `lines` are added to each node's options.
    pub fn start(balance: Balance, lines: &str) -> Self {
        let listen = |port| TcpListener::bind(("127.0.0.1", port)).ok();
        let ports = PORTS.step_by(PORTS_PER_CLUSTER).find_map(listen).expect("no ports are free");
        let first_ports = [1, 4, 7].map(|offset| ports.local_addr().unwrap().port() + offset);
        let members = first_ports.map(|port| format!("127.0.0.1:{port}")).join(",");
        let nodes = first_ports.map(|port| {
            let (node, incremental, snapshot) =
                (Mariadb::stopped(Vendor::Mariadb), port + 1, port + 2);
            node.configure(&format!(
                "binlog_format = ROW\ninnodb_autoinc_lock_mode = 2\nwsrep_on = ON\n\
                 wsrep_provider = /usr/lib/galera/libgalera_smm.so\nwsrep_slave_threads = 2\n\
                 wsrep_cluster_address = gcomm://{members}\nwsrep_node_address = 127.0.0.1:{port}\n\
                 wsrep_sst_receive_address = 127.0.0.1:{snapshot}\nwsrep_node_name = node{port}\n\
                 wsrep_provider_options = \"gmcast.listen_addr=tcp://127.0.0.1:{port};\
                 ist.recv_addr=127.0.0.1:{incremental};gcache.size=32M;{TIMEOUTS}\"\n{lines}"
            ));
            node.give_up_root();
            node
        });
        nodes[0].revive_with(&["--wsrep-new-cluster"]);
        nodes[1..].iter().for_each(Mariadb::revive);
        let dir = TempDir::new().unwrap();
        let _proxy = start_proxy(dir.path(), &nodes, balance);
        let galera = Self { _proxy, nodes, _ports: ports, dir };
        galera.await_whole();
        galera
    }

    /// A path in the folder that has the proxy's socket.
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// A client that goes through the proxy, and reads nothing stale.
    pub fn client(&self) -> Command {
        let mut client = client(&self.path(Mariadb::SOCKET));
        client.arg("--init-command=SET wsrep_sync_wait = 1");
        client
    }

    /// Restarts a node that has crashed from the last commit that it has, as `galera_recovery` does.
    pub fn revive(&self, index: usize) {
        let node = &self.nodes[index];
        let recovery = node.command("mariadbd").arg("--wsrep-recover").output().unwrap();
        let log = String::from_utf8_lossy(&recovery.stderr);
        let (_, rest) = log.split_once("Recovered position: ").unwrap_or_else(|| panic!("{log}"));
        node.revive_with(&[&format!("--wsrep-start-position={}", rest.lines().next().unwrap())]);
    }

    /// Cuts a node off from the other nodes, or joins it again. Its clients can still reach it.
    pub fn isolate(&self, index: usize, is_isolated: bool) {
        let option = format!("gmcast.isolate={}", u8::from(is_isolated));
        let sql = format!("SET GLOBAL wsrep_provider_options = '{option}'");
        super::output(self.nodes[index].client().args(["-e", &sql]));
    }

    /// Waits until all three nodes are in step, and the proxy leads to one of them.
    pub fn await_whole(&self) {
        let sql = "SHOW STATUS WHERE Variable_name IN ('wsrep_cluster_size', 'wsrep_local_state') \
                   AND Value IN ('3', '4')";
        let is_synced =
            |node: &Mariadb| run_sql(node.client(), sql).is_ok_and(|it| it.lines().count() == 2);
        eventually("the Galera cluster is whole", || {
            self.nodes.iter().all(is_synced) && run_sql(self.client(), "SELECT 1").is_ok()
        });
    }
}

fn start_proxy(dir: &Path, nodes: &[Mariadb], balance: Balance) -> Process {
    let check = dir.join("check");
    fs::write(&check, CHECK).unwrap();
    fs::set_permissions(&check, fs::Permissions::from_mode(0o755)).unwrap();
    let mut config = format!(
        "global\n external-check\n insecure-fork-wanted\n nbthread 1\n maxconn 200\n\
         listen galera\n mode tcp\n bind unix@{}\n balance roundrobin\n timeout connect 2s\n\
         timeout client 1h\n timeout server 1h\n option external-check\n\
         external-check path /usr/bin:/bin\n external-check command {}\n\
         default-server check inter 1s rise 1 fall 2 on-marked-down shutdown-sessions\n",
        dir.join(Mariadb::SOCKET).display(),
        check.display(),
    );
    for (index, node) in nodes.iter().enumerate() {
        let role = if index > 0 && matches!(balance, Balance::OneNode) { "backup" } else { "" };
        config +=
            &format!(" server node{index} unix@{} {role}\n", node.path(Mariadb::SOCKET).display());
    }
    fs::write(dir.join("haproxy.cfg"), config).unwrap();
    let mut command = Command::new("/usr/sbin/haproxy");
    Process::start(command.arg("-db").arg("-f").arg(dir.join("haproxy.cfg")), &dir.join("log"))
}
