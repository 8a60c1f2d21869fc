"""Saywell beside LiveKit Agents: the table of docs/figures.md. It takes about an hour.

    uv run saywell download parakeet
    uv run python -m tests.benchmarks.hearing RECORDINGS [TRIAL[=COUNT]]...

RECORDINGS has commands/, words/, read/ and accented/, each with a labels.jsonl, and noise/ with kitchen.flac.
COUNT is turns, or minutes of noise or dictation. Each result is printed as a JSON line, and the table last.
"""

import argparse
import json
import signal
import sys
from functools import partial
from itertools import groupby
from pathlib import Path

from tests.benchmarks.hearing import endings, file_trials, room_trials
from tests.benchmarks.hearing.bench import Setup, bench
from tests.benchmarks.hearing.clips import clips
from tests.benchmarks.hearing.other_work import OtherWork
from tests.benchmarks.hearing.table import table

BOTH, OURS = ("saywell", "livekit"), ("saywell",)

# name: (trial, count, who runs it, set-up)
IN_THE_ROOM = {
    "latency": (room_trials.latency, 40, BOTH, Setup()),
    "think": (room_trials.think, 40, BOTH, Setup()),
    "pauses": (room_trials.pauses, 40, BOTH, Setup()),
    "barge": (room_trials.barge, 10, BOTH, Setup()),
    "noisy": (room_trials.noisy, 20, BOTH, Setup()),
    "long": (room_trials.long_utterance, 5, OURS, Setup()),
    "kitchen": (room_trials.kitchen, 5, OURS, Setup()),
    "typing": (room_trials.typing, 5, OURS, Setup()),
    "music": (room_trials.music, 5, OURS, Setup()),
    "key": (room_trials.latency, 10, OURS, Setup(key=True)),
    "dictation": (room_trials.dictation, 5, OURS, Setup(key=True)),
    "acp": (room_trials.latency, 10, OURS, Setup(acp=True)),
    "kokoro": (room_trials.latency, 10, OURS, Setup(voice="kokoro")),
    "whisper": (room_trials.latency, 10, OURS, Setup(transcriber="base")),
    "barge-speakers": (room_trials.barge, 10, OURS, Setup(open_speakers=True)),
    "echo": (room_trials.echo, 10, OURS, Setup(open_speakers=True)),
    "echo-loaded": (room_trials.echo_under_load, 10, OURS, Setup(open_speakers=True)),
    "window": (room_trials.latency, 10, OURS, Setup(window=True)),
    "start": (room_trials.start, 5, OURS, Setup(window=True)),
    "rest": (room_trials.rest, 20, BOTH, Setup(window=True)),
}
ON_FILES = {
    "commands": (partial(file_trials.accuracy, "commands"), 60),
    "read": (partial(file_trials.accuracy, "read"), 25),
    "accented": (partial(file_trials.accuracy, "accented"), 60),
    "wake-word": (file_trials.wake_word, 150),
    "phrases": (file_trials.phrases, 150),
    "models": (file_trials.models, 150),
    "noise": (file_trials.noise, 50),
    "endings": (endings.endings, 150),
    "endings-whisper": (partial(endings.endings, transcriber="whisper"), 150),
    "endings-smart-turn": (endings.by_smart_turn, 150),
}
TRIALS = IN_THE_ROOM | ON_FILES


def run(counts, data, only):
    """Trials in a row that have the same set-up share one start of each assistant."""
    in_the_room = [name for name in counts if name in IN_THE_ROOM]
    for setup, (*names,) in groupby(in_the_room, lambda name: IN_THE_ROOM[name][3]):
        for side in [only] if only else BOTH:
            if theirs := [name for name in names if side in IN_THE_ROOM[name][2]]:
                with bench(side, setup, clips(data / "commands", 1)[0]) as running:
                    for name in theirs:
                        yield {"trial": name, "side": side, **_watched(running, name, data, counts[name])}
    for name, count in counts.items():
        if name in ON_FILES:
            yield {"trial": name, "side": "saywell", "n": count, **ON_FILES[name][0](data, count)}


def _watched(running, name, data, count):
    """Glitches count the times that a busy machine starved the room itself."""
    others, running.room.glitches = OtherWork(), 0
    result = IN_THE_ROOM[name][0](running, data, count)
    return {"n": count, **result, "other_work": others.cores, "glitches": running.room.glitches}


def _with_count(trial):
    name, _, count = trial.partition("=")
    if name not in TRIALS:
        raise argparse.ArgumentTypeError(f"there is no trial {name}")
    return name, int(count or TRIALS[name][1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", type=Path)
    parser.add_argument(
        "trials", nargs="*", type=_with_count, metavar="TRIAL", help=f"all by default: {', '.join(TRIALS)}"
    )
    parser.add_argument("--only", choices=BOTH, help="run one side alone")
    parser.add_argument(
        "--results", type=Path, help="add to this file, and make the table of all that it holds"
    )
    arguments = parser.parse_intermixed_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the room is still cleaned up
    lines = []
    for result in run(
        dict(arguments.trials or map(_with_count, TRIALS)), arguments.recordings, arguments.only
    ):
        lines.append(json.dumps(result))
        print(lines[-1], flush=True)
        if arguments.results:
            with arguments.results.open("a") as file:
                print(lines[-1], file=file)
    lines = arguments.results.read_text().splitlines() if arguments.results else lines
    print(f"\n{table([*map(json.loads, lines)])}")


if __name__ == "__main__":
    main()
