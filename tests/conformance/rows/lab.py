"""An OVN deployment that tests/lab/ovn-lab.sh runs."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import northbound

SCRIPT = Path(__file__).resolve().parents[2] / "lab" / "ovn-lab.sh"


@dataclass
class Lab:
    folder: Path

    def run(self, command: str, *arguments: str) -> str:
        return subprocess.check_output([SCRIPT, command, self.folder, *arguments], text=True)

    def plug(self, host: str, port_id: str, mac: str, guest: str) -> None:
        """Starts a guest on the host. The guest takes no address, and runs nothing."""
        self.run("plug", host, port_id, mac, guest)

    def wait_for_hosts(self) -> None:
        """Returns once northd and every chassis have caught up with the Northbound database."""
        self.run("nbctl", "--timeout=120", "--wait=hv", "sync")

    def hostnames(self) -> dict[str, str]:
        """The host name of each chassis, by the chassis's own name, which is a random UUID."""
        listing = self.run("sbctl", "--format=json", "--columns=name,hostname", "list", "Chassis")
        return dict(json.loads(listing)["data"])

    def read_northbound(self) -> northbound.Database:
        return northbound.read(f"unix:{self.folder}/nb.sock")
