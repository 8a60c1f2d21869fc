"""The running app's handling of whole conversations, in this process and with a tape for a speaker."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from saywell.app.options import build_parser
from saywell.app.plan import make_plan
from saywell.app.service import Service
from saywell.audio.devices.tape import TapeDevice
from saywell.ui import intents
from saywell.ui.view import Archived, Conversations, Outcome, Turn
from tests.rig.scripted_model import ScriptedModel


@pytest.fixture
def servers(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    monkeypatch.setattr("saywell.app.plan.start_logging", lambda path: None)
    monkeypatch.setattr("saywell.app.service.SystemDevice", lambda: TapeDevice(None, real_time=False))
    with ScriptedModel(lambda body: "Yes.") as local, ScriptedModel(lambda body: "Yes.") as cloud:
        sections = (
            f'[agents.{name}]\nurl = "{server.url}"\nmodel = "{server.name}"\n'
            for name, server in (("local", local), ("cloud", cloud))
        )
        (tmp_path / "settings.toml").write_text("".join(sections))
        yield local, cloud


class Window:
    def __init__(self):
        self.updates = asyncio.Queue()
        self.service = Service(make_plan(build_parser().parse_args(["--headless"])), self.updates.put_nowait)

    def does(self, *acts):
        for act in acts:
            self.service.post(act)

    async def sees(self, kind, wanted=lambda update: True):
        async with asyncio.timeout(60):
            while not (isinstance(update := await self.updates.get(), kind) and wanted(update)):
                pass
        return update

    async def asks(self, words):
        self.does(intents.Send(words))
        await self.sees(Turn, lambda turn: (turn.words, turn.outcome) == (words, Outcome.ENDED_WELL))


@asynccontextmanager
async def window():
    opened = Window()
    running = asyncio.create_task(opened.service.run(warm=False))
    try:
        yield opened
    finally:
        opened.service.quit()
        await running


async def test_what_is_sent_right_after_opening_a_conversation_goes_to_that_ones_agent(servers):
    local, cloud = servers
    async with window() as user:
        await user.asks("Private one")
        user.does(intents.SwitchAgent("cloud"), intents.OpenConversation(1))
        await user.asks("Private two")
    assert (len(local.requests), cloud.requests) == (2, [])


async def test_an_export_and_a_delete_just_before_quitting_are_carried_out(
    servers, tmp_path_factory, tmp_path
):
    exported = tmp_path_factory.mktemp("exports") / "kept.md"
    async with window() as user:
        await user.asks("xyzzy")
        user.does(intents.ExportConversation(1, exported), intents.DeleteConversation(1))
    assert "xyzzy" in exported.read_text()
    assert not [file for file in tmp_path.iterdir() if file.is_file() and b"xyzzy" in file.read_bytes()]


async def test_a_conversation_whose_agent_is_gone_is_listed_and_can_only_be_read(servers, tmp_path):
    async with window() as user:
        await user.asks("Old words")
    settings = tmp_path / "settings.toml"
    settings.write_text(settings.read_text().replace("agents.local", "agents.other"))
    async with window() as user:
        user.does(intents.FindConversations(), intents.RenameConversation(1, " Old\ntimes "))
        await user.sees(Conversations, lambda listed: listed.summaries[0].title == "Old times")
        user.does(intents.OpenConversation(1))
        assert "Old words" in (await user.sees(Archived)).markdown
        await user.asks("New words")
    assert "Old words" not in str(servers[0].requests[-1])
