"""Checks that Saywell contacts no one and writes only to its own folders. For Linux.

    python3 packaging/check_privacy.py RECORDING.wav dist/saywell/saywell

The app runs for half a minute with its window and default settings, hears the recording and answers aloud.
It has your models, a new home, a proxy that only listens, and no network. strace shows what it and its
children try. This needs bubblewrap, strace, xvfb, pulseaudio and pulseaudio-utils.
"""

import argparse
import json
import os
import re
import socketserver
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

RUN_SECONDS = 30  # a library may wait before it reports
PATIENCE_SECONDS = 200  # for the answer, on a busy machine
REPEAT_SECONDS = 15  # such a machine can also lose the question

HOME = Path("/run/home")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")  # the user's, for its models
PULSE_COOKIE = Path("/run/cookie")  # the sound server's, which each client opens for writing to lock it
OWN_FOLDERS = [
    base / "saywell" for base in (HOME / ".config", HOME / ".local/share", HOME / ".local/state", CACHE)
]

_SENDS = ("connect", "sendto", "sendmsg", "sendmmsg")
_OPENS = ("open", "openat", "openat2")
_MAKES = (
    "creat", "mkdir", "mkdirat", "mknod", "mknodat", "link", "linkat", "symlink", "symlinkat",
    "rename", "renameat", "renameat2", "bind",
)  # fmt: skip
_CALL = re.compile(r"(\w+)\((.*)\) += (.*)")
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?"([\da-f.:]+)"')
_PATH = re.compile(r'(?:<([^<>]*)>, )?(?<!@)"((?:[^"\\]|\\.)*)"')  # after the folder that it is relative to


def under_strace(output: Path, *command: str) -> list[str]:
    """Each of its threads and children gets a file whose name starts as `output` does."""
    calls = ",".join(f"?{call}" for call in (*_SENDS, *_OPENS, *_MAKES, "getsockname"))
    options = ["--seccomp-bpf", "-ff", "-qq", "-y", "-s8", "--signal=none"]
    return ["strace", *options, f"--trace={calls}", f"--output={output}", *command]


def read_traces(folder: Path) -> list[str]:
    return [line for file in folder.iterdir() for line in file.read_text().splitlines()]


def connections(trace: list[str]) -> set[str]:
    """Every address that was tried, name servers too, but for the app's own ports."""

    def addresses(*names: str) -> set[str]:
        lines = (line for line in trace if line.partition("(")[0] in names)
        return {f"{host}:{port}" for line in lines for port, host in _ADDRESS.findall(line)}

    return addresses(*_SENDS) - addresses("getsockname")


def written(trace: list[str]) -> Iterator[Path]:
    """Every file or folder that was made or opened for writing, even if it is gone again."""
    for call in filter(None, map(_CALL.match, trace)):
        name, arguments, result = call.groups()
        writes = name in _MAKES or (name in _OPENS and re.search("O_WRONLY|O_RDWR|O_CREAT", arguments))
        if writes and not result.startswith("-1") and (name != "bind" or "AF_UNIX" in arguments):
            for folder, path in _PATH.findall(arguments)[-1:]:
                yield Path(os.path.normpath(Path(folder, path)))


def stray_files(trace: list[str]) -> set[Path]:
    def is_own(path: Path) -> bool:
        return any(path.is_relative_to(folder) or folder.is_relative_to(path) for folder in OWN_FOLDERS)

    def is_file(path: Path) -> bool:
        return path.is_relative_to("/dev/shm") or path.parts[:2] not in (("/", "dev"), ("/", "proc"))

    return {path for path in written(trace) if is_file(path) and not is_own(path)} - {PULSE_COOKIE}


class Proxy(socketserver.ThreadingTCPServer):
    """Notes each request's first line, and hangs up."""

    def __init__(self) -> None:
        requests = self.requests = []

        class Handler(socketserver.StreamRequestHandler):
            def handle(self) -> None:
                requests.append(self.rfile.readline(200).decode(errors="replace").strip())

        super().__init__(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def variables(self) -> dict[str, str]:
        names = ("http_proxy", "https_proxy", "all_proxy")
        url = "http://{}:{}".format(*self.server_address)
        return dict.fromkeys((*names, *map(str.upper, names)), url)


class Desktop:
    """An X server, a sound server and a home. Its processes end with the namespace."""

    def __init__(self, proxy: Proxy) -> None:
        self._traces, servers = Path("/run/traces"), Path("/run/servers")
        for folder in (HOME, self._traces, servers):
            folder.mkdir()
        # Nothing else is inherited. ONNX Runtime, for one, keeps quiet when it sees CI's variables.
        common = {"PATH": os.defpath, "LANG": "C.UTF-8", "DISPLAY": ":0", "PULSE_SERVER": "unix:/run/sound"}
        common |= {"XDG_RUNTIME_DIR": "/run", "PULSE_COOKIE": str(PULSE_COOKIE)}
        self._servers_env = common | {"HOME": str(servers)}
        self._env = common | proxy.variables | {"HOME": str(HOME), "XDG_CACHE_HOME": str(CACHE)}
        self._env["PYTHONDONTWRITEBYTECODE"] = "1"
        self._runs = 0

    def start(self) -> None:
        display = self._serve("Xvfb", ":0", "-nolock", "-nolisten", "unix", "-noreset", "-displayfd", "1")
        self._serve(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"),
            *("-L", "module-null-sink sink_name=speaker", "-L", "module-null-sink sink_name=room"),
            *("-L", "module-remap-source source_name=microphone master=room.monitor"),
            *("-L", "module-native-protocol-unix auth-anonymous=1 socket=/run/sound"),
        )
        display.stdout.readline()
        for default in (("set-default-sink", "speaker"), ("set-default-source", "microphone")):
            _wait_for(lambda d=default: self._serve("pactl", *d).wait() == 0, "the sound server")

    def say(self, recording: Path) -> None:
        self._serve("paplay", "--device=room", str(recording)).wait()

    def traced(self, *arguments: str, stderr: int | None = None) -> subprocess.Popen[str]:
        self._runs += 1
        command = under_strace(self._traces / str(self._runs), *arguments)
        pipe = subprocess.PIPE
        return subprocess.Popen(command, env=self._env, cwd=HOME, stdout=pipe, stderr=stderr, text=True)

    def trace(self) -> list[str]:
        return read_traces(self._traces)

    def _serve(self, *command: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command, env=self._servers_env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )


def converse(desktop: Desktop, program: list[str], recording: Path) -> str:
    """The answer that was played to its end."""

    def output(*arguments: str) -> str:
        return desktop.traced(*program, *arguments, stderr=subprocess.DEVNULL).communicate()[0]

    def answer() -> str:
        nonlocal repeat_at
        events = [json.loads(line) for line in output("transcript", "--json").splitlines()]
        if not any(event["kind"] == "heard" for event in events) and time.monotonic() > repeat_at:
            desktop.say(recording)
            repeat_at = time.monotonic() + REPEAT_SECONDS
        played = any(event.get("delivery") == "heard" for event in events)
        speeches = (e["text"] for e in events if e["kind"] == "speech" and e["source"] != "notice")
        return next(speeches, "") if played else ""

    app, repeat_at = desktop.traced(*program, "--listen"), 0.0
    end = time.monotonic() + RUN_SECONDS
    _wait_for(lambda: app.poll() is not None or "microphone: open" in output("ctl", "status"), "the app")
    spoken = _wait_for(lambda: app.poll() is not None or answer(), "a spoken answer", pause=3)
    time.sleep(max(0, end - time.monotonic()))
    if app.poll() is not None:
        sys.exit("The app ended by itself.")
    output("ctl", "quit")
    app.wait(PATIENCE_SECONDS)
    return str(spoken)


def _wait_for(find: Callable[[], object], what: str, pause: float = 0.5) -> object:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            sys.exit(f"Waited in vain for {what}.")
        time.sleep(pause)
    return found


def check(program: list[str], recording: Path) -> int:
    proxy = Proxy()
    desktop = Desktop(proxy)
    desktop.start()
    print("Spoken:", converse(desktop, program, recording))
    trace = desktop.trace()
    leaks = [
        *(f"Asked the proxy: {request}" for request in sorted(set(proxy.requests))),
        *(f"Tried to reach: {address}" for address in sorted(connections(trace))),
        *(f"Wrote: {path}" for path in sorted(stray_files(trace))),
    ]
    print("\n".join(leaks) or "No connection, and no file outside Saywell's folders.")
    return 1 if leaks else 0


def isolated(*command: str) -> list[str]:
    """With loopback as its only network. An empty /run hides the name services, which would ask for it."""
    own_cache = str(CACHE / "saywell")
    return [
        *("bwrap", "--unshare-net", "--unshare-pid", "--unshare-ipc", "--die-with-parent"),
        *("--bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run"),
        *("--tmpfs", str(CACHE), "--bind", own_cache, own_cache, *command),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--is-isolated", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("recording", type=Path, help="a WAV file with a question")
    parser.add_argument("program", type=os.path.abspath, help="the saywell command")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="more words of that command")
    given = parser.parse_args()
    if given.is_isolated:
        sys.exit(check([given.program, *given.arguments], given.recording))
    os.execvp("bwrap", isolated(sys.executable, __file__, "--is-isolated", *sys.argv[1:]))


if __name__ == "__main__":
    main()
