//! Black-box tests: the real binary, over real OVN processes and a real SQLite file.

mod agents;
mod bad_input;
mod collections;
mod contention;
mod dev;
mod discovery;
mod floating_ips;
mod gateways;
mod identity;
mod keystone;
mod migration;
mod names;
mod networks;
mod packets;
mod policy;
mod ports;
mod quotas;
mod routers;
mod rows;
mod security_groups;
mod status;
mod store;
mod subnet_pools;
mod subnets;
mod support;
mod writer;
