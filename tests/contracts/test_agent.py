"""What every adapter of the Agent port does, against its real peer. peer.py says how one joins."""

import asyncio
import secrets
import threading
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import pytest

from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Decision, ToolCall, ToolResult, Verdict
from saywell.app.ports.agent import (
    Aborted,
    Accepted,
    AppTool,
    Bookmark,
    Exchange,
    Finished,
    Marked,
    Reasoning,
    Request,
    Text,
)
from saywell.app.system.errors import SaywellError
from tests.contracts.peer import Can
from tests.rig.agents.answerer import DECLINES, Answerer, picks
from tests.rig.agents.scripted_model import (
    calls,
    cut,
    empty,
    error,
    reasoning,
    status,
    text,
    token_limit,
    wait,
)
from tests.rig.waiting import until

pytestmark = pytest.mark.timeout(90)
needs = pytest.mark.needs

ANSWER = "All done. <spoken>Done.</spoken>"


class Talk:
    """An agent, and all that has come from it."""

    def __init__(self, agent):
        self.agent = agent
        self.events = []  # of the latest reply
        self.between = []  # what came between turns
        self.asked = []
        self.verdict = None  # the user's answer to an approval; with None, they never give one
        self.reason = ""
        self.withdrawn = False
        self.bookmark = None

    def unprompted(self, event):
        if isinstance(event, Bookmark):
            self.bookmark = event.token
        elif not isinstance(event, SessionState):
            self.between.append(event)

    async def approve(self, call):
        assert call.id in [event.id for event in self.of(ToolCall)], "asked before the ToolCall event"
        self.asked.append(call)
        try:
            return Decision(self.verdict or await asyncio.Future(), self.reason)
        except asyncio.CancelledError:
            self.withdrawn = True
            raise

    async def says(self, words="Hello", *, linger_at=(), **fields):
        """The text of a reply that ends well. The reader is busy for ever with a `linger_at` event."""
        self.events = []
        async with aclosing(self.agent.reply(Request(words, **fields), self.approve)) as events:
            async for event in events:
                if isinstance(event, Bookmark):
                    self.bookmark = event.token
                else:
                    self.events.append(event)
                if isinstance(event, linger_at):
                    await asyncio.Future()
        assert self.of(Accepted, Finished, Aborted) == [Accepted(), Finished()]
        assert (self.events[0], self.events[-1]) == (Accepted(), Finished())
        return written(self.events)

    @asynccontextmanager
    async def saying(self, words="Hello", **fields):
        """A reply that runs beside the test, and is stopped if it outlasts the block."""
        self.events = []
        reader = asyncio.create_task(self.says(words, **fields))
        try:
            yield reader
        finally:
            if reader.cancel():
                with pytest.raises(asyncio.CancelledError):
                    await reader
            else:
                await reader

    def of(self, *kinds):
        return [event for event in self.events if isinstance(event, kinds)]


@pytest.fixture
def reports():
    return []


@pytest.fixture
async def connect(peer, reports):
    async with AsyncExitStack() as stack:

        async def connect(*script, bookmark=None):
            peer.model.play(*script)
            agent = await stack.enter_async_context(peer.agent(bookmark, reports.append))
            stack.push_async_callback(agent.close)
            talk = Talk(agent)
            await agent.start(talk.unprompted, talk.approve)
            return talk

        yield connect


@pytest.fixture
def token():
    return f"t{secrets.token_hex(4)}"


def written(events):
    pieces = (event for event in events if isinstance(event, Text | Marked))
    return "".join(f"<{p.tag}>{p.text}</{p.tag}>" if isinstance(p, Marked) else p.text for p in pieces)


async def test_a_reply_is_accepted_then_streams_as_written_then_finishes(connect):
    go_on = threading.Event()
    talk = await connect([text("All done. "), wait(go_on), text("<spo", "ken>Done.</spoken>")])
    async with talk.saying(voice=True) as reply:
        await until(lambda: "All done." in written(talk.events) or reply.done())
        assert not talk.of(Finished)
        go_on.set()
        assert await reply == ANSWER
    assert talk.between == []


@needs(Can.REASONING)
async def test_reasoning_stays_apart_from_the_response(connect):
    talk = await connect([reasoning("Hm", "m."), ANSWER])
    assert await talk.says() == ANSWER
    assert "".join(event.text for event in talk.of(Reasoning)) == "Hmm."


async def test_the_users_exact_words_go_apart_from_instructions_that_only_a_voice_turn_has(connect, peer):
    words = 'Say  "né" \\ 你好\n<b>{x}</b>'
    talk = await connect(ANSWER, "Typed.")
    await talk.says(words, voice=True, context=("They heard half of it.",))
    await talk.says(words)
    voice, typed = peer.model.requests
    assert peer.carries(voice, words)
    assert peer.carries(typed, words)
    for part in ("<question>", "They heard half of it."):
        assert part in peer.this_turn(voice)
        assert part not in peer.this_turn(typed)
    assert voice.get("tools") == typed.get("tools")


@pytest.mark.parametrize(
    "failure",
    [
        pytest.param(status(400), id="refused"),
        pytest.param(status(500), id="server error", marks=needs(Can.ONE_TRY)),
        pytest.param(cut(), id="no response", marks=needs(Can.ONE_TRY)),
        pytest.param([ANSWER, cut()], id="cut", marks=needs(Can.TELL_CUT)),
        pytest.param([ANSWER, error()], id="error after the speech", marks=needs(Can.TELL_ERROR)),
        pytest.param([ANSWER, token_limit()], id="token limit", marks=needs(Can.TELL_LIMIT)),
        pytest.param(empty(), id="nothing", marks=needs(Can.TELL_EMPTY)),
    ],
)
async def test_a_bad_end_never_finishes_and_the_next_turn_works(connect, peer, failure):
    talk = await connect()
    peer.model.play(then=failure)
    with pytest.raises(SaywellError):
        await talk.says(voice=True)
    assert not talk.of(Finished)
    assert len(peer.model.requests) == 1 or Can.ONE_TRY not in peer.can
    peer.model.play("Better.")
    assert await talk.says() == "Better."
    assert talk.between == []


async def test_tool_activity_shows_and_the_reply_finishes_once_after_it(connect, peer):
    call, output = peer.free_call()
    talk = await connect(["Looking.", call], ANSWER)
    talk.verdict = Verdict.DENIED
    response = await talk.says(voice=True)
    assert response.startswith("Looking.")
    assert response.endswith(ANSWER)
    *announced, result = talk.of(ToolCall, ToolResult)
    assert {event.id for event in announced} == {result.id}
    assert (result.ok, output in result.output, talk.asked) == (True, True, [])
    assert written(talk.events[talk.events.index(result) :]).strip() == ANSWER
    assert output in str(peer.messages(peer.model.requests[-1]))
    assert "<question>" in str(peer.model.requests[-1]), "the continuation lost the voice instructions"


@needs(Can.APP_TOOLS)
async def test_a_tool_of_the_apps_runs_unasked(connect, peer):
    async def delegate(task):
        return f"Started: {task}"

    talk = await connect(calls("delegate", task="Look"), ANSWER)
    talk.verdict = Verdict.DENIED
    assert await talk.says(tools=(AppTool("delegate", "Hand work over.", "task", delegate),)) == ANSWER
    assert talk.of(ToolResult) == [ToolResult(talk.of(ToolCall)[0].id, True, "Started: Look")]
    assert "Started: Look" in str(peer.messages(peer.model.requests[-1]))
    assert talk.asked == []


@needs(Can.APPROVALS)
@pytest.mark.parametrize("verdict", [Verdict.APPROVED, Verdict.DENIED])
async def test_a_guarded_tool_runs_only_when_approved_and_the_reply_ends_well(connect, peer, token, verdict):
    talk = await connect(peer.guarded_call(token), ANSWER)
    talk.verdict = verdict
    await talk.says()
    [asked], [result] = talk.asked, talk.of(ToolResult)
    assert token in asked.arguments + asked.diff, "the card must show what would run"
    assert result.id == asked.id
    assert result.ok == peer.has_run(token) == (verdict is Verdict.APPROVED)


@needs(Can.APPROVALS)
async def test_the_reason_for_a_denial_reaches_the_model_within_the_reply(connect, peer, token):
    talk = await connect()
    peer.model.play(peer.guarded_call(token), then=ANSWER)  # some ask their model before they have the reason
    talk.verdict, talk.reason = Verdict.DENIED, "use pytest instead"
    assert (await talk.says()).endswith(ANSWER)
    assert "use pytest instead" in str(peer.messages(peer.model.requests[-1]))
    assert not peer.has_run(token)


@needs(Can.APPROVALS)
@pytest.mark.parametrize(
    ("verdict", "questions"),
    [(Verdict.APPROVED, 2), pytest.param(Verdict.ALWAYS, 1, marks=needs(Can.ALWAYS))],
)
async def test_only_always_is_remembered(connect, peer, token, verdict, questions):
    talk = await connect(peer.guarded_call(token), "Once.", peer.guarded_call(token), "Twice.")
    talk.verdict = verdict
    assert [await talk.says(), await talk.says("Again")] == ["Once.", "Twice."]
    assert (len(talk.asked), talk.of(ToolResult)[0].ok) == (questions, True)


@needs(Can.APPROVALS)
async def test_stop_while_asking_withdraws_the_question_and_runs_nothing(connect, peer, token):
    talk = await connect(peer.guarded_call(token))
    async with talk.saying() as reply:
        await until(lambda: talk.asked or reply.done())
    await until(lambda: talk.withdrawn)
    peer.model.play(ANSWER)
    assert await talk.says("Never mind") == ANSWER
    assert (peer.has_run(token), len(talk.asked), talk.between) == (False, 1, [])


@needs(Can.QUESTIONS)
@pytest.mark.parametrize("result", [picks(1), DECLINES], ids=["answered", "declined"])
async def test_a_question_is_put_to_the_user_and_the_reply_goes_on_with_their_answer(connect, peer, result):
    talk, user = await connect(), Answerer(result)
    peer.model.play(await peer.question(talk.agent, "Which colour?", ["Mauve", "Ochre"]), ANSWER)
    talk.verdict = Verdict.APPROVED
    assert (await talk.says(ask=user.ask)).endswith(ANSWER)
    [form] = user.forms
    [question] = form.questions
    assert (question.text, form.blocks) == ("Which colour?", True)
    assert [option.label for option in question.options] == ["Mauve", "Ochre"]
    before, after = (str(request) for request in peer.model.requests[-2:])
    told = {label: after.count(label) - before.count(label) for label in ("Mauve", "Ochre")}
    assert told["Ochre"] - told["Mauve"] == (result is not DECLINES)


@needs(Can.QUESTIONS)
async def test_stop_withdraws_a_question_and_the_next_turn_works(connect, peer):
    talk, user = await connect(), Answerer()
    peer.model.play(await peer.question(talk.agent, "Which colour?", ["Mauve", "Ochre"]))
    talk.verdict = Verdict.APPROVED
    async with talk.saying(ask=user.ask) as reply:
        await until(lambda: user.forms or reply.done())
    await until(lambda: user.withdrawn)
    peer.model.play(ANSWER)
    assert await talk.says("Never mind") == ANSWER
    assert talk.between == []


@pytest.mark.parametrize("linger_at", [(), Text], ids=["while reading", "between events"])
async def test_stop_ends_the_work_and_nothing_of_it_reaches_the_next_turn(connect, peer, linger_at):
    go_on = threading.Event()
    talk = await connect(["Once upon", wait(go_on), " a time"], ANSWER)
    async with talk.saying(linger_at=linger_at) as reply:
        await until(lambda: talk.of(Text) or reply.done())
    if Can.HANG_UP in peer.can:
        await until(peer.model.hung_up.is_set)
    go_on.set()
    assert await talk.says() == ANSWER
    assert talk.between == []


@needs(Can.UNPROMPTED)
async def test_output_between_turns_is_one_message_and_never_the_next_answer(connect, peer):
    talk = await connect("Hello.")
    await talk.says()
    await peer.speak_unprompted(talk.agent, "The build has passed.")
    await until(lambda: Finished() in talk.between)
    peer.model.play(ANSWER)
    assert await talk.says() == ANSWER
    assert written(talk.between) == "The build has passed."
    assert talk.between.index(Finished()) == len(talk.between) - 1


@needs(Can.BOOKMARK)
async def test_a_bookmark_resumes_the_conversation_silently(connect, peer, token, reports):
    first = await connect("I will remember.")
    await first.says(f"The word is {token}")
    await first.agent.close()
    assert first.bookmark
    second = await connect(ANSWER, bookmark=first.bookmark)
    assert await second.says("Which word?", history=(Exchange("Not for this agent", "No."),)) == ANSWER
    sent = str(peer.model.requests[-1])
    assert (token in sent, "I will remember." in sent, "Not for this agent" in sent) == (True, True, False)
    assert (second.between, any(reports)) == ([], False)


@needs(Can.BOOKMARK)
async def test_a_bookmark_that_is_no_good_starts_afresh_and_says_so(connect, reports):
    talk = await connect(ANSWER, bookmark="no-such-conversation")
    assert await talk.says() == ANSWER
    assert any(reports)
    assert talk.bookmark not in (None, "no-such-conversation")


@needs(Can.HISTORY)
async def test_the_history_resumes_the_conversation_with_no_tags_in_a_typed_turn(connect, peer):
    used = (ToolCall("call_old", "note", '{"text": "plum"}'), ToolResult("call_old", True, "Noted"))
    history = (Exchange("The word is plum", "I will remember.", "Will do.", (used,)),)
    talk = await connect(ANSWER)
    assert await talk.says("Which word?", history=history) == ANSWER
    sent = str(peer.messages(peer.model.requests[-1]))
    assert sent.index("The word is plum") < sent.index("I will remember.") < sent.index("Which word?")
    assert "<spoken>" not in sent


@needs(Can.LONG_TEXT)
async def test_two_megabytes_in_one_piece_arrive_whole(connect):
    long = "line\u2028and\u2029more\x85é" * 100_000
    talk = await connect(long)
    assert await talk.says() == long


@needs(Can.BROKEN_TEXT)
async def test_text_is_always_storable(connect):
    talk = await connect(text("split \ud83d", "\ude00, alone \ud800!"))
    assert await talk.says() == "split 😀, alone \ufffd!"


async def test_closing_twice_leaves_nothing_running(peer):
    before = asyncio.all_tasks()
    peer.model.play(ANSWER)
    async with peer.agent(None, lambda problem: None) as agent, AsyncExitStack() as stack:
        stack.push_async_callback(agent.close)
        talk = Talk(agent)
        await agent.start(talk.unprompted, talk.approve)
        await talk.says()
        await agent.close()
    await until(lambda: asyncio.all_tasks() <= before)  # the loop ends abandoned generators in its own tasks
