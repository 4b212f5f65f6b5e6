"""Guaranteed bandwidth: hosts declare it, Placement counts it, and a real Nova schedules by it."""

from typing import Any

from rows.estate import Item
from rows.recording import wait_until
from switching.site import passed

from .cloud import Service

PLUGINS = "ovn-router,qos,trunk,segments,port_forwarding,log,network_segment_range,placement"
EGRESS = "NET_BW_EGR_KILOBIT_PER_SEC"


class Bandwidth(Service):
    def options(self) -> str:
        self.site.environment["NOVA_URL"] = f"http://127.0.0.1:{self.cloud.base + 10}/v2.1"
        return f"[DEFAULT]\nservice_plugins = {PLUGINS}\n[placement]\n{self.cloud.login}"

    def placement(self, path: str) -> Any:
        url = f"http://127.0.0.1:{self.cloud.base + 12}/resource_providers{path}"
        return self.cloud.admin.call("GET", url, version="placement 1.26")

    def nova(self, method: str, path: str, body: Item | None = None) -> Any:
        return self.cloud.admin.call(method, f"{self.site.environment['NOVA_URL']}/{path}", body, "compute 2.74")

    def provider(self, host: str) -> str | None:
        found = self.placement(f"?name={host}:OVN+Controller+agent:br-ex")["resource_providers"]
        return found[0]["uuid"] if found else None

    def declare(self, host: str, kbps: int) -> None:
        """Gives a host's bridge this much bandwidth, and waits until Placement knows."""
        options = f"resource_provider_hypervisors=br-ex:{host}"
        options += f",resource_provider_bandwidths=br-ex:{kbps}:{kbps}" if kbps else ""
        self.site.lab.run("exec", host, "ovs-vsctl", "set", "Open_vSwitch", ".", f'external_ids:ovn-cms-options="{options}"')

        def total() -> int:
            provider = self.provider(host)
            return self.placement(f"/{provider}/inventories")["inventories"].get(EGRESS, {}).get("total") if provider else 0

        wait_until(f"Placement has the bandwidth of {host}", lambda: total() == kbps)

    def boot(self, kbps: int) -> Item:
        """Returns a server that has a port with this guarantee, once Nova has placed or refused it."""
        site, project = self.site, self.cloud.admin.project
        policy = site.create("policy", project)["id"]
        site.api.call("POST", f"qos/policies/{policy}/minimum_bandwidth_rules", {"minimum_bandwidth_rule": {"min_kbps": kbps}})
        port = site.create("port", project, network_id=self.network["id"], qos_policy_id=policy)
        [image] = self.cloud.admin.call("GET", f"http://127.0.0.1:{self.cloud.base + 13}/v2/images")["images"]
        body = {"name": "guaranteed", "flavorRef": "tiny", "imageRef": image["id"], "networks": [{"port": port["id"]}]}
        path = f"servers/{self.nova('POST', 'servers', {'server': body})['server']['id']}"
        wait_until("Nova has decided", lambda: self.nova("GET", path)["server"]["status"] != "BUILD")
        return self.nova("GET", path)["server"]

    def host_of(self, kbps: int) -> str | None:
        server = self.boot(kbps)
        assert server["status"] == "ACTIVE" or "No valid host" in server["fault"]["message"], server
        return server["OS-EXT-SRV-ATTR:host"]

    def under_neutron(self) -> None:
        self.cloud.callback(self.site.peer, "nova.sh", "stop", self.folder)
        self.site.peer("nova.sh", "start", self.folder, self.cloud.base + 10, self.cloud.keystone, "hv1", "hv2")
        # Neutron has logged in before Placement was in the catalog.
        self.site.stop_neutron()
        self.site.start_neutron()
        self.network = self.cloud.provider_network(1702, "198.18.9.0/24")
        self.declare("hv1", 10_000)
        self.adopted = self.boot(6000)
        assert self.adopted["status"] == "ACTIVE", self.adopted
        self.traits = sorted(self.placement(f"/{self.provider('hv1')}/traits")["traits"])

    def under_nucleon(self) -> None:
        self.declare("hv2", 5000)
        for host in ["hv1", "hv2"]:
            assert sorted(self.placement(f"/{self.provider(host)}/traits")["traits"]) == self.traits
        passed("a host's bandwidth reaches Placement, with the traits that Neutron gave")
        assert self.host_of(20_000) is None and self.host_of(6000) is None
        passed("Nova refuses a server that asks for more than any host has, or has left after the switch")
        assert self.host_of(4500) == "hv2"
        passed("Nova places one that fits, on the only host that has room")

        self.nova("DELETE", f"servers/{self.adopted['id']}")
        wait_until("the claim is released", lambda: not self.placement(f"/{self.provider('hv1')}/usages")["usages"][EGRESS])
        self.declare("hv1", 0)
        passed("a device that is no longer declared leaves Placement")
