"""Passes connections from one address to another. Each is a port of 127.0.0.1, or a Unix socket.

relay.py FROM TO
"""

import asyncio
import sys


async def copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()


async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    to = sys.argv[2]
    far = await (asyncio.open_connection("127.0.0.1", int(to)) if to.isdigit() else asyncio.open_unix_connection(to))
    await asyncio.gather(copy(reader, far[1]), copy(far[0], writer), return_exceptions=True)


async def main(at: str) -> None:
    server = await (asyncio.start_server(relay, "127.0.0.1", int(at)) if at.isdigit() else asyncio.start_unix_server(relay, at))
    await server.serve_forever()


asyncio.run(main(sys.argv[1]))
