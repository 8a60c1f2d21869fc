"""Every command and option of the command line."""

import argparse
import os
from itertools import takewhile
from typing import Any, NoReturn

from saywell.app.main.control.actions import CTL_ACTIONS
from saywell.app.system.printing import one_line, write


class _SafeErrorParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(one_line(message))  # it may repeat an argument


class _AddInput(argparse.Action):
    """Collects files, --say and --type in one list, in the order given."""

    def __call__(
        self, parser: argparse.ArgumentParser, space: argparse.Namespace, values: Any, option: Any = None
    ) -> None:
        if option:
            space.inputs.append((option.lstrip("-"), values))
            return
        files = values[1:] if values[:1] == ["--"] else list(takewhile(lambda word: word[:1] != "-", values))
        space.inputs.extend(("file", file) for file in files)
        if rest := values[len(files) + (values[:1] == ["--"]) :]:
            if not files:
                parser.error(f"unrecognized argument: {rest[0]}")
            parser.parse_args(rest, space)


class _PrintVersion(argparse.Action):
    """argparse's own wants the version at every start, and looking it up is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        write(f"{parser.prog} {version('saywell')}")
        parser.exit()


def _text(argument: str) -> str:
    return os.fsencode(argument).decode("utf-8", "replace")


def _minutes(argument: str) -> float:
    if not 0 < (minutes := float(argument)) < float("inf"):
        raise argparse.ArgumentTypeError("give a number of minutes above zero")
    return minutes


def _add_agent_options(parser: argparse.ArgumentParser, default: object) -> None:
    group = parser.add_argument_group("who answers", argument_default=default)
    group.add_argument(
        "--agent", metavar="NAME", help='an agent from the settings file, a preset, or "builtin"'
    )
    group.add_argument(
        "--base-url", metavar="URL", help="an OpenAI-compatible server; its key is $SAYWELL_API_KEY"
    )
    group.add_argument(
        "--model", metavar="NAME", help="that server's model, or a GGUF for the built-in agent"
    )
    group.add_argument("--acp", metavar="COMMAND", help="a program that speaks the Agent Client Protocol")
    group.add_argument("--colleague-acp", metavar="COMMAND", help="such a program, for background jobs")
    group.add_argument(
        "--folder", metavar="DIR", help="open it as a project, with the coding agent last used"
    )
    group.add_argument(
        "--mcp-config", metavar="FILE", help="an mcpServers JSON file with tools for the model"
    )


def build_parser() -> argparse.ArgumentParser:
    parser = _SafeErrorParser(
        prog="saywell",
        description="Talk to your agent. With no command, opens the window.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action=_PrintVersion, nargs=0, default=argparse.SUPPRESS, help="print the version"
    )
    parser.add_argument("--headless", action="store_true", help="run without a window")
    parser.add_argument("--listen", action="store_true", help="start with continuous listening on")
    parser.add_argument("--hidden", action="store_true", help="start in the tray, as at login")
    _add_agent_options(parser, None)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    talk = commands.add_parser(
        "talk",
        help="hold a new conversation from files and text, with no devices",
        usage="saywell talk [FILE or DIR]... [--say TEXT]... [--type TEXT]... [options]",
        allow_abbrev=False,
    )
    talk.set_defaults(inputs=[])
    talk.add_argument("files", nargs=argparse.REMAINDER, action=_AddInput, help="each file is one utterance")
    talk.add_argument(
        "--say", metavar="TEXT", type=_text, action=_AddInput, help="a voice turn without audio"
    )
    talk.add_argument("--type", metavar="TEXT", type=_text, action=_AddInput, help="a typed turn")
    talk.add_argument("--speaker", metavar="OUT.wav", help="write what is spoken to this file")
    talk.add_argument(
        "--converse", metavar="MINUTES", type=_minutes, help="run in real time, cycling the inputs"
    )
    talk.add_argument("--json", action="store_true", help="print journal events, one a line")
    _add_agent_options(talk, argparse.SUPPRESS)

    transcript = commands.add_parser("transcript", help="print a stored conversation")
    transcript.add_argument("conversation", nargs="?", type=int, help="its number; the latest by default")
    form = transcript.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print journal events, one a line")
    form.add_argument("--markdown", action="store_true", help="print it as Export writes it")

    conversations = commands.add_parser("conversations", help="list the stored conversations, or search them")
    conversations.add_argument("words", nargs="*", type=_text, metavar="WORDS", help="what to search for")

    ctl = commands.add_parser("ctl", help="drive the running app")
    ctl.add_argument(
        "action", choices=CTL_ACTIONS, type=str.lower, metavar="ACTION", help=", ".join(CTL_ACTIONS)
    )
    ctl.add_argument(
        "text",
        nargs="*",
        type=_text,
        metavar="TEXT",
        help="the words for say and type, the folder for open, a name for switch, close and forget, "
        "or the conversation that earlier goes on with",
    )
    ctl.add_argument("--agent", metavar="NAME", help="the coding agent for open")
    ctl.add_argument("--json", action="store_true", help="print the status, or the list of earlier, as JSON")

    notify = commands.add_parser("notify", help="hand the running app something to say when it is quiet")
    notify.add_argument(
        "text", nargs="+", type=_text, metavar="TEXT", help="the words, or - for standard input"
    )

    commands.add_parser(
        "mcp", help="serve the tools notify and ask to an agent, over standard input and output"
    )
    for name, does in (
        ("connect", "follow Claude Code, Codex or OpenCode in its terminals"),
        ("disconnect", "undo `connect`"),
    ):
        connect = commands.add_parser(name, help=does)
        connect.set_defaults(command="connect", undo=name == "disconnect")
        connect.add_argument(
            "program",
            nargs="+" if name == "disconnect" else "*",
            type=_text,
            metavar="PROGRAM",
            help="claude, codex or opencode",
        )
    for name, does in (("login", "sign in to an MCP server"), ("logout", "sign out of an MCP server")):
        login = commands.add_parser(name, help=does)
        login.set_defaults(command="login", out=name == "logout")
        login.add_argument("server", type=_text, metavar="SERVER", help="its name in mcp.json")
        login.add_argument(
            "--mcp-config", metavar="FILE", default=argparse.SUPPRESS, help="another such file"
        )
    download = commands.add_parser("download", help="fetch and prepare a model now")
    download.add_argument(
        "name",
        nargs="?",
        type=_text,
        metavar="MODEL",
        help="such as parakeet; by default, all that the settings need",
    )
    _add_agent_options(
        commands.add_parser("models", help="list a server's models or agents"), argparse.SUPPRESS
    )
    _add_agent_options(
        commands.add_parser("doctor", help="check the devices, models, hotkeys and agent"), argparse.SUPPRESS
    )
    return parser
