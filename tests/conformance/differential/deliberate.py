"""The differences that are meant. Each quotes the row of docs/openstack.md that gives its reason."""
import re
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parents[3] / "docs" / "openstack.md"


class Deliberate(NamedTuple):
    phrase: str
    # Searched for in `CALLER METHOD PATH BODY`, where the body is JSON and ids are $names.
    request: str
    # Matches the start of `WHERE: NEUTRON | NUCLEON`, where WHERE is a field or "outcome".
    difference: str


ACCEPTED = r"outcome: 400 \w+ \| 20[01]"
REFUSED = r"outcome: 20[01] \| 400"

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
]


def is_deliberate(request: str, difference: str) -> bool:
    return any(re.search(row.request, request) and re.match(row.difference, difference) for row in TABLE)


def undocumented() -> list[str]:
    section = DOCS.read_text().partition("## Differences from Neutron")[2].partition("\n## ")[0]
    rows = [line for line in section.splitlines() if line.startswith("|")]
    return [each.phrase for each in TABLE if not any(each.phrase in row for row in rows)]
