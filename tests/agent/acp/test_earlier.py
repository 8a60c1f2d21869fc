"""The agent's earlier conversations."""

import pytest

from saywell.agent.acp import earlier
from saywell.app.conversation.tools import ToolResult
from saywell.app.system.errors import AgentError
from tests.rig.agents.acp_agent import answers, completes, errs, says, starts, update
from tests.rig.agents.acp_user import written

LISTS = [
    answers(protocolVersion=1, agentCapabilities={"loadSession": True, "sessionCapabilities": {"list": {}}})
]


def said(text, message=None):
    return update("user_message_chunk", content={"type": "text", "text": text}, messageId=message)


async def test_those_of_this_folder_are_listed_latest_first_and_an_endless_list_ends(meet, tmp_path):
    sessions = [
        {
            "sessionId": "old",
            "cwd": str(tmp_path),
            "title": "Old\n\x1bone",
            "updatedAt": "2026-01-01T00:00:00Z",
        },
        {"sessionId": "odd", "cwd": str(tmp_path), "updatedAt": "yesterday"},
        {
            "sessionId": "new",
            "cwd": str(tmp_path),
            "title": "Hi What follows comes from Saywell, the",
            "updatedAt": "2026-02-01T00:00:00Z",
        },
        {"sessionId": "elsewhere", "cwd": "/other"},
    ]
    user = await meet(initialize=LISTS, list=[answers(sessions=sessions, nextCursor="more")])
    listed = await user.agent.earlier_conversations()
    assert [(each.id, each.title) for each in listed] == [("new", "Hi"), ("old", "Old one"), ("odd", "")]
    assert user.peer.noted("params")[-1]["cursor"] == "more"


async def test_an_agent_that_has_no_list_says_so(meet):
    with pytest.raises(AgentError, match="does not list"):
        await (await meet()).agent.earlier_conversations()


async def test_the_history_has_the_users_own_words_and_reaches_no_one_else(meet, monkeypatch):
    monkeypatch.setattr(earlier, "MOST_TURNS", 2)
    load = [
        *(said("Forgotten", "0"), says("Long ago.")),
        *(
            said("Fix @a", "1"),
            said("[@a](file:///a)", "1"),
            said(f"\n\n{earlier._INSTRUCTIONS} Be brief.", "1"),
        ),
        *(says("[Function Call: shell]"), starts(), completes()),
        *(said("[Function Response: shell]"), says("Fixed.")),
        *(said("Thanks", "2"), answers(), says("Welcome.")),
    ]
    user = await meet(load=load)
    first, second = await user.agent.history_of("conversation")
    assert (first.words, written(first.events), second.words, written(second.events)) == (
        "Fix @a",
        "Fixed.",
        "Thanks",
        "Welcome.",
    )
    assert ToolResult("c", True, "ok") in first.events
    assert (user.between, "session/prompt" in user.peer.noted("method")) == ([], False)


@pytest.mark.parametrize(
    ("error", "told"),
    [
        ("Resource not found", "no longer has that conversation"),
        ("It is in use", "could not open that conversation: It is in use"),
    ],
)
async def test_one_that_is_gone_or_cannot_be_opened_gets_a_clear_message(meet, error, told):
    user = await meet(load=[errs(error)])
    with pytest.raises(AgentError, match=told):
        await user.agent.history_of("gone")
