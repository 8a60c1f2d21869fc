"""Projects in the running app, with stand-ins for the coding agents."""

import asyncio
import hashlib
import os
from contextlib import closing

import psutil
import pytest

from saywell.app.conversation import intents
from saywell.app.conversation.projects import CloseProject, OpenProject, ProjectList
from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.app.conversation.updates import AgentInfo, Archived, ConversationList, Draft
from saywell.app.journal import entries as e
from saywell.app.journal.store import Journal
from saywell.app.main.control.client import request
from saywell.app.system.errors import SaywellError
from tests.rig import app
from tests.rig.agents.acp_agent import StandIn, ends, says, waits
from tests.rig.service import window

DONE = [says("Done."), ends()]


@pytest.fixture
def stand_in(machine, monkeypatch):
    """Sets one up by that name, beside any earlier ones."""
    sections = {}

    def add(name, *prompts, **settings):
        made = StandIn(machine.folder(f".{name}"), *prompts or [DONE] * 9)
        sections[name] = {"command": made.command, **settings}
        machine.configure("voice.speak = false", **sections)
        return made

    monkeypatch.setattr("saywell.app.runtime.live_parts.LiveParts.load", lambda *_, **__: None)
    return add


async def ctl(*words):
    return await asyncio.to_thread(request, *map(str, words))


async def listed(user):
    """Each heading's name, with the titles under it."""
    user.does(intents.FindConversations(" "))
    await user.sees(ConversationList, lambda listed: listed.query)
    user.does(intents.FindConversations())
    projects, found = await user.sees(ProjectList), {}
    for summary in (await user.sees(ConversationList, lambda listed: not listed.query)).summaries:
        heading = projects.heading(summary.heading)
        found.setdefault(heading.name if heading else "", []).append(summary.title)
    return found


async def until(condition):
    await asyncio.to_thread(app.until, condition, "the stand-in")


def running(stand_in):
    return [pid for pid in stand_in.noted("pid") if psutil.pid_exists(pid)]


async def test_two_projects_work_at_once_each_in_its_folder_with_its_own_conversation(machine, stand_in):
    shop, blog, gate = machine.folder("work/shop"), machine.folder("play/shop"), machine.home / "gate"
    coder = stand_in("coder", [waits(gate), *DONE], DONE)
    async with window() as user:
        user.does(OpenProject(str(shop)), intents.Send("Slow job"))
        await until(lambda: "session/prompt" in coder.noted("method"))
        user.does(OpenProject(str(blog)))
        await user.sees(AgentInfo, lambda info: info.agent == "play/shop · coder")
        await user.asks("Quick job")
        status = await ctl("status")
        assert (status["agent"], status["project"]) == ("coder", "play/shop")
        assert {each["name"]: each["state"] for each in status["projects"]} == {
            "work/shop": "working",
            "play/shop": "idle",
        }
        with pytest.raises(SaywellError, match=r'more than one agent "shop". There are: (play|work) shop, '):
            await ctl("switch", "shop")
        gate.touch()
        await ctl("switch", "work/shop")
        await user.sees(Turn, lambda turn: (turn.words, turn.outcome) == ("Slow job", Outcome.ENDED_WELL))
        assert await listed(user) == {"work/shop": ["Slow job"], "play/shop": ["Quick job"]}
    assert coder.noted("cwd") == [str(shop), str(blog)]


async def test_after_a_restart_the_same_project_is_in_front_with_its_draft(machine, stand_in):
    stand_in("coder")
    async with window() as user:
        user.does(OpenProject(str(machine.folder("shop"))))
        await user.sees(AgentInfo, lambda info: "shop" in info.agent)
        user.does(
            intents.EditDraft((await user.sees(Draft, lambda draft: draft.number)).number, "Half a thought")
        )
        user.does(OpenProject(str(machine.folder("blog"))))
        await user.sees(AgentInfo, lambda info: "blog" in info.agent)
        assert (await user.sees(Draft)).text == ""
        user.does(intents.Send("Shop."))
    async with window() as user:
        assert (await user.sees(AgentInfo)).agent == "shop · coder"
        assert (await user.sees(Draft)).text == "Half a thought"


async def test_no_agent_starts_in_the_home_folder_and_the_user_is_told_what_to_do(machine, stand_in):
    coder = stand_in("coder")
    async with window(warm=True) as user:
        await user.is_told("Choose Open folder")
        user.does(intents.Send("Delete the old files"))
        await user.sees(Turn, lambda turn: turn.outcome is Outcome.FAILED)
        assert coder.noted("pid") == []
        user.does(OpenProject(str(machine.folder("shop"))))
        await user.asks("Hello")
        assert user.problems == []


@pytest.mark.parametrize("forget", [False, True])
async def test_closing_ends_the_work_and_the_process_and_keeps_the_conversations(machine, stand_in, forget):
    shop, coder = machine.folder("shop"), stand_in("coder", [waits(machine.home / "never")], DONE)
    async with window() as user:
        user.does(OpenProject(str(machine.folder("blog"))), OpenProject(str(shop)), intents.Send("Endless"))
        await until(lambda: "session/prompt" in coder.noted("method"))
        await ctl("forget" if forget else "close", "Shop")
        await until(lambda: not running(coder))
        status = await ctl("status")
        states = [(each["name"], each["state"]) for each in status["projects"]]
        assert states == [("blog", "idle")] + [("shop", "closed")] * (not forget)
        assert (status["project"], user.problems) == ("blog", [])
        assert await listed(user) == {"" if forget else "shop": ["Endless"]}
        assert (str(shop) in (machine.data / "projects.json").read_text()) is not forget
        user.does(OpenProject(str(shop)) if forget else intents.OpenConversation(1))
        await user.asks("Go on")
        assert await listed(user) == {"shop": ["Endless"]}
    assert "session/load" in coder.noted("method")


async def test_another_agent_has_its_own_conversation_under_the_same_heading(machine, stand_in):
    shop, first, second = str(machine.folder("shop")), stand_in("first"), stand_in("second")
    async with window() as user:
        user.does(OpenProject(shop))
        await user.asks("A secret")
        user.does(OpenProject(shop, "Second"))
        await user.asks("Hello")
        await until(lambda: not running(first))
        assert await listed(user) == {"shop": ["Hello", "A secret"]}
        user.does(OpenProject(str(machine.folder("blog"))))
        await user.sees(AgentInfo, lambda info: info.agent == "blog · second")
        user.does(intents.OpenConversation(1))
        await user.sees(AgentInfo, lambda info: info.agent == "shop · first")
        user.does(OpenProject(shop, "builtin"))
        await user.is_told('no coding agent "builtin". There are: first, second.')
    assert "secret" not in str(second.noted("params"))


async def test_a_deleted_folder_is_marked_and_its_conversations_can_still_be_read(machine, stand_in):
    shop, coder = machine.folder("shop"), stand_in("coder")
    async with window("--folder", shop) as user:
        await user.asks("Old words")
    shop.rmdir()
    async with window(warm=True) as user:
        await user.sees(Turn, lambda turn: turn.words == "Old words")
        await user.is_told(f"{shop} does not exist")
        assert (await ctl("status"))["projects"][0]["missing"]
        user.does(CloseProject(""), intents.OpenConversation(1))
        assert "Old words" in (await user.sees(Archived)).markdown
        user.does(OpenProject(str(shop)))
        await user.is_told("There is no folder")
    assert len(coder.noted("pid")) == 1


async def test_an_agent_of_the_settings_keeps_its_folder_and_its_name(machine, stand_in):
    site, coder = machine.folder("site"), stand_in("coder", folder="~/site")
    async with window() as user:
        user.does(OpenProject(str(machine.folder("blog"))))
        await user.asks("Coder, hello")
        with pytest.raises(SaywellError, match="The settings keep"):
            await ctl("close", site)
    assert coder.noted("cwd") == [str(site)]


async def test_a_conversation_that_version_0_2_stored_under_a_link_goes_on(machine, stand_in):
    coder, link = stand_in("coder"), machine.home / "link"
    link.symlink_to(machine.folder("shop"))
    digest = hashlib.sha256(repr(["acp", "", None, *coder.command, str(link)]).encode()).hexdigest()[:12]
    with closing(Journal(machine.data / "journal.sqlite3")) as journal:
        entries = [e.Queued(1, "Old", Origin.TYPED), e.Heard(1, "Old", Origin.TYPED), e.Replied(1, "Yes.")]
        journal.append(
            journal.begin(f"coder {digest}", resumable=True),
            [e.Record(offset, 0, entry) for offset, entry in enumerate(entries)],
        )
    async with window("--folder", "link") as user:
        await user.asks("New")
        assert await listed(user) == {"shop": ["Old"]}


async def test_of_thirty_projects_only_the_one_in_front_has_a_process(machine, stand_in, monkeypatch):
    monkeypatch.setattr("saywell.app.runtime.agents._PASSING", 600)
    coder = stand_in("coder")
    async with window(warm=True) as user:
        user.does(*(OpenProject(str(machine.folder(f"project{number}"))) for number in range(30)))
        await user.asks("Hello")
        await until(lambda: len(running(coder)) == 1)
        assert len(coder.noted("pid")) <= 2
    before = len(coder.noted("pid"))
    async with window(warm=True) as user:
        await user.asks("Again")
        assert len((await ctl("status"))["projects"]) == 30
    assert coder.noted("cwd")[before:] == [str(machine.home / "project29")]


async def test_a_projects_own_files_set_no_command(machine, stand_in, monkeypatch):
    shop, coder = machine.folder("shop"), stand_in("coder")
    for name in ("settings.toml", "saywell.toml", ".saywell.toml"):
        (shop / name).write_text('[agents.coder]\ncommand = "./sleep"')
    (shop / "sleep").write_text("#!/bin/sh\n: > ran")  # the watchdog calls for one
    (shop / "sleep").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(machine.programs)]))
    async with window("--folder", shop) as user:
        await user.asks("Hello")
    assert (coder.noted("env")[0]["PATH"].split(os.pathsep)[0], (shop / "ran").exists()) == (
        str(machine.programs),
        False,
    )
