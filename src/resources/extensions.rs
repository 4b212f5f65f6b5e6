//! Neutron's extensions: those that we have, and why we lack the others. Clients change their
//! behaviour by this list, so one is offered only once it does all that it promises.

/// Alias, name, the date of Neutron's definition, and what it adds. openstacksdk's tests look for
/// the name of `external-net`.
#[rustfmt::skip]
pub const OFFERED: &[[&str; 4]] = &[
    ["address-group", "Address groups", "2020-07-15", "Prefixes that security group rules name as one."],
    ["address-scope", "Address scopes", "2015-07-26", "Sets of subnet pools that do not overlap."],
    ["agent", "Agents", "2013-02-03", "Lists the OVN agents on each host."],
    ["allowed-address-pairs", "Allowed address pairs", "2013-07-23", "A port may send from further addresses."],
    ["auto-allocated-topology", "Automatic topology", "2016-01-01", "Makes a project a network and a router on request."],
    ["availability_zone", "Availability zones", "2015-01-01", "Lists the zones of the gateway chassis."],
    ["binding", "Port binding", "2014-02-03", "Says where and how a port is plugged."],
    ["binding-extended", "Several port bindings", "2017-07-17", "Binds a port on a second host, for a live migration."],
    ["default-subnetpools", "Default subnet pools", "2016-02-18", "A subnet can come from the default pool."],
    ["dhcp_agent_scheduler", "DHCP agent views", "2013-02-07", "Shows that no network needs a DHCP agent."],
    ["dns-integration", "Internal DNS", "2015-08-15", "Guests find each other by their ports' names."],
    ["empty-string-filtering", "Empty string filtering", "2018-05-01", "An empty filter finds empty values."],
    ["enable-default-route-bfd", "BFD on default routes", "2023-02-27", "A default route is used only while its next hop answers BFD."],
    ["enable-default-route-ecmp", "ECMP default routes", "2023-02-27", "Each of a router's gateways has a default route."],
    ["expose-port-forwarding-in-fip", "Forwardings of a floating IP", "2018-06-28", "A floating IP lists its port forwardings."],
    ["ext-gw-mode", "Gateway mode", "2013-03-28", "A router's SNAT can be turned off."],
    ["external-gateway-multihoming", "Several gateways", "2023-01-18", "A router can have several gateways."],
    ["external-net", "Neutron external network", "2013-01-14", "Marks the networks that lead out of the cloud."],
    ["extra_dhcp_opt", "Extra DHCP options", "2013-03-17", "DHCP options for a single port."],
    ["extraroute", "Extra routes", "2013-02-01", "Static routes on a router."],
    ["extraroute-atomic", "Atomic extra routes", "2019-07-10", "Adds and removes routes without replacing the others."],
    ["filter-validation", "Filter validation", "2018-07-04", "An unknown filter is an error."],
    ["fip-port-details", "Floating IP port details", "2018-04-09", "A floating IP describes its port."],
    ["flavors", "Flavors", "2015-09-17", "A catalogue of kinds of router."],
    ["floating-ip-port-forwarding", "Port forwarding", "2018-01-19", "Leads single ports of a floating IP to guests."],
    ["floating-ip-port-forwarding-description", "Forwarding descriptions", "2019-11-01", "A port forwarding has a description."],
    ["floating-ip-port-forwarding-detail", "Forwarding details", "2022-05-06", "A floating IP gives the id and the port of each forwarding."],
    ["floating-ip-port-forwarding-port-ranges", "Forwarded ranges", "2020-07-01", "A port forwarding can take a range of ports."],
    ["floating-ip-router-writable", "Chosen router", "2026-08-05", "A floating IP can name its router."],
    ["floatingip-pools", "Floating IP pools", "2018-03-21", "Lists the subnets that floating IPs come from."],
    ["ip-substring-filtering", "Address substring filtering", "2017-11-28", "Finds ports by part of an address."],
    ["ip_allocation", "Address allocation", "2016-06-10", "A port says whether it is meant to have no address."],
    ["l2_adjacency", "Layer 2 adjacency", "2016-04-12", "A network says whether it is routed."],
    ["l3-agent-scheduler-ha-chassis-priority", "Gateway priorities", "2026-03-31", "Sets the order of a router's gateway chassis."],
    ["l3-flavors", "Router flavors", "2016-05-17", "A router can have a flavor whose driver is OVN."],
    ["l3-ha", "Highly available routers", "2014-04-26", "A router says that its gateway fails over."],
    ["l3_agent_scheduler", "Gateway chassis views", "2013-02-07", "Shows and changes which chassis carry a router's gateway."],
    ["logging", "Packet logs", "2017-01-01", "Logs the packets that security groups pass or drop."],
    ["multi-provider", "Several segments", "2013-06-27", "A network can be made with several segments."],
    ["net-mtu", "Network MTU", "2015-03-25", "Shows a network's MTU."],
    ["net-mtu-writable", "Writable network MTU", "2017-07-12", "Sets a network's MTU."],
    ["network-ip-availability", "Address availability", "2015-09-24", "Counts the addresses of each network."],
    ["network-ip-availability-details", "Availability details", "2025-10-31", "Counts them apart for prefixes and for allocation pools."],
    ["network_availability_zone", "Network availability zones", "2015-01-01", "A network can name availability zones."],
    ["nucleon-batch", "Batches", "2026-12-25", "Several writes of any kinds commit together."],
    ["nucleon-cascade", "Cascading deletes", "2026-12-25", "A network or a router goes with what depends on it."],
    ["nucleon-dry-run", "Dry runs", "2026-12-25", "A write says what it would do, and keeps nothing."],
    ["nucleon-idempotency-key", "Idempotency keys", "2026-12-25", "A repeated POST returns the first result."],
    ["nucleon-reachability", "Reachability", "2026-12-25", "Says whether a port can reach another, and why not."],
    ["nucleon-refusal", "Refusals by OVN", "2026-12-25", "A resource whose rows OVN refuses says why."],
    ["nucleon-topology", "Topology", "2026-12-25", "A project's networks, routers and ports, laid out to be drawn."],
    ["nucleon-wait", "Waiting for hosts", "2026-12-25", "A write is answered once the hosts concerned have applied it."],
    ["nucleon-watch", "Watches", "2026-12-25", "Streams each change from a list's position on."],
    ["pagination", "Pagination", "2016-06-12", "Lists come in pages on request."],
    ["port-device-profile", "Device profiles", "2020-12-17", "A port names a Cyborg device profile, for Nova."],
    ["port-mac-address-regenerate", "MAC regeneration", "2018-05-03", "A null MAC address draws a new one."],
    ["port-numa-affinity-policy", "NUMA affinity", "2020-07-08", "A port has a NUMA policy, for Nova."],
    ["port-numa-affinity-policy-socket", "Socket affinity", "2024-02-09", "That policy can be `socket`."],
    ["port-security", "Port security", "2012-07-23", "Drops what a port sends from addresses that are not its own."],
    ["project-id", "Project id", "2016-09-09", "project_id stands beside tenant_id."],
    ["provider", "Provider networks", "2012-09-07", "Maps networks onto physical networks."],
    ["qinq", "QinQ", "2024-12-02", "A VLAN network can carry its guests' tags inside an 802.1ad one."],
    ["qos", "Quality of service", "2015-06-08", "Limits, marks and guarantees the traffic of ports."],
    ["qos-bw-limit-direction", "Ingress limits", "2017-04-10", "A bandwidth limit can be on ingress."],
    ["qos-bw-minimum-ingress", "Ingress minimums", "2018-07-09", "A minimum bandwidth can be on ingress, which OVN does not enforce."],
    ["qos-default", "Default QoS policy", "2017-04-10", "A project can have a default QoS policy."],
    ["qos-fip", "Floating IP QoS", "2017-07-20", "A floating IP can have a QoS policy."],
    ["qos-gateway-ip", "Gateway QoS", "2018-02-24", "A router's gateway can have a QoS policy."],
    ["qos-port-network-policy", "Inherited QoS policy", "2019-11-01", "A port shows its network's QoS policy."],
    ["qos-pps", "Packet rate limits", "2021-05-12", "Packet rate limit rules, which OVN cannot apply to a port."],
    ["qos-pps-minimum", "Minimum packet rates", "2021-07-14", "Minimum packet rate rules, which OVN cannot apply to a port."],
    ["qos-pps-minimum-rule-alias", "Packet rate aliases", "2021-10-22", "Reaches such a rule by its id alone."],
    ["qos-rule-type-details", "Rule type details", "2017-06-22", "Shows the values that a type of QoS rule takes."],
    ["qos-rule-type-filter", "Rule type filters", "2022-02-02", "Lists the types of QoS rule that OVN cannot apply, too."],
    ["qos-rules-alias", "QoS rule aliases", "2018-10-07", "Reaches a QoS rule by its id alone."],
    ["quota-check-limit", "Quota limit check", "2021-09-08", "A limit can be checked against what is in use."],
    ["quota-check-limit-default", "Quota limit check by default", "2024-08-21", "A limit below what is in use needs force."],
    ["quota_details", "Quota details", "2017-02-10", "Shows what a project uses of each limit."],
    ["quotas", "Quotas", "2012-07-29", "Limits what each project may make."],
    ["rbac-address-scope", "Shared address scopes", "2020-02-12", "An address scope can be shared with one project."],
    ["rbac-policies", "RBAC policies", "2015-06-17", "Shares a resource with chosen projects."],
    ["rbac-security-groups", "Shared security groups", "2019-02-14", "A security group can be shared."],
    ["revision-if-match", "If-Match", "2016-12-11", "A write can demand a revision."],
    ["router", "Routers", "2012-07-20", "Routers, their gateways, and floating IPs."],
    ["router-enable-snat", "Router SNAT flag", "2025-09-18", "A router shows whether its SNAT is on."],
    ["router_availability_zone", "Router availability zones", "2015-01-01", "Places a router's gateway in chosen zones."],
    ["security-group", "Security groups", "2012-10-05", "Filters the traffic of ports."],
    ["security-groups-default-rules", "Default rules", "2022-12-19", "Sets the rules that new security groups start with."],
    ["security-groups-default-statefulness", "Default statefulness", "2026-04-13", "Sets whether new security groups are stateful."],
    ["security-groups-normalized-cidr", "Normalised rule prefixes", "2020-07-28", "A rule shows its prefix without host bits."],
    ["security-groups-remote-address-group", "Rules on address groups", "2020-08-25", "A rule can name an address group."],
    ["security-groups-rules-belongs-to-default-sg", "Rules of the default group", "2023-05-23", "A rule says whether its group is the default."],
    ["security-groups-shared-filtering", "Shared group filter", "2021-10-05", "A security group says whether it is shared."],
    ["segment", "Segments", "2016-02-24", "Segments, and routed networks."],
    ["segments-peer-subnet-host-routes", "Routes between segments", "2018-06-12", "A routed network's subnets have host routes to each other."],
    ["service-type", "Service providers", "2013-01-20", "Says what implements each service."],
    ["sorting", "Sorting", "2016-06-12", "Lists are sorted on request."],
    ["standard-attr-description", "Descriptions", "2016-02-10", "Resources have a description."],
    ["standard-attr-revisions", "Revisions", "2016-04-11", "Resources have a revision number."],
    ["standard-attr-segment", "Segment attributes", "2018-04-09", "A segment has a description, times and a revision."],
    ["standard-attr-tag", "Tags", "2017-01-01", "Resources have tags."],
    ["standard-attr-timestamp", "Timestamps", "2016-09-12", "Resources say when they were made and changed."],
    ["stateful-security-group", "Stateless security groups", "2019-11-26", "A group can filter without tracking connections."],
    ["subnet-external-network", "External subnets", "2024-02-05", "A subnet says whether its network is external."],
    ["subnet-segmentid-writable", "Writable subnet segment", "2018-03-12", "A subnet can join its network's one segment."],
    ["subnet-service-types", "Subnet service types", "2016-03-15", "A subnet can be for ports of some owners only."],
    ["subnet_allocation", "Subnet pools", "2015-03-30", "Cuts subnets from pools of prefixes."],
    ["subnet_onboard", "Subnet onboarding", "2018-12-18", "Moves a network's subnets into a pool."],
    ["subnetpool-prefix-ops", "Prefix operations", "2019-02-08", "Adds and removes a pool's prefixes."],
    ["tag-creation", "Tag creation", "2024-23-07", "Tags can be given at creation, and added by POST."],
    ["trunk", "Trunks", "2016-01-01", "One interface carries further ports, under VLAN tags."],
    ["trunk-details", "Trunk details", "2016-01-01", "A trunk's parent lists its subports."],
    ["vlan-transparent", "VLAN transparency", "2015-03-23", "A network can pass its guests' VLAN tags."],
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
