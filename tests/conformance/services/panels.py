"""Goes through Horizon's network panels with Django's test client, in Horizon's own environment.

    panels.py AUTH_URL before|after

`before` makes one network. `after` expects it, and uses every panel. It prints the number of pages.
"""

import json
import logging
import os
import sys
import types
from typing import Any

AUTH_URL, STEP = sys.argv[1:]
SUBNET = {"with_subnet": "on", "admin_state": "on", "address_source": "manual", "ip_version": 4, "ipv6_modes": "none/none"}
# The errors and warnings that Horizon has shown since the last page was checked.
problems: list[str] = []


def set_up() -> None:
    local = types.ModuleType("local.local_settings")
    vars(local).update(
        OPENSTACK_KEYSTONE_URL=AUTH_URL,
        SECRET_KEY="test",
        ALLOWED_HOSTS=["*"],
        LOCAL_PATH=os.getcwd(),
        STATIC_ROOT=f"{os.getcwd()}/static",
        COMPRESS_ENABLED=False,
        COMPRESS_OFFLINE=False,
        LOGGING={"version": 1, "disable_existing_loggers": False},
        CACHES={"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}},
    )
    sys.modules["local"] = sys.modules[local.__name__] = local
    os.environ["DJANGO_SETTINGS_MODULE"] = "openstack_dashboard.settings"
    import django
    from django.conf import settings

    settings.COMPRESS_PRECOMPILERS = ()
    django.setup()
    from django.contrib import messages
    from django.contrib.messages.storage.base import BaseStorage
    from django.test.utils import setup_test_environment
    from openstack_dashboard import api
    from openstack_dashboard.api.rest import utils

    def note(_: object, level: int, text: object, *__: Any, **___: Any) -> None:
        problems.extend([str(text)] if level >= messages.WARNING else [])

    BaseStorage.add = note
    # The site need not have a Nova, and the test client wants to set `json` on each reply.
    api.nova.server_list = lambda *_, **__: ([], False)
    utils._RestResponse.json = None
    setup_test_environment()
    logging.disable(logging.CRITICAL)


class User:
    pages = 0

    def __init__(self, name: str) -> None:
        import openstack
        from django.test import Client

        self.web, login = Client(), {"username": name, "password": f"{name}-password"}
        self.submit("/auth/login/", **login, region="default")
        domains = {"user_domain_id": "default", "project_domain_id": "default"}
        self.api = openstack.connect(auth_url=AUTH_URL, project_name=name, **domains, **login).network

    def load(self, path: str, *expected: str, **headers: str) -> str:
        reply, User.pages = self.web.get(path, **headers), User.pages + 1
        text = reply.content.decode()
        missing = [word for word in expected if word not in text]
        assert reply.status_code == 200 and not missing and not problems, (path, reply.status_code, missing, problems)
        return text

    def submit(self, path: str, **form: Any) -> None:
        """A form that is accepted leads to another page."""
        reply, User.pages = self.web.post(path, form), User.pages + 1
        errors = [it["form"].errors for it in reply.context or () if "form" in it]
        assert reply.status_code == 302 and not problems, (path, reply.status_code, errors, problems)


def use_every_panel(admin: User, member: User) -> None:
    member.load("/project/networks/", "h-before", "10.29.0.0/24")
    vlan = {"network_type": "vlan", "physical_network": "physnet1", "segmentation_id": 1600, "external": "on"}
    public = {"name": "h-public", "tenant_id": admin.api.get_project_id(), "cidr": "198.19.0.0/24"}
    admin.submit("/admin/networks/create/", **SUBNET, **vlan, **public)
    member.submit("/project/networks/create", **SUBNET, net_name="h-net", cidr="10.30.0.0/24", enable_dhcp="on")
    outside, network = admin.api.find_network("h-public").id, member.api.find_network("h-net")
    [subnet], net = network.subnet_ids, network.id

    member.submit("/project/routers/create/", name="h-router", admin_state_up="on", external_network=outside)
    router = member.api.find_router("h-router").id
    member.submit(f"/project/routers/{router}/addinterface", subnet_id=subnet, router_id=router, router_name="h-router")
    member.submit("/project/security_groups/create/", name="h-group", description="")
    group = member.api.find_security_group("h-group").id
    rule = {"id": group, "direction": "ingress", "remote": "cidr", "cidr": "0.0.0.0/0", "port_or_range": "port"}
    member.submit(f"/project/security_groups/{group}/add_rule/", **rule, rule_menu="tcp", port=22)
    groups = {"default_create_security_groups_role": "member", "create_security_groups_role_member": [group]}
    port_form = {"name": "h-port", "admin_state": "on", "port_security_enabled": "on", "binding__vnic_type": "normal"}
    member.submit(f"/project/networks/{net}/ports/create", **port_form, **groups)
    port = member.api.find_port("h-port")
    address = port.fixed_ips[0]["ip_address"]
    member.submit("/project/floating_ips/allocate/", pool=outside)
    [floating] = member.api.ips(floating_network_id=outside)
    member.submit("/project/floating_ips/associate/", ip_id=floating.id, port_id=f"{port.id}_{address}")

    for user, top in [(member, "/project"), (admin, "/admin")]:
        user.load(f"{top}/networks/", "h-net", "10.30.0.0/24")
        user.load(f"{top}/networks/subnets/{subnet}/detail", "10.30.0.254")
        user.load(f"{top}/networks/ports/{port.id}/detail", port.mac_address)
        user.load(f"{top}/routers/", "h-router", "h-public")
        user.load(f"{top}/routers/{router}/?tab=router_details__interfaces", "10.30.0.1")
        user.load(f"{top}/floating_ips/", floating.floating_ip_address, address)
        for path in ["neutron/trunks/", "neutron/qos_policies/", "network/floatingippools/"]:
            user.load(f"/api/{path}", "items", HTTP_X_REQUESTED_WITH="XMLHttpRequest")
    member.load(f"/project/networks/{net}/detail?tab=network_tabs__ports_tab", "h-port")
    member.load(f"/project/security_groups/{group}/", "SSH")
    topology = json.loads(member.load("/project/network_topology/json"))
    assert "h-router" in [it["name"] for it in topology["routers"]], topology
    admin.load("/admin/rbac_policies/", "h-public")
    admin.load("/admin/info/?tab=system_info__network_agents", "gw1")

    member.submit("/project/floating_ips/", action="floating_ips__release", object_ids=[floating.id])
    member.submit("/project/routers/", action="routers__delete", object_ids=[router])
    member.submit(f"/project/networks/{net}/detail?tab=network_tabs__ports_tab", action="ports__delete", object_ids=[port.id])
    member.submit("/project/networks/", action=f"networks__delete__{net}")
    assert not member.api.find_network("h-net")


if __name__ == "__main__":
    set_up()
    if STEP == "before":
        User("clicker").submit("/project/networks/create", **SUBNET, net_name="h-before", cidr="10.29.0.0/24")
    else:
        use_every_panel(User("admin"), User("clicker"))
        print(User.pages)
