"""The differences that are meant. Each quotes the row of docs/policy.md that gives its reason."""
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[3] / "docs" / "policy.md"

# The calls that each policy allows to nobody.
CLOSED = {"site": ["PUT /v2.0/subnetpools/{id}/onboard_network_subnets"], "old": [], "default": []}

# Each pattern is searched for in `POLICY: CALLER CALL: NEUTRON'S VERDICT | NUCLEON'S VERDICT`.
TABLE = [
    ("a port on a shared network needs the role", r"^(site|default): (?!member|manager)\S+ POST port \{network_id=\$shared fixed_ips=null\}: served.* \| refused"),
    ("a service can read the tags", r"service@ops (GET /v2.0/(networks|subnets)|\w+ /v2.0/ports)/\{id\}/tags\S*: refused \| served"),
    ("can put a port or a subnet on another project's network", r"^old: \S+@red POST port \{network_id=\$outside .*: served.* \| refused"),
    ("The quota rules see the project in the path", r"manager@\w+ GET /v2.0/quotas\S*: served \| refused"),
    ("The tags of firewall groups, policies and rules", r"/fwaas/\S+/tags: 400 InvalidInput \| (served|refused)"),
    ("only a service can update a binding", r"admin@ops PUT \S+/bindings/\{host\}: served \| refused"),
]


def is_deliberate(difference: str) -> bool:
    return any(re.search(pattern, difference) for _, pattern in TABLE)


def undocumented() -> list[str]:
    section = DOCS.read_text().partition("## Differences from Neutron")[2]
    return [phrase for phrase, _ in TABLE if phrase not in section]
