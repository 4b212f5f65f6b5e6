"""Lean clients of the API and of OVSDB, and readings of a process."""

import ipaddress
import json
import os
import socket
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]


class Api:
    """A lean keep-alive HTTP client, one connection a thread."""

    def __init__(self, url: str, token: str = "") -> None:
        parts = urlsplit(url)
        if not ipaddress.ip_address(parts.hostname or "").is_loopback:
            sys.exit("the endpoint must be a loopback address")
        self.address = (parts.hostname or "", parts.port or 80)
        self.headers = (
            f"Host: {parts.netloc}\r\nContent-Type: application/json\r\n"
            f"X-Auth-Token: {token or os.environ.get('OS_TOKEN', 'none')}\r\n"
        )
        self.local = threading.local()

    def send(self, method: str, path: str, data: bytes = b"", headers: str = "") -> tuple[int, bytes]:
        """The status and the body of the reply. A relative path lies under /v2.0/."""
        path = path if path.startswith("/") else f"/v2.0/{path}"
        head = f"{method} {path} HTTP/1.1\r\n{self.headers}{headers}Content-Length: {len(data)}\r\n\r\n"
        reused = getattr(self.local, "stream", None) is not None
        try:
            return self._exchange(head.encode() + data)
        except ConnectionError:
            self.local.stream = None
            if not reused:
                raise
            return self._exchange(head.encode() + data)

    def raw(self, method: str, path: str, body: Json | None = None) -> bytes:
        status, reply = self.send(method, path, json.dumps(body).encode() if body else b"")
        if status >= 300:
            sys.exit(f"{method} {path}: {status} {reply[:300]!r}")
        return reply

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        return json.loads(self.raw(method, path, body) or "{}")

    def _exchange(self, request: bytes) -> tuple[int, bytes]:
        if getattr(self.local, "stream", None) is None:
            self.local.socket = socket.create_connection(self.address, timeout=600)
            self.local.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.local.stream = self.local.socket.makefile("rb")
        stream = self.local.stream
        self.local.socket.sendall(request)
        first = stream.readline()
        if not first:
            raise ConnectionError("closed before the reply")
        status = int(first.split()[1])
        headers = {}
        while line := stream.readline().strip():
            name, _, value = line.lower().partition(b":")
            headers[name] = value.strip()
        closing = first.startswith(b"HTTP/1.0") or headers.get(b"connection") == b"close"
        if b"content-length" in headers:
            reply = stream.read(int(headers[b"content-length"]))
        elif headers.get(b"transfer-encoding") == b"chunked":
            chunks = []
            while size := int(stream.readline(), 16):
                chunks.append(stream.read(size))
                stream.readline()
            stream.readline()
            reply = b"".join(chunks)
        else:
            reply = b"" if status == 204 else stream.read()
        if closing:
            self.local.stream = None
        return status, reply


class Ovsdb:
    """Just enough JSON-RPC to run a transaction over a unix socket."""

    def __init__(self, remote: str, database: str) -> None:
        self.database = database
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(remote.removeprefix("unix:"))

    def transact(self, *operations: Json) -> list[Json]:
        request = {"id": 0, "method": "transact", "params": [self.database, *operations]}
        self.socket.sendall(json.dumps(request).encode())
        received = b""
        while chunk := self.socket.recv(1 << 20):
            received += chunk
            if received.count(b"{") == received.count(b"}"):
                results = json.loads(received)["result"]
                if any(result and "error" in result for result in results):
                    sys.exit(f"OVSDB refused: {results}")
                return results
        sys.exit("OVSDB closed the connection")

    def select(self, table: str, column: str, *where: list[Any]) -> list[Any]:
        operation = {"op": "select", "table": table, "where": where, "columns": [column]}
        return [row[column] for row in self.transact(operation)[0]["rows"]]


def until(what: str, holds: Callable[[], Any], pause: float = 0.002) -> None:
    deadline = time.monotonic() + 300
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"timed out waiting for {what}")
        time.sleep(pause)


def expect(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"wrong reply: {what}")


def milliseconds(action: Callable[[Any], Any], items: Iterable[Any]) -> float:
    """The median time of `action` over `items`, one at a time."""
    samples = []
    for item in items:
        start = time.perf_counter()
        action(item)
        samples.append((time.perf_counter() - start) * 1000)
    return statistics.median(samples)


def cpu_seconds(pids: list[int]) -> float:
    # Linux's id for the clock of a process's CPU time, which is exact where /proc counts ticks.
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


def memory_mib(pids: list[int]) -> float:
    lines = (line for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
