//! The names and text forms that Neutron uses in OVN, which nucleon keeps.

use std::net::IpAddr;

use uuid::Uuid;

use crate::model::Key;
use crate::types::ip;

/// The port group that drops whatever no security group rule allows.
pub const DROP_GROUP: &str = "neutron_pg_drop";

/// The prefix that, followed by the id, makes Neutron's name for the row of a network or router.
pub const ROW_PREFIX: &str = "neutron-";

pub fn row_name(id: impl std::fmt::Display) -> String {
    format!("{ROW_PREFIX}{id}")
}

pub fn join(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The IP addresses in `MAC IP…` or `IP/LENGTH`.
pub fn addresses_in(entry: &str) -> impl Iterator<Item = IpAddr> {
    entry.split_whitespace().filter_map(ip::parse_prefix).map(|prefix| prefix.addr())
}

/// The UUID of the row that holds the DNS records of `owner`.
pub fn dns_row(owner: Key) -> Uuid {
    owner.id::<()>().derive("dns")
}
