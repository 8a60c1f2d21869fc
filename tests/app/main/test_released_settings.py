"""A settings file of each release opens to the same values, and its agents find their conversations."""

import tomllib
from pathlib import Path

import pytest

from saywell.app.main.agents import named
from saywell.app.main.settings import load_settings

# As each release computed them. A journal holds these, so one that changes loses a user's conversations.
DIGESTS = {
    "0.1.0": {
        "work": "d766cc9df9d9",
        "local": "9de281bce75c",
        "hosted": "7729d871364c",
        "coder": "43d794c11a16",
        "goose": "3ae80371474b",
        "memory": "3c5100fb3e66",
        "web": "798ed62b51eb",
        "next": "4607a1f66169",
        "own": "dbde15db8740",
        "builtin": "dbde15db8740",
        "openai": "5bd8c69ba644",
    },
    "0.2.0": {
        "work": "8e608e78db86",
        "hosted": "6d2fcf3304d5",
        "claude": "7729d871364c",
        "my site": "8f5afaf863f1",
        "memory": "0841958d26de",
        "web": "9464cdf4b9f5",
        "next": "4607a1f66169",
    },
}
# What the presets and a `command` fill in.
IMPLIED = {
    "0.1.0": {
        "work": {"protocol": "openai"},
        "local": {"url": "http://127.0.0.1:11434/v1"},
        "hosted": {
            "protocol": "anthropic",
            "url": "https://api.anthropic.com/v1",
            "api_key_env": "ANTHROPIC_API_KEY",
        },
        "coder": {"protocol": "acp"},
        "goose": {"protocol": "acp", "command": ["goose", "acp"]},
    },
    "0.2.0": {
        "hosted": {
            "protocol": "openai",
            "url": "https://openrouter.ai/api/v1",
            "api_key_env": "OPENROUTER_API_KEY",
        }
    },
}


def file_of(release):
    return Path(__file__).with_name("released") / f"settings_{release}.toml"


@pytest.mark.parametrize("release", DIGESTS)
def test_every_value_is_read_as_it_was(release):
    expected, settings = tomllib.loads(file_of(release).read_text("utf-8")), load_settings(file_of(release))
    for name, agent in settings.agents.items():
        read = {"protocol": agent.protocol} | agent.model_dump(mode="json", exclude_unset=True)
        assert read == expected["agents"][name] | IMPLIED[release].get(name, {})
    del expected["agents"]
    assert settings.model_dump(mode="json", exclude_unset=True, exclude={"agents"}) == expected


@pytest.mark.parametrize("release", DIGESTS)
def test_every_agent_keeps_the_identity_that_its_conversations_are_stored_under(release):
    settings = load_settings(file_of(release))
    for name, digest in DIGESTS[release].items():
        assert named(settings, name).identity == f"{name} {digest}"
