"""What test_agent.py leaves out, against a real pydantic-ai app in both protocols."""

from contextlib import AsyncExitStack

import pytest

from saywell.agent.tools.config import McpServer
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.conversation.tools import ToolCall, ToolResult, Verdict
from saywell.app.ports.agent import Exchange, Marked, Retracted, Text
from saywell.app.speech.marks import Marks
from saywell.app.system.errors import AgentError
from tests.contracts.peers.agui import AgUi
from tests.contracts.peers.aisdk import AiSdk
from tests.rig.agents.mcp_stand_in import stand_in
from tests.rig.agents.scripted_model import calls, reasoning, tool_results
from tests.rig.agents.web_agent import DELEGATE, User

pytestmark = pytest.mark.xdist_group(AgUi.group)


@pytest.fixture(params=[AgUi, AiSdk], ids=lambda found: found.name)
def peer_class(request):
    return request.param


@pytest.fixture
async def connect(peer):
    peer.server.log.write_text("")
    async with AsyncExitStack() as stack:

        def connect(*script, route=f"/{peer.name}", under="", toolbox=None):
            peer.model.play(*script)
            agent = peer.adapter(peer.server.address + under + route, None, toolbox)
            stack.push_async_callback(agent.close)
            return User(agent, peer.model)

        yield connect


async def test_the_voice_instructions_reach_the_model_beside_the_apps_own(connect):
    user = connect("Hi.")
    await user.says("Hello", voice=True)
    own, aside, words = (message["content"] for message in user.server.requests[0]["messages"])
    assert (own, "<spoken>" in aside, words) == ("You are the rig.", True, "Hello")


async def test_an_mcp_tool_runs_here_once_it_is_approved(connect):
    toolbox = Toolbox({"rig": McpServer.model_validate(stand_in())}, lambda name: False, lambda *_: None)
    await toolbox.start()
    try:
        user = connect(calls("rig__search", query="owls"), "Found three.", toolbox=toolbox)
        user.verdicts = [Verdict.APPROVED]
        assert await user.says() == "Found three."
    finally:
        await toolbox.close()
    assert [call.name for call in user.asked] == ["rig__search"]
    assert tool_results(user.server.requests[1]) == ["Three recent articles discuss owls."]


async def test_one_turn_goes_on_through_every_kind_of_call_at_once(connect, peer):
    first = [reasoning("Hm."), "On it.", calls("erase", name="a"), calls("erase", name="b")]
    first += [calls("add", a=1, b=2), calls("delegate", task="Look")]
    user = connect(first, calls("erase", name="c"), calls("delegate", task="More"), "Done.")
    user.verdicts = [Verdict.APPROVED, Verdict.DENIED, Verdict.APPROVED]
    assert await user.says(voice=True, tools=(DELEGATE,)) == "On it.Done."
    assert peer.server.log.read_text().split() == ["a", "c"]
    assert len(user.of(ToolCall)) == len(user.of(ToolResult)) == 6
    assert [result.id for result in user.of(ToolResult) if not result.ok] == [user.asked[1].id]
    last = user.server.requests[-1]["messages"]
    roles = ["system", "user", "user", "assistant", *["tool"] * 4, *["assistant", "tool"] * 2]
    assert [message["role"] for message in last] == roles
    assert "declined" in str(last)


async def test_a_tool_that_fails_on_the_server_shows_as_failed(connect):
    user = connect(calls("fail"), "It failed.")
    await user.says()
    assert (user.of(ToolResult)[-1].ok, "disk is full" in user.of(ToolResult)[-1].output) == (False, True)


async def test_a_call_that_no_one_can_run_gets_an_error_and_the_turn_goes_on(connect):
    user = connect(calls("confetti"), "No confetti.")
    assert await user.says() == "No confetti."
    assert not user.of(ToolResult)[-1].ok
    assert "confetti" in tool_results(user.server.requests[1])[0]


async def test_speech_and_a_question_arrive_as_data(connect):
    user = connect(calls("mark", tag="spoken", text="Fine."), calls("mark", tag="question", text="Go?"), "Ok")
    await user.says(voice=True)
    assert user.of(Marked) == [Marked("spoken", "Fine."), Marked("question", "Go?")]


async def test_a_draft_that_the_app_rejects_is_never_the_speech(connect):
    user = connect("I guess 5. <spoken>Five.</spoken>", "It is 4.", under="/strict")
    await user.says(voice=True)
    marks = Marks()
    for event in user.of(Text, Retracted):
        marks = marks.feed(event.text) if isinstance(event, Text) else marks.retracted()
    assert (marks.end().spoken, marks.end().response, user.of(ToolCall)) == (None, "It is 4.", [])


async def test_a_history_with_failed_malformed_and_repeated_calls_is_accepted(connect):
    broken = (ToolCall("call_0", "no such", '{"a": '), ToolResult("call_0", False, "Not JSON"))
    good = (ToolCall("call_0", "add", '{"a": 1, "b": 2}'), ToolResult("call_0", True, "3"))
    user = connect("Three.")
    history = (Exchange("Add", "", tools=(broken,)), Exchange("Again", "3", tools=(good,)))
    assert await user.says("What was it?", history=history) == "Three."
    results = [m for m in user.server.requests[0]["messages"] if m["role"] == "tool"]
    assert len({result["tool_call_id"] for result in results}) == 2
    assert "error" in results[0]["content"].lower()


async def test_a_wrong_route_says_so(connect):
    with pytest.raises(AgentError, match=r"HTTP 404\. Use the whole address"):
        await connect(route="/nowhere").says()
