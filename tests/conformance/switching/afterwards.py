"""Shows that the server which has taken a cloud over can update all of it, and delete all of it."""

from collections.abc import Callable
from typing import Any

from rows import estate
from rows.northbound import Row, field, table_of
from rows.recording import wait_until

from .changes import PLUGIN_KINDS
from .site import Site

# A cloud with no resources has these rows in OVN, and rows in these tables of Neutron's.
EMPTY_OVN = ("NB_Global", "neutron_pg_drop", "acl_log_meter")
EMPTY_TABLES = {
    "alembic_version",
    "alembic_version_fwaas",
    "alembic_version_taas",
    "ml2_geneve_allocations",
    "ml2_vlan_allocations",
    "network_segment_ranges",
    "ovn_hash_ring",
    "ovn_revision_numbers",
    "quotausages",
    "securitygroupdefaultrules",
    "standardattributes",
}


def update_everything(site: Site) -> int:
    """Updates each resource that has rows, and waits until OVN has each update. Returns their number."""
    every = site.api.every
    # Each is a table, a field of one of its rows, and text that must appear in that field.
    expected: list[tuple[str, str, str]] = []
    for kind, table in ("network", "Logical_Switch"), ("router", "Logical_Router"), ("port", "Logical_Switch_Port"):
        for item in every(estate.path_of(kind)):
            # Neutron 24 cannot write to the switch of any network that has several segments.
            if site.release == 24 and "segments" in item:
                continue
            if item.get("device_owner") != "network:floatingip":
                site.update(kind, item, name=f"next {item['id']}")
                expected.append((table, f"external_ids:neutron:{kind}_name", f"next {item['id']}"))
    for number, subnet in enumerate(every("subnets?enable_dhcp=true"), 100):
        if subnet["ipv6_address_mode"] != "slaac":
            server = f"192.0.2.{number}" if subnet["ip_version"] == 4 else f"2001:db8:53::{number}"
            site.update("subnet", subnet, dns_nameservers=[server])
            expected.append(("DHCP_Options", "options:dns_server", server))
    for group in every("security-groups"):
        fields = {"security_group_id": group["id"], "direction": "ingress", "protocol": "115"}
        rule = site.create("security_group_rule", group["project_id"], **fields)
        expected.append(("ACL", "external_ids:neutron:security_group_rule_id", rule["id"]))
    for number, group in enumerate(every("address-groups")):
        site.act("address_group", group, "add_addresses", addresses=[f"198.19.{number}.0/24"])
        expected.append(("Address_Set", "addresses", f"198.19.{number}.0/24"))
    for number, policy in enumerate(every("qos/policies")):
        for rule in policy["rules"]:
            if rule["type"] == "bandwidth_limit" and rule["direction"] == "egress":
                path = f"qos/policies/{policy['id']}/bandwidth_limit_rules/{rule['id']}"
                site.api.call("PUT", path, {"bandwidth_limit_rule": {"max_kbps": 777000 + number}})
                expected.append(("QoS", "bandwidth:rate", str(777000 + number)))
    for number, floating in enumerate(every("floatingips"), 6000):
        path = f"floatingips/{floating['id']}/port_forwardings"
        if floating["port_id"]:
            revision = site.update("floatingip", floating, description="next")["revision_number"]
            expected.append(("NAT", "fip", f"{floating['id']} {revision}"))
        for forwarding in every(path):
            if forwarding.get("external_port"):
                site.api.call("PUT", f"{path}/{forwarding['id']}", {"port_forwarding": {"internal_port": number}})
                expected.append(("Load_Balancer", "vips", f"{forwarding['internal_ip_address']}:{number}"))

    for number, rule in enumerate(every("fwaas/firewall_rules?protocol=tcp") if site.plugins else [], 7000):
        site.update("firewall_rule", rule, destination_port=number)
        expected.append(("ACL", "match", f"tcp.dst == {number}"))

    def value(row: Row, path: str) -> str:
        if path == "fip":
            return " ".join(field(row, f"external_ids:neutron:{key}") for key in ("fip_id", "revision_number"))
        return str(row[path]) if path == "vips" else field(row, path)

    def missing() -> list[tuple[str, str, str]]:
        rows = site.lab.read_northbound().items()
        return [
            (table, path, text)
            for table, path, text in expected
            if not any(table_of(handle) == table and text in value(row, path) for handle, row in rows)
        ]

    await_none("updates have not reached OVN", missing)
    return len(expected)


def delete_everything(site: Site) -> None:
    every = site.api.every
    for mirror in every("taas/tap_mirrors") if site.plugins else []:
        site.delete("tap_mirror", mirror)
    # Neutron removes a mirror's rows later, and only while its port is there.
    await_none("mirrors are left", lambda: [it for it in site.lab.read_northbound() if table_of(it) == "Mirror"])
    for floating in every("floatingips"):
        path = f"floatingips/{floating['id']}/port_forwardings"
        for forwarding in every(path):
            site.api.call("DELETE", f"{path}/{forwarding['id']}")
        site.delete("floatingip", floating)
    for router in every("routers"):
        site.update("router", router, routes=[])
        for port in every(f"ports?device_id={router['id']}&device_owner=network:router_interface"):
            site.act("router", router, "remove_router_interface", port_id=port["id"])
        site.delete("router", router)
    kinds = "trunk log port network subnetpool address_scope security_group address_group policy flavor".split()
    for kind in [*kinds, "network_segment_range"]:
        for item in every(estate.path_of(kind)):
            if item.get("device_owner") != "network:distributed" and not item.get("default"):
                site.delete(kind, item)
    if site.plugins:
        # Each list gives the caller a default group again, so all are made before any delete.
        found = [(kind, every(estate.path_of(kind))) for kind in PLUGIN_KINDS]
        for kind, items in found:
            # A default group takes its policies along.
            for item in (it for it in items if it["name"] not in ("default ingress", "default egress")):
                site.delete(kind, item)
    for quota in every("quotas"):
        site.api.call("DELETE", f"quotas/{quota['project_id']}")
    # Some of the calls above give the caller a default group again.
    for group in every("security-groups"):
        site.delete("security_group", group)


def assert_ovn_is_empty(site: Site) -> None:
    def left() -> list[tuple[str, Row]]:
        rows = site.lab.read_northbound()
        usual = {handle for handle, row in rows.items() if {table_of(handle), field(row, "name")} & set(EMPTY_OVN)}
        parts = {part for handle in usual for column in ("acls", "bands") for part in rows[handle].get(column, [])}
        return [(handle, row) for handle, row in rows.items() if handle not in usual | parts]

    await_none("rows are left in OVN", left)


def assert_tables_are_empty(site: Site) -> None:
    tables = {name for [name] in site.sql("SHOW TABLES") if not name.startswith("nucleon_")} - EMPTY_TABLES
    queries = [f"SELECT '{table}', COUNT(*) FROM `{table}`" for table in tables]
    queries += [
        f"SELECT '{kind} ids', COUNT(*) FROM ml2_{kind}_allocations WHERE allocated" for kind in ("geneve", "vlan")
    ]
    queries += [
        # Neutron keeps the revisions of some deleted resources, for its maintenance worker to sweep up.
        "SELECT 'revisions', COUNT(standard_attr_id) FROM ovn_revision_numbers",
        "SELECT resource_type, COUNT(*) FROM standardattributes GROUP BY resource_type"
        " HAVING resource_type NOT IN ('network_segment_ranges', 'securitygroupdefaultrules')",
    ]
    left = [row for row in site.sql(";".join(queries)) if row[1] != "0"]
    assert not left, f"rows are left in Neutron's tables: {left}"


def await_none(problem: str, find: Callable[[], list[Any]]) -> None:
    try:
        wait_until(problem, lambda: not find())
    except TimeoutError:
        raise AssertionError(f"{problem}: {find()}") from None
