"""Draws the parts of request bodies from the OpenAPI document, each as large as it may be."""

import itertools
import json
import random
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

from clients import Json

DOCUMENT = json.loads((Path(__file__).resolve().parents[1] / "openapi/nucleon.json").read_text())
# The kind of resource that an attribute names, where the attribute's own name does not say.
KINDS = {
    "floating_network_id": "outside",
    "internal_port_id": "port",
    "object_id": "network",
    "remote_address_group_id": "address_group",
    "remote_group_id": "security_group",
    "resource_id": "security_group",
    "security_groups": "security_group",
    "target_id": "port",
    "qos_policy_id": "policy",
}
# Values for the attributes whose schemas allow far more than the server does.
FIXED: Json = {
    "action": "access_as_shared",
    "dscp_mark": 10,
    "dns_domain": "example.test.",
    "dns_name": "server",
    "internal_ip_address": "10.0.0.3",
    "ip_version": 4,
    "network_type": "geneve",
    "object_type": "network",
    "opt_name": "domain-search-list",
    "protocol": "tcp",
    "resource_type": "security_group",
    "service_type": "L3_ROUTER_NAT",
    "segmentation_type": "vlan",
}


def resolved(schema: Json) -> Json:
    return DOCUMENT["components"]["schemas"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema


class Bodies:
    def __init__(self, seed: int, ids: dict[str, list[str]]) -> None:
        self.random, self.ids, self.numbers = random.Random(seed), ids, itertools.count(1)

    def choose(self, schema: Json) -> Json:
        """One of a schema's alternatives, other than null."""
        schema = resolved(schema)
        options = [option for option in schema.get("anyOf", []) if option.get("type") != "null"]
        return self.choose(self.random.choice(options)) if options else schema

    def value(self, name: str, schema: Json, length: int) -> Any:
        """A list gets `length` items, and a list within that list gets one."""
        schema, number = self.choose(schema), next(self.numbers)
        kind = KINDS.get(name, name.removesuffix("_id"))
        if schema.get("type") == "array":
            return [self.value(name, schema.get("items", {}), 1) for _ in range(length)]
        if name in FIXED:
            return FIXED[name]
        if schema.get("type") == "string" and self.ids.get(kind) and name not in ["project_id", "name"]:
            return self.random.choice(self.ids[kind][: self.random.choice([1, 400, 5000])])
        if "enum" in schema:
            return self.random.choice(schema["enum"])
        match schema.get("type"), schema.get("format"):
            case "object", _ if "properties" in schema:
                names = schema.get("required") or list(schema["properties"])[:1]
                home = {"network_id": self.ids["outside"][0]} if "gateway" in name else {}
                return {each: self.value(each, schema["properties"][each], length) for each in names} | home
            case "object", _:
                return {f"key{each}": "x" for each in range(length)}
            case "boolean", _:
                return self.random.random() < 0.5
            case "integer", _:
                low = max(schema.get("minimum", 1), 1)
                return low + number % max(min(schema.get("maximum", 4000), 4000) - low, 1)
            case _, "ip":
                return str(IPv4Address("10.0.16.0") + number % 60_000)
            case _, "cidr":
                return f"{IPv4Address('11.0.0.0') + number % 2**22 * 32}/28"
            case _, "mac":
                return "02:00:" + number.to_bytes(4).hex(":")
        return str(number).ljust(min(schema.get("maxLength", 255), 4096), "x")
