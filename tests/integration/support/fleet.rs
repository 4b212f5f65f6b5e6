//! Three servers over one database, three-member OVN clusters and a simulated host. Each server
//! has links of its own. None of it needs root.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, RwLock};

use rustix::process::Signal;
use serde_json::Value;
use tempfile::TempDir;

use super::lab::Hosts;
use super::nova::Nova;
use super::*;

pub struct Fleet {
    pub servers: [Server; 3],
    pub nova: Nova,
    pub database: SharedDatabase,
    /// Only its host is used.
    host: Cloud,
    ovn: Hosts,
}

pub struct Server {
    process: Mutex<Option<Process>>,
    client: RwLock<Client>,
    starts: AtomicUsize,
    pub sql: Link,
    pub northbound: Link,
    pub southbound: Link,
    dir: PathBuf,
}

impl Fleet {
    /// The servers start together, on an empty database.
    pub fn start(options: &str) -> Self {
        Self::start_on(SharedDatabase::start(Balance::AllNodes), options)
    }

    pub fn start_on(database: SharedDatabase, options: &str) -> Self {
        let (ovn, host) = (Hosts(TempDir::new().unwrap()), Cloud::stopped(""));
        output(&mut ovn.command("central --raft"));
        let southbound =
            [1, 2, 3].map(|member| format!("unix:{}/sb{member}.sock", ovn.0.path().display()));
        host.vsctl(&format!(
            "set Open_vSwitch . external_ids:ovn-remote={:?}",
            southbound.join(",")
        ));
        let nova = Nova::start();
        let options =
            format!("[nova]\nauth_type = none\nendpoint = {}\n{NO_QUOTAS}{options}", nova.url);
        let servers = [0, 1, 2].map(|index| {
            Server::new(ovn.0.path().join(format!("server{index}")), &database, &options)
        });
        in_parallel(3, |index| servers[index].start());
        let fleet = Self { servers, nova, database, host, ovn };
        for server in &fleet.servers {
            eventually("the host is known", || {
                items(&server.client().list("agent", "alive=true")).len() == 1
            });
        }
        fleet
    }

    /// The server that the store names as the worker, unless that one is not running.
    pub fn try_worker(&self) -> Option<&Server> {
        let named = self.database.try_sql("SELECT server FROM worker").ok()?;
        let pid: u32 = named.rsplit(' ').next()?.parse().ok()?;
        self.servers
            .iter()
            .find(|server| server.process().as_ref().is_some_and(|process| process.pid() == pid))
    }

    /// The worker, and another server.
    pub fn roles(&self) -> (&Server, &Server) {
        eventually("there is a worker", || self.try_worker().is_some());
        let worker = self.try_worker().unwrap();
        (worker, self.servers.iter().find(|server| !std::ptr::eq(*server, worker)).unwrap())
    }

    /// Runs a command of `ovn-lab.sh`, which must succeed.
    #[track_caller]
    pub fn lab(&self, line: &str) -> String {
        output(&mut self.ovn.command(line))
    }

    pub fn try_lab(&self, line: &str) -> Option<String> {
        let output = self.ovn.command(line).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.ovn.0.path().join(name)
    }

    pub fn northbound(&self) -> Ovsdb {
        Ovsdb::connect(&self.path(&format!("{}.sock", self.lab("leader nb"))), "OVN_Northbound")
    }

    /// Has the leader of `nb` or `sb` hand over, as it does by itself before each compaction.
    pub fn call_election(&self, database: &str) {
        let Some(leader) = self.try_lab(&format!("leader {database}")) else { return };
        let mut command = std::process::Command::new("ovs-appctl");
        command.args(["-T", "5", "-t"]).arg(self.path(&format!("run/{leader}.ctl")));
        _ = command.args(["cluster/failure-test", "transfer-leadership"]).output();
    }

    pub fn plug(&self, port: &Value) {
        self.host.plug(port);
    }

    pub fn unplug(&self, port: &Value) {
        self.host.unplug(port);
    }
}

impl Server {
    /// `dir` is made, in the folder that holds OVN's sockets.
    fn new(dir: PathBuf, database: &SharedDatabase, options: &str) -> Self {
        fs::create_dir(&dir).unwrap();
        let [northbound, southbound] = ["nb", "sb"].map(|database| {
            let names = [1, 2, 3].map(|member| format!("{database}{member}.sock"));
            Link::new(names.map(|name| (dir.join(&name), dir.with_file_name(name))))
        });
        let socket = database.socket();
        let sql = Link::new([(dir.join(socket.file_name().unwrap()), socket)]);
        let config = format!(
            "[DEFAULT]\nbind_host = 127.0.0.1\nbind_port = 0\nauth_strategy = noauth\n\
             [database]\nconnection = {}\n[metadata]\naddress = 192.0.2.254\n\
             [ovn]\novn_nb_connection = {}\novn_sb_connection = {}\n{options}",
            database.url(&dir),
            northbound.remotes(),
            southbound.remotes(),
        );
        fs::write(dir.join("nucleon.conf"), config).unwrap();
        Self {
            process: Mutex::default(),
            client: Client::new("").into(),
            starts: 0.into(),
            sql,
            northbound,
            southbound,
            dir,
        }
    }

    pub fn client(&self) -> Client {
        self.client.read().unwrap().clone()
    }

    pub fn start(&self) {
        self.start_with("");
    }

    /// Like a service manager, it tries again while the database is away.
    pub fn start_with(&self, options: &str) {
        fs::write(self.dir.join("extra.conf"), options).unwrap();
        eventually("the server starts", || {
            let mut command = nucleon();
            command
                .args(["serve", "--config-file", "nucleon.conf", "--config-file", "extra.conf"])
                .current_dir(&self.dir);
            command.env(
                "NUCLEON_LOG",
                "nucleon=info,nucleon::ovsdb=debug,nucleon::api::middleware=warn",
            );
            let log = self.dir.join(format!("{}.log", self.starts.fetch_add(1, Ordering::Relaxed)));
            let mut process = Process::start(&mut command, &log);
            eventually("it listens or ends", || {
                process.has_ended() || process.log().contains("listening on ")
            });
            if process.has_ended() {
                assert!(process.log().contains("database"), "{}", process.log());
                return false;
            }
            self.client.write().unwrap().url = process.await_log("listening on ");
            *self.process() = Some(process);
            true
        });
    }

    pub fn is_running(&self) -> bool {
        self.process().is_some()
    }

    /// How often it has been started.
    pub fn starts(&self) -> usize {
        self.starts.load(Ordering::Relaxed)
    }

    pub fn end(&self, signal: Signal) {
        let process = self.process().take();
        process.map(|mut process| process.end(signal));
    }

    pub fn signal(&self, signal: Signal) {
        self.process().iter().for_each(|process| process.signal(signal));
    }

    pub fn log(&self) -> String {
        self.process().as_ref().unwrap().log()
    }

    /// The logs of all its starts.
    pub fn logs(&self) -> String {
        let read = |start| fs::read(self.dir.join(format!("{start}.log"))).unwrap();
        String::from_utf8_lossy(&Vec::from_iter((0..self.starts()).flat_map(read))).into()
    }

    fn process(&self) -> MutexGuard<'_, Option<Process>> {
        self.process.lock().unwrap()
    }
}
