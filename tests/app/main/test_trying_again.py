"""The Try again button of a banner."""

import shlex

from saywell.app.conversation.intents import TryAgain
from saywell.app.conversation.updates import Problem
from tests.rig.agents.acp_agent import StandIn, ends, says
from tests.rig.service import window, without_devices
from tests.rig.waiting import until


async def test_an_agent_that_could_not_start_is_started_once_it_is_installed(tmp_path, monkeypatch):
    without_devices(monkeypatch, tmp_path)
    monkeypatch.setattr("saywell.app.runtime.live_parts.LiveParts.load", lambda self: None)
    program, stand_in = tmp_path / "agent", StandIn(tmp_path, [says("Hello."), ends()])
    async with window("--acp", program, "--folder", tmp_path, warm=True) as app:
        await app.is_told("was not found")
        app.does(TryAgain("agent"))
        await app.sees(Problem, lambda problem: not problem.message)
        await app.is_told("was not found")

        program.write_text(f'#!/bin/sh\ntouch "$0.ran"\nexec {shlex.join(stand_in.command)}')
        program.chmod(0o755)
        app.does(TryAgain("agent"))
        await until(program.with_suffix(".ran").exists)
        await app.asks("Hi")
        assert app.problems == []


async def test_a_model_that_could_not_be_fetched_is_tried_again(tmp_path, monkeypatch):
    without_devices(monkeypatch, tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    async with window() as app:
        for _ in range(2):
            app.does(TryAgain("transcriber"))
            await app.sees(Problem, lambda each: each.topic == "transcriber" and "OFFLINE" in each.message)
