"""Uses an installed Saywell as a newcomer would, on any system, with no sound device.

    python packaging/check_install.py PROGRAM

It needs only Python's own library. The settings and journal are new, and the models are the user's own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.rig.agents.acp_agent import StandIn, asks, completes, ends, listens, says, starts

PATIENCE = 600  # seconds; a step may have to download its model
REQUEST = "Please change the greeting to good morning."


class Installation:
    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder, self.project = program, folder, folder / "café"
        self.project.mkdir()
        self.env = os.environ | {"SAYWELL_HOME": str(folder / "home")}

    def run(self, *arguments: object, check: bool = True) -> str:
        command = [self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, input=b"", capture_output=True, timeout=PATIENCE)
        if check:
            output = (done.stdout + done.stderr).decode(errors="replace")
            expect(not done.returncode, f"{command} ended with {done.returncode}", output)
        return done.stdout.decode()

    def talk(self, steps: list[Any], *arguments: object) -> dict[str, Any]:
        """With an ACP agent that takes these steps. The last event of each kind."""
        agent = " ".join(f'"{word}"' for word in StandIn(self.folder, steps).command)
        return events(self.run("talk", "--json", "--acp", agent, "--folder", self.project, *arguments))


def events(lines: str) -> dict[str, Any]:
    return {event["kind"]: event for event in map(json.loads, lines.splitlines())}


def expect(holds: object, otherwise: str, seen: object = "") -> None:
    if not holds:
        sys.exit(f"check_install: {otherwise}\n{seen}")


def wait_for(find: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        expect(time.monotonic() < deadline, f"waited in vain for {what}")
        time.sleep(1)
    return found


def has_sound(file: Path) -> bool:
    with wave.open(str(file)) as sound:
        return len(sound.readframes(sound.getnframes()).replace(b"\0", b"")) > 10_000


def check_speaking(saywell: Installation) -> None:
    """An ACP agent's answer is spoken into a file"""
    recording = saywell.folder / "request.wav"
    seen = saywell.talk(
        [says(f"Voilà. <spoken>{REQUEST}</spoken>"), ends()], "--say", "Hello", "--speaker", recording
    )
    expect(seen["reply"]["text"] == "Voilà." and has_sound(recording), "the answer was not spoken", seen)


def check_an_edit(saywell: Installation) -> None:
    """That recording is heard, and the edit that it leads to is approved by voice"""
    diff = {
        "type": "diff",
        "path": str(saywell.project / "hello.py"),
        "oldText": "hi\n",
        "newText": "morning\n",
    }
    steps = [
        starts(title="Edit", kind="edit", content=[diff]),
        asks(),
        listens(),
        completes(),
        says("It is changed."),
        ends(),
    ]
    answer = saywell.folder / "answer.wav"
    seen = saywell.talk(steps, saywell.folder / "request.wav", "--say", "approve", "--speaker", answer)
    right = set(seen["heard"]["text"].split()) & set(REQUEST.split())  # each take sounds a little different
    expect(len(right) >= 3, "the recording was misheard", seen)
    expect(seen["decision"]["verdict"] == "approved" and has_sound(answer), "the edit was not approved", seen)


def check_the_app(saywell: Installation) -> None:
    """The window opens, ctl reaches it, and the built-in model answers"""
    app = subprocess.Popen([saywell.program, "--agent", "builtin"], env=saywell.env, stdin=subprocess.DEVNULL)

    def ending() -> dict[str, Any]:
        seen = events(saywell.run("transcript", "--json", check=False))
        asked = "Zoë" in seen.get("heard", {}).get("text", "")
        return seen if asked and seen.keys() & {"reply", "failed"} else {}

    try:
        wait_for(lambda: app.poll() is not None or saywell.run("ctl", "status", check=False), "the app")
        expect(app.poll() is None, f"the app ended with {app.returncode}")
        saywell.run("ctl", "type", "Say hello to Zoë.")
        seen = wait_for(ending, "the model's answer")
        expect("reply" in seen, "the built-in model did not answer", seen)
        saywell.run("ctl", "quit")
        expect(app.wait(PATIENCE) == 0, "the app ended with an error")
    finally:
        app.kill()
    log = (saywell.folder / "home/saywell.log").read_text("utf-8")
    expect("ERROR" not in log, "it logged an error", log)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=os.path.abspath, help="the saywell command")
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory(prefix="José Ł ") as folder:
        saywell = Installation(program, Path(folder).resolve())
        for check in (check_speaking, check_an_edit, check_the_app):
            print(check.__doc__, flush=True)
            check(saywell)
    print("All is well.")


if __name__ == "__main__":
    main()
