"""Well-known ACP agents: how each is started, and how its user logs in."""

from dataclasses import dataclass

from saywell.app.system.search_path import find_program


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    label: str
    command: tuple[str, ...]
    login: str  # what to run in a terminal
    adapted: str = ""  # the program that its users have, where `command` is an adapter that they may lack
    cancel_seconds: float = 0.0  # that it allows itself to acknowledge a Stop
    mode_per_prompt: bool = False  # a running prompt keeps the mode that it began in
    reports_subagents: bool = True  # it tells of one's end by itself, also between turns


PRESETS = (
    Preset(
        "claude", "Claude Code", ("claude-agent-acp",), "claude-agent-acp --cli auth login", "claude", 30.0
    ),
    Preset(
        "codex",
        "Codex",
        ("codex-acp",),
        "codex-acp login",
        "codex",
        mode_per_prompt=True,
        reports_subagents=False,
    ),
    Preset("gemini", "Gemini CLI", ("gemini", "--acp"), "gemini"),
    Preset("opencode", "OpenCode", ("opencode", "acp"), "opencode auth login"),
    Preset("qwen", "Qwen Code", ("qwen", "--acp"), "qwen"),
    Preset("goose", "Goose", ("goose", "acp"), "goose configure"),
    Preset("jcode", "jcode", ("jcode", "acp"), "jcode login"),
)


def found() -> tuple[Preset, ...]:
    """Those whose program is on PATH, with or without its adapter."""
    return tuple(
        preset
        for preset in PRESETS
        if any(find_program(program) for program in (preset.command[0], preset.adapted) if program)
    )


def missing_adapter(program: str, path: str | None) -> str:
    """How to install it, if this program that was not found is an adapter."""
    for preset in PRESETS:
        if preset.adapted and program == preset.command[0]:
            has = "is installed, but it " if find_program(preset.adapted, path) else ""
            # Without the tag, npm on an older Node silently takes a very old version.
            return (
                f"{preset.label} {has}needs its adapter, which needs Node 22 or later. Run "
                f'"npm install -g @agentclientprotocol/{program}@latest" in a terminal, then try again.'
            )
    return ""
