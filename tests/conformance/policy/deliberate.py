"""The differences that are meant. Each quotes the row of docs/policy.md that gives its reason."""
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[3] / "docs" / "policy.md"

# The calls that each policy allows to nobody.
CLOSED = {"site": ["PUT /v2.0/subnetpools/{id}/onboard_network_subnets"], "old": [], "default": []}

# Each pattern is searched for in `POLICY: CALLER CALL: NEUTRON'S VERDICT | NUCLEON'S VERDICT`.
TABLE: list[tuple[str, str]] = [
]


def is_deliberate(difference: str) -> bool:
    return any(re.search(pattern, difference) for _, pattern in TABLE)


def undocumented() -> list[str]:
    section = DOCS.read_text().partition("## Differences from Neutron")[2]
    return [phrase for phrase, _ in TABLE if phrase not in section]
