"""What a request costs as a cloud grows to 100,000 ports, and what that size costs to hold.

    growth.py BINARY sqlite|postgresql

northd is stopped: on two cores it cannot follow the largest size, and its load at the smaller
ones would flatter the ratios.
"""

import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from clients import Api, Json, cpu_seconds, expect, until
from cloud import Cloud, with_store
from estate import Estate
from report import Trial, Trials, compare, finish, percentile_99, record

SIZES = [1000, 10_000, 100_000]
PORTS_PER_NETWORK = 500
TABLES = ["Logical_Switch", "Logical_Switch_Port", "Port_Group", "ACL", "DHCP_Options"]


class Growth:
    def __init__(self, cloud: Cloud, binary: Path, store: str, size: int) -> None:
        cloud.lab("stop", "northd")
        cloud.use_nova()
        self.cloud, self.binary = cloud, binary
        self.apis = with_store(cloud, binary, store)
        self.estate = Estate(cloud, self.apis[0])
        self.estate.add_hosts(100)
        self.ports: list[Json] = []
        self.plugs = 0
        self.random = random.Random(1)
        self.grow(size)

    @property
    def api(self) -> Api:
        return self.random.choice(self.apis)

    def plug(self, ports: list[Json]) -> None:
        self.estate.plug(ports)
        self.plugs += len(ports)
        self.estate.await_plugged(self.plugs, 0.001)

    def grow(self, size: int) -> None:
        while len(self.ports) < size:
            ports = self.estate.add_ports(self.estate.add_network(), PORTS_PER_NETWORK)
            self.plug(ports)
            self.ports += ports

    def listed(self, query: str, count: int) -> None:
        expect(self.api.raw("GET", f"ports?{query}").count(b'"device_owner"') == count, query)

    def trials(self) -> Trials:
        made: list[Json] = []
        pids = self.cloud.pids

        def create(near: Json) -> None:
            made.append(self.api.call("POST", "ports", {"port": self.estate.port_body(near["network_id"])})["port"])

        def each(action: Callable[[Json], object], ports: list[Json], count: int) -> Trial:
            return Trial(pids, action, self.random.choices(ports, k=count))

        # A page that starts after one of these is full.
        early = [port for port in self.ports if port["id"] < "a"]
        page = "limit=100&marker={id}"
        return {
            "a show": each(lambda port: self.api.raw("GET", f"ports/{port['id']}"), self.ports, 5000),
            "a filter by device": each(lambda port: self.listed(f"device_id={port['device_id']}", 1), self.ports, 5000),
            "a page of 100": each(lambda port: self.listed(page.format(**port), 100), early, 1000),
            "a create": each(create, self.ports, 250),
            "a status change": Trial(pids, lambda port: self.plug([port]), made),
            "a delete": Trial(pids, lambda port: self.api.raw("DELETE", f"ports/{port['id']}"), made),
        }

    def mebibytes(self, field: str) -> float:
        """Of the largest server."""
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in self.cloud.pids)
        return max(int(size) for status in statuses for size in re.findall(rf"{field}:\s*(\d+)", status)) / 1024

    def full_listing(self) -> None:
        timings = "%{time_starttransfer} %{time_total} %{size_download}"
        command = ["curl", "-fsS", "-o", "/dev/null", "-w", timings, f"{self.cloud.urls[0]}/v2.0/ports"]
        waits, resident = [], [self.mebibytes("VmRSS")]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as curl:
            while curl.poll() is None:
                start = time.perf_counter()
                self.apis[0].raw("GET", f"ports/{self.ports[0]['id']}")
                waits.append((time.perf_counter() - start) * 1000)
                resident.append(self.mebibytes("VmRSS"))
            first, total, size = map(float, curl.communicate()[0].split())
        expect(curl.returncode == 0, "the full listing")
        record("full listing: size (MiB)", size / 2**20)
        record("full listing: whole (s)", total)
        record("full listing: first byte (s)", first, total / 2)
        record("full listing: rise in memory (MiB)", max(resident) - resident[0], size / 2**20 / 4)
        record("full listing: a show meanwhile, 99th percentile (ms)", percentile_99(waits))
        record("full listing: the slowest show meanwhile (ms)", max(waits), 50)

    def versions(self) -> set[str]:
        """OVSDB gives a row a new version with each change."""
        return {version for table in TABLES for _, version in self.cloud.nb.select(table, "_version")}

    def restart(self) -> None:
        versions, count = self.versions(), len(self.apis)
        self.cloud.stop_servers()
        start = time.perf_counter()
        (api,) = self.cloud.start_servers(self.binary)
        api.raw("GET", f"ports/{self.ports[0]['id']}")
        record("restart: until a read (s)", time.perf_counter() - start, 10)
        # The second of these reaches OVN only after the writer's first round, over every row.
        for name in ["first", "second"]:
            network = api.call("POST", "networks", {"network": {"name": name}})["network"]["id"]
            where = ["_uuid", "==", ["uuid", network]]
            until("a write in OVN", lambda: self.cloud.nb.select("Logical_Switch", "name", where), 0.01)
        record("restart: until writes reach OVN (s)", time.perf_counter() - start)
        self.apis = self.cloud.start_servers(self.binary, count - 1)
        record("restart: rows rewritten in OVN", len(versions - self.versions()), 0)
        record("restart: events sent again", self.cloud.events["network-vif-plugged"] - self.plugs, 0)
        record("restart: peak memory (MiB)", self.mebibytes("VmHWM"), 1024)

    def idle(self) -> None:
        before = cpu_seconds(self.cloud.pids)
        time.sleep(10)
        record("idle: share of a core (%)", (cpu_seconds(self.cloud.pids) - before) * 10)


def measure(stack: ExitStack, binary: Path, store: str) -> None:
    clouds = {f"{size:,} ports": Growth(stack.enter_context(Cloud()), binary, store, size) for size in SIZES}
    compare({name: cloud.trials() for name, cloud in clouds.items()})
    for name, cloud in clouds.items():
        record(f"{name}: peak memory (MiB)", cloud.mebibytes("VmHWM"), 1024)
    *_, largest = clouds.values()
    largest.idle()
    largest.full_listing()
    largest.restart()


if __name__ == "__main__":
    with ExitStack() as stack:
        measure(stack, Path(sys.argv[1]), sys.argv[2])
    finish()
