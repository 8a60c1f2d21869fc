from dataclasses import replace

import pytest

from saywell.app.conversation.turns import Origin, Turn
from saywell.app.conversation.updates import Activity, LiveWords, Status
from saywell.ui.update_pump import LatestUpdates

SPEECH = "and then we go through the list again " * 20


def test_live_words_come_and_go_above_the_text_box_and_nothing_moves(user):
    def places():
        return [(w.mapTo(user.window, w.rect().topLeft()).y(), w.size()) for w in (live, box)]

    user.settle()
    live, box = user.find("liveWords"), user.find("composer")
    before = places()
    assert before[0][0] + live.height() <= before[1][0]
    for text in ("Is <b>it", SPEECH * 1000, ""):
        user.is_shown(LiveWords(text))
        assert user.reads("liveWords").endswith(text[-100:].strip())
        assert places() == before
    assert user.reads("liveWords") == ""


def test_the_latest_of_many_live_words_are_the_ones_on_screen(user):
    def picture(text):
        user.is_shown(LiveWords(text))
        return user.find("liveWords").grab().toImage()

    assert picture(f"{SPEECH} today") != picture(f"{SPEECH} tomorrow")


def test_live_words_that_pile_up_leave_the_last_and_displace_nothing(user):
    latest = LatestUpdates()
    for update in (LiveWords("Run"), Turn(1, Origin.VOICE, "Run it", 0), LiveWords(""), LiveWords("And")):
        latest.put(update)
    user.is_shown(*latest.take())
    assert (user.reads("liveWords"), user.reads("words")) == ("And", "Run it")


@pytest.mark.parametrize("origin", [Origin.VOICE, Origin.ASK])
def test_mended_words_show_what_was_heard_and_others_do_not(user, origin):
    turn = Turn(1, origin, "Use PyTorch", 0)
    user.is_shown(turn)
    assert user.all("raw") == []
    user.is_shown(replace(turn, raw="Use <i>pie torch"))
    assert user.reads("raw") == "Heard as: Use <i>pie torch"


@pytest.mark.parametrize(
    ("status", "shown"),
    [
        (Status(Activity.LISTENING, wake_word="computer"), "Listening for “computer”"),
        (Status(Activity.LISTENING), "Listening"),
        (Status(Activity.WORKING, wake_word="computer"), "Working"),
    ],
)
def test_the_status_names_the_wake_word_while_it_is_awaited(user, status, shown):
    user.is_shown(status)
    assert user.reads("status") == shown
