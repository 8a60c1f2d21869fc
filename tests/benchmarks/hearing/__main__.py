"""Saywell beside Pipecat: every trial of docs/figures.md, one JSON line each. It takes about two hours.

    uv run --extra pipecat python -m tests.benchmarks.hearing RECORDINGS [TRIAL]...

RECORDINGS has commands/, words/, read/ and accented/, each with a labels.jsonl, and noise/ with kitchen.flac.
"""

import argparse
import json
import signal
import sys
from pathlib import Path

from tests.benchmarks.hearing import file_trials, room_trials
from tests.benchmarks.hearing.bench import bench
from tests.benchmarks.hearing.clips import clips

BOTH = ("saywell", "pipecat")

# name: (trial, who runs it, count, whether the speaker leaks into the microphone)
IN_THE_ROOM = {
    "latency": (room_trials.latency, BOTH, 40, False),
    "latency-key": (room_trials.latency, ("saywell-key",), 20, False),
    "latency-acp": (room_trials.latency, ("saywell-acp",), 20, False),
    "latency-window": (room_trials.latency, ("saywell-window",), 20, False),
    "pauses": (room_trials.pauses, BOTH, 20, False),
    "barge": (room_trials.barge, BOTH, 10, False),
    "barge-speakers": (room_trials.barge, ("saywell",), 10, True),
    "echo": (room_trials.echo, ("saywell",), 10, True),
    "kitchen": (room_trials.kitchen, ("saywell",), 5, False),
    "typing": (room_trials.typing, ("saywell",), 5, False),
    "music": (room_trials.music, ("saywell",), 5, False),
    "noisy": (room_trials.noisy, BOTH, 30, False),
    "dictation": (room_trials.dictation, ("saywell-key",), 5, False),
    "rest": (room_trials.rest, ("saywell-window", "pipecat"), 20, False),
}
ON_FILES = {
    "phrases": (file_trials.phrases, 150),
    "models": (file_trials.models, 150),
    "noise": (file_trials.noise, 50),
    "adapters": (file_trials.adapters, 40),
}


def run(name, data, count, only):
    if name in ON_FILES:
        trial, usual = ON_FILES[name]
        yield {"n": count or usual, **trial(data, count or usual)}
        return
    trial, assistants, usual, open_speakers = IN_THE_ROOM[name]
    for assistant in (assistant for assistant in assistants if assistant.startswith(only)):
        with bench(assistant, clips(data / "commands")[-1], open_speakers=open_speakers) as running:
            result = trial(running, data, count or usual)
            # Glitches count the times that a busy machine starved the room itself.
            yield {"assistant": assistant, "n": count or usual, **result, "glitches": running.room.glitches}


def main():
    names = [*IN_THE_ROOM, *ON_FILES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", type=Path)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"all by default: {', '.join(names)}")
    parser.add_argument("-n", type=int, help="turns, or minutes of noise or dictation")
    parser.add_argument("--only", choices=BOTH, default="", help="run one side alone")
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(names):
        parser.error(f"there is no trial {unknown.pop()}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the room is still cleaned up
    for name in arguments.trials or names:
        for result in run(name, arguments.recordings, arguments.n, arguments.only):
            print(json.dumps({"trial": name, **result}), flush=True)


if __name__ == "__main__":
    main()
