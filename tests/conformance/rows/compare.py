"""Lists the differences between two normalised databases, each as `PLACE: NEUTRON | NUCLEON`.

A place is a row that only one side has, `TABLE[ROW]`, or a column, `TABLE[ROW].COLUMN`, or one key
of a map, `TABLE[ROW].COLUMN:KEY`. A set shows only the members that the other side lacks.
"""

from collections.abc import Iterator

from .northbound import Column, Database, Row

ABSENT = "(absent)"


def differences(neutron: Database, nucleon: Database) -> Iterator[str]:
    for label in sorted(neutron.keys() | nucleon.keys()):
        if label not in neutron:
            yield f"{label}: {ABSENT} | {show_row(nucleon[label])}"
        elif label not in nucleon:
            yield f"{label}: {show_row(neutron[label])} | {ABSENT}"
        else:
            for column in sorted(neutron[label]):
                yield from in_column(f"{label}.{column}", neutron[label][column], nucleon[label][column])


def in_column(place: str, neutron: Column, nucleon: Column) -> Iterator[str]:
    if isinstance(neutron, dict) and isinstance(nucleon, dict):
        for key in sorted(neutron.keys() | nucleon.keys()):
            if neutron.get(key) != nucleon.get(key):
                yield f"{place}:{key}: {show(neutron.get(key))} | {show(nucleon.get(key))}"
    elif neutron != nucleon:
        yield f"{place}: {show_extra(neutron, nucleon)} | {show_extra(nucleon, neutron)}"


def show(text: str | None) -> str:
    return ABSENT if text is None else text or '""'


def show_extra(members: Column, others: Column) -> str:
    return "; ".join(show(member) for member in members if member not in others) or ABSENT


def show_row(row: Row) -> str:
    def show_column(value: Column) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key}={show(value[key])}" for key in sorted(value)) + "}"
        return "; ".join(map(show, value))

    return " ".join(f"{column}={show_column(row[column])}" for column in sorted(row) if row[column])
