"""What a quiet project notices of a busy one. One server on SQLite, and no northd.

    neighbours.py BINARY [pools] [slaac] [batch] [sorting] [watches] [bulks] [uploads] [keys] [writers]
"""

import itertools
import json
import multiprocessing
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clients import Api, Json, expect, milliseconds
from cloud import Cloud
from estate import Estate
from report import finish, percentile_99, record

SECONDS = 12
PROJECTS = 15
# What a busy project does again and again. It returns the status of its last request.
Round = Callable[[], int]


def repeated(api: Api, method: str, path: str, body: Json | None = None) -> Round:
    data = json.dumps(body).encode() if body else b""
    return lambda: api.send(method, path, data)[0]


def network_with_ports(cloud: Cloud, api: Api, count: int) -> str:
    network = Estate(cloud, api).add_network("10.0.0.0/16")
    if count:
        api.raw("POST", "ports", {"ports": [{"network_id": network}] * count})
    return network


def slaac_subnets(cloud: Cloud, api: Api) -> Json:
    modes = {"ip_version": 6, "ipv6_address_mode": "slaac", "ipv6_ra_mode": "slaac"}
    subnet = modes | {"network_id": network_with_ports(cloud, api, 420)}
    return {"subnets": [subnet | {"cidr": f"fd00:{number}::/64"} for number in range(99)]}


def pools(_: Cloud, apis: list[Api]) -> Round:
    """Dry runs of 60 pools of 1,000 prefixes, in one address scope."""
    scope = apis[0].call("POST", "address-scopes", {"address_scope": {"ip_version": 4}})["address_scope"]["id"]
    prefixes = [[f"10.{pool}.{n >> 2}.{(n & 3) << 6}/28" for n in range(1000)] for pool in range(60)]
    bodies = [{"name": "pool", "address_scope_id": scope, "prefixes": each} for each in prefixes]
    return repeated(apis[0], "POST", "subnetpools?dry_run=true", {"subnetpools": bodies})


def slaac(cloud: Cloud, apis: list[Api]) -> Round:
    """Bulks of 99 SLAAC subnets, on a network of 420 ports."""
    return repeated(apis[0], "POST", "subnets", slaac_subnets(cloud, apis[0]))


def batch(cloud: Cloud, apis: list[Api]) -> Round:
    """The same bulk, as the one request of a batch."""
    request = {"method": "POST", "path": "subnets", "body": slaac_subnets(cloud, apis[0])}
    return repeated(apis[0], "POST", "batch", {"batch": {"requests": [request]}})


def sorting(cloud: Cloud, apis: list[Api]) -> Round:
    """Lists of 500 ports, with 1,650 sort keys."""
    network_with_ports(cloud, apis[0], 500)
    return repeated(apis[0], "GET", "ports?" + "sort_key=name&sort_dir=asc&" * 1650)


def bulks(cloud: Cloud, apis: list[Api]) -> Round:
    """Bulks of 5,000 ports, each on a new network."""

    def add() -> int:
        ports = [{"network_id": network_with_ports(cloud, apis[0], 0)}] * 5000
        return repeated(apis[0], "POST", "ports", {"ports": ports})()

    return add


def open_request(api: Api, start: str, rest: str) -> socket.socket:
    connection = socket.create_connection(api.address)
    connection.sendall(f"{start} HTTP/1.1\r\n{api.headers}{rest}".encode())
    return connection


def watches(cloud: Cloud, apis: list[Api]) -> Round:
    """Those bulks, while 15 projects hold 960 watches."""
    for api, _ in itertools.product(apis, range(64)):
        watch = cloud.enter_context(open_request(api, "GET /v2.0/watch?type=router", "\r\n"))
        expect(watch.recv(12) == b"HTTP/1.1 200", "a watch")
    return bulks(cloud, apis)


def uploads(cloud: Cloud, apis: list[Api]) -> Round:
    """2,050 uploads that never end, and further requests."""
    for _ in range(2050):
        cloud.enter_context(open_request(apis[0], "POST /v2.0/networks", "Content-Length: 9\r\n\r\n{"))
    return repeated(apis[0], "GET", "networks")


def keys(_: Cloud, apis: list[Api]) -> Round:
    """Small batches with 15 MiB of replies, each under a new idempotency key."""
    addresses = [f"10.{n >> 8}.{n & 255}.0/24" for n in range(10_000)]
    group = apis[0].call("POST", "address-groups", {"address_group": {"addresses": addresses}})["address_group"]
    request = {"method": "PUT", "path": f"address-groups/{group['id']}", "body": {"address_group": {}}}
    data, numbers = json.dumps({"batch": {"requests": [request] * 90}}).encode(), itertools.count()
    return lambda: apis[0].send("POST", "batch", data, f"Idempotency-Key: {next(numbers)}\r\n")[0]


def writers(cloud: Cloud, apis: list[Api]) -> Round:
    """Dry runs of 100 ports, from 200 clients at once."""
    ports = [{"network_id": network_with_ports(cloud, apis[0], 0)}] * 100
    one = repeated(apis[0], "POST", "ports?dry_run=true", {"ports": ports})

    def flood() -> int:
        with ThreadPoolExecutor(200) as clients:
            return max(clients.map(lambda _: one(), range(1000)))

    return flood


NEIGHBOURS = {kind.__name__: kind for kind in [pools, slaac, batch, sorting, watches, bulks, uploads, keys, writers]}


def keep_busy(name: str, one_round: Round) -> None:
    end, statuses = time.monotonic() + SECONDS, set()
    while time.monotonic() < end:
        statuses.add(one_round())
    print(f"{name}: the busy project was answered with {sorted(statuses)}", flush=True)
    expect(max(statuses) < 500, "no 5xx")


def measure(binary: Path, name: str) -> None:
    with Cloud() as cloud:
        cloud.lab("stop", "northd")
        cloud.start_servers(binary)
        busy_names = [f"busy-{number}" for number in range(PROJECTS if name == "watches" else 1)]
        quiet, *busy = cloud.restart_with_accounts("", dict.fromkeys(["quiet", *busy_names], "member")).values()
        network = network_with_ports(cloud, quiet, 10)
        # The busy client is a process, so that it shares no interpreter lock with the quiet one.
        neighbour = multiprocessing.get_context("fork").Process(
            target=keep_busy, args=(name, NEIGHBOURS[name](cloud, busy))
        )
        neighbour.start()
        writes, reads, checks = [], [], []
        while neighbour.is_alive():
            start = time.perf_counter()
            port = quiet.call("POST", "ports", {"port": {"network_id": network}})["port"]["id"]
            writes.append((time.perf_counter() - start) * 1000)
            reads.append(milliseconds(lambda path: quiet.raw("GET", path), [f"ports/{port}"]))
            writes.append(milliseconds(lambda path: quiet.raw("DELETE", path), [f"ports/{port}"]))
            reads.append(milliseconds(lambda path: quiet.raw("GET", path), ["ports"]))
            checks.append(quiet.send("GET", "/healthcheck")[0])
            time.sleep(0.01)
        expect(neighbour.exitcode == 0, "the busy project's requests")
        record(f"{name}: a quiet write, until in OVN, 99th percentile (ms)", percentile_99(writes), 100)
        record(f"{name}: the slowest quiet write (ms)", max(writes))
        record(f"{name}: a quiet read, 99th percentile (ms)", percentile_99(reads), 25)
        record(f"{name}: failed health checks", len(checks) - checks.count(200), 0)


if __name__ == "__main__":
    for kind in sys.argv[2:] or NEIGHBOURS:
        measure(Path(sys.argv[1]), kind)
    finish()
