"""Prints figures, and remembers which broke their limits."""

import statistics
import sys
from collections.abc import Callable, Sequence
from typing import Any

from clients import cpu_seconds

ROUNDS = 5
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


def cpu_each(pids: list[int], action: Callable[[Any], Any], items: Sequence[Any]) -> float:
    """The milliseconds of CPU that one item costs those processes: the median of several rounds."""
    rounds = []
    for share in (items[first::ROUNDS] for first in range(ROUNDS)):
        before = cpu_seconds(pids)
        for item in share:
            action(item)
        rounds.append((cpu_seconds(pids) - before) * 1000 / len(share))
    return statistics.median(rounds)


def times_better(ours: dict[str, float], theirs: dict[str, float]) -> dict[str, float]:
    """A rate is better when it is higher, and any other figure when it is lower."""
    shared = (name for name in ours if name in theirs)
    return {name: ours[name] / theirs[name] if name.endswith("/s)") else theirs[name] / ours[name] for name in shared}


def percentile_99(samples: Sequence[float]) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[-1]
