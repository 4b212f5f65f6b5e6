"""Compares two bodies, allowing only for what each server is free to choose."""
import re
from collections import ChainMap
from collections.abc import MutableMapping
from dataclasses import dataclass, field, replace

from web import Json

UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
ABSENT = "(absent)"

TIMES = {"created_at", "updated_at", "started_at", "heartbeat_timestamp"}
# Neutron's revisions also count its background work, and the other numbers its database rows.
COUNTERS = {"revision_number", "standard_attr_id"}
# The server picks these, unless a request has.
ALLOCATED = {
    "mac_address", "ip_address", "fixed_ip_address", "floating_ip_address", "internal_ip_address",
    "segmentation_id", "provider:segmentation_id",
}
# Any other list is a set, unless the request sorts it.
ORDERED = {"dns_nameservers"}


@dataclass(frozen=True)
class Mismatch:
    where: str
    neutron: Json
    nucleon: Json


@dataclass(frozen=True)
class Comparer:
    # Each server's ids in the other's terms, learnt from the first place that has both.
    to_nucleon: MutableMapping[str, str] = field(default_factory=dict)
    to_neutron: MutableMapping[str, str] = field(default_factory=dict)
    # The values of ALLOCATED fields that were not the server's to pick.
    dictated: set[str] = field(default_factory=set)

    def note_dictated(self, value: Json, keys: set[str], key: str = "") -> None:
        if isinstance(value, dict):
            for inner, item in value.items():
                self.note_dictated(item, keys, inner)
        elif isinstance(value, list):
            for item in value:
                self.note_dictated(item, keys, key)
        elif key in keys:
            self.dictated.add(str(value))

    def compare(self, a: Json, b: Json, where: str = "", ordered: str = "") -> list[Mismatch]:
        """`a` is Neutron's. `ordered` is the place of a list that the request has sorted."""
        key = where.rpartition(".")[2]
        if isinstance(a, dict) and isinstance(b, dict):
            return [
                mismatch
                for name in sorted(a.keys() | b.keys())
                for mismatch in self.compare(
                    a.get(name, ABSENT), b.get(name, ABSENT), f"{where}.{name}", ordered
                )
            ]
        if isinstance(a, list) and isinstance(b, list):
            if key not in ORDERED and where != ordered:
                return self.compare_sets(a, b, where)
            if len(a) == len(b):
                return [each for x, y in zip(a, b) for each in self.compare(x, y, where)]
        return [] if self.agree(key, a, b) else [Mismatch(where, a, b)]

    def compare_sets(self, a: list[Json], b: list[Json], where: str) -> list[Mismatch]:
        """Matches items with their likest first, so that an odd one takes no other's place."""
        costs = sorted(
            (self.distance(x, y, where), i, j) for i, x in enumerate(a) for j, y in enumerate(b)
        )
        left, right = dict(enumerate(a)), dict(enumerate(b))
        found = []
        for (strangers, _), i, j in costs:
            if i in left and j in right and not strangers:
                found += self.compare(left.pop(i), right.pop(j), where)
        found += [Mismatch(f"{where}[]", item, ABSENT) for item in left.values()]
        return found + [Mismatch(f"{where}[]", ABSENT, item) for item in right.values()]

    def distance(self, a: Json, b: Json, where: str) -> tuple[bool, int]:
        """Whether the two are different resources, and in how much they differ. Pairs no ids."""
        trial = replace(
            self, to_nucleon=ChainMap({}, self.to_nucleon), to_neutron=ChainMap({}, self.to_neutron)
        )
        found = trial.compare(a, b, where)
        return any(each.where == f"{where}.id" for each in found), len(found)

    def agree(self, key: str, a: Json, b: Json) -> bool:
        if type(a) is not type(b) or ABSENT in (a, b):
            return False
        if key in COUNTERS:
            return True
        if key in TIMES:
            return re.sub(r"\d", "0", str(a)) == re.sub(r"\d", "0", str(b))
        if key in ALLOCATED and str(a) not in self.dictated:
            return (":" in str(a)) == (":" in str(b))
        if isinstance(a, str):
            ids = zip(UUID.findall(a), UUID.findall(b))
            return outline(a) == outline(b) and all(self.pair(x, y) for x, y in ids)
        return a == b

    def pair(self, a: str, b: str) -> bool:
        if a not in self.to_nucleon and b not in self.to_neutron:
            self.to_nucleon[a], self.to_neutron[b] = b, a
        return self.to_nucleon.get(a) == b


def outline(text: str) -> str:
    """The text without its ids, and without the address in a made-up host name."""
    return re.sub(r"^host-[0-9a-f-]+", "host-ADDRESS", UUID.sub("ID", text))
