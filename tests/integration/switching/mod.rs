//! Adopting a cloud from Neutron, and handing it back. The cloud is the one that a real Neutron 29
//! left in `tests/neutron`. The conformance suite `switching` has the real Neutron itself.

mod export;
mod import;
mod interruptions;
mod service;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::*;

/// The options under which the cloud was recorded.
const OPTIONS: &str = "[DEFAULT]\ndns_domain = example.test.\n\
    [ovn]\novn_metadata_enabled = true\ndns_servers = 192.0.2.53\n\
    [ml2]\ntype_drivers = local,flat,vlan,geneve\n[ml2_type_geneve]\nvni_ranges = 1:65536\n\
    [ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:1000:1999\n[quotas]\nquota_router_route = -1\n";

/// What an API worker and a maintenance worker do while they run.
const RENEW_HASH_RING: &str = "REPLACE INTO ovn_hash_ring (node_uuid, group_name, hostname, created_at, updated_at) \
    VALUES ('node', 'mechanism_driver', 'control1', UTC_TIMESTAMP(), UTC_TIMESTAMP())";
const MAINTENANCE_LOCK: &str = "ovn_db_inconsistencies_periodics";

/// A cloud whose Neutron has just been stopped. The store is in Neutron's database.
struct Site {
    cloud: Cloud,
    /// Each resource as Neutron showed it, with its kind.
    shown: Vec<(String, Value)>,
}

impl Site {
    fn new() -> Self {
        let mariadb =
            Mariadb::configured("innodb_flush_log_at_trx_commit = 0\ninnodb_file_per_table = OFF");
        let recorded = |name| fs::read_to_string(source("tests/neutron").join(name)).unwrap();
        let site = Self {
            cloud: cloud_over(&source("tests/neutron/northbound.db"), mariadb),
            shown: serde_json::from_str(&recorded("resources.json")).unwrap(),
        };
        site.load(&recorded("neutron.sql"));
        site
    }

    fn adopted() -> Self {
        let mut site = Self::new();
        site.succeed("import neutron");
        site.start_server();
        site
    }

    /// A resource as Neutron showed it. A floating IP goes by its description.
    #[track_caller]
    fn named(&self, kind: &str, name: &str) -> Value {
        let label = if kind == "floatingip" { "description" } else { "name" };
        let found = self.shown.iter().find(|(its, item)| its == kind && item[label] == name);
        found.unwrap_or_else(|| panic!("there is no {kind} {name}")).1.clone()
    }

    fn add_options(&self, lines: &str) {
        self.configure(&(fs::read_to_string(self.path("options.conf")).unwrap() + lines + "\n"));
    }

    fn database(&self) -> &Mariadb {
        self.mariadb.as_ref().unwrap()
    }

    /// Runs SQL with foreign keys and strict mode off, as the header of a full dump does. MariaDB's
    /// dumps have values for generated columns, which strict mode refuses.
    fn load(&self, script: &str) {
        let mut file = tempfile::tempfile().unwrap();
        let header = "SET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO'";
        write!(file, "{header};\n{script}").and_then(|()| file.rewind()).unwrap();
        output(self.database().client().arg("neutron").stdin(file));
    }

    /// Runs a command that must succeed, and returns what it printed.
    #[track_caller]
    fn succeed(&self, line: &str) -> String {
        let (status, printed) = self.operate(line);
        assert_eq!(status, 0, "{printed}");
        printed
    }

    /// Runs a command that must fail and change nothing, and returns what it printed.
    #[track_caller]
    fn refuse(&self, line: &str) -> String {
        let before = (self.neutrons_rows(), self.ovn_rows());
        let (status, printed) = self.operate(line);
        assert_eq!(status, 1, "{printed}");
        assert!(before == (self.neutrons_rows(), self.ovn_rows()), "it has written: {printed}");
        printed
    }

    /// The names of the store's tables, and of Neutron's.
    fn tables(&self) -> (Vec<String>, Vec<String>) {
        let names = self.sql("SHOW TABLES");
        names.lines().map(String::from).partition(|name| name.starts_with("nucleon_"))
    }

    fn dump(&self, options: &[&str], tables: &[String]) -> String {
        let mut command = self.database().dump_command();
        output(
            command
                .args(["--compact", "--skip-lock-tables"])
                .args(options)
                .arg("neutron")
                .args(tables),
        )
    }

    /// One INSERT for each row of Neutron's tables.
    fn neutrons_rows(&self) -> String {
        self.dump(
            &["--no-create-info", "--skip-triggers", "--skip-extended-insert"],
            &self.tables().1,
        )
    }

    /// The Northbound rows by table and UUID, once northd has made its own changes to them.
    fn ovn_rows(&self) -> BTreeMap<(&'static str, String), Value> {
        self.nbctl("--wait=sb sync");
        let mut northbound = self.northbound();
        let tables = TABLES.into_iter().chain(["Gateway_Chassis"]);
        let rows = tables
            .flat_map(|table| northbound.rows(table).into_iter().map(move |row| (table, row)));
        rows.map(|(table, mut row)| {
            row["_version"].take();
            ((table, text(&row["_uuid"]).into()), row)
        })
        .collect()
    }
}

fn cloud_over(northbound: &Path, mariadb: Mariadb) -> Cloud {
    let mut cloud = Cloud::stopped_with_northbound(northbound);
    let url = Mariadb::url(&mariadb.path(""));
    cloud.configure(&format!("{OPTIONS}{NO_QUOTAS}[database]\nconnection = {url}\n"));
    (cloud.postgres, cloud.mariadb) = (None, Some(mariadb));
    cloud
}

#[track_caller]
fn assert_says(printed: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(printed.contains(phrase), "{phrase:?} is not in:\n{printed}");
    }
}

impl Deref for Site {
    type Target = Cloud;

    fn deref(&self) -> &Cloud {
        &self.cloud
    }
}

impl DerefMut for Site {
    fn deref_mut(&mut self) -> &mut Cloud {
        &mut self.cloud
    }
}
