"""The running app on a thread of this process, for a test that waits on other programs meanwhile."""

import asyncio
import queue
import threading
from contextlib import contextmanager

from saywell.app.main.config import load_config
from saywell.app.main.control.client import NotRunning, request
from saywell.app.main.options import build_parser
from saywell.app.main.service import Service
from tests.rig.app import until


class BackgroundApp:
    def __init__(self):
        self.updates, self.records = [], []  # the second with each one's agent

    def ctl(self, action, text=""):
        return request(action, text)

    @property
    def status(self):
        try:
            return request("status")
        except NotRunning:
            return None

    @property
    def terminals(self):
        return {each["name"]: each["state"] for each in self.status["projects"] if each["terminal"]}

    def lists(self, **states):
        """Wait until these are the terminals. An underscore in a name is a space."""
        wanted = {name.replace("_", " "): state for name, state in states.items()}
        try:
            until(lambda: self.terminals == wanted, wanted)
        except AssertionError:
            print(self.status)
            raise

    def entries(self, kind, **fields):
        found = (record.entry for _, record in list(self.records) if record.entry.kind == kind)
        return [entry for entry in found if all(getattr(entry, key) == fields[key] for key in fields)]

    def wait_for(self, kind, count=1, **fields):
        try:
            return until(lambda: self.entries(kind, **fields)[count - 1 :], f"{count} of {kind} {fields}")[0]
        except AssertionError:
            print(*self.records, sep="\n")
            raise


@contextmanager
def background_app():
    """In the home that `without_devices` has set. It loads a model only when that is needed."""
    app, made = BackgroundApp(), queue.Queue()

    async def run():
        config = load_config(build_parser().parse_args(["--headless"]))
        made.put(service := Service(config, app.updates.append, lambda *record: app.records.append(record)))
        await service.run(warm=False)

    thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
    thread.start()
    app.service = made.get(timeout=60)
    try:
        until(lambda: app.status, "the app")
        yield app
    finally:
        app.service.quit()
        thread.join()
