"""The real OpenCode, used as those of agents.py are. It asks only when Saywell has it do so."""

import json
import os

from tests.rig import needs
from tests.rig.agents.scripted_model import calls
from tests.rig.coding.agents import FORBIDDEN, CodingAgent

_OFF = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "EXTERNAL_SKILLS")
_OFF += ("AUTOCOMPACT", "SHARE")


class OpenCode(CodingAgent):
    arguments = ("acp",)

    def installed(self):
        program = needs.peer("opencode", "opencode")
        return program, program.parent

    def configure(self, url):
        # It installs its plugin kit from npm at every start, unless that seems done.
        (self.home / ".config/opencode/node_modules").mkdir(parents=True, exist_ok=True)
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        self.write(".config/opencode/package-lock.json", json.dumps(lock))
        provider = {
            "npm": "@ai-sdk/openai-compatible",  # built in
            "options": {"baseURL": f"{url}/v1"},
            "models": {"scripted": {"limit": {"context": 100_000, "output": 8000}}, "other": {}},
        }
        settings = {
            "provider": {"loopback": provider},
            "enabled_providers": ["loopback"],
            "model": "loopback/scripted",
            "agent": {"title": {"disable": True}},  # it would take a reply from the script
            "share": "disabled",
            "permission": {"bash": {FORBIDDEN: "deny"}},
            **dict.fromkeys(("autoupdate", "snapshot", "lsp", "formatter"), False),
        }
        self.write(".config/opencode/opencode.json", json.dumps(settings))
        off = {f"OPENCODE_DISABLE_{feature}": "1" for feature in _OFF}
        return {"PATH": os.defpath, "OPENCODE_PURE": "1", "npm_config_offline": "true", **off}

    @staticmethod
    def side_reply(body):
        return None

    def runs(self, command, **more):
        return calls("bash", command=command, description="Do as asked", **more)

    def reads(self, name):
        return calls("read", filePath=name)

    def edits(self, name, old, new):
        return calls("edit", filePath=name, oldString=old, newString=new)

    def calls_mcp(self, server, tool, **arguments):
        return calls(f"{server}_{tool}", **arguments)
