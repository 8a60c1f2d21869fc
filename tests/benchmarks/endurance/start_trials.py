"""How long the app and its commands take to start, each in turns with its bare counterpart."""

import subprocess
import sys
import time
from contextlib import closing
from statistics import median

from saywell.app.conversation.turns import Delivery, Origin, Source
from saywell.app.journal import entries as e
from saywell.app.journal.store import Journal
from saywell.app.main import agents
from saywell.app.main.settings import load_settings
from tests.benchmarks.endurance.installation import soon
from tests.rig.agents.scripted_model import last_user_text
from tests.rig.app import PROGRAM

BARE_WINDOW = """
from PySide6.QtWidgets import QApplication, QPlainTextEdit
app, box = QApplication([]), QPlainTextEdit()
box.show()
app.exec()
"""
RESPONSE = "Here is **the plan**, in `three` steps.\n\n- Read the logs\n- Mend the test\n- Run it again\n"


def start(saywell, runs):
    """To a window that has taken some keys, and on to the request that carries them."""

    def typed(*command):
        began = time.monotonic()
        with saywell.running(*command):
            saywell.screen.type("h", "i", "Return")
            saywell.screen.ping()
            window = time.monotonic() - began
            if not command:
                assert last_user_text(soon(lambda: saywell.model.requests, "the request").pop()) == "hi"
            return window, time.monotonic() - began

    result = {}
    for turns in (10, 10_000):
        _store(saywell, turns)
        times = [(typed(sys.executable, "-c", BARE_WINDOW)[0], *typed()) for _ in range(runs)]
        medians = (round(1000 * median(column)) for column in zip(*times, strict=True))
        result[f"{turns}_turns"] = dict(zip(("bare_ms", "window_ms", "request_ms"), medians, strict=True))
    return result


def _store(saywell, turns):
    def turn(number):
        yield from (e.Queued(number, "What now?", Origin.VOICE), e.Heard(number, "What now?", Origin.VOICE))
        yield from (e.Wrote(number, at, RESPONSE[at : at + 30]) for at in range(0, len(RESPONSE), 30))
        yield e.Replied(number, RESPONSE)
        yield e.Spoke(number, "Three steps.", "Three steps.", Source.AUTHORED, "foreground")
        yield from (e.Played(number, Delivery.PLAYING), e.Timed(number), e.Played(number, Delivery.HEARD))

    entries = (entry for number in range(1, turns + 1) for entry in turn(number))
    identity = agents.named(load_settings(saywell.home / "settings.toml"), "front").identity
    with closing(Journal(saywell.journal)) as journal:
        records = [e.Record(offset, time.time(), entry) for offset, entry in enumerate(entries)]
        journal.append(journal.begin(identity, resumable=True), records)


def ctl(saywell, runs):
    def timed(*command):
        began = time.monotonic()
        subprocess.run(command, env=saywell.env, check=True, stdout=subprocess.DEVNULL)
        return time.monotonic() - began

    with saywell.running():
        saywell.warm_up()
        times = [(timed(sys.executable, "-c", "pass"), timed(PROGRAM, "ctl", "status")) for _ in range(runs)]
    bare, ours = (round(1000 * median(column), 1) for column in zip(*times, strict=True))
    return {"bare_python_ms": bare, "ctl_status_ms": ours}
