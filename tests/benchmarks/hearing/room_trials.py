"""Trials in the virtual room, in real time. Each takes a bench, the recordings' folder and a count."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from saywell.app.main.control import client
from saywell.app.ports.audio import HEARING_RATE
from tests.benchmarks.endurance.installation import soon
from tests.benchmarks.hearing.clips import Clip, held_out, load, phrases_heard, spread, squeeze
from tests.rig import needs
from tests.rig.sound.recordings import parakeet
from tests.rig.sound.room import RATE


def latency(bench, data, count):
    return _converse(bench, held_out(data, count))


def think(bench, data, count):
    bench.think = 0.8
    result = latency(bench, data, count)
    bench.think = 0.0
    return result


def noisy(bench, data, count):
    """Kitchen noise 10 dB below the speech, from before it until well after."""
    kitchen, mixed = load(data / "noise" / "kitchen.flac"), []
    for index, clip in enumerate(held_out(data, count)):
        speech = np.pad(clip.samples, (RATE // 2, RATE // 2))
        noise = np.resize(np.roll(kitchen, -2 * index * RATE), len(speech))
        ratio = np.std(clip.samples[int(clip.start * RATE) : int(clip.end * RATE)]) / np.std(noise)
        mixed.append(Clip(speech + noise * ratio / 10**0.5, clip.start + 0.5, clip.end + 0.5, clip.phrases))
    return _converse(bench, mixed)


def long_utterance(bench, data, count):
    """Commands run together for about 30 s, with no pause long enough to end a turn."""
    commands, joined = iter(held_out(data)), []
    for _ in range(count):
        parts = []
        while sum(map(len, parts)) < 28 * RATE:
            last = next(commands)
            parts.append(last.samples[int(last.start * RATE) : int(last.end * RATE)])
        samples = np.concatenate([*parts, last.samples[int(last.end * RATE) :]])
        joined.append(Clip(samples, 0, sum(map(len, parts)) / RATE, last.phrases))
    return _converse(bench, joined)


def _converse(bench, commands):
    to_request, to_answer, transcripts, began = [], [], [], bench.room.now()
    for clip in commands:
        said = bench.say(clip)
        sounded, requests = bench.first_sound(said), bench.since(said.start)
        bench.end_turn(said)
        transcripts.append(" ".join(words for _, words in requests))
        if sounded:
            to_request.append(requests[-1][0] - said.end)
            to_answer.append(sounded - said.end)
    return {
        "to_request_ms": spread(to_request),
        "to_answer_ms": spread(to_answer),
        "unanswered": len(commands) - len(to_answer),
        "requests_a_turn": round(len(bench.since(began)) / len(commands), 2),
        "phrases_heard": phrases_heard([clip.phrases for clip in commands], transcripts),
        "each_ms": [round(1000 * seconds) for seconds in to_answer],
    }


def pauses(bench, data, count):
    """A second of silence in mid-command. Whole is at least 80% as long as Parakeet's text of it uncut."""
    talked_over = whole = 0
    commands = held_out(data, count)
    texts = [parakeet("en").transcribe(clip.samples).text for clip in held_out(data, count, HEARING_RATE)]
    for clip, uncut in zip(commands, texts, strict=True):
        said = bench.say(clip.with_pause())
        bench.first_sound(said)
        bench.end_turn(said)
        talked_over += any(sound.start < said.end for sound in bench.sounds(said.start))
        whole += any(
            at > said.end - 0.3 and len(squeeze(words)) >= 0.8 * len(squeeze(uncut))
            for at, words in bench.since(said.start)[-1:]
        )
    return {"whole": round(whole / count, 3), "talked_over": round(talked_over / count, 3)}


def barge(bench, data, count):
    """Each command is said over the answer to the one before."""
    delays, heard, (first, *interruptions) = [], 0, held_out(data, count + 1)
    bench.long_answers = True
    bench.first_sound(said := bench.say(first))
    for interruption in interruptions:
        time.sleep(1.2)  # by now 1.5 s have been played, so the turn is not reopened
        said = bench.say(interruption)
        sounds = bench.room.heard(said.start - 0.5).sounds(gap=0.6)
        if sounds and sounds[0].start < said.start and sounds[0].end < said.end - 0.3:
            delays.append(max(0.0, sounds[0].end - said.start))
        bench.first_sound(said)
        words = squeeze(" ".join(words for _, words in bench.since(said.start)))
        heard += any(squeeze(phrase) in words for phrase in interruption.phrases)
    bench.end_turn(said)
    bench.long_answers = False
    return {
        "to_silence_ms": spread(delays),
        "not_stopped": count - len(delays),
        "heard": round(heard / count, 3),
    }


def echo(bench, data, count):
    invented, played = 0, []
    bench.long_answers = True
    for clip in held_out(data, count):
        said = bench.say(clip)
        reply = bench.answer(said.end)
        invented += sum(len(bench.since(first.start)) for first in bench.sounds(said.end)[:1])
        played.append(round(reply.end - reply.start, 1) if reply else None)
    bench.long_answers = False
    return {"invented_turns": invented, "answer_seconds": played}


def echo_under_load(bench, data, count):
    """Every core is kept busy by a process of the app's own priority."""
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        return echo(bench, data, count)


def kitchen(bench, data, minutes):
    return _nobody_talks(bench, load(data / "noise" / "kitchen.flac"), minutes)


def typing(bench, data, minutes):
    folder = needs.file("/usr/share/buckle/wav", "bucklespring-data")
    keys, random = [load(file) for file in sorted(folder.glob("*.wav"))], np.random.default_rng(0)
    sound = np.zeros(61 * RATE, np.float32)
    for at in np.cumsum(random.exponential(0.12 * RATE, 450)).astype(int) % (60 * RATE):
        key = keys[random.integers(len(keys))][:RATE]
        sound[at : at + len(key)] += key
    return _nobody_talks(bench, sound, minutes)


def music(bench, data, minutes):
    tracks = sorted(Path(needs.file("/usr/share/asterisk/moh", "asterisk-moh-opsound-wav")).glob("*.wav"))
    return _nobody_talks(bench, np.concatenate([load(track)[: 60 * RATE] for track in tracks]), minutes)


def _nobody_talks(bench, sound, minutes):
    said = bench.room.say(np.resize(sound, int(minutes * 60 * RATE)))
    time.sleep(4)
    return {"invented_turns": len(bench.since(said.start))}


def dictation(bench, data, minutes):
    """From the key's release to the request, after one command of about five seconds and after many."""
    commands = held_out(data)
    last = min(commands, key=lambda clip: abs(clip.end - clip.start - 5))

    def dictate(spoken):
        samples = np.concatenate([clip.samples for clip in spoken])
        said = bench.say(Clip(samples, 0, len(samples) / RATE - (len(last.samples) / RATE - last.end)))
        bench.first_sound(said)
        bench.end_turn(said)
        (moment, words), phrases = bench.requests[-1], [clip.phrases for clip in spoken]
        return round(1000 * (moment - said.end)), phrases_heard(phrases, [words] * len(spoken))

    lengths = np.cumsum([len(clip.samples) for clip in commands])
    long, heard = dictate([*commands[: np.searchsorted(lengths, minutes * 60 * RATE)], last])
    short = round(np.median([dictate([last])[0] for _ in range(3)]))
    return {"after_5_s_ms": short, "after_minutes_ms": long, "phrases_present": heard}


def start(bench, data, count):
    """The app is started anew for each command, which is said as soon as the microphone is open."""
    to_listening, to_answer = [], []
    for clip in held_out(data, count):
        began = bench.restart()
        soon(lambda: "mic" in bench.room.used_by(), "the microphone", every=0.1)
        to_listening.append(bench.room.now() - began)
        to_answer += [ms / 1000 for ms in _converse(bench, [clip])["each_ms"]]
    return {
        "to_listening_ms": spread(to_listening),
        "to_answer_ms": spread(to_answer),
        "unanswered": count - len(to_answer),
    }


def rest(bench, data, seconds):
    """After three turns: memory, and the share of one core while a quiet room is listened to."""
    latency(bench, data, 3)
    process = bench.own_process()

    def share_of_a_core():
        process.cpu_percent()
        bench.room.say(np.random.default_rng(0).normal(0, 0.003, seconds * RATE).astype(np.float32))
        return round(process.cpu_percent(), 1)

    result = {"memory_mb": round(process.memory_info().rss / 1e6), "listening_cpu_percent": share_of_a_core()}
    if bench.assistant == "saywell":
        client.request("listen-toggle")
        time.sleep(31)  # the speaker stays open for half a minute
        result["closed_cpu_percent"] = share_of_a_core()
    return result
