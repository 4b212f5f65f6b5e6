//! The fault harness. Seeded clients work against a [`Fleet`] while its processes are killed and
//! frozen and its links are broken. Then everything is mended, and the history is checked.
//!
//! `NUCLEON_FAULTS` is the number of faults, and `NUCLEON_SEED` the first round's seed. A seed
//! fixes what is done, but not how it interleaves. On Galera, the proxy sends writes to all nodes
//! if the seed is odd, and otherwise to one.

mod checks;
mod history;
mod nemesis;
mod watcher;
mod witness;
mod workload;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::support::*;
use watcher::Watcher;
use witness::Witness;
use workload::{Estate, Worker};

const CLIENTS: u64 = 4;
const FAULTS_PER_ROUND: u64 = 40;
const OPTIONS: &str = "[DEFAULT]\nagent_down_time = 6\ndns_domain = example.test.\n[ovn]\novn_metadata_enabled = true\n";

#[test]
fn nothing_is_lost_whatever_fails() {
    let (faults, first_seed) = (env_number("NUCLEON_FAULTS", 24), env_number("NUCLEON_SEED", 1));
    for (seed, done) in (first_seed..).zip((0..faults).step_by(FAULTS_PER_ROUND as usize)) {
        let count = FAULTS_PER_ROUND.min(faults - done);
        let outcome = std::panic::catch_unwind(|| round(seed, count));
        assert!(
            outcome.is_ok(),
            "to repeat this round: NUCLEON_TEST_DATABASE={} NUCLEON_SEED={seed} \
             NUCLEON_FAULTS={count} make soak",
            chosen_database()
        );
        println!("seed {seed} passed; {} of {faults} faults done", done + count);
    }
}

/// Raises a flag when dropped, so that a panic in one thread ends the others.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn round(seed: u64, faults: u64) {
    let balance = if seed % 2 == 1 { Balance::AllNodes } else { Balance::OneNode };
    let fleet = Fleet::start_on(SharedDatabase::start(balance), OPTIONS);
    let (estate, over) = (Estate::create(&fleet.servers[0].client()), AtomicBool::new(false));
    let watcher = Watcher::new(&fleet.servers[0].client());
    let (history, witness, watcher) = thread::scope(|scope| {
        let (fleet, estate, over) = (&fleet, &estate, &over);
        let witness = scope.spawn(|| Witness::watch(fleet, over));
        let watcher = scope.spawn(|| watcher.run(fleet, over));
        let client =
            |number| scope.spawn(move || Worker::new(fleet, estate, seed, number).run(over));
        let (clients, finish) = (Vec::from_iter((0..CLIENTS).map(client)), Finish(over));
        nemesis::run(fleet, seed, faults);
        drop(finish);
        (
            Vec::from_iter(clients.into_iter().flat_map(|client| client.join().unwrap())),
            witness.join().unwrap(),
            watcher.join().unwrap(),
        )
    });
    println!("{}", history::summary(&history));
    checks::all(&fleet, history, &witness, watcher);
}
