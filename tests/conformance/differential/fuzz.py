"""Seeded requests for the kinds that a script describes, valid or with one thing wrong."""
from collections import defaultdict
from collections.abc import Callable, Iterator
from random import Random
from urllib.parse import quote

from script import Kind, Step, enveloped
from web import Json

# The scripts' resources are mostly Alice's, so her requests get furthest.
CALLERS = ["alice"] * 4 + ["admin"] * 3 + ["bob"]
ACTIONS = {"create": 8, "update": 6, "show": 1, "list": 3, "delete": 2}
WRONG: list[Json] = [
    None, "", "bogus", "x" * 256, "$nothing", "7", -1, 0, 2**40, 1.5, True, [], ["bogus"], {},
    {"bogus": 1},
]


def steps(kinds: list[Kind], count: int, rng: Random, knows: Callable[[str], bool]) -> Iterator[Step]:
    """Each step must be run before the next is drawn: `knows` tells which creates succeeded."""
    made: dict[str, list[str]] = defaultdict(list)
    for number in range(count):
        kind, caller = rng.choice(kinds), rng.choice(CALLERS)
        names = [name for name in made[kind.path] if knows(name)]
        [action] = rng.choices(list(ACTIONS), list(ACTIONS.values())) if names else ["create"]
        target = rng.choice(names) if names else ""
        member = f"{kind.path}/${target}"
        match action:
            case "create":
                name = f"random{number}"
                made[kind.path].append(name)
                fields = pick(kind.required, len(kind.required), rng)
                fields |= pick(kind.optional, rng.randint(0, 3), rng)
                body = enveloped("POST", kind.path, maybe_spoil(fields, kind, rng))
                yield Step(caller, "POST", kind.path, body, name)
            case "update":
                fields = pick(kind.optional, rng.randint(1, 2), rng)
                body = enveloped("PUT", member, maybe_spoil(fields, kind, rng))
                yield Step(caller, "PUT", member, body)
            case "show":
                yield Step(caller, "GET", member)
            case "list":
                yield Step(caller, "GET", f"{kind.path}?{query(kind, rng)}")
            case "delete":
                made[kind.path].remove(target)
                yield Step(caller, "DELETE", member)


def pick(choices: dict[str, list[Json]], count: int, rng: Random) -> dict[str, Json]:
    keys = rng.sample(list(choices), min(count, len(choices)))
    return {key: rng.choice(choices[key]) for key in keys}


def maybe_spoil(fields: dict[str, Json], kind: Kind, rng: Random) -> dict[str, Json]:
    if rng.random() < 0.55:
        return fields
    key = rng.choice([*kind.required, *kind.optional, "bogus"])
    if key in fields and rng.random() < 0.2:
        return {other: value for other, value in fields.items() if other != key}
    return fields | {key: rng.choice(WRONG)}


def query(kind: Kind, rng: Random) -> str:
    filters = maybe_spoil(pick(kind.required | kind.optional, rng.randint(1, 2), rng), kind, rng)
    return "&".join(
        f"{key}={quote(str(value), safe='$:/')}"
        for key, value in filters.items()
        if isinstance(value, str | int)
    )
