"""Any voice assistant in the virtual room, with a scripted model, watched from outside."""

import json
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from saywell.app.main.control import client
from saywell.app.system.models import hub
from saywell.audio.voices.piper import voice as piper
from tests.rig import needs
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
_USUAL_START = 3.0  # seconds. What is said before the microphone opens costs another try.
LIVEKIT = "livekit-agents[openai]==1.8.9"


@dataclass(frozen=True)
class Setup:
    open_speakers: bool = False
    # The rest is Saywell's alone.
    key: bool = False
    acp: bool = False
    window: bool = False
    transcriber: str = "parakeet"
    voice: str = "piper"


class Bench:
    def __init__(self, room, assistant):
        self.room, self.assistant = room, assistant
        self.think = 0.0  # seconds that the model takes
        self.launch = self.process = None
        self.requests = []  # when each came, and the user's words in it
        self.long_answers = False
        self.uses_key = False

    def answer_request(self, body):
        """Never twice alike, so that no cache of clips can help."""
        messages = body["messages"]
        answered = max(
            (i for i, message in enumerate(messages) if message["role"] == "assistant"), default=-1
        )
        words = [_words(message) for message in messages[answered + 1 :] if message["role"] == "user"]
        self.requests.append((self.room.now(), " ".join(words)))
        short = f"Your order is number {20 + len(self.requests)} and it will be ready soon."
        return [lambda out: time.sleep(self.think), LONG if self.long_answers else short]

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

    def sounds(self, after, gap=0.25):
        # With the key, a threshold above the cues keeps one from running into the answer.
        return self.room.heard(after).sounds(0.07 if self.uses_key else 0.01, gap)

    def answer(self, after, patience=12):
        """Wait for quiet. The answer is the first sound of two seconds or more, so no notice counts."""
        while True:
            time.sleep(0.25)
            sounds = self.sounds(after, gap=0.6)  # a voice may rest this long inside a sentence
            spoken = [sound for sound in sounds if sound.end - sound.start >= 2]
            now = self.room.now()
            if spoken and now - sounds[-1].end > 1.2:
                return Span(spoken[0].start, sounds[-1].end)
            if (not spoken and now - after > patience) or now - after > 90:
                return None

    def first_sound(self, said, patience=12):
        """When the answer began. Neither a cue counts, nor an answer to half of the command."""
        while self.room.now() - said.end < patience:
            time.sleep(0.1)
            for asked, _ in self.since(said.start)[-1:]:
                for sound in self.sounds(said.end):
                    if sound.start >= asked + self.think and sound.end - sound.start >= 0.4:
                        return sound.start
        return None

    def end_turn(self, said):
        """Stops the answer, which halves a run's time. The next command must not pass for this one's rest."""
        if self.assistant == "livekit":
            self.own_process().send_signal(signal.SIGUSR1)
        else:
            client.request("stop")
        time.sleep(max(0.3, said.end + 1.9 - self.room.now()))

    def restart(self):
        """Returns when the assistant was launched."""
        self.end()
        began, self.process = self.room.now(), self.launch()
        return began

    def end(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def own_process(self):
        """The assistant's own, below any launcher."""
        tree = [self.process, *self.process.children(recursive=True)]
        return max(tree, key=lambda process: process.memory_info().rss)


def _words(message):
    """Without what is told beside them, in parts of its own."""
    content = message["content"]
    parts = [content] if isinstance(content, str) else [part["text"] for part in content]
    return " ".join(part for part in parts if not part.startswith("<system-reminder>"))


@contextmanager
def bench(assistant, setup, warm_up_clip):
    """`assistant` is "saywell" or "livekit"."""
    with ExitStack() as stack:
        room = stack.enter_context(Room(OPEN_SPEAKERS if setup.open_speakers else None))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bench = Bench(room, assistant)
        model = stack.enter_context(ScriptedModel(bench.answer_request))
        os.environ["SAYWELL_HOME"] = str(folder)  # for this process's own requests to the app too
        # With an account's variables, LiveKit would use its cloud.
        env = {name: value for name, value in room.env.items() if not name.startswith("LIVEKIT_")}
        env["SAYWELL_HOME"] = str(folder)
        if setup.window:
            env = stack.enter_context(Display()).env(env)
        output = stack.enter_context((folder / "output").open("w+"))
        command = _livekit(model) if assistant == "livekit" else _saywell(setup, model, folder)
        bench.launch = partial(psutil.Popen, command, env=env, stdout=output, stderr=output, process_group=0)
        stack.callback(bench.end)
        bench.restart()
        deadline = time.monotonic() + 300
        time.sleep(_USUAL_START)
        while not bench.first_sound(said := bench.say(warm_up_clip), patience=8):
            if bench.process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{assistant} never answered:\n{(folder / 'output').read_text()[-2000:]}")
        bench.end_turn(said)
        if setup.key:
            client.request("listen-toggle")
            bench.uses_key = True
        yield bench


def _livekit(model):
    voice, _ = (
        hub.fetch(piper.REPO, piper.hub_path(piper.DEFAULT_VOICE) + end, lambda download: None)
        for end in ("", ".json")
    )
    peer = Path(__file__).with_name("livekit_peer.py")
    return ["uv", "run", "--no-sync", "--with", LIVEKIT, "python", "-P", peer, model.url, voice]


def _saywell(setup, model, folder):
    settings = f'[hearing]\nmodel = "{setup.transcriber}"\n[voice]\nengine = "{setup.voice}"\n'
    if setup.voice == "kokoro":  # without its files Piper would stand in, and be timed
        settings += f"name = {json.dumps(needs.kokoro())}"
    (folder / "settings.toml").write_text(settings)
    agent = served_by(model)
    if setup.acp:
        opencode = OpenCode(folder, model)
        agent = ["--acp", opencode.command_line, "--folder", opencode.folder]
    return [PROGRAM, *(() if setup.window else ["--headless"]), "--listen", *agent]
