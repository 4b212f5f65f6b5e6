"""Reads a whole Northbound database. Its schema says which tables and columns there are."""

import json
import subprocess
from typing import Any

NAME = "OVN_Northbound"

# A map is a dict. A set, and also a single value, is a list. Every value is text.
Column = list[str] | dict[str, str]
Row = dict[str, Column]
# Rows by their handle, `TABLE/UUID`. A reference is the handle of its target.
Database = dict[str, Row]


def read(remote: str) -> Database:
    """Every row of every table, as of one transaction."""
    tables = ovsdb_client("get-schema", remote, NAME)["tables"]
    selects = [{"op": "select", "table": table, "where": []} for table in tables]
    results = ovsdb_client("query", remote, json.dumps([NAME, *selects]))
    database = {}
    for (table, schema), result in zip(tables.items(), results, strict=True):
        for row in result["rows"]:
            database[f"{table}/{row['_uuid'][1]}"] = {
                name: parse_column(row[name], column["type"])
                for name, column in schema["columns"].items()
            }
    return database


def table_of(handle: str) -> str:
    return handle.partition("/")[0]


def field(row: Row, path: str) -> str:
    """The text in `COLUMN` or `COLUMN:KEY`, which is empty if the row has none."""
    column, _, key = path.partition(":")
    value = row.get(column, [])
    return value.get(key, "") if isinstance(value, dict) else " ".join(value)


def ovsdb_client(*arguments: str) -> Any:
    return json.loads(subprocess.check_output(["ovsdb-client", *arguments]))


def parse_column(value: Any, column_type: Any) -> Column:
    """Reads a value in the notation of RFC 7047, section 5.1."""

    def text(atom: Any, role: str) -> str:
        match atom:
            case ["uuid", uuid]:
                return f"{column_type[role]['refTable']}/{uuid}"
            case str():
                return atom
            case _:
                return json.dumps(atom)

    match value:
        case ["map", pairs]:
            return {text(key, "key"): text(item, "value") for key, item in pairs}
        case ["set", atoms]:
            return [text(atom, "key") for atom in atoms]
        case _:
            return [text(value, "key")]
