//! Black-box tests: the real binary, over real OVN processes and a real database.
//!
//! With `NUCLEON_TEST_DATABASE=postgresql`, each [`support::Cloud`] has that instead of SQLite.

mod addressing;
mod agent;
mod agents;
mod bad_input;
mod collections;
mod contention;
mod dev;
mod discovery;
mod drift;
mod failover;
mod faults;
mod filtering;
mod floating_ips;
mod forwarding;
mod gateways;
mod identity;
mod keystone;
mod migration;
mod multihoming;
mod names;
mod networks;
mod outages;
mod ovirt;
mod packets;
mod policy;
mod ports;
mod qos;
mod quotas;
mod raft;
mod routers;
mod rows;
mod security_groups;
mod segments;
mod sharing;
mod status;
mod store;
mod subnet_pools;
mod subnets;
mod support;
mod tls;
mod trunks;
mod upgrade;
mod writer;
