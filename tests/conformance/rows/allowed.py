"""The differences between Neutron's rows and nucleon's that are allowed, each with its reason.

A difference belongs here only if no packet can notice it, or if docs/openstack.md lists it as
deliberate. A pattern must match a whole line of compare.py, `PLACE: NEUTRON | NUCLEON`. A pattern
that matches nothing fails the run, so this list cannot outlive its reasons.
"""

from typing import NamedTuple


class Allowed(NamedTuple):
    reason: str
    patterns: list[str]


def differs(place: str, neutron: str, nucleon: str) -> str:
    return rf"{place}: (?:{neutron}) \| (?:{nucleon})"


def only_neutron(place: str, value: str) -> str:
    return differs(place, value, r"\(absent\)")


def only_nucleon(place: str, value: str) -> str:
    return differs(place, r"\(absent\)", value)


def names_gateway_port(subnet: str, prefix: str) -> list[str]:
    """The default route and the SNAT of the router `dual`, for one of its two gateways."""
    route = rf"Logical_Router_Static_Route\[neutron-<dual> \S+ {prefix}\.1\]"
    snat = rf"NAT\[neutron-<dual> snat {prefix}\.\d+ \S+\]"
    port = f"lrp-<dual on {subnet}>"
    return [
        only_nucleon(rf"{route}\.output_port", port),
        only_nucleon(rf"{snat}\.gateway_port", rf"Logical_Router_Port\[{port}\]"),
    ]


EMPTY = '""'
NAME = "<[^>]+>"
GATEWAY = "gw[12]"
GLOBAL = r"NB_Global\[\]"
# Rows that have the same identity are numbered.
ANY_ROW = r"\w+\[[^]]*\](?:#\d+)?"
SWITCH = rf"Logical_Switch\[neutron-{NAME}\]"
SEGMENT_SWITCH = r"Logical_Switch\[neutron-<racks vlan (physnet\d)>\]"
PORT = rf"Logical_Switch_Port\[{NAME}\]"
# The estate's networks that are behind a router with a gateway.
ROUTED_NETWORK = "neutron-<(back|bench|campus|front|rig)>"
# The balancer for one port of the estate's forwarded range.
RANGE_BALANCER = r"Load_Balancer\[pf-floatingip-<doors>-tcp-800[0-2]\]"

ALLOWED = [
    # Bookkeeping, from which OVN makes no flow.
    Allowed(
        "nucleon marks its rows, and stamps the database so that an old store cannot wipe it.",
        [
            only_nucleon(rf"{ANY_ROW}\.external_ids:nucleon:owner", r"\w+/.+"),
            only_nucleon(rf"{GLOBAL}\.external_ids:nucleon:(stamp|writer)", r"\S+"),
        ],
    ),
    Allowed(
        "Neutron finds stale rows by their revisions, and nucleon by comparing the rows themselves.",
        [only_neutron(rf"{ANY_ROW}\.external_ids:neutron:revision_number", r"\d+")],
    ),
    Allowed(
        "Neutron writes some notes even when they are empty. OVN reads none of them.",
        [
            only_neutron(rf"{SWITCH}\.external_ids:neutron:availability_zone_hints", EMPTY),
            only_neutron(rf"{PORT}\.external_ids:neutron:(mtu|port_capabilities|parent_hostname)", EMPTY),
            only_neutron(rf"{PORT}\.external_ids:neutron:subnet_pool_addr_scope[46]", EMPTY),
        ],
    ),
    Allowed(
        "These are notes for Neutron's own workers. ovn-bgp-agent needs a host there only for a virtual port.",
        [
            only_neutron(rf"{PORT}\.external_ids:neutron:host_id", f"{GATEWAY}|hv1"),
            only_neutron(r"Meter\[acl_log_meter\]\.external_ids:neutron:device_owner", "logging-plugin"),
            only_neutron(rf"{GLOBAL}\.external_ids:neutron:liveness_check_at", ".+"),
        ],
    ),
    Allowed(
        "For a network of several segments, nucleon notes the first one's type. OVN does not read it.",
        [differs(r"Logical_Switch\[neutron-<racks>\]\.external_ids:neutron:provnet-network-type", EMPTY, "vlan")],
    ),
    # Values that differ between any two deployments.
    Allowed(
        "Each database counts and times its own round trips to the hosts, and northd draws its own MACs.",
        [
            differs(rf"{GLOBAL}\.(nb|sb|hv)_cfg(_timestamp)?", r"\d+", r"\d+"),
            differs(rf"{GLOBAL}\.options:(mac_prefix|svc_monitor_mac)", "[0-9a-f:]+", "[0-9a-f:]+"),
        ],
    ),
    Allowed(
        "A logged rule's label only ties replies to the rule in conntrack. Any number but 0 will do.",
        [differs(r"ACL\[pg_<watched> [^]]+\]\.label", r"[1-9]\d*", r"[1-9]\d*")],
    ),
    # Two ways to ask OVN for the same thing.
    Allowed(
        "Neutron spells out values that are the defaults of OVN and Open vSwitch.",
        [
            only_neutron(rf"{GLOBAL}\.options:bfd-min-rx", "1000"),
            only_neutron(rf"{GLOBAL}\.options:bfd-min-tx", "100"),
            only_neutron(rf"{GLOBAL}\.options:bfd-mult", "3"),
            only_neutron(rf"{GLOBAL}\.options:(fdb|mac_binding)_removal_limit", "0"),
            only_neutron(rf"{SWITCH}\.other_config:broadcast-arps-to-all-routers", "[Tt]rue"),
        ],
    ),
    Allowed(
        "With several gateways, nucleon names the port that northd would find from the address.",
        [
            *names_gateway_port("public/4", r"203\.0\.113"),
            *names_gateway_port("partner/4", r"198\.18\.0"),
        ],
    ),
    Allowed(
        "A distributed floating IP of Neutron's names its router's only gateway, which northd takes anyway.",
        [
            only_neutron(
                r"NAT\[neutron-<(edge|lab-edge)> dnat_and_snat [^]]+\]\.gateway_port",
                r"Logical_Router_Port\[lrp-<\1 on (public|partner)/\S+>\]",
            )
        ],
    ),
    Allowed(
        "Neutron has a balancer for each port of a forwarded range. nucleon has the same VIPs in one.",
        [
            only_neutron(RANGE_BALANCER, r".* protocol=tcp vips=\{[\d.]+:800(\d)=[\d.]+:900\1\}"),
            only_neutron(
                r"Logical_(Router|Switch)\[neutron-<(edge|back|front)>\]\.load_balancer",
                "; ".join([RANGE_BALANCER] * 3),
            ),
            *(
                only_nucleon(rf"Load_Balancer\[pf-floatingip-<doors>-tcp\]\.vips:[\d.]+:800{n}", rf"[\d.]+:900{n}")
                for n in range(3)
            ),
        ],
    ),
    # Rows that Neutron makes in advance. A row that used one would differ, and fail the run.
    Allowed(
        "Neutron keeps a chassis group for each routed network's external ports. No port here uses one.",
        [
            only_neutron(rf"HA_Chassis_Group\[{ROUTED_NETWORK}\]", ".+"),
            only_neutron(rf"HA_Chassis\[{ROUTED_NETWORK} <{GATEWAY}>\]", ".+"),
        ],
    ),
    Allowed(
        "Neutron has a second meter for the logs of stateless groups. A meter limits logs, not traffic.",
        [only_neutron(r"Meter(_Band)?\[acl_log_meter_stateless\]", ".+")],
    ),
    # Deliberate, in docs/openstack.md.
    Allowed(
        "Gateway ports show no host, as it would change with each failover. Their chassis group places them.",
        [only_neutron(r"Logical_Switch_Port\[<\S+ on (public|partner)/\S+>\]\.options:requested-chassis", GATEWAY)],
    ),
    Allowed(
        "A distributed floating IP has its MAC once its port is bound or virtual. Neutron waits until it is first up.",
        [only_nucleon(r"NAT\[neutron-<edge> dnat_and_snat [^]]+\]\.external_mac", r"<MAC of to-(vip|web3) on public/4>")],
    ),
]

# These arise only under a file of options/, and are deliberate too.
ALLOWED_UNDER_OTHER_OPTIONS = [
    Allowed(
        "`broadcast_arps_to_all_routers` also applies to a network that an RBAC entry makes external.",
        [only_nucleon(r"Logical_Switch\[neutron-<partner>\]\.other_config:broadcast-arps-to-all-routers", "false")],
    ),
    Allowed(
        "DHCP serves a subnet that has no gateway, even with no metadata port to answer from.",
        [only_nucleon(r"DHCP_Options\[<storage/4>\]\.options:\w+", ".+")],
    ),
    Allowed(
        "With no metadata service, Neutron shows a new subnet's routes to other segments, but does not serve them.",
        [only_nucleon(r"DHCP_Options\[<racks/2>\]\.options:classless_static_route", r"\{10\.31\.0\.0/24,.+")],
    ),
    Allowed(
        "The switch of each segment notes that segment, and forgets learnt addresses. Neutron's first alone does.",
        [
            differs(rf"{SEGMENT_SWITCH}\.external_ids:neutron:provnet-network-type", EMPTY, "vlan"),
            only_nucleon(rf"{SEGMENT_SWITCH}\.external_ids:neutron:provnet-physical-network", r"\1"),
            only_nucleon(rf"{SEGMENT_SWITCH}\.other_config:fdb_age_threshold", "300"),
        ],
    ),
]
