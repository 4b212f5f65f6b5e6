//! Which of Neutron's tables are carried, which need not be, and which hold something that nucleon
//! cannot serve. A table that is not listed here counts as the last kind.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use uuid::Uuid;

use super::row::rows;
use crate::adopt::neutron::{Error, Report};
use crate::kinds::{Network, NeutronCloud};
use crate::model::Model;
use crate::store::neutron_tables::Tables;
use crate::types::{Id, Time};

/// The last migration of each release, as `alembic_version` names it.
const RELEASES: [(&str, u8); 6] = [
    ("0e6eff810791", 24),
    ("5bcb7b31ec7d", 25),
    ("ad80a9f07c5c", 26),
    ("d553edeb540f", 27),
    ("b1bca967e19d", 28),
    ("c7f8d9e0f1a2", 29),
];

/// The tables that an export writes, with spaces between. An import reads those that do not follow
/// from the others.
pub const CARRIED: &str = "address_associations address_groups address_scopes addressgrouprbacs
    addressscoperbacs allowedaddresspairs auto_allocated_topologies default_firewall_groups
    default_security_group dnsnameservers externalnetworks extradhcpopts
    firewall_group_port_associations_v2 firewall_groups_v2 firewall_policies_v2
    firewall_policy_rule_associations_v2 firewall_rules_v2 flavors flavorserviceprofilebindings
    floatingipdnses floatingips ipallocationpools ipallocations ipamallocationpools
    ipamallocations ipamsubnets logs ml2_flat_allocations ml2_geneve_allocations
    ml2_port_binding_levels ml2_port_bindings ml2_vlan_allocations ml2_vxlan_allocations
    network_segment_ranges networkdnsdomains networkrbacs networks networksecuritybindings
    networksegments ovn_revision_numbers portdeviceprofiles portdnses portforwardings
    porthardwareoffloadtype portnumaaffinitypolicies ports portsecuritybindings porttrusted
    portuplinkstatuspropagation providerresourceassociations provisioningblocks
    qos_bandwidth_limit_rules qos_dscp_marking_rules qos_fip_policy_bindings
    qos_minimum_bandwidth_rules qos_minimum_packet_rate_rules qos_network_policy_bindings
    qos_packet_rate_limit_rules qos_policies qos_policies_default qos_port_policy_bindings
    qos_router_gw_policy_bindings qospolicyrbacs quotas quotausages router_extra_attributes
    routerports routerroutes routers security_groups_default_statefulness
    securitygroupdefaultrules securitygroupportbindings securitygrouprbacs securitygrouprules
    securitygroups segmenthostmappings serviceprofiles standardattributes subnet_bgp_leak_routes
    subnet_dns_publish_fixed_ips subnet_service_types subnetpoolprefixes subnetpoolrbacs
    subnetpools subnetroutes subnets subports tags tap_mirrors trunks";

/// The beginnings of the names of tables that hold no resource: Neutron's locks and counters, and
/// what ML2/OVS leaves behind.
const BOOKKEEPING: &str = "agents alembic_version dvr_ ha_router_ ml2_distributed_port_bindings
    ml2_geneve_endpoints ml2_gre_ ml2_vxlan_endpoints network_subnet_lock networkdhcpagentbindings
    ovn_hash_ring reservations resourcedeltas routerl3agentbindings tap_id_associations";

/// The name by which an operator accepts a kind that nucleon lacks, and the beginnings of the names
/// of its tables. Any other table is accepted by its own name.
const OTHER_KINDS: &[(&str, &str)] = &[
    ("bgp", "bgp_"),
    ("bgpvpn", "bgpvpn"),
    ("evpn", "evpn_ vlan_allocations vni_"),
    // The tables of the first version of the firewall API.
    ("firewalls", "firewall"),
    ("local_ips", "local_ip"),
    ("metering", "metering"),
    ("ndp_proxies", "ndp_ router_ndp_"),
    ("port_mirroring", "tap_"),
    ("pvlan", "networkpvlan portpvlan"),
    ("vpn", "ikepolicies ipsec vpn"),
];

/// The column, if any, that is true in the rows of a table that mean something. Neutron has a row
/// for every id that could be allocated, and some extensions have one for every resource.
pub fn filter(table: &str) -> Option<&'static str> {
    match table {
        "ml2_geneve_allocations"
        | "ml2_gre_allocations"
        | "ml2_vlan_allocations"
        | "ml2_vxlan_allocations" => Some("allocated"),
        "networkpvlan" => Some("pvlan"),
        "router_ndp_proxy_state" => Some("enable_ndp_proxy"),
        _ => None,
    }
}

pub fn release(tables: &Tables) -> Result<u8, Error> {
    let versions =
        Vec::from_iter(rows(tables, "alembic_version").map(|row| row.text("version_num")));
    match RELEASES.iter().find(|(version, _)| versions.contains(version)) {
        Some(&(_, release)) => Ok(release),
        None if versions.is_empty() => {
            Err(Error::Unusable("the database does not hold Neutron's tables".into()))
        }
        None => Err(Error::Unusable(format!(
            "the database has the schema {}, which is not that of Neutron 24 (2024.1) to 29 (2026.2); \
             bring it to one of those with `neutron-db-manage upgrade heads`",
            versions.iter().map(|version| format!("{version:?}")).join(" and ")
        ))),
    }
}

/// Reports what the tables hold that nucleon cannot serve.
pub fn check(tables: &Tables, report: &mut Report) {
    let starts =
        |name: &str, prefixes: &str| prefixes.split_whitespace().any(|it| name.starts_with(it));
    let mut kinds = BTreeMap::<&str, Vec<String>>::new();
    for (name, table) in tables.iter().filter(|(_, table)| !table.rows.is_empty()) {
        if !CARRIED.split_whitespace().contains(name.as_str()) && !starts(name, BOOKKEEPING) {
            let kind = OTHER_KINDS.iter().find(|(_, prefixes)| starts(name, prefixes));
            let count = format!("{} rows of {name:?}", table.rows.len());
            kinds.entry(kind.map_or(name, |(kind, _)| kind)).or_default().push(count);
        }
    }
    for (kind, counts) in kinds {
        report.ask(kind, format!("nucleon does not serve what is in {}", counts.join(", ")));
    }
    for vpn in rows(tables, "vpnservices") {
        let (id, name, project) = (vpn.text("id"), vpn.text("name"), vpn.text("project_id"));
        let subject = format!("the VPN {} {name:?} of project {project:?}", id.escape_debug());
        report.ask("vpn", format!("{subject} would not carry over, and its tunnels would go down"));
    }
    for agent in rows(tables, "agents") {
        let heard: Time = agent.or_default("heartbeat_timestamp").unwrap_or_default();
        let name = format!("the {:?} on {:?}", agent.text("agent_type"), agent.text("host"));
        match Time::now() < heard.after(Duration::from_secs(86_400)) {
            true if agent.text("agent_type") == "NIC Switch agent" => report.ask(
                "rpc_agents",
                format!(
                    "{name} needs Neutron's RPC, and will stop working. Its virtual functions keep \
                     their settings, but no new SR-IOV port will bind there"
                ),
            ),
            true => report
                .ask("rpc_agents", format!("{name} needs Neutron's RPC, and will stop working")),
            false => {
                report.note(format!("{name} has been silent since {heard}, and is not carried"))
            }
        }
    }
}

/// Refuses a database that holds some other cloud, which an export would overwrite.
pub fn check_same_cloud(tables: &Tables, model: &Model, cloud: &NeutronCloud) -> Result<(), Error> {
    let ids =
        Vec::from_iter(rows(tables, "networks").filter_map(|row| row.value::<Uuid>("id").ok()));
    let is_known = |id: &Uuid| {
        cloud.sample.contains(id)
            || cloud.left_behind.contains(id)
            || model.get::<Network>(Id::new(*id)).is_some()
    };
    match ids.is_empty() || ids.iter().any(is_known) {
        true => Ok(()),
        false => Err(Error::Unusable(
            "the database holds another cloud: none of its networks is this one's".into(),
        )),
    }
}
