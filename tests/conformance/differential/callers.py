"""Those who send the requests: two members, an administrator and Nova, each in a new project."""
import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from web import Client

ROLES = {"alice": ["member"], "bob": ["member"], "admin": ["admin"], "nova": ["admin", "service"]}


@dataclass(frozen=True)
class Caller:
    project: str
    token: str


def log_in(url: str, name: str, password: str, project: str) -> str:
    domain = {"id": "default"}
    user = {"name": name, "password": password, "domain": domain}
    auth = {
        "identity": {"methods": ["password"], "password": {"user": user}},
        "scope": {"project": {"name": project, "domain": domain}},
    }
    return Client(url).must("POST", "auth/tokens", {"auth": auth}).headers["X-Subject-Token"]


def administrator(keystone_dir: Path) -> Client:
    """A client of Keystone's own API."""
    rc = dict(re.findall(r"OS_(\w+)=(\S+)", (keystone_dir / "openrc").read_text()))
    url = rc["AUTH_URL"]
    return Client(url, log_in(url, rc["USERNAME"], rc["PASSWORD"], rc["PROJECT_NAME"]))


@contextmanager
def new_callers(keystone_dir: Path) -> Iterator[dict[str, Caller]]:
    keystone = administrator(keystone_dir)
    roles = {role["name"]: role["id"] for role in keystone.must("GET", "roles").body["roles"]}

    with ExitStack() as undo:
        def create(kind: str, **fields: str) -> str:
            made = keystone.must("POST", f"{kind}s", {kind: {"domain_id": "default", **fields}})
            undo.callback(keystone.must, "DELETE", f"{kind}s/{made.content['id']}")
            return made.content["id"]

        callers = {}
        for caller, granted in ROLES.items():
            name, password = f"{caller}-{secrets.token_hex(4)}", secrets.token_hex()
            project = create("project", name=name)
            user = create("user", name=name, password=password)
            for role in granted:
                keystone.must("PUT", f"projects/{project}/users/{user}/roles/{roles[role]}")
            callers[caller] = Caller(project, log_in(keystone.url, name, password, name))
        yield callers
