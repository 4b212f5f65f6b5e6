"""Gives random policy files and callers to nucleon and to Neutron's own policy engine.

It runs in Neutron's virtual environment. Each file has new rules, which refer to one another and to
the defaults, and replaces some of the defaults. Some cases ask about the defaults themselves.
"""
import argparse
import json
import logging
import subprocess
import sys
from pathlib import Path
from random import Random

import yaml  # type: ignore[import-untyped]
from neutron import policy as engine
from neutron.conf import policies
from neutron_lib import context
from neutron_lib.api import attributes
from neutron_lib.api.definitions import address_scope, external_net, network_mtu_writable, qos
from neutron_lib.policy import _engine as privilege_engine
from oslo_config import cfg

from . import generator
from .generator import Json

FILES, CASES_OF_FILE, NEW_RULES_OF_FILE = 20, 500, 250

# Neutron's rules about what nucleon does not serve, or does not check. Nor does Neutron check the last four.
ABSENT = """metering local_ip ndp_proxy conntrack evpn pvlan hints distributed
    data_plane_status segments_tags target_project create_agent get_flavor_service_profile
    create_floatingip:router_id update_floatingip:router_id create_subnet:service_types update_subnet:service_types""".split()
# The defaults that differ on purpose. docs/policy.md has the reasons.
DIFFERENT = """create_port create_default_security_group get_security_group_rule get_network:tags get_subnet:tags
    get_port:tags create_port:tags update_port:tags delete_port:tags""".split()


def load_attributes() -> None:
    """Tells Neutron's field checks the types of attributes, as loading its extensions would."""
    from neutron.extensions import securitygroup
    from neutron_lib.api import converters
    from neutron_lib.api.definitions import subnet_external_network

    for extension in (address_scope, external_net, network_mtu_writable, qos, subnet_external_network, securitygroup):
        for collection, fields in extension.RESOURCE_ATTRIBUTE_MAP.items():
            attributes.RESOURCES.setdefault(collection, {}).update(fields)
    # For these, Neutron's extensions add the converter as they load.
    flag = {"convert_to": converters.convert_to_boolean}
    attributes.RESOURCES["security_groups"]["shared"] = flag
    attributes.RESOURCES["address_groups"] = {"shared": flag}
    attributes.RESOURCES["security_group_rules"]["belongs_to_default_sg"] = flag


def random_file(rng: Random, defaults: list[str]) -> dict[str, Json]:
    """A new rule refers only to defaults and to a few of the first new rules, so there is no circle."""
    rules = {name: generator.expression(rng, None) for name in generator.PRIVILEGES if rng.random() < 0.3}
    rules |= {name: generator.expression(rng, None) for name in ("default", "admin_only") if rng.random() < 0.2}
    helpers = ["owner", "admin_or_owner", "network_owner", "shared", "admin_only", "regular_user"]
    calls = [name for name in defaults if name.startswith(("get_", "create_", "update_", "delete_"))]
    rules |= {name: generator.rule(rng, helpers) for name in rng.sample(calls, 30)}
    for name in rng.sample(["get_routers_tags", "update_networks_tags", "delete_policies_tags"], 2):
        rules[name] = generator.expression(rng, helpers)
    for index in range(NEW_RULES_OF_FILE):
        earlier = [f"new{each}" for each in range(min(index, 6))]
        rules[f"new{index}"] = generator.rule(rng, earlier + helpers + rng.sample(defaults, 4))
    return rules


def ask_neutron(conf: Path, cases: list[Json]) -> list[bool]:
    cfg.CONF(["--config-file", str(conf)], project="neutron")
    privilege_engine._ROLE_ENFORCER = None
    engine.refresh()

    def allows(case: Json) -> bool:
        credentials = case["credentials"] | {"is_admin_project": case["credentials"]["is_admin_project"] == "True"}
        caller = context.Context(roles=case["roles"], service_roles=case["service_roles"], **credentials)
        # With a collection that has no attributes, Neutron asks the named rule and no other.
        return bool(engine.check(caller, case["rule"], case["target"], pluralized="nothing"))

    return [allows(case) for case in cases]


def ask_nucleon(binary: str, conf: Path, cases: list[Json]) -> list[bool]:
    file = conf.with_name("cases.jsonl")
    file.write_text("".join(json.dumps(case) + "\n" for case in cases))
    command = [binary, "policy", "--config-file", str(conf), "check", "--cases", str(file)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return [word == "allowed" for word in done.stdout.split()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    load_attributes()
    names = [rule.name for rule in policies.list_rules()]
    defaults = [name for name in names if name not in DIFFERENT and not any(part in name for part in ABSENT)]
    rng, agreed, allowed = Random(options.seed), 0, 0
    for index in range(FILES):
        folder = options.folder / str(index)
        folder.mkdir()
        rules, conf = random_file(rng, defaults), folder / "test.conf"
        (folder / "policy.yaml").write_text(rng.choice([json.dumps, yaml.safe_dump])(rules))
        conf.write_text(f"[database]\nconnection = sqlite:///unused\n[oslo_policy]\nenforce_new_defaults = {index % 3 > 0}\n")
        asked = [f"new{each}" for each in range(NEW_RULES_OF_FILE)]
        asked += rng.sample(defaults, CASES_OF_FILE - len(asked))
        cases = [generator.case(rng, name) for name in asked]
        for case, theirs, ours in zip(cases, ask_neutron(conf, cases), ask_nucleon(options.binary, conf, cases), strict=True):
            agreed += theirs == ours
            allowed += theirs
            if theirs != ours:
                print(f"{folder}: Neutron says {theirs} to {rules.get(case['rule'], 'the default')!r}\n    {json.dumps(case)}")
    total = FILES * CASES_OF_FILE
    print(f"rules: {agreed} of {total} verdicts agree; oslo.policy allowed {allowed}; {len(defaults)} defaults were among the rules")
    return 0 if agreed == total else 1


if __name__ == "__main__":
    sys.exit(main())
