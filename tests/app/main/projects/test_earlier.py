"""The agent's earlier conversations, and the text box's files and images, in the running app."""

import asyncio

import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.turns import Turn
from saywell.app.conversation.updates import ConversationList, EarlierConversations, FoundFiles, Status
from saywell.app.main.cli import run
from saywell.app.system.errors import SaywellError
from tests.app.main.projects.test_live import ctl
from tests.rig.agents.acp_agent import SESSION, StandIn, answers, completes, ends, errs, says, starts, update
from tests.rig.service import window

CAN = {"loadSession": True, "sessionCapabilities": {"list": {}}, "promptCapabilities": {"image": True}}
HISTORY = [
    update("user_message_chunk", content={"type": "text", "text": "Fix the cart"}),
    *(says("Looking."), starts(), completes(), says("Fixed. <spoken>It is fixed.</spoken>"), answers()),
]


@pytest.fixture
def shop(machine, monkeypatch):
    monkeypatch.setattr("saywell.app.runtime.live_parts.LiveParts.load", lambda *_, **__: None)

    def with_agent(load=HISTORY):
        folder = machine.folder("shop")
        listed = {
            "sessionId": SESSION,
            "cwd": str(folder),
            "title": "The cart",
            "updatedAt": "2026-03-04T12:00",
        }
        agent = StandIn(
            machine.folder(".agent"),
            [says("Done."), ends()],
            initialize=[answers(protocolVersion=1, agentCapabilities=CAN)],
            list=[answers(sessions=[listed])],
            load=load,
        )
        machine.configure("voice.speak = false", coder={"command": agent.command, "folder": str(folder)})
        return agent

    return with_agent


async def test_an_earlier_conversation_is_shown_and_gone_on_with_and_stored_only_once(shop):
    agent = shop()
    async with window("--agent", "coder") as user:
        user.does(intents.ListEarlier())
        [earlier] = (await user.sees(EarlierConversations)).conversations
        user.does(intents.ResumeEarlier(earlier.id))
        turn = await user.sees(Turn)
        assert (turn.words, turn.response.split(), turn.card) == (
            "Fix the cart",
            ["Looking.", "Fixed."],
            None,
        )
        assert (turn.tools[0].result.ok, turn.tools[0].position, turn.time) == (
            True,
            len("Looking."),
            earlier.time,
        )
        assert "session/prompt" not in agent.noted("method")
        await user.asks("And the total")
        assert agent.noted("method")[-2:] == ["session/load", "session/prompt"]

        await ctl("new")
        await ctl("earlier", earlier.id)
        user.does(intents.FindConversations())
        listed = await user.sees(ConversationList)
        assert [(each.title, each.number) for each in listed.summaries] == [("The cart", listed.current)]


async def test_ctl_lists_them(shop, capsys):
    shop()
    async with window("--agent", "coder") as user:
        await user.sees(Status)
        await asyncio.to_thread(run, ["ctl", "earlier"])
    assert capsys.readouterr().out == f"{SESSION}  2026-03-04 12:00  The cart\n"


async def test_one_that_the_agent_no_longer_has_leaves_the_open_conversation_alone(shop):
    shop(load=[errs("Resource not found", -32002)])
    async with window("--agent", "coder") as user:
        await user.asks("Hello")
        user.does(intents.ResumeEarlier("gone"))
        await user.is_told("no longer has that conversation")
        with pytest.raises(SaywellError, match="no longer has that conversation"):
            await ctl("earlier", "gone")
        user.does(intents.FindConversations())
        listed = await user.sees(ConversationList)
        assert [(each.title, each.number) for each in listed.summaries] == [("Hello", listed.current)]


async def test_a_model_has_none(shop):
    async with window("--base-url", "http://127.0.0.1:9/v1", "--model", "m") as user:
        user.does(intents.ListEarlier())
        assert "Only a coding agent" in (await user.sees(EarlierConversations)).trouble


async def test_files_are_found_and_an_images_thumbnail_is_deleted_with_its_conversation(shop, machine):
    def stored():
        return b"".join(file.read_bytes() for file in machine.data.rglob("journal*"))

    agent = shop()
    (machine.folder("shop") / "cart.py").touch()
    async with window("--agent", "coder", warm=True) as user:
        await user.sees(Status, lambda status: status.session.takes_images)
        user.does(intents.FindFiles("ca"))
        assert (await user.sees(FoundFiles)).paths == ("cart.py",)
        user.does(intents.AttachImage(TurnImage("image/png", b"whole", "THUMBNAIL")))
        await user.asks("Look at @cart.py")
        assert [block["type"] for block in agent.noted("params")[-1]["prompt"]] == [
            "text",
            "resource_link",
            "image",
        ]
        assert (b"THUMBNAIL" in stored(), b"d2hvbGU" in stored()) == (True, False)
        user.does(intents.FindConversations())
        user.does(intents.DeleteConversation((await user.sees(ConversationList)).current))
    assert b"THUMBNAIL" not in stored()
