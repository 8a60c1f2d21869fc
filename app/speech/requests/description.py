"""How a request is spoken, and whether hearing it is enough to approve it."""

import json
from dataclasses import dataclass

from saywell.app.conversation.changes import file_changes
from saywell.app.conversation.tools import PLAN_KEYS, ToolAction, ToolCall
from saywell.app.conversation.turns import Risk
from saywell.app.speech.phrases import phrase, tool_name
from saywell.app.speech.requests import edits
from saywell.app.speech.requests.dictation import Dictation
from saywell.app.speech.requests.read_out import folder_of, read_out
from saywell.app.speech.requests.risks import risk_of_command, risk_of_files

_LONGEST_TITLE = 120  # characters; a longer first line is no heading


@dataclass(frozen=True, slots=True)
class Description:
    action: str  # it follows "The agent wants to"
    language: str
    risk: Risk | None = None
    is_edit: bool = False
    in_full: str = ""  # for "read it", where there is more to be said than the action


def describe(call: ToolCall, dictation: Dictation, language: str) -> Description:
    """What is dictated is in English, the only language in which no two requests are known to sound alike."""
    project = dictation.project
    if call.diff:
        return _edit(call, project, language)
    if call.action is ToolAction.SWITCH_MODE:
        return _change_of_mode(call, language)
    risk = risk_of_files(call.paths, project) if project else None
    if call.command:
        risk = risk_of_command(call.command, folder_of(call), project) or risk
    elif call.action is ToolAction.DELETE:
        risk = Risk.DESTRUCTIVE
    action = read_out(call, dictation)
    if action and not risk:
        return Description(action, "en")
    kind = phrase("run_a_command" if call.command else "use_tool", language, tool=tool_name(call.name))
    in_full = phrase("it_would", action=action) if action and language == "en" else ""
    return Description(kind, language, risk or Risk.UNCLEAR, in_full=in_full)


def _change_of_mode(call: ToolCall, language: str) -> Description:
    """Starting on a plan runs nothing by itself. Any other change of mode may let tools run unasked."""
    if not call.plan:
        return Description(phrase("change_mode", language), language, Risk.PRIVILEGED)
    title = call.plan.partition("\n")[0].strip("#*_ .:\r")
    named = 0 < len(title) <= _LONGEST_TITLE
    action = phrase("start_named_plan" if named else "start_plan", language, title=title)
    widens = any(value for key, value in json.loads(call.arguments).items() if key not in PLAN_KEYS)
    return Description(action, language, Risk.PRIVILEGED if widens else None, in_full=call.plan)


def _edit(call: ToolCall, project: str, language: str) -> Description:
    changes = file_changes(call.diff)
    paths = {change.path for change in changes}
    risk = risk_of_files([*paths, *call.paths], project)
    if call.action is ToolAction.DELETE:
        risk = Risk.DESTRUCTIVE
    # The diff must be all that the call does.
    elif call.action is not ToolAction.EDIT or not paths >= set(call.paths) or not changes:
        risk = risk or Risk.UNCLEAR
    files = " ".join(edits.sized(change, project, language) for change in changes[: edits.MOST_FILES])
    if len(changes) > edits.MOST_FILES:
        files, risk = phrase("many_files", language, count=len(changes)), risk or Risk.UNCLEAR
    action = phrase("edit_files", language, files=files)
    return Description(action, language, risk, True, edits.changed_lines(changes, project, language))
