//! A server, its OVN and its Nova, in a folder of their own.

use std::fs;
use std::io::Write;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::link::Link;
use super::nova::Nova;
use super::{
    Client, Mariadb, NO_QUOTAS, Ovsdb, Postgres, Process, chosen_database, id, nucleon, outcome,
    output, text,
};

/// The simulated host of `nucleon dev`.
pub const HOST: &str = "dev-host";

/// It acts as a client of its server.
pub struct Cloud {
    client: Client,
    server: Option<Process>,
    pub nova: Nova,
    /// The server's way to the Northbound database.
    pub link: Link,
    /// The folder that holds OVN's sockets.
    sockets: PathBuf,
    _ovn: Option<Process>,
    pub postgres: Option<Postgres>,
    pub mariadb: Option<Mariadb>,
    dir: TempDir,
}

impl Cloud {
    pub fn start() -> Self {
        Self::configured("")
    }

    /// `options` are read after the usual ones.
    pub fn configured(options: &str) -> Self {
        let mut cloud = Self::stopped(options);
        cloud.start_server();
        cloud
    }

    /// OVN runs, as `nucleon dev` starts it, and the server does not yet.
    pub fn stopped(options: &str) -> Self {
        Self::stopped_in(TempDir::new().unwrap(), options)
    }

    /// Like [`Self::stopped`], with a copy of `file` as the Northbound database.
    pub fn stopped_with_northbound(file: &Path) -> Self {
        let dir = TempDir::new().unwrap();
        fs::copy(file, dir.path().join("nb.db")).unwrap();
        Self::stopped_in(dir, "")
    }

    fn stopped_in(dir: TempDir, options: &str) -> Self {
        let mut ovn = Process::start(
            nucleon().args(["dev", "--ovn-only", "--dir"]).arg(dir.path()),
            &dir.path().join("ovn.log"),
        );
        ovn.await_log("OVN is ready");
        Self::over(dir.path().join("run"), Some(ovn), dir, options)
    }

    pub(super) fn over(
        sockets: PathBuf,
        ovn: Option<Process>,
        dir: TempDir,
        options: &str,
    ) -> Self {
        let (nova, link) =
            (Nova::start(), Link::new([(sockets.join("nb.link"), sockets.join("nb.sock"))]));
        let postgres = (chosen_database() == "postgresql").then(Postgres::start);
        let mariadb = matches!(&*chosen_database(), "mariadb" | "mysql").then(Mariadb::start);
        let database = match (&postgres, &mariadb) {
            (Some(server), _) => Postgres::url(&server.path("")),
            (_, Some(server)) => Mariadb::url(&server.path("")),
            _ => format!("sqlite:///{}/nucleon.db", dir.path().display()),
        };
        let usual = format!(
            "[DEFAULT]\nbind_host = 127.0.0.1\nbind_port = 0\nauth_strategy = noauth\n\
             [database]\nconnection = {database}\n\
             [ovn]\novn_nb_connection = {}\novn_sb_connection = unix:{}/sb.sock\n\
             [ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:1000:1001\n\
             [metadata]\naddress = 192.0.2.254\naddress6 = fe80::254\n\
             [nova]\nauth_type = none\nendpoint = {}\n",
            link.remotes(),
            sockets.display(),
            nova.url,
        );
        fs::write(dir.path().join("usual.conf"), usual).unwrap();
        let cloud = Self {
            client: Client::new(""),
            server: None,
            nova,
            link,
            sockets,
            _ovn: ovn,
            postgres,
            mariadb,
            dir,
        };
        cloud.configure(options);
        cloud
    }

    /// Like [`Self::stopped`], for a test about PostgreSQL itself.
    pub fn stopped_on_postgres() -> Self {
        let (mut cloud, postgres) = (Self::stopped(""), Postgres::start());
        cloud.configure(&format!("[database]\nconnection = {}", Postgres::url(&postgres.path(""))));
        (cloud.postgres, cloud.mariadb) = (Some(postgres), None);
        cloud
    }

    /// Like [`Self::stopped`], for a test about MariaDB itself. `lines` are that server's options.
    pub fn stopped_on_mariadb(lines: &str) -> Self {
        let (mut cloud, mariadb) = (Self::stopped(""), Mariadb::configured(lines));
        let usual = fs::read_to_string(cloud.path("usual.conf")).unwrap();
        let url = Mariadb::url(&mariadb.path(""));
        let usual = format!("{usual}{NO_QUOTAS}[database]\nconnection = {url}\n");
        fs::write(cloud.path("usual.conf"), usual).unwrap();
        (cloud.postgres, cloud.mariadb) = (None, Some(mariadb));
        cloud
    }

    /// A stopped cloud on each kind of database, one after another.
    pub fn stopped_on_each_database() -> impl Iterator<Item = Self> {
        let on_mariadb = || Self::stopped_on_mariadb("");
        [Self::stopped_on_sqlite, Self::stopped_on_postgres, on_mariadb].into_iter().map(|it| it())
    }

    /// Like [`Self::stopped`], for a test about SQLite itself, whichever database the others have.
    pub fn stopped_on_sqlite() -> Self {
        Self::stopped("").moved_to_sqlite()
    }

    /// Gives a stopped cloud an SQLite file in place of its database.
    pub fn moved_to_sqlite(mut self) -> Self {
        self.configure("[database]\nconnection = sqlite:///nucleon.db");
        (self.postgres, self.mariadb) = (None, None);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Takes effect at the next start.
    pub fn configure(&self, options: &str) {
        fs::write(self.path("options.conf"), options).unwrap();
    }

    /// `nucleon VERB`, with this cloud's configuration.
    pub fn command(&self, verb: &str) -> Command {
        let mut command = nucleon();
        command.arg(verb).current_dir(self.dir.path());
        command.args(["--config-file", "usual.conf", "--config-file", "options.conf"]);
        command
    }

    /// Runs `nucleon VERB …` to its end: the exit status, and all that it printed.
    pub fn operate(&self, line: &str) -> (i32, String) {
        let mut words = line.split_whitespace();
        outcome(self.command(words.next().unwrap()).args(words))
    }

    pub fn start_server(&mut self) {
        let mut server = Process::start(&mut self.command("serve"), &self.path("server.log"));
        // The log may be JSON.
        self.client.url = server.await_log("listening on ").split('"').next().unwrap().into();
        self.server = Some(server);
    }

    /// What a server that cannot start says.
    #[track_caller]
    pub fn refusal_to_start(&self) -> String {
        let mut server = Process::start(&mut self.command("serve"), &self.path("refused.log"));
        super::eventually("the server gives up", || server.has_ended());
        assert_eq!(server.end(Signal::TERM).code(), Some(1));
        server.log()
    }

    pub fn server(&mut self) -> &mut Process {
        self.server.as_mut().unwrap()
    }

    pub fn kill_server(&mut self) {
        self.server.take().unwrap().end(Signal::KILL);
    }

    pub fn stop_server(&mut self) {
        assert!(self.server.take().unwrap().end(Signal::TERM).success());
    }

    pub fn restart_server(&mut self) {
        self.stop_server();
        self.start_server();
    }

    /// Sends a command such as `pause` to `northd` or to the `controller` of `nucleon dev`.
    pub fn appctl(&self, process: &str, command: &str) {
        let is_its =
            |name: &str| name.starts_with(&format!("ovn-{process}.")) && name.ends_with(".ctl");
        let mut files = fs::read_dir(&self.sockets).unwrap().flatten();
        let socket = files.find(|file| is_its(&file.file_name().to_string_lossy())).unwrap();
        output(Command::new("ovs-appctl").arg("-t").arg(socket.path()).arg(command));
    }

    pub fn socket(&self, name: &str) -> PathBuf {
        self.sockets.join(name)
    }

    /// Converts the database `nb` or `sb` to a schema without some of its columns, each given as
    /// `Table.column`, or tables.
    pub fn remove_from_schema(&self, database: &str, names: &[&str]) {
        let remote = format!("unix:{}", self.socket(&format!("{database}.sock")).display());
        let title = if database == "nb" { "OVN_Northbound" } else { "OVN_Southbound" };
        let schema = output(Command::new("ovsdb-client").args(["get-schema", &remote, title]));
        let mut schema: Value = serde_json::from_str(&schema).unwrap();
        schema.as_object_mut().unwrap().remove("cksum");
        for name in names {
            let (map, key) = match name.split_once('.') {
                Some((table, column)) => (&mut schema["tables"][table]["columns"], column),
                None => (&mut schema["tables"], *name),
            };
            map.as_object_mut().unwrap().remove(key);
        }
        let file = self.path("older.ovsschema");
        fs::write(&file, schema.to_string()).unwrap();
        output(Command::new("ovsdb-client").args(["convert", &remote]).arg(file));
    }

    pub fn northbound(&self) -> Ovsdb {
        Ovsdb::connect(&self.sockets.join("nb.sock"), "OVN_Northbound")
    }

    pub fn southbound(&self) -> Ovsdb {
        Ovsdb::connect(&self.sockets.join("sb.sock"), "OVN_Southbound")
    }

    #[track_caller]
    pub fn switch_port(&self, port: &Value) -> Value {
        self.northbound().row("Logical_Switch_Port", id(port))
    }

    #[track_caller]
    pub fn nbctl(&self, line: &str) -> String {
        self.control("ovn-nbctl", "nb.sock", line)
    }

    #[track_caller]
    pub fn sbctl(&self, line: &str) -> String {
        self.control("ovn-sbctl", "sb.sock", line)
    }

    #[track_caller]
    pub fn vsctl(&self, line: &str) -> String {
        self.control("ovs-vsctl", "ovs.sock", line)
    }

    #[track_caller]
    fn control(&self, program: &str, socket: &str, line: &str) -> String {
        let database = format!("--db=unix:{}", self.sockets.join(socket).display());
        output(
            Command::new(program).args([&database, "--timeout=60"]).args(line.split_whitespace()),
        )
    }

    #[track_caller]
    pub fn sql(&self, statement: &str) -> String {
        if let Some(postgres) = &self.postgres {
            return postgres.sql(statement);
        }
        if let Some(mariadb) = &self.mariadb {
            return mariadb.sql(statement);
        }
        output(
            Command::new("sqlite3")
                .args(["-cmd", ".timeout 60000"])
                .arg(self.path("nucleon.db"))
                .arg(statement),
        )
    }

    /// Runs a file of SQL.
    #[track_caller]
    pub fn run_script(&self, file: &Path) {
        match &self.postgres {
            Some(postgres) => output(postgres.psql().stdin(fs::File::open(file).unwrap())),
            None => self.sql(&format!(".read '{}'", file.display())),
        };
    }

    /// The number of stored records of a kind.
    #[track_caller]
    pub fn count_records(&self, kind: &str) -> usize {
        self.sql(&format!("SELECT count(*) FROM records WHERE kind = '{kind}'")).parse().unwrap()
    }

    /// Changes records behind the back of a stopped server, and has the next one accept them.
    #[track_caller]
    pub fn edit_store(&self, statement: &str) {
        self.sql(&format!("{statement}; UPDATE head SET digest = NULL"));
    }

    pub fn await_empty_outbox(&self) {
        super::eventually("the outbox is empty", || self.sql("SELECT count(*) FROM outbox") == "0");
    }

    /// Gives a port an interface on [`HOST`].
    pub fn plug(&self, port: &Value) {
        let (id, tap) = (id(port), &id(port)[..11]);
        self.vsctl(&format!(
            "add-port br-int tap{tap} -- set Interface tap{tap} external_ids:iface-id={id}"
        ));
    }

    /// A port that is up on [`HOST`].
    pub fn live_port(&self, network: &Value, extra: Value) -> Value {
        let port = self.port(network, extra);
        self.bring_up(self, &port);
        self.show("port", &port)
    }

    /// Binds a port to [`HOST`] and plugs it in.
    pub fn bring_up(&self, admin: &Client, port: &Value) {
        admin.update("port", port, json!({"binding:host_id": HOST}));
        self.plug(port);
        admin.await_status(port, "ACTIVE");
    }

    /// The number of the last commit.
    pub fn commits(&self) -> String {
        self.sql("SELECT sequence FROM head")
    }

    pub fn unplug(&self, port: &Value) {
        self.vsctl(&format!("del-port br-int tap{}", &id(port)[..11]));
    }

    /// Registers a chassis with nothing behind it, which answers no heartbeat.
    pub fn add_chassis(&self, name: &str, hostname: &str, other_config: &str) {
        static COUNT: AtomicU8 = AtomicU8::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let asked = &self.northbound().rows("NB_Global")[0]["nb_cfg"];
        self.sbctl(&format!(
            "--id=@e create Encap type=geneve ip=198.51.100.{number} chassis_name={name} \
             -- --id=@c create Chassis name={name} hostname={hostname} encaps=@e {other_config} \
             -- create Chassis_Private name={name} chassis=@c nb_cfg={asked}"
        ));
        super::eventually("its agent is stored", || {
            self.sql(&format!(r#"SELECT count(*) FROM records WHERE kind = 'agent' AND document LIKE '%"seen":{{"name":"{name}"%"departed":false%'"#)) == "1"
        });
        // Reads show a commit a moment after the database has it.
        super::eventually("it is shown", || self.get(&format!("agents/{name}")).status != 404);
    }

    /// `nucleon user …`, with `input` on its standard input.
    pub fn user(&self, line: &str, input: &str) -> Output {
        let mut command = self.command("user");
        command
            .args(line.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        _ = child.stdin.as_ref().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    /// Adds a built-in user, and returns their client and their project's id.
    pub fn account(&self, name: &str, project: &str, role: &str) -> (Client, String) {
        assert!(
            self.user(&format!("add {name} --project {project} --role {role}"), "secret\n")
                .status
                .success()
        );
        let reply = self.try_log_in(name, "secret", project);
        let client = self.with("x-auth-token", reply.header("x-subject-token").unwrap());
        (client, text(&reply.body["token"]["project"]["id"]).into())
    }
}

impl Deref for Cloud {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
