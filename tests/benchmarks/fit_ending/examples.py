"""Finished and unfinished speech, cut into pieces just as the app cuts it."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soxr

from saywell.app.ports.audio import HEARING_RATE
from saywell.audio.inference import AbortableRun
from saywell.audio.voices.kokoro import store
from saywell.audio.voices.kokoro.model import RATE, KokoroModel
from saywell.audio.voices.kokoro.phonemes import phonemes_of
from tests.benchmarks.hearing.clips import labels, load, with_its_times
from tests.benchmarks.names.__main__ import VOICES
from tests.benchmarks.names.cases import SENTENCES, name_cases
from tests.rig import needs
from tests.rig.sound import recordings
from tests.rig.sound.pieces import pieces_heard

_SHORT_REPLIES = """Yes. No. Stop. Okay. Approve. Deny. Thanks. Continue. Go on. Go ahead. Do it. Yes, please.
No, thanks. Why? What? Status. Help. Try again. Never mind. Sounds good. Commit that. Ship it. Undo that.
Say that again. The second one. Both. Not yet. Is it done? Any luck? What changed? Keep going. That's all.
Good morning. Louder. Slower. Yeah. Nope. Right. Correct. Exactly. Perfect. Great. Done. Later. Neither.
Proceed. Retry. Resume. Pause. Quiet. Discard that. Copy that. Go back. Plan mode. Stop listening. Approve all
edits. Confirm sixty one. Option two. Number three. Tomorrow. Python. Postgres. Agreed. Rejected. Finished?
Really? How come? Which one? Explain. Summarize. Revert. Deploy. Merge it. Show me. Looks fine. Of course."""
_BLOCK = HEARING_RATE // 20


@dataclass(frozen=True)
class Example:
    samples: np.ndarray
    finished: bool


def recorded(data, chance):
    """Every second clip. The benchmarks take the others."""
    for folder in ("commands", "read", "accented"):
        for row in labels(data / folder)[::2]:
            samples = load(data / folder / row["file"], HEARING_RATE)
            for speed, quiet in ((1, 60), (0.9, chance.uniform(12, 40)), (1.1, chance.uniform(12, 40))):
                changed = soxr.resample(samples, HEARING_RATE * speed, HEARING_RATE)
                yield from _whole_and_cut(_with_hiss(changed, quiet, chance), chance)


def synthesized(chance):
    """What one says to a coding agent. A comma makes the voice stop as if to think."""
    with_names = [case.said for case in name_cases(Path(__file__).parents[2], 80, seed=0)]
    for text, say in _in_turn([*SENTENCES["plain"].strip().splitlines(), *with_names], chance):
        words = text.split()
        yield from _whole_and_cut(say(text), chance, can_be_cut=len(words) > 3)
        if len(words) > 4 and chance.random() < 0.6:
            begun = " ".join(words[: chance.integers(1, len(words))]).rstrip(",.")
            yield from (Example(piece, False) for piece in pieces_heard(say(f"{begun},"))[-1:])


def short(data, chance):
    """Without these, a word or two would always pass for the start of a sentence."""
    replies = re.findall(r"\w[^.?]*.", " ".join(_SHORT_REPLIES.split()))
    sounds = [say(text) for text, say in _in_turn(replies * 3, chance)]
    sounds += [recordings.synthesized(text, voice=voice) for text in replies for voice in VOICES]
    sounds += [load(data / "words" / row["file"], HEARING_RATE) for row in labels(data / "words")[::2]]
    for samples in sounds:
        yield from (Example(piece, True) for piece in pieces_heard(_with_hiss(samples, 40, chance))[-1:])


def _in_turn(texts, chance):
    """Each text, with one of Kokoro's English voices to say it."""

    def say(model, accent, text):
        run = AbortableRun()
        sound = model.encode(phonemes_of(text, accent), run).sound(range(1), run)
        return _with_hiss(soxr.resample(sound, RATE, HEARING_RATE), chance.uniform(20, 50), chance)

    voices = sorted(Path(needs.kokoro()).parent.glob("[ab]*.bin"))
    for first, voice in enumerate(voices):
        accent = store.accent_of(voice.name)
        model = KokoroModel(store.locate(print), voice, accent)
        yield from ((text, partial(say, model, accent)) for text in texts[first :: len(voices)])


def _with_hiss(samples, decibels_below, chance):
    samples = np.pad(samples, (chance.integers(_BLOCK), HEARING_RATE // 2))
    hiss = chance.normal(0, samples.std() / 10 ** (decibels_below / 20), len(samples))
    return (samples + hiss).astype(np.float32)


def _whole_and_cut(samples, chance, can_be_cut=True):
    pieces = pieces_heard(samples)
    yield from (Example(piece, piece is pieces[-1]) for piece in pieces[-3:])
    if pieces and can_be_cut:
        clip = with_its_times(samples)
        for start in (chance.uniform(0.15, 0.4), chance.uniform(0.45, 0.65)):
            cut = _faded_into_background(samples, clip.quietest(start, start + 0.25))
            yield from (Example(piece, False) for piece in pieces_heard(cut)[-1:])


def _faded_into_background(samples, at):
    """A bare cut would teach that digital silence means a pause."""
    blocks = samples[: len(samples) // _BLOCK * _BLOCK].reshape(-1, _BLOCK)
    background = blocks[np.argsort(blocks.std(axis=1))[:8]].ravel()
    fade = np.linspace(1, 0, _BLOCK // 2, dtype=np.float32)
    background[: len(fade)] += fade * (samples[at : at + len(fade)] - background[: len(fade)])
    return np.concatenate([samples[:at], background])
