"""Draws how many times better one run of api-bench.py is than another, with the goals.

    chart.py OURS.json THEIRS.json OUT.svg
"""

import json
import math
import sys
from html import escape
from pathlib import Path

from report import times_better

LEFT, DECADE, ROW, TOP = 250, 130, 28, 48


def across(ratio: float) -> int:
    return LEFT + round(DECADE * math.log10(max(ratio, 1)))


def draw(ours: dict[str, float], theirs: dict[str, float], goals: dict[str, float]) -> str:
    goals = {name: goal for name, goal in goals.items() if goal > 1}
    bottom = TOP + ROW * len(goals)
    parts = [f'<text x="{LEFT}" y="24" font-weight="bold">Times better than Neutron; the mark is the goal</text>']
    for tick in [1, 10, 100, 1000]:
        parts.append(f'<path d="M{across(tick)} {TOP - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{across(tick)}" y="{bottom + 18}" text-anchor="middle">{tick:,}</text>')
    for row, (name, goal) in enumerate(goals.items()):
        ratio = times_better(ours, theirs)[name]
        top, label = TOP + ROW * row, escape(name.rpartition(" (")[0])
        parts += [
            f'<text x="{LEFT - 10}" y="{top + 14}" text-anchor="end">{label}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{across(ratio) - LEFT}" height="18" fill="#5b9bd5"/>',
            f'<path d="M{across(goal)} {top - 2}v22" stroke="#222" stroke-width="2"/>',
            f'<text x="{across(max(ratio, goal)) + 8}" y="{top + 14}">{int(ratio):,}</text>',
        ]
    size = f'width="{across(5000)}" height="{bottom + 30}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


if __name__ == "__main__":
    files = [Path(sys.argv[1]), Path(sys.argv[2]), Path(__file__).with_name("goals.json")]
    Path(sys.argv[3]).write_text(draw(*(json.loads(file.read_text()) for file in files)))
