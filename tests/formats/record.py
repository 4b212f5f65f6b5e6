"""Records a cloud as a released nucleon keeps it, for tests/integration/upgrade.rs.

    record.py BINARY sqlite|postgresql FOLDER

FOLDER gets a dump of the store, a backup, the Northbound database, the API's answers, and a request
that was made with an idempotency key. The cloud has every kind that the API can make.
"""

import contextlib
import http.server
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# The options that decide rows or answers must match tests/integration/support/cloud.rs.
CONFIG = """[DEFAULT]
bind_host = 127.0.0.1
bind_port = 0
auth_strategy = noauth
[database]
connection = {database}
[ovn]
ovn_nb_connection = unix:run/nb.sock
ovn_sb_connection = unix:run/sb.sock
[ml2_type_vlan]
network_vlan_ranges = physnet1:1000:1001,physnet2
[metadata]
address = 192.0.2.254
address6 = fe80::254
[nova]
auth_type = none
endpoint = http://127.0.0.1:{nova}/v2.1
"""
PROJECT = "0123456789abcdef0123456789abcdef"
PATHS = {"policy": "qos/policies", "log": "log/logs", "service_profile": "service_profiles"}
LISTED = """network subnet port router floatingip security_group security_group_rule address_group
    segment subnetpool address_scope policy trunk rbac_policy log default_security_group_rule flavor
    service_profile quota agent""".split()
# These fields of an agent change with the clock.
VOLATILE = ("alive", "heartbeat_timestamp")


class UnavailableNova(http.server.BaseHTTPRequestHandler):
    """Refuses every event, so that the events stay in the outbox."""

    def do_POST(self) -> None:
        self.send_error(503)

    def log_message(self, *_: Any) -> None:
        pass


class Api:
    def __init__(self, url: str) -> None:
        self.url = url
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, method: str, path: str, body: Any = None, key: str = "") -> Any:
        headers = {"Content-Type": "application/json"} | ({"Idempotency-Key": key} if key else {})
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/v2.0/{path}", data, headers, method=method)
        try:
            return json.load(self.opener.open(request))
        except urllib.error.HTTPError as error:
            sys.exit(f"{method} {path}: {error.read().decode()}")

    def create(self, kind: str, body: dict[str, Any], path: str = "") -> str:
        return self.call("POST", path or collection(kind), {kind: body})[kind]["id"]

    def list(self, kind: str) -> Any:
        return self.call("GET", collection(kind))[plural(kind)]


def plural(kind: str) -> str:
    return kind[:-1] + "ies" if kind.endswith("y") else kind + "s"


def collection(kind: str) -> str:
    return PATHS.get(kind, plural(kind).replace("_", "-"))


def run(*command: Any, text: str = "") -> str:
    return subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.PIPE).stdout


def wait_for(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 60
    while not (result := condition()):
        if time.monotonic() > deadline:
            sys.exit("timed out")
        time.sleep(0.1)
    return result


@contextlib.contextmanager
def daemon(ready: str, *command: Any) -> Iterator[str]:
    """Runs a process, and yields the rest of the line in which it prints `ready`."""
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as child:
        try:
            yield wait_for(lambda: re.search(ready + "(.*)\n", Path(log.name).read_text()))[1]
        finally:
            child.terminate()


def build_cloud(api: Api) -> None:
    new = api.create
    physical = {"provider:network_type": "flat", "provider:physical_network": "physnet1"}
    outside = new("network", {"name": "public", "router:external": True} | physical)
    new("subnet", {"network_id": outside, "ip_version": 4, "cidr": "203.0.113.0/24", "enable_dhcp": False})
    policy = new("policy", {"name": "slow"})
    new("bandwidth_limit_rule", {"max_kbps": 1000}, f"qos/policies/{policy}/bandwidth_limit_rules")
    new("dscp_marking_rule", {"dscp_mark": 8}, f"qos/policies/{policy}/dscp_marking_rules")
    scope = new("address_scope", {"name": "scope", "ip_version": 6})
    pool = new("subnetpool", {"name": "pool", "prefixes": ["fd00::/48"], "address_scope_id": scope})
    inside = new("network", {"name": "blå 'net' \"one\"", "tags": ["a"], "dns_domain": "example.org."})
    ipv4 = {"ip_version": 4, "cidr": "10.0.0.0/24", "dns_nameservers": ["198.51.100.53"]}
    ipv6 = {"ip_version": 6, "subnetpool_id": pool, "ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac"}
    routes = [{"destination": "10.9.0.0/24", "nexthop": "10.0.0.9"}]
    router = new("router", {"name": "edge", "external_gateway_info": {"network_id": outside}})
    for family in ipv4, ipv6:
        subnet = new("subnet", {"network_id": inside} | family)
        api.call("PUT", f"routers/{router}/add_router_interface", {"subnet_id": subnet})
    api.call("PUT", f"routers/{router}", {"router": {"routes": routes}})

    offices = new("address_group", {"name": "offices", "addresses": ["198.51.100.0/24"]})
    group = new("security_group", {"name": "web"})
    rule = {"security_group_id": group, "direction": "ingress", "protocol": "tcp"}
    new("security_group_rule", rule | {"remote_address_group_id": offices})
    new("security_group_rule", rule | {"remote_group_id": group, "port_range_min": 80, "port_range_max": 81})
    new("log", {"resource_type": "security_group", "resource_id": group})
    new("default_security_group_rule", {"direction": "ingress", "protocol": "icmp"})
    statefulness = "security_groups_default_statefulness"
    new(statefulness, {"project_id": PROJECT, "stateful": False}, statefulness.replace("_", "-"))

    guest = {"device_owner": "compute:nova", "device_id": "5e2e5bd0-8a0a-48cc-9d12-2bd8e9caaad4"}
    extras = {"security_groups": [group], "qos_policy_id": policy, "dns_name": "web"}
    server = new("port", {"network_id": inside, "binding:host_id": "dev-host"} | guest | extras)
    new("floatingip", {"floating_network_id": outside, "port_id": server})
    pairs = {"allowed_address_pairs": [{"ip_address": "10.0.0.200"}]}
    target = new("port", {"network_id": inside, "fixed_ips": [{"ip_address": "10.0.0.50"}]} | pairs)
    floating = new("floatingip", {"floating_network_id": outside})
    forwarding = {"protocol": "tcp", "external_port": 2222, "internal_port": 22}
    internal = {"internal_port_id": target, "internal_ip_address": "10.0.0.50"}
    new("port_forwarding", forwarding | internal, f"floatingips/{floating}/port_forwardings")

    vlan = new("network", {"provider:network_type": "vlan", "provider:physical_network": "physnet1"})
    new("segment", {"network_id": vlan, "network_type": "vlan", "physical_network": "physnet2", "segmentation_id": 7})
    shared = {"object_type": "network", "object_id": vlan, "action": "access_as_shared"}
    new("rbac_policy", shared | {"target_tenant": PROJECT})
    subport = {"port_id": new("port", {"network_id": inside}), "segmentation_type": "vlan", "segmentation_id": 5}
    new("trunk", {"port_id": new("port", {"network_id": vlan}), "sub_ports": [subport]})
    flavor = new("flavor", {"name": "plain", "service_type": "L3_ROUTER_NAT"})
    new("service_profile", {"id": new("service_profile", {"metainfo": "text"})}, f"flavors/{flavor}/service_profiles")
    api.call("PUT", f"quotas/{PROJECT}", {"quota": {"port": 7}})

    interface = ["set", "Interface", "tap0", f"external_ids:iface-id={server}"]
    run("ovs-vsctl", f"--db=unix:{Path.cwd()}/run/ovs.sock", "add-port", "br-int", "tap0", "--", *interface)
    wait_for(lambda: api.call("GET", f"ports/{server}")["port"]["status"] == "ACTIVE")


def read_answers(api: Api) -> str:
    """Returns every list of the API, with one resource on each line."""
    lists = []
    for kind in LISTED:
        resources = [{name: it[name] for name in it if name not in VOLATILE} for it in api.list(kind)]
        lines = ",\n".join(json.dumps(resource, ensure_ascii=False) for resource in resources)
        lists.append(f'"{kind}": [\n{lines}\n]')
    return "{\n" + ",\n".join(lists) + "\n}\n"


def start_postgresql(stack: contextlib.ExitStack) -> tuple[str, Callable[[], str]]:
    """Starts a private PostgreSQL. Returns its URL, and a function that dumps it."""
    programs, folder = max(Path("/usr/lib/postgresql").glob("*/bin")), Path("postgresql").absolute()
    folder.mkdir()
    owner = []
    if os.geteuid() == 0:
        Path().chmod(0o755)
        shutil.chown(folder, "postgres")
        owner = ["setpriv", "--reuid", "postgres", "--regid", "postgres", "--clear-groups"]
    run(*owner, programs / "initdb", "-D", folder, *"-U nucleon -A trust -E UTF8 --no-locale --no-sync".split())
    stack.enter_context(daemon("ready to accept", *owner, programs / "postgres", "-D", folder, "-k", folder, "-h", ""))

    def dump() -> str:
        script = run(programs / "pg_dump", "--no-owner", "-U", "nucleon", "-h", folder, "postgres")
        # Comments and session settings would tie the dump to one version of PostgreSQL.
        return re.sub(r"(?m)^((--|SET |\\(un)?restrict ).*)?\n", "", script)

    return f"postgresql://nucleon@/postgres?host={folder}", dump


def record(binary: Path, database: str, out: Path, stack: contextlib.ExitStack) -> None:
    nova = http.server.HTTPServer(("127.0.0.1", 0), UnavailableNova)
    threading.Thread(target=nova.serve_forever, daemon=True).start()
    url, dump = "sqlite:///store.db", lambda: run("sqlite3", "store.db", ".dump")
    if database == "postgresql":
        url, dump = start_postgresql(stack)
    Path("record.conf").write_text(CONFIG.format(database=url, nova=nova.server_port))
    config = ["--config-file", "record.conf"]
    with daemon("OVN is ready", binary, "dev", "--ovn-only", "--dir", "."):
        run(binary, "user", *config, *"add alice --project red --role member".split(), text="a sample\n")
        with daemon("listening on ", binary, "serve", *config) as address:
            api = Api(address)
            wait_for(lambda: api.list("agent"))
            body = {"network": {"name": "once"}}
            keyed = {"key": "sample", "request": body, "reply": api.call("POST", "networks", body, "sample")}
            build_cloud(api)
            # Statuses follow OVN, so the answers are taken once they have stopped changing.
            answers = ""
            while answers != (answers := read_answers(api)):
                time.sleep(3)
        run(binary, "sync", *config, "check")
    run(binary, "backup", *config, out / "backup.jsonl")
    run("ovsdb-tool", "compact", "nb.db")
    (out / "northbound.db").write_bytes(Path("nb.db").read_bytes())
    # The table `worker` names the machine that made the recording.
    (out / "store.sql").write_text(dump().replace(f"{os.uname().nodename} pid ", "controller pid "))
    (out / "answers.json").write_text(answers)
    (out / "idempotent.json").write_text(json.dumps(keyed) + "\n")


def main() -> None:
    binary, database, out = Path(sys.argv[1]).absolute(), sys.argv[2], Path(sys.argv[3]).absolute()
    out.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        os.chdir(stack.enter_context(tempfile.TemporaryDirectory()))
        record(binary, database, out, stack)


if __name__ == "__main__":
    main()
