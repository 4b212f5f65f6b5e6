"""Sends every route, as every role, to Neutron and to nucleon, and fails if one serves what the other refuses."""
import argparse
import re
import secrets
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from callers import administrator, log_in
from script import parse
from web import Client, Json, Reply

from . import deliberate
from .world import Attempt, World

# Each caller's roles and project. The resources are red's. The administrator comes last, as the
# only one who can delete the agent.
CALLERS = [
    "service@ops", "advsvc@ops", "auditor+reader@ops", "manager@blue", "member@blue", "_member_@red", "reader@red",
    "NetAdmin+reader@red", "member@red", "manager@red", "admin@ops",
]
OPERATOR = "admin+service@ops"
# The routes that Neutron lacks, and those of default statefulness, of which it fails to create any.
OWN_ROUTES = re.compile(
    r"/(batch|watch|topology|reachability|purge)$|/gateway-|(group-rules|qos/policies)/\{id\}/tags|alias_packet_rate|statefulness"
)
# The attributes whose presence in a reply is part of the verdict.
HIDEABLE = {"binding:host_id", "binding:profile", "mac_address", "provider:network_type", "provider:segmentation_id", "segment_id"}

# Writes whose attributes have rules of their own. `outside` and `shared` are another project's networks,
# and `spare` is red's. Null leaves out an attribute that the write would otherwise have.
ATTRIBUTES = """
POST network {shared=true}
POST network {router:external=true}
POST network {provider:network_type=geneve}
POST network {mtu=1300}
POST network {port_security_enabled=false}
POST address_scope {shared=true}
POST subnetpool {shared=true}
POST subnet {network_id=$spare service_types=[compute:nova] enable_dhcp=false}
POST subnet {network_id=$shared}
POST router {ha=true}
POST router {enable_default_route_bfd=true}
POST router {external_gateway_info={network_id=$outside}}
POST router {external_gateway_info={network_id=$outside enable_snat=false}}
POST port {binding:host_id=hv1}
POST port {binding:profile={a=1}}
POST port {binding:vnic_type=direct}
POST port {device_id=server}
POST port {qos_policy_id=$policy}
POST port {allowed_address_pairs=[{ip_address=10.1.0.9}]}
POST port {allowed_address_pairs=[{ip_address=10.1.0.9 mac_address=02:00:00:00:00:01}]}
POST port {network_id=$outside fixed_ips=null}
POST port {network_id=$shared fixed_ips=null}
POST port {network_id=$shared port_security_enabled=false}
POST port {network_id=$shared device_owner=network:dhcp}
POST rbac_policy {target_tenant=*}
POST rbac_policy {action=access_as_external}
POST firewall_group {shared=true}
POST firewall_policy {shared=true}
POST firewall_rule {shared=true}
PUT firewall_rule {shared=true}
PUT network {shared=false}
PUT network {mtu=1300}
PUT port {device_owner=trunk:x}
PUT port {fixed_ips=[]}
PUT port {binding:host_id=""}
PUT router {external_gateway_info={network_id=$outside}}
DELETE port {device_owner=compute:nova}
"""

Prepare = Callable[[World], Attempt]


def log_in_callers(keystone_dir: Path) -> tuple[dict[str, str], str]:
    """A token for each caller, and the id of the project red."""
    keystone, suffix = administrator(keystone_dir), secrets.token_hex(4)

    def ensure(kind: str, name: str, **fields: str) -> str:
        found = keystone.must("GET", f"{kind}s?name={name}").body[f"{kind}s"]
        return (found or [keystone.must("POST", f"{kind}s", {kind: {"name": name, **fields}}).content])[0]["id"]

    tokens = {}
    for index, caller in enumerate([*CALLERS, OPERATOR]):
        roles, project = caller.split("@")
        name, password = f"user{index}-{suffix}", secrets.token_hex()
        grants = f"projects/{ensure('project', project + suffix)}/users/{ensure('user', name, password=password)}/roles"
        for role in roles.split("+"):
            keystone.must("PUT", f"{grants}/{ensure('role', role)}")
        tokens[caller] = log_in(keystone.url, name, password, project + suffix)
    return tokens, ensure("project", "red" + suffix)


def with_attributes(method: str, kind: str, text: str, world: World) -> Attempt:
    names = {"outside": world.outside, "shared": world.shared, "policy": world.any("policy")}
    names |= {"spare": world.new("network")} if "$spare" in text else {}
    given = parse(re.sub(r"\$(\w+)", lambda name: names[name[1]], text))
    if method == "POST":
        path, fields = world.draft(kind)
        return Attempt(path, {kind: {name: value for name, value in (fields | given).items() if value is not None}}, is_repeatable=False)
    path, resource = world.make(kind, **(given if method == "DELETE" else {}))
    return Attempt(f"{path}/{resource['id']}", {kind: given} if method == "PUT" else None, is_repeatable=method == "PUT")


def calls(nucleon: str) -> Iterator[tuple[str, Prepare]]:
    """Each call's description, which starts with its method, and the function that prepares it."""
    for line in ATTRIBUTES.strip().splitlines():
        method, kind, text = line.split(maxsplit=2)
        yield line, partial(with_attributes, method, kind, text)
    paths = Client(nucleon).must("GET", "openapi.json").body["paths"]
    routes = [(method.upper(), route) for route in paths for method in paths[route] if not OWN_ROUTES.search(route)]
    for method, route in sorted(routes, key=lambda each: each == ("DELETE", "/v2.0/agents/{id}")):
        yield f"{method} {route}", partial(World.attempt, method=method, route=route)


def verdict(reply: Reply, attempt: Attempt) -> str:
    """`served`, with any of the HIDEABLE attributes that it shows, `refused`, or some other outcome."""
    if re.search(r"-(agents|routers|networks)\b", attempt.path):
        # These calls can only fail on OVN, but a failure comes after the policy.
        return "refused" if reply.status == 403 else "served"
    if reply.status in (403, 404) or "other than" in str(reply.body) and "authenticated" in str(reply.body):
        return "refused"
    if not reply.ok:
        return reply.outcome
    shown: Json = reply.content
    if isinstance(shown, list) and attempt.body is None and not attempt.path.endswith("subports"):
        shown = next((each for each in shown if not attempt.wanted or each["id"] == attempt.wanted), None)
        if shown is None:
            return "refused"
    return " ".join(["served", *sorted(HIDEABLE.intersection(shown) if isinstance(shown, dict) else [])])


def verdicts(world: World, tokens: dict[str, str], method: str, prepare: Prepare) -> Iterator[str]:
    attempt = None
    for caller in CALLERS:
        attempt = attempt or prepare(world)
        reply = Client(world.operator.url, tokens[caller]).send(method, attempt.path, attempt.body)
        yield verdict(reply, attempt)
        if reply.ok and not attempt.is_repeatable:
            attempt = None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", choices=["site", "old", "default"], help="what both servers were started with")
    parser.add_argument("--keystone", type=Path, required=True, metavar="DIR", help="keystone.sh's folder")
    parser.add_argument("--neutron", required=True, metavar="URL")
    parser.add_argument("--nucleon", required=True, metavar="URL")
    parser.add_argument("--only", default="", metavar="PATTERN", help="try only the calls that match")
    options = parser.parse_args()
    tokens, red = log_in_callers(options.keystone)
    worlds = [World(Client(f"{url}/v2.0", tokens[OPERATOR]), red) for url in (options.neutron, options.nucleon)]
    counts = Counter[str]()
    for call, prepare in calls(options.nucleon):
        if not re.search(options.only, call):
            continue
        counts["calls"] += 1
        try:
            neutron, nucleon = (list(verdicts(world, tokens, call.split()[0], prepare)) for world in worlds)
        except RuntimeError as error:
            counts["faults"] += 1
            print(f"{call} could not be prepared: {error}", flush=True)
            continue
        if not any(each.startswith("served") for each in neutron + nucleon) and call not in deliberate.CLOSED[options.policy]:
            counts["faults"] += 1
            print(f"{call} was served to nobody, so it proves nothing: {set(neutron + nucleon)}", flush=True)
        for caller, theirs, ours in zip(CALLERS, neutron, nucleon):
            difference = f"{options.policy}: {caller} {call}: {theirs} | {ours}"
            if theirs == ours:
                outcome = "same"
            elif theirs.startswith("500") and ours.startswith(("served", "refused")):
                outcome = "failed"
            else:
                outcome = "deliberate" if deliberate.is_deliberate(difference) else "faults"
            counts[outcome] += 1
            if outcome == "faults":
                print(difference, flush=True)
    for phrase in deliberate.undocumented():
        counts["faults"] += 1
        print(f'The table of differences in docs/policy.md does not say "{phrase}"')
    print(
        f"{options.policy}: {counts['calls']} calls as {len(CALLERS)} callers: {counts['same']} verdicts agree, "
        f"{counts['deliberate']} differ on purpose, Neutron answers 500 to {counts['failed']}, and there are {counts['faults']} faults"
    )
    return 1 if counts["faults"] else 0


if __name__ == "__main__":
    sys.exit(main())
