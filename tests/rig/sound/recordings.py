"""Sound for tests: people reading, from Debian's pocketsphinx-testdata, and synthesized speech."""

import atexit
import json
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from saywell.app.ports.audio import HEARING_RATE
from saywell.app.system.models import hub
from saywell.audio.inference import AbortableRun
from saywell.audio.transcribers.parakeet.transcriber import ParakeetTranscriber
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber
from saywell.audio.voices.clips import finished_clip
from saywell.audio.voices.piper.model import PiperModel
from saywell.audio.voices.piper.voice import DEFAULT_VOICE, REPO, hub_path
from tests.rig import needs

YOUNG_MAN = 880  # "He was not an ill-disposed young man."
AMIABLE = 930  # "He might even have been made amiable himself."


def reading(number):
    name = f"sense_and_sensibility_01_austen_64kb-{number:04}.wav"
    return needs.file(f"/usr/share/pocketsphinx/test/data/librivox/{name}", "pocketsphinx-testdata")


@cache
def steady_voice(name=DEFAULT_VOICE):
    """The path of this Piper voice with its randomness off, so that each take of a sentence is the same."""
    model, config = (hub.fetch(REPO, hub_path(name) + end, lambda download: None) for end in ("", ".json"))
    settings = json.loads(config.read_bytes())
    settings["inference"] |= {"noise_scale": 0, "noise_w": 0}
    path = Path(tempfile.mkdtemp(prefix="voice-")) / model.name
    atexit.register(shutil.rmtree, path.parent)
    path.symlink_to(model)
    path.with_suffix(".onnx.json").write_text(json.dumps(settings))
    return path


@cache
def _model(voice):
    path = steady_voice(voice)
    return PiperModel(path, path.with_suffix(".onnx.json"))


def synthesized(text, rate=HEARING_RATE, voice="en_US-john-medium"):
    """With a little silence at each end, and by default in another voice than the assistant's."""
    parts = list(_model(voice).say(text, AbortableRun()))
    clip = finished_clip(np.concatenate([part.samples for part in parts]), parts[0].rate)
    return np.pad(soxr.resample(clip.samples, clip.rate, rate), int(0.3 * rate))


def steady_voice_settings():
    """For a test that listens to the assistant's words."""
    return f"[voice]\nname = {json.dumps(str(steady_voice()))}\n"


def spoken_file(path, text):
    soundfile.write(path, synthesized(text), HEARING_RATE)
    return path


@cache
def whisper():
    return WhisperTranscriber(locate("base", lambda download: None), ["en"])


@cache
def parakeet(*languages):
    return ParakeetTranscriber(needs.parakeet(), languages)


def words(text):
    return " ".join(re.findall(r"\w+", text.lower()))


def words_in(samples, rate):
    """What a listener makes of up to 30 seconds of sound."""
    return words(whisper().transcribe(soxr.resample(samples, rate, HEARING_RATE)).text)
