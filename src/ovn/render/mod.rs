//! The rows that each resource should have, with Neutron's names and keys. Keys that change
//! with no change in behaviour, such as revision numbers, are left out: each write costs
//! northd time.

mod dhcp;
pub(super) mod dns;
mod floating_ip;
mod gateway;
mod log;
mod network;
mod port;
mod qos;
mod router;
mod security_group;

use super::rows::Rows;
use super::{Unit, adoption};
use crate::config::Config;
use crate::model::{Estate, Key, Kind, Model, Port};
use crate::ovsdb::Datum;
pub use dns::render_names;
pub use security_group::DROP_GROUP;

/// The reason for asking never changes the answer. A resource that is gone has no rows.
pub fn render(unit: Unit, model: &Model, config: &Config) -> Rows {
    let mut rows = Rows::owned_by(unit);
    match unit {
        Unit::DropGroup => security_group::render_drop_group(&mut rows, model),
        Unit::LogMeter => log::render_meter(&mut rows, model, &config.packet_log),
        Unit::Record(key) => _ = render_record(&mut rows, key, model, config),
        Unit::Names(network) => dns::render(&mut rows, network.id(), model, config),
    }
    let owner = if unit == Unit::DropGroup { Some(Key::of(Estate::ID)) } else { unit.key() };
    if let Some(found) = owner.and_then(|key| model.standard(key)?.adoption.as_ref()) {
        adoption::apply(&mut rows, found);
    }
    rows
}

fn render_record(rows: &mut Rows, key: Key, model: &Model, config: &Config) -> Option<()> {
    match key.kind {
        Kind::Network => network::render(rows, model.get(key.id())?, model, config),
        Kind::Subnet => dhcp::render_subnet(rows, model.get(key.id())?, model, config),
        Kind::AddressGroup => security_group::render_addresses(rows, model.get(key.id())?),
        Kind::SecurityGroup => security_group::render(rows, model.get(key.id())?, model, config),
        Kind::SecurityGroupRule => {
            security_group::render_rule(rows, model.get(key.id())?, model, config)
        }
        Kind::Port => port::render(rows, model.get(key.id())?, model, config),
        Kind::Router => router::render(rows, model.get(key.id())?, model, config),
        Kind::FloatingIp => floating_ip::render(rows, model.get(key.id())?, model, config)?,
        _ => debug_assert!(!key.kind.has_rows()),
    }
    Some(())
}

/// The options of NB_Global that we set. An oVirt site's stay as they are.
pub(super) fn global_options(config: &Config) -> Datum {
    // By default OVN answers ARP for a port that is down, which takes its address from whoever uses it.
    let ignore_lsp_down = ("ignore_lsp_down", config.ovn.answers_for_down_ports.to_string());
    Datum::map(config.ovirt.is_none().then_some(ignore_lsp_down))
}

/// Each of a port's addresses, with the length of its subnet's prefix.
fn cidrs(port: &Port, model: &Model) -> Vec<String> {
    model
        .addresses_of(port)
        .map(|(address, subnet)| format!("{address}/{}", subnet.cidr.prefix_len()))
        .collect()
}

/// With its id, this is what Neutron calls the row of a network or router.
pub const ROW_PREFIX: &str = "neutron-";

pub fn row_name(id: impl std::fmt::Display) -> String {
    format!("{ROW_PREFIX}{id}")
}

fn join(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
