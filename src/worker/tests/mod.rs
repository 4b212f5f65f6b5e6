//! A property test of the writer: after every request, OVN holds what a full render would give it.
//! The test runs the real store and worker against a real `ovsdb-server`.

mod affected_hosts;
mod cost;
mod extensions;
mod script;
mod watch;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};
use tempfile::TempDir;
use uuid::Uuid;

use super::Worker;
use crate::config::Config;
use crate::kinds::Network;
use crate::kinds::network::metadata;
use crate::model::Key;
use crate::ovn::{Dirty, NORTHBOUND, Northbound, Plan, Table, Unit, render};
use crate::ovsdb::{Cluster, LastTransactionId, RowChange, Session};
use crate::store::{Extent, Receipt, Store};
use script::Step;

/// The installed Northbound schema, with what BGP needs and an older OVN lacks: a policy's output
/// port, and routers' ports with no address.
fn schema() -> Value {
    let folder = std::env::var("OVN_PKGDATADIR").unwrap_or("/usr/share/ovn".into());
    let text = fs::read(Path::new(&folder).join("ovn-nb.ovsschema")).unwrap();
    let mut schema: Value = serde_json::from_slice(&text).unwrap();
    let port = json!({"type": "uuid", "refTable": "Logical_Router_Port", "refType": "weak"});
    schema["tables"]["Logical_Router_Policy"]["columns"]["output_port"] =
        json!({"type": {"key": port, "min": 0, "max": 1}});
    schema["tables"]["Logical_Router_Port"]["columns"]["networks"]["type"]["min"] = json!(0);
    schema
}

/// A Northbound database on its own, with no northd or Southbound database.
struct Ovn {
    server: Child,
    config: Arc<Config>,
}

impl Ovn {
    async fn start(dir: &Path, name: &str, options: &str) -> Self {
        let (file, socket) = (dir.join(name), dir.join(name).with_extension("sock"));
        let schema_file = file.with_extension("ovsschema");
        fs::write(&schema_file, schema().to_string()).unwrap();
        let create = Command::new("ovsdb-tool").arg("create").args([&file, &schema_file]).status();
        assert!(create.unwrap().success());
        let mut server = Command::new("ovsdb-server");
        server
            .env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()))
            .env("OVS_RUNDIR", dir);
        let server = server
            .arg(file)
            .arg(format!("--remote=punix:{}", socket.display()))
            .stderr(Stdio::null());
        let config = Config::from_text(format!(
            "[database]\nconnection = sqlite:///{0}/store\n\
             [ovn]\novn_nb_connection = unix:{1}\novn_sb_connection = unix:{0}/none\n{2}{options}",
            dir.display(),
            socket.display(),
            script::OPTIONS,
        ));
        let ovn = Self { server: server.spawn().unwrap(), config: config.unwrap().into() };
        for _ in 0..6000 {
            if ovn.cluster().connect().await.is_ok() {
                return ovn;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("ovsdb-server did not start");
    }

    fn cluster(&self) -> Cluster {
        Cluster::new(&self.config.ovn.northbound, NORTHBOUND).unwrap()
    }

    async fn watch(&self) -> Session {
        let mut session = self.cluster().connect().await.unwrap();
        session
            .monitor(Northbound::monitor_requests(), &LastTransactionId::default())
            .await
            .unwrap();
        session
    }

    /// Every row but NB_Global's.
    async fn rows(&self) -> BTreeMap<(&'static str, Uuid), String> {
        let updates = self
            .watch()
            .await
            .take_updates()
            .into_iter()
            .filter(|update| update.table != "NB_Global");
        let show = |edit| {
            if let RowChange::Insert(row) = edit { format!("{row:?}") } else { unreachable!() }
        };
        updates.map(|update| ((update.table, update.uuid), show(update.edit))).collect()
    }
}

impl Drop for Ovn {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

async fn await_applied(worker: &Worker, store: &Store) {
    // A write that changed nothing does not wait, so this receipt claims a change.
    let keys = vec![Key { kind: Network::KIND, uuid: Uuid::nil() }];
    let receipt = Receipt { sequence: store.snapshot().head.stamp.sequence, keys };
    for _ in 0..30 {
        if worker.applied(&receipt, Extent::DeferredRows).await {
            return;
        }
    }
    panic!("the writer does not catch up");
}

/// Checks one script. Each group of steps is one commit, as when requests arrive together.
async fn check(groups: Vec<Vec<Step>>, options: &str, written: &RefCell<BTreeSet<&'static str>>) {
    let dir = TempDir::new().unwrap();
    let stepwise = Ovn::start(dir.path(), "stepwise", options).await;
    let config = &stepwise.config;
    let store = Store::open(&config.database).await.unwrap();
    let worker = Worker::start(store.clone(), config.clone()).await.unwrap();
    let (mut session, mut northbound) = (stepwise.watch().await, Northbound::default());
    let mut owners = Dirty::default();

    for group in groups {
        let shared = config.clone();
        let run = move |fork: &mut _| {
            Ok::<_, ()>(Vec::from_iter(group.iter().map(|step| step.run(fork, &shared))))
        };
        let (requests, _) = store.write(None, run).await.unwrap().unwrap();
        await_applied(&worker, &store).await;
        // The reply to an empty transaction follows every earlier update.
        session.transact(&[]).await.unwrap().unwrap();
        for update in session.take_updates() {
            written.borrow_mut().insert(update.table);
            northbound.apply(update, &mut owners);
        }

        let model = &store.snapshot().model;
        owners.units.extend(Unit::all(model));
        let mut second_pass = Plan::new(&northbound);
        owners.units.iter().for_each(|&key| second_pass.add(key, render(key, model, config)));
        let operations = second_pass.into_operations();
        assert!(
            operations.is_empty(),
            "after {requests:#?} a full pass would write {operations:#?}"
        );
    }

    // A worker that takes over would make again any metadata port that the steps have deleted.
    let shared = config.clone();
    store
        .write(None, move |fork| {
            metadata::ensure_all_ports(fork, &shared);
            Ok::<_, ()>(())
        })
        .await
        .unwrap()
        .unwrap();
    await_applied(&worker, &store).await;
    drop(worker);
    let at_once = Ovn::start(dir.path(), "at-once", options).await;
    await_applied(&Worker::start(store.clone(), at_once.config.clone()).await.unwrap(), &store)
        .await;
    let (stepwise, at_once) = (stepwise.rows().await, at_once.rows().await);
    assert_eq!(Vec::from_iter(stepwise.keys()), Vec::from_iter(at_once.keys()));
    stepwise.values().zip(at_once.values()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}

/// Runs `usual_cases` from seed 1, unless `NUCLEON_CASES` and `NUCLEON_SEED` say otherwise.
fn runner(usual_cases: u32) -> TestRunner {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    TestRunner::new(ProptestConfig {
        cases: setting("NUCLEON_CASES", usual_cases),
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(setting("NUCLEON_SEED", 1).into()),
        failure_persistence: None,
        ..Default::default()
    })
}

/// One long script for each of a runner's cases.
fn scripts(usual_cases: u32) -> impl Iterator<Item = Vec<Step>> {
    let (mut runner, steps) = (runner(usual_cases), prop::collection::vec(Step::any(), 700));
    (0..runner.config().cases).map(move |_| steps.new_tree(&mut runner).unwrap().current())
}

/// Checks random scripts, and returns the tables that they wrote to.
fn check_scripts(usual_cases: u32, options: &str) -> BTreeSet<&'static str> {
    let scripts = prop::collection::vec(prop::collection::vec(Step::any(), 1..7), 200..300);
    let written = RefCell::default();
    let outcome = runner(usual_cases).run(&scripts, |groups| {
        tokio::runtime::Runtime::new().unwrap().block_on(check(groups, options, &written));
        Ok(())
    });
    outcome.map_err(drop).unwrap();
    written.into_inner()
}

#[test]
fn small_steps_end_where_one_full_render_does() {
    let written = check_scripts(6, "");
    let elsewhere = [Table::GatewayChassis, Table::Policy];
    for table in Table::ALL.iter().filter(|it| !elsewhere.contains(it)).map(|table| table.name()) {
        assert!(written.contains(table), "no request has put a row in {table}");
    }
}

#[test]
fn small_steps_end_where_one_full_render_does_with_a_switch_for_each_segment() {
    let options = "[ovn]\nlogical_switch_per_vlan_segment = true\n[ml2]\nproject_network_types = vlan,geneve\n";
    assert!(check_scripts(2, options).contains(Table::Dns.name()));
}

#[test]
fn small_steps_end_where_one_full_render_does_with_bgp() {
    let written = check_scripts(2, "[DEFAULT]\nservice_plugins = ovn-bgp\n");
    assert!(written.contains(Table::Policy.name()), "only {written:?} were written");
}

#[test]
fn small_steps_end_where_one_full_render_does_in_ovirt() {
    let written = check_scripts(3, "[DEFAULT]\nauth_strategy = ovirt\n");
    assert!(written.contains(Table::RouterPort.name()), "only {written:?} were written");
}
