"""A private D-Bus daemon, and stand-in services for it that a test can drive without awaiting."""

import asyncio
import contextlib
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from tests.rig import needs

dbus = pytest.importorskip("dbus_fast")
aio = pytest.importorskip("dbus_fast.aio")

PATIENCE = 60  # seconds
PROPERTIES = "org.freedesktop.DBus.Properties"
# It names no folder of services, so nothing of the machine's own can be started through it.
_CONFIGURATION = """<busconfig><listen>unix:dir={}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>"""


class Daemon:
    def __enter__(self):
        program = needs.program("dbus-daemon", "dbus-daemon")
        with contextlib.ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bus")))
            (self.folder / "bus.conf").write_text(_CONFIGURATION.format(self.folder))
            command = [program, f"--config-file={self.folder}/bus.conf", "--print-address"]
            self._process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
            )
            stack.callback(self.kill)
            self.address = self._process.stdout.readline().strip()
            assert self.address, "dbus-daemon did not start"
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def kill(self):
        self._process.kill()
        self._process.wait()


class Service:
    """It answers a call of `Method` with `on_Method(call)`, on a thread of its own.

    That returns a signature and the values, or None to `reply` later.
    """

    def __init__(self, daemon, name=None):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._connect(daemon.address, name))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.die()

    def die(self):
        if not self._loop.is_closed():
            self._run(self._disconnect())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def emit(self, path, interface, member, signature="", *body, to=None):
        kind = dbus.MessageType.SIGNAL
        self._send(dbus.Message(to, path, interface, member, kind, signature=signature, body=list(body)))

    def reply(self, call, signature, *body):
        self._send(dbus.Message.new_method_return(call, signature, list(body)))

    def ask_the_daemon(self, member, signature="", *body):
        name, path = "org.freedesktop.DBus", "/org/freedesktop/DBus"
        call = dbus.Message(name, path, name, member, signature=signature, body=list(body))
        return self._run(self._bus.call(call)).body[0]

    def _send(self, message):
        self._loop.call_soon_threadsafe(self._bus.send, message)
        self.ask_the_daemon("GetId")  # so it has been passed on before whatever the test does next

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    async def _connect(self, address, name):
        self._bus = await aio.MessageBus(address).connect()
        self._bus.add_message_handler(self._answer)
        if name:
            await self._bus.request_name(name)

    async def _disconnect(self):
        self._bus.disconnect()
        with contextlib.suppress(EOFError, OSError):  # the daemon may have gone first
            await self._bus.wait_for_disconnect()

    def _answer(self, call):
        method = getattr(self, f"on_{call.member}", None)
        if call.message_type is not dbus.MessageType.METHOD_CALL or not method:
            return None
        answer = method(call)
        return dbus.Message.new_method_return(call, answer[0], list(answer[1:])) if answer else True
