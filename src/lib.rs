//! The OpenStack networking API on OVN.
//!
//! The modules are listed by layer, lowest first. Each imports only from the layers above it
//! in this file, or from its own without a cycle. `docs/architecture.md` gives the reasons.

// Ground
mod config;
mod net;
mod ovsdb;
mod telemetry;
mod types;

// The engine, which does no I/O and knows no kind
mod model;
mod ovn;
mod policy;
mod rest;

// The kinds, which do no I/O
mod kinds;

// Features across kinds, which do no I/O
mod features;

// Effects
mod auth;
mod openstack;
mod store;

// Loops
mod adopt;
mod worker;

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
