"""What every adapter of the Agent port does.

Each adapter's peer is driven by a scripted model. To join, add a function of that model to ADAPTERS.
"""

import asyncio
import threading
from contextlib import AsyncExitStack, aclosing

import pytest

from saywell.agent.errors import SaywellError
from saywell.agent.model.agent import ModelAgent
from saywell.agent.model.openai import OpenAIChat
from saywell.agent.port import Accepted, AppTool, Finished, Reasoning, Request, Text, ToolCall, ToolResult
from tests.rig.scripted_model import (
    ScriptedModel,
    calls,
    cut,
    empty,
    error,
    last_user_text,
    reasoning,
    status,
    text,
    token_limit,
    wait,
)

ADAPTERS = {"openai": lambda model: ModelAgent(OpenAIChat(model.url, model.name))}

ANSWER = "All done. <spoken>Done.</spoken>"


@pytest.fixture(params=ADAPTERS)
async def connect(request):
    async with AsyncExitStack() as stack:

        async def connect(*script):
            model = stack.enter_context(ScriptedModel(script))
            agent = ADAPTERS[request.param](model)
            stack.push_async_callback(agent.close)
            await agent.start(lambda event: pytest.fail(f"unprompted {event}"))
            return agent, model

        yield connect


async def never_asked(call):
    pytest.fail(f"asked to approve {call}")


async def reply(agent, words="Hello", **fields):
    return [event async for event in agent.reply(Request(words, **fields), never_asked)]


def written(events, kind=Text):
    return "".join(event.text for event in events if isinstance(event, kind))


async def test_a_reply_is_accepted_then_streams_as_written_then_finishes(connect):
    agent, _ = await connect([reasoning("Hm", "m."), text("All done. <spo", "ken>Done.</spoken>")])
    events = await reply(agent, voice=True)
    assert (events[0], events[-1]) == (Accepted(), Finished())
    assert (written(events), written(events, Reasoning)) == (ANSWER, "Hmm.")


async def test_text_arrives_before_the_reply_ends(connect):
    go_on = threading.Event()
    agent, _ = await connect(["First", wait(go_on), " and last"])
    async with aclosing(agent.reply(Request("Hello"), never_asked)) as events:
        assert [await anext(events), await anext(events)] == [Accepted(), Text("First")]
        go_on.set()
        assert [event async for event in events] == [Text(" and last"), Finished()]


async def test_the_users_exact_words_go_apart_from_instructions_that_only_a_voice_turn_has(connect):
    words = '  Say "né" \\ 你好 <b>{x}</b>\n'
    agent, model = await connect(ANSWER, "Typed.")
    await reply(agent, words, voice=True, context=("They heard half of it.",))
    await reply(agent, words)
    voice, typed = model.requests
    assert last_user_text(voice) == last_user_text(typed) == words
    for part in ("<spoken>", "They heard half of it."):
        assert part in str(voice)
        assert part not in str(typed)


@pytest.mark.parametrize(
    "failure",
    [[ANSWER, cut()], [ANSWER, error()], [ANSWER, token_limit()], empty(), cut(), status(500)],
    ids=["cut", "error after the speech", "token limit", "nothing", "no response", "server error"],
)
async def test_a_bad_end_never_finishes_is_not_sent_again_and_the_next_turn_works(connect, failure):
    agent, model = await connect(failure, ANSWER)
    with pytest.raises(SaywellError):  # noqa: PT012 - every event before the error is checked
        async for event in agent.reply(Request("Hello", voice=True), never_asked):
            assert event != Finished()
    assert len(model.requests) == 1
    assert written(await reply(agent)) == ANSWER


async def test_a_tool_of_the_apps_runs_unasked_and_the_reply_finishes_once_after_it(connect):
    async def delegate(task):
        return f"Started: {task}"

    agent, _ = await connect(calls("delegate", task="Look"), ANSWER)
    events = await reply(agent, tools=(AppTool("delegate", "Hand work over.", "task", delegate),))
    assert [type(event) for event in events] == [Accepted, ToolCall, ToolResult, Text, Finished]
    assert events[2] == ToolResult(events[1].id, True, "Started: Look")


@pytest.mark.parametrize("busy", [False, True], ids=["while reading", "between events"])
async def test_cancelling_the_reader_ends_the_work_and_the_next_turn_works(connect, busy):
    agent, model = await connect(["Once upon", wait(threading.Event())], ANSWER)
    begun = asyncio.Event()

    async def read():
        async with aclosing(agent.reply(Request("Hello"), never_asked)) as events:
            async for event in events:
                if isinstance(event, Text):
                    begun.set()
                    if busy:
                        await asyncio.Event().wait()

    reader = asyncio.create_task(read())
    await begun.wait()
    reader.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reader
    assert await asyncio.to_thread(model.hung_up.wait, 10)
    assert written(await reply(agent)) == ANSWER


async def test_two_megabytes_in_one_piece_arrive_whole(connect):
    long = "line\u2028and\u2029more\x85é" * 100_000
    agent, _ = await connect(long)
    assert written(await reply(agent)) == long


async def test_text_is_always_storable(connect):
    agent, _ = await connect(text("split \ud83d", "\ude00, alone \ud800!"))
    assert written(await reply(agent)) == "split 😀, alone \ufffd!"


async def test_closing_twice_leaves_nothing_running(connect):
    before = asyncio.all_tasks()
    agent, _ = await connect(ANSWER)
    await reply(agent)
    await agent.close()
    await agent.close()
    await asyncio.sleep(0.05)  # the loop finalises abandoned generators in tasks of its own
    assert asyncio.all_tasks() == before
