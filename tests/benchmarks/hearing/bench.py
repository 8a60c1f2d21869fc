"""Any voice assistant in the virtual room, with a model that answers at once, watched from outside."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import psutil

from saywell.app.main.control import client
from saywell.app.system.models import hub
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.voices.piper import voice as piper
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import PROGRAM, served_by
from tests.rig.coding.opencode import OpenCode
from tests.rig.desktop.display import Display
from tests.rig.sound.room import RATE, Echo, Room, Span

LONG = (
    "The report covers three regions and all of them grew during the last quarter. "
    "The northern region grew fastest because two new warehouses opened there in spring. "
    "The southern region was held back by a shortage of drivers during the harvest. "
    "The western region stayed close to the plan that was agreed at the start of the year."
)
OPEN_SPEAKERS = Echo(delay=0.08, gain=0.5, rt60=0.3)
_PIPECAT = ["--with", "pipecat-ai[local,whisper,piper]==1.15.0", "--with", "tokenizers<1"]


class Bench:
    def __init__(self, room):
        self.room = room
        self.requests = []  # when each came, and the user's words in it
        self.long_answers = False
        self.uses_key = False
        self.longest_pause = 0.25  # within one answer

    def answer_request(self, body):
        """Never twice alike, so that no cache of clips can help."""
        messages = body["messages"]
        answered = max(
            (i for i, message in enumerate(messages) if message["role"] == "assistant"), default=-1
        )
        words = [message["content"] for message in messages[answered + 1 :] if message["role"] == "user"]
        self.requests.append((self.room.now(), str(words)))
        short = f"Your order is number {20 + len(self.requests)} and it will be ready soon."
        return LONG if self.long_answers else short

    def since(self, moment):
        return [request for request in self.requests if request[0] >= moment]

    def say(self, clip):
        """Play a clip, and return when its labelled speech started and ended. The key goes up at that end."""
        samples = clip.samples[: int(clip.end * RATE)] if self.uses_key else clip.samples
        if self.uses_key:
            client.request("ptt-down")
        audible = self.room.say(samples)
        if self.uses_key:
            client.request("ptt-up")
        zero = audible.start - int(np.argmax(np.abs(samples) > 0.01)) / RATE
        return Span(zero + clip.start, zero + clip.end)

    def answer(self, after, patience=12):
        """Wait for quiet. The answer is the first sound of two seconds or more, so no notice counts."""
        while True:
            time.sleep(0.25)
            # With the key, a threshold above the cues keeps one from running into the answer.
            sounds = self.room.heard(after).sounds(0.07 if self.uses_key else 0.01, self.longest_pause)
            spoken = [sound for sound in sounds if sound.end - sound.start >= 2]
            now = self.room.now()
            if spoken and now - sounds[-1].end > 1.2:
                return Span(spoken[0].start, sounds[-1].end)
            if (not spoken and now - after > patience) or now - after > 90:
                return None

    def own_process(self):
        """The assistant's own, below any launcher."""
        tree = [self.process, *self.process.children(recursive=True)]
        return max(tree, key=lambda process: process.memory_info().rss)


@contextmanager
def bench(assistant, warm_up_clip, *, open_speakers=False):
    """`assistant` is "pipecat", or Saywell: "saywell", "saywell-key", "saywell-acp" or "saywell-window"."""
    with ExitStack() as stack:
        room = stack.enter_context(Room(OPEN_SPEAKERS if open_speakers else None))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench = Bench(room)
        if (
            assistant == "pipecat"
        ):  # it has no notices, and says a sentence whole, with the voice's own pauses
            bench.longest_pause = 0.7
        model = stack.enter_context(ScriptedModel(bench.answer_request, models=["instant"]))
        env = room.env | {"SAYWELL_HOME": str(folder)}
        os.environ["SAYWELL_HOME"] = str(folder)  # for this process's own requests to the app
        if assistant == "saywell-window":
            env = stack.enter_context(Display()).env(env)
        output = stack.enter_context((folder / "output").open("w+"))
        process = subprocess.Popen(
            _command(assistant, model, folder), env=env, stdout=output, stderr=output, process_group=0
        )
        stack.callback(process.wait)
        stack.callback(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
        bench.process = psutil.Process(process.pid)
        deadline = time.monotonic() + 300
        while not (bench.answer(bench.say(warm_up_clip).end) and bench.requests):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{assistant} never answered:\n{(folder / 'output').read_text()[-2000:]}")
        if assistant == "saywell-key":
            client.request("listen-toggle")
            bench.uses_key, bench.longest_pause = True, 0.4
        room.glitches = 0
        yield bench


def _command(assistant, model, folder):
    if assistant == "pipecat":
        voice = hub.fetch(piper.REPO, piper.hub_path(piper.DEFAULT_VOICE), lambda download: None)
        hub.fetch(piper.REPO, f"{piper.hub_path(piper.DEFAULT_VOICE)}.json", lambda download: None)
        peer = Path(__file__).with_name("pipecat_peer.py")
        whisper = locate("base", lambda download: None)
        return ["uv", "run", "--isolated", "--no-project", *_PIPECAT, peer, model.url, whisper, voice]
    agent = served_by(model)
    if assistant == "saywell-acp":
        opencode = OpenCode(folder, model)
        agent = ["--acp", opencode.command_line, "--folder", opencode.folder]
    return [PROGRAM, *(() if assistant == "saywell-window" else ["--headless"]), "--listen", *agent]
