#!/usr/bin/env python3
"""Records the cloud of tests/integration/switching: the conformance suites' estate, in a real Neutron 29.

    PYTHONPATH=tests/conformance tests/neutron/record-cloud.py

It needs root, and listens on loopback, on port BASE_PORT (25000) + 2. It rewrites the files beside it:

    neutron.sql      Neutron's database, without the segment ids that are free
    northbound.db    the Northbound database
    resources.json   what Neutron's API showed, one resource on each line
"""

import json
import os
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from rows import recording
from switching.site import Site

FOLDER = Path(__file__).resolve().parent
# The tests have none of the recorded hosts, and read the other kinds here as parts of their parents.
NOT_KEPT = {"agent", "gateway_host", "binding", "port_forwarding", "security_group_rule"}


def save(site: Site) -> None:
    resources = recording.record(site.url, site.lab)["resources"]
    site.stop_neutron()
    items = [[kind, item] for kind, items in resources.items() if kind not in NOT_KEPT for item in items]
    lines = ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)
    (FOLDER / "resources.json").write_text(f"[\n{lines}\n]\n")
    site.sql("DELETE FROM ovn_hash_ring")
    for kind in "geneve", "vlan":
        site.sql(f"DELETE FROM ml2_{kind}_allocations WHERE NOT allocated")
    for name, command in {
        "neutron.sql": ["mariadb-dump", "--no-defaults", "--compact", "-uroot", f"-S{site.socket}", "neutron"],
        "northbound.db": ["ovsdb-client", "backup", f"unix:{site.lab.folder}/nb.sock"],
    }.items():
        lines_kept = [it for it in subprocess.check_output(command).splitlines(True) if not it.startswith(b"/*")]
        (FOLDER / name).write_bytes(b"".join(lines_kept))


def main() -> None:
    port = int(os.environ.get("BASE_PORT", 25000)) + 2
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path("nucleon"), Path(folder), port)) as site:
        site.start_ovn()
        site.start_neutron()
        recording.populate(site.url, site.lab, seed=2)
        save(site)


if __name__ == "__main__":
    main()
