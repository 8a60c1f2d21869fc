"""A real model adapter is asked early, through the runner that the core's effects go to."""

import asyncio
import threading
from contextlib import asynccontextmanager

from saywell.agent.model.agent import ModelAgent
from saywell.agent.openai.description import OpenAISettings
from saywell.app.conversation.turns import Origin
from saywell.app.core import effects, events
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import Heard, Record
from saywell.app.ports.agent import Accepted, Text
from saywell.app.runtime.runner.agent_runner import AgentFactories, AgentRunner
from saywell.app.runtime.runner.worker import AgentFactory
from tests.rig.agents.scripted_model import ScriptedModel, calls, last_user_text, status, text, wait

RUN = effects.RunTurn(1)


class Asking:
    def __init__(self, model):
        self.model, self.past, self.posted, self.problems = model, Conversation(), asyncio.Queue(), set()
        chat = OpenAISettings(url=model.url, model=model.name, context_tokens=8000).chat
        factory = AgentFactory("agent", lambda bookmark: ModelAgent(chat()))
        self.runner = AgentRunner(
            AgentFactories(factory, colleague=factory),
            self.past,
            self.posted.put_nowait,
            lambda what, message: self.problems.add(message),
        )

    async def early(self, words):
        """Returns what is posted until reading ahead has ended."""
        self.runner.perform(effects.RequestEarly(words, RUN))
        await self.runner._agent._early._reading
        return [self.posted.get_nowait() for _ in range(self.posted.qsize())]

    def begin(self, words, run=RUN):
        self.past.apply(Record(0, 0, Heard(run.work, words, Origin.VOICE)))
        self.runner.perform(run)

    async def until(self, wanted):
        seen = [await self.posted.get()]
        while not wanted(seen[-1]):
            seen.append(await self.posted.get())
        return seen

    async def turn(self, words, run=RUN):
        self.begin(words, run)
        return await self.until(lambda event: isinstance(event, events.WorkEnded))


@asynccontextmanager
async def asking(*script):
    with ScriptedModel(script) as model:
        asked = Asking(model)
        await asked.runner.start()
        try:
            yield asked
        finally:
            await asked.runner.close()


async def test_the_turn_gets_the_reply_that_was_asked_for_early_and_the_model_is_asked_once():
    async with asking(text("It is ", "noon.")) as asked:
        assert await asked.early("The time?") == [events.RepliedEarly(1, "It is noon.")]
        seen = await asked.turn("The time?")
    assert events.FromAgent(1, Text("It is noon.")) in seen
    assert (seen[-1], len(asked.model.requests)) == (events.WorkEnded(1), 1)


async def test_a_tool_call_waits_for_the_turn_and_then_runs():
    async with asking(calls("delegate", task="Count"), "Started.") as asked:
        assert (await asked.early("Count them"), len(asked.model.requests)) == ([], 1)
        seen = await asked.turn("Count them")
    assert (seen.count(events.Delegated(1, "Count")), seen[-1]) == (1, events.WorkEnded(1))


async def test_the_tool_call_of_a_dropped_request_never_runs():
    async with asking(calls("delegate", task="Count"), "Which ones?") as asked:
        await asked.early("Count them")
        asked.runner.perform(effects.DropEarlyRequest())
        seen = await asked.turn("Count them")
    assert events.FromAgent(1, Text("Which ones?")) in seen
    assert not any(isinstance(event, events.Delegated) for event in seen)


async def test_a_turn_whose_words_or_context_have_changed_is_asked_anew():
    for words, run in (("Book a table for six", RUN), ("Book a table", effects.RunTurn(1, ("Cut short.",)))):
        async with asking("Early.", "Anew.") as asked:
            await asked.early("Book a table")
            seen = await asked.turn(words, run)
        assert events.FromAgent(1, Text("Anew.")) in seen
        assert (last_user_text(asked.model.requests[1]), "Early." in repr(seen)) == (words, False)


async def test_a_failure_is_told_only_once_there_is_a_turn_and_the_request_is_not_repeated():
    async with asking(status(400, "No such model")) as asked:
        assert (await asked.early("Hello"), asked.problems - {""}) == ([], set())
        seen = await asked.turn("Hello")
    assert ("No such model" in seen[-1].failure, len(asked.model.requests)) == (True, 1)


async def test_a_slow_reply_streams_on_into_its_turn_and_stop_hangs_up_on_it():
    async with asking([text("Let me see"), wait(threading.Event())]) as asked:
        asked.runner.perform(effects.RequestEarly("Think", RUN))
        asked.begin("Think")
        seen = await asked.until(lambda event: event == events.FromAgent(1, Text("Let me see")))
        asked.runner.perform(effects.CancelWork(1))
        assert await asyncio.to_thread(asked.model.hung_up.wait, 10)
    assert events.FromAgent(1, Accepted()) in seen


async def test_dropping_hangs_up_so_that_no_more_tokens_are_paid_for():
    sent = threading.Event()
    async with asking([text("Let me see"), lambda out: sent.set(), wait(threading.Event())]) as asked:
        asked.runner.perform(effects.RequestEarly("Think", RUN))
        await asyncio.to_thread(sent.wait, 10)
        asked.runner.perform(effects.DropEarlyRequest())
        assert await asyncio.to_thread(asked.model.hung_up.wait, 10)
    assert asked.posted.empty()
