"""Trials in the virtual room, in real time. Each takes a bench, the recordings' folder and a count."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from saywell.app.main.control import client
from tests.benchmarks.hearing.clips import Clip, clips, load, phrases_heard, spread, squeeze
from tests.rig import needs
from tests.rig.sound.recordings import words_in
from tests.rig.sound.room import RATE


def latency(bench, data, count):
    return _converse(bench, clips(data / "commands", count))


def noisy(bench, data, count):
    """Kitchen noise 10 dB below the speech, from before it until well after."""
    kitchen, mixed = load(data / "noise" / "kitchen.flac"), []
    for index, clip in enumerate(clips(data / "commands", count)):
        speech = np.pad(clip.samples, (RATE // 2, RATE // 2))
        noise = np.resize(np.roll(kitchen, -2 * index * RATE), len(speech))
        ratio = np.std(clip.samples[int(clip.start * RATE) : int(clip.end * RATE)]) / np.std(noise)
        mixed.append(Clip(speech + noise * ratio / 10**0.5, clip.start + 0.5, clip.end + 0.5, clip.phrases))
    return _converse(bench, mixed)


def _converse(bench, commands):
    to_request, to_answer, transcripts, split = [], [], [], 0
    for clip in commands:
        said = bench.say(clip)
        reply, requests = bench.answer(said.end), bench.since(said.start)
        transcripts.append(" ".join(words for _, words in requests))
        split += len(requests) > 1
        if reply and requests:
            to_request.append(requests[-1][0] - said.end)
            to_answer.append(reply.start - said.end)
    return {
        "to_request_ms": spread(to_request),
        "to_answer_ms": spread(to_answer),
        "unanswered": len(commands) - len(to_answer),
        "split": split,
        "phrases_heard": phrases_heard([clip.phrases for clip in commands], transcripts),
    }


def pauses(bench, data, count):
    """A second of silence in mid-command. Whole is at least 80% as long as Whisper's text of it uncut."""
    early = whole = 0
    uncut_texts = [words_in(clip.samples, RATE) for clip in clips(data / "commands", count)]
    for clip, text in zip(clips(data / "commands", count), uncut_texts, strict=True):
        uncut = len(squeeze(text))
        samples = np.insert(clip.samples, clip.middle_pause(), np.zeros(RATE, np.float32))
        said = bench.say(replace(clip, samples=samples, end=clip.end + 1))
        bench.answer(said.end)
        requests = bench.since(said.start)
        early += any(moment <= said.end - 0.3 for moment, _ in requests)
        whole += any(
            at > said.end - 0.3 and len(squeeze(words)) >= 0.8 * uncut for at, words in requests[-1:]
        )
    return {"sent_early": early, "whole": whole}


def barge(bench, data, count):
    delays, heard, pool = [], 0, clips(data / "commands", 2 * count)
    for question, interruption in zip(pool[::2], pool[1::2], strict=True):
        bench.long_answers = True
        bench.room.wait_for_sound(bench.say(question).end, timeout=20)
        time.sleep(1.5)
        bench.long_answers = False
        said = bench.say(interruption)
        sounds = bench.room.heard(said.start - 0.5).sounds(gap=0.6)
        if sounds and sounds[0].start < said.start and sounds[0].end < said.end - 0.3:
            delays.append(max(0.0, sounds[0].end - said.start))
        bench.answer(said.end)
        words = squeeze(" ".join(words for _, words in bench.since(said.start)))
        heard += any(squeeze(phrase) in words for phrase in interruption.phrases)
    return {"to_silence_ms": spread(delays), "not_stopped": count - len(delays), "heard": heard}


def echo(bench, data, count):
    invented, played = 0, []
    bench.long_answers = True
    for clip in clips(data / "commands", count):
        said = bench.say(clip)
        reply = bench.answer(said.end)
        invented += max(0, len(bench.since(said.end)) - 1)
        played.append(round(reply.end - reply.start, 1) if reply else None)
    return {"invented_turns": invented, "answer_seconds": played}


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
    commands = clips(data / "commands")
    last = min(commands, key=lambda clip: abs(clip.end - clip.start - 5))

    def dictate(spoken):
        samples = np.concatenate([clip.samples for clip in spoken])
        said = bench.say(Clip(samples, 0, len(samples) / RATE - (len(last.samples) / RATE - last.end)))
        bench.answer(said.end)
        (moment, words), phrases = bench.requests[-1], [clip.phrases for clip in spoken]
        return round(1000 * (moment - said.end)), phrases_heard(phrases, [words] * len(spoken))

    lengths = np.cumsum([len(clip.samples) for clip in commands])
    long, heard = dictate([*commands[: np.searchsorted(lengths, minutes * 60 * RATE)], last])
    short = round(np.median([dictate([last])[0] for _ in range(3)]))
    return {"after_5_s_ms": short, "after_minutes_ms": long, "phrases_present": heard}


def rest(bench, data, seconds):
    """After three turns: memory, and the share of one core while a quiet room is listened to."""
    latency(bench, data, 3)
    process = bench.own_process()

    def share_of_a_core():
        process.cpu_percent()
        bench.room.say(np.random.default_rng(0).normal(0, 0.003, seconds * RATE).astype(np.float32))
        return round(process.cpu_percent(), 1)

    result = {"memory_mb": round(process.memory_info().rss / 1e6), "listening_cpu_percent": share_of_a_core()}
    if "saywell" in Path(process.cmdline()[1]).name:
        client.request("listen-toggle")
        time.sleep(31)  # the speaker stays open for half a minute
        result["closed_cpu_percent"] = share_of_a_core()
    return result
