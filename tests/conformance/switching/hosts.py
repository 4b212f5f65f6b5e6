"""A host that still runs Neutron's metadata agent after the switch, and later runs nucleon's.

Neutron's agent listens only on the well-known metadata address, so it is judged by its heartbeat and
its namespaces, and gets no request.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from rows import estate, lab
from rows.recording import wait_until

from .site import Site, passed

# The agents have a host that the measured traffic does not cross. The lab's tunnels are in user space,
# where Open vSwitch can drop a packet whenever an interface is added to the host, whatever server runs.
HOST = "hv3"
PEER_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "nucleon-peers"
# Asks nucleon's agent, at the tests' own metadata address, until it answers, and prints when it did.
ASK = """
import time, urllib.request
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
print("asking", flush=True)
for _ in range(600):
    try:
        print(opener.open("http://192.0.2.254/", timeout=0.2).read().decode(), time.time())
        break
    except OSError:
        time.sleep(0.05)
"""
# Stands in for Nova's metadata service, and answers with the instance that the agent has named.
NOVA = """
import http.server
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.wfile.write(f"HTTP/1.0 200 OK\\r\\n\\r\\n{self.headers['X-Instance-ID']}".encode())
server = http.server.HTTPServer(("127.0.0.1", 8775), Handler)
print("listening", flush=True)
server.serve_forever()
"""


class Host:
    """Taking the lab down ends all that this starts, but for the HAProxies, which `close` ends."""

    def __init__(self, site: Site) -> None:
        self.site, self.folder = site, site.folder / "agent"
        self.folder.mkdir(exist_ok=True)
        # This guest makes the agents serve a network that dates from before the switch.
        site.boot("settled", HOST, site.named("network", "front"))
        self.conf = self.folder / "agent.conf"
        self.agent: subprocess.Popen[str] | None = None
        programs = PEER_CACHE / f"neutron-{site.release}" / "bin"
        self.program = programs / "neutron-ovn-metadata-agent"
        self.conf.write_text(
            f"[DEFAULT]\nstate_path = {self.folder}\nmetadata_proxy_shared_secret = secret\n"
            "nova_metadata_host = 127.0.0.1\nmetadata_workers = 0\n"
            f"[agent]\nroot_helper = env PATH={programs}:/usr/sbin:/usr/bin\n"
            f"[ovs]\novsdb_connection = unix:{site.lab.folder}/{HOST}/db.sock\n"
            f"[ovn]\novn_sb_connection = unix:{site.lab.folder}/sb.sock\n"
            "[metadata]\naddress = 192.0.2.254\naddress6 = fe80::254\n"
        )

    def start(self, place: str, *command: object) -> subprocess.Popen[str]:
        words = [str(word) for word in (lab.SCRIPT, "exec", self.site.lab.folder, place, *command)]
        with (self.folder / "agent.log").open("a") as log:
            return subprocess.Popen(words, text=True, stdout=subprocess.PIPE, stderr=log)

    def start_python(self, place: str, program: str) -> subprocess.Popen[str]:
        process = self.start(place, sys.executable, "-c", program)
        assert process.stdout and process.stdout.readline()
        return process

    def namespaces(self) -> set[str]:
        names = self.site.lab.run("exec", HOST, "ls", "/run/netns").split()
        return {name.removeprefix("ovnmeta-") for name in names}

    def proxies(self) -> list[Path]:
        return list(self.folder.glob("external/pids/*.pid*"))

    def agents(self) -> list[tuple[str, bool]]:
        listed = self.site.api.every(f"agents?host={HOST}")
        return [(it["agent_type"], it["alive"]) for it in listed if it["binary"] != "ovn-controller"]

    def await_proxy(self, network: estate.Item) -> None:
        def is_served() -> bool:
            return network["id"] in self.namespaces() and any(network["id"] in file.name for file in self.proxies())

        wait_until(f"Neutron's agent serves the network {network['name']}", is_served)

    def start_neutrons_agent(self) -> None:
        self.agent = self.start(
            HOST, self.program, "--config-file", self.conf, "--log-file", self.folder / "neutron.log"
        )
        self.await_proxy(self.site.named("network", "front"))
        wait_until("the agent is listed", lambda: self.agents() == [("OVN Metadata agent", True)])

    def boot_on_new_network(self, name: str, cidr: str) -> tuple[estate.Item, estate.Item]:
        project = self.site.named("network", "front")["project_id"]
        network = self.site.create("network", project, name=name)
        self.site.create("subnet", project, network_id=network["id"], cidr=cidr, ip_version=4)
        return network, self.site.boot(name, HOST, network)

    def check_neutrons_agent(self) -> None:
        """Runs once nucleon serves the cloud."""
        self.await_proxy(self.site.named("network", "front"))
        for name, cidr in ("staying", "10.201.0.0/24"), ("leaving", "10.202.0.0/24"):
            self.await_proxy(self.boot_on_new_network(name, cidr)[0])

        def echo() -> int:
            rows = self.site.southbound("Chassis_Private", "external_ids")
            return max(int(dict(keys[1]).get("neutron:ovn-metadata-sb-cfg", 0)) for [keys] in rows)

        before = echo()
        wait_until("Neutron's agent answers a heartbeat of nucleon's", lambda: echo() > before)
        assert self.agents() == [("OVN Metadata agent", True)], self.agents()
        passed("Neutron's metadata agent is listed, answers heartbeats, and has namespaces for old and new networks")

    def replace_agent(self) -> None:
        """The HAProxies are left running, as they are under a unit with KillMode=process."""
        self.stop_agent()
        leaving = self.site.named("network", "leaving")["id"]
        self.site.lab.run("unplug", HOST, "leaving")
        wanted = self.namespaces() - {leaving}
        nova, guest = self.start_python(HOST, NOVA), self.start_python("staying", ASK)
        started = time.time()
        self.agent = self.start(HOST, self.site.binary, "agent", "--config-file", self.conf)
        instance, answered = guest.communicate()[0].split()
        seconds = float(answered) - started
        assert instance == "staying" and seconds < 2, f"the answer was {instance}, after {seconds:.1f} s"
        wait_until("no namespace is stale", lambda: self.namespaces() == wanted)
        both = [("OVN Metadata agent", False), ("OVN Neutron agent", True)]
        wait_until("Neutron's agent is listed as dead, beside nucleon's", lambda: sorted(self.agents()) == both)
        self.site.delete("agent", *self.site.api.every(f"agents?host={HOST}&alive=false"))
        wait_until("only nucleon's agent is listed", lambda: self.agents() == both[1:])
        nova.terminate()
        passed(f"nucleon's agent serves {seconds:.2f} s after its start, and leaves no stale namespace")

    def stop_agent(self) -> None:
        if self.agent:
            self.agent.terminate()
            self.agent.wait()
        self.agent = None

    def close(self) -> None:
        self.stop_agent()
        for file in self.proxies():
            pid = int(file.read_text())
            command = Path(f"/proc/{pid}/cmdline")
            if command.exists() and str(self.folder) in command.read_text():
                os.kill(pid, signal.SIGTERM)
