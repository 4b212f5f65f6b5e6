"""The estate's firewalls and tap mirrors, for a server that has their plugins."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .estate import Builder


def are_served(builder: "Builder") -> bool:
    return "fwaas_v2" in {extension["alias"] for extension in builder.api.every("extensions")}


def interfaces(builder: "Builder", router: str, network: str) -> list[str]:
    ports = builder.api.every(f"ports?device_id={builder.id(router)}&network_id={builder.id(network)}")
    return [port["id"] for port in ports]


def build(builder: "Builder") -> None:
    def rule(name: str, action: str, project: str = builder.shop, **fields: Any) -> str:
        return builder.make("firewall_rule", name, project, action=action, **fields)

    telnet = rule("no-telnet", "reject", builder.ops, shared=True, protocol="tcp", destination_port="23")
    inbound = [
        telnet,
        rule("dormant", "deny", enabled=False),
        rule("no-syslog", "deny", protocol="udp", source_port="500:600", source_ip_address="10.9.0.0/16"),
        rule("pings", "allow", protocol="icmp", ip_version=6, destination_ip_address="2001:db8:1::9"),
        rule("signalling", "allow", protocol="sctp"),
    ]
    anything = [rule(f"any-v{family}", "allow", ip_version=family) for family in (4, 6)]
    policies = {
        "ingress_firewall_policy_id": builder.make(
            "firewall_policy", "inbound", builder.shop, firewall_rules=inbound + anything, audited=True
        ),
        "egress_firewall_policy_id": builder.make("firewall_policy", "outbound", builder.shop, firewall_rules=anything),
    }
    builder.make("firewall_group", "wall", builder.shop, ports=interfaces(builder, "edge", "back"), **policies)
    builder.make("firewall_group", "spare-wall", builder.lab)
    builder.act("outbound", "insert_rule", firewall_rule_id=telnet)

    for name, port, tunnel, directions in (
        ("capture", "web0", "gre", {"IN": 101, "OUT": 102}),
        ("span", "web1", "erspanv1", {"OUT": 7}),
    ):
        fields = {"port_id": builder.id(port), "mirror_type": tunnel, "directions": directions}
        builder.make("tap_mirror", name, builder.shop, remote_ip="198.51.100.99", **fields)
