//! The OpenStack networking API on OVN.
//!
//! The modules are listed by layer, lowest first. Each imports only from the layers above it
//! in this file, or from its own without a cycle. `docs/architecture.md` gives the reasons.

// Ground
mod config;
mod net;
mod telemetry;
mod types;

// Wire
mod ovsdb;

// State
mod model;

// Decisions, with no I/O
mod ovn;
mod policy;
mod resources;

// Effects
mod auth;
mod nova;
mod store;

// Loops
mod import;
mod sync;

// Edges
pub mod agent;
mod api;
mod dev;
mod doctor;
mod hook;

// Entry
mod cli;
#[cfg(any(test, fuzzing))]
pub mod fuzz;

pub use cli::main;
