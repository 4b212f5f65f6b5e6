"""Designate: the records of floating IPs and ports, as its own name server gives them."""

import shutil
import subprocess
from ipaddress import ip_address
from typing import Any

from rows.estate import Item
from rows.recording import wait_until
from switching.site import passed

from .cloud import Service, install, kill

CONFIG = """[DEFAULT]
transport_url = rabbit://guest:guest@127.0.0.1:{broker}/
use_stderr = true
state_path = {folder}
[oslo_concurrency]
lock_path = {folder}
[service:api]
api_base_uri = http://127.0.0.1:{api}
auth_strategy = keystone
[service:central]
workers = 1
[service:mdns]
workers = 1
listen = 127.0.0.1:{dns}
[service:worker]
workers = 1
poll_delay = 0
poll_retry_interval = 1
[storage:sqlalchemy]
connection = sqlite:///{folder}/designate.db
[keystone_authtoken]
{login}"""
# The pool has no server but Designate's own, designate-mdns.
POOL = """- name: default
  ns_records: [{{hostname: ns.example.test., priority: 1}}]
  nameservers: [{{host: 127.0.0.1, port: {dns}}}]
  targets: [{{type: fake, masters: [{{host: 127.0.0.1, port: {dns}}}], options: {{host: 127.0.0.1, port: {dns}}}}}]
"""
SERVE_API = """import os, sys
from wsgiref.simple_server import make_server
os.environ["OS_DESIGNATE_CONFIG_DIR"] = os.getcwd()
from oslo_service import backend
backend.init_backend(backend.BackendType.THREADING)
from designate.wsgi.api import application
make_server("127.0.0.1", int(sys.argv[1]), application).serve_forever()"""
ZONE = "demo.example.org."


class Designate(Service):
    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.cloud.base + 21}"

    def options(self) -> str:
        return f"[DEFAULT]\nexternal_dns_driver = designate\n[designate]\nurl = {self.url}/v2\n{self.cloud.login}"

    def command(self, program: str) -> list[Any]:
        return [self.venv / f"bin/designate-{program}", "--config-file", self.folder / "designate.conf"]

    def start(self) -> None:
        cloud, self.venv = self.cloud, install("designate")
        self.ports = {"api": cloud.base + 21, "dns": cloud.base + 22, "broker": cloud.base + 23}
        config = CONFIG.format(folder=self.folder, login=cloud.login, **self.ports)
        (self.folder / "designate.conf").write_text(config)
        shutil.copy(self.venv / "etc/designate/api-paste.ini", self.folder)
        (self.folder / "pools.yaml").write_text(POOL.format(**self.ports))
        cloud.callback(self.site.peer, "rabbitmq.sh", "stop", self.folder / "rabbit")
        self.site.peer("rabbitmq.sh", "start", self.folder / "rabbit", self.ports["broker"])
        self.manage("database", "sync")
        for program in ["central", "mdns", "worker"]:
            cloud.spawn(self.folder, *self.command(program))
        self.start_api()
        self.manage("pool", "update", "--file", self.folder / "pools.yaml")

    def manage(self, *arguments: Any) -> None:
        assert self.cloud.spawn(self.folder, *self.command("manage"), *arguments).wait() == 0, f"see {self.folder}"

    def start_api(self) -> None:
        self.api = self.cloud.serve(self.url, self.folder, self.venv / "bin/python", "-c", SERVE_API, str(self.ports["api"]))

    def dig(self, zone: str, name: str, kind: str) -> list[str]:
        """designate-mdns answers other name servers, so it is asked for a whole zone."""
        command = ["dig", "@127.0.0.1", "-p", str(self.ports["dns"]), "+noall", "+answer", zone, "AXFR"]
        records = map(str.split, subprocess.check_output(command, text=True).splitlines())
        return sorted(record[4] for record in records if record[:1] + record[3:4] == [name, kind])

    def await_names(self, names: dict[str, list[str]], unnamed: list[str] | None = None) -> None:
        """Waits until each host has exactly these addresses, and each address's PTR record says so too."""

        def pointers(address: str) -> list[str]:
            name = ip_address(address).reverse_pointer + "."
            return self.dig(name.split(".", 2 if ":" in address else 1)[-1], name, "PTR")

        def is_right() -> bool:
            return not any(map(pointers, unnamed or [])) and all(
                self.dig(ZONE, f"{host}.{ZONE}", "A") + self.dig(ZONE, f"{host}.{ZONE}", "AAAA") == addresses
                and all(pointers(address) == [f"{host}.{ZONE}"] for address in addresses)
                for host, addresses in names.items()
            )

        wait_until(f"the name server has {names}, and no name for {unnamed}", is_right)

    def as_member(self, method: str, path: str, **fields: Any) -> Item:
        kind = path.split("/")[0].removesuffix("s")
        reply = self.cloud.member.call(method, f"{self.site.url}/v2.0/{path}", {kind: fields} if fields else None)
        return reply.get(kind, {})

    def floating_ip(self, **fields: Any) -> str:
        """Returns the path of a member's new floating IP."""
        fields |= {"floating_network_id": self.outside["id"]}
        return f"floatingips/{self.as_member('POST', 'floatingips', **fields)['id']}"

    def address_of(self, path: str) -> str:
        return self.as_member("GET", path)["floating_ip_address"]

    def under_neutron(self) -> None:
        self.start()
        for client, zone in [(self.cloud.member, ZONE), (self.cloud.add_member("other"), "other.example.org.")]:
            client.call("POST", f"{self.url}/v2/zones", {"name": zone, "email": "host@example.org"})
        self.outside = self.cloud.provider_network(1701, "198.18.8.0/24", **{"router:external": True})
        self.network, _ = self.cloud.routed_network(self.outside, "10.41.0.0/24", dns_domain=ZONE)
        self.port = self.as_member("POST", "ports", network_id=self.network["id"], dns_name="web")["id"]
        self.adopted = self.floating_ip(port_id=self.port)
        self.await_names({"web": [self.address_of(self.adopted)]})

    def under_nucleon(self) -> None:
        first = self.address_of(self.adopted)
        self.as_member("PUT", self.adopted, port_id=None)
        self.await_names({"web": []}, [first])
        passed("a floating IP that Neutron published loses its records with its port")

        self.floating_ip(dns_name="stolen", dns_domain="other.example.org.")
        named = self.floating_ip(dns_name="shop", dns_domain="<project_name>.example.org.")
        second = self.address_of(named)
        self.await_names({"shop": [second]})
        assert not self.dig("other.example.org.", "stolen.other.example.org.", "A")
        passed("a floating IP is published under its own name, and only in its project's zones")

        kill(self.api)
        self.as_member("PUT", self.adopted, port_id=self.port)
        self.as_member("DELETE", named)
        passing = self.floating_ip(dns_name="brief", dns_domain=ZONE)
        self.as_member("DELETE", passing)
        self.site.stop_nucleon()
        self.site.start_nucleon()
        self.start_api()
        self.await_names({"web": [first], "shop": [], "brief": []}, [second])
        passed("changes made while Designate is away arrive when it returns, across a restart of nucleon")

        on_ipv6 = {"ip_version": 6, "cidr": "2001:db8:41::/64", "dns_publish_fixed_ip": True}
        self.as_member("POST", "subnets", network_id=self.network["id"], **on_ipv6)
        port = self.as_member("POST", "ports", network_id=self.network["id"], dns_name="six")
        address = port["fixed_ips"][1]["ip_address"]
        self.await_names({"six": [address]})
        for gone in [port["id"], self.port]:
            self.as_member("DELETE", f"ports/{gone}")
        self.await_names({"six": [], "web": []}, [address, first])
        passed("a subnet can have its ports published, and a deleted port leaves no record")
