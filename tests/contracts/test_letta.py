"""What is particular to Letta, against its real App Server. test_agent.py has the rest."""

import threading
from unittest.mock import ANY

import pytest

from saywell.agent.letta.directory import list_agents
from saywell.agent.letta.server import LettaServer
from saywell.app.conversation.tools import ToolResult, Verdict
from saywell.app.ports.agent import Aborted, Accepted, Finished, Retracted, Text
from saywell.app.system.errors import AgentError
from tests.contracts.peers.letta import KEY, Letta
from tests.rig.agents.letta_user import User, stop
from tests.rig.agents.scripted_model import calls, cut, error, finish, status, token_limit, wait
from tests.rig.waiting import until

pytestmark = [pytest.mark.timeout(90), pytest.mark.xdist_group(Letta.group)]


@pytest.fixture
def peer_class():
    return Letta


@pytest.fixture
def server(peer):
    return peer.server


@pytest.fixture
async def user(server):
    async with User(server.url, "FRITA", key=KEY) as connected:
        yield connected


@pytest.fixture
async def other(server, user):
    """Another of Letta's clients, in the same conversation."""
    async with server.client() as client:
        await client.join(server.ids["Frita"], user.bookmark)
        yield client


async def test_with_two_agents_the_user_is_told_to_name_one(server):
    user = User(server.url, key=KEY)
    assert await list_agents(LettaServer(server.url, KEY)) == ["Frita", "Otto"]
    with pytest.raises(AgentError, match=r"several agents.*Frita, Otto"):
        await user.says()


@pytest.mark.parametrize(("key", "problem"), [(None, "needs a token"), ("wrong", "rejected the token")])
async def test_the_server_wants_its_token(server, key, problem):
    with pytest.raises(AgentError, match=problem):
        await User(server.url, "Frita", key=key).says()


async def test_another_agents_conversation_is_not_resumed(server, user):
    async with User(server.url, server.ids["Otto"], user.bookmark, KEY) as switched:
        assert switched.bookmark != user.bookmark
        assert len(switched.reports) == 1


@pytest.mark.parametrize("chosen", ["strict", "unrestricted"])
async def test_a_new_conversation_asks_first_and_the_users_later_choice_stands(server, user, other, chosen):
    assert await other.join(server.ids["Frita"], user.bookmark) == "standard"
    await other.join(server.ids["Frita"], user.bookmark, mode=chosen)
    async with User(server.url, "Frita", user.bookmark, KEY):
        assert await other.join(server.ids["Frita"], user.bookmark) == chosen


async def test_each_bad_end_of_the_model_is_named(server, user):
    for failure, message in [
        (["Half", token_limit()], "token limit"),
        (["Half", error("Out of memory")], "failed during the reply: Out of memory. Try again"),
        (finish(), "empty reply"),
    ]:
        server.model.play(failure, "A second attempt, which would follow the first one's speech.")
        with pytest.raises(AgentError, match=message):
            await user.says()
        assert len(server.model.requests) == 1


async def test_a_draft_that_is_cut_is_retracted_and_the_second_attempt_answers(server, user):
    server.model.play(["<spoken>It is safe.</spoken>", cut()], "It is not.")
    await user.says()
    retraction = user.events.index(Retracted())
    assert "".join(e.text for e in user.events[retraction:] if isinstance(e, Text)) == "It is not."
    assert user.events[-1] == Finished()


async def test_a_draft_that_is_cut_never_ends_well_when_the_second_attempt_fails(server, user):
    server.model.play(["<spoken>It is safe.</spoken>", cut()], then=status(400))
    with pytest.raises(AgentError):
        await user.says()
    assert (len(server.model.requests), user.of(Finished)) == (2, [])


async def test_another_clients_turn_is_neither_our_answer_nor_ours_to_stop(server, user, other):
    go_on = threading.Event()
    server.model.play(["For ", wait(go_on), "them."], "For us.")
    await other.say("Their question")
    await until(lambda: user.between)
    withdrawn = user.says("A withdrawn question")
    await until(lambda: user.of(Accepted))
    await stop(withdrawn)
    reply = user.says("Our question")
    await until(lambda: user.of(Accepted))
    go_on.set()
    assert await reply == "For us."
    assert user.between == [Text("For "), Text("them."), Finished()]
    assert "A withdrawn question" not in str(server.model.requests)


async def test_an_approval_shows_its_diff_and_leaves_the_screen_when_answered_elsewhere(server, user, other):
    server.model.play(calls("Write", file_path=str(server.work / "list.txt"), content="plums\n"), "Written.")
    reply = user.says()
    await until(lambda: user.asked)
    assert user.asked[0].diff == "--- list.txt\n+++ list.txt\n@@ -1,0 +1,1 @@\n+plums\n"
    await other.allow()
    assert await reply == "Written."
    assert user.withdrawn == user.asked


async def test_a_commands_output_so_far_is_not_its_result(server, user):
    user.verdict.set_result(Verdict.APPROVED)
    server.model.play(
        calls("Bash", command="echo begun; sleep 0.3; exit 3", description="Fail"), "It failed."
    )
    await user.says()
    assert [result.ok for result in user.of(ToolResult)] == [False]


async def test_a_result_that_came_while_saywell_was_away_is_told_once_and_not_as_whole(server, user):
    gate = server.work / "built"
    build = calls(
        "Bash",
        command=f"until [ -e {gate} ]; do sleep 0.05; done",
        description="Build",
        run_in_background=True,
    )
    server.model.play(build, "Begun.", "The build has passed.", "One.", "Two.", "Three.", "Hello.")
    user.verdict.set_result(Verdict.APPROVED)
    conversation = user.bookmark
    await user.says("Build it")
    await until(lambda: user.bookmark != conversation)
    await user.agent.close()
    async with server.client() as other:
        await other.join(server.ids["Frita"], conversation)
        gate.touch()
        await other.next(type="turn_finished")
        for _ in range(3):
            await other.say("Count")
            await other.next(type="turn_finished")
    async with User(server.url, "Frita", user.bookmark, KEY) as back:
        await until(lambda: back.bookmark != user.bookmark)
    assert back.between == [Text("The build has passed."), Aborted(ANY, possibly_whole=True)]
    async with User(server.url, "Frita", back.bookmark, KEY) as again:
        assert (await again.says(), again.between) == ("Hello.", [])


async def test_a_server_that_crashes_in_mid_turn_resumes_the_conversation_but_not_that_turn(server, user):
    server.model.play("Noted.", ["Half", wait(threading.Event())])
    await user.says("The word is plum")
    reply = user.says()
    await until(lambda: user.of(Text))
    server.kill()
    with pytest.raises(AgentError, match="was cut"):
        await reply
    server.model.play(then="Plum.")  # Letta sends the cut message to its model again, unless stopped in time
    server.start()
    assert await user.says("Which word?") == "Plum."
    assert "The word is plum" in str(server.model.requests[-1])
    assert (user.between, user.reports) == ([], [])
