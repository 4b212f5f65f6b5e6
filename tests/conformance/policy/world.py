"""Builds, on one server, a request on each route that would succeed but for policy."""
import itertools
import re
from dataclasses import dataclass

from web import Client, Json

NOTHING = "00000000-0000-4000-8000-000000000000"
# The collections whose path is not the plural of their kind.
PATHS = {
    "log": "log/logs", "policy": "qos/policies", "rbac_policy": "rbac-policies", "service_profile": "service_profiles",
    "network_segment_range": "network_segment_ranges", "tap_mirror": "taas/tap_mirrors",
    "firewall_group": "fwaas/firewall_groups", "firewall_policy": "fwaas/firewall_policies",
    "firewall_rule": "fwaas/firewall_rules",
}
RULE_VALUES = {
    "bandwidth_limit_rule": {"max_kbps": 1}, "dscp_marking_rule": {"dscp_mark": 8},
    "minimum_bandwidth_rule": {"min_kbps": 1}, "minimum_packet_rate_rule": {"min_kpps": 1},
    "packet_rate_limit_rule": {"max_kpps": 1},
}
WITHOUT_PROJECT = {"segment", "flavor", "service_profile", "default_security_group_rule", "port_forwarding", *RULE_VALUES}
KINDS = WITHOUT_PROJECT | set(PATHS) | set(
    "network subnet subnetpool address_scope port trunk security_group security_group_rule address_group router floatingip".split()
)


@dataclass(frozen=True)
class Attempt:
    path: str
    body: Json = None
    # For a list, the id that must be in it.
    wanted: str = ""
    # Whether the request can be sent again after it has succeeded.
    is_repeatable: bool = True


class World:
    """Its resources belong to `project`. `operator` is an administrator and a service."""

    def __init__(self, operator: Client, project: str) -> None:
        self.operator, self.project = operator, project
        self.serials = itertools.count(1)
        self.kept: dict[str, tuple[str, Json]] = {}
        self.outside = self.foreign_network("198.18.0.0/16", {"router:external": True, "is_default": True})
        self.shared = self.foreign_network("198.19.0.0/16", {"shared": True})
        pool = {"name": "default", "prefixes": ["fd00::/48"], "is_default": True, "shared": True}
        operator.must("POST", "subnetpools", {"subnetpool": pool})

    def foreign_network(self, cidr: str, fields: Json) -> str:
        network = self.operator.must("POST", "networks", {"network": fields}).content["id"]
        self.operator.must("POST", "subnets", {"subnet": {"network_id": network, "cidr": cidr, "ip_version": 4}})
        return network

    def draft(self, kind: str) -> tuple[str, Json]:
        """The path and the attributes that create a resource."""
        serial = next(self.serials)
        path, fields = PATHS.get(kind, kind.replace("_", "-") + "s"), dict[str, Json]()
        match kind:
            case "subnet":
                cidr = f"10.{serial // 256}.{serial % 256}.0/24"
                fields = {"network_id": self.any("network"), "cidr": cidr, "ip_version": 4}
            case "segment":
                fields = {"network_id": self.new("network"), "network_type": "geneve"}
            case "network_segment_range":
                fields = {"network_type": "geneve", "shared": False, "minimum": 70000 + serial, "maximum": 70000 + serial}
            case "subnetpool":
                fields = {"name": "pool", "prefixes": ["172.16.0.0/16"]}
            case "address_scope":
                fields = {"ip_version": 4}
            case "port":
                fields = {"network_id": self.any("network"), "fixed_ips": []}
            case "trunk":
                fields = {"port_id": self.new("port")}
            case "security_group_rule" | "default_security_group_rule":
                fields = {"direction": "ingress", "ethertype": "IPv6", "remote_ip_prefix": f"fd00::{serial}/128"}
                if kind == "security_group_rule":
                    fields["security_group_id"] = self.any("security_group")
                else:
                    fields |= {"used_in_default_sg": False, "used_in_non_default_sg": False}
            case "log":
                fields = {"resource_type": "security_group", "resource_id": self.new("security_group")}
            case "flavor":
                fields = {"service_type": "L3_ROUTER_NAT"}
            case "service_profile":
                fields = {"metainfo": "text"}
            case "floatingip":
                fields = {"floating_network_id": self.outside}
            case "port_forwarding":
                path, port = self.forwarding_ends()
                fields = {
                    "protocol": "tcp", "external_port": serial, "internal_port": serial,
                    "internal_port_id": port["id"], "internal_ip_address": port["fixed_ips"][0]["ip_address"],
                }
            case "rbac_policy":
                fields = {
                    "object_type": "network", "object_id": self.new("network"),
                    "action": "access_as_shared", "target_tenant": NOTHING.replace("-", ""),
                }
            case "tap_mirror":
                fields = {
                    "port_id": self.new("port"), "mirror_type": "gre", "directions": {"IN": serial},
                    "remote_ip": "198.51.100.99",
                }
            case _ if kind in RULE_VALUES:
                path, fields = f"qos/policies/{self.new('policy')}/{kind}s", RULE_VALUES[kind]
        return path, fields | ({} if kind in WITHOUT_PROJECT else {"project_id": self.project})

    def make(self, kind: str, **more: Json) -> tuple[str, Json]:
        """The collection's path, and a new resource."""
        path, fields = self.draft(kind)
        return path, self.operator.must("POST", path, {kind: fields | more}).content

    def new(self, kind: str, **more: Json) -> str:
        return self.make(kind, **more)[1]["id"]

    def existing(self, kind: str) -> tuple[str, Json]:
        """Like `make`, for a resource that no request will delete, so that one is enough."""
        if kind not in self.kept:
            self.kept[kind] = self.make(kind)
        return self.kept[kind]

    def any(self, kind: str) -> str:
        return self.existing(kind)[1]["id"]

    def forwarding_ends(self) -> tuple[str, Json]:
        if "ends" not in self.kept:
            router, subnet = self.new("router", external_gateway_info={"network_id": self.outside}), self.new("subnet")
            self.operator.must("PUT", f"routers/{router}/add_router_interface", {"subnet_id": subnet})
            port = self.make("port", fixed_ips=[{"subnet_id": subnet}])[1]
            self.kept["ends"] = f"floatingips/{self.new('floatingip')}/port_forwardings", port
        return self.kept["ends"]

    def attempt(self, method: str, route: str) -> Attempt:
        route = route.removeprefix("/v2.0").lstrip("/")
        if "/bindings" in route:
            return self.on_binding(method, route)
        collection = route.partition("/{id}")[0]
        kind = kind_of(collection.rpartition("/")[2])
        if kind.removeprefix("alias_") in KINDS and "agents" not in route:
            return self.on_collection(method, collection, kind, route.removeprefix(collection))
        agent = self.operator.must("GET", f"agents?host={'hv2' if method == 'DELETE' else 'hv1'}").content[0]["id"]
        names = {
            "routers/{id}": f"routers/{self.any('router')}", "networks/{id}": f"networks/{self.any('network')}",
            "availabilities/{id}": f"availabilities/{self.any('network')}", "{id}": agent, "{agent}": agent,
            "{router}": self.any("router"), "{network}": self.any("network"), "{project}": self.project,
            "{alias}": "router", "{type}": "dscp_marking",
        }
        path = route
        for name, value in names.items():
            path = path.replace(name, value)
        body: Json = {"router_id": self.any("router"), "network_id": self.any("network"), "ha_chassis_priority": 9}
        if route.startswith("quotas"):
            body = {"quota": {"port": -1}}
            self.operator.must("PUT", f"quotas/{self.project}", body)
        elif route == "agents/{id}":
            body = {"agent": {"description": "new"}}
        elif route.startswith("auto-allocated") and method == "GET":
            path += "?fields=dry-run"
        is_repeatable = method != "DELETE" or not route.startswith("quotas")
        return Attempt(path, body if method in ("POST", "PUT") else None, is_repeatable=is_repeatable)

    def on_binding(self, method: str, route: str) -> Attempt:
        port = self.new("port", **{"device_owner": "compute:nova", "binding:host_id": "hv1"})
        body = {"binding": {"host": "hv2"}}
        if "{host}" in route:
            self.operator.must("POST", f"ports/{port}/bindings", body)
        path = route.replace("{port}", port).replace("{host}", "hv2")
        return Attempt(path, body if method in ("POST", "PUT") else None, is_repeatable=method == "GET")

    def on_collection(self, method: str, collection: str, kind: str, rest: str) -> Attempt:
        own_kind = kind.removeprefix("alias_")
        if method == "POST" and not rest:
            path, fields = self.draft(kind)
            return Attempt(path, {kind: fields}, is_repeatable=False)
        is_deleted = method == "DELETE" and rest == "/{id}"
        home, resource = self.make(own_kind) if is_deleted or "_gateways" in rest else self.existing(own_kind)
        collection = home if "{parent}" in collection or own_kind == "network_segment_range" else collection
        if not rest:
            narrowed = "" if "{parent}" in collection or own_kind in WITHOUT_PROJECT else f"?id={resource['id']}"
            return Attempt(collection + narrowed, wanted=resource["id"])
        path, action = f"{collection}/{resource['id']}", rest.removeprefix("/{id}")
        if action.startswith("/tags"):
            self.operator.send("PUT", f"{path}/tags", {"tags": ["tag"]})
            body = {"tags": ["new"]} if action == "/tags" and method in ("POST", "PUT") else None
            return Attempt(path + action.replace("{tag}", "tag"), body, is_repeatable=method in ("GET", "PUT"))
        if not action:
            return Attempt(path, {kind: change_of(own_kind)} if method == "PUT" else None, is_repeatable=not is_deleted)
        return self.on_action(method, path, action[1:])

    def on_action(self, method: str, path: str, action: str) -> Attempt:
        """An action such as `add_router_interface`. What one removes is first added."""
        serial = next(self.serials)
        prefix = f"11.{serial // 256}.{serial % 256}.0/24"
        body: Json = None
        match action.split("/")[0].rpartition("_")[2]:
            case "interface":
                body = {"subnet_id": self.new("subnet")}
            case "extraroutes":
                body = {"router": {"routes": []}}
            case "gateways":
                body = {"router": {"external_gateways": [{"network_id": self.outside}]}}
            case "prefixes":
                body = {"prefixes": [prefix]}
            case "addresses":
                body = {"addresses": [prefix]}
            case "subnets":
                body = {"network_id": self.new("network")}
            case "subports" if method == "PUT":
                body = {"sub_ports": []}
            case "profiles":
                body = {"service_profile": {"id": self.new("service_profile")}}
            case "rule":
                body = {"firewall_rule_id": self.new("firewall_rule")}
        if action.startswith("remove_"):
            opposite = "insert_rule" if action == "remove_rule" else action.replace("remove", "add")
            self.operator.must("PUT", f"{path}/{opposite}", body)
        elif method == "DELETE":
            self.operator.must("POST", f"{path}/service_profiles", body)
            action, body = action.replace("{profile}", body["service_profile"]["id"]), None
        return Attempt(f"{path}/{action}", body, is_repeatable=action.endswith(("_subports", "_extraroutes", "_subnets")))


def kind_of(collection: str) -> str:
    return re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", collection)).replace("-", "_")


def change_of(kind: str) -> Json:
    """The attributes of an update that any owner could make."""
    special = {
        "floatingip": {"description": "new"}, "port_forwarding": {"description": "new"},
        "service_profile": {"description": "new"},
        "rbac_policy": {"target_tenant": "1" * 32}, **RULE_VALUES,
    }
    return special.get(kind, {"name": "new"})
