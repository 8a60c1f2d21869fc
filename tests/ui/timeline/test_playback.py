from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QWidget

from saywell.app.conversation.intents import Part, Pause, Skip, TryVoice, Tune
from saywell.app.conversation.turns import Card, Delivery, Origin, Outcome, Source, Turn
from saywell.app.conversation.updates import Activity, DesktopSettings, Playback, Status
from saywell.ui.timeline.read_along import ReadAlong

Key = Qt.Key


def answered(response, speech="Fine."):
    card = Card(speech, Source.AUTHORED, Delivery.PLAYING)
    return Turn(1, Origin.VOICE, "Hi", 0, Outcome.ENDED_WELL, response=response, card=card)


def hears(user, index, sentence, part=Part.RESPONSE):
    """Returns the highlighted words, and the character at which they begin."""
    user.is_shown(Status(Activity.SPEAKING, playback=Playback(1, part, index, sentence)))
    user.qtbot.waitUntil(lambda: not user.window.findChild(ReadAlong).findChild(QTimer).isActive())
    sheet = user.find("cardText" if part is Part.SPEECH else "response", within="turn-1")
    for mark in sheet.extraSelections():
        return mark.cursor.selection().toPlainText().split(), mark.cursor.selectionStart()
    return None, None


def mark_is_on_screen(user, name="response"):
    sheet = user.find(name, within="turn-1")
    return sheet.visibleRegion().contains(sheet.marked_place().center())


def test_the_controls_work_while_something_plays_and_nothing_moves(user):
    def places():
        return [
            user.find(name).mapTo(user.window, QPoint()) for name in ("composer", "pause", "tune", "stop")
        ]

    user.clicks("pause")
    before, playback = places(), Playback(None, Part.SPEECH, 0, "A notice.")
    user.is_shown(
        Status(Activity.SPEAKING, microphone_open=True, playback=playback), DesktopSettings(speed=2.4)
    )
    for button in ("back", "pause", "skip"):
        user.clicks(button)
    assert (user.intents, places()) == ([Skip(-1), Pause(), Skip(1)], before)
    user.is_shown(Status(playback=replace(playback, paused=True)))
    assert (user.find("pause").accessibleName(), user.reads("status"), places()) == (
        "Resume",
        "Paused",
        before,
    )


def test_a_drag_is_sent_as_its_first_and_last_and_a_late_echo_does_not_undo_it(user, qtbot):
    user.clicks("tune")
    slider = user.find("speed")
    for steps in range(11, 21):
        slider.setValue(steps)
    user.window.draw(DesktopSettings(speed=1.1))
    qtbot.waitUntil(lambda: len(user.intents) == 2)
    assert (user.intents, user.reads("tune")) == ([Tune(speed=1.1), Tune(speed=2.0)], "2.0×")
    # That last one was never stored, as on a full disk, and in the end the slider says so.
    qtbot.waitUntil(lambda: user.reads("tune") == "1.1×")
    assert len(user.intents) == 2


def test_volume_and_voice_are_set_from_the_keyboard(user):
    user.is_shown(DesktopSettings(speed=1.25, volume=0.5, voices=(("lj", "LJ"), ("cori", "Cori"))))
    user.tabs_to("tune")
    user.presses(Key.Key_Space)
    assert user.find("voice").currentText() == "Automatic"
    for key in (
        Key.Key_Tab,
        Key.Key_Right,
        Key.Key_Tab,
        Key.Key_Down,
        Key.Key_Tab,
        Key.Key_Space,
        Key.Key_Escape,
    ):
        user.presses(key)
    assert (user.intents, user.all("voicePanel")) == ([Tune(volume=0.55), Tune(voice="lj"), TryVoice()], [])


def test_a_sentence_that_comes_twice_is_followed_forward_and_back_and_the_mark_goes_at_the_end(user):
    user.is_shown(answered("Other words.", "🎉 Yes. No. Yes."))
    steps = ((0, "Yes."), (1, "No."), (2, "Yes."), (1, "No."), (0, "Yes."))
    assert [hears(user, *step, Part.SPEECH)[1] for step in steps] == [3, 8, 12, 8, 3]
    user.is_shown(Status())
    assert user.find("cardText").extraSelections() == []


def test_the_mark_waits_through_a_skip_and_stays_on_a_sentence_that_is_said_in_pieces(user):
    run_on = "It goes on " + "and on " * 60 + "to its end."
    user.is_shown(answered(f"Yes. {run_on} Yes."))
    steps = ((0, "Yes."), (1, run_on), (2, run_on), (3, ""), (3, "Yes."), (2, ""), (2, run_on))
    last = len(run_on) + 6
    assert [hears(user, *step)[1] for step in steps] == [0, 5, 5, 5, last, last, 5]


def test_sentences_are_found_through_markdown_tables_and_what_the_voice_says_in_other_words(user):
    user.is_shown(
        answered(
            "# A *plan*\n\nSee [the docs](https://example.com/a) for `load_all`. 先这样。好的。\n\n"
            "| Name | Age |\n|---|---|\n| Bob | 3 |\n| Eve | 4 |\n\n```\nx = 1\n```\n\n"
            "1. Check that `a == b` holds for each row.\n- [x] Ship it"
        )
    )
    said = {
        "A plan": "A plan",
        "See the docs for load_all.": "See the docs for load_all.",
        "先这样。": "先这样。",
        "Name: Bob, Age: 3.": "Bob 3",
        "Name: Eve, Age: 4.": "Eve 4",
        "Code block.": None,
        "1: Check that a equals b holds for each row.": "1. Check that a == b holds for each row.",
        "Done: Ship it.": "Ship it",
    }
    marked = [hears(user, *step)[0] for step in enumerate(said)]
    assert marked == [words and words.split() for words in said.values()]


def test_a_question_is_marked_where_it_is_asked_last(user):
    user.is_shown(answered("You asked: shall I? I looked.\n\nShall I?"))
    assert hears(user, 0, "Shall I?", Part.QUESTION) == (["Shall", "I?"], 30)


def test_a_long_reading_turns_the_pages_and_stays_in_view_unless_the_user_scrolls_away(user):
    user.is_shown(answered("".join(f"This is line {n}.\n\n" for n in range(1000))))
    for index in (0, 60, 999, 2):
        assert hears(user, index, f"This is line {index}.")[0][-1] == f"{index}."
        assert mark_is_on_screen(user)
        assert user.reads("part") == f"Part {1 + (index == 999)} of 2"
    bar = user.find("timeline").verticalScrollBar()
    bar.setValue(5000)
    assert hears(user, 3, "This is line 3.")[0]
    assert bar.value() == 5000
    bar.setValue(0)
    hears(user, 60, "This is line 60.")
    assert mark_is_on_screen(user)
    bar.setValue(5000)
    assert (hears(user, 999, "This is line 999.")[0], user.reads("part")) == (None, "Part 1 of 2")


@pytest.mark.parametrize("scrolled", [False, True])
def test_after_the_card_was_brought_into_view_the_next_turn_is_followed_unless_the_user_went_away(
    user, scrolled
):
    turn, bar = answered("A line.\n\n" * 80), user.find("timeline").verticalScrollBar()
    user.is_shown(turn)
    hears(user, 0, "Fine.", Part.SPEECH)
    assert mark_is_on_screen(user, "cardText")
    if scrolled:
        bar.setValue(300)
    user.is_shown(Status())
    user.is_shown(replace(turn, id=2))
    assert bar.value() == (300 if scrolled else bar.maximum())
    assert user.window.findChild(QWidget, "jumpToLatest").isVisible() == scrolled
