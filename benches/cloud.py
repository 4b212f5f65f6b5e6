"""A cloud to measure: a private OVN, a store, servers, and a Nova that only counts."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from clients import Api, Ovsdb, until

TESTS = Path(__file__).resolve().parents[1] / "tests"
MARIADB = TESTS / "conformance/mariadb.sh"
QUOTAS = ["network", "subnet", "port", "router", "security_group", "security_group_rule", "floatingip", "rbac_policy"]
CONFIG = """
[DEFAULT]
bind_host = 127.0.0.1
bind_port = 0
auth_strategy = noauth
dns_domain = example.test.
[database]
connection = {database}
[ovn]
ovn_nb_connection = unix:{folder}/nb.sock
ovn_sb_connection = unix:{folder}/sb.sock
ovn_metadata_enabled = true
dns_servers = 192.0.2.53
[metadata]
address = 192.0.2.254
address6 = fe80::254
[quotas]
""" + "".join(f"quota_{kind} = -1\n" for kind in QUOTAS)


def run(*command: object) -> str:
    """What a command prints. Its failure ends the benchmark."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stdout}{done.stderr}")
    return done.stdout


@contextmanager
def shared_mariadb() -> Iterator[None]:
    """Runs one MariaDB, which Neutron and any cloud that calls `use_mariadb` then share."""
    with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="nucleon-bench.") as folder:
        os.environ["MARIADB_DIR"] = folder
        try:
            run(MARIADB, "start", folder)
            yield
        finally:
            run(MARIADB, "stop", folder)


class Cloud(ExitStack):
    """Leaving it stops all that it started."""

    def __init__(self, northbound: Path | None = None) -> None:
        super().__init__()
        self.lab_options = ["--nb-file", str(northbound)] if northbound else []
        # Not /tmp, which is often memory: commits must reach a disk.
        self.folder = Path(tempfile.mkdtemp(dir="/var/tmp", prefix="nucleon-bench."))
        self.database = f"sqlite:///{self.folder}/nucleon.db"
        self.options = ""
        self.servers: list[subprocess.Popen[bytes]] = []
        self.urls: list[str] = []
        self.events: Counter[str] = Counter()

    def __enter__(self) -> "Cloud":
        self.callback(shutil.rmtree, self.folder)
        self.callback(self.lab, "down")
        self.callback(self.stop_servers)
        self.lab("central", *self.lab_options)
        return self

    def lab(self, verb: str, *words: str) -> str:
        return run(TESTS / "lab/ovn-lab.sh", verb, self.folder, *words)

    def remote(self, name: str) -> str:
        return f"unix:{self.folder}/{name}.sock"

    # Each use has a connection of its own, as an idle one would be sent probes.
    @property
    def nb(self) -> Ovsdb:
        return Ovsdb(self.remote("nb"), "OVN_Northbound")

    @property
    def sb(self) -> Ovsdb:
        return Ovsdb(self.remote("sb"), "OVN_Southbound")

    @property
    def pids(self) -> list[int]:
        return [server.pid for server in self.servers]

    def await_northd(self) -> None:
        self.lab("nbctl", "--wait=sb", "--timeout=900", "sync")

    def use_postgresql(self) -> None:
        """A private server with its default settings, so commits are durable."""
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
        programs = f"{installed[-1]}/" if installed else ""
        home, user = self.folder / "postgresql", ["setpriv"]
        home.mkdir()
        if os.geteuid() == 0:
            self.folder.chmod(0o755)
            shutil.chown(home, "postgres")
            user += ["--reuid=postgres", "--regid=postgres", "--clear-groups"]
        run(*user, f"{programs}initdb", "-D", home, "-U", "nucleon", "-A", "trust", "-E", "UTF8")
        control = [*user, f"{programs}pg_ctl", "-D", home]
        run(*control, "start", "-l", home / "log", "-o", f"-k {home} -c listen_addresses=")
        self.callback(run, *control, "stop", "-m", "immediate")
        self.database = f"postgresql://nucleon@/postgres?host={home}"

    def use_mariadb(self) -> None:
        """An empty database in the server of `shared_mariadb`."""
        self.database = run(MARIADB, "create", os.environ["MARIADB_DIR"], "nucleon").strip()

    def use_nova(self) -> None:
        events = self.events

        class Nova(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                events.update(event["name"] for event in body["events"])
                self.send_response(200)
                self.end_headers()

            def log_message(self, *_: Any) -> None:
                pass

        nova = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Nova))
        threading.Thread(target=nova.serve_forever, daemon=True).start()
        self.callback(nova.shutdown)
        self.options += f"[nova]\nauth_type = none\nendpoint = http://127.0.0.1:{nova.server_port}\n"

    def start_servers(self, binary: Path, count: int = 1) -> list[Api]:
        """Starts them one after another, so the first is the worker."""
        self.binary, config = binary, self.folder / "nucleon.conf"
        config.write_text(CONFIG.format(database=self.database, folder=self.folder) + self.options)
        for _ in range(count):
            log = self.folder / f"nucleon-{len(self.servers)}.log"
            with log.open("w") as file:
                server = subprocess.Popen([binary, "serve", "--config-file", config], stderr=file)
            self.servers.append(server)
            until("a server", lambda: server.poll() is not None or "listening on" in log.read_text(), 0.01)
            found = re.search(r"listening on (\S+)", log.read_text())
            self.urls.append(found[1] if found else sys.exit(log.read_text()))
        return [Api(url) for url in self.urls]

    def restart_with_accounts(self, options: str, roles: dict[str, str]) -> dict[str, Api]:
        """Restarts as one server that asks for tokens. Each name in `roles` gets a project and a client."""
        binary, config = self.binary, self.folder / "nucleon.conf"
        self.stop_servers()
        for name, role in roles.items():
            command = [str(binary), "user", "add", name, "--role", role, "--config-file", str(config)]
            subprocess.run(command, input=b"secret\n", capture_output=True, check=True)
        self.options += f"[DEFAULT]\nauth_strategy = builtin\n{options}"
        self.start_servers(binary)
        return {name: Api(self.urls[0], self.log_in(name)) for name in roles}

    def log_in(self, name: str) -> str:
        user = {"name": name, "password": "secret", "domain": {"name": "Default"}}
        auth = {"identity": {"methods": ["password"], "password": {"user": user}}, "scope": {"project": {"name": name}}}
        with urllib.request.urlopen(f"{self.urls[0]}/v3/auth/tokens", json.dumps({"auth": auth}).encode()) as reply:
            return reply.headers["X-Subject-Token"]

    def stop_servers(self) -> None:
        for server in reversed(self.servers):
            server.terminate()
            server.wait()
        self.servers, self.urls = [], []


def with_store(cloud: Cloud, binary: Path, store: str) -> list[Api]:
    """One server on SQLite, or three on PostgreSQL."""
    if store == "postgresql":
        cloud.use_postgresql()
    return cloud.start_servers(binary, 3 if store == "postgresql" else 1)
