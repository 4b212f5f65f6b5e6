//! Neutron's extensions: those that we have, and why we lack the others. Clients change their
//! behaviour by this list, so one is offered only once it does all that it promises.

/// Alias, name, the date of Neutron's definition, and what it adds. The names are Neutron's to the
/// letter, as the `openstack` client and Manila look extensions up by name.
#[rustfmt::skip]
pub const OFFERED: &[[&str; 4]] = &[
    ["address-group", "Address group", "2020-07-15", "Prefixes that security group rules name as one."],
    ["address-scope", "Address scope", "2015-07-26", "Sets of subnet pools that do not overlap."],
    ["agent", "agent", "2013-02-03", "Lists the OVN agents on each host."],
    ["allowed-address-pairs", "Allowed Address Pairs", "2013-07-23", "A port may send from further addresses."],
    ["auto-allocated-topology", "Auto Allocated Topology Services", "2016-01-01", "Makes a project a network and a router on request."],
    ["availability_zone", "Availability Zone", "2015-01-01", "Lists the zones of the gateway chassis."],
    ["binding", "Port Binding", "2014-02-03", "Says where and how a port is plugged."],
    ["binding-extended", "Port Bindings Extended", "2017-07-17", "Binds a port on a second host, for a live migration."],
    ["default-subnetpools", "Default Subnetpools", "2016-02-18", "A subnet can come from the default pool."],
    ["dhcp_agent_scheduler", "DHCP Agent Scheduler", "2013-02-07", "Shows that no network needs a DHCP agent."],
    ["dns-integration", "DNS Integration", "2015-08-15", "Guests find each other by their ports' names."],
    ["empty-string-filtering", "Empty String Filtering Extension", "2018-05-01", "An empty filter finds empty values."],
    ["enable-default-route-bfd", "Enable Default Route BFD", "2023-02-27", "A default route is used only while its next hop answers BFD."],
    ["enable-default-route-ecmp", "Enable Default Route ECMP", "2023-02-27", "Each of a router's gateways has a default route."],
    ["expose-port-forwarding-in-fip", "Expose Floating IP port forwardings", "2018-06-28", "A floating IP lists its port forwardings."],
    ["ext-gw-mode", "Neutron L3 Configurable external gateway mode", "2013-03-28", "A router's SNAT can be turned off."],
    ["external-gateway-multihoming", "Neutron L3 External Gateway Multihoming", "2023-01-18", "A router can have several gateways."],
    ["external-net", "Neutron external network", "2013-01-14", "Marks the networks that lead out of the cloud."],
    ["extra_dhcp_opt", "Neutron Extra DHCP options", "2013-03-17", "DHCP options for a single port."],
    ["extraroute", "Neutron Extra Route", "2013-02-01", "Static routes on a router."],
    ["extraroute-atomic", "Atomically add/remove extra routes", "2019-07-10", "Adds and removes routes without replacing the others."],
    ["filter-validation", "Filter parameters validation", "2018-07-04", "An unknown filter is an error."],
    ["fip-port-details", "Floating IP Port Details Extension", "2018-04-09", "A floating IP describes its port."],
    ["flavors", "Neutron Service Flavors", "2015-09-17", "A catalogue of kinds of router."],
    ["floating-ip-port-forwarding", "Floating IP Port Forwarding", "2018-01-19", "Leads single ports of a floating IP to guests."],
    ["floating-ip-port-forwarding-description", "Floating IP Port Forwarding new attribute description", "2019-11-01", "A port forwarding has a description."],
    ["floating-ip-port-forwarding-detail", "Floating IP port forwarding detail", "2022-05-06", "A floating IP gives the id and the port of each forwarding."],
    ["floating-ip-port-forwarding-port-ranges", "Floating IP Port Forwarding support port ranges", "2020-07-01", "A port forwarding can take a range of ports."],
    ["floating-ip-router-writable", "Floating IP Router (writable)", "2026-08-05", "A floating IP can name its router."],
    ["floatingip-pools", "Floating IP Pools Extension", "2018-03-21", "Lists the subnets that floating IPs come from."],
    ["ip-substring-filtering", "IP address substring filtering", "2017-11-28", "Finds ports by part of an address."],
    ["ip_allocation", "IP Allocation", "2016-06-10", "A port says whether it is meant to have no address."],
    ["l2_adjacency", "L2 Adjacency", "2016-04-12", "A network says whether it is routed."],
    ["l3-agent-scheduler-ha-chassis-priority", "L3 Agent Scheduler HA Chassis Priority", "2026-03-31", "Sets the order of a router's gateway chassis."],
    ["l3-flavors", "Router Flavor Extension", "2016-05-17", "A router can have a flavor whose driver is OVN."],
    ["l3-ha", "HA Router extension", "2014-04-26", "A router says that its gateway fails over."],
    ["l3_agent_scheduler", "L3 Agent Scheduler", "2013-02-07", "Shows and changes which chassis carry a router's gateway."],
    ["logging", "Logging API Extension", "2017-01-01", "Logs the packets that security groups pass or drop."],
    ["multi-provider", "Multi Provider Network", "2013-06-27", "A network can be made with several segments."],
    ["net-mtu", "Network MTU", "2015-03-25", "Shows a network's MTU."],
    ["net-mtu-writable", "Network MTU (writable)", "2017-07-12", "Sets a network's MTU."],
    ["network-ip-availability", "Network IP Availability", "2015-09-24", "Counts the addresses of each network."],
    ["network-ip-availability-details", "Network IP Availability Details Extension", "2025-10-31", "Counts them apart for prefixes and for allocation pools."],
    ["network_availability_zone", "Network Availability Zone", "2015-01-01", "A network can name availability zones."],
    ["nucleon-batch", "Batches", "2026-12-25", "Several writes of any kinds commit together."],
    ["nucleon-cascade", "Cascading deletes", "2026-12-25", "A network or a router goes with what depends on it."],
    ["nucleon-dry-run", "Dry runs", "2026-12-25", "A write says what it would do, and keeps nothing."],
    ["nucleon-idempotency-key", "Idempotency keys", "2026-12-25", "A repeated POST returns the first result."],
    ["nucleon-reachability", "Reachability", "2026-12-25", "Says whether a port can reach another, and why not."],
    ["nucleon-refusal", "Refusals by OVN", "2026-12-25", "A resource whose rows OVN refuses says why."],
    ["nucleon-topology", "Topology", "2026-12-25", "A project's networks, routers and ports, laid out to be drawn."],
    ["nucleon-wait", "Waiting for hosts", "2026-12-25", "A write is answered once the hosts concerned have applied it."],
    ["nucleon-watch", "Watches", "2026-12-25", "Streams each change from a list's position on."],
    ["pagination", "Pagination support", "2016-06-12", "Lists come in pages on request."],
    ["port-device-profile", "Port device profile", "2020-12-17", "A port names a Cyborg device profile, for Nova."],
    ["port-mac-address-regenerate", "Neutron Port MAC address regenerate", "2018-05-03", "A null MAC address draws a new one."],
    ["port-numa-affinity-policy", "Port NUMA affinity policy", "2020-07-08", "A port has a NUMA policy, for Nova."],
    ["port-numa-affinity-policy-socket", "Port NUMA affinity policy \"socket\"", "2024-02-09", "That policy can be `socket`."],
    ["port-security", "Port Security", "2012-07-23", "Drops what a port sends from addresses that are not its own."],
    ["project-id", "project_id field enabled", "2016-09-09", "project_id stands beside tenant_id."],
    ["provider", "Provider Network", "2012-09-07", "Maps networks onto physical networks."],
    ["qinq", "QinQ networks", "2024-12-02", "A VLAN network can carry its guests' tags inside an 802.1ad one."],
    ["qos", "Quality of Service", "2015-06-08", "Limits, marks and guarantees the traffic of ports."],
    ["qos-bw-limit-direction", "Direction for QoS bandwidth limit rule", "2017-04-10", "A bandwidth limit can be on ingress."],
    ["qos-bw-minimum-ingress", "Ingress direction for QoS minimum bandwidth rule", "2018-07-09", "A minimum bandwidth can be on ingress, which OVN does not enforce."],
    ["qos-default", "QoS default policy", "2017-04-10", "A project can have a default QoS policy."],
    ["qos-fip", "Floating IP QoS", "2017-07-20", "A floating IP can have a QoS policy."],
    ["qos-gateway-ip", "Router gateway IP QoS", "2018-02-24", "A router's gateway can have a QoS policy."],
    ["qos-port-network-policy", "QoS port network policy ID", "2019-11-01", "A port shows its network's QoS policy."],
    ["qos-pps", "QoS Rule Type Packet per Second Extension", "2021-05-12", "Packet rate limit rules, which OVN cannot apply to a port."],
    ["qos-pps-minimum", "QoS minimum packet rate rule", "2021-07-14", "Minimum packet rate rules, which OVN cannot apply to a port."],
    ["qos-pps-minimum-rule-alias", "QoS minimum packet rate rule alias", "2021-10-22", "Reaches such a rule by its id alone."],
    ["qos-rule-type-details", "Details of QoS rule types", "2017-06-22", "Shows the values that a type of QoS rule takes."],
    ["qos-rule-type-filter", "Allow to filter the list of QoS rule types", "2022-02-02", "Lists the types of QoS rule that OVN cannot apply, too."],
    ["qos-rules-alias", "Quality of Service rules alias API", "2018-10-07", "Reaches a QoS rule by its id alone."],
    ["quota-check-limit", "Quota engine limit check", "2021-09-08", "A limit can be checked against what is in use."],
    ["quota-check-limit-default", "Quota engine limit check by default", "2024-08-21", "A limit below what is in use needs force."],
    ["quota_details", "Quota details management support", "2017-02-10", "Shows what a project uses of each limit."],
    ["quotas", "Quota management support", "2012-07-29", "Limits what each project may make."],
    ["rbac-address-scope", "Add address_scope type to RBAC", "2020-02-12", "An address scope can be shared with one project."],
    ["rbac-policies", "RBAC Policies", "2015-06-17", "Shares a resource with chosen projects."],
    ["rbac-security-groups", "Add security_group type to network RBAC", "2019-02-14", "A security group can be shared."],
    ["revision-if-match", "If-Match constraints based on revision_number", "2016-12-11", "A write can demand a revision."],
    ["router", "Neutron L3 Router", "2012-07-20", "Routers, their gateways, and floating IPs."],
    ["router-enable-snat", "Exposes the router \"enable_snat\" read-only configuration flag", "2025-09-18", "A router shows whether its SNAT is on."],
    ["router_availability_zone", "Router Availability Zone", "2015-01-01", "Places a router's gateway in chosen zones."],
    ["security-group", "security-group", "2012-10-05", "Filters the traffic of ports."],
    ["security-groups-default-rules", "Default rules for security groups", "2022-12-19", "Sets the rules that new security groups start with."],
    ["security-groups-default-statefulness", "Security Groups Default Statefulness", "2026-04-13", "Sets whether new security groups are stateful."],
    ["security-groups-normalized-cidr", "Normalized CIDR field for security group rules", "2020-07-28", "A rule shows its prefix without host bits."],
    ["security-groups-remote-address-group", "Remote address group id field for security group rules", "2020-08-25", "A rule can name an address group."],
    ["security-groups-rules-belongs-to-default-sg", "Security group rule belongs to the project's default security group", "2023-05-23", "A rule says whether its group is the default."],
    ["security-groups-shared-filtering", "Security group filtering on the shared field", "2021-10-05", "A security group says whether it is shared."],
    ["segment", "Segment", "2016-02-24", "Segments, and routed networks."],
    ["segments-peer-subnet-host-routes", "Segments peer-subnet host routes", "2018-06-12", "A routed network's subnets have host routes to each other."],
    ["service-type", "Neutron Service Type Management", "2013-01-20", "Says what implements each service."],
    ["sorting", "Sorting support", "2016-06-12", "Lists are sorted on request."],
    ["standard-attr-description", "standard-attr-description", "2016-02-10", "Resources have a description."],
    ["standard-attr-revisions", "Resource revision numbers", "2016-04-11", "Resources have a revision number."],
    ["standard-attr-segment", "Standard Attribute Segment Extension", "2018-04-09", "A segment has a description, times and a revision."],
    ["standard-attr-tag", "Tag support for resources with standard attribute: port, subnet, subnetpool, network, security_group, router, floatingip, policy, trunk, network_segment_range", "2017-01-01", "Resources have tags."],
    ["standard-attr-timestamp", "Resource timestamps", "2016-09-12", "Resources say when they were made and changed."],
    ["stateful-security-group", "Stateful security group", "2019-11-26", "A group can filter without tracking connections."],
    ["subnet-external-network", "Subnet belongs to an external network", "2024-02-05", "A subnet says whether its network is external."],
    ["subnet-segmentid-writable", "Subnet SegmentID (writable)", "2018-03-12", "A subnet can join its network's one segment."],
    ["subnet-service-types", "Subnet service types", "2016-03-15", "A subnet can be for ports of some owners only."],
    ["subnet_allocation", "Subnet Allocation", "2015-03-30", "Cuts subnets from pools of prefixes."],
    ["subnet_onboard", "Subnet Onboard", "2018-12-18", "Moves a network's subnets into a pool."],
    ["subnetpool-prefix-ops", "Subnet Pool Prefix Operations", "2019-02-08", "Adds and removes a pool's prefixes."],
    ["tag-creation", "Tag creation extension", "2024-23-07", "Tags can be given at creation, and added by POST."],
    ["trunk", "Trunk Extension", "2016-01-01", "One interface carries further ports, under VLAN tags."],
    ["trunk-details", "Trunk port details", "2016-01-01", "A trunk's parent lists its subports."],
    ["vlan-transparent", "Vlantransparent", "2015-03-23", "A network can pass its guests' VLAN tags."],
];

const NO_DESIGNATE: &str =
    "It only steers what is published to Designate, which nucleon does not call.";
const NO_BANDWIDTH: &str = "Hosts' bandwidth is not reported to Placement, so Nova could place no port that asked for some.";

/// The others that Neutron 29 has on OVN.
pub const LEFT_OUT: &[[&str; 2]] = &[
    ["dns-domain-ports", NO_DESIGNATE],
    ["dns-integration-domain-keywords", NO_DESIGNATE],
    ["port-resource-request", NO_BANDWIDTH],
    ["port-resource-request-groups", NO_BANDWIDTH],
    ["subnet-dns-publish-fixed-ip", NO_DESIGNATE],
];

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::*;

    fn tables() -> String {
        let neutrons = OFFERED.iter().filter(|[alias, ..]| !alias.starts_with("nucleon-")).count();
        let row = |alias, text| format!("| `{alias}` | {text} |\n");
        format!(
            "Of the {} extensions that Neutron 29 has on OVN, nucleon has {neutrons}. It lacks these:\n\n\
             | Extension | Why |\n|---|---|\n{}\n\
             `GET /v2.0/extensions` lists the rest, and those of its own:\n\n\
             | Extension | What it adds |\n|---|---|\n{}",
            neutrons + LEFT_OUT.len(),
            String::from_iter(LEFT_OUT.iter().map(|[alias, why]| row(alias, why))),
            String::from_iter(OFFERED.iter().map(|[alias, .., what]| row(alias, what))),
        )
    }

    /// After a change to the lists, run this test with `UPDATE_DOCS=1`.
    #[test]
    fn the_manual_ends_with_these_lists() {
        const MARK: &str = "<!-- The rest is generated from src/resources/extensions.rs. -->\n";
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api.md");
        let manual = fs::read_to_string(file).unwrap();
        let (text, generated) = manual.split_once(MARK).unwrap();
        if env::var_os("UPDATE_DOCS").is_some() {
            return fs::write(file, [text, MARK, &tables()].concat()).unwrap();
        }
        assert!(generated == tables(), "docs/api.md is out of date: run this with UPDATE_DOCS=1");
    }
}
