"""Runs a verb of deploy/ovirt/ovn_config.py as vdsm-tool would, with its files under a folder.

vdsm_tool.py FOLDER VERB [ARGUMENT...]
"""

import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

NETWORKS = {
    "both": {"addr": "192.0.2.7", "ipv6addrs": ["2001:db8::7/64"]},
    "six": {"addr": "", "ipv6addrs": ["2001:db8::8/64"]},
}
VERBS: dict[str, Callable[..., None]] = {}


class UsageError(Exception):
    pass


def expose(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return lambda function: VERBS.setdefault(name, function)


def main() -> None:
    modules: Any = sys.modules
    modules["vdsm.tool"] = SimpleNamespace(expose=expose, UsageError=UsageError, ExtraArgsError=UsageError)
    modules["vdsm.network.api"] = SimpleNamespace(network_caps=lambda: {"networks": NETWORKS})
    sys.path.insert(0, str(Path(__file__).parents[2] / "deploy/ovirt"))
    sys.dont_write_bytecode = True
    import ovn_config

    ovn_config.SYSTEM_ID = Path(sys.argv[1], "system-id.conf")
    ovn_config.CONTROLLER_OPTIONS = Path(sys.argv[1], "ovn-controller")
    try:
        VERBS[sys.argv[2]](*sys.argv[2:])
    except UsageError as error:
        sys.exit(str(error))


main()
