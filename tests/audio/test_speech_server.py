import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.transcribers.server.transcriber import RemoteTranscriber
from saywell.audio.voices.realtime.voice import RealtimeVoice
from saywell.audio.voices.server.voice import RemoteVoice


@pytest.mark.parametrize(
    ("address", "where"),
    [
        ("https://me:password@speech.example:8443/v1?key=secret", "speech.example"),
        ("http://desktop.example:8000/v1", "desktop.example, unencrypted"),
        ("http://localhost:8000/v1", None),
        ("http://[::1]:8000", None),
    ],
)
def test_the_window_is_told_which_other_machine_gets_the_sound_or_the_text(address, where):
    sound = f"The sound of what you say is sent to {where}." if where else ""
    text = f"The text that is spoken is sent to {where}." if where else ""
    assert RemoteTranscriber(address, "model").destination == sound
    assert RemoteVoice(address, "model", "voice").destination == text
    assert RealtimeVoice(address, "model", "voice").destination == text


@pytest.mark.parametrize(
    ("address", "key", "message"),
    [
        ("localhost:8000", None, "not a valid URL"),
        ("http://localhost:99999", None, "not a valid URL"),
        ("", None, "not a valid URL"),
        ("http://localhost:8000", "sk-one\ntwo", "MY_KEY holds stray characters"),
    ],
)
async def test_settings_that_cannot_be_right_are_refused_at_the_start(address, key, message):
    with pytest.raises(AudioError, match=message):
        RemoteTranscriber(address, "model", key, key_hint="MY_KEY")
    for kind in (RemoteVoice, RealtimeVoice):
        voice = kind(address, "model", "voice", key, "MY_KEY")
        with pytest.raises(AudioError, match=message):
            await voice.start()
        await voice.close()
