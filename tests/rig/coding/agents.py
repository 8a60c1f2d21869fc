"""The real Claude Code, Codex and Gemini CLI, each in a sandbox and on a scripted model.

    with ScriptedModel() as model:
        claude = ClaudeCode(tmp_path, model)
        model.play(claude.runs("touch made"), "Made it.")
        run("saywell", "talk", "--acp", claude.command_line, "--folder", claude.folder, ...)

With `claude.bin` on the PATH, `--agent claude` finds it too. Each starts in the mode that its makers chose.
"""

import json
import os
import shlex

from tests.rig import needs
from tests.rig.agents import responses_dialect
from tests.rig.agents.scripted_model import calls
from tests.rig.coding.sandbox import Sandbox

FORBIDDEN = "git push"  # by a rule of the user's, but for Codex, which reports no such call
_PASSED = ("GREETING", "OPENCODE_CONFIG_CONTENT")  # the only variables that reach it from Saywell


class CodingAgent:
    program: str
    arguments = ()

    def __init__(self, root, model, **env):
        sandbox = Sandbox(root, model)
        self.folder, self.home, self.bin = sandbox.folder, sandbox.home, sandbox.bin
        program, installed = self.installed()
        path = os.pathsep.join([str(installed / "node/bin"), os.defpath])
        env = {"PATH": path, **self.configure(sandbox.url), **env}
        self.command = [sandbox.wrap(program, env, visible=[installed], passed=_PASSED), *self.arguments]
        self.command_line = shlex.join(self.command)
        model.side_reply, model.checks_rules = self.side_reply, False

    def installed(self):
        """Its program, and the folder that holds all that it needs."""
        program = needs.peer("coding-agents", f"node_modules/.bin/{self.program}")
        return program, program.parents[2]

    def configure(self, url):
        """Write its settings, and return its environment."""
        raise NotImplementedError

    @staticmethod
    def side_reply(body):
        """For a request that is no part of a turn, such as for a title."""
        return None if body.get("tools") else "{}"

    def write(self, path, text):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)


class ClaudeCode(CodingAgent):
    program = "claude-agent-acp"

    def configure(self, url):
        trusted = {str(self.folder): {"hasTrustDialogAccepted": True}}
        self.write(".claude.json", json.dumps({"hasCompletedOnboarding": True, "projects": trusted}))
        self.write(".claude/settings.json", json.dumps({"permissions": {"deny": [f"Bash({FORBIDDEN})"]}}))
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def runs(self, command, **more):
        return calls("Bash", command=command, description="Do as asked", **more)

    def reads(self, name):
        return calls("Read", file_path=str(self.folder / name))

    def edits(self, name, old, new):
        """It must have read the file."""
        return calls("Edit", file_path=str(self.folder / name), old_string=old, new_string=new)

    def calls_mcp(self, server, tool, **arguments):
        return calls(f"mcp__{server}__{tool}", **arguments)

    def delegates(self, title, task):
        return calls(
            "Agent", description=title, prompt=task, subagent_type="general-purpose", run_in_background=True
        )

    def asks(self, text, labels, several=False):
        options = [{"label": label, "description": "One of them"} for label in labels]
        question = {"question": text, "header": "Choice", "multiSelect": several, "options": options}
        return calls("AskUserQuestion", questions=[question])


class Codex(CodingAgent):
    program = "codex-acp"

    def configure(self, url):
        provider = f'name = "loop", base_url = "{url}/v1", env_key = "OPENAI_API_KEY", wire_api = "responses"'
        self.write(
            ".codex/config.toml",
            f"""
            model = "gpt-6-sol"
            model_provider = "loop"
            model_providers.loop = {{ {provider} }}
            check_for_update_on_startup = false
            analytics.enabled = false
            projects."{self.folder}".trust_level = "trusted"
            """,
        )
        return {"OPENAI_API_KEY": "dummy", "NO_BROWSER": "1"}

    @staticmethod
    def side_reply(body):
        return '{"title": "A title"}' if body.get("text", {}).get("format") else None

    def runs(self, command, **more):
        """Outside its own sandbox, which is what it asks about."""
        return calls(
            "exec_command",
            cmd=command,
            sandbox_permissions="require_escalated",
            justification="May I?",
            **more,
        )

    def reads(self, name):
        return calls("exec_command", cmd=f"cat {name}")

    def edits(self, name, old, new):
        return self.patches(f"*** Update File: {name}\n@@\n-{old}\n+{new}")

    def patches(self, patch):
        return responses_dialect.custom_call("apply_patch", f"*** Begin Patch\n{patch}\n*** End Patch\n")

    def calls_mcp(self, server, tool, **arguments):
        return responses_dialect.call_in(f"mcp__{server}", tool, **arguments)

    def delegates(self, title, task):
        name = title.lower().replace(" ", "_")
        return responses_dialect.call_in(
            "collaboration", "spawn_agent", task_name=name, message=task, fork_turns="none"
        )

    def asks(self, text, labels):
        """It may only in plan mode."""
        options = [{"label": label, "description": "One of them"} for label in labels]
        question = {"id": "choice", "question": text, "header": "Choice", "options": options}
        return calls("request_user_input", questions=[question])


class GeminiCli(CodingAgent):
    program, arguments = "gemini", ("--acp",)

    def configure(self, url):
        settings = {
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
        }
        self.write(".gemini/settings.json", json.dumps(settings))
        self.write(".gemini/trustedFolders.json", json.dumps({str(self.folder): "TRUST_FOLDER"}))
        rule = (
            f'toolName = "run_shell_command"\ncommandPrefix = "{FORBIDDEN}"\ndecision = "deny"\npriority = 1'
        )
        self.write(".gemini/policies/user.toml", f"[[rule]]\n{rule}\n")
        # Left to itself it starts a second time, with more memory.
        return {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_NO_RELAUNCH": "1"}

    def runs(self, command, **more):
        return calls("run_shell_command", command=command, description="Do as asked", **more)

    def reads(self, name):
        return calls("read_file", file_path=name)

    def edits(self, name, old, new):
        return calls("replace", file_path=name, instruction="Change it", old_string=old, new_string=new)

    def calls_mcp(self, server, tool, **arguments):
        return calls(f"mcp_{server}_{tool}", **arguments)
