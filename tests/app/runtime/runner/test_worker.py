import asyncio
import threading

import pytest

from saywell.app.conversation.tools import Decision, ToolCall, ToolOutput, ToolResult, Verdict
from saywell.app.core import events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import Aborted, Bookmark, Delayed, Finished, Request, Text
from saywell.app.runtime.runner import worker as worker_module
from saywell.app.runtime.runner.worker import AgentFactory, Worker
from saywell.app.runtime.tasks import Tasks
from saywell.app.system.errors import SaywellError


class Harness:
    """A worker whose agent is `reply`, with all that it posts."""

    def __init__(self, reply):
        self.reply = lambda request, approve: reply()
        self.posted, self.made, self.closed = asyncio.Queue(), [], asyncio.Event()
        self.problems = {}
        self.worker = Worker(
            AgentFactory("agent", self.make),
            Conversation(),
            self.posted.put_nowait,
            Tasks(),
            self.problems.__setitem__,
        )

    def make(self, bookmark):
        self.made.append(bookmark)
        return self

    async def start(self, unprompted, approve):
        self.unprompted, self.approve = unprompted, approve

    async def close(self):
        self.closed.set()

    async def until(self, kind):
        seen = [await self.posted.get()]
        while not isinstance(seen[-1], kind):
            seen.append(await self.posted.get())
        return seen


async def test_text_is_joined_and_only_a_finished_reply_ends_well():
    async def reply():
        for event in (Text("He"), Text("llo"), Finished()):
            yield event

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    seen = await harness.until(events.WorkEnded)
    assert (seen[1], seen[-1]) == (events.FromAgent(1, Text("Hello")), events.WorkEnded(1, None))


async def test_the_output_of_each_running_call_is_joined_apart_from_the_others():
    async def reply():
        for event in (ToolOutput("a", "1"), ToolOutput("a", "2"), ToolOutput("b", "3"), Finished()):
            yield event

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    seen = await harness.until(events.WorkEnded)
    assert [each.event for each in seen[1:3]] == [ToolOutput("a", "12"), ToolOutput("b", "3")]


@pytest.mark.parametrize("bug", [False, True])
async def test_a_reply_that_just_stops_or_raises_has_failed_with_its_text_kept(bug):
    async def reply():
        yield Text("Half")
        if bug:
            raise KeyError("private words")

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    *_, text, ended = await harness.until(events.WorkEnded)
    assert text.event == Text("Half")
    assert ended.failure
    assert "private" not in ended.failure


async def test_an_agent_that_ignores_a_cancel_is_made_anew_from_its_bookmark(monkeypatch):
    monkeypatch.setattr(worker_module, "_CANCEL_PATIENCE", 0.05)

    async def reply():
        yield Bookmark("thread 7")
        try:
            await harness.closed.wait()
        except asyncio.CancelledError:
            await harness.closed.wait()
        yield Finished()

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    await harness.until(events.BookmarkChanged)
    harness.worker.cancel(1)
    assert (await harness.until(events.WorkEnded))[-1].failure
    harness.worker.run(2, Request("Hi"))
    assert (await harness.until(events.WorkEnded))[-1] == events.WorkEnded(2, None)
    assert harness.made == [None, "thread 7"]


async def test_a_replaced_agent_leaves_no_message_or_approval_open_between_turns(monkeypatch):
    monkeypatch.setattr(worker_module, "_CANCEL_PATIENCE", 0.05)

    async def reply():
        yield Bookmark("thread 7")
        try:
            await harness.closed.wait()
        except asyncio.CancelledError:
            await harness.closed.wait()

    harness = Harness(reply)
    await harness.worker.start()
    harness.unprompted(Text("The build"))
    asking = asyncio.create_task(harness.approve(ToolCall("call 1", "shell", "{}")))
    harness.worker.run(1, Request("Hi"))
    await harness.until(events.BookmarkChanged)
    harness.worker.cancel(1)
    seen = await harness.until(events.WorkEnded)
    assert isinstance([e.event for e in seen if isinstance(e, events.Unprompted)][-1], Aborted)
    assert events.ApprovalWithdrawn(events.BETWEEN_TURNS, "call 1") in seen

    harness.unprompted(Finished())
    assert harness.posted.empty()
    asking.cancel()


async def test_an_agent_that_is_still_being_made_when_its_worker_closes_is_never_started():
    class SlowToImport(Harness):
        def make(self, bookmark):
            imported.wait()
            return self

    imported, harness = threading.Event(), SlowToImport(None)
    starting = asyncio.create_task(harness.worker.start())
    await asyncio.sleep(0)
    await harness.worker.close()
    imported.set()
    with pytest.raises(SaywellError, match="was closed"):
        await starting
    assert not hasattr(harness, "unprompted")


async def test_the_text_of_two_messages_is_not_joined():
    async def reply():
        for event in (Text("One."), Text("Tw", new_message=True), Text("o."), Finished()):
            yield event

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    posted = await harness.until(events.WorkEnded)
    assert [item.event for item in posted[1:3]] == [Text("One."), Text("Two.", new_message=True)]


async def test_the_result_of_a_call_that_the_user_denied_says_so_whatever_the_protocol():
    async def reply(request, approve):
        await approve(ToolCall("c", "rm", "{}"))
        yield ToolResult("c", True, "Skipped.")

    harness = Harness(None)
    harness.reply = reply
    harness.worker.run(1, Request("Hi"))
    await harness.until(events.ApprovalNeeded)
    harness.worker.answer(1, "c", Decision(Verdict.DENIED))
    assert (await harness.until(events.FromAgent))[-1].event == ToolResult(
        "c", False, "Skipped.", denied=True
    )


async def test_a_wait_for_a_busy_server_is_shown_until_the_turn_is_stopped():
    async def reply():
        yield Delayed(6.5)
        await asyncio.Future()

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    await harness.until(events.FromAgent)
    assert "tries again in 7 s" in harness.problems["busy 1"]
    harness.worker.cancel(1)
    await harness.until(events.WorkEnded)
    assert harness.problems == {"busy 1": ""}


async def test_a_stop_that_overtakes_a_correction_also_cancels_the_reply_that_it_was_to_steer():
    cancelled = asyncio.Event()

    async def reply():
        try:
            yield Text("Once")
            await asyncio.Future()
        finally:
            cancelled.set()

    harness = Harness(reply)
    harness.worker.run(1, Request("Hi"))
    await harness.until(events.FromAgent)
    harness.worker.run(2, Request("No, wait", steers=True), corrects=1)
    harness.worker.cancel(2)
    assert (await harness.until(events.WorkEnded))[-1].work == 2
    await cancelled.wait()
