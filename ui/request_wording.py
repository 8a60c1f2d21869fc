"""What the card, the overlay and a notification say about a request for approval. No Qt here."""

from pathlib import PurePath

from saywell.app.conversation.changes import file_changes
from saywell.app.conversation.tools import ToolAction
from saywell.app.conversation.turns import Approval, Risk
from saywell.app.conversation.updates import Activity, Status
from saywell.ui import call_text, wording
from saywell.ui.widgets.styled import StyledText, TextStyle

NAME_CHARACTERS = 60
NOT_ALL = "This is not all of it. Check the rest in Saywell's window."

_RISKS = {
    Risk.UNCLEAR: "It cannot be read out whole.",
    Risk.DESTRUCTIVE: "It can destroy something.",
    Risk.PRIVILEGED: "It has wide powers.",
    Risk.OUTSIDE: "It reaches outside the project.",
    Risk.SENSITIVE: "It touches a file that runs by itself or sets permissions.",
    Risk.UNASKED: "It lets the agent act without asking, here and in later conversations.",
}


def title(approval: Approval) -> str:
    call = approval.call
    if approval.risk is Risk.UNASKED:
        return f"Switch to {wording.clipped(call_text.on_one_line(call.name), NAME_CHARACTERS)} mode?"
    if call.command:
        wish = "run a command"
    elif call.action is ToolAction.SWITCH_MODE:
        wish = "start on its plan" if call.plan else "change its mode"
    elif not call_text.is_plain_edit(call):
        wish = f"use {wording.clipped(call_text.on_one_line(call.name), NAME_CHARACTERS)}"
    elif len(changes := file_changes(call.diff)) > 1:
        wish = f"edit {len(changes):,} files"
    else:
        file = call_text.on_one_line(PurePath(changes[0].path).name)
        wish = f"{'create' if changes[0].created else 'edit'} {file}"
    who = wording.capitalised(wording.preview(approval.asker, NAME_CHARACTERS))
    return f"{who or 'The agent'} wants to {wish}"


def what_runs(approval: Approval, *, context: bool = True) -> list[StyledText]:
    """For where there is room for one box only. `context` is a diff's unchanged lines."""
    call, project = approval.call, approval.project
    lines = call_text.diff_text(call.diff, project) + call_text.beside_the_diff(call, project)
    lines = [(style, line) for style, line in lines if context or (style, line[:1]) != (TextStyle.MUTED, " ")]
    return lines or call_text.whole_call(call)


def why_look(approval: Approval) -> str:
    return f"Check it first. {_RISKS[approval.risk]}" if approval.risk else ""


def always_covers(approval: Approval) -> str:
    scope = call_text.on_one_line(approval.call.always)
    if not approval.call.tells_what_always_covers:
        return "The agent does not say how much Always allow covers."
    return scope and f"Always allow means: {scope}"


def confirmation(approval: Approval) -> str:
    if approval.number is None:
        return ""
    return f"{'Always: confirm' if approval.confirms_always else 'Confirm'} {approval.number}"


def how_to_answer(approval: Approval, status: Status) -> str:
    """By voice, and only what would count just now."""
    if why_not := wording.voice_cannot_answer(status):
        return why_not
    hands_free = wording.is_hands_free(status)

    def said(words: str) -> str:
        return f"“{status.wake_word}, {words}”" if hands_free and status.wake_word else f"“{words}”"

    say = "Say" if hands_free else "With the talk key, say"
    consent = said("approve" if approval.number is None else f"confirm {approval.number}")
    if approval.answerable:
        once = f", {said('approve')} for this once," if approval.confirms_always and not approval.risk else ""
        return f"{say} {consent}{once} or {said('deny')}."
    if approval.being_spoken and (status.activity is Activity.SPEAKING or not status.discretion):
        return f"{say} {said('deny')}, or {consent} once it has been read out."
    return f"{say} {said('deny')}, or {said('read it')} and then {consent}."
