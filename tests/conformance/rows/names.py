"""Names for the values that each server chooses for itself: ids, MACs and some addresses.

The estate gives its resources the same names in both servers, so `<web0>` means the same port
in both, whatever its id.
"""

import re

from .estate import CALLERS, OWN_MACS, Item
from .northbound import Row, field, table_of
from .recording import Recording

UUID = r"[0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}"
SHORT_ID = r"(?<=_)[0-9a-f]{6}$"
# This matches more than MACs and IP addresses, which does no harm: only those have names.
MAC_OR_ADDRESS = r"(?<![\w.:])(?:\d+(?:\.\d+){3}|[0-9a-f]*(?::[0-9a-f]*){2,})"
RULE_FIELDS = (
    "direction ethertype protocol port_range_min port_range_max "
    "remote_ip_prefix remote_group_id remote_address_group_id"
).split()


class Names:
    def __init__(self, recording: Recording, metadata_addresses: list[str]) -> None:
        resources = recording["resources"]
        self.names = dict.fromkeys(metadata_addresses, "metadata service") | recording["hostnames"]
        for items in resources.values():
            self.names |= {item["id"]: item["name"] for item in items if has_name(item)}
        for group in resources["security_group"]:
            if group["name"] == "default":
                owner = "the caller" if group["project_id"] in CALLERS else group["project_id"][:4]
                self.names[group["id"]] = f"default of {owner}"
        for floating in resources["floatingip"]:
            self.names[floating["id"]] = floating["description"]
        # The names of a mirror's rows end in the start of its id.
        self.names |= {mirror["id"][:6]: mirror["name"] for mirror in resources["tap_mirror"]}
        for segment in resources["segment"]:
            self.name_after(segment, "network_id", "network_type", "physical_network")
        for rule in resources["security_group_rule"]:
            self.name_after(rule, "security_group_id", *RULE_FIELDS)
        prefixes = {subnet["id"]: subnet["cidr"] for subnet in resources["subnet"]}
        for port in resources["port"]:
            self.name_port(port, prefixes)
        for handle, row in recording["northbound"].items():
            if table_of(handle) == "DHCP_Options" and not field(row, "external_ids:port_id"):
                self.name_dhcp_server(row)

    def name_after(self, item: Item, *fields: str) -> None:
        """Names a resource after the values of some of its fields."""
        values = [str(item[field]) for field in fields if item[field] is not None]
        self.names[item["id"]] = " ".join(self.names.get(value, value) for value in values)

    def name_port(self, port: Item, prefixes: dict[str, str]) -> None:
        if port["device_owner"] == "network:distributed":
            switch = port["device_id"].removeprefix("ovnmeta-")
            self.names[port["id"]] = f"metadata on {self.names[switch]}"
            # Networks may overlap, so an address is named after its prefix and not its subnet.
            for fixed in port["fixed_ips"]:
                self.names[fixed["ip_address"]] = f"metadata port in {prefixes[fixed['subnet_id']]}"
        elif not port["name"]:
            # The port belongs to a router or a floating IP.
            subnets = sorted(self.names[fixed["subnet_id"]] for fixed in port["fixed_ips"])
            self.names[port["id"]] = f"{self.names[port['device_id']]} on {'+'.join(subnets)}"
        if not port["mac_address"].startswith(OWN_MACS):
            self.names[port["mac_address"]] = f"MAC of {self.names[port['id']]}"

    def name_dhcp_server(self, row: Row) -> None:
        """Names the MAC in a subnet's DHCP row. The API does not show it."""
        mac = field(row, "options:server_mac") or field(row, "options:server_id")
        self.names[mac] = self.apply("DHCP server of " + field(row, "external_ids:subnet_id"))

    def apply(self, text: str) -> str:
        """Puts `<name>` in place of each value in the text that has a name."""

        def name_of(found: re.Match[str]) -> str:
            # The names of port groups and address sets spell an id with underscores.
            name = self.names.get(found[0].replace("_", "-"))
            return f"<{name}>" if name else found[0]

        return re.sub(f"{UUID}|{MAC_OR_ADDRESS}|{SHORT_ID}", name_of, text)


def has_name(item: Item) -> bool:
    return "id" in item and bool(item.get("name"))
