"""A private PipeWire with its PulseAudio face and its session manager, which sees no hardware."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from tests.rig import needs
from tests.rig.sound.device_thread import soon

_NO_HARDWARE = {
    # WirePlumber 0.4
    "main.lua.d/90-enable-all.lua": """
        load_module("metadata")
        device_defaults.enable()
        load_script("suspend-node.lua")
    """,
    "bluetooth.lua.d/90-enable-all.lua": "",
    # and later
    "wireplumber.conf.d/none.conf": """wireplumber.profiles = { main = {
        hardware.audio = disabled, hardware.bluetooth = disabled, hardware.video-capture = disabled
    } }""",
}


def pactl(*arguments):
    done = subprocess.run(["pactl", *arguments], check=True, capture_output=True, text=True, timeout=10)
    return done.stdout.strip()


@contextmanager
def pipewire():
    """Meanwhile it is this process's sound server."""
    needs.program("pipewire-pulse", "pipewire-pulse")
    needs.program("wireplumber", "wireplumber")
    needs.program("pactl", "pulseaudio-utils")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pipewire-")))
        for name, text in _NO_HARDWARE.items():
            (folder / "wireplumber" / name).parent.mkdir(parents=True)
            (folder / "wireplumber" / name).write_text(text)
        private = ("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "PIPEWIRE_RUNTIME_DIR")
        env = os.environ | dict.fromkeys(private, str(folder))
        env |= {"PULSE_RUNTIME_PATH": f"{folder}/pulse", "DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/no"}
        for program, socket in (
            ("pipewire", "pipewire-0"),
            ("wireplumber", ""),
            ("pipewire-pulse", "pulse/native"),
        ):
            stack.callback(stack.enter_context(subprocess.Popen([program], env=env)).kill)
            soon((folder / socket).exists)
        # No default device can be set until the session manager has made its store for them.
        soon(lambda: b'"default"' in subprocess.run(["pw-metadata"], env=env, capture_output=True).stdout)
        client = {"PULSE_SERVER": f"unix:{folder}/pulse/native", "PULSE_COOKIE": f"{folder}/cookie"}
        stack.enter_context(mock.patch.dict(os.environ, client))
        yield
