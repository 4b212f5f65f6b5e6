"""What each everyday write costs northd, among 5,000 ports on 100 routed networks.

    northd.py BINARY

Each line also says which of northd's two costly nodes had to compute everything again.
"""

import re
import statistics
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from clients import Json, cpu_seconds, until
from cloud import Cloud, run
from estate import PROVIDER, Estate, insert
from report import finish, record

REPEATS = 3
BOOTS = 20


class Northd:
    def __init__(self, cloud: Cloud) -> None:
        self.cloud, self.pids = cloud, [int(cloud.lab("pid", "northd"))]

    def control(self, *words: str) -> str:
        return run("ovs-appctl", "-t", self.cloud.folder / "run/northd.ctl", *words)

    def await_idle(self) -> None:
        """Raising nb_cfg would be a write of its own, so this watches the process instead."""

        def is_idle() -> bool:
            pids = [*self.pids, *(int(self.cloud.lab("pid", name)) for name in ["nb", "sb"])]
            before = cpu_seconds(pids)
            time.sleep(0.1)
            return cpu_seconds(pids) - before < 0.003

        until("northd", is_idle)

    def cost(self, write: Callable[[], object]) -> float:
        """The milliseconds of CPU from before a write until northd is idle again."""
        self.await_idle()
        before = cpu_seconds(self.pids)
        write()
        self.await_idle()
        return (cpu_seconds(self.pids) - before) * 1000

    def profile(self, name: str, write: Callable[[int], object]) -> None:
        self.control("inc-engine/clear-stats")
        costs = [self.cost(lambda number=number: write(number)) for number in range(REPEATS)]  # type: ignore[misc]
        counts = re.findall(r"Node: (northd|lflow)\s+- recompute:\s+(\d+)", self.control("inc-engine/show-stats"))
        nodes = ", ".join(node for node, count in counts if int(count) >= REPEATS) or "neither"
        record(f"northd: {name} [{nodes}] (ms)", statistics.median(costs))


class Profile:
    def __init__(self, cloud: Cloud, binary: Path) -> None:
        cloud.lab("stop", "northd")
        self.cloud, self.api = cloud, cloud.start_servers(binary)[0]
        self.estate = Estate(cloud, self.api)
        self.estate.add_hosts(10, gateways=True)
        self.outside = self.estate.add_network("100.64.0.0/16", **PROVIDER)
        for _ in range(100):
            self.network, self.group = self.estate.add_network(), self.create("security-group")["id"]
            self.router = self.create("router", external_gateway_info={"network_id": self.outside})["id"]
            self.join(self.api.call("GET", f"networks/{self.network}")["network"]["subnets"][0])
            self.api.raw("POST", "ports", {"ports": [self.port_body() for _ in range(50)]})
        self.create("port", "?wait=1", **self.port_body(has_dns_name=True))
        self.await_deferred()
        cloud.lab("start", "northd")
        cloud.await_northd()
        self.northd = Northd(cloud)

    def create(self, kind: str, query: str = "", /, **attributes: object) -> Json:
        envelope = kind.replace("-", "_")
        return self.api.call("POST", f"{kind}s{query}", {envelope: attributes})[envelope]

    def join(self, subnet: str) -> None:
        self.api.raw("PUT", f"routers/{self.router}/add_router_interface", {"subnet_id": subnet})

    def port_body(self, has_dns_name: bool = False) -> Json:
        return self.estate.port_body(self.network, has_dns_name) | {"security_groups": [self.group]}

    def await_deferred(self) -> None:
        """A write that changes nothing still waits for every earlier row, and concerns no host."""
        self.api.raw("PUT", f"security-groups/{self.group}?wait=30", {"security_group": {}})

    def bare_port(self, _: int) -> None:
        port = str(uuid.uuid4())
        link = {"where": [["_uuid", "==", ["uuid", self.network]]], "mutations": [["ports", "insert", ["uuid", port]]]}
        row = insert("Logical_Switch_Port", port, name=port, up=False)
        self.cloud.nb.transact(row, {"op": "mutate", "table": "Logical_Switch", **link})

    def network_and_subnet(self, number: int) -> str:
        """northd finishes the network before the subnet comes, as it would between two commands."""
        network = self.create("network")["id"]
        self.northd.await_idle()
        return self.create("subnet", network_id=network, ip_version=4, cidr=f"172.16.{number}.0/24")["id"]

    def everyday_writes(self) -> None:
        api, profile = self.api, self.northd.profile
        ports: list[str] = []
        subnets: list[str] = []
        rule = {"security_group_id": self.group, "direction": "ingress"}
        profile("a bare switch port, for comparison", self.bare_port)
        profile("a port", lambda _: ports.append(self.create("port", **self.port_body())["id"]))
        profile("renaming a port", lambda n: api.raw("PUT", f"ports/{ports[n]}", {"port": {"name": "new"}}))
        profile("a floating IP", lambda n: self.create("floatingip", floating_network_id=self.outside, port_id=ports[n]))
        profile("deleting a port", lambda n: api.raw("DELETE", f"ports/{ports[n]}"))
        profile("a security group", lambda _: self.create("security-group"))
        profile("a rule", lambda n: self.create("security-group-rule", **rule, protocol=str(100 + n)))
        unfiltered = {"network_id": self.network, "port_security_enabled": False}
        profile("a port without port security", lambda _: self.create("port", **unfiltered))
        switch = "Logical_Switch"
        profile("a bare switch, for comparison", lambda _: self.cloud.nb.transact(insert(switch, str(uuid.uuid4()))))
        profile("a network and its subnet", lambda n: subnets.append(self.network_and_subnet(n)))
        profile("a router interface", lambda n: self.join(subnets[n]))
        profile("a router", lambda _: self.create("router", external_gateway_info={"network_id": self.outside}))

    def boots(self, has_dns_name: bool) -> None:
        """Each boot waits for northd to bind its port, as a guest does."""
        for _ in range(BOOTS):
            where = ["logical_port", "==", self.create("port", **self.port_body(has_dns_name))["id"]]
            until("the port's binding", lambda where=where: self.cloud.sb.select("Port_Binding", "type", where), 0.02)  # type: ignore[misc]
        self.await_deferred()


if __name__ == "__main__":
    with Cloud() as cloud:
        print(run("ovn-northd", "--version").splitlines()[0])
        profile = Profile(cloud, Path(sys.argv[1]))
        plain = record(f"northd: {BOOTS} boots (ms)", profile.northd.cost(lambda: profile.boots(False)))
        record(f"northd: {BOOTS} boots with DNS names (ms)", profile.northd.cost(lambda: profile.boots(True)), 5 * plain)
        profile.everyday_writes()
    finish()
