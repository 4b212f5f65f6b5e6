"""10,000 ports that come up at once, with northd running; and what northd costs at that size.

    storm.py BINARY sqlite|postgresql
"""

import sys
import time
from pathlib import Path

from clients import expect, memory_mib, milliseconds, until
from cloud import Cloud, with_store
from estate import Estate, update
from report import finish, record

NETWORKS, PORTS_PER_NETWORK = 20, 500


def storm(cloud: Cloud, binary: Path, store: str) -> None:
    cloud.use_nova()
    apis = with_store(cloud, binary, store)
    estate, sb = Estate(cloud, apis[0]), cloud.sb
    estate.add_hosts(100)
    networks = [estate.add_network() for _ in range(NETWORKS)]
    ports = [port for network in networks for port in estate.add_ports(network, PORTS_PER_NETWORK)]
    cloud.await_northd()

    rows = sb.transact({"op": "select", "table": "Port_Binding", "where": [], "columns": ["_uuid", "logical_port"]})
    bindings = {row["logical_port"]: row["_uuid"][1] for row in rows[0]["rows"]}
    sb.transact(*(update("Port_Binding", bindings[port["id"]], **estate.claim(port)) for port in ports))
    claimed, last = time.perf_counter(), ["_uuid", "==", ["uuid", ports[-1]["id"]]]
    until("northd", lambda: cloud.nb.select("Logical_Switch_Port", "up", last) == [True], 0.01)
    record("10,000 ports: from their claims until northd has them up (s)", time.perf_counter() - claimed)
    estate.await_plugged(len(ports))
    record("10,000 ports: from their claims until Nova has every event (s)", time.perf_counter() - claimed, 5)
    active = apis[-1].call("GET", "ports?status=ACTIVE&fields=id")["ports"]
    expect(len(active) == len(ports) == cloud.events["network-vif-plugged"], "one event for each port")

    def add_port(network: str) -> None:
        where = ["logical_port", "==", estate.add_ports(network, 1)[0]["id"]]
        until("the binding", lambda: sb.select("Port_Binding", "logical_port", where))

    def add_network(_: int) -> None:
        estate.add_network()
        cloud.await_northd()

    cloud.await_northd()
    record("10,000 ports: one more, until in Southbound (ms)", milliseconds(add_port, networks))
    record("10,000 ports: one more network, until in Southbound (ms)", milliseconds(add_network, range(3)))
    record("10,000 ports: memory of OVN (MiB)", memory_mib([int(cloud.lab("pid", it)) for it in ["nb", "sb", "northd"]]))


if __name__ == "__main__":
    with Cloud() as cloud:
        storm(cloud, Path(sys.argv[1]), sys.argv[2])
    finish()
