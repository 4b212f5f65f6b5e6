"""Terraform, as OpenTofu: a stack with every networking resource of the provider that nucleon serves."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from switching.site import passed

from .cloud import CACHE, Service

TOOLS = CACHE / "terraform"
PACKAGES = ["opentofu=1.11.5", "terraform-provider-openstack=1.31.0"]
NOT_IMPORTABLE = ["openstack_networking_port_secgroup_associate_v2", "openstack_networking_trunk_v2"]


class Terraform(Service):
    def tofu(self, *arguments: str, phase: int = 1, status: int = 0) -> str:
        login = {"AUTH_URL": self.cloud.auth_url, "USERNAME": "admin", "PASSWORD": "admin-password", "PROJECT_NAME": "admin"}
        login |= {"USER_DOMAIN_NAME": "Default", "PROJECT_DOMAIN_NAME": "Default", "REGION_NAME": "RegionOne"}
        environment = os.environ | {f"OS_{name}": value for name, value in login.items()} | {
            "TF_CLI_CONFIG_FILE": str(self.folder / "tofurc"),
            "TF_CLI_ARGS": "-no-color",
            "TF_INPUT": "0",
            "TF_VAR_demo_project": self.project,
            "TF_VAR_phase": str(phase),
        }
        done = subprocess.run([TOOLS / "bin/tofu", *arguments], cwd=self.folder, env=environment, capture_output=True, text=True)
        assert done.returncode == status, f"tofu {arguments}:\n{done.stdout[-3000:]}{done.stderr}"
        return done.stdout

    def apply(self, phase: int) -> None:
        """Applies the stack, after which there must be nothing left to change."""
        self.tofu("apply", "-auto-approve", "-parallelism=20", phase=phase)
        self.tofu("plan", "-detailed-exitcode", "-parallelism=20", phase=phase)

    def resources(self) -> dict[str, Any]:
        state = json.loads(self.tofu("show", "-json")).get("values", {}).get("root_module", {})
        return {it["address"]: it for it in state.get("resources", []) if it["mode"] == "managed"}

    def under_neutron(self) -> None:
        if not (TOOLS / "bin/tofu").exists():
            subprocess.run(["micromamba", "create", "-qy", "-p", TOOLS, "-c", "conda-forge", *PACKAGES], check=True)
        self.project = self.cloud.add_member("stack").project
        shutil.copytree(Path(__file__).with_name("stack"), self.folder, dirs_exist_ok=True)
        mirror = f'provider_installation {{\n  filesystem_mirror {{ path = "{TOOLS}/plugins" }}\n}}\n'
        (self.folder / "tofurc").write_text(mirror)
        self.tofu("init")
        self.tofu("apply", "-auto-approve", "-parallelism=20")

    def under_nucleon(self) -> None:
        self.tofu("plan", "-detailed-exitcode", "-parallelism=20")
        passed("a stack that was applied to Neutron plans empty")
        self.tofu("destroy", "-auto-approve", "-parallelism=20")
        self.apply(1)
        self.apply(2)
        passed(f"it is destroyed, and its {len(self.resources())} resources are applied again, changed, and plan empty")
        self.import_again()
        self.tofu("destroy", "-auto-approve", "-parallelism=20", phase=2)
        left = [it for kind in ["networks", "ports", "routers"] for it in self.site.api.every(f"{kind}?project_id={self.project}")]
        assert not self.resources() and not left, left
        passed("it is destroyed, and leaves nothing")

    def import_again(self) -> None:
        """Forgets every resource that can be imported, and plans to import them all."""
        state, imports = self.folder / "terraform.tfstate", self.folder / "import.tf"
        before = state.read_text()
        known = {address: it["values"]["id"] for address, it in self.resources().items() if it["type"] not in NOT_IMPORTABLE}
        self.tofu("state", "rm", *known)
        imports.write_text("".join(f'import {{\n  to = {address}\n  id = "{id_}"\n}}\n' for address, id_ in known.items()))
        # The plan is not empty on Neutron either: the provider does not read some attributes back.
        plan = self.tofu("plan", "-parallelism=20", phase=2)
        assert f"Plan: {len(known)} to import" in plan, plan[-500:]
        imports.unlink()
        state.write_text(before)
        passed(f"{len(known)} of its resources can be imported")
