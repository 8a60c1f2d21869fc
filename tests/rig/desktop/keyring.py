"""GNOME Keyring on a private bus, with a home of its own."""

import contextlib
import os
import subprocess

from tests.rig import needs
from tests.rig.app import until
from tests.rig.desktop.bus import Daemon


@contextlib.contextmanager
def secret_service(home):
    """Gives the bus's address."""
    program = needs.program("gnome-keyring-daemon", "gnome-keyring")
    home.mkdir()
    with Daemon() as bus:
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(bus.folder),
            "DBUS_SESSION_BUS_ADDRESS": bus.address,
        }
        command = [program, "--foreground", "--unlock", "--components=secrets"]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as daemon:
            try:
                daemon.stdin.write(b"a password")
                daemon.stdin.close()
                until(lambda: _is_unlocked(bus.address), "the keyring")
                yield bus.address
            finally:
                daemon.terminate()


def _is_unlocked(address):
    import secretstorage
    from jeepney.io.blocking import open_dbus_connection

    with (
        open_dbus_connection(address) as connection,
        contextlib.suppress(secretstorage.SecretStorageException),
    ):
        return not secretstorage.Collection(connection).is_locked()
    return False
