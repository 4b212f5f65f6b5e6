"""Adopts a cloud whose Neutron has the plugin ovn-bgp, and hands it back."""

import json

from rows.northbound import field, table_of
from rows.recording import wait_until

from .scenarios import adopt, hand_back
from .site import Site, passed

OPTIONS = """[bgp]
main_router_vrf_id = 51
chassis_router_vrf_id = 52
[DEFAULT]
service_plugins = ovn-router,qos,trunk,segments,port_forwarding,log,ovn-bgp
"""
PROJECT = "1" * 32


def bgp_rows(site: Site) -> dict[str, object]:
    """The rows for BGP, with all that OVN reads of them."""
    rows = site.lab.read_northbound()
    nameless = ("Logical_Router_Policy", "Logical_Router_Static_Route")
    return {
        handle: {column: value for column, value in row.items() if column not in ("external_ids", "status", "up")}
        for handle, row in rows.items()
        if field(row, "name").startswith("bgp-") or table_of(handle) in nameless
    }


def build(site: Site) -> None:
    physical = {"provider:network_type": "flat", "provider:physical_network": "physnet1", "router:external": True}
    outside, inside = site.create("network", PROJECT, **physical), site.create("network", PROJECT)
    site.create("subnet", PROJECT, network_id=outside["id"], cidr="203.0.113.0/24", ip_version=4)
    subnet = site.create("subnet", PROJECT, network_id=inside["id"], cidr="10.0.0.0/24", ip_version=4)
    router = site.create("router", PROJECT, external_gateway_info={"network_id": outside["id"]})
    site.act("router", router, "add_router_interface", subnet_id=subnet["id"])
    port = site.create("port", PROJECT, network_id=inside["id"])
    site.create("floatingip", PROJECT, floating_network_id=outside["id"], port_id=port["id"])
    site.update("subnet", subnet, leak_routes=True)


def with_bgp(site: Site, _seed: int) -> None:
    site.files[1].write_text(site.files[1].read_text().replace(site.plugins, OPTIONS))
    for [chassis] in site.southbound("Chassis_Private", "name"):
        site.lab.run("sbctl", "set", "Chassis_Private", chassis, "external_ids:neutron-bgp-bridges=br-a,br-b")
    site.start_neutron()
    wait_until("Neutron has its main router", lambda: "bgp-lr-main" in str(bgp_rows(site)))
    build(site)
    wait_until("Neutron answers ARP for the floating IP", lambda: "arp_proxy" in str(bgp_rows(site)))
    before = bgp_rows(site)
    adopt(site)
    after = bgp_rows(site)
    changed = {handle: (before.get(handle), after.get(handle)) for handle in before | after}
    changed = {handle: pair for handle, pair in changed.items() if pair[0] != pair[1]}
    assert not changed, json.dumps(changed, indent=1)
    passed(f"nucleon renders the same {len(after)} rows for BGP as Neutron")
    hand_back(site)
