import socket

import pytest

from saywell.agent.builtin.catalogue import resolve
from saywell.audio.voices.piper import PiperVoice
from saywell.audio.whisper.store import locate
from saywell.audio.whisper.transcriber import WhisperTranscriber

pytestmark = pytest.mark.xdist_group("whisper")


def unheard(download):
    pass


async def test_with_its_models_on_disk_a_start_contacts_no_one(monkeypatch):
    contacted = []

    def contact(*address, **_):
        contacted.append(address)
        raise OSError("There is no network")

    voice = PiperVoice(None, unheard)
    locate("base", unheard), resolve("auto").locate(unheard)
    await voice.start()
    await voice.close()

    monkeypatch.setattr(socket, "getaddrinfo", contact)
    monkeypatch.setattr(socket.socket, "connect", contact)
    WhisperTranscriber(locate("base", unheard))
    assert resolve("auto").locate(unheard).is_file()
    voice = PiperVoice(None, unheard)
    await voice.start()
    await voice.close()
    assert contacted == []
