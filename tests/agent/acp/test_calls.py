import asyncio
import json
import os
import subprocess

import pytest

from saywell.agent.diffs import diff
from saywell.app.conversation.changes import file_changes
from saywell.app.conversation.tools import ToolCall, ToolOutput, ToolResult, Verdict
from tests.rig import needs
from tests.rig.agents.acp_agent import KINDS, amends, asks, completes, ends, listens, says, starts, waits
from tests.rig.waiting import until

DONE = [says("Done."), ends()]
EDIT = {"type": "diff", "path": "/a.txt", "oldText": "x\n", "newText": "y\n"}


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"title": "Run `make`", "name": "shell"}, "shell"),
        ({"title": "Run `make`", "_meta": {"claudeCode": {"toolName": "Bash"}}}, "Bash"),
        ({"title": "bash", "kind": "execute"}, "bash"),
        ({"title": "Run `make` in /srv", "kind": "execute"}, "execute"),
        ({"title": "main.py", "kind": "read"}, "read"),
        ({"title": "Do something clever"}, "tool"),
    ],
)
async def test_a_call_has_a_name_that_can_be_spoken(meet, fields, name):
    user = await meet([starts(**fields), amends(title="make"), completes(), *DONE])
    await user.says()
    assert {call.name for call in user.of(ToolCall)} == {name}


async def test_a_call_is_sent_again_only_when_more_is_known(meet):
    late = amends(rawInput={"command": "make"}, status="in_progress")
    user = await meet([starts(title="bash"), late, late, completes(output="x" * 200_000), completes(), *DONE])
    await user.says()
    first, second, result = user.of(ToolCall, ToolResult)
    assert (first, second) == (ToolCall("c", "bash", "{}"), ToolCall("c", "bash", '{"command": "make"}'))
    assert result.output == "\n[Cut here: the result had 200,000 characters.]\n".join(["x" * 50_000] * 2)


async def test_calls_that_share_an_id_stay_two_calls(meet):
    user = await meet([starts(), completes(output="one"), starts(), completes(output="two"), *DONE])
    await user.says()
    assert user.of(ToolResult) == [ToolResult("c", True, "one"), ToolResult("c/2", True, "two")]


async def test_half_a_character_anywhere_in_a_call_is_storable(meet):
    edit = EDIT | {"newText": "\ud800"}
    user = await meet([starts(rawInput={"a": "\ud800"}, content=[edit]), completes(output="\ud800"), *DONE])
    await user.says()
    [call, result] = user.of(ToolCall, ToolResult)
    assert all("\ufffd" in text for text in (call.arguments, call.diff, result.output))


@pytest.mark.parametrize(
    ("before", "request_fields", "arguments"),
    [
        (
            [starts(title="bash", rawInput={"command": "make", "cwd": "/"})],
            {},
            {"command": "make", "cwd": "/"},
        ),
        (
            [starts(title="bash", rawInput={"cwd": "/"})],
            {"title": "make", "rawInput": {"command": "make"}},
            {"cwd": "/", "command": "make"},
        ),
        ([starts(title="Shell")], {"title": "make", "rawInput": {"command": "make"}}, {"command": "make"}),
        ([starts(title="rm a")], {"rawInput": {"force": True}}, {"force": True, "title": "rm a"}),
        ([], {"title": "rm a", "locations": [{"path": "/a"}]}, {"title": "rm a", "paths": ["/a"]}),
        (
            [starts(title="fetch", rawInput={"url": "a"})],
            {"content": [{"type": "content", "content": {"type": "text", "text": "Needs the network"}}]},
            {"url": "a", "details": "Needs the network"},
        ),
    ],
    ids=[
        "told before",
        "told in two parts",
        "told late",
        "told partly in its title",
        "told only in its title",
        "with a reason",
    ],
)
async def test_an_approval_holds_all_that_is_known(meet, before, request_fields, arguments):
    user = await meet([*before, asks(**request_fields), listens(), completes(), *DONE])
    await user.says()
    assert json.loads(user.asked[0].arguments) == arguments
    assert user.asked == user.of(ToolCall)[-1:]


async def test_an_approval_shows_the_diff(meet):
    user = await meet([starts(content=[EDIT]), asks(), listens(), completes(), *DONE])
    await user.says()
    assert user.asked[0].diff == "--- /a.txt\n+++ /a.txt\n@@ -1 +1 @@\n-x\n+y\n"


@pytest.mark.parametrize(
    ("verdict", "kinds", "tool_kind", "chosen"),
    [
        (Verdict.APPROVED, KINDS, "execute", "allow_once"),
        (Verdict.ALWAYS, KINDS, "execute", "allow_always"),
        (Verdict.DENIED, KINDS, "execute", "reject_once"),
        (Verdict.ALWAYS, ("reject_once", "allow_once"), "execute", "allow_once"),
        (Verdict.APPROVED, KINDS, "switch_mode", "allow_once"),
        (Verdict.APPROVED, ("allow_always", "reject_always"), "execute", None),
        (Verdict.DENIED, ("allow_once", "reject_always"), "execute", "reject_always"),
        (Verdict.DENIED, ("allow_once", "allow_always"), "execute", None),
    ],
)
async def test_the_option_never_allows_more_than_the_user_did(meet, verdict, kinds, tool_kind, chosen):
    user = await meet([asks(kinds=kinds, kind=tool_kind), listens(), ends()])
    user.verdict = verdict
    await user.says()
    [answer] = user.peer.noted("result")
    selected = {"outcome": "selected", "optionId": str(kinds.index(chosen))} if chosen else None
    assert answer["outcome"] == (selected or {"outcome": "cancelled"})
    refused = not (chosen or "").startswith("allow")
    assert [result.ok for result in user.of(ToolResult)] == [False] * refused


@pytest.mark.parametrize(
    ("wider", "narrowest"),
    [
        ('Allow all "home" server tools for this session', 'Allow tool "restart_server" for this session'),
        ('Allow all "home" server tools for this session', 'Allow tool "lamp" for all future sessions'),
        ("Allow for this file in all future sessions", "Allow for this session"),
        ("Yes, and don't ask again for commands that start with `git`", "Yes, for this command"),
    ],
)
async def test_always_takes_the_narrowest_scope_on_offer(meet, wider, narrowest):
    user = await meet([asks(kinds=["allow_always"] * 2, labels=[wider, narrowest]), listens(), *DONE])
    user.verdict = Verdict.ALWAYS
    await user.says()
    assert user.peer.noted("result") == [{"outcome": {"outcome": "selected", "optionId": "1"}}]


async def test_a_question_is_withdrawn_when_its_call_ends_without_it(meet, tmp_path):
    user = await meet([asks(), waits(tmp_path / "asked"), amends(status="failed"), listens(), *DONE])
    user.verdict = None
    reply = asyncio.create_task(user.says())
    await until(lambda: user.asked)
    (tmp_path / "asked").touch()
    assert await reply == "Done."
    assert user.answer.cancelled()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a\nb", "a\nc"),
        ("a\x0cb\r\n", "a\x0cc\r\n"),
        ("", "a\n"),
        ("".join(f"{n}\n" for n in range(5000)), "".join(f"{n if n % 2 else -n}\n" for n in range(5000))),
    ],
    ids=["no last newline", "other line breaks", "empty", "too changed to compare"],
)
def test_a_diff_is_one_that_patch_applies(tmp_path, old, new):
    (tmp_path / "f").write_bytes(old.encode())
    command = [needs.program("patch", "patch"), "--binary", "--quiet", "f"]
    subprocess.run(command, input=diff("f", old, new).encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "f").read_bytes().decode() == new


def printing(data):
    return amends(_meta={"terminal_output_delta": {"data": data}})


async def test_a_key_is_hidden_in_live_output_however_it_is_split(meet):
    pieces = map(printing, ["The key is hunt", "er2hunter2, and hun", "gry"])
    user = await meet(
        [starts(), *pieces, amends(status="completed"), *DONE], env={"API_KEY": "hunter2hunter2"}
    )
    await user.says()
    shown = "".join(piece.text for piece in user.of(ToolOutput))
    assert shown == user.of(ToolResult)[0].output == "The key is [key], and hungry"


async def test_of_ten_megabytes_of_output_the_end_is_kept(meet):
    pieces = [printing("x" * 100_000)] * 100
    user = await meet([starts(), *pieces, printing("1 failed"), amends(status="failed"), *DONE])
    await user.says()
    output = user.of(ToolResult)[0].output
    assert output == f"[Cut off: this is the end of 10,000,008 characters.]\n{'x' * 99_992}1 failed"


@pytest.mark.parametrize(
    ("details", "command"),
    [("[in docs] (Build it)", "make"), ("[in .] (x/../../etc] (Build it)", ""), ("As root", "")],
)
async def test_a_title_is_a_command_only_when_the_rest_is_certain(meet, details, command):
    content = [{"type": "content", "content": {"type": "text", "text": details}}]
    user = await meet([asks(title="make", kind="execute", content=content), listens(), *DONE])
    await user.says()
    assert user.asked[0].command == command
    assert command or details in user.asked[0].arguments


@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.write_bytes(b"\xff")], ids=["pipe", "not text"]
)
async def test_overwriting_what_cannot_be_read_is_not_called_a_new_file(meet, tmp_path, make):
    make(tmp_path / "a")
    write = {"type": "diff", "path": "a", "newText": "y\n"}
    user = await meet([asks(kind="edit", content=[write]), listens(), *DONE])
    await user.says()
    assert user.asked[0].diff == ""


FORBIDDEN = "Permission to use Bash with command git push has been denied."
REFUSED = "User refused permission to run tool"


@pytest.mark.parametrize(
    ("status", "text", "fields", "result"),
    [
        ("failed", FORBIDDEN, {}, (False, FORBIDDEN, True)),
        ("failed", f"```\n{REFUSED}\n```", {}, (False, REFUSED, True)),
        ("failed", FORBIDDEN, {"_meta": {"terminal_exit": {"exit_code": 1}}}, (False, FORBIDDEN, False)),
        ("completed", FORBIDDEN, {}, (True, FORBIDDEN, False)),
        ("failed", "cat: a: Permission denied", {}, (False, "cat: a: Permission denied", False)),
        ("completed", "```\na\n```\nor\n```\nb\n```", {}, (True, "```\na\n```\nor\n```\nb\n```", False)),
    ],
)
async def test_a_call_is_denied_only_when_the_agent_says_so_of_one_that_never_ran(
    meet, status, text, fields, result
):
    content = [{"type": "content", "content": {"type": "text", "text": text}}]
    user = await meet([starts(), amends(status=status, content=content, **fields), *DONE])
    await user.says()
    assert user.of(ToolResult) == [ToolResult("c", *result)]


async def test_an_edit_that_claude_code_makes_unasked_keeps_its_line(meet):
    hunk = {**EDIT, "oldText": "kept\nx\n", "newText": "kept\ny\n"}
    fields = {"locations": [{"path": "/a.txt", "line": 30}], "_meta": {"claudeCode": {"toolName": "Edit"}}}
    user = await meet([starts(kind="edit", content=[hunk], **fields), completes(), *DONE])
    await user.says()
    assert [change.line for change in file_changes(user.of(ToolCall)[-1].diff)] == [31]


@pytest.mark.parametrize(("code", "ok"), [(0, True), (None, False)])
async def test_a_command_that_opencode_has_killed_has_failed(meet, code, ok):
    ending = amends(status="completed", rawOutput={"metadata": {"exit": code}})
    user = await meet([starts(kind="execute"), ending, *DONE])
    await user.says()
    assert [result.ok for result in user.of(ToolResult)] == [ok]


@pytest.mark.parametrize(
    "output",
    [
        "Command running in background with ID: b1. Output is being written to: b1.output.",
        "Command did not complete within its 1s timeout and was moved to the background (ID: b1).",
    ],
    ids=["at once", "at its timeout"],
)
async def test_a_command_that_claude_code_sends_to_the_background_is_marked(meet, output):
    user = await meet([starts(kind="execute"), completes(output=output), *DONE])
    await user.says()
    assert user.of(ToolResult) == [ToolResult("c", True, output, in_background=True)]
