//! A private PostgreSQL, on a Unix socket.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};

use rustix::process::{Signal, geteuid};
use tempfile::TempDir;

use super::{Process, output};

pub struct Postgres {
    process: Mutex<Option<Process>>,
    dir: TempDir,
}

impl Postgres {
    pub const SOCKET: &str = ".s.PGSQL.5432";

    pub fn start() -> Self {
        Self::start_from(Self::initialise)
    }

    /// A standby that has this server's present state, and hears of no later commit.
    pub fn standby(&self) -> Self {
        Self::start_from(|standby| {
            let options = "-D data -U nucleon --checkpoint=fast --no-sync -h";
            output(standby.command("pg_basebackup").args(options.split(' ')).arg(self.dir.path()));
            fs::write(standby.path("data/standby.signal"), "").unwrap();
        })
    }

    fn start_from(make_data: impl FnOnce(&Self)) -> Self {
        let postgres = Self { process: Mutex::default(), dir: TempDir::new().unwrap() };
        postgres.own(postgres.dir.path());
        make_data(&postgres);
        // The machine is not what fails in these tests, so nothing need reach its disk.
        postgres.configure(&format!(
            "listen_addresses = ''\nfsync = off\nunix_socket_directories = '{}'",
            postgres.dir.path().display()
        ));
        postgres.revive();
        postgres
    }

    /// Only the first runs `initdb`, which costs more than most tests do. The others get a copy.
    fn initialise(&self) {
        static TEMPLATE: OnceLock<PathBuf> = OnceLock::new();
        let copy = |from: &Path, to: &Path| output(Command::new("cp").arg("-aT").args([from, to]));
        let template = TEMPLATE.get_or_init(|| {
            let options =
                "-D data -U nucleon -A trust -E UTF8 --no-locale --no-sync --wal-segsize=1";
            output(self.command("initdb").args(options.split(' ')));
            let template = Path::new(env!("CARGO_TARGET_TMPDIR")).join("postgres");
            _ = fs::remove_dir_all(&template);
            copy(&self.path("data"), &template);
            template
        });
        copy(template, &self.path("data"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Its URL, by way of the socket in `folder`.
    pub fn url(folder: &Path) -> String {
        format!("postgresql://nucleon@/postgres?host={}", folder.display())
    }

    /// Takes effect at the next start.
    pub fn configure(&self, lines: &str) {
        let file = self.path("data/postgresql.conf");
        fs::write(&file, fs::read_to_string(&file).unwrap() + lines + "\n").unwrap();
    }

    /// Ends it with no checkpoint, so that it must recover.
    pub fn crash(&self) {
        self.process.lock().unwrap().take().map(|mut process| process.end(Signal::QUIT));
    }

    pub fn revive(&self) {
        let mut process =
            Process::start(self.command("postgres").args(["-D", "data"]), &self.path("log"));
        process.await_log("ready to accept");
        *self.process.lock().unwrap() = Some(process);
    }

    pub fn psql(&self) -> Command {
        let mut command = self.command("psql");
        command
            .args(["-XAtq", "-v", "ON_ERROR_STOP=1", "-U", "nucleon", "-d", "postgres", "-h"])
            .arg(self.dir.path());
        command
    }

    #[track_caller]
    pub fn sql(&self, statement: &str) -> String {
        output(self.psql().args(["-c", statement]))
    }

    /// A script that returns the database to its present state.
    pub fn dump(&self) -> PathBuf {
        output(
            self.command("pg_dump")
                .args(["--clean", "-f", "dump.sql", "-U", "nucleon", "-h"])
                .arg(self.dir.path())
                .arg("postgres"),
        );
        self.path("dump.sql")
    }

    /// PostgreSQL refuses to run as root, so root runs it as its own user.
    pub fn own(&self, path: &Path) {
        if geteuid().is_root() {
            output(Command::new("chown").arg("postgres").arg(path));
        }
    }

    pub fn command(&self, program: &str) -> Command {
        // Debian keeps the server's programs off the PATH.
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let found = versions
            .map(|version| version.path().join("bin").join(program))
            .filter(|file| file.exists())
            .max();
        let mut command = Command::new("setpriv");
        if geteuid().is_root() {
            command.args(["--reuid", "postgres", "--regid", "postgres", "--clear-groups"]);
        }
        command.arg(found.unwrap_or(program.into())).current_dir(self.dir.path());
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}
