import pytest

from saywell.app.ports.audio import AudioError
from saywell.audio.transcribers.server.transcriber import RemoteTranscriber
from saywell.audio.voices.realtime.voice import RealtimeVoice
from saywell.audio.voices.server.voice import RemoteVoice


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
