"""The Test button, which is also doctor's check of the agent."""

import threading

import pytest

from saywell.app.main.agents import AgentConfig
from saywell.app.main.settings import agent_settings
from saywell.app.main.setup import trial
from saywell.app.system.errors import SaywellError
from tests.rig.agents import acp_agent, letta_stand_in
from tests.rig.agents.scripted_model import ScriptedModel, status, wait
from tests.rig.app import Saywell

EMPTY_REQUEST = status(400, "messages is required")


async def tried(**fields):
    return await trial.try_agent(AgentConfig("work", agent_settings(**fields)))


def server(refusal=EMPTY_REQUEST, **options):
    model = ScriptedModel(**options)
    model.side_reply = lambda body: refusal if body == {} else None
    return model


@pytest.mark.parametrize("protocol", ["openai", "anthropic"])
async def test_a_model_is_found_without_being_asked_anything(protocol):
    with server(models=["big:latest", "small-20260101"]) as model:
        for name in ("big", "small"):
            assert "has the model" in await tried(protocol=protocol, url=model.url, model=name)
        with pytest.raises(SaywellError, match=r"no model “huge”.*big:latest, small-20260101"):
            await tried(protocol=protocol, url=model.url, model="huge")
    assert model.requests == []


async def test_a_wrong_key_is_caught_though_the_list_is_public_and_is_not_repeated(monkeypatch):
    monkeypatch.setenv("WORK_KEY", "sk-wrong")
    with server(status(401, "Bad key sk-wrong")) as model, pytest.raises(SaywellError) as refusal:
        await tried(url=model.url, model=model.name, api_key_env="WORK_KEY")
    assert "rejected the API key. Put a valid one in WORK_KEY" in str(refusal.value)
    assert "sk-wrong" not in str(refusal.value)


async def test_a_refusal_says_so_when_the_keys_variable_is_not_set(monkeypatch):
    monkeypatch.delenv("WORK_KEY", raising=False)
    with (
        server(status(401)) as model,
        pytest.raises(SaywellError, match=r"WORK_KEY\. That variable is not set"),
    ):
        await tried(url=model.url, model=model.name, api_key_env="WORK_KEY")


async def test_an_address_is_tried_as_a_turn_would_use_it():
    with server() as model:
        without_version = model.url.removesuffix("/v1")
        assert "has the model" in await tried(protocol="anthropic", url=without_version, model=model.name)


async def test_the_built_in_model_is_looked_for_on_disk(tmp_path):
    assert "first use downloads SmolLM2 135M" in await tried(protocol="builtin", model="smollm2-135m")
    with pytest.raises(SaywellError, match="no built-in model"):
        await tried(protocol="builtin", model=str(tmp_path / "own.gguf"))
    (tmp_path / "own.gguf").touch()
    assert await tried(protocol="builtin", model=str(tmp_path / "own.gguf")) == "own is on this computer."


async def test_a_server_with_no_list_passes_only_if_its_route_is_there():
    unlisted = {"/v1/models": status(404)}
    with server(pages=unlisted) as model:
        assert "could not be checked" in await tried(url=model.url, model="any")
    with server(status(404), pages=unlisted) as model, pytest.raises(SaywellError, match="ends in /v1"):
        await tried(url=model.url, model="any")


async def test_a_server_that_hangs_meets_the_deadline(monkeypatch):
    monkeypatch.setattr(trial, "DEADLINE_SECONDS", 0.2)
    with server([wait(threading.Event())]) as model, pytest.raises(SaywellError, match="did not answer"):
        await tried(url=model.url, model=model.name)


async def test_an_agents_route_is_told_from_a_wrong_one():
    with server(status(422)) as agent:
        assert "answers" in await tried(protocol="ag-ui", url=agent.url)
    with server(status(404)) as agent, pytest.raises(SaywellError, match=r"404.*ai-sdk route"):
        await tried(protocol="ai-sdk", url=agent.url)


async def test_a_program_is_greeted_and_gets_no_prompt(tmp_path):
    program = acp_agent.StandIn(tmp_path)
    assert str(tmp_path) in await tried(command=program.command, folder=tmp_path)
    assert program.noted("method") == ["initialize", "session/new"]
    with pytest.raises(SaywellError, match="no-such-agent"):
        await tried(command="no-such-agent acp")


async def test_letta_is_asked_for_its_agent_and_begins_no_conversation():
    async with letta_stand_in.StandIn().running() as letta:
        assert "has the agent" in await tried(protocol="letta", url=letta.url, agent="frita")
        with pytest.raises(SaywellError, match="Frita"):
            await tried(protocol="letta", url=letta.url, agent="Otto")
        assert not letta.got("conversation_create")


def test_the_models_command_prints_the_same_list(tmp_path):
    with server(models=["big", "small"]) as model:
        assert Saywell(tmp_path / "home").run("models", "--base-url", model.url).stdout == "big\nsmall\n"
