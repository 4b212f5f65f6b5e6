"""Starts nucleon on each installer's files, and checks that it takes a token and notifies Nova.

The Keystone is real. Nova is a stand-in that accepts an event only with a token that Keystone
issued to the account which the files name.
"""

import argparse
import json
import queue
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE / "differential"))

from callers import administrator, new_callers  # noqa: E402
from web import Client  # noqa: E402

INSTALLERS = HERE.parent / "config" / "installers"
# The domain and project of each set of service accounts in the files.
SERVICE_PROJECTS = [("Default", "service"), ("service_domain", "services")]
SERVER = "6f1c1b0e-0c57-4c0b-9a55-3f0f6f0a1d11"


def create_accounts(keystone: Client) -> None:
    def ensure(kind: str, **fields: str) -> str:
        query = "&".join(f"{key}={fields[key]}" for key in ["name", "domain_id"] if key in fields)
        found = keystone.must("GET", f"{kind}s?{query}").body[f"{kind}s"]
        return (found[0] if found else keystone.must("POST", f"{kind}s", {kind: fields}).content)["id"]

    for domain_name, project_name in SERVICE_PROJECTS:
        domain = ensure("domain", name=domain_name)
        project = ensure("project", name=project_name, domain_id=domain)
        for name in ["neutron", "nova", "placement"]:
            user = ensure("user", name=name, domain_id=domain, password=f"{name}-secret")
            keystone.must("PUT", f"projects/{project}/users/{user}/roles/{ensure('role', name='admin')}")


def start_nova(keystone: Client, port: int) -> "queue.Queue[str]":
    """Returns a queue with `USER: EVENT` for each event that arrives."""
    heard: queue.Queue[str] = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            subject = {"X-Subject-Token": self.headers["X-Auth-Token"]}
            user = keystone.send("GET", "auth/tokens", headers=subject).content["user"]["name"]
            for event in body["events"]:
                heard.put(f"{user}: {event['name']}")
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"events": [each | {"code": 200} for each in body["events"]]}).encode())

        def log_message(self, *_: object) -> None:
            pass

    threading.Thread(target=HTTPServer(("127.0.0.1", port), Handler).serve_forever, daemon=True).start()
    return heard


@contextmanager
def running(command: list[str | Path], marker: str) -> Iterator[str]:
    """Runs a command, and gives the rest of the first line of its output that has `marker`."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            assert process.stdout
            said = []
            for line in process.stdout:
                if marker in line:
                    break
                said.append(line)
            else:
                raise RuntimeError(f"{command} ended:\n{''.join(said)}")
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield line.partition(marker)[2].strip()
        finally:
            process.terminate()


def local_files(installer: Path, folder: Path, keystone: Client, broker_port: int) -> list[Path]:
    """Copies an installer's files, and adds one that points every address at loopback."""
    files = [folder / name for name in ["neutron.conf", "ml2_conf.ini"]]
    for file in files:
        text = (installer / file.name).read_text()
        text = text.replace("http://192.0.2.10:5000", keystone.url.removesuffix("/v3"))
        file.write_text(re.sub(r"192\.0\.2\.1[01]:567[12]", f"127.0.0.1:{broker_port}", text))
    local = folder / "local.conf"
    local.write_text(
        f"[DEFAULT]\nbind_host = 127.0.0.1\nbind_port = 0\nlog_dir = {folder}\nuse_stderr = true\n"
        f"[database]\nconnection = sqlite:///{folder}/store.db\n"
        f"[ovn]\novn_nb_connection = unix:{folder}/run/nb.sock\novn_sb_connection = unix:{folder}/run/sb.sock\n"
        "[metadata]\naddress = 192.0.2.254\naddress6 = fe80::254\n"
    )
    return [*files, local]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("keystone", type=Path, help="keystone.sh's folder")
    parser.add_argument("port", type=int, help="Nova's port. The next one stands for a broker that is down")
    options = parser.parse_args()
    keystone = administrator(options.keystone)
    create_accounts(keystone)
    heard = start_nova(keystone, options.port)
    nova_url = f"http://127.0.0.1:{options.port}/v2.1"
    subprocess.run([HERE / "keystone.sh", "endpoint", options.keystone, "compute", nova_url], check=True)

    for installer in sorted(INSTALLERS.iterdir()):
        with tempfile.TemporaryDirectory() as name, new_callers(options.keystone) as callers:
            files = local_files(installer, Path(name), keystone, options.port + 1)
            serve = [options.binary, "serve", *(f"--config-file={file}" for file in files)]
            with (
                running([options.binary, "dev", "--ovn-only", "--dir", name], "OVN is ready"),
                running(serve, "listening on ") as url,
            ):
                if (status := Client(f"{url}/v2.0", "forged").send("GET", "networks").status) != 401:
                    sys.exit(f"{installer.name}: a forged token got {status}")
                member = Client(f"{url}/v2.0", callers["alice"].token)
                network = member.must("POST", "networks", {"network": {}}).content["id"]
                port = {"network_id": network, "device_owner": "compute:nova", "device_id": SERVER}
                made = member.must("POST", "ports", {"port": port}).content
                Client(f"{url}/v2.0", callers["nova"].token).must("DELETE", f"ports/{made['id']}")
                account = "neutron" if installer.name == "charms" else "nova"
                if (event := heard.get(timeout=60)) != f"{account}: network-vif-deleted":
                    sys.exit(f"{installer.name}: Nova heard {event}")
                print(f"{installer.name}: served a member's token, and Nova heard {event}")


if __name__ == "__main__":
    main()
