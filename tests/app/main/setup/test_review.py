"""What the user is told before a change is written. No address here is ever contacted."""

import tomllib

import pytest

from saywell.app.main.settings import load_settings
from saywell.app.ports.settings_store import Amend, Asking, Download, Rename, Review
from saywell.app.system.errors import BadInput
from saywell.app.system.models import hub
from saywell.audio.transcribers.whisper.store import locate
from saywell.audio.voices.piper import voice as piper

TWO = """
[agents.work]
url = "http://localhost:1/v1"
model = "big"
api_key_env = "WORK_KEY"
colleague = "coder"
[agents.coder]
command = "coder acp"
"""


@pytest.mark.parametrize(
    ("key", "change", "cause"),
    [
        ("hearing.model", "enormous", "no Whisper model"),
        ("hearing.url", "example.com", "whole address"),
        ("hearing.hotkey", "a", "every program needs"),
        ("voice.stop_hotkey", "shift+alt+ctrl+l", "both Listen and Stop"),
        ("voice.name", "Sam", "not a Piper voice"),
        ("narrator", "coder", "cannot narrate"),
        ("builtin.model", "/no/such.gguf", "no built-in model"),
        ("tools.files", Amend(("absent.json",)), "absent.json"),
        ("agents.work", Rename("Coder"), "is taken"),
        ("agents.work", Rename(" "), "needs a name"),
        ("agents.work.api_key_env", "sk-secret", "not the key itself"),
        ("agents.work.context_tokens", "many", "whole number"),
        ("agents.work.context_tokens", "3", "512"),
        ("agents.work.extra_body", "[1]", "JSON object"),
        ("agents.work.extra_body", '{"a": null}', "cannot hold"),
        pytest.param("agents.work.instructions", "x" * 100_001, "limit", id="too long"),
        ("agents.coder.command", "coder 'acp", "quotation"),
        ("agents.coder.folder", "/no/such/folder", "no folder"),
    ],
)
def test_what_would_not_work_is_refused_with_its_cause(store_of, key, change, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        store_of(TWO).review([(tuple(key.split(".")), change)])
    assert "sk-secret" not in str(refusal.value)


def test_an_old_fault_does_not_block_another_change(store_of):
    store = store_of('[hearing]\nmodel = "enormous"\n[agents.a]\npreset = "ollama"')
    assert store.review([(("voice", "cues"), False)]) == Review()


@pytest.mark.parametrize(
    ("key", "change", "said"),
    [
        (
            "hearing.url",
            "https://ears.example/v1",
            "audio of all that you say to Saywell will be sent to ears.example.",
        ),
        ("voice.engine", "edge", "sent to Microsoft"),
        ("agents.work.url", "http://me:secret@far.example/v1", "sent to far.example, unencrypted."),
        ("agent", "coder", "the program coder"),
    ],
)
def test_a_new_destination_is_announced(store_of, key, change, said):
    (caution,) = store_of(TWO).review([(tuple(key.split(".")), change)]).cautions
    assert said in caution


@pytest.mark.parametrize(
    ("key", "change"),
    [("agents.coder", Rename("c")), ("agents.work.url", "http://[::1]:2/v1"), ("voice.speed", 2.0)],
)
def test_a_change_that_sends_nothing_new_asks_nothing(store_of, key, change):
    assert store_of(TWO).review([(tuple(key.split(".")), change)]) == Review()


def test_a_download_is_announced_with_what_is_left_of_it(store_of):
    store, change = store_of(TWO), [(("hearing", "model"), "Small")]
    assert store.review(change).downloads == (Download("hearing", "Whisper small", 969_475_546),)
    converted = hub.converted_path("whisper/openai/whisper-small")
    begun = converted.with_name("whisper-small.work") / "sources"
    begun.mkdir(parents=True)
    (begun / "part").write_bytes(bytes(546))
    assert store.review(change).downloads[0].size == 969_475_000
    converted.mkdir()
    assert store.review(change) == Review()


def test_models_that_have_really_been_fetched_are_not_announced(store_of, real_cache):
    locate("tiny", lambda download: None)
    for suffix in ("", ".json"):
        hub.fetch(piper.REPO, piper.hub_path(piper.DEFAULT_VOICE) + suffix, lambda download: None)
    assert store_of(f'hearing.model = "tiny"{TWO}').read().downloads == ()


def test_the_built_in_model_is_needed_only_when_it_has_work(store_of):
    def purposes(*held):
        store = store_of(TWO, Asking.ALWAYS)
        store.propose(held)
        return [download.purpose for download in store.read().downloads]

    assert purposes() == ["hearing", "voice"]
    assert purposes((("agent",), "builtin")) == purposes((("narrator",), "builtin")) == [*purposes(), "agent"]


def test_a_new_agent_is_incomplete_until_it_could_answer_and_does_not_take_over(store_of):
    store, changes = store_of(), [(("agents", "new", "protocol"), "openai")]
    assert "address" in store.review(changes).missing
    assert not store.propose(changes)
    assert store.read().values["agents", "new", "url"] is None
    with pytest.raises(BadInput, match="address first"):
        store.test_agent("new")
    changes.append((("agents", "new", "url"), "http://localhost:1/v1"))
    assert "model" in store.review(changes).missing
    changes.append((("agents", "new", "model"), "big"))
    assert store.review(changes) == Review()
    store.write(changes)
    assert load_settings(store.path).first_agent == "builtin"


def test_a_change_takes_along_what_no_longer_fits(store_of):
    store = store_of(
        f'[voice]\nname = "en_US-john-medium"\n{TWO}[agents.hosted]\npreset = "openai"\nmodel = "m"'
    )
    store.write(
        [
            (("voice", "engine"), "edge"),
            (("agents", "work", "url"), "http://localhost:2/v1"),
            (("agents", "coder"), Rename("Dev")),
            (("agents", "hosted", "protocol"), "letta"),
            (("agents", "hosted", "url"), "ws://localhost:3"),
        ]
    )
    settings = load_settings(store.path)
    work, hosted = settings.agents["work"], settings.agents["hosted"]
    assert (settings.voice.name, work.api_key_env, work.colleague) == (None, None, "dev")
    assert hosted.model_fields_set == {"protocol", "url"}


def test_another_protocol_keeps_what_the_two_share_and_a_preset_brings_its_own(store_of):
    def work_after(key, change):
        store = store_of(TWO)
        store.write([(("agents", "work", key), change)])
        return tomllib.loads(store.path.read_text())["agents"]["work"]

    written = tomllib.loads(TWO)["agents"]["work"]
    assert work_after("protocol", "anthropic") == written | {"protocol": "anthropic"}
    assert work_after("protocol", "letta").keys() == {"protocol", "url", "api_key_env"}
    assert work_after("protocol", "builtin") == {"protocol": "builtin", "colleague": "coder"}
    assert work_after("preset", "ollama") == {"preset": "ollama", "colleague": "coder"}
    assert work_after("preset", "goose") == {"preset": "goose"}


def test_an_agent_stays_what_it_was_without_its_preset_or_its_command(store_of):
    store = store_of(f'{TWO}[agents.hosted]\npreset = "anthropic"\nmodel = "m"')
    before = load_settings(store.path).agents["hosted"]
    assert store.propose([(("agents", "hosted", "preset"), None)])
    assert load_settings(store.path).agents["hosted"] == before.model_copy(update={"preset": None})
    assert not store.propose([(("agents", "coder", "command"), None)])
    assert store.read().review.missing == "Give the program's command."


def test_a_local_engine_takes_the_servers_settings_away(store_of):
    store = store_of('[voice]\nengine = "server"\nurl = "http://localhost:1"\nkeyring = true\nspeed = 2.0')
    store.write([(("voice", "engine"), "realtime")])
    assert load_settings(store.path).voice.keyring
    store.write([(("voice", "engine"), "piper")])
    assert store.path.read_text() == '[voice]\nengine = "piper"\nspeed = 2.0\n'


def test_whisper_and_a_server_have_models_of_their_own_and_whispers_engines_share_them(store_of):
    store = store_of('[hearing]\nmodel = "tiny"')
    store.write([(("hearing", "engine"), "pipecat")])
    assert load_settings(store.path).hearing.model == "tiny"
    store.write([(("hearing", "url"), "http://localhost:1/v1")])
    assert load_settings(store.path).hearing.model is None
    store.write([(("hearing", "model"), "big"), (("hearing", "url"), None)])
    assert store.path.read_text() == '[hearing]\nengine = "pipecat"\n'
