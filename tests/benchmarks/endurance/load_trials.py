"""The app under abuse: killed at random, kept talking for thousands of turns, and flooded with text."""

import itertools
import random
import re
import sys
import threading
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from saywell.app.journal.conversation import Conversation
from saywell.app.journal.store import Journal
from saywell.app.main.control.client import request
from tests.benchmarks.endurance.installation import soon, status
from tests.rig import app as rig
from tests.rig.agents.scripted_model import calls, last_user_text, text, tool_names, tool_results, wait
from tests.rig.sound.recordings import YOUNG_MAN, reading
from tests.rig.sound.room import RATE

PROSE = "The northern region grew fastest this year. "
MARKDOWN = (
    f"## Region\n\n{PROSE * 4}It is **up** by `12%`.\n\n- One point\n- Another\n\n```python\nx = 1\n```\n\n"
)
# The player's own pauses, after a clause and after a sentence. Any other stretch of nothing is a gap.
PAUSES = (0.08, 0.18)


def _colleagues(body):
    """The reply to a request that starts a job, is one, or reports on one; None to any other."""
    if "note" in tool_names(body):
        return "The count is done."
    if "delegate" not in tool_names(body):
        return "Your count is ready."
    if tool_results(body):
        return "Started."
    return calls("delegate", task="Count") if "job" in last_user_text(body) else None


def kill(saywell, kills):
    """What was shown is read from the window's own widgets, ten times a second."""

    def reply(body):
        answer = last_user_text(body).replace("utterance", "answer")
        return _colleagues(body) or [text("Well. "), lambda out: time.sleep(0.1), text(f"It is {answer}.")]

    saywell.reply, chance, numbers = reply, random.Random(0), itertools.count()
    widgets, shown, result = (
        saywell.home / "widgets.json",
        set(),
        Counter(played=0, sent=0, killed_speaking=0),
    )
    for _ in range(kills):
        with saywell.running(sys.executable, "-P", Path(rig.__file__).with_name("probe.py"), widgets):
            since, requests = saywell.room.now(), len(saywell.model.requests)
            soon(status, "the app", every=0.05)
            time.sleep(1.5)  # the voice loads, and could speak
            result["played"] += bool(saywell.room.heard(since).sounds())
            result["sent"] += len(saywell.model.requests) - requests
            end = time.monotonic() + chance.uniform(0, 2)
            while (left := end - time.monotonic()) > 0:
                action = chance.choice(["say"] * 5 + ["type", "notify", "stop", "resume"])
                words = f"utterance{next(numbers)}x{' job' * (chance.random() < 0.2)}"
                request(action, "News." if action == "notify" else words)
                time.sleep(min(left, chance.expovariate(4)))
            result["killed_speaking"] += status()["activity"] == "speaking"
        assert "input" in widgets.read_text(), "the window could not be read"
        shown |= set(re.findall(r"(?:utterance|answer)\d+x", widgets.read_text()))

    with closing(Journal(saywell.journal)) as journal:
        past = Conversation(journal.read(journal.latest()))
    texts = [f"{turn.words} {turn.response}" for turn in past.turns.values()]
    stored = Counter(
        re.findall(r"\w+\d+x", " ".join([*texts, *(unsent.text for unsent in past.waiting.values())]))
    )
    sent = Counter(last_user_text(body) for body in saywell.model.requests if not tool_results(body))
    return dict(result) | {
        "shown": len(shown),
        "lost": len(shown - set(stored)),
        "doubled": sum(count > 1 for count in stored.values()),
        "sent_twice": sum(count > 1 for words, count in sent.items() if words.startswith("utterance")),
    }


def soak(saywell, turns):
    """Each turn cuts into the last answer. Of every 100, 5 start a job, 5 are stopped and 1 is real sound."""
    answers, never = itertools.count(), threading.Event()

    def reply(body):
        saywell.model.requests.clear()
        if last_user_text(body) == "Plan the year":
            return [text("Let me"), wait(never)]
        return _colleagues(body) or f"{MARKDOWN}<spoken>Item {next(answers) % 40}. {PROSE}</spoken>"

    saywell.reply, to_sound, levels = reply, [], []
    with saywell.running() as process:
        saywell.warm_up()
        app = psutil.Process(process.pid)
        for number in range(turns):
            if number % 100 == 50:
                request("ptt-down")
                saywell.room.say(reading(YOUNG_MAN))
                request("ptt-up")
                soon(_sounding, "the answer")
            elif number % 20 == 3:
                request("say", "Plan the year")
                request("stop")
            else:
                began = time.monotonic()
                request("say", "Start a job" if number % 20 == 7 else "Describe a region")
                soon(_sounding, "the answer")
                to_sound.append((number, time.monotonic() - began))
            if (number + 1) % (turns // 10) == 0:
                levels.append((round(app.memory_info().rss / 1e6), app.num_threads(), app.num_fds()))
        jobs = sum(entry["status"] == "done" for entry in saywell.entries("job"))
        failed = len(saywell.entries("failed"))
    hundreds = {"first": range(100), "last": range(turns - 100, turns)}
    return dict(zip(("memory_mb", "threads", "open_files"), zip(*levels, strict=True), strict=True)) | {
        "jobs": jobs,
        "failed": failed,
        "to_sound_ms": {
            name: round(1000 * median(seconds for number, seconds in to_sound if number in numbers))
            for name, numbers in hundreds.items()
        },
    }


def _sounding():
    playback = status()["playback"]
    return playback and playback["sentence"]


def stream(saywell, runs):
    """In chunks of 100 bytes, as fast as they are taken, while a long response is being read aloud."""
    with saywell.running() as process:
        saywell.warm_up()
        app, result = psutil.Process(process.pid), {}
        for name, size in (("200_kb", 200_000), ("2_mb", 2_000_000)):
            seconds, cpu, pings, gaps = zip(*(_flood(saywell, app, size) for _ in range(runs)), strict=True)
            result[name] = {
                "seconds": round(median(seconds), 2),
                "cpu_seconds": round(median(cpu), 2),
                "slowest_ping_ms": round(1000 * max(pings)),
                "gaps": sum(gaps),
            }
        return result | {"glitches": saywell.room.glitches}


def _flood(saywell, app, size):
    whole, gate = MARKDOWN * (size // len(MARKDOWN)), threading.Event()
    chunks = text(*(whole[at : at + 100] for at in range(0, len(whole), 100)))
    saywell.reply = lambda body: [wait(gate), chunks] if last_user_text(body) == "Flood" else PROSE * 100
    request("new")
    request("type", "Something to read")
    soon(lambda: not status()["turn_running"], "its end")
    request("type", "Flood")
    request("read-full")
    since = saywell.room.wait_for_sound(saywell.room.now() + 0.3)
    began, cpu, pings = time.monotonic(), sum(app.cpu_times()[:2]), []
    gate.set()
    while status()["turn_running"]:
        pings.append(saywell.screen.ping())
        time.sleep(0.02)
    time.sleep(0.05)  # the last frame
    pings.append(saywell.screen.ping())
    took, cpu = time.monotonic() - began, sum(app.cpu_times()[:2]) - cpu
    time.sleep(0.5)
    samples = saywell.room.heard(since).samples
    request("stop")
    assert len(saywell.entries("reply")[-1]["text"]) == len(whole.rstrip())
    return took, cpu, max(pings), gaps_in(samples)


def gaps_in(samples):
    nothing = np.diff(np.flatnonzero(samples)) / RATE
    return sum(all(abs(gap - pause) > 0.01 for pause in PAUSES) for gap in nothing[nothing > 0.004])
