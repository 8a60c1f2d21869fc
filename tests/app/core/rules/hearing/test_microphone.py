from saywell.app.conversation.intents import Switch, TalkKey
from saywell.app.core import events


def test_the_microphone_stays_closed_for_typing_and_speaking(chat):
    chat.user_types("Hello")
    chat.do(events.Notified("Tea is ready."))
    assert not chat.status.microphone_open


def test_a_key_press_opens_it_until_the_conversation_has_been_quiet_for_half_a_minute(chat):
    chat.do(TalkKey(down=True))
    assert (chat.state.devices.microphone, chat.state.devices.hands_free) == (True, False)
    chat.user_says("Hello")
    chat.do(TalkKey(down=False))
    chat.wait(100)
    chat.agent_answers("Hi.")
    chat.listen()
    chat.wait(29)
    assert chat.status.microphone_open
    chat.wait(2)
    assert not chat.status.microphone_open
    chat.user_types("Typing does not open it again")
    assert not chat.status.microphone_open


def test_listening_keeps_it_open_and_turning_that_off_closes_it_at_once(chat):
    chat.user_flips(Switch.LISTEN)
    chat.wait(3600)
    assert chat.status.microphone_open
    chat.user_flips(Switch.LISTEN)
    assert not chat.status.microphone_open


def test_mute_closes_it_even_to_the_key_and_what_was_said_is_still_sent(chat):
    chat.user_flips(Switch.LISTEN)
    capture = chat.user_begins(hands_free=True)
    chat.user_flips(Switch.MUTE)
    chat.do(TalkKey(down=True))
    assert not chat.status.microphone_open
    chat.user_ends(capture, "Hello")
    assert chat.sent == ["Hello"]


def test_with_no_microphone_the_status_does_not_claim_to_listen(chat):
    chat.user_flips(Switch.LISTEN)
    chat.do(TalkKey(down=True))
    chat.do(events.MicrophoneChanged(works=False))
    assert (chat.status.activity, chat.status.microphone_open) == ("idle", False)
