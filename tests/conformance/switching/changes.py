"""What users do to the estate while nucleon serves it: creates, updates and deletes of every kind."""

from rows import estate, plugins

from .site import Site

# The kinds whose every resource gets a new description.
DESCRIBED = "subnetpool network segment subnet address_group security_group policy router floatingip trunk log".split()


PLUGIN_KINDS = ["firewall_group", "firewall_policy", "firewall_rule", "tap_mirror"]


class Changer(estate.Builder):
    """Finds the estate's resources by their names, as the builder that made them did."""

    def __init__(self, site: Site, seed: int) -> None:
        super().__init__(site.url, seed)
        self.site = site
        self.macs = iter(range(1, 100))
        for kind in [*DESCRIBED, "port", "address_scope", *(PLUGIN_KINDS if plugins.are_served(self) else [])]:
            for item in self.api.every(estate.path_of(kind)):
                name = item["description" if kind == "floatingip" else "name"]
                self.made[name], self.paths[name] = item, f"{estate.path_of(kind)}/{item['id']}"
        self.ops, self.shop, self.lab = (self.made[name]["project_id"] for name in ("public", "front", "bench"))

    def add(self, path: str, kind: str, **fields: object) -> estate.Item:
        return self.api.call("POST", path, {kind: fields})[kind]

    def remove(self, *names: str) -> None:
        for name in names:
            self.api.call("DELETE", self.paths[name])

    def create(self) -> None:
        new = self.uuid().hex
        scope = self.make("address_scope", "new-scope", new, ip_version=4)
        pool = self.make("subnetpool", "new-pool", new, prefixes=["10.128.0.0/16"], address_scope_id=scope)
        policy = self.make("policy", "new-policy", new, is_default=True)
        for kind, fields in ("bandwidth_limit", {"max_kbps": 5000}), ("dscp_marking", {"dscp_mark": 8}):
            self.add(f"{self.paths['new-policy']}/{kind}_rules", f"{kind}_rule", **fields)
        self.network("new", new, dns_domain="new.example.test.")
        route = {"destination": "10.130.0.0/16", "nexthop": "10.128.1.9"}
        self.subnet("new/4", "10.128.1.0/24", subnetpool_id=pool, dns_nameservers=["192.0.2.55"], host_routes=[route])
        self.subnet("new/6", "2001:db8:128::/64", "dhcpv6-stateful")
        self.network("new-vlan", new, "vlan", "physnet1", 1500, mtu=1400)
        self.subnet("new-vlan/4", "10.129.0.0/24")
        self.make(
            "segment", "rack3", self.ops, network_id=self.id("racks"), network_type="flat", physical_network="physnet4"
        )
        addresses = self.make("address_group", "new-addresses", new, addresses=["192.0.2.0/28"])
        group = self.make("security_group", "new-group", new)
        self.rule("new-group", protocol="tcp", ports=(22, 22), remote_address_group_id=addresses)
        self.rule("new-group", protocol="icmp", remote_group_id=group)
        self.make("log", "new-log", new, resource_type="security_group", resource_id=group, event="ACCEPT")
        self.add("default-security-group-rules", "default_security_group_rule", direction="ingress", protocol="icmp")
        self.make("router", "new-router", new, external_gateway_info={"network_id": self.id("public")})
        for subnet in "new/4", "new/6":
            self.act("new-router", "add_router_interface", subnet_id=self.id(subnet))
        self.change("router", "new-router", routes=[route])
        options = [{"opt_name": "mtu", "opt_value": "1300"}]
        self.guest(
            "new0", new, "new/4", "new/6", security_groups=["new-group"], dns_name="new0", extra_dhcp_opts=options
        )
        self.guest("new1", new, "new/4", allowed_address_pairs=[{"ip_address": "10.130.0.0/16"}])
        self.port("new-subport", new, "new-vlan/4")
        subport = {"port_id": self.id("new-subport"), "segmentation_type": "vlan", "segmentation_id": 7}
        self.make("trunk", "new-trunk", new, port_id=self.id("new1"), sub_ports=[subport])
        public = {"floating_network_id": self.id("public")}
        self.make("floatingip", "to-new0", new, port_id=self.id("new0"), qos_policy_id=policy, **public)
        self.make("floatingip", "new-doors", new, **public)
        inside = {"protocol": "tcp", "internal_port_id": self.id("new1"), "internal_ip_address": self.address("new1")}
        for ports in (
            {"external_port": 22, "internal_port": 22},
            dict.fromkeys(["external_port_range", "internal_port_range"], "70:72"),
        ):
            self.add(f"{self.paths['new-doors']}/port_forwardings", "port_forwarding", **inside, **ports)
        self.share("network", "new", self.shop)
        self.api.call("PUT", f"quotas/{new}", {"quota": {"port": 77}})
        self.make(
            "network_segment_range", "new-range", new, network_type="geneve", minimum=70000, maximum=70009, shared=False
        )
        self.add("flavors", "flavor", name="new-flavor", service_type="L3_ROUTER_NAT")

    def update(self) -> None:
        for kind in DESCRIBED:
            for item in self.api.every(estate.path_of(kind)):
                if item.get("name") != "default":
                    self.site.update(kind, item, description=f"{item['description'] or ''} (changed)")
        self.site.update("address_scope", self.made["own-scope"], name="renamed-scope")
        self.change("subnetpool", "own-pool", prefixes=["10.96.0.0/19"])
        self.change("network", "twin", mtu=1300, qos_policy_id=self.id("marked"))
        self.change(
            "subnet",
            "twin/4",
            dns_nameservers=["192.0.2.56"],
            allocation_pools=[{"start": "10.1.0.2", "end": "10.1.0.220"}],
        )
        self.act("offices", "add_addresses", addresses=["192.0.2.16/28"])
        self.act("offices", "remove_addresses", addresses=["198.18.0.7/32"])
        rule = self.made["marked"]["rules"][0]["id"]
        self.api.call(
            "PUT", f"{self.paths['marked']}/dscp_marking_rules/{rule}", {"dscp_marking_rule": {"dscp_mark": 12}}
        )
        self.change("router", "idle", admin_state_up=True, external_gateway_info={"network_id": self.id("public")})
        self.change("router", "routed", external_gateway_info={})
        moved = [{"subnet_id": self.id("back/more"), "ip_address": "10.2.1.50"}]
        self.change("port", "db2", fixed_ips=moved, security_groups=[self.id("web")], dns_name="moved")
        self.change(
            "port", "db3", **{"binding:host_id": "hv2" if self.made["db3"]["binding:host_id"] == "hv1" else "hv1"}
        )
        self.change("port", "paused", admin_state_up=True)
        # A migration is under way.
        target = "hv2" if self.made["web5"]["binding:host_id"] == "hv1" else "hv1"
        self.add(f"{self.paths['web5']}/bindings", "binding", host=target)
        self.change("floatingip", "unused", port_id=self.id("premium"))
        self.change("floatingip", "to-web3", port_id=None)
        self.api.call("PUT", f"{self.paths['front']}/tags", {"tags": ["blue", "changed"]})
        self.api.call("PUT", f"quotas/{self.shop}", {"quota": {"router": 9}})
        [shell] = self.api.every(f"{self.paths['doors']}/port_forwardings?external_port=2222")
        self.api.call(
            "PUT", f"{self.paths['doors']}/port_forwardings/{shell['id']}", {"port_forwarding": {"external_port": 2223}}
        )
        [sharing] = self.api.every(f"rbac-policies?object_id={self.id('offices')}")
        self.site.update("rbac_policy", sharing, target_tenant="*")

    def delete(self) -> None:
        [names] = self.api.every(f"{self.paths['doors']}/port_forwardings?protocol=udp")
        self.api.call("DELETE", f"{self.paths['doors']}/port_forwardings/{names['id']}")
        self.act("tagged", "remove_subports", sub_ports=[{"port_id": self.id("sub-twin/4")}])
        self.act("lab-edge", "remove_router_interface", subnet_id=self.id("rig/4"))
        self.site.delete("security_group_rule", self.made["db"]["security_group_rules"][0])
        self.site.delete("rbac_policy", self.api.every(f"rbac-policies?object_id={self.id('own-pool')}")[0])
        self.api.call("DELETE", f"{self.paths['gold']}/dscp_marking_rules/{self.rule_of('gold', 'dscp_marking')}")
        self.api.call("DELETE", f"quotas/{self.lab}")
        self.remove(
            "to-bench1", "empty", "empty-carrier", "netboot", "rig0", "rig", "assured", "dual", "watch", "nobody"
        )
        self.remove("bench0", "bench2", "fast", "racks/2", "rack2", "disk0", "storage")
        self.act("routed", "remove_router_interface", subnet_id=self.id("campus/6"))
        self.remove("campus/6", "pool6", "scope6")

    def change_plugins(self) -> None:
        fields = {"action": "deny", "protocol": "tcp", "source_port": "5:9", "destination_ip_address": "10.3.0.0/16"}
        rule = self.make("firewall_rule", "new-rule", self.lab, **fields)
        policy = self.make("firewall_policy", "new-rules", self.lab, firewall_rules=[self.id("no-telnet"), rule])
        ports = plugins.interfaces(self, "inner", "twin")
        self.change("firewall_group", "spare-wall", ports=ports, egress_firewall_policy_id=policy)
        self.act("inbound", "remove_rule", firewall_rule_id=self.id("no-syslog"))
        self.change("firewall_rule", "pings", action="reject")
        self.make("firewall_group", "new-wall", self.ops, shared=True)
        mirror = {"port_id": self.id("web1"), "mirror_type": "gre", "directions": {"IN": 9}}
        self.make("tap_mirror", "new-capture", self.shop, remote_ip="198.51.100.98", **mirror)
        self.remove("no-syslog", "span")

    def rule_of(self, policy: str, kind: str) -> str:
        return next(rule["id"] for rule in self.made[policy]["rules"] if rule["type"] == kind)


def change_every_kind(site: Site, seed: int) -> None:
    changer = Changer(site, seed)
    changer.create()
    changer.update()
    changer.delete()
    if plugins.are_served(changer):
        changer.change_plugins()
