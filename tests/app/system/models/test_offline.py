import socket

import pytest

from saywell.agent.builtin.catalogue import resolve
from saywell.app.system.models import hub
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber
from saywell.audio.voices.piper.voice import DEFAULT_VOICE, REPO, PiperVoice, hub_path

pytestmark = pytest.mark.xdist_group("whisper")


def unheard(download):
    pass


async def test_with_its_models_on_disk_a_start_contacts_no_one(monkeypatch):
    contacted = []

    def contact(*address, **_):
        contacted.append(address)
        raise OSError("There is no network")

    locate("tiny", unheard)
    resolve("auto").locate(unheard)
    for suffix in ("", ".json"):
        hub.fetch(REPO, hub_path(DEFAULT_VOICE) + suffix, unheard)

    monkeypatch.setattr(socket, "getaddrinfo", contact)
    monkeypatch.setattr(socket.socket, "connect", contact)
    WhisperTranscriber(locate("tiny", unheard))
    assert resolve("auto").locate(unheard).is_file()
    voice = PiperVoice(None, unheard)
    await voice.start()
    await voice.close()
    assert contacted == []
