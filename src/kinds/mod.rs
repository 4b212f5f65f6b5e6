//! Every kind of resource. A kind's folder holds all that there is to know about it: its record,
//! fields, policy, rules, references, rows, quota and extensions. Like the engine that they
//! implement, the kinds do no I/O.
//!
//! `docs/contributing.md` shows how to add a kind.

pub mod bgp;
mod declaration;

use declaration::kinds;
pub use declaration::{Declaration, extensions, operations, watchable};

// Each line declares a module, and registers the record that it has. Kinds reach OVN in this order,
// so each comes after those that its rows hang from.
kinds! {
    network::Network,
    subnet::Subnet,
    address_group::AddressGroup,
    security_group::SecurityGroup,
    security_group_rule::SecurityGroupRule,
    firewall_rule::FirewallRule,
    firewall_policy::FirewallPolicy,
    firewall_group::FirewallGroup,
    port::Port,
    router::Router,
    floating_ip::FloatingIp,
    segment::Segment,
    network_segment_range::NetworkSegmentRange,
    subnet_pool::SubnetPool,
    address_scope::AddressScope,
    qos_policy::QosPolicy,
    qos_rule::QosRule,
    trunk::Trunk,
    tap_mirror::TapMirror,
    port_forwarding::PortForwarding,
    rbac_policy::RbacPolicy,
    log::LogResource,
    default_security_group_rule::DefaultSecurityGroupRule,
    default_statefulness::SecurityGroupDefaultStatefulness,
    flavor::Flavor,
    service_profile::ServiceProfile,
    quota::Quota,
    agent::Agent,
    project::Project,
    user::User,
    adopted_site::AdoptedSite,
    neutron_cloud::NeutronCloud,
}
