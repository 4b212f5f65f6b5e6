"""The cloud that the services share: a site with a real Keystone, and the means to run programs beside it."""

import json
import os
import signal
import subprocess
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError

from rows.estate import OPENER, Item
from rows.recording import wait_until
from switching.site import PEERS, Site, passed

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "nucleon-peers"


class Service:
    def __init__(self, cloud: "Cloud") -> None:
        self.cloud, self.site = cloud, cloud.site
        self.folder = cloud.site.folder / type(self).__name__.lower()
        self.folder.mkdir()

    def options(self) -> str:
        """The options that both Neutron and nucleon need for this service."""
        return ""

    def options_of_nucleon(self) -> str:
        """The options that would take further packages under Neutron."""
        return ""

    def under_neutron(self) -> None:
        """Starts the service, and makes what is to survive the switch."""
        raise NotImplementedError

    def under_nucleon(self) -> None:
        raise NotImplementedError


def install(name: str) -> Path:
    """Returns a virtual environment with the packages of pins/NAME.txt."""
    script = f'. {PEERS}/openstack-lib.sh && make_venv "$0" "$1"'
    subprocess.run(["bash", "-ec", script, CACHE / name, PEERS / "pins" / f"{name}.txt"], check=True)
    return CACHE / name


def answers(url: str) -> bool:
    try:
        return OPENER.open(url, timeout=5).status < 400
    except (URLError, OSError):
        return False


class Client:
    """A user, logged in to the project of the same name."""

    def __init__(self, auth_url: str, name: str) -> None:
        domain = {"domain": {"id": "default"}}
        user = {"name": name, "password": f"{name}-password"} | domain
        auth = {"identity": {"methods": ["password"], "password": {"user": user}}}
        body = json.dumps({"auth": auth | {"scope": {"project": {"name": name} | domain}}}).encode()
        with OPENER.open(urllib.request.Request(f"{auth_url}/auth/tokens", body, self.headers())) as reply:
            self.token, self.project = reply.headers["X-Subject-Token"], json.load(reply)["token"]["project"]["id"]

    def headers(self) -> dict[str, str]:
        return {"Content-Type": "application/json", "Accept": "application/json"}

    def call(self, method: str, url: str, body: Item | None = None, version: str = "") -> Any:
        headers = self.headers() | {"X-Auth-Token": self.token} | ({"OpenStack-API-Version": version} if version else {})
        data = None if body is None else json.dumps(body).encode()
        try:
            with OPENER.open(urllib.request.Request(url, data, headers, method=method), timeout=120) as reply:
                return json.loads(reply.read() or "{}")
        except HTTPError as error:
            raise RuntimeError(f"{method} {url}: {error.code} {error.read().decode()}") from None


class Cloud(ExitStack):
    """Leaving it stops all that it has started."""

    def __init__(self, site: Site, base: int) -> None:
        super().__init__()
        self.site, self.base, self.keystone = site, base, site.folder / "keystone"
        self.auth_url = f"http://127.0.0.1:{base}/v3"
        self.user = (
            f"auth_type = password\nauth_url = {self.auth_url}\nusername = service\n"
            "password = service-password\nuser_domain_id = default\n"
        )
        self.login = self.user + "project_name = service\nproject_domain_id = default\n"

    def start(self, services: list[Service]) -> None:
        site = self.site
        self.callback(site.peer, "keystone.sh", "stop", self.keystone)
        self.callback(site.close)
        site.start_ovn()
        site.peer("keystone.sh", "start", self.keystone, self.base)
        self.admin = Client(self.auth_url, "admin")
        self.member = self.add_member("demo")
        os.environ["ESTATE_TOKEN"] = Client(self.auth_url, "service").token
        self.add_options("".join(service.options() for service in services))
        site.keystone = [self.keystone]
        site.start_neutron()

    def add_options(self, text: str) -> None:
        with self.site.files[1].open("a") as file:
            file.write(text)

    def add_member(self, name: str) -> Client:
        def create(kind: str, **fields: str) -> str:
            return self.admin.call("POST", f"{self.auth_url}/{kind}s", {kind: {"name": name} | fields})[kind]["id"]

        project, user = create("project"), create("user", password=f"{name}-password")
        [role] = self.admin.call("GET", f"{self.auth_url}/roles?name=member")["roles"]
        self.admin.call("PUT", f"{self.auth_url}/projects/{project}/users/{user}/roles/{role['id']}")
        return Client(self.auth_url, name)

    def switch(self, services: list[Service]) -> None:
        self.site.stop_neutron()
        self.add_options("".join(service.options_of_nucleon() for service in services))
        self.site.adopt()
        passed("nucleon has adopted the cloud")

    def register(self, service_type: str, url: str) -> None:
        self.site.peer("keystone.sh", "endpoint", self.keystone, service_type, url)

    def spawn(self, folder: Path, *command: Any) -> "subprocess.Popen[bytes]":
        """Runs a program in `folder`, where it gets a log of its name."""
        with (folder / f"{Path(command[0]).name}.log").open("a") as log:
            process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, start_new_session=True)
        self.callback(kill, process)
        return process

    def serve(self, url: str, folder: Path, *command: Any) -> "subprocess.Popen[bytes]":
        process = self.spawn(folder, *command)

        def is_up() -> bool:
            assert process.poll() is None, f"{command[0]} has ended; see {folder}"
            return answers(url)

        wait_until(f"{url} answers", is_up)
        return process

    def provider_network(self, vlan: int, cidr: str, **fields: Any) -> Item:
        """An administrator's VLAN network. Its gateway address is that of the lab's "outside"."""
        on = {"provider:network_type": "vlan", "provider:physical_network": "physnet1", "provider:segmentation_id": vlan}
        network = self.site.create("network", self.admin.project, **on, **fields)
        subnet = self.site.create("subnet", self.admin.project, network_id=network["id"], ip_version=4, cidr=cidr)
        self.site.lab.run("vlan", str(vlan), f"{subnet['gateway_ip']}/24")
        return network

    def routed_network(self, outside: Item, cidr: str, **fields: Any) -> tuple[Item, Item]:
        """A member's network and its subnet, behind a router to `outside`."""
        site, project = self.site, self.member.project
        network = site.create("network", project, **fields)
        subnet = site.create("subnet", project, network_id=network["id"], ip_version=4, cidr=cidr)
        router = site.create("router", project, external_gateway_info={"network_id": outside["id"]})
        site.act("router", router, "add_router_interface", subnet_id=subnet["id"])
        return network, subnet


def kill(process: "subprocess.Popen[bytes]") -> None:
    """Ends a program that `spawn` has started, and its workers."""
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
