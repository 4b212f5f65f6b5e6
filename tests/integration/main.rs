//! Black-box tests: the real binary, over real OVN processes and a real SQLite file.

mod agents;
mod bad_input;
mod collections;
mod dev;
mod discovery;
mod identity;
mod networks;
mod packets;
mod ports;
mod rows;
mod status;
mod store;
mod subnets;
mod support;
mod writer;
