"""Slash commands, mentions of files, and images."""

import pytest

from saywell.app.conversation.images import TurnImage
from saywell.app.conversation.session import SlashCommand
from saywell.app.system.errors import AgentError
from tests.rig.agents.acp_agent import SESSION, answers, ends, says, update

SHOT = TurnImage("image/png", b"shot", "small")


def prompt(user):
    return user.peer.noted("params")[-1]["prompt"]


async def test_its_commands_are_known_and_one_goes_with_nothing_that_could_be_its_arguments(meet):
    offered = [{"name": "compact", "description": "Make\nroom", "input": {"hint": "focus"}}]
    new = [update("available_commands_update", availableCommands=offered), answers(sessionId=SESSION)]
    user = await meet([ends()], new=new)
    assert user.state.commands == (SlashCommand("compact", "Make room", "focus"),)
    await user.says("/compact tests", voice=True, context=("They were cut off.",))
    assert prompt(user) == [{"type": "text", "text": "/compact tests"}]


async def test_only_a_file_of_the_project_becomes_a_link(meet, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "key"
    for file in (tmp_path / "cart.py", tmp_path / "my notes.md", outside):
        file.touch()
    (tmp_path / "link").symlink_to(outside)
    user = await meet([says("Yes."), ends()])
    words = f'See @cart.py:3, (@"my notes.md") and @cart.py. Not @link @{outside} @../x @. @gone'
    words += f" me@cart.py @a\0 @{'x' * 5000}"
    await user.says(words)
    text, *links = prompt(user)
    assert text["text"] == words
    assert [(link["type"], link["name"], link["uri"]) for link in links] == [
        ("resource_link", name, (tmp_path / name).as_uri()) for name in ("cart.py", "my notes.md")
    ]


async def test_an_image_goes_to_an_agent_that_takes_them(meet):
    hello = [answers(protocolVersion=1, agentCapabilities={"promptCapabilities": {"image": True}})]
    user = await meet([says("Yes."), ends()], initialize=hello)
    await user.says("Look", images=(SHOT,))
    assert (user.state.takes_images, prompt(user)[1]) == (
        True,
        {"type": "image", "mimeType": "image/png", "data": "c2hvdA=="},
    )


async def test_any_other_is_sent_nothing(meet):
    user = await meet()
    with pytest.raises(AgentError, match="does not take images"):
        await user.says("Look", images=(SHOT,))
    assert (user.state.takes_images, "session/prompt" in user.peer.noted("method")) == (False, False)
