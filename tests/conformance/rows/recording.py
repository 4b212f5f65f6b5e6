"""Brings one server to rest with the estate in it, and records what it and its OVN hold."""

import os
import time
from collections.abc import Callable
from typing import TypedDict

from . import estate, segments
from .lab import Lab
from .northbound import Database, table_of

# Some rows change when a port comes up. These guests run: a parent of a virtual port, two with
# floating IPs, and a trunk's parent. The others stay down, so both states are compared.
RUNNING_GUESTS = ["web0", "web2", "bench1", "carrier"]
PATIENCE_SECONDS = 180


class Recording(TypedDict):
    resources: estate.Dump
    hostnames: dict[str, str]
    northbound: Database


def wait_until(description: str, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {description}")
        time.sleep(0.5)


def populate(url: str, lab: Lab, seed: int) -> None:
    """Builds the estate, starts its running guests, and waits until the API has seen them."""
    api = estate.Api(url)
    if os.environ.get("ESTATE_VLAN_SEGMENTS"):
        made, running = segments.build(url, seed), ["rack0", "web0"]
    else:
        made, running = estate.build(url, seed), RUNNING_GUESTS
    for name in running:
        port = made[name]
        lab.plug(port["binding:host_id"], port["id"], port["mac_address"], name)

    def ports_are_active() -> bool:
        return all(
            port["status"] == "ACTIVE"
            for port in api.every("ports")
            if port["name"] in running
            or port["device_owner"].startswith(("network:router_", "trunk:"))
        )

    wait_until("the ports of running guests and of routers are ACTIVE", ports_are_active)


def record(url: str, lab: Lab) -> Recording:
    """Records the rows, once a round trip to the hosts and a reading of the API leave them alone."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        before = lab.read_northbound()
        lab.wait_for_hosts()
        resources = estate.dump(url, with_callers_group=True)
        after = lab.read_northbound()
        if without_counters(before) == without_counters(after):
            return Recording(resources=resources, hostnames=lab.hostnames(), northbound=after)
    raise TimeoutError("the Northbound database keeps changing")


def without_counters(database: Database) -> Database:
    """Leaves out NB_Global, whose counters rise with each round trip to the hosts."""
    return {handle: row for handle, row in database.items() if table_of(handle) != "NB_Global"}
