"""Switches real Neutron clouds to nucleon and back. It needs root.

  there-and-back   rehearses, switches under traffic, changes every kind, and returns to Neutron
  same             only compares what the two servers show, for each further seed
  nova             switches under a real Keystone and Nova, and runs Tempest on the adopted cloud
  bgp              compares the rows of the plugin ovn-bgp across a switch, on OVN 25.09 or later

Everything listens on loopback, on ports from BASE_PORT (25000) to BASE_PORT + 16. SEEDS ("1 2 3 4 5")
are those of the estate, and NEUTRON_RELEASE (29) may be 24. After a failure the logs are kept.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from .bgp import with_bgp
from .scenarios import read_the_same, there_and_back, with_nova
from .site import Site


def run(scenario: Callable[[Site, int], None], binary: Path, seed: int) -> None:
    release, port = int(os.environ.get("NEUTRON_RELEASE", 29)), int(os.environ.get("BASE_PORT", 25000)) + 2
    print(f"{scenario.__name__}, from Neutron {release}, with seed {seed}:", flush=True)
    site = Site(binary, Path(tempfile.mkdtemp()), port, release)
    try:
        site.start_ovn()
        scenario(site, seed)
    except BaseException:
        print(f"The logs are in {site.folder}", file=sys.stderr)
        raise
    finally:
        site.close()
    shutil.rmtree(site.folder)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="switching", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("scenario", choices=["there-and-back", "same", "nova", "bgp"])
    options = parser.parse_args()
    first, *further = map(int, os.environ.get("SEEDS", "1 2 3 4 5").split())
    scenarios = {"there-and-back": there_and_back, "same": read_the_same, "nova": with_nova, "bgp": with_bgp}
    scenario = scenarios[options.scenario]
    for seed in further if scenario is read_the_same else [first]:
        run(scenario, options.binary.resolve(strict=True), seed)


if __name__ == "__main__":
    main()
