import asyncio

import pytest

from saywell.app.conversation.tools import ToolCall, ToolResult, Verdict
from saywell.app.core import events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import Aborted, Bookmark, Finished, Request, Text
from saywell.app.runtime import worker as worker_module
from saywell.app.runtime.tasks import Tasks
from saywell.app.runtime.worker import AgentFactory, Worker


class Office:
    """A worker whose agent is `reply`, with all that it posts."""

    def __init__(self, reply):
        self.reply = lambda request, approve: reply()
        self.posted, self.made, self.closed = asyncio.Queue(), [], asyncio.Event()
        self.worker = Worker(
            AgentFactory("agent", self.make), Conversation(), self.posted.put_nowait, Tasks()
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

    office = Office(reply)
    office.worker.run(1, Request("Hi"))
    seen = await office.until(events.WorkEnded)
    assert (seen[1], seen[-1]) == (events.FromAgent(1, Text("Hello")), events.WorkEnded(1, None))


@pytest.mark.parametrize("bug", [False, True])
async def test_a_reply_that_just_stops_or_raises_has_failed_with_its_text_kept(bug):
    async def reply():
        yield Text("Half")
        if bug:
            raise KeyError("private words")

    office = Office(reply)
    office.worker.run(1, Request("Hi"))
    *_, text, ended = await office.until(events.WorkEnded)
    assert text.event == Text("Half")
    assert ended.failure
    assert "private" not in ended.failure


async def test_an_agent_that_ignores_a_cancel_is_made_anew_from_its_bookmark(monkeypatch):
    monkeypatch.setattr(worker_module, "_CANCEL_PATIENCE", 0.05)

    async def reply():
        yield Bookmark("thread 7")
        try:
            await office.closed.wait()
        except asyncio.CancelledError:
            await office.closed.wait()
        yield Finished()

    office = Office(reply)
    office.worker.run(1, Request("Hi"))
    await office.until(events.BookmarkChanged)
    office.worker.cancel(1)
    assert (await office.until(events.WorkEnded))[-1].failure
    office.worker.run(2, Request("Hi"))
    assert (await office.until(events.WorkEnded))[-1] == events.WorkEnded(2, None)
    assert office.made == [None, "thread 7"]


async def test_a_replaced_agent_leaves_no_message_or_approval_open_between_turns(monkeypatch):
    monkeypatch.setattr(worker_module, "_CANCEL_PATIENCE", 0.05)

    async def reply():
        yield Bookmark("thread 7")
        try:
            await office.closed.wait()
        except asyncio.CancelledError:
            await office.closed.wait()

    office = Office(reply)
    await office.worker.start()
    office.unprompted(Text("The build"))
    asking = asyncio.create_task(office.approve(ToolCall("call 1", "shell", "{}")))
    office.worker.run(1, Request("Hi"))
    await office.until(events.BookmarkChanged)
    office.worker.cancel(1)
    seen = await office.until(events.WorkEnded)
    assert isinstance([e.event for e in seen if isinstance(e, events.Unprompted)][-1], Aborted)
    assert events.ApprovalWithdrawn(events.BETWEEN_TURNS, "call 1") in seen

    office.unprompted(Finished())
    assert office.posted.empty()
    asking.cancel()


async def test_the_text_of_two_messages_is_not_joined():
    async def reply():
        for event in (Text("One."), Text("Tw", new_message=True), Text("o."), Finished()):
            yield event

    office = Office(reply)
    office.worker.run(1, Request("Hi"))
    posted = await office.until(events.WorkEnded)
    assert [item.event for item in posted[1:3]] == [Text("One."), Text("Two.", new_message=True)]


async def test_the_result_of_a_call_that_the_user_denied_says_so_whatever_the_protocol():
    async def reply(request, approve):
        await approve(ToolCall("c", "rm", "{}"))
        yield ToolResult("c", True, "Skipped.")

    office = Office(None)
    office.reply = reply
    office.worker.run(1, Request("Hi"))
    await office.until(events.ApprovalNeeded)
    office.worker.answer(1, "c", Verdict.DENIED)
    assert (await office.until(events.FromAgent))[-1].event == ToolResult("c", False, "Skipped.", denied=True)
