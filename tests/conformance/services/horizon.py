"""Horizon: its network panels load, and their forms create. `panels.py` does the clicking."""

import subprocess
from pathlib import Path

from switching.site import passed

from .cloud import Service, install


class Horizon(Service):
    def click(self, step: str) -> str:
        python, script = install("horizon") / "bin/python", Path(__file__).with_name("panels.py")
        done = subprocess.run([python, "-I", script, self.cloud.auth_url, step], cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout.strip()

    def under_neutron(self) -> None:
        self.cloud.add_member("clicker")
        self.click("before")

    def under_nucleon(self) -> None:
        passed(f"Horizon shows what it made under Neutron, and creates and deletes more, in {self.click('after')} pages")
