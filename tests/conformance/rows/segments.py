"""The estate for `logical_switch_per_vlan_segment`.

With that option Neutron cannot connect a router to a VLAN network, nor add a flat segment to one, so
it cannot build the usual estate.
"""

from .estate import Builder, Item


def build(url: str, seed: int) -> dict[str, Item]:
    """Builds a routed network of two VLANs, and a tunnelled network behind a router."""
    builder = Builder(url, seed)
    ops, shop = builder.ops, builder.shop

    builder.network("racks", ops, "vlan", "physnet1", 1900)
    [first] = builder.api.every(f"segments?network_id={builder.id('racks')}")
    vlan: Item = {"network_type": "vlan", "physical_network": "physnet3", "segmentation_id": "100"}
    second = builder.make("segment", "rack2", ops, network_id=builder.id("racks"), **vlan)
    builder.subnet("racks/1", "10.31.0.0/24", segment_id=first["id"])
    builder.subnet("racks/2", "10.32.0.0/24", segment_id=second)
    for name in "rack0", "rack1":
        builder.guest(name, ops, "racks/1")

    external: Item = {"router:external": True}
    builder.network("public", ops, "flat", "physnet1", **external)
    builder.subnet("public/4", "203.0.113.0/24", enable_dhcp=False)
    builder.network("front", shop)
    builder.subnet("front/4", "10.1.0.0/24")
    gateway = {"network_id": builder.id("public"), "external_fixed_ips": builder.fixed("public/4")}
    builder.make("router", "edge", shop, external_gateway_info=gateway)
    builder.act("edge", "add_router_interface", subnet_id=builder.id("front/4"))
    builder.guest("web0", shop, "front/4")
    return builder.made
