"""What the real coding agents do beyond the Agent contract, which is in test_agent.py."""

import asyncio
import json
import re
import shlex
import subprocess
import threading
from contextlib import asynccontextmanager

import pytest

from saywell.agent.tools.config import McpServer
from saywell.app.conversation.changes import file_changes
from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import Plan, ToolCall, ToolOutput, ToolResult, Verdict
from saywell.app.conversation.turns import JobStatus, Risk
from saywell.app.ports.agent import Finished, Text
from saywell.app.runtime.lexicon import LEXICON
from saywell.app.speech.requests.description import describe
from saywell.app.speech.requests.dictation import Dictation
from saywell.app.speech.requests.edits import sized
from saywell.app.system.errors import AgentError
from saywell.app.system.projects.choices import SavedChoices
from tests.contracts.peers.acp import ClaudeCodePeer, CodexPeer, GeminiCliPeer, OpenCodePeer
from tests.rig.agents import mcp_server
from tests.rig.agents.acp_user import User, written
from tests.rig.agents.scripted_model import calls, finish, raw, status, token_limit, wait
from tests.rig.coding.agents import FORBIDDEN
from tests.rig.waiting import until

MODE, MODEL, EFFORT = OptionKind
CLAUDE, CODEX, GEMINI, OPENCODE = ClaudeCodePeer, CodexPeer, GeminiCliPeer, OpenCodePeer
ALL = (CLAUDE, CODEX, GEMINI, OPENCODE)

pytestmark = pytest.mark.timeout(120)


def of(*peers):
    """Runs the test on these, each with the process that its other tests share."""
    each = [pytest.param(peer, id=peer.name, marks=pytest.mark.xdist_group(peer.group)) for peer in peers]
    return pytest.mark.parametrize("peer_class", each)


def user_of(peer, bookmark=None, **options):
    return User(peer.server.lent_command, peer.server.folder, bookmark, **options)


def heard(call, peer):
    """The request as it would be spoken, and why it would need a look."""
    description = describe(call, Dictation(LEXICON.is_distinct, str(peer.server.folder)), "en")
    return description.action, description.risk


@of(*ALL)
async def test_an_ordinary_command_and_edit_are_short_to_hear_and_need_no_look(peer):
    real = peer.server
    (real.folder / "cart.py").write_text("import tax\ntotal = 0\n")
    edit = real.edits("cart.py", "total = 0", "total = 1")
    peer.model.play(real.runs("touch server.log"), real.reads("cart.py"), edit, "Done.")
    async with user_of(peer) as user:
        await user.says()
    assert [heard(call, peer) for call in user.asked] == [
        ("run: touch, server dot log.", None),
        ("edit `cart.py`: 1 line added, 1 line removed.", None),
    ]
    assert (real.folder / "cart.py").read_text() == "import tax\ntotal = 1\n"
    assert user.of(ToolCall)[-1].diff.endswith("@@ -1,2 +1,2 @@\n import tax\n-total = 0\n+total = 1\n")


@of(*ALL)
async def test_where_a_command_runs_and_that_it_goes_on_in_the_background_are_said(peer):
    (peer.server.folder / "docs").mkdir(exist_ok=True)
    more, said = {
        CLAUDE: ({"run_in_background": True}, "With run in background: true."),
        CODEX: ({"workdir": str(peer.server.folder / "docs")}, "docs."),
        GEMINI: ({"dir_path": "docs", "is_background": True}, "docs. With background: true."),
        OPENCODE: ({"workdir": "docs"}, "docs."),
    }[type(peer)]
    peer.model.play(peer.server.runs("make all", **more), then="Not run.")
    async with user_of(peer) as user:
        user.verdict = Verdict.DENIED
        await user.says()
    action, risk = heard(user.asked[0], peer)
    assert (action.startswith("run: make, all. With"), action.endswith(said), risk) == (True, True, None), (
        action
    )


@of(*ALL)
async def test_a_forbidden_command_is_denied_and_one_that_exits_badly_has_failed(peer):
    peer.model.play(
        *[peer.server.runs(FORBIDDEN)] * (type(peer) is not CODEX),
        peer.server.runs("sh -c 'exit 3'"),
        "Over.",
    )
    async with user_of(peer) as user:
        await user.says()
    *forbidden, bad = user.of(ToolResult)
    assert [(each.ok, each.denied) for each in forbidden] == [(False, True)] * (type(peer) is not CODEX)
    assert (bad.ok, bad.denied) == (type(peer) is GEMINI, False)  # Gemini CLI tells no exit code


@of(*ALL)
async def test_the_context_in_use_is_told(peer):
    usage = raw('data: {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 1}}\n\n')
    peer.model.play(
        ["Done.", finish(), usage] if type(peer) is OPENCODE else "Done."
    )  # other dialects have it
    async with user_of(peer) as user:
        await user.says()
        await until(lambda: user.state.context)
    assert 0 < user.state.context.used < user.state.context.size


@of(CLAUDE)
async def test_an_edit_that_claude_code_understates_is_shown_as_it_would_be(peer):
    file = peer.server.folder / "notes.txt"
    file.write_text("one\ntwo\nthree\n")
    overwrite = calls("Write", file_path=str(file), content="x\nx\n")
    everywhere = calls("Edit", file_path=str(file), old_string="x", new_string="y", replace_all=True)
    peer.model.play(peer.server.reads(file.name), overwrite, everywhere, "Done.")
    async with user_of(peer) as user:
        await user.says()
    changes = [change for call in user.asked for change in file_changes(call.diff)]
    assert [(each.created, each.added, each.removed) for each in changes] == [(False, 2, 3), (False, 2, 2)]


@of(CODEX)
async def test_a_file_that_codex_would_delete_or_move_needs_a_look(peer):
    (peer.server.folder / "old.txt").write_text("a\n")
    patches = ("*** Delete File: old.txt", "*** Update File: old.txt\n*** Move to: new.txt\n@@\n-a\n+b")
    async with user_of(peer) as user:
        user.verdict = Verdict.DENIED
        for patch in patches:
            peer.model.play(peer.server.patches(patch))
            await user.says()
    assert [heard(call, peer)[1] for call in user.asked] == [Risk.DESTRUCTIVE, Risk.UNCLEAR]


@of(CODEX)
async def test_the_files_that_a_patch_has_moved_and_deleted_are_told_so(peer):
    for name, text in {"from.txt": "a\n", "empty.txt": "", "emptied.txt": "a\n"}.items():
        (peer.server.folder / name).write_text(text)
    move = "*** Update File: from.txt\n*** Move to: to.txt\n@@\n a"
    patch = f"*** Update File: emptied.txt\n@@\n-a\n*** Delete File: empty.txt\n{move}"
    peer.model.play(peer.server.patches(patch), "Done.")
    async with user_of(peer) as user:
        await user.says()
    changes = file_changes(user.of(ToolCall)[-1].diff)
    assert [(sized(each, str(peer.server.folder), "en"), each.deleted) for each in changes] == [
        ("`emptied.txt`: 1 line removed.", False),
        ("`empty.txt`.", True),
        ("`from.txt`, moved to `to.txt`.", False),
    ]


@of(CLAUDE, CODEX)
async def test_a_command_that_outlives_its_turn_is_in_the_background(peer):
    more = {"run_in_background": True} if type(peer) is CLAUDE else {"yield_time_ms": 250}
    peer.model.play(peer.server.runs("tail -f /dev/null", **more), then="It runs.")
    async with user_of(peer) as user:
        await user.says()
    assert [(each.ok, each.in_background) for each in user.of(ToolResult)] == [(True, True)]


@of(CODEX, OPENCODE)
async def test_a_commands_output_comes_while_it_runs(peer):
    gate = peer.server.folder / "gate"
    peer.model.play(
        peer.server.runs("sh -c 'until [ -e gate ]; do echo waiting; sleep 0.1; done; echo through'"), "Done."
    )
    async with user_of(peer) as user:
        reply = asyncio.create_task(user.says())
        await until(lambda: "waiting" in written(user.events, ToolOutput) or reply.done())
        assert not user.of(ToolResult)
        gate.touch()
        await reply
    assert user.of(ToolResult)[0].output.endswith("waiting\nthrough\n")


@of(CLAUDE, CODEX, GEMINI)
async def test_a_models_error_and_token_limit_are_told_as_such(peer):
    async with user_of(peer) as user:
        peer.model.play(then=status(400, "The prompt is too odd"))
        assert "The prompt is too odd. Try again." in await user.is_told()
        peer.model.play(then=["Once upon a time there was a", token_limit()])
        if type(peer) is GEMINI:  # it gives no sign, and leaves the broken sentence to the gate
            assert await user.says() == "Once upon a time there was a"
        else:
            assert "token" in await user.is_told()


@of(*ALL)
async def test_it_starts_asking_and_keeps_the_users_choices_when_it_is_resumed(peer, monkeypatch, tmp_path):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    asking, other_mode, model, on_the_wire = {
        CLAUDE: ("default", "acceptEdits", "sonnet", "claude-sonnet"),
        CODEX: ("read-only", "workspace-write", "gpt-6-luna", "gpt-6-luna"),
        GEMINI: ("default", "autoEdit", "gemini-2.5-pro", ""),  # which is in the request's path
        OPENCODE: ("build", "plan", "loopback/other", "other"),
    }[type(peer)]
    choices, real = SavedChoices(peer.name), peer.server
    async with user_of(peer, choices=choices) as first:
        assert (first.using(MODE), first.state.option(MODE).current.unasked) == (asking, False)
        for kind, value in ((MODE, "plan"), (MODEL, model), (MODE, other_mode)):
            await first.agent.choose(kind, value)
            assert first.using(kind) == value
        with pytest.raises(AgentError, match='did not take the model "abacus": it is not on offer'):
            await first.agent.choose(MODEL, "abacus")
        peer.model.play("Noted.")
        assert await first.says() == "Noted."
    (real.folder / "mode.txt").write_text("a\n")
    peer.model.play(real.reads("mode.txt"), real.edits("mode.txt", "a", "b"), "Done.")
    async with user_of(peer, first.bookmark, choices=choices) as again:
        assert (again.using(MODE), again.using(MODEL)) == (other_mode, model)
        await again.says()
    assert peer.model.requests[0].get("model", "").startswith(on_the_wire)
    assert (real.folder / "mode.txt").read_text() == ("a\n" if other_mode == "plan" else "b\n")
    assert (again.asked, first.between, again.between, again.reports) == ([], [], [], [])


@of(CLAUDE, CODEX)
async def test_the_effort_reaches_the_model(peer):
    peer.model.play("Done.")
    async with user_of(peer) as user:
        await user.agent.choose(EFFORT, "low")
        await user.says()
    assert '"effort": "low"' in json.dumps(peer.model.requests[0])


@of(CLAUDE, CODEX, GEMINI)
async def test_leaving_a_mode_that_does_not_ask_holds_for_the_running_turn(peer):
    unasked, asking = {
        CLAUDE: ("acceptEdits", "default"),
        CODEX: ("workspace-write", "read-only"),
        GEMINI: ("autoEdit", "default"),
    }[type(peer)]
    go_on, real = threading.Event(), peer.server
    (real.folder / "late.txt").write_text("a\n")
    peer.model.play(
        ["Looking.", wait(go_on), real.reads("late.txt")], real.edits("late.txt", "a", "b"), "Done."
    )
    async with user_of(peer) as user:
        await user.agent.choose(MODE, unasked)
        reply = asyncio.create_task(user.says())
        await until(lambda: user.of(Text))
        await user.agent.choose(MODE, asking)
        if type(peer) is CODEX:
            await until(peer.model.hung_up.is_set)
        go_on.set()
        assert (await reply).endswith("Done.")
    assert [call.action for call in user.asked] == ["edit"]


@of(GEMINI)
async def test_a_mode_that_the_agent_enters_by_itself_is_shown_and_not_written(peer):
    peer.model.play(calls("enter_plan_mode", reason="It is a big change"), "Here is my plan.")
    async with user_of(peer) as user:
        assert await user.says() == "Here is my plan."
        assert user.using(MODE) == "plan"


@of(CLAUDE, CODEX)
async def test_a_correction_joins_the_running_reply(peer):
    go_on = threading.Event()
    peer.model.play(["I will call it", wait(go_on), " sum."], "It is the grand total.")
    async with user_of(peer) as user:
        assert user.state.steers
        wrong = asyncio.create_task(user.says("Add a sum"))
        await until(lambda: user.of(Text))
        right = asyncio.create_task(user.says("No, wait, call it grand total", steers=True))
        with pytest.raises(AgentError, match="correction"):
            await wrong
        await user.agent.choose(EFFORT, "high")  # a round trip, after which it has the correction
        go_on.set()
        assert await right == "It is the grand total."
    assert "call it grand total" in str(peer.model.requests[-1])
    assert "interrupted" not in str(peer.messages(peer.model.requests[-1])[-3:])


@asynccontextmanager
async def with_a_subagent(peer, *its_script):
    """A user whose turn has ended with a subagent at work."""
    own = iter([peer.server.delegates("Count the files", "SUBTASK"), "Started."])
    its = iter(its_script)

    def reply(body):
        is_its = "Hello" not in json.dumps(peer.messages(body))
        return next(its, "Cancelled.") if is_its else next(own, "It is over.")

    peer.model.answer_by(reply)
    async with user_of(peer) as user:
        assert await user.says("Hello") == "Started."
        assert [(call.name, "Count" in call.arguments) for call in user.of(ToolCall)] == [("subagent", True)]
        yield user
        assert user.state.reports_subagents == (type(peer) is CLAUDE)
        if user.state.reports_subagents:
            await until(lambda: Finished() in user.between)
            assert written(user.between) == "It is over."


@of(CLAUDE, CODEX)
async def test_a_background_subagent_holds_no_turn_and_asks_as_itself(peer):
    go_on = threading.Event()
    async with with_a_subagent(peer, [wait(go_on), peer.server.runs("touch counted")], "Four files.") as user:
        go_on.set()
        await until(lambda: not user.subagents[-1].status.open)
    first, *_, last = user.subagents
    assert (first.status, last.status, last.detail) == (JobStatus.PICKED_UP, JobStatus.DONE, "Four files.")
    assert [(call.command, call.subagent) for call in user.asked] == [("touch counted", first.id)]
    assert (peer.server.folder / "counted").exists()


@of(CLAUDE, CODEX)
async def test_a_subagent_can_be_cancelled(peer):
    async with with_a_subagent(peer, ["Counting", wait(threading.Event())]) as user:
        await until(lambda: len(peer.model.requests) == 3)
        await user.agent.cancel_subagent(user.subagents[0].id)
        await until(lambda: user.subagents[-1].status is JobStatus.CANCELLED)


@of(CLAUDE, OPENCODE)
async def test_a_list_of_things_to_do_is_the_plan_and_no_call(peer):
    steps = (("Read it", "completed"), ("Fix it", "in_progress"))
    todos = [{"content": c, "activeForm": c, "status": status, "priority": "high"} for c, status in steps]
    peer.model.play(calls("TodoWrite" if type(peer) is CLAUDE else "todowrite", todos=todos), "On it.")
    async with user_of(peer) as user:
        await user.says()
    assert user.of(Plan, ToolCall, ToolResult) == [Plan(steps)]


@of(*ALL)
async def test_it_gets_the_users_variables_and_mcp_servers_and_asks_before_it_calls_one(peer):
    real = peer.server
    servers = {
        "rig": McpServer(**mcp_server.stdio()),
        "picky": McpServer(**mcp_server.stdio(unknown_switches=["hideTools"])),
    }
    env = {"GREETING": "Good day", "HOME": str(real.home)}
    async with User(real.command, real.folder, env=env, mcp_servers=servers) as user:  # a new process
        peer.model.play(then="Hello.")
        while type(peer) is CODEX and "mcp__rig" not in str(peer.model.requests[-1:]):
            await user.says()  # it does not wait for a server to start
        peer.model.play(
            real.calls_mcp("rig", "search", query="garden"), real.runs("printenv GREETING"), "Done."
        )
        await user.says()
    found, printed = user.of(ToolResult)
    assert ("articles discuss garden" in found.output, printed.output.strip()) == (True, "Good day")
    action, risk = heard(user.asked[0], peer)
    # Gemini CLI gives the arguments only as a line of text.
    said = "use rig search. With title: " if type(peer) is GEMINI else "use rig search. With query: garden."
    assert (action.replace("mcp ", "").startswith(said), "garden" in action, risk) == (True, True, None), (
        action
    )
    assert type(peer) is GEMINI or action.endswith("garden.")
    assert "picky (The agent would get the tools that you have excluded)" in user.reports[0]


@of(CLAUDE, CODEX)
async def test_its_notices_are_no_part_of_the_response(peer):
    peer.model.play("Done.")
    async with user_of(peer, mcp_servers={"broken": McpServer(command="false")}) as user:
        assert await user.says() == "Done."
        await until(lambda: user.reports)
    assert re.fullmatch(r"(Claude Code|Codex): MCP server .broken. failed to start.*", user.reports[0])
    assert (user.of(ToolCall), user.between) == ([], [])


@of(CLAUDE, CODEX)
async def test_the_login_that_it_names_is_one_of_its_commands(peer, tmp_path):
    real = peer.program(tmp_path, peer.model, ANTHROPIC_API_KEY="", OPENAI_API_KEY="")
    real.write(".codex/config.toml", "")
    user = User(real.command, real.folder)
    told = await user.is_told()
    await user.agent.close()
    login = shlex.split(re.search(r'needs you to log in. Run "(.+)" in a terminal', told)[1])
    run = await asyncio.create_subprocess_exec(*login, "--help", cwd=real.folder, stdout=subprocess.PIPE)
    assert re.search(rb"Usage:\s+[\w -]+ login", (await run.communicate())[0])
