//! A private MariaDB on a Unix socket, with a database and a user as OpenStack's installers make
//! them. With `NUCLEON_TEST_DATABASE=mysql`, it is the `mysqld` on the PATH instead.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, OnceLock};

use regex::Regex;
use rustix::process::{Signal, geteuid};
use tempfile::TempDir;

use super::{Process, chosen_database, output};

const SETUP: &str = "\
    CREATE DATABASE IF NOT EXISTS neutron CHARACTER SET utf8mb3 COLLATE utf8mb3_general_ci;\n\
    CREATE USER IF NOT EXISTS neutron@'%' IDENTIFIED BY 'hunter2@/%';\n\
    GRANT ALL ON neutron.* TO neutron@'%';\n";
/// These keep a server small. The last two let a test make many rows with one statement.
const OPTIONS: &str = "[mysqld]\ninnodb_buffer_pool_size = 64M\nperformance_schema = OFF\n\
    loose_innodb_log_file_size = 16M\nloose_innodb_redo_log_capacity = 16M\nloose_mysqlx = OFF\n\
    skip_name_resolve\nloose_max_recursive_iterations = 1000000\n\
    loose_cte_max_recursion_depth = 1000000\n";

/// Whose database server a test runs. Galera's nodes are always MariaDB's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Vendor {
    Mariadb,
    Mysql,
}

impl Vendor {
    fn program(self) -> &'static str {
        match self {
            Self::Mariadb => "/usr/sbin/mariadbd",
            Self::Mysql => "mysqld",
        }
    }
}

pub struct Mariadb {
    vendor: Vendor,
    process: Mutex<Option<Process>>,
    dir: TempDir,
}

impl Mariadb {
    pub const SOCKET: &str = "mysql.sock";
    /// The user and the password, as a URL has them.
    pub const ACCOUNT: &str = "neutron:hunter2%40%2F%25";

    pub fn start() -> Self {
        Self::configured("")
    }

    /// `lines` are read after the usual options.
    pub fn configured(lines: &str) -> Self {
        let vendor = if chosen_database() == "mysql" { Vendor::Mysql } else { Vendor::Mariadb };
        let server = Self::stopped(vendor);
        server.configure(lines);
        server.revive();
        server
    }

    /// Only the first server makes its system tables. The others get a copy.
    pub(super) fn stopped(vendor: Vendor) -> Self {
        static TEMPLATES: [OnceLock<PathBuf>; 2] = [const { OnceLock::new() }; 2];
        let server = Self::without_data(vendor);
        let template = TEMPLATES[vendor as usize].get_or_init(|| {
            let version = output(Command::new(vendor.program()).arg("--version"));
            let version = version.split_whitespace().nth(2).unwrap();
            let template = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mysql-{version}"));
            if !template.exists() {
                let draft = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
                copy(&Self::initialise(vendor).path("data"), draft.path());
                // Another run of the tests may have made the template meanwhile.
                _ = fs::rename(draft.path(), &template);
            }
            template
        });
        copy(template, &server.path("data"));
        server
    }

    fn without_data(vendor: Vendor) -> Self {
        let server = Self { vendor, process: Mutex::default(), dir: TempDir::new().unwrap() };
        let (folder, socket) = (server.dir.path().display(), Self::SOCKET);
        let user = output(Command::new("id").arg("-un"));
        let paths =
            format!("datadir = {folder}/data\nsocket = {folder}/{socket}\ntmpdir = {folder}");
        fs::write(server.path("my.cnf"), format!("{OPTIONS}{paths}\nuser = {user}\n")).unwrap();
        server.configure("skip_networking = ON");
        server
    }

    /// Has root run the server as the user `mysql`. Galera copies data with an rsync daemon, which
    /// would take the rights of `nobody` if root started it.
    pub(super) fn give_up_root(&self) {
        if geteuid().is_root() {
            let options = fs::read_to_string(self.path("my.cnf")).unwrap();
            fs::write(self.path("my.cnf"), options.replace("user = root", "user = mysql")).unwrap();
            output(Command::new("chown").args(["-R", "mysql"]).arg(self.dir.path()));
        }
    }

    fn initialise(vendor: Vendor) -> Self {
        let server = Self::without_data(vendor);
        if vendor == Vendor::Mysql {
            output(server.command("mysqld").arg("--initialize-insecure"));
        } else {
            let options = ["--skip-test-db", "--auth-root-authentication-method=normal"];
            output(server.command("mariadb-install-db").args(options));
        }
        server.revive();
        output(server.client().args(["-e", SETUP]));
        server.end(Signal::TERM);
        server
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Its URL, by way of the socket in `folder`.
    pub fn url(folder: &Path) -> String {
        let (account, socket) = (Self::ACCOUNT, folder.join(Self::SOCKET));
        let query = format!("charset=utf8&unix_socket={}", socket.display());
        format!("mysql+pymysql://{account}@localhost/neutron?{query}")
    }

    /// Takes effect at the next start.
    pub fn configure(&self, lines: &str) {
        let file = self.path("my.cnf");
        fs::write(&file, fs::read_to_string(&file).unwrap() + lines + "\n").unwrap();
    }

    /// Ends it at once, so that it must recover.
    pub fn crash(&self) {
        self.end(Signal::KILL);
    }

    pub fn revive(&self) {
        self.revive_with(&[]);
    }

    pub(super) fn revive_with(&self, arguments: &[&str]) {
        let mut process =
            Process::start(self.command(self.vendor.program()).args(arguments), &self.path("log"));
        process.await_log("ready for connections");
        *self.process() = Some(process);
    }

    pub fn signal(&self, signal: Signal) {
        self.process().iter().for_each(|process| process.signal(signal));
    }

    fn end(&self, signal: Signal) {
        let process = self.process().take();
        process.map(|mut process| process.end(signal));
    }

    /// The command-line client, as the database's administrator.
    pub fn client(&self) -> Command {
        client(&self.path(Self::SOCKET))
    }

    /// Runs SQL as it is written for the other databases, and prints its rows as their clients do.
    #[track_caller]
    pub fn sql(&self, statements: &str) -> String {
        run_sql(self.client(), statements).unwrap_or_else(|error| panic!("{error}"))
    }

    /// A script that returns the database to its present state.
    pub fn dump(&self) -> String {
        output(self.dump_command().args(["--single-transaction", "neutron"]))
    }

    /// Each server has its own dump program, because MySQL refuses values for generated columns.
    pub fn dump_command(&self) -> Command {
        let (program, options): (_, &[&str]) = match self.vendor {
            Vendor::Mariadb => ("mariadb-dump", &[]),
            Vendor::Mysql => ("mysqldump", &["--set-gtid-purged=OFF"]),
        };
        let mut command = Command::new(program);
        command.args(["--no-defaults", "-uroot", "-S"]).arg(self.path(Self::SOCKET)).args(options);
        command
    }

    pub(super) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("PATH", std::env::var("PATH").unwrap() + ":/usr/sbin");
        command.arg(format!("--defaults-file={}", self.path("my.cnf").display()));
        command.current_dir(self.dir.path());
        command
    }

    fn process(&self) -> MutexGuard<'_, Option<Process>> {
        self.process.lock().unwrap()
    }
}

impl Drop for Mariadb {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

fn copy(from: &Path, to: &Path) {
    output(Command::new("cp").arg("-aT").args([from, to]));
}

pub(super) fn client(socket: &Path) -> Command {
    let mut command = Command::new("mariadb");
    command.args(["--no-defaults", "--batch", "--raw", "--skip-column-names", "--binary-mode"]);
    command.args(["--default-character-set=utf8mb4", "--connect-timeout=2", "-uroot", "-S"]);
    command.arg(socket);
    command
}

pub(super) fn run_sql(client: Command, statements: &str) -> Result<String, String> {
    let tables = r"\b(FROM|INTO|UPDATE) (head|worker|changes|outbox|memos|records)\b";
    let statements = Regex::new(tables).unwrap().replace_all(statements, "$1 nucleon_$2");
    let statements = Regex::new(r"\bkeys\b").unwrap().replace_all(&statements, "`keys`");
    let mode = "SET sql_mode = 'PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES'";
    run_script(client, &format!("{mode};\n{statements}")).map(|rows| rows.replace('\t', "|"))
}

pub(super) fn run_script(mut client: Command, script: &str) -> Result<String, String> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(script.as_bytes()).and_then(|()| file.rewind()).unwrap();
    let done = client.arg("neutron").stdin(file).output().unwrap();
    let printed = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if done.status.success() { Ok(printed(&done.stdout)) } else { Err(printed(&done.stderr)) }
}
