"""A day's coding with the real OpenCode, by voice alone, with a headset and behind a maximised editor."""

import json
import re
import threading
import time

import pytest

from tests.rig import needs
from tests.rig.agents.scripted_model import ScriptedModel, signal, wait
from tests.rig.app import of_kind, until
from tests.rig.coding.opencode import OpenCode
from tests.rig.desktop.display import Display
from tests.rig.reruns import real_time_sound, rerun_if_sound_fails
from tests.rig.sound.recordings import steady_voice_settings, synthesized, words_in
from tests.rig.sound.room import RATE, Room

STEPS = """Three things remain.

1. Add a test for an empty cart, which nothing covers at the moment.
2. Round the total to whole cents before it is shown to the customer on the last page of the checkout.
3. Build it again:

```sh
make release
```

<spoken>Three things remain.</spoken>"""


@pytest.fixture
def room(saywell):
    with Room() as room:
        saywell.env = room.env
        yield room


@pytest.fixture
def display():
    with Display(window_manager=True) as display:
        yield display


class User:
    def __init__(self, saywell, room):
        self.saywell, self.room = saywell, room
        self._spoke_at, self._said = 0, None

    def says(self, text):
        sound = synthesized(text, RATE)
        self._spoke_at = time.time()
        self._said = self.room.say(sound)
        return self._said

    def finds(self, kind, **fields):
        """The first such event since they began to speak."""

        def find():
            events = of_kind(self.saywell.journal(), kind)
            return [
                each for each in events if each["time"] > self._spoke_at and fields.items() <= each.items()
            ]

        with real_time_sound():
            return until(find, f"{kind} {fields}")[0]

    def listens(self, kind, **fields):
        """To the end of what that event has the voice say."""
        event = self.finds(kind, **fields)
        with real_time_sound():
            self.room.wait_for_sound(after=self._said.end)
        until(lambda: not self.saywell.status()["playback"], "the voice to end")
        return event


@rerun_if_sound_fails
def test_eleven_ordinary_tasks_need_no_key_and_no_click(saywell, room, display, tmp_path):
    needs.parakeet()
    saywell.configure(f'{steady_voice_settings()}speed = 1.4\n[hearing]\nmodel = "parakeet"')
    shop, website = tmp_path / "opencode/shop", tmp_path / "opencode/website"
    for folder in (shop / "build", website):
        folder.mkdir(parents=True)
    cart, user = shop / "cart.py", User(saywell, room)
    cart.write_text("total = 1\n")

    def told_last():
        return json.dumps(model.requests[-1]["messages"][-2:]).lower()

    with ScriptedModel() as model:
        opencode = OpenCode(tmp_path / "opencode", model)
        with saywell.window(
            display, "--acp", opencode.command_line, "--folder", website, "--listen"
        ) as window:
            saywell.run("ctl", "open", shop)
            display.open_editor()
            until(lambda: saywell.status()["session"]["options"], "the agent")
            window.wait_for("status", "Listening")

            model.play(opencode.reads("cart.py"), "It sets the total.")
            user.says("Explain the shopping cart file.")
            user.listens("speech", text="It sets the total.")
            assert "total = 1" in told_last()

            model.play(opencode.edits("cart.py", "1", "2"), opencode.runs("touch tested"), "It passes.")
            user.says("Double the total, and run the tests.")
            assert "1 line added, 1 line removed" in user.listens("approval")["text"]
            window.wait_for("overlayCode", "+total = 2")
            user.says("Approve it.")
            assert "touch" in user.listens("approval")["text"]
            assert (cart.read_text(), (shop / "tested").exists()) == ("total = 2\n", False)
            user.says("Approve it.")
            user.listens("speech", text="It passes.")
            assert (shop / "tested").exists()

            user.says("What did it change?")
            assert "`cart.py`: 1 line added" in user.listens("notice")["text"]

            model.play(opencode.runs("touch main"), "As you wish.")
            user.says("Save the work.")
            user.listens("approval")
            user.says("Deny, use another branch instead.")
            user.listens("speech", text="As you wish.")
            with real_time_sound():
                assert "use another branch instead" in told_last()
            assert not (shop / "main").exists()

            at_work = threading.Event()
            model.play([signal(at_work), wait(threading.Event())], STEPS)
            user.says("List the finished work.")
            until(at_work.is_set, "the wrong work")
            user.says("No, wait, list the remaining work.")
            user.listens("speech", text="Three things remain.")
            with real_time_sound():
                assert "list the remaining work" in told_last()

            asked = user.says("Read the second point.")
            with real_time_sound():
                room.wait_for_sound(after=asked.end)
            slower = user.says("Slower.")
            user.listens("command", command="slower")
            with real_time_sound():
                heard = words_in(room.heard(slower.end).samples, RATE)
                assert re.search("round the total .* last page of the check ?out$", heard)
            assert "speed = 1.2" in (saywell.home / "settings.toml").read_text()

            user.says("Copy the command.")
            user.listens("notice")
            assert display.clipboard() == "make release"

            model.play(opencode.runs("rm -r build"), "It is gone.")
            user.says("Remove the old build.")
            assert "needs a look" in user.listens("approval")["text"]
            number = window.wait_for("approvalNumber")["text"].split()[-1]
            user.says(f"Confirm {number}.")
            user.listens("speech", text="It is gone.")
            assert not (shop / "build").exists()

            with real_time_sound():  # no command or answer became a turn
                assert len(of_kind(saywell.journal(), "heard")) == 6

            model.play("There are two pages.")
            user.says("Website, how many pages are there?")
            assert user.finds("heard")["project"] == str(website)
            user.listens("speech", text="There are two pages.")
