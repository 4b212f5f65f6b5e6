"""Sends each step to both servers, and keeps them in step when they disagree."""
import json
import re
import time
from dataclasses import dataclass, replace

from callers import Caller
from compare import ALLOCATED, UUID, Comparer, Mismatch
from script import Step
from web import Client, Json, Reply

REFERENCE = re.compile(r"\$(\w+)((?:\.[\w:]+)*)")
NOTHING = "00000000-0000-4000-8000-000000000000"

# These follow OVN, some time after the write that changes them.
SETTLING = re.compile(r"\.(status|binding:(host_id|vif_type|vif_details.*))$")
SETTLING_PAUSES = (0.2, 0.8)


class Unavailable(Exception):
    """The step needs a resource that the servers do not both have in the same state."""


@dataclass(frozen=True)
class Result:
    neutron: Reply
    nucleon: Reply
    mismatches: list[Mismatch]


class Side:
    """One server, and what the scripts' names mean there."""

    def __init__(self, url: str, callers: dict[str, Caller]) -> None:
        self.clients = {name: Client(url, caller.token) for name, caller in callers.items()}
        self.named: dict[str, Json] = {name: {"id": each.project} for name, each in callers.items()}
        self.named["nothing"] = {"id": NOTHING}

    def look_up(self, reference: re.Match[str]) -> Json:
        try:
            value = self.named[reference[1]]
            for part in (reference[2] or ".id").split(".")[1:]:
                value = value[int(part) if part.isdigit() else part]
        except (LookupError, TypeError):
            raise Unavailable(reference[0]) from None
        return value

    def resolve(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {key: self.resolve(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.resolve(item) for item in value]
        if not isinstance(value, str):
            return value
        if whole := REFERENCE.fullmatch(value):
            return self.look_up(whole)
        return REFERENCE.sub(lambda reference: str(self.look_up(reference)), value)

    def concrete(self, step: Step) -> Step:
        return replace(step, path=self.resolve(step.path), body=self.resolve(step.body))

    def send(self, step: Step) -> Reply:
        return self.clients[step.caller].send(step.method, step.path, step.body)


class Twins:
    def __init__(self, neutron_url: str, nucleon_url: str, callers: dict[str, Caller]) -> None:
        self.sides = Side(neutron_url, callers), Side(nucleon_url, callers)
        self.projects = {caller.project for caller in callers.values()}
        self.comparer = Comparer()
        # The ids, on either server, of resources that a write changed on one server only.
        self.diverged: set[str] = set()

    def knows(self, name: str) -> bool:
        return all(name in side.named for side in self.sides)

    def run(self, step: Step) -> Result:
        requests = [side.concrete(step) for side in self.sides]
        self.comparer.note_dictated(step.body, ALLOCATED)
        result = self.exchange(requests)
        for pause in SETTLING_PAUSES if step.method == "GET" else ():
            if any(SETTLING.search(each.where) for each in result.mismatches):
                time.sleep(pause)
                result = self.exchange(requests)

        replies = result.neutron, result.nucleon
        if result.neutron.ok != result.nucleon.ok:
            self.contain(step, requests, replies)
        elif step.name and result.neutron.ok:
            for side, reply in zip(self.sides, replies):
                found = self.comparable(reply.content)
                side.named[step.name] = found[0] if found and isinstance(found, list) else found
        return result

    def exchange(self, requests: list[Step]) -> Result:
        a, b = (side.send(request) for side, request in zip(self.sides, requests))
        if a.outcome != b.outcome:
            return Result(a, b, [Mismatch("outcome", a.outcome, b.outcome)])
        if not a.ok:
            return Result(a, b, [])
        # A router's interface takes the gateway's address, so that one is never a free choice.
        self.comparer.note_dictated(a.body, {"gateway_ip"})
        ordered = f".{min(a.body)}" if "sort_key=" in requests[0].path else ""
        bodies = self.comparable(a.body), self.comparable(b.body)
        return Result(a, b, self.comparer.compare(*bodies, ordered=ordered))

    def comparable(self, value: Json) -> Json:
        """Leaves out of lists what has diverged, and what belongs to other users of a server."""
        if isinstance(value, dict):
            return {key: self.comparable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.comparable(item) for item in value if not self.is_foreign(item)]
        return value

    def is_foreign(self, item: Json) -> bool:
        if not isinstance(item, dict):
            return isinstance(item, str) and item in self.diverged
        project = item.get("project_id") or ""
        is_others = re.fullmatch("[0-9a-f]{32}", project) and project not in self.projects
        return bool(is_others) or item.get("id") in self.diverged

    def contain(self, step: Step, requests: list[Step], replies: tuple[Reply, Reply]) -> None:
        """Undoes a create that only one server made, or else retires what the write was to."""
        if step.method == "POST":
            for side, request, reply in zip(self.sides, requests, replies):
                made = reply.content if isinstance(reply.content, list) else [reply.content]
                for each in made:
                    if reply.ok and isinstance(each, dict) and "id" in each:
                        side.clients["admin"].send("DELETE", f"{request.path}/{each['id']}")
        elif step.method != "GET":
            for side, request in zip(self.sides, requests):
                for target in set(UUID.findall(request.path)[-1:]) - {NOTHING}:
                    self.diverged.add(target)
                    side.named = {k: v for k, v in side.named.items() if id_of(v) != target}

    def describe(self, value: Json) -> str:
        """The value as JSON, with the scripts' names in place of ids."""
        text = json.dumps(value)
        for side in self.sides:
            for name, resource in side.named.items():
                if known := id_of(resource):
                    text = text.replace(known, f"${name}")
        return UUID.sub("ID", text)


def id_of(resource: Json) -> str | None:
    return resource.get("id") if isinstance(resource, dict) else None
