"""Compares what Neutron shows of a cloud with what nucleon shows of the same cloud."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rows.estate import Dump, Item, text

DOCS = Path(__file__).resolve().parents[3] / "docs"
ABSENT = "(absent)"
NONE = re.escape(text(ABSENT))
# Each difference that is meant: a phrase of the manual that gives its reason, and a pattern that
# matches a whole `KIND[DETAIL].FIELD: NEUTRON | NUCLEON`.
DOCUMENTED = [
    ("Neutron's internal fields", rf".*\.(standard_attr_id|gw_port_id|ha_vr_id|distributed): .* \| {NONE}"),
    ("a router's own `qos_policy_id`", rf"router\[\]\.qos_(network_)?policy_id: .* \| {NONE}"),
    (
        "A resource has the same fields in every reply",
        rf".*\.(start_flag|device_profile|numa_affinity_policy|(in|ex)ternal_port|tags): {NONE} \| (null|true|\[\])",
    ),
    ("A resource has the same fields in every reply", r".*rules\.belongs_to_default_sg: null \| (true|false)"),
    ("An empty `description`", r'.*\.description: null \| ""'),
    ("A pool's prefix lengths are numbers", r'subnetpool\[\]\.\w+_prefixlen: "(\d+)" \| \1'),
    ("gateway ports show no host", r"port\[network:router_gateway.*\]\.binding:(host_id|vif_type|vif_details\..*): .*"),
    ("Virtual ports and gateway ports show no host", rf"port\[\]\.binding:vif_details\.parent_hostname: .* \| {NONE}"),
    ("`ha_state`", rf"gateway_host\[\w*\]\.ha_state: {NONE} \| .*"),
    ("lists that chassis alone", r"gateway_host\[tunnelled\]\.ha_chassis_priority: 32767 \| 1"),
    ("lists that chassis alone", rf"gateway_host\[tunnelled\]: (?!.*32767).* \| {NONE}"),
    ("`ACTIVE` while a chassis carries them", r'port\[.*gateway tunnelled\]\.status: "DOWN" \| "ACTIVE"'),
    ("`ACTIVE` while a chassis carries them", r"port\[.*gateway tunnelled\]\.(revision_number|updated_at): .*"),
]
# What Neutron 24 does not show.
NEWER = [
    (
        "The extensions of a newer Neutron",
        r"(address_group\[\]\.(\w+_at|revision_number)|gateway_host\[\]|network\[\]\.(qinq|vlan_transparent)"
        r"|port\[.*\]\.(trunk_details\.sub_ports\.mac_address|trusted)|quota\[\]\.router_route|router\[\]\.enable_snat"
        rf"|subnet\[\]\.router:external): {NONE} \| .*",
    ),
    ("Neutron 24 lists no OVN Neutron agent", rf'agent\[\]: {NONE} \| .*"OVN Neutron agent".*'),
]


def identity(kind: str, item: Item) -> tuple[Any, ...]:
    keys = {"binding": ["port_id", "host"], "gateway_host": ["router_id", "id"], "quota": ["project_id"]}
    return tuple(item[key] for key in keys.get(kind, ["id"]))


def tunnelled_routers(dump: Dump) -> set[str]:
    """The ids of the routers whose gateways are on Geneve networks."""
    networks = {network["id"] for network in dump["network"] if network.get("provider:network_type") == "geneve"}
    gateways = (port for port in dump["port"] if port["device_owner"] == "network:router_gateway")
    return {port["device_id"] for port in gateways if port["network_id"] in networks}


def detail(item: Item, tunnelled: set[str]) -> str:
    """What the patterns need to know of a resource, beyond its kind."""
    owner = item.get("device_owner", "")
    router = item["device_id"] if owner == "network:router_gateway" else item.get("router_id")
    return f"{owner} tunnelled".strip() if router in tunnelled else owner


def differences(place: str, neutron: Any, nucleon: Any) -> Iterator[str]:
    if isinstance(neutron, dict) and isinstance(nucleon, dict):
        for key in sorted(neutron.keys() | nucleon.keys()):
            yield from differences(f"{place}.{key}", neutron.get(key, ABSENT), nucleon.get(key, ABSENT))
    elif isinstance(neutron, list) and isinstance(nucleon, list) and len(neutron) == len(nucleon):
        # A dump sorts subports by all of their fields, and Neutron 24 shows fewer of those.
        if place.endswith("sub_ports"):
            neutron, nucleon = (sorted(ports, key=lambda it: it["port_id"]) for ports in (neutron, nucleon))
        for pair in zip(neutron, nucleon):
            yield from differences(place, *pair)
    elif neutron != nucleon:
        yield f"{place}: {text(neutron)} | {text(nucleon)}"


def unexplained(neutron: Dump, nucleon: Dump, release: int) -> set[str]:
    manual = (DOCS / "openstack.md").read_text() + (DOCS / "switching.md").read_text()
    documented = DOCUMENTED + NEWER if release == 24 else DOCUMENTED
    assert not (missing := [phrase for phrase, _ in documented if phrase not in manual]), missing
    found, tunnelled = set[str](), tunnelled_routers(neutron)
    for kind in neutron:
        theirs, ours = ({identity(kind, item): item for item in dump[kind]} for dump in (neutron, nucleon))
        for key in theirs.keys() | ours.keys():
            place = f"{kind}[{detail(theirs.get(key) or ours[key], tunnelled)}]"
            found.update(differences(place, theirs.get(key, ABSENT), ours.get(key, ABSENT)))
    return {line for line in found if not any(re.fullmatch(pattern, line) for _, pattern in documented)}


def assert_same(neutron: Dump, nucleon: Dump, release: int) -> int:
    """Returns the number of resources that were compared."""
    found = unexplained(neutron, nucleon, release)
    assert not found, "NEUTRON | NUCLEON differ:\n" + "\n".join(sorted(found))
    return sum(map(len, neutron.values()))
