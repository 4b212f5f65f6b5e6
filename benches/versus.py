"""nucleon beside a real Neutron, in one run. Installing Neutron and Keystone needs root.

    versus.py BINARY FOLDER [neutron] [nucleon] [keystone] [mariadb]

Each side writes its figures to FOLDER/SIDE.json. nucleon's take seconds, so they are the
medians of five runs. The side `mariadb` is nucleon on the same MariaDB server as Neutron.
"""

import json
import os
import re
import statistics
import sys
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from clients import Api, cpu_seconds, expect, until
from cloud import TESTS, Cloud, run, shared_mariadb
from report import percentile_99, record

HERE = Path(__file__).resolve().parent
PORT = int(os.environ.get("BASE_PORT", "25000"))
RUNS, LOAD_SECONDS, READERS, WRITERS = 5, 10, 32, 4
Figures = dict[str, float]


def measure(cloud: Cloud, url: str, pids: list[int]) -> Figures:
    out, remotes = cloud.folder / "figures.json", ["--nb", cloud.remote("nb"), "--sb", cloud.remote("sb")]
    run(sys.executable, HERE / "api-bench.py", "run", url, *remotes, "--pids", ",".join(map(str, pids)), "-o", out)
    api = Api(url)
    known = api.call("GET", "ports?device_owner=compute:nova&limit=1")["ports"][0]
    body = {"port": {name: known[name] for name in ["network_id", "tenant_id", "device_owner"]}}
    return json.loads(out.read_text()) | northd_cost(cloud, api, body) | under_load(url, known["id"], body)


def northd_cost(cloud: Cloud, api: Api, body: dict) -> Figures:
    """One port at a time, so that northd cannot share the work of several."""
    northd, sb, count = [int(cloud.lab("pid", "northd"))], cloud.sb, 100
    cloud.await_northd()
    before, waits = cpu_seconds(northd), []
    for _ in range(count):
        start = time.perf_counter()
        where = ["logical_port", "==", api.call("POST", "ports", body)["port"]["id"]]
        waits.append((time.perf_counter() - start) * 1000)
        until("the binding", lambda: sb.select("Port_Binding", "logical_port", where))
        time.sleep(0.03)
    cloud.await_northd()
    return {
        "northd's CPU for a port (ms)": (cpu_seconds(northd) - before) * 1000 / count,
        "create a port, with OVN idle (ms)": statistics.median(waits),
    }


def under_load(url: str, port: str, body: dict) -> Figures:
    """Some clients show a port as fast as they can, while others create and delete."""
    api, end = Api(url), time.monotonic() + LOAD_SECONDS

    def write(_: int) -> list[float]:
        waits = []
        while time.monotonic() < end:
            start = time.perf_counter()
            made = api.call("POST", "ports", body)["port"]["id"]
            waits.append((time.perf_counter() - start) * 1000)
            api.raw("DELETE", f"ports/{made}")
        return waits

    with ThreadPoolExecutor(WRITERS) as pool:
        writers = pool.map(write, range(WRITERS))
        token = f"X-Auth-Token: {os.environ.get('OS_TOKEN', 'none')}"
        load = ["-t1", f"-c{READERS}", f"-d{LOAD_SECONDS}", "--timeout", "60", "--latency", "-H", token]
        said = run("wrk", *load, f"{url}/v2.0/ports/{port}")
        waits = [wait for writer in writers for wait in writer]
    expect("Non-2xx" not in said, said)
    ((slow, unit),) = re.findall(r"99%\s+([\d.]+)(\w+)", said)
    return {
        "under load: shows (requests/s)": float(re.findall(r"Requests/sec:\s+([\d.]+)", said)[0]),
        "under load: a show, 99th percentile (ms)": float(slow) * {"us": 0.001, "ms": 1, "s": 1000}[unit],
        "under load: a create, 99th percentile (ms)": percentile_99(waits),
    }


def neutron(_: Path) -> Figures:
    with Cloud() as cloud:
        script, home = TESTS / "conformance/neutron.sh", cloud.folder / "neutron"
        cloud.callback(run, script, "stop", home)
        run(script, "start", home, PORT, cloud.remote("nb"), cloud.remote("sb"))
        # Its database is not counted, as ours would not be on PostgreSQL.
        leaders = [(home / f"{name}.pid").read_text().split()[0] for name in ["api", "periodic", "maintenance"]]
        pids = [int(pid) for pid in run("pgrep", "-s", ",".join(leaders)).split()]
        return measure(cloud, f"http://127.0.0.1:{PORT}", pids)


def nucleon(binary: Path, options: str = "", is_on_mariadb: bool = False) -> Figures:
    runs = []
    for _ in range(RUNS):
        with Cloud() as cloud:
            cloud.options = options
            if is_on_mariadb:
                cloud.use_mariadb()
            cloud.start_servers(binary)
            runs.append(measure(cloud, cloud.urls[0], cloud.pids))
    return {name: statistics.median(figures[name] for figures in runs) for name in runs[0]}


def keystone(binary: Path) -> Figures:
    """nucleon again, with each request's token from a real Keystone."""
    url, domain = f"http://127.0.0.1:{PORT}/v3", {"domain": {"id": "default"}}
    user = {"name": "admin", "password": "admin-password"} | domain
    login = {"identity": {"methods": ["password"], "password": {"user": user}}}
    login["scope"] = {"project": {"name": "admin"} | domain}
    with Cloud() as cloud:
        script, home = TESTS / "conformance/keystone.sh", cloud.folder / "keystone"
        cloud.callback(run, script, "stop", home)
        run(script, "start", home, PORT)
        body, headers = json.dumps({"auth": login}).encode(), {"Content-Type": "application/json"}
        with urllib.request.urlopen(urllib.request.Request(f"{url}/auth/tokens", body, headers)) as reply:
            os.environ["OS_TOKEN"] = reply.headers["X-Subject-Token"]
        cloud.callback(os.environ.pop, "OS_TOKEN")
        account = f"auth_url = {url}\nusername = service\npassword = service-password\nproject_name = service\n"
        return nucleon(binary, f"[DEFAULT]\nauth_strategy = keystone\n[keystone_authtoken]\n{account}")


def mariadb(binary: Path) -> Figures:
    return nucleon(binary, is_on_mariadb=True)


SIDES: dict[str, Callable[[Path], Figures]] = {
    "neutron": neutron,
    "nucleon": nucleon,
    "keystone": keystone,
    "mariadb": mariadb,
}

if __name__ == "__main__":
    with shared_mariadb():
        for side in sys.argv[3:] or SIDES:
            figures = SIDES[side](Path(sys.argv[1]))
            Path(sys.argv[2], f"{side}.json").write_text(json.dumps(figures, indent=1) + "\n")
            for name, value in figures.items():
                record(f"{side}: {name}", value)
