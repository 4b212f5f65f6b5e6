"""Fills a cloud as Nova would, and plays the parts of its hosts and of a stopped northd."""

import itertools
import time
import uuid
from collections.abc import Iterator, Sequence
from typing import Any

from clients import Api, Json, until
from cloud import Cloud

BULK = 500
PROVIDER = {"provider:network_type": "flat", "provider:physical_network": "physnet1", "router:external": True}


def batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[first : first + size] for first in range(0, len(items), size))


def update(table: str, row_id: str, **row: Any) -> Json:
    return {"op": "update", "table": table, "where": [["_uuid", "==", ["uuid", row_id]]], "row": row}


def insert(table: str, row_id: str, **row: Any) -> Json:
    return {"op": "insert", "table": table, "uuid": row_id, "row": row}


def named(kind: str, name: str) -> str:
    """The UUID of a row that we make."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{kind} {name}"))


class Estate:
    def __init__(self, cloud: Cloud, api: Api) -> None:
        self.cloud, self.api = cloud, api
        self.hosts: list[str] = []
        self.numbers, self.networks = itertools.count(1), itertools.count(1)
        self.keys: dict[str, Iterator[int]] = {}

    def add_hosts(self, count: int, gateways: bool = False) -> None:
        """Each has a controller and a host agent."""
        config = [["ovn-cms-options", "enable-chassis-as-gw"], ["ovn-bridge-mappings", "physnet1:br-ex"]]
        operations = []
        for number in range(len(self.hosts), len(self.hosts) + count):
            host, ip = f"host-{number}", f"198.18.{number >> 8}.{number & 255}"
            chassis, encap = named("chassis", host), named("encap", host)
            other = ["map", config if gateways else []]
            operations += [
                insert("Encap", encap, type="geneve", ip=ip, chassis_name=host),
                insert("Chassis", chassis, name=host, hostname=host, encaps=["uuid", encap], other_config=other),
                insert("Chassis_Private", named("private", host), name=host, chassis=["uuid", chassis]),
                self.heartbeat(host, 1 << 20),
            ]
            self.hosts.append(host)
        self.cloud.sb.transact(*operations)
        until("the agents", lambda: len(self.api.call("GET", "agents?fields=id")["agents"]) == 2 * len(self.hosts), 0.2)

    def heartbeat(self, host: str, number: int) -> Json:
        agent = [["neutron:ovn-metadata-id", named("agent", host)], ["neutron:ovn-metadata-sb-cfg", str(number)]]
        row = {"nb_cfg": number, "nb_cfg_timestamp": int(time.time() * 1000), "external_ids": ["map", agent]}
        return update("Chassis_Private", named("private", host), **row)

    def add_network(self, cidr: str = "", **attributes: Any) -> str:
        number = next(self.networks)
        network = self.api.call("POST", "networks", {"network": attributes})["network"]["id"]
        cidr = cidr or f"10.{number >> 4}.{(number & 15) << 4}.0/20"
        self.api.call("POST", "subnets", {"subnet": {"network_id": network, "ip_version": 4, "cidr": cidr}})
        return network

    def port_body(self, network: str, has_dns_name: bool = False) -> Json:
        """A server's port. They are all in one security group, their project's default."""
        number = next(self.numbers)
        body = {"network_id": network, "device_id": str(uuid.uuid4()), "device_owner": "compute:nova"}
        body |= {"name": f"port-{number}", "binding:host_id": self.hosts[number % len(self.hosts)]}
        return body | ({"dns_name": f"server-{number}"} if has_dns_name else {})

    def add_ports(self, network: str, count: int, has_dns_name: bool = False) -> list[Json]:
        ports, kept = [], ["id", "network_id", "device_id", "binding:host_id"]
        for batch in batches(range(count), BULK):
            made = self.api.call("POST", "ports", {"ports": [self.port_body(network, has_dns_name) for _ in batch]})
            ports += [{name: port[name] for name in kept} for port in made["ports"]]
        return ports

    def plug(self, ports: Sequence[Json]) -> None:
        """Makes the bindings that northd would, claims them, and reports the ports up."""
        rows = []
        for port in ports:
            network = port["network_id"]
            if network not in self.keys:
                self.keys[network] = itertools.count(1)
                rows.append(insert("Datapath_Binding", network, tunnel_key=len(self.keys)))
            place = {"datapath": ["uuid", network], "tunnel_key": next(self.keys[network])}
            rows.append(insert("Port_Binding", port["id"], logical_port=port["id"], **place, **self.claim(port)))
        self.cloud.sb.transact(*rows)
        self.cloud.nb.transact(*(update("Logical_Switch_Port", port["id"], up=True) for port in ports))

    def claim(self, port: Json) -> Json:
        return {"chassis": ["uuid", named("chassis", port["binding:host_id"])], "up": True}

    def await_plugged(self, count: int, pause: float = 0.01) -> None:
        """Until Nova has heard of this many, each of which was stored as ACTIVE with its event."""
        until("Nova's events", lambda: self.cloud.events["network-vif-plugged"] >= count, pause)
