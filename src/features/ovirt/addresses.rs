//! Keeps ports' addresses in step with subnets on an oVirt site. The engine creates and deletes
//! subnets while VMs run, and never asks for an address. So ports get addresses when a subnet is
//! created, and keep them when the subnet is deleted.

use crate::kinds::port::FixedIp;
use crate::kinds::port::addresses::with_address_on;
use crate::kinds::{Port, Subnet};
use crate::model::{Fork, Model};
use crate::types::Id;

/// Assigns to a new subnet the addresses in its range that have no subnet, and gives an address to
/// each port that lacks one.
pub fn serve_existing_ports(fork: &mut Fork, subnet: &Subnet) {
    let ports = Vec::from_iter(fork.ports_of(subnet.network_id).map(|port| port.id));
    let fits = |fixed: &&mut FixedIp| fixed.is_stray() && subnet.cidr.contains(&fixed.ip_address);
    for &port in &ports {
        fork.edit(port, |port| {
            port.fixed_ips.iter_mut().filter(fits).for_each(|it| it.subnet_id = subnet.id)
        });
    }
    for id in ports {
        let before = Model::clone(fork);
        fork.edit(id, |port| give_address(&before, port, subnet));
    }
}

/// Gives a port with no address an address of each family, if its network's subnets now have room.
pub fn serve_unaddressed_port(model: &Model, port: &mut Port) {
    if port.fixed_ips.is_empty() {
        model.subnets_of(port.network_id).for_each(|subnet| give_address(model, port, subnet));
    }
}

/// Gives a guest an address on `subnet`, if there is room and the guest is on no subnet of that
/// family.
fn give_address(model: &Model, port: &mut Port, subnet: &Subnet) {
    let is_served = model.addresses_of(port).any(|(_, own)| own.family() == subnet.family());
    if port.service_role.is_none()
        && !port.unaddressed
        && !is_served
        && let Ok(fixed_ips) = with_address_on(model, port, subnet, None)
    {
        port.fixed_ips = fixed_ips;
    }
}

/// Leaves guests their addresses on a subnet that is being deleted, as addresses with no subnet.
pub fn detach_guests(fork: &mut Fork, id: Id<Subnet>) {
    for guest in
        Model::clone(fork).with(Port::BY_SUBNET, id).filter(|port| port.service_role.is_none())
    {
        fork.edit(guest.id, |port| {
            let held = port.fixed_ips.iter_mut().filter(|fixed| fixed.subnet_id == id);
            held.for_each(|fixed| fixed.subnet_id = FixedIp::NO_SUBNET);
        });
    }
}
