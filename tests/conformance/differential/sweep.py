"""Leaves a server as it was found."""
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from web import Client, Json

# Each comes before those that it uses. What is not here goes with its parent.
OWNED = [
    "log/logs", "trunks", "floatingips", "routers", "ports", "networks", "subnetpools",
    "address-scopes", "security-groups", "address-groups", "qos/policies", "fwaas/firewall_groups",
    "fwaas/firewall_policies", "fwaas/firewall_rules",
]
GLOBAL = ["default-security-group-rules", "security-groups-default-statefulness"]
INTERFACE_OWNERS = ("network:router_interface", "network:ha_router_replicated_interface")


@contextmanager
def swept(admin: Client, projects: set[str]) -> Iterator[None]:
    before = {each["id"] for path in GLOBAL for each in listing(admin, path)}
    try:
        yield
    finally:
        for path in GLOBAL:
            for each in listing(admin, path):
                if each["id"] not in before:
                    delete(admin, f"{path}/{each['id']}")
        for path in OWNED:
            for each in listing(admin, path):
                if each["project_id"] in projects:
                    remove(admin, path, each)
        # A range can go only after the networks that have its ids.
        for each in listing(admin, "network-segment-ranges?default=false"):
            delete(admin, f"network-segment-ranges/{each['id']}")
        for project in projects:
            admin.send("DELETE", f"quotas/{project}")


def remove(admin: Client, collection: str, resource: Json) -> None:
    path = f"{collection}/{resource['id']}"
    if collection == "floatingips":
        for forwarding in listing(admin, f"{path}/port_forwardings"):
            delete(admin, f"{path}/port_forwardings/{forwarding['id']}")
    if collection == "routers":
        if resource["routes"]:
            admin.send("PUT", path, {"router": {"routes": []}})
        for port in listing(admin, f"ports?device_id={resource['id']}"):
            if port["device_owner"].startswith(INTERFACE_OWNERS):
                admin.send("PUT", f"{path}/remove_router_interface", {"port_id": port["id"]})
    # A metadata port goes with its network.
    if resource.get("device_owner") != "network:distributed":
        delete(admin, path)


def listing(admin: Client, path: str) -> list[Json]:
    reply = admin.send("GET", path)
    return reply.content if reply.ok else []


def delete(admin: Client, path: str) -> None:
    reply = admin.send("DELETE", path)
    if not reply.ok and reply.status != 404:
        print(f"Left behind: {admin.url}/{path}: {reply.outcome}", file=sys.stderr)
