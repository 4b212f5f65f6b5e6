"""Measures `nucleon agent` on one host with 100 networks. It needs root, for the lab.

agent-bench.py BINARY
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NETWORKS, SAMPLES, IDLE_SECONDS = 100, 15, 20
CONFIG = """
[DEFAULT]
bind_host = 127.0.0.1
bind_port = 0
auth_strategy = noauth
state_path = {0}
metadata_proxy_shared_secret = secret
[database]
connection = sqlite:///{0}/nucleon.db
[quotas]
quota_network = -1
quota_subnet = -1
[ovn]
ovn_nb_connection = unix:{0}/nb.sock
ovn_sb_connection = unix:{0}/sb.sock
ovn_metadata_enabled = true
[ovs]
ovsdb_connection = unix:{0}/hv1/db.sock
[metadata]
address = 192.0.2.254
address6 = fe80::254
[agent]
extensions = metadata, metering
"""
# A guest that asks every 5 ms, and prints the time of its first answer.
GUEST = """
import select, socket, time
print(flush=True)
waiting, end = [], time.time() + 30
while time.time() < end:
    waiting = waiting[-50:] + [socket.socket()]
    waiting[-1].setblocking(False)
    waiting[-1].connect_ex(("192.0.2.254", 80))
    for ready in select.select([], waiting, [], 0.005)[1]:
        ready.setblocking(True)
        ready.sendall(b"GET / HTTP/1.0\\r\\n\\r\\n")
        assert b" 200 " in ready.recv(99)
        print(time.time())
        raise SystemExit
"""


class Bench:
    def __init__(self, binary: str, stack: ExitStack) -> None:
        self.stack, self.dir = stack, stack.enter_context(tempfile.TemporaryDirectory())
        stack.callback(self.lab, "down")
        self.lab("central")
        self.lab("chassis", "hv1")
        config = Path(self.dir, "nucleon.conf")
        config.write_text(CONFIG.format(self.dir))
        self.url = self.start("server", "listening on ", binary, "serve", "--config-file", str(config))[1]
        on_host = self.command("exec", "hv1")
        self.start("nova", "ready", *on_host, "python3", str(ROOT / "tests/agent/nova_metadata.py"))
        self.agent = self.start("agent", "metadata has started", *on_host, binary, "agent", "--config-file", str(config))[0]

    def command(self, verb: str, *words: str) -> list[str]:
        return [str(ROOT / "tests/lab/ovn-lab.sh"), verb, self.dir, *words]

    def lab(self, verb: str, *words: str) -> str:
        return subprocess.check_output(self.command(verb, *words), text=True)

    def start(self, name: str, marker: str, *command: str) -> tuple[int, str]:
        log = Path(self.dir, f"{name}.log")
        process = self.stack.enter_context(subprocess.Popen(command, stdout=log.open("w"), stderr=subprocess.STDOUT))
        self.stack.callback(process.terminate)
        while marker not in log.read_text():
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        return process.pid, log.read_text().partition(marker)[2].partition("\n")[0]

    def create(self, kind: str, **body: Any) -> Any:
        request = urllib.request.Request(f"{self.url}/v2.0/{kind}s", json.dumps({kind: body}).encode())
        return json.load(urllib.request.urlopen(request))[kind]

    def network(self) -> str:
        network = self.create("network")["id"]
        self.create("subnet", network_id=network, cidr="10.0.0.0/24", ip_version=4)
        return network

    def port(self, network: str) -> Any:
        return self.create("port", network_id=network, device_id="server", **{"binding:host_id": "hv1"})

    def plug(self, name: str, network: str) -> tuple[float, float]:
        """The milliseconds from giving a booted guest's interface its port to OVN's having it up, and to its first answer."""
        port = self.port(network)
        self.lab("plug", "hv1", name, port["mac_address"], name)
        self.lab("exec", name, "sh", "-c", f"ip address add {port['fixed_ips'][0]['ip_address']}/24 dev eth0; "
                 "ip route add 192.0.2.254 via 10.0.0.2; echo 5 >/proc/sys/net/ipv4/neigh/eth0/retrans_time_ms; "
                 "echo 9999 >/proc/sys/net/ipv4/neigh/eth0/mcast_solicit")
        vsctl = ["ovs-vsctl", f"--db=unix:{self.dir}/hv1/db.sock"]
        tap = subprocess.check_output([*vsctl, "--bare", "--columns=name", "find", "Interface", f"external_ids:iface-id={name}"], text=True)
        self.lab("nbctl", "--wait=hv", "sync")
        with subprocess.Popen(self.command("exec", name, "python3", "-c", GUEST), stdout=subprocess.PIPE) as guest:
            assert guest.stdout
            guest.stdout.readline()
            start = time.time()
            subprocess.check_call([*vsctl, "--no-wait", "set", "Interface", tap.strip(), f"external_ids:iface-id={port['id']}"])
            answered = float(guest.stdout.readline())
        subprocess.check_call([*vsctl, "wait-until", "Interface", tap.strip(), "external_ids:ovn-installed=true"])
        installed = subprocess.check_output([*vsctl, "get", "Interface", tap.strip(), "external_ids:ovn-installed-ts"], text=True)
        return int(json.loads(installed)) - start * 1000, (answered - start) * 1000

    def cpu_ms(self) -> float:
        """By the process's own clock, as clock_getcpuclockid(3) names it."""
        return time.clock_gettime(~self.agent << 3 | 2) * 1000

    def run(self) -> None:
        networks = [self.network() for _ in range(NETWORKS)]
        for number, network in enumerate(networks):
            port = self.port(network)
            self.lab("plug", "hv1", port["id"], port["mac_address"], f"vm{number}")
        for kind, chosen in ("known", networks[:SAMPLES]), ("new", [self.network() for _ in range(SAMPLES)]):
            ups, answers = zip(*(self.plug(f"{kind}{number}", network) for number, network in enumerate(chosen)))
            for end, times in ("up in OVN", ups), ("the first answer", answers):
                print(f"from a plug to {end}, on a {kind} network: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
        assert len(self.lab("exec", "hv1", "ls", "/run/netns").split()) == NETWORKS + SAMPLES
        self.lab("nbctl", "--wait=hv", "sync")
        time.sleep(2)
        before = self.cpu_ms()
        time.sleep(IDLE_SECONDS)
        print(f"CPU in {IDLE_SECONDS} idle seconds: {self.cpu_ms() - before:.1f} ms")
        status = Path(f"/proc/{self.agent}/status").read_text()
        print(f"peak resident memory: {int(status.partition('VmHWM:')[2].split()[0]) / 1024:.0f} MiB")


with ExitStack() as resources:
    Bench(str(Path(sys.argv[1]).resolve()), resources).run()
