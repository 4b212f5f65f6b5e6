//! One program for every target, which `TARGET` chooses.

#![no_main]

use std::sync::LazyLock;

use nucleon::fuzz;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("TARGET").as_deref() {
    Ok("ovsdb") => fuzz::ovsdb,
    Ok("ini") => fuzz::ini,
    Ok("query") => fuzz::query,
    Ok("hook") => fuzz::hook,
    _ => panic!("TARGET must be ovsdb, ini, query or hook"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
