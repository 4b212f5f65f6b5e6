"""Searches every write route for the request that keeps other projects' writes waiting longest.

    writes.py BINARY [SEED] [PATH...]

A member's project starts with as much as the default quotas allow, and no quota stops it. For each
route, a body grows attribute by attribute for as long as dry runs accept it. It is then sent alone,
in the largest bulk and in the largest batch. An administrator sends what a member may not.
Meanwhile another project sends dry runs, which wait for the committer and for nothing else.
"""

import itertools
import json
import multiprocessing
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bodies import DOCUMENT, Bodies, resolved
from clients import Api, Json, milliseconds
from cloud import Cloud
from estate import PROVIDER, Estate
from report import finish, record

MAX_BODY = 4 << 20
LENGTHS = [65_536, 1000, 50, 5, 1]
BULKS = [5000, 1000, 200, 40, 8]
ID = "[0-9a-f-]{36}"
# The kinds that a path's parameter names, where the collection before it does not say.
PARAMETERS = {"l3-routers": "router", "dhcp-networks": "network"}
Ids = dict[str, list[str]]


def singular(collection: str) -> str:
    return re.sub("ies$", "ys", collection).replace("-", "_").removeprefix("alias_").removesuffix("s")


def fill(member: Api, estate: Estate) -> Ids:
    """The first network, subnet, group and router are the ones that hold everything."""
    ids: Ids = defaultdict(list)

    def create(collection: str, bodies: list[Json]) -> list[str]:
        key = collection.replace("-", "_")
        made = [resource["id"] for resource in member.call("POST", collection, {key: bodies})[key]]
        ids[singular(collection)] += made
        return made

    estate.add_hosts(3, gateways=True)
    ids["outside"], ids["host"] = [estate.add_network("100.64.0.0/16", **PROVIDER)], estate.hosts
    ids["agent"] = [agent["id"] for agent in estate.api.call("GET", "agents?binary=ovn-controller")["agents"]]
    ids["project"] = ids["target_tenant"] = [f"{number:032x}" for number in range(5000)]
    networks = create("networks", [{}] * 100)
    subnets = [{"network_id": it, "ip_version": 4, "cidr": f"10.{n}.0.0/16"} for n, it in enumerate(networks)]
    create("subnets", subnets)
    groups = create("security-groups", [{}] * 9)
    rule = {"security_group_id": groups[0], "direction": "ingress", "remote_group_id": groups[0]}
    create("security-group-rules", [rule | {"protocol": str(n)} for n in range(150, 230)])
    routers = create("routers", [{"external_gateway_info": {"network_id": ids["outside"][0]}}] * 10)
    for subnet in ids["subnet"][:50]:
        member.raw("PUT", f"routers/{routers[0]}/add_router_interface", {"subnet_id": subnet})
    ports = create("ports", [{"network_id": networks[0], "security_groups": groups}] * 400)
    floating = {"floating_network_id": ids["outside"][0]}
    create("floatingips", [floating] + [floating | {"port_id": port} for port in ports[-49:]])
    return ids


def intricate_requests(member: Api, ids: Ids) -> Iterator[tuple[str, str, str, Json | None]]:
    """Large requests, each with its route, whose parts must agree in ways that a random body rarely does."""
    parent, *ports = ids["port"]
    trunk = member.call("POST", "trunks", {"trunk": {"port_id": parent}})["trunk"]["id"]
    tagged = [{"port_id": port, "segmentation_type": "vlan", "segmentation_id": tag} for tag, port in enumerate(ports, 1)]
    for action in ["add_subports", "remove_subports"]:
        yield f"/v2.0/trunks/{{id}}/{action}", "PUT", f"trunks/{trunk}/{action}", {"sub_ports": tagged}

    path = f"floatingips/{ids['floatingip'][0]}/port_forwardings"
    target = {"internal_port_id": ports[0], "internal_ip_address": "10.0.0.4", "protocol": "tcp"}
    ranges = (f"{start}:{start + 599}" for start in range(1, 60_000, 600))
    bodies = [{"port_forwarding": target | {"external_port_range": it, "internal_port_range": it}} for it in ranges]
    for body in bodies:
        yield "/v2.0/floatingips/{parent}/port_forwardings", "POST", path, body
    yield "/v2.0/networks/{id}", "DELETE", f"networks/{ids['network'][0]}?cascade=true&dry_run=true", None


class Search:
    def __init__(self, member: Api, admin: Api, ids: Ids, seed: int) -> None:
        self.member, self.admin, self.ids, self.bodies = member, admin, ids, Bodies(seed, ids)
        self.api = member
        # The paths of the resources that the search has made, by the form of their route.
        self.made: Ids = defaultdict(list)

    def send(self, method: str, path: str, body: Json | None, query: str = "") -> bool:
        """Whether the request was accepted. What it has made can be named by later requests."""
        data = json.dumps(body).encode() if body is not None else b""
        if len(data) > MAX_BODY:
            return False
        status, reply = self.api.send(method, path + query, data)
        if status >= 500:
            sys.exit(f"{method} {path}: {status} {reply[:300]!r}")
        if status < 300 and method == "POST" and not query and reply:
            made = next(iter(json.loads(reply).values()))
            for resource in made[:20] if isinstance(made, list) else [made]:
                if isinstance(resource, dict) and (name := resource.get("id") or resource.get("host")):
                    self.ids[singular(path.split("/")[-1])].append(name)
                    self.made[re.sub(ID, "{}", f"{path}/") + "{}"].append(f"{path}/{name}")
        return status < 300

    def concrete(self, template: str, attempt: int) -> str:
        """The first attempts name the resources that hold the most."""
        choose = self.bodies.random.choice

        def value(found: re.Match[str]) -> str:
            ids = self.ids.get(found[2]) or self.ids.get(PARAMETERS.get(found[1], singular(found[1]))) or ["x"]
            return f"{found[1]}/{choose(ids[: 1 + attempt**2])}"

        made = self.made[re.sub(r"\{\w+\}", "{}", template)]
        return choose(made) if made and attempt % 2 else re.sub(r"([\w-]+)/\{(\w+)\}", value, template)

    def try_route(self, method: str, template: str, schema: Json | None) -> bool:
        """Returns whether any request was accepted."""
        forms = [resolved(form) for form in (schema or {}).get("anyOf", [schema or {}])]
        members = forms[0].get("properties", {})
        envelope = next((name for name in members if len(members) == 1), None)
        inner = self.bodies.choose(members[envelope]) if envelope else {}
        if "properties" not in inner:
            envelope, inner = None, forms[0]
        attributes: Json = inner.get("properties", {})

        def body(lengths: dict[str, int]) -> Any:
            fields = {name: self.bodies.value(name, attributes[name], length) for name, length in lengths.items()}
            return {envelope: fields} if envelope else fields if schema else None

        def is_accepted(lengths: dict[str, int]) -> bool:
            return self.send(method, path, body(lengths), "?dry_run=true")

        for self.api, attempt in itertools.product([self.member, self.admin], range(150)):
            extra = self.bodies.random.sample(list(attributes), min(attempt % 5, len(attributes)))
            path, least = self.concrete(template, attempt), dict.fromkeys([*inner.get("required", []), *extra], 1)
            if is_accepted(least):
                break
        most = dict(least)
        for name in self.bodies.random.sample(list(attributes), len(attributes)):
            choices = LENGTHS if re.search('"array"|"object"', json.dumps(resolved(attributes[name]))) else [1]
            most |= next(({name: length} for length in choices if is_accepted(most | {name: length})), {})

        def bulk(lengths: dict[str, int], count: int) -> bool:
            (name,) = forms[1]["properties"]
            return self.send(method, path, {name: [body(lengths)[envelope] for _ in range(count)]})

        def batch(lengths: dict[str, int], count: int) -> bool:
            requests = [{"method": method, "path": path, "body": body(lengths)} for _ in range(count)]
            return count <= 1000 and self.send("POST", "batch", {"batch": {"requests": requests}})

        is_any_accepted = any(self.send(method, path, body(lengths)) for lengths in [most, most, least])
        repeats: list[Callable[[dict[str, int], int], bool]] = [bulk, batch] if len(forms) > 1 else [batch]
        for repeat in repeats:
            for lengths in [most, least]:
                size = len(json.dumps(body(lengths))) + 100
                counts = (min(count, MAX_BODY // size) for count in BULKS)
                is_any_accepted |= any(repeat(lengths, count) for count in dict.fromkeys(counts) if count)
        return is_any_accepted


def routes() -> list[tuple[str, str, Json | None]]:
    """Creates come first, so that the other routes find something to change. Deletes come last."""
    found = []
    for method in ["post", "put", "delete"]:
        for path in sorted(DOCUMENT["paths"], key=lambda path: path.count("/"), reverse=method == "delete"):
            if (operation := DOCUMENT["paths"][path].get(method)) and path.startswith("/v2.0/"):
                content = operation.get("requestBody", {}).get("content", {})
                found.append((method.upper(), path, content.get("application/json", {}).get("schema")))
    return [route for route in found if route[1] not in ["/v2.0/batch", "/v2.0/reachability", "/v2.0/purge"]]


def probe(api: Api, longest: Any) -> None:
    while True:
        wait = milliseconds(lambda body: api.raw("POST", "address-groups?dry_run=true", body), [{"address_group": {}}])
        with longest.get_lock():
            longest.value = max(longest.value, wait)
        time.sleep(0.005)


def measure(cloud: Cloud, seed: int, only: list[str]) -> None:
    roles = {"member": "member", "admin": "admin", "other": "member"}
    member, admin, other = cloud.restart_with_accounts("", roles).values()
    search = Search(member, admin, fill(member, Estate(cloud, admin)), seed)
    context = multiprocessing.get_context("fork")
    longest = context.Value("d")
    prober = context.Process(target=probe, args=(other, longest))
    prober.start()
    cloud.callback(prober.terminate)
    waits: dict[str, float] = defaultdict(float)
    accepted = set()

    def note(route: str, is_accepted: bool) -> None:
        time.sleep(0.02)
        waits[route], longest.value = max(waits[route], longest.value), 0
        accepted.update([route] if is_accepted else [])

    for route, method, path, body in intricate_requests(member, search.ids):
        note(f"{method} {route}", search.send(method, path, body))
    search.api = admin
    purge = {"purge": {"project_id": member.call("GET", f"ports/{search.ids['port'][0]}")["port"]["project_id"]}}
    note("POST /v2.0/purge", search.send("POST", "purge?dry_run=true", purge))
    for method, route, schema in routes():
        if not only or route in only:
            note(f"{method} {route}", search.try_route(method, route, schema))
    refused = [route for route in waits if route not in accepted]
    record("routes searched", len(waits))
    record("routes that refused every body", len(refused))
    print(*refused, sep=", ")
    record("the other project's client has failed", not prober.is_alive(), 0)
    for route in sorted(waits, key=lambda route: -waits[route])[:12]:
        record(f"{route[:50]}: longest wait (ms)", waits[route], 250)


if __name__ == "__main__":
    with Cloud() as cloud:
        cloud.lab("stop", "northd")
        cloud.options = "[ml2_type_geneve]\nvni_ranges = 1:100000\n[DEFAULT]\nservice_plugins = firewall_v2, taas\n"
        cloud.start_servers(Path(sys.argv[1]))
        measure(cloud, int(sys.argv[2]) if len(sys.argv) > 2 else 1, sys.argv[3:])
    finish()
