"""The clouds that are awkward for their size. Each has one server on SQLite, and no northd.

    shapes.py BINARY [network] [rules] [routers] [chassis]
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from clients import Json, cpu_seconds, expect, milliseconds
from cloud import Cloud
from estate import Estate, batches
from report import cpu_each, finish, percentile_99, record

Costs = dict[str, float]


def compare(shape: str, small: Costs, large: Costs) -> None:
    for name, cost in small.items():
        record(f"small: CPU for {name} (ms)", cost)
        record(f"{shape}: CPU for {name} (ms)", large[name], 2 * cost)


def network(estate: Estate) -> None:
    """One network and one group that hold every port, each with a DNS name, on a /16."""
    api, pids = estate.api, estate.cloud.pids
    estate.add_hosts(10)
    huge = estate.add_network("10.0.0.0/16")

    def costs() -> Costs:
        made: list[Json] = []
        page = f"ports?network_id={huge}&limit=100"
        return {
            "a page of the network": cpu_each(pids, lambda _: api.raw("GET", page), range(500)),
            "a create": cpu_each(pids, lambda _: made.extend(estate.add_ports(huge, 1, True)), range(200)),
            "a delete": cpu_each(pids, lambda port: api.raw("DELETE", f"ports/{port['id']}"), made),
        }

    estate.add_ports(huge, 1000, True)
    small = costs()
    estate.add_ports(huge, 64_300, True)
    compare("65,300 ports on a /16", small, costs())
    wait = milliseconds(lambda _: estate.add_ports(huge, 1, True), range(50))
    record("65,300 ports on a /16: the wait for a create (ms)", wait)


def rules(estate: Estate) -> None:
    api, pids = estate.api, estate.cloud.pids
    group = api.call("POST", "security-groups", {"security_group": {"name": "large"}})["security_group"]["id"]
    rule = {"security_group_id": group, "direction": "ingress", "protocol": "tcp"}
    bodies = (rule | {"port_range_min": port, "port_range_max": port} for port in range(1, 65_536))

    def add(count: int) -> None:
        api.raw("POST", "security-group-rules", {"security_group_rules": [next(bodies) for _ in range(count)]})

    def costs() -> Costs:
        names = "security-groups?fields=id&fields=name"
        return {
            "a list of groups' names": cpu_each(pids, lambda _: api.raw("GET", names), range(2000)),
            "a new rule": cpu_each(pids, add, [1] * 200),
        }

    small, start = costs(), time.perf_counter()
    add(5000)
    record("5,000 rules: in one request (s)", time.perf_counter() - start)
    compare("5,000 rules", small, costs())


def routers(estate: Estate) -> None:
    api, pids = estate.api, estate.cloud.pids
    estate.add_hosts(10, gateways=True)
    provider = {"provider:network_type": "flat", "provider:physical_network": "physnet1", "router:external": True}
    body = {"router": {"external_gateway_info": {"network_id": estate.add_network("100.64.0.0/16", **provider)}}}

    def add(count: int) -> Costs:
        return {"a router with a gateway": cpu_each(pids, lambda _: api.raw("POST", "routers", body), range(count))}

    small = add(200)
    add(1600)
    compare("2,000 routers", small, add(200))
    top = max(estate.cloud.nb.select("HA_Chassis", "priority"))
    select = {"op": "select", "table": "HA_Chassis", "where": [["priority", "==", top]]}
    firsts = Counter(row["chassis_name"] for row in estate.cloud.nb.transact(select)[0]["rows"])
    expect(len(firsts) == len(estate.hosts) and firsts.total() == 2000, "a first chassis for each router")
    record("2,000 routers: most on one chassis, less fewest", max(firsts.values()) - min(firsts.values()), 1)


def chassis(estate: Estate) -> None:
    """Each answers a heartbeat in a transaction of its own, once in 25 seconds, as by default."""
    api, pids, sb, period = estate.api, estate.cloud.pids, estate.cloud.sb, 25
    start = time.perf_counter()
    estate.add_hosts(5000)
    record("5,000 chassis: until their 10,000 agents are listed (s)", time.perf_counter() - start)
    (port,) = estate.add_ports(estate.add_network(), 1)
    waits, start, before = [], time.perf_counter(), cpu_seconds(pids)
    for number, hosts in enumerate(batches(estate.hosts, 2)):
        time.sleep(max(0, start + period * 2 * number / len(estate.hosts) - time.perf_counter()))
        for host in hosts:
            sb.transact(estate.heartbeat(host, 1 << 21))
        asked = time.perf_counter()
        api.raw("GET", f"ports/{port['id']}")
        waits.append((time.perf_counter() - asked) * 1000)
    share = (cpu_seconds(pids) - before) / (time.perf_counter() - start)
    record("5,000 chassis: share of a core during heartbeats (%)", share * 100, 10)
    record("5,000 chassis: a show meanwhile, 99th percentile (ms)", percentile_99(waits))
    expect(not api.call("GET", "agents?alive=false")["agents"], "every agent alive")


SHAPES: dict[str, Callable[[Estate], None]] = {it.__name__: it for it in [network, rules, routers, chassis]}

if __name__ == "__main__":
    for shape in sys.argv[2:] or SHAPES:
        with Cloud() as cloud:
            cloud.lab("stop", "northd")
            SHAPES[shape](Estate(cloud, cloud.start_servers(Path(sys.argv[1]))[0]))
    finish()
