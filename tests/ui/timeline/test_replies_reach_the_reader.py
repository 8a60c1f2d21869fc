"""From an agent's chunks, through the core, to the real window and the export."""

from dataclasses import replace
from random import Random

import pytest

from saywell.app.conversation.updates import Clear
from saywell.app.journal.export import as_markdown
from tests.rig import awkward, replies
from tests.rig.chat import Chat


def answered(user, text, chance):
    """What the window holds in the end, and what viewers make of the export."""
    chat = Chat()
    chance.choice([chat.user_says, chat.user_types])("Well?")
    user.window.draw(Clear())
    for chunk in replies.chunks(text, chance):
        chat.agent_writes(chunk)
        if chance.random() < 0.2:  # the window draws only the latest of what has piled up
            user.window.draw(*chat.turns)
    chat.agent_finishes()
    user.is_shown(*chat.turns)
    # A word that is only in the speech is missing from the response.
    chat.past.turns = {turn.id: replace(turn, card=None) for turn in chat.turns}
    return user.reads("response"), list(awkward.viewed(as_markdown("Title", chat.past)))


@pytest.mark.parametrize("batch", range(3))
def test_no_word_outside_the_agents_own_tags_is_missing(user, batch):
    for seed in range(batch * 20, batch * 20 + 20):
        reply = replies.make_reply(chance := Random(seed))
        window, views = answered(user, reply.text, chance)
        for shown in (window, *(view.text for view in views)):
            assert replies.words_in(shown) == reply.shown, seed
            assert [tag for tag in reply.mentioned if shown.count(tag) < reply.mentioned.count(tag)] == [], (
                seed
            )
        assert [view.live for view in views] == [[], []], seed


def test_no_word_of_awkward_markdown_is_lost_on_the_way(user):
    for seed in range(30):
        text = awkward.response(seed, lines=6)
        window, views = answered(user, text, Random(seed))
        assert awkward.missing(text, window) == [], seed
        assert [(awkward.missing(text, view.text), view.live) for view in views] == [([], [])] * 2, seed
