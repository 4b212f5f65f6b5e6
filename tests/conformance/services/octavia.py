"""Octavia with its OVN provider: a balancer over two guests, tried with real packets."""

import sqlite3
import subprocess
from contextlib import closing
from typing import Any

from rows.estate import Item
from rows.lab import SCRIPT
from rows.recording import wait_until
from switching.site import passed

from .cloud import Service, install, kill

CONFIG = """[DEFAULT]
transport_url = fake:/
use_stderr = true
[api_settings]
bind_host = 127.0.0.1
bind_port = {port}
enabled_provider_drivers = ovn:OVN
default_provider_driver = ovn
[database]
connection = sqlite:///{folder}/octavia.db
pool_timeout =
[certificates]
cert_manager = local_cert_manager
[controller_worker]
network_driver = allowed_address_pairs_driver
compute_driver = compute_noop_driver
[driver_agent]
enabled_provider_agents = ovn
status_socket_path = {folder}/status.sock
stats_socket_path = {folder}/stats.sock
get_socket_path = {folder}/get.sock
[oslo_messaging]
topic = octavia
event_notifications = false
[ovn]
ovn_nb_connection = unix:{lab}/nb.sock
ovn_sb_connection = unix:{lab}/sb.sock
[keystone_authtoken]
{login}[service_auth]
{login}[neutron]
{login}"""
# Octavia's migrations need MySQL, so the tables come from its models, and these rows from here.
CREATE_TABLES = """import sqlalchemy
from octavia.db import base_models, models
base_models.BASE.metadata.create_all(sqlalchemy.create_engine("sqlite:///octavia.db"))"""
WORDS = {
    "provisioning_status": "ACTIVE PENDING_CREATE PENDING_UPDATE PENDING_DELETE DELETED ERROR",
    "operating_status": "ONLINE OFFLINE DEGRADED ERROR NO_MONITOR DRAINING",
    "lb_topology": "SINGLE",
    "protocol": "TCP",
    "algorithm": "SOURCE_IP_PORT",
    "health_monitor_type": "TCP",
    "client_authentication_mode": "NONE",
}
SERVER = """import socket, sys
server = socket.create_server(("", 80))
while True:
    try: server.accept()[0].send(sys.argv[1].encode())
    except OSError: pass"""
CLIENT = """import socket, sys
for _ in range(24):
    try: print(socket.create_connection((sys.argv[1], 80), 1).recv(9).decode())
    except OSError: print("nobody"); break"""
MEMBERS = ["left", "right"]


class Octavia(Service):
    def options(self) -> str:
        return "[ovn]\nenable_distributed_floating_ip = true\n"

    def start(self) -> None:
        venv, port = install("octavia"), self.cloud.base + 20
        self.url, config = f"http://127.0.0.1:{port}", self.folder / "octavia.conf"
        config.write_text(CONFIG.format(port=port, folder=self.folder, lab=self.site.lab.folder, login=self.cloud.login))
        subprocess.run([venv / "bin/python", "-W", "ignore", "-c", CREATE_TABLES], cwd=self.folder, check=True)
        with closing(sqlite3.connect(self.folder / "octavia.db", isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            for table, words in WORDS.items():
                database.executemany(f"INSERT INTO {table} (name) VALUES (?)", [[word] for word in words.split()])
        # The provider ignores the options for the three sockets, so its defaults must be relative.
        [library] = venv.glob("lib/python3*/site-packages/octavia_lib/api/drivers/driver_lib.py")
        library.write_text(library.read_text().replace("/var/run/octavia/", ""))
        self.cloud.spawn(self.folder, venv / "bin/octavia-driver-agent", "--config-file", config)
        self.cloud.serve(self.url, self.folder, venv / "bin/octavia-api", "--config-file", config)

    def call(self, method: str, path: str, body: Item | None = None) -> Any:
        return self.cloud.member.call(method, f"{self.url}/v2/lbaas/{path}", body)

    def add(self, balancer: Item | None, path: str, **fields: Any) -> Item:
        """Creates a balancer or a part of one, and waits until the provider has made it."""
        kind = path.split("/")[-1].removesuffix("s")
        made = self.call("POST", path, {kind: fields})[kind]
        path = f"loadbalancers/{(balancer or made)['id']}"

        def is_active() -> bool:
            status = self.call("GET", path)["loadbalancer"]["provisioning_status"]
            assert status != "ERROR", f"the provider has failed to make a {kind}"
            return status == "ACTIVE"

        wait_until(f"the {kind} is made", is_active)
        return made

    def add_balancer(self) -> Item:
        """Returns a balancer, with its `pool` and its `public` address."""
        balancer = self.add(None, "loadbalancers", vip_subnet_id=self.subnet["id"])
        listener = self.add(balancer, "listeners", loadbalancer_id=balancer["id"], protocol="TCP", protocol_port=80)
        pool = self.add(balancer, "pools", listener_id=listener["id"], protocol="TCP", lb_algorithm="SOURCE_IP_PORT")
        floating = self.floating_ip(balancer["vip_port_id"])
        for name in MEMBERS:
            where = {"address": self.ports[name]["fixed_ips"][0]["ip_address"], "subnet_id": self.subnet["id"]}
            self.add(balancer, f"pools/{pool['id']}/members", name=name, protocol_port=80, **where)
        self.add(balancer, "healthmonitors", pool_id=pool["id"], type="TCP", delay=2, timeout=2, max_retries=1)
        return balancer | {"pool": pool["id"], "public": floating["floating_ip_address"]}

    def floating_ip(self, port: str) -> Item:
        outside = self.outside["id"]
        return self.site.create("floatingip", self.cloud.member.project, floating_network_id=outside, port_id=port)

    def await_answers(self, balancer: Item, names: list[str]) -> None:
        for client, address in [("client", balancer["vip_address"]), ("outside", balancer["public"])]:
            command = ["exec", client, "/usr/bin/python3", "-c", CLIENT, address]
            wait_until(
                f"{names} answer {client} at {address}",
                lambda: set(self.site.lab.run(*command).split()) == set(names),
            )

    def under_neutron(self) -> None:
        self.start()
        site, project = self.site, self.cloud.member.project
        self.outside = self.cloud.provider_network(1700, "198.18.7.0/24", **{"router:external": True})
        network, self.subnet = self.cloud.routed_network(self.outside, "10.40.0.0/24")
        group = site.create("security_group", project, name="balanced")["id"]
        site.create("security_group_rule", project, security_group_id=group, direction="ingress", protocol="tcp")
        hosts = zip([*MEMBERS, "client"], ["hv1", "hv2", "hv3"], strict=True)
        self.ports = {name: site.boot(name, host, network, security_groups=[group]) for name, host in hosts}
        serve = [SCRIPT, "exec", site.lab.folder]
        self.servers = {it: self.cloud.spawn(self.folder, *serve, it, "/usr/bin/python3", "-c", SERVER, it) for it in MEMBERS}
        self.adopted = self.add_balancer()
        self.await_answers(self.adopted, MEMBERS)

    def under_nucleon(self) -> None:
        self.await_answers(self.adopted, MEMBERS)
        passed("an adopted balancer spreads connections, from inside and through its floating IP")
        balancers = [self.adopted, self.add_balancer()]
        self.await_answers(balancers[1], MEMBERS)
        passed("a new balancer does too")

        own = [self.floating_ip(self.ports[name]["id"]) for name in MEMBERS]
        self.site.lab.wait_for_hosts()
        for balancer in balancers:
            self.await_answers(balancer, MEMBERS)
        passed("both go on once their members have distributed floating IPs")

        kill(self.servers["left"])
        for balancer in balancers:
            path = f"pools/{balancer['pool']}/members?name=left"
            wait_until("the member is dead", lambda: self.call("GET", path)["members"][0]["operating_status"] == "ERROR")
            self.await_answers(balancer, ["right"])
        passed("both drop a dead member")

        for balancer in balancers:
            self.call("DELETE", f"loadbalancers/{balancer['id']}?cascade=true")
        wait_until("the balancers are gone", lambda: not self.call("GET", "loadbalancers")["loadbalancers"])
        names = [port["name"] for port in self.site.api.every(f"ports?network_id={self.subnet['network_id']}")]
        assert not [name for name in names if name.startswith("ovn-lb-")], names
        assert not self.site.lab.run("nbctl", "lb-list")
        wait_until("the floating IPs are distributed", lambda: "[]" not in self.site.lab.run("nbctl", "get", "NAT", own[0]["id"], "external_mac"))
        passed("deleted balancers leave no row and no port")
