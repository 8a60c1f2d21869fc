"""Which words the project's names are mended in. Here, mending writes them in capitals."""

from dataclasses import replace

from saywell.app.conversation.intents import Switch
from saywell.app.core import events
from saywell.app.journal.entries import Decided
from tests.rig.chat import Chat


def chat_with_names(*others):
    chat = Chat(*others)
    chat.mended = []

    def with_names(agent, words):
        chat.mended.append((agent, words))
        return words.upper()

    chat.lexicon = replace(chat.lexicon, with_names=with_names)
    return chat


def test_what_is_said_is_mended_and_kept_as_heard_and_what_is_typed_is_not():
    chat = chat_with_names()
    chat.user_says("one")
    chat.agent_answers("Done.")
    chat.do(events.Said("two"))
    chat.agent_answers("Done.")
    chat.user_types("three")
    assert [(turn.words, turn.raw) for turn in chat.turns] == [("ONE", "one"), ("TWO", "two"), ("three", "")]


def test_of_commands_and_answers_to_approvals_only_a_denials_reason_is_mended():
    chat = chat_with_names()
    chat.user_says("clean up")
    chat.agent_asks_to_run("make clean")
    chat.listen()
    chat.user_says("deny, use the other one")
    chat.user_says("stop")
    assert chat.mended == [("main", "clean up"), ("main", "use the other one")]
    assert [record.entry.reason for record in chat.records if isinstance(record.entry, Decided)] == [
        "USE THE OTHER ONE"
    ]


def test_the_names_are_those_of_the_agent_that_is_addressed():
    chat = chat_with_names("frita")
    chat.user_says("Frita, open it")
    assert [agent for agent, _ in chat.mended] == ["frita"]


def test_a_name_that_a_pause_has_split_is_mended_whole():
    chat = chat_with_names()
    chat.user_says("open invoice", hands_free=True)
    chat.user_says("totals dot pie", hands_free=True)
    assert chat.mended[-1] == ("main", "OPEN INVOICE totals dot pie")


def test_a_transcript_under_review_is_mended_but_not_the_users_edit_of_it():
    chat = chat_with_names()
    chat.user_flips(Switch.REVIEW)
    chat.user_says("open it")
    assert chat.draft.text == "OPEN IT"
    chat.user_edits_draft("open that", spoken=True)
    chat.user_sends_draft()
    assert chat.turns[-1].words == "open that"
