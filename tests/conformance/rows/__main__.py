"""The steps of rows.sh. `compare` also works on the folders that a failed run leaves behind."""

import argparse
import json
import re
import sys
from pathlib import Path

from . import estate, recording
from .allowed import ALLOWED, ALLOWED_UNDER_OTHER_OPTIONS
from .compare import differences
from .lab import Lab
from .normalise import normalise

# The metadata service's addresses in each server's rows. Neutron's are fixed, and rows.sh sets
# nucleon's. They are only text to look for: nothing is sent to them.
METADATA_ADDRESSES = {
    "neutron": ["169.254.169.254", "fe80::a9fe:a9fe"],
    "nucleon": ["192.0.2.254", "fe80::254"],
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="rows", description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    build = steps.add_parser("build", help="build the estate, and start some of its guests")
    build.add_argument("--seed", type=int, default=1)
    record = steps.add_parser("record", help="print the resources and the rows, as JSON")
    for step in build, record:
        step.add_argument("url", help="the server's API")
        step.add_argument("lab", type=Path, help="ovn-lab.sh's folder")
    compare = steps.add_parser("compare", help="print the differences that are not allowed")
    compare.add_argument("folders", type=Path, nargs="+", help="each with neutron.json and nucleon.json")
    compare.add_argument("--other-options", action="store_true", help="the servers ran under a file of options/")
    compare.add_argument("--verbose", action="store_true", help="print the allowed ones too")
    return parser.parse_args()


def compare_folders(folders: list[Path], verbose: bool, has_other_options: bool) -> bool:
    """Succeeds if every difference is allowed, and under the usual options every pattern has met one."""
    entries = ALLOWED + ALLOWED_UNDER_OTHER_OPTIONS if has_other_options else ALLOWED
    patterns = [pattern for entry in entries for pattern in entry.patterns]
    used: set[str] = set()
    all_allowed = True
    for folder in folders:
        neutron, nucleon = (
            normalise(json.loads((folder / f"{server}.json").read_text()), addresses)
            for server, addresses in METADATA_ADDRESSES.items()
        )
        allowed = unexplained = 0
        for difference in differences(neutron, nucleon):
            if matching := [pattern for pattern in patterns if re.fullmatch(pattern, difference)]:
                used.update(matching)
                allowed += 1
                if verbose:
                    print(f"[{folder.name}] allowed: {difference}")
            else:
                unexplained += 1
                all_allowed = False
                print(f"[{folder.name}] {difference}")
        print(
            f"[{folder.name}] {len(neutron)} rows in Neutron | {len(nucleon)} in nucleon; "
            f"differences: {allowed} allowed, {unexplained} unexplained"
        )
    unused = [pattern for pattern in patterns if not has_other_options and pattern not in used]
    for pattern in unused:
        print(f"No difference matches this pattern, so remove it from allowed.py: {pattern}")
    return all_allowed and not unused


def main() -> int:
    options = parse_options()
    try:
        if options.step == "build":
            recording.populate(options.url, Lab(options.lab), options.seed)
        elif options.step == "record":
            json.dump(recording.record(options.url, Lab(options.lab)), sys.stdout, indent=1)
        elif not compare_folders(options.folders, options.verbose, options.other_options):
            return 1
    except (estate.Refused, OSError) as error:
        sys.exit(f"rows: {error}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
