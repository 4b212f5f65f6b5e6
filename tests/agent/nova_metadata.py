"""Stands in for Nova's metadata service on 127.0.0.1:8775. It answers with what it was sent."""

import hashlib
import hmac
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        signature = hmac.new(b"secret", self.headers["X-Instance-ID"].encode(), hashlib.sha256).hexdigest()
        status = 200 if self.headers["X-Instance-ID-Signature"] == signature else 403
        headers = {name.lower(): self.headers.get_all(name) for name in self.headers}
        self.send_response(500 if self.path == "/crash" else status)
        self.end_headers()
        self.wfile.write(json.dumps({"line": f"{self.command} {self.path}", "body": body, **headers}).encode())

    do_POST = do_GET


with ThreadingHTTPServer(("127.0.0.1", 8775), Handler) as server:
    print("ready", flush=True)
    server.serve_forever()
