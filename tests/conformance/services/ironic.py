"""Ironic: a guest on the physical network stands in for a bare-metal node, and Ironic hears of its port."""

import os
import subprocess
import uuid
from unittest.mock import patch

from rows.estate import Item
from rows.recording import wait_until
from switching.site import passed

from .cloud import Service, install

CONFIG = """[DEFAULT]
auth_strategy = keystone
debug = true
rpc_transport = none
transport_url = fake:/
state_path = {folder}
enabled_hardware_types = fake-hardware
{interfaces}[api]
host_ip = 127.0.0.1
port = {port}
api_workers = 1
[database]
connection = sqlite:///{folder}/ironic.db
[dhcp]
dhcp_provider = none
[keystone_authtoken]
{login}"""
FAKED = ["boot", "deploy", "management", "power", "vendor"]
# Ironic gives a node these options when it is to boot through iPXE.
BOOT_OPTIONS = {
    "tag:!ipxe,67": "undionly.kpxe",
    "tag:ipxe,67": "http://192.0.2.10/boot.ipxe",
    "66": "192.0.2.10",
    "150": "192.0.2.10",
    "255": "192.0.2.10",
}
AS_FIRMWARE = "also request bootfile-name, tftp-server-name;"
# iPXE makes itself known by option 175.
AS_IPXE = f'{AS_FIRMWARE} option etherboot code 175 = text; send etherboot "ipxe";'


class Ironic(Service):
    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.cloud.base + 27}"

    def options(self) -> str:
        return f"[ironic]\nenable_notifications = true\n{self.cloud.user}system_scope = all\n"

    def options_of_nucleon(self) -> str:
        return "[ml2]\nmechanism_drivers = ovn,baremetal\n"

    def start(self) -> None:
        venv, config = install("ironic"), self.folder / "ironic.conf"
        interfaces = "".join(f"enabled_{name}_interfaces = fake\n" for name in FAKED) + "enabled_network_interfaces = noop\n"
        port, login = self.cloud.base + 27, self.cloud.login
        config.write_text(CONFIG.format(folder=self.folder, port=port, interfaces=interfaces, login=login))
        subprocess.run([venv / "bin/ironic-dbsync", "--config-file", config, "create_schema"], check=True, capture_output=True)
        self.cloud.serve(self.url, self.folder, venv / "bin/ironic", "--config-file", config)
        self.cloud.register("baremetal", self.url)

    def add_node(self, name: str) -> Item:
        options = [{"opt_name": name, "opt_value": value} for name, value in BOOT_OPTIONS.items()]
        fields = {"binding:vnic_type": "baremetal", "device_owner": "baremetal:none", "extra_dhcp_opts": options}
        port = self.site.create("port", self.cloud.admin.project, name=name, network_id=self.network["id"], **fields)
        self.site.lab.run("node", port["mac_address"], name)
        return port

    def boot(self, port: Item) -> None:
        for client, option in [(AS_FIRMWARE, "tag:!ipxe,67"), (AS_IPXE, "tag:ipxe,67")]:
            with patch.dict(os.environ, OVN_LAB_DHCLIENT=client, OVN_LAB_DHCP_WAIT="60"):
                lease = self.site.lab.run("dhcp", port["name"])
            assert port["fixed_ips"][0]["ip_address"] in lease and BOOT_OPTIONS[option] in lease, lease

    def await_event(self, name: str, port: Item) -> None:
        def has_heard() -> bool:
            lines = (self.folder / "ironic.log").read_text().splitlines()
            return any("Received external event" in line and name in line and port["id"] in line for line in lines)

        wait_until(f"Ironic has heard of {name}", has_heard)

    def under_neutron(self) -> None:
        self.start()
        # A chassis that has no BFD peer left takes itself to be cut off, so a failover needs a third.
        self.site.lab.run("chassis", "gw3", "--gateway")
        project, flat = self.cloud.admin.project, {"provider:network_type": "flat", "provider:physical_network": "physnet1"}
        self.network = self.site.create("network", project, **flat)
        self.site.create("subnet", project, network_id=self.network["id"], ip_version=4, cidr="10.42.0.0/24")
        self.adopted = self.add_node("adopted")
        self.boot(self.adopted)

    def under_nucleon(self) -> None:
        site, new = self.site, self.add_node("new")
        # Ironic binds a port to its node's UUID, and takes events for no other kind of host.
        assert site.update("port", new, **{"binding:host_id": str(uuid.uuid4())})["binding:vif_type"] == "other"
        self.await_event("network.bind_port", new)
        self.boot(self.adopted)
        self.boot(new)
        passed("an adopted node and a new one get their leases, and the boot files for firmware and for iPXE")

        chassis = site.lab.run("sbctl", "--bare", "--columns=chassis", "find", "Port_Binding", f"logical_port={new['id']}")
        host = site.lab.run("sbctl", "get", "Chassis", chassis.strip(), "hostname").strip()
        for process in [host, f"{host}.vswitchd"]:
            site.lab.run("stop", process, "--kill")
        self.boot(self.adopted)
        self.boot(new)
        passed(f"they get them again after their chassis, {host}, has died")

        site.update("port", new, **{"binding:host_id": ""})
        self.await_event("network.unbind_port", new)
        site.delete("port", self.adopted)
        self.await_event("network.delete_port", self.adopted)
        passed("Ironic hears that a port is bound, unbound and deleted")
