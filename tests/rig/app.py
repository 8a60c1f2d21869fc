"""The real `saywell` command, with a home of its own."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("saywell"))
PATIENCE = 120  # seconds; the first test may have to wait for a model


def until(find, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.1)
    return found


def served_by(model):
    return ["--base-url", model.url, "--model", model.name]


def of_kind(events, kind):
    return [event for event in events if event["kind"] == kind]


def texts(events, kind):
    return [event["text"] for event in of_kind(events, kind)]


class Saywell:
    def __init__(self, home):
        self.home = home
        home.mkdir()
        self.env = dict(os.environ)
        self.configure()

    def configure(self, settings="", **mcp_servers):
        """Unless they name a model, it hears with Whisper base, even where Parakeet is on disk."""
        if not re.search(r"^\[hearing]\n(?:[^\[\n].*\n)*model\b", settings, re.MULTILINE):
            before, _, after = settings.partition("[hearing]\n")
            settings = f'{before}\n[hearing]\nmodel = "base"\n{after}'
        (self.home / "settings.toml").touch(mode=0o600)  # as the app would have made it
        (self.home / "settings.toml").write_text(settings)
        if mcp_servers:
            (self.home / "mcp.json").write_text(json.dumps({"mcpServers": mcp_servers}))

    @property
    def _env(self):
        return self.env | {"SAYWELL_HOME": str(self.home)}

    def run(self, *arguments, code=0, stdin="", timeout=280):
        command = [PROGRAM, *map(str, arguments)]
        done = subprocess.run(
            command, env=self._env, input=stdin, capture_output=True, text=True, timeout=timeout
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), done.stderr
        return done

    def talk(self, *arguments, **options):
        return _events(self.run("talk", "--json", *arguments, **options).stdout)

    def journal(self):
        return _events(self.run("transcript", "--json", code=None).stdout)

    def status(self):
        return json.loads(self.run("ctl", "status", "--json", code=None).stdout or "null")

    def wait_for(self, kind, count=1, **fields):
        def matching():
            found = [event for event in of_kind(self.journal(), kind) if fields.items() <= event.items()]
            return found[count - 1 :] and found

        return until(matching, f"{count} of {kind} {fields}")[count - 1]

    @contextmanager
    def running(self, *arguments, program=(PROGRAM,)):
        with (self.home.parent / "output").open("w+") as output:
            command = [*program, *map(str, arguments)]
            process = subprocess.Popen(command, env=self._env, stdout=output, stderr=output)
            try:
                until(lambda: self.status() or process.poll() is not None, "the app")
                yield process
                if process.poll() is None:
                    self.run("ctl", "quit")
                    assert process.wait(30) == 0
            finally:
                process.kill()
                process.wait()
                output.seek(0)
                self.output = output.read()
                print(self.output, (self.home / "saywell.log").read_text())
        assert "Traceback" not in self.output
        assert "ERROR" not in (self.home / "saywell.log").read_text()

    @contextmanager
    def window(self, display, *arguments):
        self.env = display.env(self.env)
        window = Window(self.home.parent / "widgets.json", display)
        program = [sys.executable, "-P", Path(__file__).with_name("probe.py"), window.file]
        with self.running(*arguments, program=program):
            display.focus(display.wait_for_window("Saywell"))
            yield window


class Window:
    def __init__(self, file, display):
        self.file, self.display = file, display
        file.unlink(missing_ok=True)

    def widgets(self, name):
        return json.loads(self.file.read_text()).get(name, []) if self.file.exists() else []

    def wait_for(self, name, text=""):
        def find():
            return [widget for widget in self.widgets(name) if text in widget["text"] and widget["enabled"]]

        return until(find, f"{name} with {text!r}")[-1]

    def click(self, name):
        self.wait_for(name)
        time.sleep(0.3)  # the layout settles
        widget = self.wait_for(name)
        self.display.click(widget["x"], widget["y"])

    def send(self, text):
        self.click("input")
        self.display.type(text)
        self.display.press("Return")


def _events(output):
    return [json.loads(line) for line in output.splitlines()]
