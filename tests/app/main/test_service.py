"""The running app's conversations, settings and limits, in this process and with a file for a speaker."""

import asyncio
import os
import threading
import tomllib
from contextlib import ExitStack, closing

import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.turns import Turn
from saywell.app.conversation.updates import AgentInfo, Archived, ConversationList, Problem
from saywell.app.journal.store import Journal
from saywell.app.main import config
from saywell.app.main.control.actions import ControlAction
from saywell.app.main.control.client import ControlConnection, request
from saywell.app.system.errors import SaywellError
from tests.rig.agents.scripted_model import ScriptedModel, wait
from tests.rig.service import window, without_devices


@pytest.fixture
def servers(tmp_path, monkeypatch):
    without_devices(monkeypatch, tmp_path)
    with ScriptedModel(lambda body: "Yes.") as local, ScriptedModel(lambda body: "Yes.") as cloud:
        sections = (
            f'[agents.{name}]\nurl = "{server.url}"\nmodel = "{server.name}"\n'
            for name, server in (("local", local), ("cloud", cloud))
        )
        (tmp_path / "settings.toml").write_text("".join(sections))
        yield local, cloud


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
        await user.sees(ConversationList, lambda listed: listed.summaries[0].title == "Old times")
        user.does(intents.OpenConversation(1))
        assert "Old words" in (await user.sees(Archived)).markdown
        await user.asks("New words")
    assert "Old words" not in str(servers[0].requests[-1])


async def test_a_failed_export_stays_on_screen_through_a_search_until_one_works(servers, tmp_path):
    async with window() as user:
        await user.asks("Hello")
        user.does(intents.ExportConversation(1, tmp_path / "missing" / "kept.md"))
        failure = await user.is_told("could not be written")
        user.does(intents.FindConversations("hel"))
        await user.sees(ConversationList)
        assert user.problems == [failure.message]
        user.does(intents.ExportConversation(1, tmp_path / "kept.md"))
        assert await user.sees(Problem) == Problem(failure.topic, "")


async def test_an_unexpected_error_is_shown_until_the_next_turn_gets_through(servers):
    async with window() as user:
        user.does(intents.Send(None))
        await user.is_told("unexpected")
        await user.asks("Hello")
        assert user.problems == []


async def test_of_twelve_questions_at_once_two_are_refused(servers):
    def ask(call):
        try:
            outcome = call.request("ask", "Deploy?", 60)
        except SaywellError as error:
            outcome = str(error)
        loop.call_soon_threadsafe(outcomes.put_nowait, outcome)

    loop, outcomes = asyncio.get_running_loop(), asyncio.Queue()
    async with window() as user:
        await user.asks("Hello")
        with ExitStack() as calls:
            async with user.service._stepper.between_steps(), asyncio.timeout(20):  # a slow disk
                for _ in range(12):
                    threading.Thread(target=ask, args=[calls.enter_context(ControlConnection())]).start()
                refusals = [await outcomes.get() for _ in range(2)]
            await user.service._stepper.settled(lambda state: len(state.asks) == 10)
        assert refusals == ["10 questions are waiting for the user already."] * 2
        for _ in range(10):
            await outcomes.get()


async def test_the_running_app_knows_every_action(servers):
    async with window() as user:
        await user.asks("Hello")
        refusals = {}
        for action in [
            *(action for action in ControlAction if action is not ControlAction.QUIT),
            "dance",
            ControlAction.QUIT,
        ]:
            try:
                await asyncio.to_thread(request, action, "cloud")
            except SaywellError as error:
                refusals[action] = str(error)
    assert [action for action, message in refusals.items() if "does not know" in message] == ["dance"]


async def test_the_list_follows_a_switch_of_agent(servers):
    async with window() as user:
        await user.asks("One")
        user.does(intents.SwitchAgent("cloud"))
        await user.asks("Two")
        user.does(intents.FindConversations())
        await user.sees(ConversationList, lambda listed: listed.current == 2)
        user.does(intents.SwitchAgent("local"))
        await user.sees(ConversationList, lambda listed: listed.current == 1)


async def test_what_a_full_disk_kept_out_is_saved_once_there_is_room(servers, tmp_path, monkeypatch):
    def full(*_):
        raise SaywellError("The disk is full.")

    monkeypatch.setattr("saywell.app.runtime.history.journal_upkeep._SAVE_RETRY", 0.01)
    async with window() as user:
        with monkeypatch.context() as disk:
            disk.setattr(Journal, "append", full)
            await user.asks("Hello")
            assert "The disk is full." in user.problems[0]
        await user.sees(Problem, lambda problem: not problem.message)
        with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
            assert [turn.response for turn in journal.read_recent(1).turns.values()] == ["Yes."]


async def test_a_slow_disk_holds_up_no_turn_and_undoes_no_choice(servers, tmp_path, monkeypatch):
    def slow_sync(descriptor):
        assert threading.current_thread() is not threading.main_thread(), "the event loop would wait"
        disk.acquire(timeout=20)

    disk = threading.Semaphore(0)
    monkeypatch.setattr(os, "fsync", slow_sync)
    monkeypatch.setattr("saywell.app.main.live_settings._CHECK_SECONDS", 0.01)
    async with window() as user:
        user.does(*[intents.Flip(intents.Switch.SPEAK)] * 2, intents.Tune(speed=1.5))
        await user.asks("Hello")
        disk.release()  # the file now says that Speak is off
        await asyncio.sleep(0.3)
        assert intents.Switch.SPEAK in user.service._stepper.state.switches
        asyncio.get_running_loop().call_later(0.2, disk.release, 2)
    voice = tomllib.loads((tmp_path / "settings.toml").read_text())["voice"]
    assert voice == {"speak": True, "speed": 1.5}


async def test_a_change_waits_quietly_for_a_busy_agent_and_outlasts_a_bad_file(
    servers, tmp_path, monkeypatch
):
    (local, _), settings, release, reads = servers, tmp_path / "settings.toml", threading.Event(), []
    monkeypatch.setattr("saywell.app.main.live_settings._CHECK_SECONDS", 0.01)
    with ScriptedModel([[wait(release), "Done."]]) as slow:
        good = settings.read_text()
        settings.write_text(good.replace(local.url, slow.url))
        async with window() as user:
            user.does(intents.Send("Take your time"))
            await user.sees(Turn)
            load = config.load_settings
            monkeypatch.setattr(config, "load_settings", lambda path: reads.append(path) or load(path))
            settings.write_text(good)
            await user.is_told("when it has finished")
            await asyncio.sleep(0.3)
            assert len(reads) == 1
            settings.write_text("[agents")
            mistake = await user.is_told("not valid TOML")
            release.set()
            await user.sees(Problem, lambda problem: not problem.message)
            await user.asks("And now?")
            assert (len(local.requests), user.problems) == (1, [mistake.message])


async def test_an_agent_can_be_removed_while_its_response_is_being_read(servers, tmp_path, monkeypatch):
    reading, settings = asyncio.Event(), tmp_path / "settings.toml"

    async def endless(*_):
        reading.set()
        await asyncio.Event().wait()

    monkeypatch.setattr("saywell.audio.sound.DeviceSound.speak", endless)
    async with window() as user:
        await user.asks("Hello")
        user.does(intents.Read(intents.Part.RESPONSE))
        await reading.wait()
        settings.write_text(settings.read_text().replace("agents.local", "agents.other"))
        user.does(intents.SettingsChanged())
        assert isinstance(await user.sees(AgentInfo | Problem), AgentInfo)
        await user.asks("Still there?")
        assert user.problems == []


async def test_the_app_starts_on_a_damaged_journal_says_so_and_goes_on_with_the_conversation(
    servers, tmp_path
):
    async with window() as user:
        await user.asks("Old words")
    journal = tmp_path / "journal.sqlite3"
    journal.write_bytes(journal.read_bytes().replace(b"TABLE entries", b"TABLE entr\xffes"))
    async with window() as user:
        await user.is_told("The journal was damaged")
        await user.asks("New words")
    assert "Old words" in str(servers[0].requests[-1])
