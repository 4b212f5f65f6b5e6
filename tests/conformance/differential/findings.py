"""Gathers the differences, and tells each once."""
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from compare import Mismatch
from deliberate import is_deliberate
from script import Step, singular
from web import Json


@dataclass
class Findings:
    sent: int = 0
    skipped: int = 0
    # Steps that Neutron answers otherwise than their script says, and so test something else.
    astray: list[str] = field(default_factory=list)
    deliberate: Counter[str] = field(default_factory=Counter)
    unexplained: Counter[str] = field(default_factory=Counter)
    # The first request to show each difference, and what it showed.
    examples: dict[str, tuple[str, str]] = field(default_factory=dict)

    def add(self, area: str, step: Step, mismatch: Mismatch, describe: Callable[[Json], str]) -> None:
        values = (mismatch.neutron, mismatch.nucleon)
        neutron, nucleon = values if mismatch.where == "outcome" else map(describe, values)
        # A field that differs in a list is the same difference as in a single resource.
        where = re.sub(r"^\.(\w+)(?=\.)", lambda top: singular(top[1]), mismatch.where)
        key = identity(step, where, neutron, nucleon)
        known = is_deliberate(f"{step}", f"{where}: {neutron} | {nucleon}")
        (self.deliberate if known else self.unexplained)[key] += 1
        if not known:
            told = f"{where}: Neutron {brief(neutron, 240)}, nucleon {brief(nucleon, 240)}"
            self.examples.setdefault(key, (f"[{area}] {brief(str(step), 400)}", told))

    def show(self) -> None:
        last = None
        for key, (request, told) in self.examples.items():
            if request != last:
                print(request)
            last = request
            count = self.unexplained[key]
            print(f"    {told}" + (f" ({count} times)" if count > 1 else ""))
        # Undoing a one-sided write leads later steps astray, which is no news.
        for line in [] if self.unexplained else self.astray:
            print(line)
        print(
            f"{self.sent} requests, {self.skipped} skipped, {len(self.astray)} astray; differences: "
            f"{len(self.deliberate)} deliberate, {len(self.unexplained)} unexplained"
        )


def identity(step: Step, where: str, neutron: str, nucleon: str) -> str:
    """What two sightings of one difference have in common."""
    if where == "outcome" and neutron.startswith("4") and nucleon.startswith("4"):
        return re.sub(r"\$\w+", "$", f"{step.method} {step.path} {neutron} {nucleon}")
    if where == "outcome":
        return re.sub(r"\$random\d+", "$", f"{step} {neutron} {nucleon}")
    if where.endswith("[]"):
        return re.sub(r"\$\w+", "$", f"{step.path} {where} {neutron[:2]}")
    return re.sub(r"\$\w+|\d+", "$", f"{where} {neutron} {nucleon}")


def brief(text: str, limit: int) -> str:
    text = re.sub(r"x{50,}", lambda run: f"x*{len(run[0])}", text)
    return text if len(text) <= limit else text[:limit] + "..."
