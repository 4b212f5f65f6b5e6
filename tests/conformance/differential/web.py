"""JSON over HTTP."""
import json
import re
import urllib.error
import urllib.request
from dataclasses import dataclass
from email.message import Message
from typing import Any

Json = Any

# Every server is on loopback, so a proxy in the environment must not be asked.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Reply:
    status: int
    body: Json
    headers: Message

    @property
    def ok(self) -> bool:
        return self.status < 300

    @property
    def outcome(self) -> str:
        """The status, and the type of the error if it has one: "409 PortInUse"."""
        match self.body:
            case {"NeutronError": {"type": kind}}:
                return f"{self.status} {kind}"
        return str(self.status)

    @property
    def content(self) -> Json:
        """The resource or the list, out of its envelope. Actions answer without one."""
        if not isinstance(self.body, dict):
            return self.body
        values = [value for key, value in self.body.items() if not key.endswith("_links")]
        return values[0] if len(values) == 1 else self.body


@dataclass(frozen=True)
class Client:
    url: str
    token: str = ""

    def send(self, method: str, path: str, body: Json = None, headers: dict[str, str] | None = None) -> Reply:
        headers = {"Content-Type": "application/json", "X-Auth-Token": self.token, **(headers or {})}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/{path}", data, headers, method=method)
        try:
            response = OPENER.open(request, timeout=120)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            # Links name the server that gave them.
            text = response.read().decode().replace(self.url, "")
        if "sort_key=" not in path:
            # Unsorted lists are in order of id, so each server's pages end at a different item.
            text = re.sub(r"marker=[\w-]+&?", "", text)
        try:
            return Reply(response.status, json.loads(text), response.headers)
        except ValueError:
            return Reply(response.status, text or None, response.headers)

    def must(self, method: str, path: str, body: Json = None) -> Reply:
        reply = self.send(method, path, body)
        if not reply.ok:
            raise RuntimeError(f"{method} {self.url}/{path}: {reply.status} {reply.body}")
        return reply
