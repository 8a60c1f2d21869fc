"""The real OpenCode on a scripted model, with a home of its own and nothing to say to anyone else.

    with ScriptedModel([calls("bash", command="touch made"), "Made it."]) as model:
        opencode = OpenCode(tmp_path, model)
        run("saywell", "talk", "--acp", opencode.command_line, ..., cwd=opencode.folder)

The command sets its own environment, so Saywell's needs no change. `bash`, `edit` and `write` ask first.
"""

import json
import os
import shlex

from tests.rig import needs

_OFF = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS")
_OFF += ("PROJECT_CONFIG", "AUTOCOMPACT", "SHARE")


def program():
    return needs.peer("opencode", "opencode")


class OpenCode:
    """Two with the same `root` share their conversations, as one that was restarted does."""

    def __init__(self, root, model):
        self.folder, home = root / "project", root / "home"
        self.folder.mkdir(parents=True, exist_ok=True)
        _configure(home / ".config/opencode", model)
        self.env = {
            "HOME": str(home),
            "TMPDIR": str(root),
            "PATH": os.defpath,
            "OPENCODE_PURE": "1",
            "npm_config_offline": "true",
            **{f"OPENCODE_DISABLE_{feature}": "1" for feature in _OFF},
        }
        # With -i, no key, proxy or XDG folder of the developer's reaches it.
        self.command = ["env", "-i", *map("=".join, self.env.items()), str(program()), "acp"]
        self.command_line = shlex.join(self.command)


def _configure(folder, model):
    # It installs its plugin kit from npm at every start, unless that seems done.
    (folder / "node_modules").mkdir(parents=True, exist_ok=True)
    lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    (folder / "package-lock.json").write_text(json.dumps(lock))
    provider = {
        "npm": "@ai-sdk/openai-compatible",  # built in
        "options": {"baseURL": model.url},
        "models": {model.name: {}},
    }
    settings = {
        "provider": {"loopback": provider},
        "enabled_providers": ["loopback"],
        "model": f"loopback/{model.name}",
        "agent": {"title": {"disable": True}},  # it would take a reply from the script
        # The search tools would download ripgrep.
        "permission": {"bash": "ask", "edit": "ask"}
        | dict.fromkeys(("grep", "glob", "skill", "webfetch", "websearch"), "deny"),
        "share": "disabled",
        **dict.fromkeys(("autoupdate", "snapshot", "lsp", "formatter"), False),
    }
    (folder / "opencode.json").write_text(json.dumps(settings))
