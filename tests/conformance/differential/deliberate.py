"""The differences that are meant. Each quotes the row of the manual that gives its reason."""
import re
from pathlib import Path
from typing import NamedTuple

PAGES = [Path(__file__).resolve().parents[3] / "docs" / name for name in ("openstack.md", "plugins.md")]


class Deliberate(NamedTuple):
    phrase: str
    # Searched for in `CALLER METHOD PATH BODY`, where the body is JSON and ids are $names.
    request: str
    # Matches the start of `WHERE: NEUTRON | NUCLEON`, where WHERE is a field or "outcome".
    difference: str


ACCEPTED = r"outcome: 400 \w+ \| 20[01]"
REFUSED = r"outcome: 20[01] \| 400"
ABSENT = r'"\(absent\)"'

TABLE = [
    Deliberate("Neutron's 5xx", "", r"outcome: 5\d\d.* \| [234]\d\d"),
    Deliberate("Tags may be given at creation", r'POST .*"tags"', ACCEPTED),
    Deliberate("names may start or end with a space", r'"name": "( [^"]*|[^"]* )"', ACCEPTED),
    Deliberate("405 for a PUT on a security group rule", "PUT security-group-rules/", r"outcome: .* \| 405"),
    Deliberate("Ports on a `udplite` or `dccp` rule", r'"(udplite|dccp)".*"port_range', REFUSED),
    Deliberate("A bad value for a DHCP option", r'"opt_name": "mtu", "opt_value": "\D', REFUSED),
    Deliberate("A comma in a host name", r'host(_id)?": "[^"]*,', REFUSED),
    Deliberate(
        "A new owner or device on a router's", r'PUT ports/\$\w+\.port_id .*"device_(id|owner)"',
        r"outcome: 200 \| 4",
    ),
    Deliberate(
        "needs a `cidr` if it names a `gateway_ip`",
        r'POST subnets (?!.*"cidr")(?=.*"subnetpool_id").*"gateway_ip": "', r"outcome: .* \| 400",
    ),
    Deliberate(
        "A pool's prefix lengths are numbers", "",
        r'subnetpool\.(min|max|default)_prefixlen: "(\d+)" \| \2$',
    ),
    Deliberate("A port is `ACTIVE` only when it is bound", "", r'port\.status: "ACTIVE" \| "DOWN"'),
    Deliberate(
        "gateway ports show no host", "GET ports.*router_gateway",
        r'port\.binding:(host_id: "hv1" \| ""|vif_type: "ovs" \| "unbound"|vif_details\.)',
    ),
    Deliberate("`routes` may be given at creation", r'POST routers .*"routes"', ACCEPTED),
    Deliberate("405 for a PUT on a security group rule", "PUT default-security-group-rules/", r"outcome: .* \| 405"),
    Deliberate(
        "What the caller may not see is not found", "^(alice|bob) ",
        r"outcome: 403 PolicyNotAuthorized \| 404 \w+NotFound",
    ),
    Deliberate(
        "Where Neutron's error type is a general one", "",
        r"outcome: (404 HTTPNotFound \| 404 \w+NotFound|409 Conflict \| 409 FlatNetworkInUse"
        r"|403 NotAuthorized \| 403 PolicyNotAuthorized|400 AddrFormatError \| 400 HTTPBadRequest)",
    ),
    Deliberate(
        "A value of the wrong JSON type", r": (-?[\d.]+|true|false|\[[^\]]*\]|\{[^}]*\})[,}]",
        r"outcome: (400 \w+|403 PolicyNotAuthorized) \| 400 (HTTPBadRequest|InvalidInput)",
    ),
    Deliberate(
        "Any scalar field can filter",
        r"GET \S*[?&](port_security_enabled|dns_domain|dns_name|direction|internal_port|enable_default_route_\w+)=",
        r"outcome: 400 HTTPBadRequest \| 200",
    ),
    # These three arise only under options/limits.conf.
    Deliberate(
        "Any scalar field can filter", r"GET \S*[?&](port_security_enabled|dns_domain|dns_name|enable_default_route_\w+)=",
        r"\.\w+\[\]: \{.* \| " + ABSENT,
    ),
    Deliberate(
        "apply to every list", r"GET (address-groups|qos/\S+|\S+/port_forwardings)\S*[?&](addresses|bogus|internal_port)=",
        r"outcome: 400 (InvalidInput|PortForwardingNotSupportFilterField) \| 200",
    ),
    Deliberate("apply to every list", "GET rbac-policies", r"\.rbac_policies_links: " + ABSENT),
    Deliberate("Any scalar field can filter", r"GET qos/policies\?.*is_default=", r"\.policies\[\]: \{.* \| " + ABSENT),
    Deliberate(
        "A resource has the same fields in every reply", "",
        r"\w*\.(tenant_id|tags|start_flag|(in|ex)ternal_port|device_profile|numa_affinity_policy): " + ABSENT,
    ),
    Deliberate(
        "A resource has the same fields in every reply", "",
        r"network_segment_range\.(name|project_id|updated_at): " + ABSENT,
    ),
    Deliberate(
        "A resource has the same fields in every reply", "",
        r"(network\.is_default: false|address_group\.shared: false|router\.ha: true) \| " + ABSENT,
    ),
    Deliberate(
        "A resource has the same fields in every reply", "",
        r"security_group\.security_group_rules\.belongs_to_default_sg: null \| (true|false)",
    ),
    Deliberate(
        "Neutron's internal fields", "", r"[\w.]*\.(standard_attr_id|gw_port_id|ha_vr_id|distributed): .* \| " + ABSENT,
    ),
    Deliberate("A router with no gateway", "PUT routers/.*remove_external_gateways", r"router\.enable_snat: false \| true"),
    Deliberate("An empty `description`", "", r'[\w.]*\.description: null \| ""'),
    Deliberate(
        "A write's reply has the status that it leads to", r"(POST|PUT) (floatingips|trunks/\S+_subports)",
        r'\w*\.status: "(DOWN|ACTIVE)" \| "(DOWN|ACTIVE)"',
    ),
    Deliberate("Only an administrator may put a subnet on a segment", r'^(alice|bob) .*"segment_id"', r"outcome: 20[01] \| 40[34]"),
    Deliberate(
        "What the caller may not see is not found", "^(alice|bob) GET qos/alias-",
        r"outcome: 404 QosPolicyNotFound \| 404 QosRuleNotFound",
    ),
    Deliberate("its routes to other segments", r'POST subnets .*"segment_id"', r"subnet\.host_routes\[\]: " + ABSENT),
    # This arises only under options/limits.conf.
    Deliberate("come whole, with no links", "GET ", r"\.(bindings|loggable_resources)_links: .* \| " + ABSENT),
    # This arises only under options/provider.conf.
    Deliberate(
        "the first physical network that has a free VLAN", 'networks(?!.*"provider:physical_network")',
        r'network\.provider:physical_network: "physnet2" \| "physnet1"',
    ),
    Deliberate("`nucleon:binding_failure`", "", r"\S*nucleon:binding_failure: " + ABSENT),
    Deliberate("`ha_state`", "l3-agents", r"agent\.ha_state: " + ABSENT),
    # These five arise only under options/segments.conf.
    Deliberate("A network's `availability_zones`", "", r"network\.availability_zones\[\]: " + ABSENT),
    Deliberate("A router's `availability_zones`", "", r"router\.availability_zones\[\]: "),
    Deliberate("With the null quota driver", " quotas/", r"quota\.\w+: " + ABSENT),
    Deliberate(
        "With the null quota driver", r'admin (PUT quotas/.*"network": 0|GET quotas/\S+/details)',
        r"outcome: (200 \| 400|404 HTTPNotFound \| 200)",
    ),
    Deliberate(
        "a port with no address can be bound", r'admin (PUT ports/\$deferred|POST ports \{"port": \{"network_id": "\$net").*"hv1"',
        r'port\.binding:(vif_type: "binding_failed" \| "ovs"|vif_details\.\w+: ' + ABSENT + ")",
    ),
    # These five arise only under options/plugins.conf.
    Deliberate("gives it no default firewall group", r"GET quotas/\S+/details", r"quota\.firewall_\w+\.used: \d \| 0"),
    Deliberate("lists only the provider of routers", "GET service-providers", r"\.service_providers\[\]: .*(FIREWALL_V2|TAAS).* \| " + ABSENT),
    Deliberate("first list of firewall rules", "GET fwaas/firewall_rules$", r'\.firewall_rules\[\]: ' + ABSENT + ' .*"default '),
    Deliberate("lists the policies that the caller may see", "", r"[\w.]*\.firewall_policy_id: null \| \["),
    Deliberate("Any scalar field can filter", r"GET fwaas/firewall_rules\S*_port=", r"outcome: 400 HTTPBadRequest \| 200"),
    Deliberate("An agent's DHCP networks", r"agents/\S+/dhcp-networks", r"outcome: 404 AgentNotFound"),
]


def is_deliberate(request: str, difference: str) -> bool:
    return any(re.search(row.request, request) and re.match(row.difference, difference) for row in TABLE)


def undocumented() -> list[str]:
    sections = [page.read_text().partition("## Differences from Neutron")[2].partition("\n## ")[0] for page in PAGES]
    rows = [line for section in sections for line in section.splitlines() if line.startswith("|")]
    return [each.phrase for each in TABLE if not any(each.phrase in row for row in rows)]
