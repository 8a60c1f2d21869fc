"""Every control outside the conversation, clicked as a user would."""

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QProgressBar

from saywell.app.conversation.intents import (
    CancelJob,
    Discard,
    EditDraft,
    Escape,
    Flip,
    Hotkey,
    IgnoreRecorder,
    Resume,
    Send,
    Stop,
    StopAndSend,
    Switch,
    TalkKey,
)
from saywell.app.conversation.turns import Job, JobStatus, Origin, Turn
from saywell.app.conversation.updates import (
    Activity,
    AgentInfo,
    Discretion,
    Draft,
    Level,
    Problem,
    Progress,
    Remedy,
    Status,
    Waiting,
)

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
SWITCHES = {
    "listen": Switch.LISTEN,
    "speak": Switch.SPEAK,
    "mute": Switch.MUTE,
    "doNotDisturb": Switch.DO_NOT_DISTURB,
    "review": Switch.REVIEW,
}


@pytest.mark.parametrize(("name", "switch"), SWITCHES.items())
def test_a_toggle_asks_and_shows_only_what_the_status_says(user, name, switch):
    user.is_shown(Status(switches=frozenset()))
    user.clicks(name)
    assert user.intents == [Flip(switch)]
    assert not user.find(name).isChecked()
    user.is_shown(Status(switches=frozenset({switch})))
    assert [each for each in SWITCHES if user.find(each).isChecked()] == [name]


@pytest.mark.parametrize("width", [440, 1100])
def test_do_not_disturb_counts_what_it_holds(user, width):
    user.window.resize(width, 700)
    user.is_shown(Status(switches=frozenset({Switch.DO_NOT_DISTURB}), ambient_waiting=3))
    assert "3" in user.reads("doNotDisturb")


def test_stop_works_when_there_is_something_to_stop_and_escape_always(user):
    user.clicks("stop")
    user.presses(Key.Key_Escape)
    user.is_shown(Status(can_stop=True))
    user.clicks("stop")
    assert user.intents == [Escape(), Stop()]


def test_each_activity_has_its_own_plain_words(user):
    words = set()
    for activity in Activity:
        user.is_shown(Status(activity))
        words.add(user.reads("status"))
    assert len(words) == len(Activity)
    assert {"Listening", "Transcribing", "Working", "Speaking"} <= words


def test_an_open_microphone_shows_in_the_window_and_its_title(user):
    user.is_shown(Status(microphone_open=True), Level(0.5))
    assert (user.reads("microphone"), user.find("level").lit) == ("Microphone open", 5)
    assert "microphone open" in user.window.windowTitle()
    user.is_shown(Status(switches=frozenset({Switch.MUTE})))
    assert (user.reads("microphone"), user.all("level"), user.window.windowTitle()) == (
        "Muted",
        [],
        "Saywell",
    )


def test_the_header_names_the_agent_its_caveat_and_where_text_goes(user):
    user.is_shown(AgentInfo("SmolLM2", "It is small.", "Text goes to Microsoft."))
    assert (user.reads("agent"), user.reads("caveat")) == ("SmolLM2", "It is small.")
    assert user.reads("onlineVoice") == "Text goes to Microsoft."
    user.is_shown(AgentInfo("Other"))
    assert user.all("caveat") == user.all("onlineVoice") == []


def test_the_empty_window_names_the_hotkey_until_the_first_turn(user):
    user.window.show_hotkeys({Hotkey.TALK: "Ctrl+Alt+Space"})
    user.settle()
    assert "Ctrl Alt Space" in user.find("howToTalk").accessibleName()
    user.is_shown(Turn(1, Origin.TYPED, "Hello", 0))
    assert user.all("welcome") == []


def test_enter_sends_and_shift_enter_starts_a_line(user):
    height = user.find("input").height()
    user.types("one")
    user.presses(Key.Key_Return, Modifier.ShiftModifier)
    user.types("two")
    user.settle()
    assert user.find("input").height() > height
    user.presses(Key.Key_Return)
    user.types("three")
    user.clicks("send")
    user.types("four")
    user.presses(Key.Key_Return, Modifier.ControlModifier)
    assert user.intents == [Send("one\ntwo"), Send("three"), Send("four", replacing=True)]
    assert user.reads("input") == ""


def test_a_blank_box_sends_nothing(user):
    user.types("  ")
    user.presses(Key.Key_Return)
    user.presses(Key.Key_Return, Modifier.ControlModifier)
    assert user.intents == []


def test_a_draft_joins_typed_text_and_is_sent_as_voice_once(user):
    user.is_shown(Draft(1, ""))
    user.types("Typed.")
    user.is_shown(Draft(1, "Type Spoken.", spoken=True, added="Spoken."))
    user.types("!")
    user.presses(Key.Key_Return)
    user.types("Typed again")
    user.presses(Key.Key_Return)
    assert user.intents == [Send("Typed. Spoken.!", voice=True), Send("Typed again")]


def test_another_conversations_draft_takes_the_place_of_this_ones_and_undo_does_not_bring_it_back(user):
    user.is_shown(Draft(1, "Delete the branches", spoken=True))
    user.types("!")
    user.is_shown(Draft(2, "Other"))
    user.presses(Key.Key_Z, Modifier.ControlModifier)
    user.presses(Key.Key_Return)
    assert user.intents == [Send("Other")]
    assert user.edits == [EditDraft(1, "Delete the branches!", spoken=True), EditDraft(2, "")]


def test_what_is_typed_before_the_conversation_has_loaded_joins_its_draft(user):
    user.types("Early")
    user.is_shown(Draft(1, "Stored"))
    assert user.edits == [EditDraft(1, "Early Stored")]


@pytest.mark.parametrize("draft", ["Spoken", "I"])
def test_typing_over_a_whole_draft_makes_a_typed_turn(user, draft):
    user.is_shown(Draft(1, draft, spoken=True))
    user.presses(Key.Key_A, Modifier.ControlModifier)
    user.types("Typed")
    user.presses(Key.Key_Return)
    assert user.intents == [Send("Typed")]


def test_the_talk_button_is_held_with_the_mouse(user, qtbot):
    qtbot.mousePress(user.find("talk"), LEFT)
    assert user.intents == [TalkKey(True)]
    qtbot.mouseRelease(user.find("talk"), LEFT)
    assert user.intents == [TalkKey(True), TalkKey(False)]


def test_a_repeating_space_on_the_talk_button_is_one_hold(user, qtbot):
    user.tabs_to("talk")
    talk = user.find("talk")
    qtbot.keyPress(talk, Key.Key_Space)
    for kind in (QEvent.Type.KeyRelease, QEvent.Type.KeyPress) * 3:
        QApplication.sendEvent(talk, QKeyEvent(kind, Key.Key_Space, Modifier.NoModifier, " ", True))
    assert user.intents == [TalkKey(True)]
    qtbot.keyRelease(talk, Key.Key_Space)
    assert user.intents == [TalkKey(True), TalkKey(False)]


@pytest.mark.parametrize("mishap", ["focus moves", "window hides", "window deactivates", "mouse returns"])
def test_a_lost_release_does_not_leave_the_talk_button_down(user, qtbot, mishap):
    user.tabs_to("talk")
    talk, spot, nothing = user.find("talk"), QPointF(5, 5), Qt.MouseButton.NoButton
    qtbot.mousePress(talk, LEFT)
    moved = QMouseEvent(QEvent.Type.MouseMove, spot, spot, nothing, nothing, Modifier.NoModifier)
    {
        "focus moves": user.find("input").setFocus,
        "window hides": user.window.hide,
        "window deactivates": lambda: QApplication.sendEvent(
            user.window, QEvent(QEvent.Type.WindowDeactivate)
        ),
        "mouse returns": lambda: QApplication.sendEvent(talk, moved),
    }[mishap]()
    assert user.intents == [TalkKey(True), TalkKey(False)]
    qtbot.mouseRelease(talk, LEFT)
    assert len(user.intents) == 2


def test_waiting_utterances_are_counted_and_can_be_discarded_or_sent_now(user):
    user.is_shown(
        Status(turn_running=True, waiting=(Waiting(4, "First", False), Waiting(5, "Second", False)))
    )
    assert user.reads("waitingCount") == "2 waiting"
    assert [words.text() for words in user.all("waitingWords")] == ["First", "Second"]
    assert user.all("resume") == []
    user.clicks("discardOne", within="waiting-5")
    user.clicks("discard")
    user.clicks("stopAndSend")
    user.presses(Key.Key_Return, Modifier.ControlModifier)
    assert user.intents == [Discard(5), Discard(), StopAndSend(), StopAndSend()]


def test_held_utterances_can_be_resumed(user):
    user.is_shown(Status(waiting=(Waiting(4, "First", True),)))
    assert (user.reads("waitingCount"), user.all("stopAndSend")) == ("1 held", [])
    user.clicks("resume")
    assert user.intents == [Resume()]
    user.is_shown(Status())
    assert user.all("waiting") == []


def test_a_job_shows_its_statuses_and_notes_and_can_be_cancelled_while_open(user):
    assert user.all("jobs") == []
    steps = ((JobStatus.PICKED_UP, ""), (JobStatus.WORKING, "search"))
    user.is_shown(Job(7, "Find debates", steps))
    assert (user.reads("jobStatus"), user.reads("jobDetail")) == ("Working", "search")
    user.clicks("cancelJob")
    assert user.intents == [CancelJob(7)]
    user.is_shown(Job(7, "Find debates", (*steps, (JobStatus.DONE, "")), ("Found three.",)))
    user.clicks("jobNotes")
    user.clicks("jobHistory")
    assert user.reads("jobNotesText") == "Found three."
    assert user.reads("jobHistoryText") == "Task: Find debates\nPicked up\nWorking: search\nDone"
    assert user.all("cancelJob") == []
    user.clicks("jobsTitle")
    assert user.all("job-7") == []


def test_an_open_job_stays_in_view_among_many_ended_ones(user):
    ended = (Job(number, "Old", ((JobStatus.DONE, ""),)) for number in range(1, 1000))
    user.is_shown(Job(0, "Slow", ((JobStatus.WORKING, ""),)), *ended)
    assert user.all("job-0")
    assert len(user.all("jobStatus")) == 11
    user.clicks("earlierJobs")
    assert len(user.all("jobStatus")) == 21


def test_problems_replace_by_topic_and_go_when_over_or_dismissed(user):
    user.is_shown(Problem("microphone", "None found."), Problem("voice", "Offline."))
    user.is_shown(Problem("microphone", "Only silence."))
    assert [text.toPlainText() for text in user.all("problemText")] == ["Only silence.", "Offline."]
    user.clicks("dismiss", within="problem-voice")
    user.is_shown(Problem("microphone", ""), Problem("unheard of", ""))
    assert user.all("problemText") == user.intents == []


def test_a_problem_with_a_remedy_has_a_button_that_follows_it(user):
    ignore = IgnoreRecorder("obs")
    user.is_shown(
        Problem("voice", "Offline."), Problem("call obs", "obs records.", Remedy("Ignore it", ignore))
    )
    assert user.reads("remedy") == "Ignore it"
    user.clicks("remedy")
    assert user.intents == [ignore]


def test_a_download_shows_its_progress_until_it_is_finished(user):
    user.is_shown(Progress("Model", 3_000_000_000, 6_000_000_000))
    bar = user.find("download").findChild(QProgressBar)
    assert (user.reads("downloadAmount"), bar.value() / bar.maximum()) == ("3.0 GB of 6.0 GB", 0.5)
    user.is_shown(Progress("Model", 5_000_000, None))
    assert user.reads("downloadAmount") == "5 MB"
    user.is_shown(Progress("Model", 0, None, finished=True))
    assert user.all("download") == []


def test_a_latched_key_says_how_to_send(user):
    user.is_shown(Status(Activity.HEARING, key_down=True, latched=True))
    assert (user.reads("status"), user.reads("talk")) == ("Key latched", "Tap to send")


@pytest.mark.parametrize(
    ("switches", "why", "said"),
    [
        (
            {Switch.LISTEN},
            Discretion.CALL,
            "Listening is suspended while another program uses the microphone.",
        ),
        (set(), Discretion.LOCKED, "Automatic speech is held while the screen is locked."),
    ],
)
def test_the_window_says_why_it_holds_back(user, switches, why, said):
    user.is_shown(Status(switches=frozenset(switches), discretion=frozenset({why})))
    assert user.reads("discretion").startswith(said)
    user.is_shown(Status())
    assert user.all("discretion") == []
