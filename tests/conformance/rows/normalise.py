"""Rewrites a recorded database so that it no longer depends on what its server chose by chance."""

from collections import Counter

from .names import Names
from .northbound import Column, Database, field, table_of
from .recording import Recording

# What tells a row from the others of its table, where that is not its `name`. PARENT is the row
# that refers to it, and `COLUMN:KEY` is one key of a map.
PARENT = "(parent)"
IDENTITY = {
    "ACL": [PARENT, "direction", "external_ids:neutron:security_group_rule_id", "external_ids:neutron:firewall_rule_id"],
    "BFD": ["logical_port", "dst_ip"],
    "DHCP_Options": ["external_ids:subnet_id", "external_ids:port_id"],
    "DNS": ["external_ids:ls_name"],
    "HA_Chassis": [PARENT, "chassis_name"],
    "Logical_Router_Static_Route": [PARENT, "ip_prefix", "nexthop"],
    "Meter_Band": [PARENT],
    "NAT": [PARENT, "type", "external_ip", "logical_ip"],
    "QoS": [PARENT, "direction", "match"],
}
# Keys whose value is a list in no particular order, each with the list's separator.
UNORDERED = {
    "neutron:cidrs": " ",
    "neutron:security_group_ids": " ",
    "neutron:subnet_ids": " ",
    "virtual-parents": ",",
}


def normalise(recording: Recording, metadata_addresses: list[str]) -> Database:
    """The rows by their labels, `TABLE[IDENTITY]`. A reference becomes its target's label."""
    names = Names(recording, metadata_addresses)
    database = recording["northbound"]
    rows = {
        handle: {column: with_names(value, names, database) for column, value in row.items()}
        for handle, row in database.items()
    }
    forget_gateway_order(rows)
    labels = label_rows(rows)
    return {
        labels[handle]: {column: with_labels(value, labels) for column, value in row.items()}
        for handle, row in rows.items()
    }


def with_names(value: Column, names: Names, database: Database) -> Column:
    def named(text: str, key: str = "") -> str:
        if text in database:  # A reference waits for its label.
            return text
        if separator := UNORDERED.get(key):
            return separator.join(sorted(map(names.apply, text.split(separator))))
        return names.apply(text)

    if isinstance(value, dict):
        return {named(key): named(text, key) for key, text in value.items()}
    return [named(text) for text in value]


def with_labels(value: Column, labels: dict[str, str]) -> Column:
    if isinstance(value, dict):
        return {key: labels.get(text, text) for key, text in value.items()}
    return sorted(labels.get(text, text) for text in value)


def forget_gateway_order(rows: Database) -> None:
    """Each server chooses which gateway leads. A group keeps its priorities, in order of host name."""
    for handle, group in rows.items():
        if table_of(handle) == "HA_Chassis_Group":
            members = [rows[member] for member in group["ha_chassis"]]
            members.sort(key=lambda member: field(member, "chassis_name"))
            priorities = sorted(int(field(member, "priority")) for member in members)
            for member, priority in zip(members, priorities, strict=True):
                member["priority"] = [str(priority)]


def label_rows(rows: Database) -> dict[str, str]:
    """The label of each row, by its handle. Rows with one identity are numbered, so none is lost."""
    parents = {
        target: row for row in rows.values() for value in row.values() for target in value if target in rows
    }

    def identity(handle: str) -> str:
        parts = [
            field(parents[handle], "name") if path == PARENT else field(rows[handle], path)
            for path in IDENTITY.get(table_of(handle), ["name"])
        ]
        return f"{table_of(handle)}[{' '.join(filter(None, parts))}]"

    labels = {}
    seen: Counter[str] = Counter()
    for handle in sorted(rows, key=lambda handle: repr(rows[handle])):
        label = identity(handle)
        seen[label] += 1
        labels[handle] = label if seen[label] == 1 else f"{label}#{seen[label]}"
    return labels
