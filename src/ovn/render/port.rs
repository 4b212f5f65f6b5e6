//! A port is a switch port, with DHCP rows of its own if it has extra options.

use super::{dhcp, join, row_name};
use crate::config::Config;
use crate::model::{FixedIp, Model, Port};
use crate::ovn::rows::Rows;
use crate::ovn::tables::Table;
use crate::ovsdb::Datum;
use crate::types::ip::Family;

pub fn render(rows: &mut Rows, port: &Port, model: &Model, config: &Config) {
    let [dhcpv4, dhcpv6] =
        [Family::V4, Family::V6].map(|family| dhcp::render_port(rows, port, family, model, config));
    let row = rows
        .add(Table::SwitchPort, port.id.uuid())
        .under(Table::Switch, port.network_id.uuid(), "ports")
        .set("name", port.id.to_string())
        .set("type", "")
        .set("addresses", addresses(port))
        .set("enabled", port.admin_state_up)
        .set("dhcpv4_options", Datum::set(dhcpv4))
        .set("dhcpv6_options", Datum::set(dhcpv6))
        .id("neutron:port_name", port.name.as_str())
        .id("neutron:device_id", port.device_id.as_str())
        .id("neutron:device_owner", port.device_owner.as_str())
        .id("neutron:project_id", port.standard.project.as_str())
        .id("neutron:cidrs", join(cidrs(port, model), " "))
        .id("neutron:network_name", row_name(port.network_id))
        .id("neutron:vnic_type", port.binding.vnic_type.word());
    if !port.binding.host.is_empty() {
        row.key("options", "requested-chassis", port.binding.host.as_str());
    }
}

fn addresses(port: &Port) -> Datum {
    let ips = port.fixed_ips.iter().map(|fixed| fixed.ip_address.to_string());
    let own = join([port.mac.to_string()].into_iter().chain(ips), " ");
    // A guest without port security may use other MACs, so it hears frames for unknown ones.
    let is_open = !port.port_security_enabled && !port.is_infrastructure();
    Datum::set([own.as_str()].into_iter().chain(is_open.then_some("unknown")))
}

/// Each address with the length of its subnet's prefix.
fn cidrs(port: &Port, model: &Model) -> Vec<String> {
    let cidr = |fixed: &FixedIp| {
        Some(format!("{}/{}", fixed.ip_address, model.get(fixed.subnet_id)?.cidr.prefix_len()))
    };
    port.fixed_ips.iter().filter_map(cidr).collect()
}
