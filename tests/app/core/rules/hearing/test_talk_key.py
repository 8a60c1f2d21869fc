from saywell.app.conversation.intents import MeterMicrophone, Switch, TalkKey
from saywell.app.conversation.updates import TrialWords
from saywell.app.core import events


def double_tap(chat):
    chat.user_presses_key(0.1)
    chat.wait(0.15)
    chat.user_presses_key(0.1)


def test_a_double_tap_latches_until_the_next_press(chat):
    double_tap(chat)
    chat.wait(60)
    assert (chat.status.latched, chat.state.devices.key_down) == (True, True)
    chat.do(TalkKey(down=True))
    assert not chat.status.key_down


def test_the_tap_that_ends_a_latch_does_not_begin_another(chat):
    double_tap(chat)
    double_tap(chat)
    assert not chat.status.key_down


def test_a_tap_and_then_a_hold_is_a_hold(chat):
    chat.user_presses_key(0.1)
    chat.user_presses_key(2)
    assert not chat.status.key_down


def test_two_taps_far_apart_do_not_latch(chat):
    chat.user_presses_key(0.1)
    chat.wait(1)
    chat.user_presses_key(0.1)
    assert not chat.status.key_down


def test_a_latch_ends_when_its_capture_has_ended_by_itself(chat):
    double_tap(chat)
    chat.do(events.KeyExpired())
    assert (chat.status.key_down, chat.status.latched, chat.status.microphone_open) == (False, False, False)


def test_the_meter_opens_the_microphone_without_listening_and_not_past_mute(chat):
    chat.do(MeterMicrophone(on=True))
    devices = chat.state.devices
    assert (devices.microphone, devices.hands_free, devices.key_down) == (True, False, False)
    chat.user_flips(Switch.MUTE)
    assert not chat.status.microphone_open


def test_what_is_said_to_try_the_microphone_is_shown_and_goes_nowhere_else(chat):
    chat.do(MeterMicrophone(on=True, transcribes=True))
    assert chat.state.devices.hands_free
    chat.user_says("Delete the old branches", hands_free=True)
    unfinished = chat.user_begins(hands_free=True)
    chat.do(MeterMicrophone(on=False))
    chat.user_ends(unfinished, "And the new ones")
    assert chat.done(TrialWords) == [TrialWords("Delete the old branches")]
    assert (chat.sent, chat.turns, chat.status.microphone_open) == ([], [], False)


def test_listening_comes_back_with_the_microphone(chat):
    chat.user_flips(Switch.LISTEN)
    chat.do(events.MicrophoneChanged(works=False))
    chat.do(events.MicrophoneChanged(works=True))
    assert chat.status.activity == "listening"


def test_a_bluetooth_microphone_closes_before_the_answer_but_not_while_listening(chat):
    chat.do(events.MicrophoneIsBluetooth(on=True))
    chat.do(TalkKey(down=True))
    chat.do(events.CaptureBegan(1, hands_free=False))
    chat.wait(2)
    chat.do(TalkKey(down=False))
    assert chat.status.microphone_open  # for the last syllable
    chat.do(events.CaptureEnded(1, 0.1))
    chat.do(events.Transcribed(1, "What time is it?"))
    assert not chat.status.microphone_open
    chat.user_flips(Switch.LISTEN)
    assert chat.status.microphone_open
