"""Sends the same requests to Neutron and to nucleon, and fails if they answer differently."""
import argparse
import sys
from itertools import product
from pathlib import Path
from random import Random

import deliberate
import fuzz
import script
from callers import new_callers
from findings import Findings
from sweep import swept
from twins import Twins, Unavailable
from web import Client, Reply

AREAS = {file.stem: file for file in sorted(Path(__file__).with_name("areas").glob("*.txt"))}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    parser.add_argument("--keystone", type=Path, required=True, metavar="DIR", help="keystone.sh's folder")
    parser.add_argument("--neutron", required=True, metavar="URL")
    parser.add_argument("--nucleon", required=True, metavar="URL")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=12, help="random requests for each kind")
    parser.add_argument("--area", nargs="+", action="extend", choices=AREAS, help="all by default")
    parser.add_argument(
        "--other-options", action="store_true", help="the servers do not have the options that the scripts expect"
    )
    parser.add_argument("--verbose", action="store_true", help="show each request and its outcomes")
    return parser.parse_args()


def run_area(area: str, options: argparse.Namespace, findings: Findings) -> None:
    def run(step: script.Step) -> Reply | None:
        """Gives Neutron's reply, if the step could be sent."""
        try:
            result = twins.run(step)
        except Unavailable as missing:
            findings.skipped += 1
            if options.verbose:
                print(f"[{area}] {step} -> skipped for want of {missing}")
            return None
        findings.sent += 1
        if options.verbose:
            print(f"[{area}] {step} -> {result.neutron.outcome} | {result.nucleon.outcome}")
        for mismatch in result.mismatches:
            findings.add(area, step, mismatch, twins.describe)
        return result.neutron

    plan = script.read(AREAS[area])
    with new_callers(options.keystone) as callers:
        twins = Twins(f"{options.neutron}/v2.0", f"{options.nucleon}/v2.0", callers)
        neutron, nucleon = (side.clients["admin"] for side in twins.sides)
        if plan.extension and not neutron.send("GET", f"extensions/{plan.extension}").ok:
            return
        with swept(neutron, twins.projects), swept(nucleon, twins.projects):
            for step in plan.steps:
                reply = run(step)
                is_astray = reply and step.refusal != ("" if reply.ok else reply.outcome)
                if reply and is_astray and not options.other_options:
                    findings.astray.append(
                        f"[{area}] {step}\n    "
                        f"the script expects {step.refusal or 'success'}, Neutron {reply.outcome}"
                    )
            # Seeded by area, so that an area run alone gets the requests of the whole run.
            rng = Random(f"{options.seed} {area}")
            for step in fuzz.steps(plan.kinds, options.steps * len(plan.kinds), rng, twins.knows):
                run(step)


def misnamed_extensions(options: argparse.Namespace) -> list[str]:
    """The aliases under which the two servers list different names. Some clients go by the name."""
    with new_callers(options.keystone) as callers:
        twins = Twins(f"{options.neutron}/v2.0", f"{options.nucleon}/v2.0", callers)
        neutron, nucleon = (
            {each["alias"]: each["name"] for each in side.clients["admin"].must("GET", "extensions").content}
            for side in twins.sides
        )
    # Neutron's name for the tags' extension ends with a list of kinds, to which each plugin adds.
    return [
        alias for alias, name in nucleon.items()
        if neutron.get(alias, name) != name and not (alias == "standard-attr-tag" and neutron[alias].startswith(name))
    ]


def cross_origin_differences(options: argparse.Namespace) -> list[str]:
    """Compares what a browser may do from each of two origins, before and with a request."""

    def permissions(url: str, origin: str, method: str, header: str) -> dict[str, object]:
        asks = {"Origin": origin, "Access-Control-Request-Method": method, "Access-Control-Request-Headers": header}
        before = Client(url).send("OPTIONS", "v2.0/networks", headers=asks).headers
        during = Client(url).send("GET", "v2.0/networks", headers={"Origin": origin}).headers

        def lists(name: str, item: str) -> bool:
            return item.lower() in before.get(f"Access-Control-Allow-{name}", "").lower().split(",")

        if not (lists("Origin", origin) and lists("Methods", method) and lists("Headers", header)):
            return {}
        return {
            "origin": during["Access-Control-Allow-Origin"],
            "credentials": during["Access-Control-Allow-Credentials"],
            "exposed": during.get("Access-Control-Expose-Headers", "").lower(),
            "age": before["Access-Control-Max-Age"],
        }

    origins = ["https://horizon.example.test", "https://other.example.test"]
    found = []
    for case in product(origins, ["GET", "DELETE"], ["X-Auth-Token", "X-Roles", "X-Site", "Content-Type"]):
        neutron, nucleon = (permissions(url, *case) for url in [options.neutron, options.nucleon])
        if neutron != nucleon:
            found.append(f"CORS {case}: {neutron} | {nucleon}")
    return found


def main() -> int:
    options = parse_options()
    findings = Findings()
    try:
        for area in options.area or AREAS:
            run_area(area, options, findings)
    finally:
        findings.show()
    undocumented = deliberate.undocumented()
    for phrase in undocumented:
        print(f'The table of differences in docs/openstack.md does not say "{phrase}"')
    misnamed = misnamed_extensions(options)
    for alias in misnamed:
        print(f"The extension {alias} does not have Neutron's name")
    cross_origin = cross_origin_differences(options)
    for difference in cross_origin:
        print(difference)
    return 1 if findings.unexplained or findings.astray or undocumented or misnamed or cross_origin else 0


if __name__ == "__main__":
    sys.exit(main())
