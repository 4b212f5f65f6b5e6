"""A cloud of 20,000 projects, 30,000 networks, 10,000 routers and 300,000 ports: its memory, its
restart, and the check of its backup. One server on SQLite, and no northd.

    large.py BINARY
"""

import re
import subprocess
import sys
import time
from pathlib import Path

from clients import Api, Json, expect, until
from cloud import Cloud, run
from estate import PROVIDER, Estate, batches
from report import finish, record

PROJECTS, NETWORKS, ROUTERS, PORTS = 20_000, 30_000, 10_000, 300_000


def create_all(api: Api, kind: str, bodies: list[Json]) -> list[str]:
    replies = (api.call("POST", f"{kind}s", {f"{kind}s": batch}) for batch in batches(bodies, 1000))
    return [resource["id"] for reply in replies for resource in reply[f"{kind}s"]]


def fill(estate: Estate) -> None:
    """Each project has its default group. Metadata and router ports count among the ports."""
    api = estate.api
    estate.add_hosts(1000, gateways=True)
    gateway = {"external_gateway_info": {"network_id": estate.add_network("100.64.0.0/16", **PROVIDER)}}
    owners = [{"project_id": f"{number % PROJECTS:032x}"} for number in range(NETWORKS)]
    networks = create_all(api, "network", owners)
    placed = [owner | {"network_id": network} for owner, network in zip(owners, networks, strict=True)]
    subnets = create_all(api, "subnet", [body | {"ip_version": 4, "cidr": "10.0.0.0/24"} for body in placed])
    routers = create_all(api, "router", [owner | gateway for owner in owners[:ROUTERS]])
    joins = [
        {"method": "PUT", "path": f"routers/{router}/add_router_interface", "body": {"subnet_id": subnet}}
        for router, subnet in zip(routers, subnets, strict=False)
    ]
    for requests in batches(joins, 500):
        api.raw("POST", "batch", {"batch": {"requests": requests}})
    guests = PORTS - NETWORKS - 2 * ROUTERS
    homes = [placed[number * NETWORKS // guests] for number in range(guests)]
    create_all(api, "port", [estate.port_body(home["network_id"]) | home for home in homes])


def kibibytes(pid: int, field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def await_whole(api: Api) -> None:
    """Until every row of every commit so far is in OVN."""
    until("the writer", lambda: b"\nnucleon_ovn_lag_commits 0.0\n" in api.raw("GET", "/metrics"), 0.2)


def restart(cloud: Cloud) -> None:
    cloud.stop_servers()
    start = time.perf_counter()
    (api,) = cloud.start_servers(cloud.binary)
    until("a read", lambda: api.send("GET", "networks?limit=1")[0] == 200, 0.01)
    record("restart: until a read (s)", time.perf_counter() - start)
    where = ["_uuid", "==", ["uuid", api.call("POST", "networks", {"network": {}})["network"]["id"]]]
    until("a write in OVN", lambda: cloud.nb.select("Logical_Switch", "name", where), 0.05)
    record("restart: until a write is in OVN (s)", time.perf_counter() - start, 20)
    await_whole(api)
    record("restart: until every row has been compared (s)", time.perf_counter() - start)
    record("restart: memory for a port, afterwards (KiB)", kibibytes(cloud.pids[0], "VmRSS") / PORTS, 5)
    record("restart: memory for a port, at the peak (KiB)", kibibytes(cloud.pids[0], "VmHWM") / PORTS)


def verify_backup(cloud: Cloud) -> None:
    backup = cloud.folder / "backup"
    run(cloud.binary, "backup", backup, "--config-file", cloud.folder / "nucleon.conf")
    peak = 0
    with subprocess.Popen([cloud.binary, "restore", "--dry-run", backup]) as restore:
        # A process that has just ended has no memory in its status.
        while found := re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{restore.pid}/status").read_text()):
            peak = int(found[0])
            time.sleep(0.02)
    expect(restore.returncode == 0, "a verified backup")
    size = record("backup: size (MiB)", backup.stat().st_size / 2**20)
    record("backup: peak memory of restore --dry-run (MiB)", peak / 1024, size)


if __name__ == "__main__":
    with Cloud() as cloud:
        cloud.lab("stop", "northd")
        cloud.options = "[DEFAULT]\nenable_metrics = true\n[ml2_type_geneve]\nvni_ranges = 1:100000\n"
        (api,) = cloud.start_servers(Path(sys.argv[1]))
        fill(Estate(cloud, api))
        await_whole(api)
        record("memory for a port, once the cloud is built (KiB)", kibibytes(cloud.pids[0], "VmRSS") / PORTS, 5)
        restart(cloud)
        verify_backup(cloud)
    finish()
