"""One cloud: its OVN and hosts, its MariaDB, and whichever of Neutron and nucleon serves it."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any
from urllib.error import URLError

from rows import estate
from rows.lab import Lab
from rows.recording import wait_until

from .runbook import Runbook

PEERS = Path(__file__).resolve().parents[1]
HOSTS = {"gw1": ["--gateway"], "gw2": ["--gateway"], "hv1": [], "hv2": [], "hv3": []}
# Both servers read this after the file that neutron.sh writes. Neutron's usual quota driver keeps
# quotas, and the tests' metadata address is not the well-known one.
OPTIONS = """[quotas]
quota_driver = neutron.db.quota.driver_nolock.DbQuotaNoLockDriver
[metadata]
address = 192.0.2.254
address6 = fe80::254
"""


def passed(what: str) -> None:
    print(f"ok   {what}", flush=True)


class Site:
    def __init__(self, binary: Path, folder: Path, port: int, release: int = 29) -> None:
        self.folder, self.port, self.release = folder, port, release
        self.url = f"http://127.0.0.1:{port}"
        self.api, self.lab, self.runbook = estate.Api(self.url), Lab(folder / "lab"), Runbook()
        self.socket = folder / "neutron" / "mysql.sock"
        self.reader = f"mysql://rehearsal:PASSWORD@localhost/neutron?unix_socket={self.socket}"
        self.files = [folder / "neutron" / "neutron.conf", folder / "options.conf"]
        self.binary, self.keystone = binary, list[Path]()
        self.plugins = (PEERS / "options" / "plugins.conf").read_text() if release == 29 else ""
        self.server: subprocess.Popen[bytes] | None = None
        self.environment = {"NEUTRON_RELEASE": str(release), "API_WORKERS": "1", "EXTRA_CONF": str(self.files[1])}

    def start_ovn(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.files[1].write_text(OPTIONS + self.plugins)
        self.lab.run("central")
        for host, flags in HOSTS.items():
            self.lab.run("chassis", host, *flags)

    def peer(self, script: str, *arguments: object) -> None:
        command = [str(word) for word in (PEERS / script, *arguments)]
        subprocess.run(command, env=os.environ | self.environment, check=True)

    def start_neutron(self) -> None:
        remotes = [f"unix:{self.lab.folder}/{name}.sock" for name in ("nb", "sb")]
        self.peer("neutron.sh", "start", self.folder / "neutron", self.port, *remotes, *self.keystone)

    def stop_neutron(self) -> None:
        self.peer("neutron.sh", "stop-servers", self.folder / "neutron")

    def shell(self, line: str) -> list[str]:
        """The command that runs a line of the runbook, with this site's files in place of /etc/nucleon's."""
        files = " ".join(f"--config-file {file}" for file in self.files)
        return ["bash", "-c", f"exec {self.binary}{line.removeprefix('nucleon')} {files}"]

    def run(self, line: str, status: int | None = 0) -> str:
        """Runs one of the runbook's commands, and returns what it printed."""
        command = self.shell(self.runbook.command(line))
        done = subprocess.run(command, env=os.environ | {"READER": self.reader}, capture_output=True, text=True)
        printed = done.stdout + done.stderr
        with (self.folder / "commands.log").open("a") as log:
            log.write(f"$ {line}\n{printed}")
        assert status in (None, done.returncode), f"`{line}` ended with {done.returncode}:\n{printed}"
        return printed

    def adopt(self) -> None:
        """Stops Neutron, imports its cloud and starts nucleon."""
        self.stop_neutron()
        printed = ""

        # A worker that was too slow to stop by itself counts as running for a minute.
        def has_tried() -> bool:
            nonlocal printed
            printed = self.run("nucleon import neutron", None)
            return "Neutron is running" not in printed

        wait_until("the import finds no Neutron running", has_tried)
        assert "The cloud is adopted" in printed and "OVN refuses" not in printed, printed
        self.start_nucleon()
        self.run("nucleon sync check")

    def hand_back(self) -> None:
        """Stops nucleon, exports its cloud and starts Neutron."""
        self.run("nucleon export neutron --dry-run")
        self.stop_nucleon()
        printed = self.run("nucleon export neutron")
        assert "The cloud is Neutron's again" in printed and "OVN refuses" not in printed, printed
        self.start_neutron()

    def start_nucleon(self) -> None:
        with (self.folder / "nucleon.log").open("a") as log:
            server = self.server = subprocess.Popen(self.shell("nucleon serve"), stderr=log)

        def is_healthy() -> bool:
            assert server.poll() is None, "nucleon has ended; see nucleon.log"
            try:
                return estate.OPENER.open(f"{self.url}/healthcheck").status == 200
            except URLError:
                return False

        wait_until("nucleon serves", is_healthy)

    def stop_nucleon(self) -> None:
        if self.server:
            self.server.terminate()
            self.server.wait()
        self.server = None

    def close(self) -> None:
        self.stop_nucleon()
        self.peer("neutron.sh", "stop", self.folder / "neutron")
        if self.lab.folder.exists():
            self.lab.run("down")

    def sql(self, statements: str) -> list[list[str]]:
        client = ["mariadb", "--no-defaults", "--batch", "--skip-column-names", "-uroot", "-S", str(self.socket)]
        printed = subprocess.check_output([*client, "neutron"], input=statements, text=True)
        return [line.split("\t") for line in printed.splitlines()]

    def southbound(self, table: str, columns: str) -> list[Any]:
        return json.loads(self.lab.run("sbctl", "--format=json", f"--columns={columns}", "list", table))["data"]

    def tunnel_keys(self) -> dict[str, Any]:
        """The key of each datapath, by its UUID, and the datapath and key of each port, by its name."""
        datapaths = {uuid[1]: key for uuid, key in self.southbound("Datapath_Binding", "_uuid,tunnel_key")}
        ports = self.southbound("Port_Binding", "logical_port,datapath,tunnel_key")
        return datapaths | {name: place for name, *place in ports}

    def named(self, kind: str, name: str) -> estate.Item:
        label = "description" if kind == "floatingip" else "name"
        [found] = [item for item in self.api.every(estate.path_of(kind)) if item[label] == name]
        return found

    def create(self, kind: str, project: str, **fields: Any) -> estate.Item:
        return self.api.call("POST", estate.path_of(kind), {kind: {"project_id": project} | fields})[kind]

    def update(self, kind: str, item: estate.Item, **fields: Any) -> estate.Item:
        return self.api.call("PUT", f"{estate.path_of(kind)}/{item['id']}", {kind: fields})[kind]

    def act(self, kind: str, item: estate.Item, action: str, **body: Any) -> None:
        self.api.call("PUT", f"{estate.path_of(kind)}/{item['id']}/{action}", body)

    def delete(self, kind: str, item: estate.Item) -> None:
        self.api.call("DELETE", f"{estate.path_of(kind)}/{item['id']}")

    def boot(self, name: str, host: str, network: estate.Item, **fields: Any) -> estate.Item:
        """Starts a guest, which takes its address by DHCP. Returns the guest's port."""
        fields |= {"device_owner": "compute:nova", "device_id": name, "binding:host_id": host}
        port = self.create("port", network["project_id"], name=name, network_id=network["id"], **fields)
        self.lab.plug(host, port["id"], port["mac_address"], name)
        wait_until(f"{name} is ACTIVE", lambda: self.named("port", name)["status"] == "ACTIVE")
        self.lab.run("dhcp", name)
        return port
