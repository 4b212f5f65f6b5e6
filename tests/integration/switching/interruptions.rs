//! An import or an export that is killed at a random point, and run again, ends as one that was not.
//! `NUCLEON_CASES` is the number of points for each, and `NUCLEON_SEED` chooses them.

use std::thread::sleep;
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;
use serde_json::json;
use tempfile::NamedTempFile;

use super::*;

/// Both databases, as they were at one moment.
struct Saved {
    script: String,
    northbound: NamedTempFile,
}

impl Site {
    fn save(&self) -> Saved {
        let (store, neutron) = self.tables();
        let mut script: String =
            neutron.iter().map(|it| format!("DELETE FROM `{it}`;\n")).collect();
        script += &self.dump(&["--no-create-info"], &neutron);
        if !store.is_empty() {
            script += &self.dump(&[], &store);
        }
        let northbound = NamedTempFile::new().unwrap();
        let remote = format!("unix:{}", self.socket("nb.sock").display());
        output(
            Command::new("ovsdb-client")
                .args(["backup", &remote])
                .stdout(northbound.reopen().unwrap()),
        );
        Saved { script, northbound }
    }

    fn restore(&mut self, saved: &Saved) {
        let drops: String =
            self.tables().0.iter().map(|it| format!("DROP TABLE {it};\n")).collect();
        self.load(&(drops + &saved.script));
        self.cloud = cloud_over(saved.northbound.path(), self.mariadb.take().unwrap());
    }

    /// Neutron's tables, OVN's rows and the store's records, but for those that hold the time of day.
    fn outcome(&self) -> [String; 3] {
        let records = self.sql("SELECT document FROM records WHERE kind NOT IN ('agent', 'neutron_cloud') ORDER BY kind, id");
        [self.neutrons_rows(), format!("{:#?}", self.ovn_rows()), records]
    }

    /// Starts the command, and waits until it begins `step`.
    fn begin(&self, verb: &str, step: &str) -> Process {
        let mut process = Process::start(self.command(verb).arg("neutron"), &self.path("run.log"));
        process.await_log(step);
        process
    }

    /// `last_reading` is the command's last step before it writes. The points lie from there to its end.
    fn assert_survives_kills(&mut self, verb: &str, last_reading: &str) {
        let (saved, mut random) =
            (self.save(), StdRng::seed_from_u64(env_number("NUCLEON_SEED", 1)));
        let (mut whole, start) = (self.begin(verb, last_reading), Instant::now());
        eventually("the command has ended", || whole.has_ended());
        let (duration, expected) = (start.elapsed(), self.outcome());
        assert!(whole.end(Signal::KILL).success());
        // A restore replaces the folder that holds the log.
        drop(whole);

        for _ in 0..env_number("NUCLEON_CASES", 2) {
            self.restore(&saved);
            let mut process = self.begin(verb, last_reading);
            sleep(duration.mul_f64(random.random()));
            let was_killed = !process.end(Signal::KILL).success();
            let log = process.log();
            println!("{verb}, killed {was_killed}: {}", log.lines().last().unwrap());
            self.succeed(&format!("{verb} neutron"));
            for (outcome, expected) in self.outcome().iter().zip(&expected) {
                let difference = outcome.lines().zip(expected.lines()).find(|(a, b)| a != b);
                assert!(outcome == expected, "{difference:?}, after:\n{log}");
            }
        }
    }
}

#[test]
fn a_killed_import_runs_again_to_the_same_result() {
    let mut site = Site::new();
    site.assert_survives_kills("import", "Comparing them");
    site.succeed("sync check");
}

#[test]
fn a_killed_export_runs_again_to_the_same_result() {
    let mut site = Site::adopted();
    let (network, subnet) = site.network("10.9.0.0/24");
    site.router(None, &[&subnet]);
    site.port(&network, json!({}));
    site.delete("floatingip", &site.named("floatingip", "to-web2"));
    site.stop_server();
    site.assert_survives_kills("export", "Reading Neutron's database");
}
