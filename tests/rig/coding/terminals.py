"""The real Claude Code, Codex and OpenCode in terminals. One tmux server holds them, inside the sandbox.

with ScriptedModel() as model, tmux(model) as screens:
    screens.connect("claude")
    shop = screens.open(ClaudeInTerminal, "shop").ready()
    shop.sends("Hello")
"""

import json
import os
import shlex
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests.rig import needs
from tests.rig.agents.scripted_model import calls
from tests.rig.app import PROGRAM, until
from tests.rig.coding.agents import ClaudeCode, Codex
from tests.rig.coding.opencode import OpenCode
from tests.rig.coding.sandbox import Sandbox

SOURCE = Path(__file__).parents[3]


@contextmanager
def tmux(model):
    with tempfile.TemporaryDirectory(prefix="sw", ignore_cleanup_errors=True) as root:  # short, for sockets
        screens = Screens(Path(root), model)
        try:
            yield screens
        finally:
            screens.server.kill()  # and with it all that is in its sandbox
            screens.server.wait()


class Screens:
    def __init__(self, root, model):
        self.root, self.sandbox, self.saywell_home = root, Sandbox(root, model), root / "saywell"
        self.home, self._windows = self.sandbox.home, count(1)
        (root / "tmp").mkdir()
        model.checks_rules = False
        model.side_reply = lambda body: (Codex if "input" in body else ClaudeCode).side_reply(body)
        self.programs = {each.name: each.installed_program() for each in PROGRAMS}
        server = self.wrap(needs.program("tmux", "tmux"), {})
        self.server = subprocess.Popen([server, "-u", "-S", root / "tmux", "-f", "/dev/null", "-D"])
        until((root / "tmux").exists, "tmux")
        self.daemon = None

    def wrap(self, program, env):
        visible = [SOURCE, "/lib/terminfo", *(each.peer_folder() for each in PROGRAMS)]
        return self.sandbox.wrap(program, env, visible=visible, tmp=self.root / "tmp")

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self.root / "tmux", *map(str, arguments)]
        return subprocess.check_output(command, env={"PATH": os.defpath}, text=True)

    def start(self, command, folder, env):
        name = f"w{next(self._windows)}"
        line = shlex.join(
            ["exec", "env", *(f"{key}={value}" for key, value in env.items()), *map(str, command)]
        )
        self.tmux("new", "-d", "-s", name, "-x", "140", "-y", "50", f"cd {shlex.quote(str(folder))}; {line}")
        return name

    def open(self, program, folder):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        return program(self, self.root / folder)

    @property
    def env(self):
        """For a Saywell that is outside. It finds no program on its PATH, and changes only this home."""
        folders = {"CLAUDE_CONFIG_DIR": ".claude", "XDG_CONFIG_HOME": ".config", "CODEX_HOME": "outside"}
        return {"PATH": os.defpath, **{name: str(self.home / folder) for name, folder in folders.items()}}

    def connect(self, name, command="connect"):
        env = {**self.env, "HOME": str(self.home), "SAYWELL_HOME": str(self.saywell_home)}
        return subprocess.check_output([PROGRAM, command, name], env=env, text=True)


class InTerminal:
    name: str
    peer: tuple[str, str]  # what installs it, and where the program is there
    prompt: str  # is on screen once it takes keys
    dialog: str  # and while it asks for approval
    yes = "Enter"
    options = ()

    def __init__(self, screens, folder):
        self.screens, self.home, self.folder = screens, screens.home, folder
        self.start()

    @classmethod
    def installed_program(cls):
        return next(cls.peer_folder().glob(cls.peer[1]))

    @classmethod
    def peer_folder(cls):
        return needs.peer(cls.peer[0], "version").parent

    def environment(self):
        return self.configure(self.screens.sandbox.url)

    def start(self, *options):
        command = [self.screens.programs[self.name], *self.options, *options]
        self.window = self.screens.start(command, self.folder, self.environment())
        return self

    def over_acp(self):
        """The command for the same program, with the same settings, as Saywell starts it itself."""
        program, installed = self.installed()
        env = {"PATH": f"{installed}/node/bin:{os.defpath}", **self.environment()}
        return [self.screens.wrap(program, env), *self.arguments]

    def ready(self):
        self.shows(self.prompt)
        return self

    def kill(self):
        self.screens.tmux("kill-session", "-t", self.window)

    @property
    def screen(self):
        return self.screens.tmux("capture-pane", "-p", "-t", self.window)

    def shows(self, words):
        try:
            until(lambda: words in self.screen, f"{words!r} in the terminal")
        except AssertionError:
            print(self.screen)
            raise

    def presses(self, *keys):
        self.screens.tmux("send-keys", "-t", self.window, *keys)

    def types(self, words):
        before = self.screen.count(words)
        self.presses("-l", words)
        until(lambda: self.screen.count(words) > before, "the typed words")

    def sends(self, words):
        self.types(words)
        time.sleep(0.2)  # or Enter counts as a part of a paste
        self.presses("Enter")

    def approves(self):
        self._answers(self.yes)

    def refuses(self):
        self._answers("Escape")

    def interrupts(self):
        self.presses("Escape")

    def _answers(self, key):
        self.shows(self.dialog)
        time.sleep(0.5)  # a dialog takes no key at first, in case that was meant for the text box
        self.presses(key)


class ClaudeInTerminal(InTerminal, ClaudeCode):
    name, prompt, dialog = "claude", "mode on", "Do you want to"
    peer = "coding-agents", "node_modules/@anthropic-ai/claude-agent-sdk-linux-*/claude"
    options = ("--permission-mode", "default")

    def environment(self):
        file = self.home / ".claude.json"
        known = json.loads(file.read_text()) if file.exists() else None
        env = super().environment()
        trusted = {str(self.screens.root): {"hasTrustDialogAccepted": True}}
        first = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["dummy"]}}
        file.write_text(json.dumps(known or first | {"projects": trusted}))
        return env


class CodexInTerminal(InTerminal, Codex):
    name, prompt, dialog, yes = "codex", "for shortcuts", "Would you like to", "y"
    peer = "coding-agents", "node_modules/@openai/codex-linux-*/vendor/*/bin/codex"

    def environment(self):
        """Left to itself, Codex would copy 400 MB for its daemon."""
        env, screens = super().environment(), self.screens
        if not screens.daemon:
            command = [screens.programs["codex"], "app-server", "--listen", "unix://"]
            screens.daemon = screens.start(command, self.home, env)
            link = self.home / ".codex/app-server-control/app-server-control.sock"
            until(link.is_symlink, "Codex's daemon")
            inside = screens.root / link.readlink().relative_to("/")
            until(inside.exists, "its socket")
            outside = self.home / "outside" / link.relative_to(self.home / ".codex")
            outside.parent.mkdir(parents=True, exist_ok=True)
            outside.unlink(missing_ok=True)
            outside.hardlink_to(inside)
        return env


class OpenCodeInTerminal(InTerminal, OpenCode):
    name, prompt, dialog = "opencode", "ctrl+p commands", "Permission required"
    peer = "opencode", "opencode"

    def environment(self):
        env = super().environment()
        del env["OPENCODE_PURE"]  # which leaves out all plugins
        return env | {"OPENCODE_PERMISSION": json.dumps({"bash": "ask", "edit": "ask"})}

    def interrupts(self):
        self.presses("Escape")
        self.shows("again to interrupt")
        self.presses("Escape")

    def asks(self, text, labels):
        options = [{"label": label, "description": "One of them"} for label in labels]
        return calls("question", questions=[{"question": text, "header": "Choice", "options": options}])


PROGRAMS = (ClaudeInTerminal, CodexInTerminal, OpenCodeInTerminal)
