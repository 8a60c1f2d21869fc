"""Accepts the user's own connections, and no one else's, at the address that `address.py` describes."""

import asyncio
import secrets
import socket
import sys
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

from saywell.app.main.control import address
from saywell.app.system.atomic import write_atomically

Serve = Callable[[StreamReader, StreamWriter], Awaitable[None]]

_PASSWORD_SECONDS = 2.0  # a caller sends it at once, so one who does not may not keep a connection


@asynccontextmanager
async def listening(serve: Serve, limit: int) -> AsyncIterator[None]:
    """Calls `serve` for each connection, with lines of up to `limit` bytes.

    The caller holds the lock that makes it the only instance, so a file that is there already is stale.
    """
    if address.uses_port():
        passwords = secrets.token_hex().encode(), secrets.token_hex().encode()
        server = await asyncio.start_server(
            _behind_password(serve, *passwords), address.LOOPBACK, 0, limit=limit
        )
        with closing(server), _port_file(server.sockets[0].getsockname()[1], *passwords):
            yield
    elif sys.platform != "win32":
        with _private_socket() as listener:
            server = await asyncio.start_unix_server(serve, sock=listener, limit=limit)
            with closing(server):
                yield


if sys.platform != "win32":

    @contextmanager
    def _private_socket() -> Iterator[socket.socket]:
        with address.socket_address() as name, socket.socket(socket.AF_UNIX) as listener:
            file = Path(name)
            file.unlink(missing_ok=True)
            listener.bind(name)
            file.chmod(0o600)  # before it listens, so no one else ever connects
            try:
                yield listener
            finally:
                file.unlink(missing_ok=True)


@contextmanager
def _port_file(port: int, client_password: bytes, app_password: bytes) -> Iterator[None]:
    file = Path(address.port_file())
    # Windows ignores a file's mode. There the file takes the access list of its folder, which is the user's.
    write_atomically(file, b"%d %b %b" % (port, client_password, app_password))
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses while a caller reads it
            file.unlink()


def _behind_password(serve: Serve, client_password: bytes, app_password: bytes) -> Serve:
    async def admit(reader: StreamReader, writer: StreamWriter) -> None:
        given = b""
        with suppress(OSError, asyncio.IncompleteReadError):  # a TimeoutError is an OSError
            given = await asyncio.wait_for(reader.readexactly(len(client_password)), _PASSWORD_SECONDS)
        if secrets.compare_digest(given, client_password):
            writer.write(app_password)
            await serve(reader, writer)
        else:
            writer.close()

    return admit
