"""Utterances that are commands, and requests that only look like them, each said in its situation."""

import csv
import re
from pathlib import Path

import pytest
from num2words import num2words

from saywell.app.conversation.intents import Pause, Switch
from saywell.app.core import effects, events
from saywell.app.words.commands.spoken import Command
from tests.rig.chat import Chat

RESPONSE = """## Summary

The total is mended. It rounds once now.

1. Rounding moved.
2. Fees are exact.
3. Refunds work.
4. Logs are quiet.
5. Docs are new.

## Tests

All of them pass.

```sh
pytest -q
```

## Next steps

Release it. <question>Shall I open a pull request?</question>

<spoken>The total is mended.</spoken>"""

LABELS = {
    Command.SCRATCH: "take_back", Command.READ_REQUEST: "read_edit", Command.SEND: "send_draft",
    Command.PROGRESS: "status", Command.READ_FULL: "read_full",
}  # fmt: skip


def situation(name):
    chat = Chat("shop", "frita", folder="/shop", has_window=True)
    chat.user_flips(Switch.LISTEN)
    chat.user_says("Mend the total")
    for path in ("/shop/cart.py", "/shop/fees.py"):
        call = chat.agent_asks_to_edit(path)
        chat.listen()
        chat.user_says("Approve")
        chat.tool_returns(call)
    chat.agent_answers(RESPONSE)
    chat.listen()
    if name in ("speaking", "paused"):
        chat.user_says("Read the full response")
        chat.voice_goes_on()
        chat.voice_goes_on()
    elif name != "idle":
        if name == "draft":
            chat.user_flips(Switch.REVIEW)
        chat.user_says("Now mend the invoice")
    match name:
        case "paused":
            chat.do(Pause())
        case "failed":
            chat.agent_fails()
        case "edit":
            chat.agent_asks_to_edit("/shop/invoice.py")
        case "command" | "look":
            chat.agent_asks_to_run("pytest" if name == "command" else "rm -rf build")
    if name != "speaking":
        chat.listen()
    chat.wait(1)
    return chat


def with_the_number_shown(words, number):
    """The sets say 47."""
    tens, units = (num2words(int(digit)) for digit in str(number))
    words = re.sub(r"(?i)forty[- ]seven", num2words(number), words.replace("47", str(number)))
    return re.sub(r"(?i)four(\W+)seven", rf"{tens}\1{units}", words)


def taken_as(name, words):
    chat = situation(name)
    request = chat.status.approval
    words = with_the_number_shown(words, request.number) if request and request.number else words
    capture = chat.user_begins()
    effects_of = chat.do(events.Transcribed(capture, words))
    kinds = {getattr(effect, "kind", None): effect for effect in effects_of}
    if "command" in kinds:
        command = Command(kinds["command"].command)
        part = command.name.startswith(("READ_", "NEXT_")) and command not in LABELS
        return "read_part" if part else LABELS.get(command, command.name.lower())
    if "decision" in kinds:
        approved = (
            "confirm" if request.number else "approve_edits" if chat.state.front.edits_approved else "approve"
        )
        return "deny" if kinds["decision"].verdict == "denied" else approved
    if effects.CancelWork in map(type, effects_of):
        return "correction"
    return "turn" if kinds.keys() & {"queued", "drafted"} else "nothing"


def mistakes(file):
    lines = Path(__file__).with_name(file).read_text("utf-8").splitlines()[1:]
    rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    wrong = [
        (*row.values(), got)
        for row in rows
        if (got := taken_as(row["situation"], row["utterance"])) != row["label"]
    ]
    return rows, wrong


@pytest.mark.parametrize("file", ["tuning.tsv", "held_out.tsv"])
def test_nearly_every_command_is_taken_and_no_request_is_stolen(file):
    rows, wrong = mistakes(file)
    assert [row for row in wrong if row[0] == "turn"] == []
    assert len(wrong) <= 0.05 * sum(row["label"] != "turn" for row in rows), wrong
