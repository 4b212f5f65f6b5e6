//! Watches the Northbound database for a write from a worker whose term was over.
//!
//! The next worker would undo such a write at once, so the rows at the end cannot show it. But
//! each write stamps NB_Global with the commit that it was made from, and no stamp may be older
//! than the one before.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, sleep};
use std::time::Duration;

use crate::support::*;

#[derive(Default)]
pub struct Witness {
    pub stamps: usize,
    /// Each commit number that followed a higher one, with that one.
    pub regressions: Vec<(u64, u64)>,
}

impl Witness {
    /// Follows all three members, so that no fault blinds it.
    pub fn watch(fleet: &Fleet, over: &AtomicBool) -> Self {
        let witness = Mutex::default();
        in_parallel(3, |member| {
            while !over.load(Ordering::Relaxed) {
                follow(
                    &format!("unix:{}", fleet.path(&format!("nb{}.sock", member + 1)).display()),
                    &witness,
                    over,
                );
            }
        });
        witness.into_inner().unwrap()
    }
}

/// Until that member goes away.
fn follow(remote: &str, witness: &Mutex<Witness>, over: &AtomicBool) {
    let mut command = Command::new("ovsdb-client");
    command.args([
        "--format=csv",
        "monitor",
        remote,
        "OVN_Northbound",
        "NB_Global",
        "external_ids",
    ]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let stamps = lines
                .filter(|line| line.contains(",new,"))
                .filter_map(|line| line.split('/').nth(1)?.parse().ok());
            stamps.fold(0, |last, stamp| {
                let mut witness = witness.lock().unwrap();
                witness.stamps += 1;
                witness.regressions.extend((stamp < last).then_some((stamp, last)));
                stamp
            })
        });
        while !over.load(Ordering::Relaxed) && !reader.is_finished() {
            sleep(Duration::from_millis(100));
        }
        _ = child.kill();
    });
    child.wait().unwrap();
}
