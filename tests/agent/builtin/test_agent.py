"""The real model, in its real child process."""

import psutil
import pytest
import pytest_asyncio

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.builtin.catalogue import resolve
from saywell.agent.builtin.turn import grammar
from saywell.agent.model.chat import SystemMessage, UserMessage
from saywell.app.ports.agent import AppTool, Exchange, Finished, Request, Text
from saywell.app.speech.marks import read_marks
from saywell.app.system.errors import SaywellError
from saywell.resources import read_text

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("builtin")]

FRANCE = "What is the capital of France?"
ONE_WORD = {"grammar": 'root ::= "Back"'}


def unheard(_):
    pass


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def agent():
    agent = BuiltinAgent("auto", unheard)
    await agent.start(unheard, None)
    yield agent
    await agent.close()
    assert children() == []


def children():
    found = (child for child in psutil.Process().children(True) if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in found if "saywell.agent.builtin.child" in child.cmdline()]


async def ask(agent, words, **fields):
    events = [event async for event in agent.reply(Request(words, **fields), None)]
    assert events[-1] == Finished()
    return "".join(event.text for event in events if isinstance(event, Text))


async def test_a_short_conversation(agent):
    assert "nothing" in (await ask(agent, "What did I just ask?")).lower()

    marks = read_marks(await ask(agent, FRANCE, voice=True))
    assert "Paris" in marks.spoken
    assert marks.spoken in marks.response

    typed = await ask(
        agent, "What did I just ask?", history=(Exchange(FRANCE, marks.response, marks.spoken),)
    )
    assert "France" in typed
    assert "<spoken>" not in typed


async def test_the_guard_against_loops_leaves_a_quoted_number_alone(agent):
    number = "314159265358979323846264338327950288"  # a token a digit, and so longer than the guard allows
    assert number in await ask(agent, f"My code is {number}. What is my code?")


async def test_the_grammar_holds_any_text_exactly(agent):
    words = 'Say "né" \\ [你] | 5 < 6.'
    prompt = [SystemMessage(read_text("prompts/builtin.md")), UserMessage("Go.")]  # begins as the cache does
    events = [e async for e in agent.chat.complete(prompt, (), {"grammar": grammar([words])})]
    assert events[-1].text == f"<spoken>{words}</spoken>"


async def test_a_model_that_dies_fails_its_turn_and_is_back_for_the_next(agent):
    events = agent.reply(Request("Write a long story."), None)
    while not isinstance(await anext(events), Text):
        pass
    children()[-1].kill()
    with pytest.raises(SaywellError, match="built-in model stopped"):
        _ = [event async for event in events]
    events = [e async for e in agent.chat.complete([SystemMessage(""), UserMessage("Go.")], (), ONE_WORD)]
    assert events[-1].text == "Back"


async def test_a_users_own_file_gets_no_tools_that_its_template_cannot_call():
    agent = BuiltinAgent(str(resolve("auto").locate(unheard)), unheard)
    try:
        written = await ask(agent, FRANCE, tools=(AppTool("delegate", "Pass on.", "task", None),))
    finally:
        await agent.close()
    assert not agent.uses_tools
    assert written.strip()
