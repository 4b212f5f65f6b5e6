"""Reads the files of areas/. Each line is a step, and an indented line continues the last:

    alice POST networks name=blue -> $net
    alice POST ports network_id=$net fixed_ips=[{ip_address=10.1.9.1}]
    bob DELETE networks/$net -> 404 NetworkNotFound
    random ports {network_id=[$net]} {name=[red green] admin_state_up=[true false]}

A body is JSON with `=` for colons, no commas, and quotes only where they are needed. Bare
fields go in the envelope that the path implies; a body in braces is sent as it is.

After `->` comes a name for what the reply holds (of a list, the first), or Neutron's refusal.
`$net` then stands for that resource's id on each server, and `$net.subnets.0` for a part of it.
`$alice`, `$bob` and `$admin` are the callers' projects, and `$nothing` is the id of nothing.

`needs` names an extension without which Neutron has no such area.

`random` describes a kind to fuzz.py: the choices for its required fields, then for the others.

Neutron allocates at random from a subnet's first thousand addresses and from the whole VLAN
range. So that no step meets an allocation by chance, subnets are /16s, the addresses asked for
are like x.y.9.z, and the VLANs asked for are above 1999.
"""
import json
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from web import Json

TOKEN = re.compile(r'"[^"]*"|[\[\]{}=]|[^\s\[\]{}=]+')


@dataclass(frozen=True)
class Step:
    caller: str
    method: str
    path: str
    body: Json = None
    name: str = ""
    refusal: str = ""

    def __str__(self) -> str:
        body = "" if self.body is None else " " + json.dumps(self.body)
        return f"{self.caller} {self.method} {self.path}{body}"


@dataclass(frozen=True)
class Kind:
    path: str
    required: dict[str, list[Json]]
    optional: dict[str, list[Json]]


@dataclass
class Script:
    steps: list[Step] = field(default_factory=list)
    kinds: list[Kind] = field(default_factory=list)
    extension: str = ""


def read(file: Path) -> Script:
    script = Script()
    for line in re.sub(r"\n +", " ", file.read_text()).splitlines():
        if line.startswith("random "):
            _, path, choices = line.split(maxsplit=2)
            script.kinds.append(Kind(path, *parse(f"[{choices}]")))
        elif line.startswith("needs "):
            script.extension = line.removeprefix("needs ")
        elif line and not line.startswith("#"):
            script.steps.append(parse_step(line))
    return script


def parse_step(line: str) -> Step:
    request, _, result = line.partition(" -> ")
    caller, method, path, *rest = request.split(maxsplit=3)
    body = None
    if rest and rest[0].startswith("{"):
        body = parse(rest[0])
    elif rest or method == "POST":
        body = enveloped(method, path, parse("{" + "".join(rest) + "}"))
    if result.startswith("$"):
        return Step(caller, method, path, body, name=result[1:])
    return Step(caller, method, path, body, refusal=result)


def enveloped(method: str, path: str, fields: Json) -> Json:
    parts = path.split("/")
    if method == "POST":
        return {singular(parts[-1]): fields}
    is_action = not parts[-1].startswith("$")
    return fields if is_action else {singular(parts[-2]): fields}


def singular(collection: str) -> str:
    return re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", collection)).replace("-", "_")


def parse(text: str) -> Json:
    return take_value(deque(TOKEN.findall(text)))


def take_value(tokens: deque[str]) -> Json:
    token = tokens.popleft()
    if token in ("[", "{"):
        items = []
        while tokens[0] not in ("]", "}"):
            items.append(take_value(tokens))
        tokens.popleft()
        # An object's items come in threes: a key, "=" and a value.
        return items if token == "[" else dict(zip(items[::3], items[2::3], strict=True))
    try:
        return json.loads(token)
    except ValueError:
        return token
