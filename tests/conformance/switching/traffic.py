"""Pings and open TCP connections between two hosts, through SNAT, and through a floating IP."""

import re
import signal
import subprocess
import sys
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from rows import lab
from rows.recording import wait_until

from .site import Site, passed

PROBE = [sys.executable, str(Path(__file__).with_name("probe.py"))]
OUTSIDE = "203.0.113.1"
# The one TCP port that the estate's group `web` opens to all.
PORT = "80"
MOST_PINGS = "360000"


class Traffic:
    """Runs from its making until `stop`. Taking the lab down ends it too."""

    def __init__(self, site: Site) -> None:
        self.site, group = site, [site.named("security_group", "web")["id"]]
        for name, host, subnet in ("near", "hv1", "front/4"), ("far", "hv2", "back/4"):
            on = site.named("subnet", subnet)
            network = {"id": on["network_id"], "project_id": on["project_id"]}
            far = site.boot(name, host, network, security_groups=group, fixed_ips=[{"subnet_id": on["id"]}])
        public = site.named("network", "public")["id"]
        floating = site.create("floatingip", far["project_id"], floating_network_id=public, port_id=far["id"])
        site.lab.wait_for_hosts()
        self.flows = {
            "east-west": ("near", far["fixed_ips"][0]["ip_address"]),
            "SNAT": ("near", OUTSIDE),
            "floating IP": ("outside", floating["floating_ip_address"]),
        }
        self.servers = [self.start_probe(place, "echo", PORT) for place in ("far", "outside")]
        self.pings, self.connections = {}, {}
        for name, (place, address) in self.flows.items():
            once = ("ping", "-n", "-c1", "-W1", address)
            wait_until(f"{name} works", lambda: self.start(place, *once, stdout=subprocess.DEVNULL).wait() == 0)
            self.connections[name] = self.start_probe(place, "send", address, PORT)
            with self.log(name).open("w") as log:
                self.pings[name] = self.start(place, "ping", "-nD", "-i0.01", "-c", MOST_PINGS, address, stdout=log)

    def start(self, place: str, *command: str, **streams: Any) -> subprocess.Popen[str]:
        return subprocess.Popen([lab.SCRIPT, "exec", self.site.lab.folder, place, *command], text=True, **streams)

    def start_probe(self, place: str, *arguments: str) -> subprocess.Popen[str]:
        probe = self.start(place, *PROBE, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert probe.stdout and probe.stdout.readline(), f"the probe {arguments} has failed in {place}"
        return probe

    def log(self, name: str) -> Path:
        return self.site.folder / f"ping {name}.log"

    def answered(self, name: str) -> list[tuple[str, str]]:
        """The time and the number of each answer."""
        return re.findall(r"\[(\S+)\] \d+ bytes from \S+ icmp_seq=(\d+) ", self.log(name).read_text())

    def lost(self, name: str) -> list[str]:
        """Describes each run of pings that had no answer. Their numbers wrap at 65,536."""
        times, last = dict[int, datetime](), 0
        for time, number in self.answered(name):
            last += (int(number) - last + 32768) % 65536 - 32768
            times[last] = datetime.fromtimestamp(float(time), UTC)
        gaps = ((after - before - 1, times[after]) for before, after in pairwise([0, *sorted(times)]))
        return [f"{name}: {count} pings were lost just before {time}" for count, time in gaps if count]

    def stop(self) -> list[str]:
        """Ends the traffic, and describes what was lost."""
        losses = []
        for name in self.flows:
            so_far = len(self.answered(name))
            wait_until(f"{name} is still answered", lambda: len(self.answered(name)) > so_far + 100)
            self.pings[name].send_signal(signal.SIGINT)
            self.pings[name].wait()
            round_trips = self.connections[name].communicate()[0].strip()
            assert self.connections[name].returncode == 0, f"{name}: the TCP connection has broken"
            if not (lost := self.lost(name)):
                pings = len(self.answered(name))
                passed(f"{name}: none of {pings} pings is lost, and TCP made {round_trips} round trips")
            losses += lost
        for server in self.servers:
            server.terminate()
            server.wait()
        return losses
