"""The clouds that are awkward for their size. Each has one server on SQLite, and no northd.

    shapes.py BINARY [network] [rules] [routers] [chassis] [policy]
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from clients import Json, cpu_seconds, expect, milliseconds
from cloud import TESTS, Cloud
from estate import PROVIDER, Estate, batches
from report import Trial, Trials, compare, finish, percentile_99, record

NewEstate = Callable[[], Estate]


def network(new_estate: NewEstate) -> None:
    """One network and one group that hold every port, each with a DNS name, on a /16."""

    def trials(size: int) -> Trials:
        estate = new_estate()
        api, pids = estate.api, estate.cloud.pids
        estate.add_hosts(10)
        network = estate.add_network("10.0.0.0/16")
        estate.add_ports(network, size, True)
        made: list[Json] = []
        page = f"ports?network_id={network}&limit=100"
        return {
            "a page of the network": Trial(pids, lambda _: api.raw("GET", page), range(500)),
            "a create": Trial(pids, lambda _: made.extend(estate.add_ports(network, 1, True)), range(200)),
            "a delete": Trial(pids, lambda port: api.raw("DELETE", f"ports/{port['id']}"), made),
        }

    small, large = trials(1000), trials(65_300)
    compare({"1,000 ports on a /16": small, "65,300 ports on a /16": large})
    record("65,300 ports on a /16: the wait for a create (ms)", milliseconds(large["a create"].action, range(50)))


def rules(new_estate: NewEstate) -> None:
    def trials(size: int) -> Trials:
        estate = new_estate()
        api, pids = estate.api, estate.cloud.pids
        group = api.call("POST", "security-groups", {"security_group": {"name": "large"}})["security_group"]["id"]
        rule = {"security_group_id": group, "direction": "ingress", "protocol": "tcp"}
        bodies = (rule | {"port_range_min": port, "port_range_max": port} for port in range(1, 65_536))

        def add(count: int) -> None:
            api.raw("POST", "security-group-rules", {"security_group_rules": [next(bodies) for _ in range(count)]})

        record(f"{size:,} rules: in one request (ms)", milliseconds(add, [size]))
        names = "security-groups?fields=id&fields=name"
        return {
            "a list of groups' names": Trial(pids, lambda _: api.raw("GET", names), range(2000)),
            "a new rule": Trial(pids, add, [1] * 200),
        }

    compare({"10 rules": trials(10), "5,000 rules": trials(5000)})


def routers(new_estate: NewEstate) -> None:
    def trials(estate: Estate, size: int) -> Trials:
        api, timed = estate.api, 200
        estate.add_hosts(10, gateways=True)
        body = {"router": {"external_gateway_info": {"network_id": estate.add_network("100.64.0.0/16", **PROVIDER)}}}
        for _ in range(size - timed):
            api.raw("POST", "routers", body)
        return {"one with a gateway": Trial(estate.cloud.pids, lambda _: api.raw("POST", "routers", body), range(timed))}

    estate = new_estate()
    compare({"200 routers": trials(new_estate(), 200), "2,000 routers": trials(estate, 2000)})
    top = max(estate.cloud.nb.select("HA_Chassis", "priority"))
    select = {"op": "select", "table": "HA_Chassis", "where": [["priority", "==", top]]}
    firsts = Counter(row["chassis_name"] for row in estate.cloud.nb.transact(select)[0]["rows"])
    expect(len(firsts) == len(estate.hosts) and firsts.total() == 2000, "a first chassis for each router")
    record("2,000 routers: most on one chassis, less fewest", max(firsts.values()) - min(firsts.values()), 1)


def chassis(new_estate: NewEstate) -> None:
    """Each answers a heartbeat in a transaction of its own, once in 25 seconds, as by default."""
    estate = new_estate()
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


def policy(new_estate: NewEstate) -> None:
    """A member lists 2,000 ports, under the default rules and under a site's policy file."""

    def trials(options: str) -> Trials:
        cloud = new_estate().cloud
        api = cloud.restart_with_accounts(options, {"tenant": "member"})["tenant"]
        network = Estate(cloud, api).add_network()
        api.raw("POST", "ports", {"ports": [{"network_id": network}] * 2000})
        return {"a member's list of 2,000 ports": Trial(cloud.pids, lambda _: api.raw("GET", "ports"), range(300))}

    site = f"[oslo_policy]\npolicy_file = {TESTS}/conformance/policy/site.yaml\n"
    compare({"the default rules": trials(""), "a policy file": trials(site)}, 1.2)


SHAPES = {shape.__name__: shape for shape in [network, rules, routers, chassis, policy]}


def start_estate(stack: ExitStack, binary: Path) -> Estate:
    cloud = stack.enter_context(Cloud())
    cloud.lab("stop", "northd")
    return Estate(cloud, cloud.start_servers(binary)[0])


if __name__ == "__main__":
    for name in sys.argv[2:] or SHAPES:
        with ExitStack() as stack:
            SHAPES[name](partial(start_estate, stack, Path(sys.argv[1])))
    finish()
