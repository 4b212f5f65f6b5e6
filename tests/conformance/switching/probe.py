"""Keeps one TCP connection busy, or echoes such connections. It runs inside a lab's namespace.

probe.py echo PORT
probe.py send ADDRESS PORT    ends when its standard input does, and prints the number of round trips
"""

import select
import socket
import socketserver
import sys

INTERVAL_SECONDS = 0.01
MOST_ROUND_TRIPS = 360_000


class Echo(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        for line in self.rfile:
            self.wfile.write(line)


def send(address: str, port: int) -> None:
    stream = socket.create_connection((address, port), timeout=30).makefile("rw")
    for count in range(MOST_ROUND_TRIPS):
        print(count, file=stream, flush=True)
        assert stream.readline() == f"{count}\n"
        if count == 0:
            print("connected", flush=True)
        if select.select([sys.stdin], [], [], INTERVAL_SECONDS)[0]:
            print(count)
            return


if __name__ == "__main__":
    if sys.argv[1] == "echo":
        with socketserver.ThreadingTCPServer(("", int(sys.argv[2])), Echo) as server:
            print("listening", flush=True)
            server.serve_forever()
    else:
        send(sys.argv[2], int(sys.argv[3]))
