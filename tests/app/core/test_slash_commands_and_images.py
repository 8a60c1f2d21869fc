import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.images import MOST_IMAGES, TurnImage
from saywell.app.conversation.session import SessionState, SlashCommand
from tests.rig.chat import Chat

NAMES = ("compact", "review", "security-review", "memory", "memory show", "a-b", "ab")
SESSION = SessionState(commands=tuple(map(SlashCommand, NAMES)), takes_images=True)
SHOT, PHOTO = (
    TurnImage("image/png", b"whole shot", "small shot"),
    TurnImage("image/jpeg", b"photo", "small photo"),
)


@pytest.fixture
def chat():
    chat = Chat("frita")
    chat.do(SESSION)
    return chat


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("Slash compact.", "/compact"),
        ("Okay, forward slash, Compact", "/compact"),
        ("/Compact.", "/compact"),
        ("Slash compact, keep the API notes.", "/compact keep the API notes"),
        ("Slash security review", "/security-review"),
        ("Slash memory show", "/memory show"),
        ("Main, slash review", "/review"),
        *(
            (each, each)
            for each in ("Slash prices by ten percent", "Slash contact", "Slash", "Compact", "Slash a b")
        ),
    ],
)
def test_a_slash_command_is_said_by_its_exact_name(chat, said, sent):
    chat.user_says(said)
    assert chat.sent == [sent]


def test_a_slash_command_skips_the_clean_up_model_and_may_print_nothing(chat):
    chat.with_options(cleans_up=True).user_says("Slash compact")
    chat.agent_finishes()
    assert (chat.turns[0].raw, chat.listen()) == ("Slash compact", ["The agent finished without a message."])


def test_what_the_agent_must_be_told_waits_for_a_turn_that_is_no_command(chat):
    chat.with_options(keeps_history=True).user_says("Delete it")
    chat.agent_answers("Gone.")
    chat.user_says("Scratch that")
    for words in ("/compact", "Hello"):
        chat.user_types(words)
        chat.agent_answers("Done.")
    assert [bool(request.context) for request in chat.requests] == [False, False, True]


def test_a_slash_command_is_no_answer_to_a_question(chat):
    chat.user_says("Paint it")
    chat.agent_asks()
    chat.listen()
    chat.user_says("Slash compact")
    chat.user_types("/review")
    assert (chat.answers, [waiting.words for waiting in chat.status.waiting]) == ([], ["/compact", "/review"])


def test_images_go_with_the_next_turn_and_only_their_thumbnails_are_stored(chat):
    for intent in (intents.AttachImage(PHOTO), intents.AttachImage(SHOT), intents.RemoveImage(0)):
        chat.do(intent)
    chat.user_says("Status")
    assert chat.status.images == ("small shot",)
    chat.user_says("What is wrong here?")
    chat.agent_answers("The margin.")
    chat.user_types("Thanks")
    assert [request.images for request in chat.requests] == [(SHOT,), ()]
    assert (chat.status.images, chat.turns[0].images) == ((), ("small shot",))
    assert "whole shot" not in repr(chat.records)


def test_an_image_stays_with_its_agent_and_within_the_limit(chat):
    for _ in range(MOST_IMAGES + 1):
        chat.do(intents.AttachImage(SHOT))
    assert len(chat.status.images) == MOST_IMAGES
    chat.user_says("Frita, hello")
    chat.do(intents.AttachImage(SHOT))  # she takes none
    assert (chat.requests[0].images, chat.status.images) == ((), ())


def test_a_retry_has_its_own_image_and_taking_it_back_returns_it(chat):
    chat.do(intents.AttachImage(SHOT))
    chat.user_says("Look")
    chat.agent_fails()
    chat.do(intents.AttachImage(PHOTO))
    chat.do(intents.Retry())
    assert (chat.requests[1].images, chat.status.images) == ((SHOT,), ("small photo",))
    chat.user_says("Scratch that")
    assert chat.status.images == ("small photo", "small shot")


def test_a_turn_that_is_reopened_keeps_its_image(chat):
    chat.do(intents.AttachImage(SHOT))
    chat.user_says("Look at", hands_free=True)
    chat.user_says("the margin", hands_free=True)
    chat.agent_finishes()
    assert (chat.sent[-1], chat.requests[-1].images) == ("Look at the margin", (SHOT,))


def test_after_a_restart_the_agent_is_told_that_an_image_is_missing(chat):
    for words in ("Look", "And here"):
        chat.do(intents.AttachImage(SHOT))
        chat.user_types(words)
    chat.open()
    chat.do(intents.Retry())
    chat.agent_answers("Where?")
    chat.do(intents.Resume())
    assert chat.sent[1:] == ["Look", "And here"]
    assert all("missing" in request.context[-1] and not request.images for request in chat.requests[1:])
