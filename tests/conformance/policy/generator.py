"""Random rules, callers and targets, in the whole of the language that Neutron reads."""
from random import Random
from typing import Any

Json = Any

ROLES = ["admin", "manager", "member", "reader", "service", "advsvc", "NetAdmin", "auditor", "_member_"]
PROJECTS = ["red", "blue"]
USERS = ["ann", "bob"]
OWNERS = ["project_id", "network:project_id", "security_group:project_id", "ext_parent:project_id"]
DEVICES = ["", "compute:nova", "network:dhcp", "baremetal:none", "manila:share", "my-compute:x"]
PRIVILEGES = ["context_is_admin", "service_api", "context_with_global_access", "context_can_set_project_id"]


def any_case(rng: Random, word: str) -> str:
    return rng.choice([word, word, word.lower(), word.upper(), word.title()])


def caller_check(rng: Random) -> str:
    """A check that is about the caller alone."""
    return rng.choice([
        *[f"role:{any_case(rng, rng.choice(ROLES))}"] * 6,
        "@", "!", "service_roles:service", f"roles:{rng.choice(ROLES)}", f"user_id:{rng.choice(USERS)}",
        f"user_name:{any_case(rng, rng.choice(USERS))}", f"project_name:{rng.choice(PROJECTS)}",
        f"user_domain_id:{rng.choice(['default', 'staff'])}", "project_domain_id:None", "domain_id:None",
        f"is_admin_project:{rng.choice(['True', 'False', 'true'])}", "system_scope:all", "colour:red",
    ])


def target_check(rng: Random) -> str:
    return rng.choice([
        *[f"project_id:%({rng.choice(OWNERS)})s"] * 4,
        f"{rng.choice(['is_admin', 'has_global_access', 'can_set_project_id'])}:{rng.choice([True, False])}",
        "user_id:%(name)s", "user_id:%(absent)s", "role:%(description)s", "project_id:%(target_tenant)s",
        "'ann':%(name)s", '"bob-1400%":%(name)s-%(mtu)s%%', "True:%(shared)s", "1400:%(mtu)s", "None:%(qos_policy_id)s",
        f"field:networks:shared={rng.choice(['True', 'False', 'true', '0', '1'])}", "field:network:shared=True",
        "field:networks:router:external=True", f"field:networks:mtu={rng.choice([1400, 1500])}",
        f"field:ports:device_owner={rng.choice(DEVICES)}", "field:ports:qos_policy_id=None", "field:ports:absent=x",
        f"field:port:device_owner=~{rng.choice(['^compute:', 'compute', '.*:n', 'network|manila', '[a-m]+:.+$'])}",
        "field:rbac_policy:target_tenant=*",
    ])


def check(rng: Random, known: list[str]) -> str:
    """A single check, which may refer to a rule in `known`."""
    reference = f"rule:{rng.choice(known) if rng.random() < 0.9 else 'undefined'}"
    return rng.choice([caller_check(rng), target_check(rng), reference])


def expression(rng: Random, known: list[str] | None, depth: int = 0) -> str:
    """With no `known` rules, an expression about the caller alone."""
    words = []
    for index in range(rng.choice([1, 1, 2, 2, 3, 4])):
        words += [any_case(rng, rng.choice(["and", "or"]))] if index else []
        words += [any_case(rng, "not")] * rng.choice([0, 0, 0, 1, 1, 2])
        if depth < 3 and rng.random() < 0.25:
            pad = rng.choice(["", " "])
            words.append(f"({pad}{expression(rng, known, depth + 1)}{pad})")
        else:
            words.append(caller_check(rng) if known is None else check(rng, known))
    return rng.choice([" ", " ", "  ", "\n"]).join(words)


def rule(rng: Random, known: list[str]) -> Json:
    """A rule as a file has it: text, or the older lists."""
    if rng.random() < 0.85:
        return expression(rng, known)
    lists = [[check(rng, known) for _ in range(rng.randrange(3))] for _ in range(rng.randrange(1, 4))]
    return rng.choice([lists, lists, lists, [check(rng, known), check(rng, known)], [], "", None])


def case(rng: Random, name: str) -> Json:
    """A caller and a target, as `nucleon policy check --cases` reads them."""
    project, user = rng.choice(PROJECTS), rng.choice(USERS)
    credentials = {
        "project_id": project, "project_name": project, "user_id": user, "user_name": user,
        "user_domain_id": rng.choice(["default", "staff"]), "is_admin_project": rng.choice(["True", "False"]),
    }
    target = {
        **{owner: rng.choice(PROJECTS) for owner in OWNERS},
        **{flag: rng.random() < 0.4 for flag in ("shared", "router:external", "belongs_to_default_sg")},
        "name": rng.choice(USERS), "description": any_case(rng, rng.choice(ROLES)), "mtu": rng.choice([1400, 1500]),
        "device_owner": rng.choice(DEVICES), "qos_policy_id": rng.choice([None, "gold"]),
        "target_tenant": rng.choice(["*", *PROJECTS]),
    }
    return {
        "rule": name, "roles": [role for role in ROLES if rng.random() < 0.25],
        "service_roles": rng.choice([[], [], ["service"]]), "credentials": credentials, "target": target,
    }
