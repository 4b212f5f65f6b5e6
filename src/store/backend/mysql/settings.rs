//! The database server's version and settings: what nucleon needs of them, and which of them put
//! acknowledged writes at risk.

use std::collections::HashMap;

use crate::store::Error;
use crate::store::backend::{IDLE_LIMIT, Risk};

/// A query that gives the name and the value of each of these variables that the server has.
pub const READ_SETTINGS: &str = "SHOW VARIABLES WHERE Variable_name IN ('version', \
    'max_allowed_packet', 'innodb_flush_log_at_trx_commit', 'log_bin', 'sync_binlog', 'wsrep_on', \
    'wsrep_max_ws_size', 'wsrep_provider_options')";
/// MariaDB 10.4 is the first with Galera 4, and MySQL 8.0 the first with window functions.
const OLDEST_MARIADB: ([u32; 2], &str) = ([10, 4], "MariaDB 10.4");
const OLDEST_MYSQL: ([u32; 2], &str) = ([8, 0], "MySQL 8.0");
/// The part of a packet that is kept for all but the values of a statement's arguments.
const PACKET_OVERHEAD: usize = 1024;

#[derive(Default)]
pub struct Settings(pub HashMap<String, String>);

impl Settings {
    fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    fn is_mariadb(&self) -> bool {
        self.get("version").contains("MariaDB")
    }

    pub fn is_galera(&self) -> bool {
        self.get("wsrep_on") == "ON"
    }

    pub fn check_version(&self) -> Result<(), Error> {
        let (oldest, name) = if self.is_mariadb() { OLDEST_MARIADB } else { OLDEST_MYSQL };
        let numbers = self.get("version").split('.').take(2).map(|it| it.parse().unwrap_or(0));
        match numbers.ge(oldest) {
            true => Ok(()),
            false => Err(Error::OldServer { version: self.get("version").into(), oldest: name }),
        }
    }

    /// The number of bytes that the values of one statement may have.
    pub fn max_statement_bytes(&self) -> usize {
        let packet = self.get("max_allowed_packet").parse().unwrap_or(usize::MAX);
        packet.saturating_sub(PACKET_OVERHEAD)
    }

    /// The size of the largest transaction that Galera replicates in one piece.
    pub fn max_write_set_bytes(&self) -> Option<usize> {
        self.get("wsrep_max_ws_size").parse().ok().filter(|_| self.is_galera())
    }

    /// The variable that ends an idle transaction. MySQL has only the one for any idle connection.
    pub fn idle_timeout_variable(&self) -> &'static str {
        if self.is_mariadb() { "idle_transaction_timeout" } else { "wait_timeout" }
    }

    /// Returns the SQL that makes a new connection independent of the server's defaults.
    pub fn session_sql(&self) -> String {
        // A frozen API server could also keep its locks by stopping halfway through a message.
        let seconds = IDLE_LIMIT.as_secs();
        // On Galera, a statement first waits until its node has applied every earlier commit of the
        // cluster. A node without a quorum then refuses reads, and never gives a stale answer.
        let galera =
            if self.is_galera() { ", wsrep_sync_wait = 3, wsrep_dirty_reads = OFF" } else { "" };
        format!(
            "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', autocommit = 1, \
             sql_safe_updates = 0, net_read_timeout = {seconds}, net_write_timeout = {seconds}\
             {galera}"
        )
    }

    pub fn risks(&self) -> Vec<Risk> {
        let mut risks = Vec::new();
        let failure = if self.is_galera() { "all nodes fail at once" } else { "the server fails" };
        // MariaDB's value 3 flushes the log even more often than 1 does.
        let mut flushes = vec![("innodb_flush_log_at_trx_commit", &["1", "3"][..])];
        flushes.extend((self.get("log_bin") == "ON").then_some(("sync_binlog", &["1"][..])));
        for (name, durable_values) in flushes {
            let value = self.get(name);
            if !durable_values.contains(&value) {
                risks.push(Risk {
                    problem: format!(
                        "{name} is {value}, so acknowledged writes can be lost if {failure}"
                    ),
                    advice: format!("Set {name} = 1."),
                });
            }
        }
        for name in ["pc.ignore_sb", "pc.ignore_quorum"] {
            let mut options = self.get("wsrep_provider_options").split(';').map(str::trim);
            let value = options.find_map(|option| option.strip_prefix(name)?.strip_prefix(" = "));
            if value.is_some_and(|it| ["true", "yes", "on", "1"].contains(&&*it.to_lowercase())) {
                risks.push(Risk {
                    problem: format!(
                        "{name} lets a Galera node take writes without a quorum, and those are lost \
                         when the node rejoins"
                    ),
                    advice: format!("Remove {name} from wsrep_provider_options."),
                });
            }
        }
        risks
    }
}

#[test]
fn an_old_server_is_refused() {
    for (version, is_accepted) in [
        ("10.3.39-MariaDB-log", false),
        ("10.11.19-MariaDB-0+deb12u1", true),
        ("11.0.2-MariaDB", true),
        ("5.7.44-48", false),
        ("8.0.36", true),
    ] {
        let settings = Settings([("version".into(), version.into())].into());
        assert_eq!(settings.check_version().is_ok(), is_accepted, "{version}");
    }
}
