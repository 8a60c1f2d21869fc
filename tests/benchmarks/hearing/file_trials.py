"""Trials on the recordings themselves, with no room. Each takes the recordings' folder and a count."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from concurrent.futures import Future

import numpy as np
from faster_whisper import WhisperModel
from jellyfish import levenshtein_distance

from saywell.app.ports.audio import HEARING_RATE
from saywell.app.words.addressing.wake_word import after_wake_word
from saywell.app.words.dictionary import is_ordinary
from saywell.audio.hearing.files import read_audio
from saywell.audio.hearing.recording import hear_samples
from saywell.audio.transcribers.parakeet import store
from saywell.audio.transcribers.parakeet.transcriber import ParakeetTranscriber
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.transcribers.whisper.transcriber import WhisperTranscriber
from tests.benchmarks.hearing.clips import clips, labels, phrases_heard, spread
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import PROGRAM, served_by
from tests.rig.sound.recordings import parakeet


def _base():
    return locate("base", lambda download: None)


def phrases(data, count):
    """`saywell talk` beside faster-whisper with its own defaults."""
    rows = labels(data / "commands")[:count]
    files, expected = [data / "commands" / row["file"] for row in rows], [row["phrases"] for row in rows]
    with ScriptedModel(lambda body: "Yes.") as model, tempfile.TemporaryDirectory() as home:
        command = [PROGRAM, "talk", "--json", *served_by(model), *files]
        output = subprocess.run(
            command, env=os.environ | {"SAYWELL_HOME": home}, capture_output=True, check=True
        )
    heard = [
        event["text"] for event in map(json.loads, output.stdout.splitlines()) if event["kind"] == "heard"
    ]
    whisper = WhisperModel(str(_base()), device="cpu", compute_type="int8")
    stock = ["".join(segment.text for segment in whisper.transcribe(str(file))[0]) for file in files]
    return {
        "saywell": phrases_heard(expected, heard),
        "stock": phrases_heard(expected, stock),
        "looped": sum(bool(re.search(r"\b(\w.*)\W+\1\b", text.lower())) for text in heard),
        "false_wakes": sum(
            after_wake_word(text, word, is_ordinary) is not None
            for text in heard
            for word in ("computer", "jarvis")
        ),
    }


def models(data, count):
    """Parakeet beside Whisper base, clip by clip in turn, with the language left open."""
    transcribers = {
        "parakeet": ParakeetTranscriber(store.locate(print)),
        "whisper": WhisperTranscriber(_base()),
    }
    result = {name: {} for name in transcribers}
    for folder in ("commands", "read", "accented", "words"):
        rows = labels(data / folder)[:count]
        sounds = [read_audio(data / folder / row["file"]) for row in rows]
        heard = [{name: _words(each, sound) for name, each in transcribers.items()} for sound in sounds]
        for name in transcribers:
            result[name][folder] = _score(folder, rows, [texts[name] for texts in heard])
    speech = np.concatenate([read_audio(data / "read" / row["file"]) for row in labels(data / "read")])
    for seconds in (1, 4, 10, 30):
        sound = speech[: seconds * HEARING_RATE]
        runs = [{name: _cpu_seconds(each, sound) for name, each in transcribers.items()} for _ in range(5)]
        for name in transcribers:
            result[name][f"cpu_ms_for_{seconds}_s"] = spread([run[name] for run in runs])["p50"]
    return result


def accuracy(folder, data, count):
    """With Parakeet: the share of phrases heard in commands/, and elsewhere of words that are wrong."""
    rows = labels(data / folder)[:count]
    texts = [_words(parakeet(), read_audio(data / folder / row["file"])) for row in rows]
    return {"score": _score(folder, rows, texts)}


def wake_word(data, count):
    """With Parakeet: how many lone wake words are caught, and how many are heard in the commands."""

    def heard(folder):
        rows = labels(data / folder)[:count]
        return [(row, _words(parakeet(), read_audio(data / folder / row["file"]))) for row in rows]

    def wakes(text, word):
        return after_wake_word(text, word, is_ordinary) is not None

    caught = [wakes(text, *row["phrases"]) for row, text in heard("words")]
    false = sum(wakes(text, word) for _, text in heard("commands") for word in ("computer", "jarvis"))
    return {"caught": round(sum(caught) / len(caught), 3), "false_wakes": false}


def _score(folder, rows, texts):
    if folder == "commands":
        return phrases_heard([row["phrases"] for row in rows], texts)
    pairs = list(zip(rows, texts, strict=True))
    if folder == "words":
        return sum(after_wake_word(text, row["phrases"][0], is_ordinary) is not None for row, text in pairs)
    letters = defaultdict(lambda: chr(0x4E00 + len(letters)))  # one for each word, so that words are counted

    def spelled(text):
        return "".join(letters[word] for word in re.findall(r"[\w']+", text.lower()))

    errors = sum(levenshtein_distance(spelled(row["text"]), spelled(text)) for row, text in pairs)
    return round(errors / sum(len(spelled(row["text"])) for row in rows), 3)


def _cpu_seconds(transcriber, samples):
    began = time.process_time()
    transcriber.transcribe(samples)
    return time.process_time() - began


def _words(transcriber, samples):
    def transcribe(piece, stale):
        done = Future()
        done.set_result(transcriber.transcribe(piece))
        return done

    return " ".join(piece.result().text for piece in hear_samples(samples, transcribe))


def noise(data, count):
    """What reaches the transcriber: of each noise at six gains, and of lone words over the kitchen."""

    def pieces(samples):
        return len(hear_samples(samples.astype(np.float32), lambda piece, stale: Future()))

    noises = {file.stem: read_audio(file) for file in sorted((data / "noise").glob("*.flac"))}
    result = {
        name: sum(pieces(sound * 10 ** (decibels / 20)) for decibels in range(-12, 19, 6))
        for name, sound in noises.items()
    }
    for decibels in (20, 10, 5, 0):
        caught = 0
        for number, clip in enumerate(clips(data / "words", count, HEARING_RATE)):
            word = clip.samples[int(clip.start * HEARING_RATE) : int(clip.end * HEARING_RATE)]
            sound = noises["kitchen"][number * HEARING_RATE :][: 6 * HEARING_RATE].copy()
            sound[2 * HEARING_RATE :][: len(word)] += word * sound.std() / word.std() * 10 ** (decibels / 20)
            caught += bool(pieces(sound))
        result[f"words_at_{decibels}_db"] = caught
    return result
