"""How long a typed turn takes in each real terminal: never connected, and with Saywell in each state.

    uv run python -m tests.benchmarks.terminals [--turns 15] [claude codex opencode]

A turn is timed from Enter until its answer is on the screen, on a model that answers at once. Each turn
of a connected terminal alternates with one of a terminal that was never connected.
"""

import argparse
import os
import signal
import statistics
import subprocess
import time
from itertools import count

from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import PROGRAM, until
from tests.rig.coding.terminals import PROGRAMS, tmux

_turns = count(1000)


def timed_turn(terminal, model):
    number = next(_turns)
    model.play(f"Answer {number}.")
    terminal.types(f"Question {number}")
    time.sleep(0.3)
    began = time.perf_counter()
    terminal.presses("Enter")
    while f"Answer {number}." not in terminal.screen:
        assert time.perf_counter() < began + 30, terminal.screen
        time.sleep(0.005)
    milliseconds = 1000 * (time.perf_counter() - began)
    time.sleep(0.4)
    return milliseconds


def measure(program, turns):
    with ScriptedModel() as model, tmux(model) as plain, tmux(model) as screens:
        screens.connect(program.name)
        pair = [each.open(program, "shop").ready() for each in (plain, screens)]
        env = os.environ | {"SAYWELL_HOME": str(screens.saywell_home), "PULSE_SERVER": "unix:/none"}
        (screens.saywell_home / "settings.toml").write_text("voice.speak = false\nwindow.guided = true")

        def compare(state):
            rounds = [[timed_turn(terminal, model) for terminal in pair] for _ in range(turns)]
            never, connected = map(statistics.median, zip(*rounds, strict=True))
            print(f"{program.name:9}{state:8}{never:5.0f} ms{connected:6.0f} ms{connected - never:+6.0f} ms")

        def is_followed():
            return b"shop" in subprocess.run([PROGRAM, "ctl", "status"], env=env, capture_output=True).stdout

        for terminal in pair:
            timed_turn(terminal, model)  # the first is slow
        compare("closed")
        with subprocess.Popen([PROGRAM, "--headless"], env=env) as app:
            try:
                until(is_followed, "the terminal")
                time.sleep(5)  # while it loads its models
                compare("running")
                app.send_signal(signal.SIGSTOP)
                compare("hung")
            finally:
                app.kill()
        compare("killed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--turns", type=int, default=15)
    arguments = parser.parse_args()
    print("program  Saywell    never connected added")
    for program in PROGRAMS:
        if program.name in (arguments.names or [program.name]):
            measure(program, arguments.turns)


if __name__ == "__main__":
    main()
