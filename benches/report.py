"""Prints figures, and remembers which broke their limits."""

import statistics
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from clients import cpu_seconds

TURNS = 10
missed: list[str] = []


def record(name: str, value: float, at_most: float | None = None) -> float:
    limit = "" if at_most is None else f"   at most {at_most:.4g}"
    if at_most is not None and value > at_most:
        missed.append(name)
        limit += ": MISSED"
    print(f"{name:68}{value:10.3f}{limit}", flush=True)
    return value


def finish() -> None:
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


class Trial(NamedTuple):
    """Something to do with each item, and the processes that pay for it."""

    pids: list[int]
    action: Callable[[Any], Any]
    items: Sequence[Any]

    def cpu_each(self, turn: int) -> float:
        """Does one turn's share, and gives the milliseconds for an item."""
        share, before = self.items[turn::TURNS], cpu_seconds(self.pids)
        for item in share:
            self.action(item)
        return (cpu_seconds(self.pids) - before) * 1000 / len(share)


Trials = dict[str, Trial]


def compare(clouds: dict[str, Trials], factor: float = 2) -> None:
    """No trial may cost more than `factor` times what it does in the first cloud.

    The clouds take turns, so that a change in the machine's speed falls on all alike.
    """
    for name in next(iter(clouds.values())):
        turns = [[trials[name].cpu_each(turn) for trials in clouds.values()] for turn in range(TURNS)]
        limit = None
        for cloud, samples in zip(clouds, zip(*turns, strict=True), strict=True):
            cost = record(f"{cloud}: CPU for {name} (ms)", statistics.median(samples), limit)
            limit = factor * cost if limit is None else limit


def times_better(ours: dict[str, float], theirs: dict[str, float]) -> dict[str, float]:
    """A rate is better when it is higher, and any other figure when it is lower."""
    shared = (name for name in ours if name in theirs)
    return {name: ours[name] / theirs[name] if name.endswith("/s)") else theirs[name] / ours[name] for name in shared}


def percentile_99(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[-1]
