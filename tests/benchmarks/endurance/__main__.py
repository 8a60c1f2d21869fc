"""Saywell as a desktop app: the endurance trials of docs/figures.md, one JSON line each. About half an hour.

uv run python -m tests.benchmarks.endurance [TRIAL]...
"""

import argparse
import json
import signal
import sys

from tests.benchmarks.endurance import load_trials, project_trials, start_trials
from tests.benchmarks.endurance.installation import installed

# name: (trial, count)
TRIALS = {
    "start": (start_trials.start, 7),
    "ctl": (start_trials.ctl, 40),
    "stream": (load_trials.stream, 3),
    "names": (project_trials.names, 100_000),
    "kill": (load_trials.kill, 100),
    "soak": (load_trials.soak, 2000),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"all by default: {', '.join(TRIALS)}")
    parser.add_argument("-n", type=int, help="runs, files, kills or turns")
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(TRIALS):
        parser.error(f"there is no trial {unknown.pop()}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the room is still cleaned up
    for name in arguments.trials or TRIALS:
        trial, usual = TRIALS[name]
        with installed() as running:
            result = trial(running, arguments.n or usual)
        print(json.dumps({"trial": name, "n": arguments.n or usual, **result}), flush=True)


if __name__ == "__main__":
    main()
