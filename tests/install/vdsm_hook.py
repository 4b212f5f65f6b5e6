#!/usr/bin/env python3
"""Passes standard input through the hooks of one of VDSM's hook points, to standard output.

    vdsm_hook.py POINT [NAME=VALUE]...

Where VDSM can be imported, its own runner does the work.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HOOKS = Path(__file__).parents[2] / "deploy/ovirt/hooks"


def through_vdsm(point: str, data: str, variables: dict[str, str]) -> str:
    hooks = importlib.import_module("vdsm.common.hooks")
    vars(hooks)["P_VDSM_HOOKS"] = str(HOOKS)
    print(f"VDSM runs {point}", file=sys.stderr)
    if point == "after_get_stats":
        return json.dumps(hooks.after_get_stats(json.loads(data)))
    # Only the points that are about one device take its custom properties.
    properties = [variables] if variables else []
    return str(getattr(hooks, point)(data, {}, *properties))


def directly(point: str, data: str, variables: dict[str, str]) -> str:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_text(data)
        name = "_hook_json" if point == "after_get_stats" else "_hook_domxml"
        environment = os.environ | variables | {name: file.name}
        subprocess.run([HOOKS / point / "10_nucleon"], env=environment, check=True)
        return Path(file.name).read_text()


def main() -> None:
    point, data = sys.argv[1], sys.stdin.read()
    variables = dict(argument.split("=", 1) for argument in sys.argv[2:])
    try:
        print(through_vdsm(point, data, variables))
    except ModuleNotFoundError:
        print(directly(point, data, variables))


if __name__ == "__main__":
    main()
