"""Well-known ACP agents: how each is started, and how its user logs in."""

import shutil
from dataclasses import dataclass

from saywell.app.system.children import search_path


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    label: str
    command: tuple[str, ...]
    login: str  # what to run in a terminal


PRESETS = (
    Preset("claude", "Claude Code", ("claude-agent-acp",), "claude-agent-acp --cli auth login"),
    Preset("codex", "Codex", ("codex-acp",), "codex-acp login"),
    Preset("gemini", "Gemini CLI", ("gemini", "--acp"), "gemini"),
    Preset("opencode", "OpenCode", ("opencode", "acp"), "opencode auth login"),
    Preset("qwen", "Qwen Code", ("qwen", "--acp"), "qwen"),
    Preset("goose", "Goose", ("goose", "acp"), "goose configure"),
    Preset("jcode", "jcode", ("jcode", "acp"), "jcode login"),
)


def found() -> tuple[Preset, ...]:
    """Those whose program is on PATH."""
    return tuple(preset for preset in PRESETS if shutil.which(preset.command[0], path=search_path()))
