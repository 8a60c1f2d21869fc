"""`saywell ctl`: one action for the running app."""

from __future__ import annotations

import json
import os

from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import ControlConnection, check_text, request
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.printing import one_line, write

TYPE_CHECKING = False  # cli.py says why typing is not imported
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Any

# Longer than the app waits, in all, for its agents, its devices and the last words.
_CLOSING = 20.0
# Longer than the app waits for an agent to start and to load a conversation.
_LOADING = 240.0


def run(arguments: Namespace) -> int:
    text = " ".join(arguments.text)
    if arguments.agent and arguments.action != ControlAction.OPEN:
        raise BadInput("--agent goes only with open.")
    if arguments.action == ControlAction.EARLIER:
        return _earlier(text, as_json=arguments.json)
    if arguments.action in (ControlAction.SAY, ControlAction.TYPE, ControlAction.SWITCH):
        check_text(text)
    elif arguments.action == ControlAction.OPEN:
        from saywell.app.system.projects.folder import checked_folder

        text = str(checked_folder(text))  # here, since the app was started in another folder
    elif arguments.action in (ControlAction.CLOSE, ControlAction.FORGET):
        text = os.path.realpath(text) if text.split(os.sep)[0] in (".", "..") else text  # noqa: PTH206
    elif text:
        raise BadInput(f"{arguments.action} takes no text.")
    reply = request(arguments.action, text, arguments.agent or "")
    if arguments.action == ControlAction.STATUS:
        write(json.dumps(reply) if arguments.json else _describe(reply))
    elif arguments.action == ControlAction.QUIT:
        _wait_until_closed()
    return 0


def _earlier(conversation: str, *, as_json: bool) -> int:
    from datetime import datetime

    with ControlConnection() as connection:
        reply = connection.request(ControlAction.EARLIER, conversation, _LOADING)
    for each in reply.get("conversations", ()):
        when = f"{datetime.fromtimestamp(each['time']):%Y-%m-%d %H:%M}" if each["time"] else ""
        write(json.dumps(each) if as_json else one_line(f"{each['id']}  {when}  {each['title']}"))
    return 0


def _wait_until_closed() -> None:
    """So that a start which follows at once is not told that Saywell is already running."""
    from filelock import FileLock, Timeout

    from saywell.app.system.folders import running_lock

    try:
        with FileLock(running_lock(), timeout=_CLOSING, mode=0o600):
            pass
    except Timeout as error:
        raise SaywellError(f"Saywell was told to quit, but still runs after {_CLOSING:g} seconds.") from error


def _describe(status: dict[str, Any]) -> str:
    lines = [
        status["activity"],
        f"agent: {status['agent']}",
        f"microphone: {'open' if status['microphone_open'] else 'closed'}",
        f"on: {', '.join(status['switches']) or 'nothing'}",
    ]
    # With get, since the app that is running may be from before an upgrade.
    for project in status.get("projects", ()):
        marks = [project["agent"], project["state"]] + ["in front"] * (project["name"] == status["project"])
        marks += ["folder missing"] * project["missing"]
        lines.append(f"project: {project['name']} ({', '.join(marks)}) {project['folder']}")
    if status.get("latched"):
        lines.append("talk key: latched")
    if (playback := status.get("playback")) and playback["paused"]:
        lines.append("playback: paused")
    if discretion := status.get("discretion"):
        lines.append(f"discretion: {', '.join(discretion)}")
    if status["waiting"]:
        lines.append(f"waiting: {len(status['waiting'])}, held: {sum(u['held'] for u in status['waiting'])}")
    if approval := status["approval"]:
        tool, *runs = approval.get("lines") or (approval["call"]["name"], approval["call"]["arguments"])
        lines.append(f"approval: {tool}")
        lines += [f"    {line}" for line in runs]  # indented, so that none can pass for the status
        if number := approval.get("number"):
            lines.append(f"number to confirm {'always' if approval['confirms_always'] else 'it'}: {number}")
    if question := (status.get("question") or {}).get("question"):
        lines.append(f"question: {question['text']}")
        lines += [f"option {n}: {option['label']}" for n, option in enumerate(question["options"], 1)]
    if status["ambient_waiting"]:
        lines.append(f"ambient items waiting: {status['ambient_waiting']}")
    return "\n".join(map(one_line, lines + [f"problem: {problem}" for problem in status["problems"]]))
