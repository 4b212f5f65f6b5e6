"""Runs real services against a real Neutron, switches to nucleon, and checks that they go on. It needs root.

Each service makes its resources under Neutron, so its checks also show that it survives the switch.
Everything listens on loopback, on ports from BASE_PORT (25000) to BASE_PORT + 30. After a failure the
logs are kept.
"""

import argparse
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

from switching.site import Site

from .bandwidth import Bandwidth
from .cloud import Cloud, Service
from .designate import Designate
from .horizon import Horizon
from .ironic import Ironic
from .octavia import Octavia
from .terraform import Terraform

# Ironic's checks stop a gateway, so they come last.
SERVICES = {kind.__name__.lower(): kind for kind in [Terraform, Horizon, Designate, Octavia, Bandwidth, Ironic]}


def passing(services: list[Service], step: Callable[[Service], None]) -> list[Service]:
    """Takes a step with each service, and returns those for which it has worked."""
    passed = []
    for service in services:
        try:
            step(service)
            passed.append(service)
        except Exception:
            print(f"FAIL {type(service).__name__}\n{traceback.format_exc()}", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(prog="services", description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("names", nargs="*", help=f"by default all of: {' '.join(SERVICES)}")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SERVICES):
        parser.error(f"there is no service {' '.join(unknown)}")
    base = int(os.environ.get("BASE_PORT", 25000))
    site = Site(options.binary.resolve(strict=True), Path(tempfile.mkdtemp()), base + 2)
    print(f"The logs are in {site.folder}", flush=True)
    with Cloud(site, base) as cloud:
        wanted = [kind(cloud) for name, kind in SERVICES.items() if name in (options.names or SERVICES)]
        cloud.start(wanted)
        services = passing(wanted, lambda service: service.under_neutron())
        cloud.switch(services)
        services = passing(services, lambda service: service.under_nucleon())
        site.run("nucleon sync check")
    if services != wanted:
        sys.exit(1)
    shutil.rmtree(site.folder)


if __name__ == "__main__":
    main()
