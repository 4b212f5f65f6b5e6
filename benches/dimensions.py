"""Everyday writes, each in a cloud that is ten times as large in the dimension that could slow it.
Each cloud has one server on SQLite, and no northd.

    dimensions.py BINARY [ports] [gateways] [floating_ips] [interfaces] [projects]
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from clients import Api, Json
from estate import PROVIDER, Estate, batches
from report import Trial, Trials, compare, finish
from shapes import start_estate

WRITES = range(100)


def create(api: Api, kind: str, **attributes: object) -> str:
    return api.call("POST", f"{kind}s", {kind: attributes})[kind]["id"]


def create_many(api: Api, kind: str, bodies: list[Json]) -> None:
    for batch in batches(bodies, 1000):
        api.raw("POST", f"{kind}s", {f"{kind}s": batch})


def trial(estate: Estate, action: Callable[[int], object]) -> Trial:
    return Trial(estate.cloud.pids, action, WRITES)


def subnet_of(estate: Estate, network: str) -> str:
    return estate.api.call("GET", f"networks/{network}")["network"]["subnets"][0]


class Routed:
    """A router with a gateway, and a network behind it."""

    def __init__(self, estate: Estate) -> None:
        self.estate, self.api = estate, estate.api
        self.outside = estate.add_network("100.64.0.0/16", **PROVIDER)
        self.router = create(self.api, "router", external_gateway_info={"network_id": self.outside})
        self.inside = estate.add_network()
        self.interface("add", subnet_of(estate, self.inside))

    def interface(self, verb: str, subnet: str) -> None:
        self.api.raw("PUT", f"routers/{self.router}/{verb}_router_interface", {"subnet_id": subnet})

    def floating_ips(self, count: int) -> list[Json]:
        ports = self.estate.add_ports(self.inside, count)
        return [{"floating_network_id": self.outside, "port_id": port["id"]} for port in ports]


def ports(estate: Estate, scale: int) -> Trials:
    api, network = estate.api, estate.add_network("10.0.0.0/16")
    estate.add_ports(network, 1000 * scale)
    subnet = subnet_of(estate, network)
    return {
        "tagging a subnet": trial(estate, lambda n: api.raw("PUT", f"subnets/{subnet}/tags", {"tags": [str(n)]})),
        "describing a network": trial(
            estate, lambda n: api.raw("PUT", f"networks/{network}", {"network": {"description": str(n)}})
        ),
    }


def gateways(estate: Estate, scale: int) -> Trials:
    api, outside = estate.api, estate.add_network("100.64.0.0/16", **PROVIDER)
    create_many(api, "router", [{"external_gateway_info": {"network_id": outside}}] * 200 * scale)

    def add_and_delete(_: int) -> None:
        api.raw("DELETE", f"subnets/{create(api, 'subnet', network_id=outside, ip_version=4, cidr='100.65.0.0/24')}")

    return {"an external DHCP subnet, made and deleted": trial(estate, add_and_delete)}


def floating_ips(estate: Estate, scale: int) -> Trials:
    routed, subnet = Routed(estate), subnet_of(estate, estate.add_network())
    create_many(estate.api, "floatingip", routed.floating_ips(200 * scale))

    def add_and_remove(_: int) -> None:
        routed.interface("add", subnet)
        routed.interface("remove", subnet)

    return {"a router interface, added and removed": trial(estate, add_and_remove)}


def interfaces(estate: Estate, scale: int) -> Trials:
    routed = Routed(estate)
    for _ in range(50 * scale):
        routed.interface("add", subnet_of(estate, estate.add_network()))
    bodies = routed.floating_ips(len(WRITES))
    return {"a floating IP": trial(estate, lambda n: create(estate.api, "floatingip", **bodies[n]))}


def projects(estate: Estate, scale: int) -> Trials:
    """Each project has an RBAC entry for one network, and a port on it."""
    api, network = estate.api, estate.add_network("10.0.0.0/16")
    entry = {"object_type": "network", "object_id": network, "action": "access_as_shared"}

    def share(project: str) -> str:
        return api.call("POST", "rbac-policies", {"rbac_policy": entry | {"target_tenant": project}})["rbac_policy"]["id"]

    names = [f"{number:032x}" for number in range(200 * scale)]
    for name in names:
        share(name)
    create_many(api, "port", [{"network_id": network, "project_id": name} for name in names])
    return {"an RBAC entry, made and removed": trial(estate, lambda _: api.raw("DELETE", f"rbac-policies/{share(32 * 'f')}"))}


DIMENSIONS = {dimension.__name__: dimension for dimension in [ports, gateways, floating_ips, interfaces, projects]}

if __name__ == "__main__":
    for name in sys.argv[2:] or DIMENSIONS:
        with ExitStack() as stack:
            clouds = {}
            for scale in [1, 10]:
                estate = start_estate(stack, Path(sys.argv[1]))
                estate.add_hosts(10, gateways=True)
                clouds[f"{name} times {scale}"] = DIMENSIONS[name](estate, scale)
            compare(clouds)
    finish()
