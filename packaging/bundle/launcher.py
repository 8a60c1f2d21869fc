"""Makes the bundle behave as `saywell` does in an ordinary Python, also for the programs that it starts."""

import os
import sys
from collections.abc import MutableMapping

USERS_ENVIRONMENT: dict[str, str] = {}


def undo_bootloader(environment: MutableMapping[str, str]) -> None:
    """Or agents, tool servers and the browser would load the bundle's libraries in place of their own."""
    for name in [name for name in environment if name.startswith("_PYI_")]:
        del environment[name]
    if sys.platform == "linux":
        # The loader has read the path already, so this process keeps it.
        environment.pop("LD_LIBRARY_PATH", None)
        if (original := environment.pop("LD_LIBRARY_PATH_ORIG", None)) is not None:
            environment["LD_LIBRARY_PATH"] = original
    elif sys.platform == "win32":
        import ctypes

        os.add_dll_directory(sys._MEIPASS)  # unlike the bootloader's setting, this one is not inherited
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def restore_virtual_env(environment: MutableMapping[str, str]) -> None:
    """PyInstaller has removed it, and an agent would install into another Python than the user's."""
    if sys.platform == "linux":
        with open("/proc/self/environ", "rb") as at_the_start:  # noqa: PTH123 - pathlib would slow `ctl`
            for variable in at_the_start.read().split(b"\0"):
                if variable.startswith(b"VIRTUAL_ENV="):
                    environment["VIRTUAL_ENV"] = os.fsdecode(variable.partition(b"=")[2])


def run() -> None:
    if sys.argv[1:4] == ["-P", "-m", "saywell.agent.builtin.child"]:  # its COMMAND takes us for Python
        del sys.argv[1:4]
        from saywell.agent.builtin.child import main
    elif sys.argv[1:4] == ["-P", "-m", "saywell.app.runtime.names.indexer"]:
        del sys.argv[1:4]
        from saywell.app.runtime.names.indexer import main
    elif sys.argv[1:4] == ["-P", "-m", "saywell.app.main.control.relay"]:
        from saywell.app.main.control.relay import main
    else:
        from saywell.app.main.cli import main
    main()
