"""Runs another maker's agent with no network, an empty environment, a new home and a folder of its own.

    sandbox = Sandbox(tmp_path, model)
    program = sandbox.wrap(agent, {"MODEL_URL": sandbox.url, "KEY": "dummy"})

Inside are loopback, `root` and, read only, the system's programs and the agent's. The model is outside.
So this file is the first program inside: it listens on the model's port there, hands the socket out, and
becomes the agent. The model then accepts the agent's connections itself.
"""

import os
import select
import shlex
import socket
import sys
import tempfile
import threading
from pathlib import Path

PORT = 8900
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/passwd", "/etc/group", "/etc/hosts")
_SYSTEM += ("/etc/alternatives", "/etc/ld.so.cache")


class Sandbox:
    """Two with the same `root` share their home and project, as a program that was restarted does."""

    url = f"http://127.0.0.1:{PORT}"

    def __init__(self, root, model):
        self.root, self.home, self.folder, self.bin = root, root / "home", root / "project", root / "bin"
        for folder in (self.home, self.folder, self.bin):
            folder.mkdir(parents=True, exist_ok=True)
        self._door = tempfile.TemporaryDirectory()  # a socket's path must be short
        door = socket.create_server(f"{self._door.name}/door", family=socket.AF_UNIX)
        threading.Thread(target=self._serve, args=(door, model), daemon=True).start()

    def wrap(self, program, env, *, visible=(), passed=(), tmp=None):
        """A program of the same name in `bin`. Of its caller's environment, it gets only `passed`.

        `tmp` is a folder to stand for /tmp, which is otherwise seen from inside alone.
        """
        from tests.rig import needs

        tests = Path(__file__).parents[2]
        read_only = (*_SYSTEM, sys.base_prefix, sys.prefix, tests, self._door.name, *visible)
        env = {"HOME": self.home, "PATH": os.defpath, "LANG": "C.UTF-8", "SHELL": "/bin/bash", **env}
        command = [
            *(needs.program("bwrap", "bubblewrap"), "--unshare-all", "--die-with-parent"),
            *("--dev", "/dev", "--proc", "/proc", *(("--bind", tmp) if tmp else ("--tmpfs",)), "/tmp"),
            *(word for path in read_only for word in ("--ro-bind-try", path, path)),
            *("--bind", self.root, self.root),
            *(word for name, value in env.items() for word in ("--setenv", name, value)),
            *(os.path.realpath(sys.executable), "-I", "-S", __file__, f"{self._door.name}/door", program),
        ]
        kept = " ".join(f'${{{name}+"{name}=${name}"}}' for name in passed)
        script = self.bin / Path(program).name
        script.write_text(f'#!/bin/sh\nexec /usr/bin/env -i {kept} {shlex.join(map(str, command))} "$@"\n')
        script.chmod(0o755)
        return str(script)

    def _serve(self, door, model):
        listening = [door]
        with self._door:
            while not model.closing.is_set():
                for ready in select.select(listening, [], [], 0.1)[0]:
                    connection, address = ready.accept()
                    if ready is door:
                        with connection:
                            listening += [
                                socket.socket(fileno=fd) for fd in socket.recv_fds(connection, 1, 1)[1]
                            ]
                    else:
                        model.serve(connection, address)
            for each in listening:
                each.close()


def enter(door, *command):
    with socket.create_server(("127.0.0.1", PORT)) as port, socket.socket(socket.AF_UNIX) as outside:
        outside.connect(door)
        socket.send_fds(outside, [b"."], [port.fileno()])
    os.execv(command[0], command)


if __name__ == "__main__":
    enter(*sys.argv[1:])
