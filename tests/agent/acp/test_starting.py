import asyncio
import subprocess
import sys

import psutil
import pytest

from saywell.agent.acp import connection
from saywell.agent.acp.launch import presets, program
from saywell.app.ports.agent import Bookmark, Text
from saywell.app.system.errors import AgentError
from tests.rig.agents.acp_agent import (
    SESSION,
    StandIn,
    answers,
    complains,
    ends,
    errs,
    exits,
    hangs,
    says,
    waits,
)
from tests.rig.waiting import until

WELL = [says("Hello."), ends()]
NO_LOGIN = errs("Authentication required", code=-32000)


def running(pids):
    return [p for p in psutil.process_iter(["status"]) if p.pid in pids and p.info["status"] != "zombie"]


def install(folder, name, script="exit"):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


async def test_the_agent_has_the_users_environment_but_not_saywells_key(meet, monkeypatch, tmp_path):
    monkeypatch.setenv("ITS_OWN_KEY", "theirs")
    monkeypatch.setenv("SAYWELL_API_KEY", "ours")
    user = await meet(env={"MODE": "calm"})
    [env] = user.peer.noted("env")
    assert (env["ITS_OWN_KEY"], env["MODE"], "SAYWELL_API_KEY" in env) == ("theirs", "calm", False)
    assert user.peer.noted("cwd") == [user.peer.noted("params")[-1]["cwd"]] == [str(tmp_path)]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ([], "has no command"),
        (["no-such-agent"], '"no-such-agent" was not found'),
        (["cat"], '"cat" did not start as an ACP agent: it answered in another protocol'),
        (["yes"], "printed text that is not the protocol"),
        (["echo", "Usage: echo"], "exited with code 0. It said: Usage: echo."),
        (
            ["sh", "-c", "printf 'Needs Node 22\n  at main\n' >&2; exit 9"],
            "code 9. It said: Needs Node 22. Check",
        ),
    ],
)
async def test_a_program_that_is_no_agent_says_so(user_of, tmp_path, monkeypatch, command, message):
    monkeypatch.setattr(program, "EXIT_SECONDS", 0.05)
    assert message in await user_of(command, tmp_path).is_told()


async def test_a_program_that_never_answers_is_given_up(user_of, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "HELLO_SECONDS", 0.1)
    assert "no answer in 0.1 seconds" in await user_of(["wc"], tmp_path).is_told()


async def test_a_failed_start_is_not_final(user_of, tmp_path):
    user = user_of(StandIn(tmp_path, WELL).command, tmp_path / "project")
    with pytest.raises(AgentError, match="project does not exist"):
        await user.start()
    (tmp_path / "project").mkdir()
    assert await user.says() == "Hello."


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"initialize": [answers(protocolVersion=9)]}, "speaks version 9"),
        ({"new": [complains("No provider is set"), exits(1)]}, "It said: No provider is set."),
        ({"new": [errs("The folder is not trusted")]}, "failed: The folder is not trusted."),
    ],
)
async def test_an_agent_that_opens_no_conversation_says_why(meet, methods, message):
    with pytest.raises(AgentError, match=message):
        await meet(**methods)


async def test_an_agent_that_needs_a_login_says_how(meet):
    ways = [{"id": "a", "name": "Account", "description": "Run `frita login`"}]
    hello = answers(protocolVersion=1, agentInfo={"name": "Frita", "version": "1"}, authMethods=ways)
    with pytest.raises(AgentError, match=r"Frita needs you to log in.*Run `frita login`"):
        await meet(initialize=[hello], new=[NO_LOGIN])


async def test_a_preset_knows_its_login_and_a_login_loses_no_conversation(user_of, tmp_path, monkeypatch):
    install(tmp_path, "goose", 'exec "$@"')
    monkeypatch.chdir(tmp_path)
    (tmp_path / "project").mkdir()
    user = user_of(["./goose", *StandIn(tmp_path, load=[NO_LOGIN]).command], tmp_path / "project", "old")
    assert 'Goose needs you to log in. Run "goose configure"' in await user.is_told()
    assert (user.bookmark, user.reports) == ("old", [])


def test_the_presets_on_the_path_are_found(tmp_path, monkeypatch):
    install(tmp_path, "qwen")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [(preset.label, preset.command) for preset in presets.found()] == [
        ("Qwen Code", ("qwen", "--acp"))
    ]


async def test_a_replayed_history_is_silent_even_when_it_outlasts_its_response(meet):
    user = await meet(WELL, bookmark=SESSION, load=[says("Long"), answers(), says(" ago.")])
    assert await user.says() == "Hello."
    assert (user.between, user.of(Bookmark), user.reports) == ([], [], [])


@pytest.mark.parametrize("methods", [{"load": [errs("Gone")]}, {"initialize": [answers(protocolVersion=1)]}])
async def test_an_agent_that_cannot_resume_starts_afresh_and_says_so(meet, methods):
    user = await meet(WELL, bookmark="old", **methods)
    await user.says()
    [report] = user.reports
    assert ("could not resume" in report, user.bookmark) == (True, SESSION)


async def test_a_reply_and_a_stop_during_the_start_leave_one_program(user_of, tmp_path):
    peer = StandIn(tmp_path, WELL, new=[waits(tmp_path / "ready"), answers(sessionId=SESSION)])
    user = user_of(peer.command, tmp_path)
    starting = asyncio.create_task(user.start())
    async with user.stopping():
        await until(lambda: "session/new" in peer.noted("method"))
    (tmp_path / "ready").touch()
    assert await user.says() == "Hello."
    await starting
    assert peer.noted("method") == ["initialize", "session/new", "session/prompt"]


async def test_closing_ends_a_start_that_hangs_with_its_children(user_of, tmp_path, monkeypatch):
    monkeypatch.setattr(program, "EXIT_SECONDS", 0.05)
    peer = StandIn(tmp_path, initialize=[hangs()])
    user = user_of(peer.command, tmp_path)
    told = asyncio.create_task(user.is_told())
    await until(lambda: len(peer.noted("pid")) == 2)
    await user.agent.close()
    assert "closed" in await told
    await until(lambda: not running(peer.noted("pid")))


async def test_closing_ends_a_reply(meet, tmp_path):
    user = await meet([says("Once"), waits(tmp_path / "closed")])
    told = asyncio.create_task(user.is_told())
    await until(lambda: user.of(Text))
    (tmp_path / "closed").touch()
    await user.agent.close()
    assert "was closed" in await told


async def test_nothing_outlives_an_app_that_is_killed(tmp_path):
    peer = StandIn(tmp_path, initialize=[hangs()])
    app = """
import asyncio, os, pathlib, sys
from saywell.agent.acp.launch.program import AcpProgram
async def main():
    program = await AcpProgram.start(sys.argv[1:], pathlib.Path(), os.environ)
    await program.send({"id": 0, "method": "initialize"})
    await program.receive()
asyncio.run(main())
"""
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", app, *peer.command)
    try:
        await until(lambda: len(peer.noted("pid")) == 2)
    finally:
        process.kill()
        await process.wait()
    await until(lambda: not running(peer.noted("pid")))


def test_the_sdk_is_imported_though_other_code_parses_during_a_garbage_collection():
    script = """
import ast, gc
from saywell.agent.acp import description

gc.callbacks.append(lambda *_: ast.parse("0"))  # as another thread may, once a finalizer lets it run
description._agent_class()
assert gc.isenabled()
"""
    subprocess.run([sys.executable, "-P", "-c", script], check=True)
