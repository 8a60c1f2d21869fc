import pytest

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.builtin.catalogue import best_for, resolve
from saywell.app.system.errors import SaywellError
from tests.rig.scripted_hub import scripted_hub

FILES = [
    "README.md",
    "mmproj-Q4_K_M.gguf",
    "chat-IQ4_K_M.gguf",
    "chat-Q4_K_M.gguf",
    "chat-q8_0.gguf",
    "F16/chat-F16-00001-of-00002.gguf",
    "F16/chat-F16-00002-of-00002.gguf",
]


@pytest.fixture
def remote(monkeypatch, tmp_path):
    with scripted_hub(monkeypatch, tmp_path) as remote:
        remote.repos["acme/chat-GGUF"] = {name: name.encode() for name in FILES}
        remote.repos["acme/chat"] = {"model.safetensors": b""}
        yield remote


def locate(name):
    return resolve(name).locate(lambda download: None)


@pytest.mark.parametrize(
    ("cores", "memory_gb", "name"),
    [(1, 1, "smollm2-135m"), (2, 24, "smollm2-360m"), (16, 8, "smollm2-360m"), (8, 16, "smollm2-1.7b")],
)
def test_the_model_suits_the_machine(cores, memory_gb, name):
    assert best_for(cores, memory_gb).name == name


def test_the_window_knows_what_to_say_before_anything_is_loaded(remote):
    small = BuiltinAgent("SmolLM2-360M", print)
    assert (small.label, small.uses_tools) == ("SmolLM2 360M", False)
    assert "not a capable assistant" in small.caveat
    own = BuiltinAgent("~/models/Mine-Q4_0.gguf", print)
    assert (own.label, own.caveat, own.uses_tools) == ("Mine-Q4_0", "", True)
    assert remote.requests == []


@pytest.mark.parametrize(
    ("name", "filename"),
    [
        ("acme/chat-GGUF", "chat-Q4_K_M.gguf"),
        ("acme/chat-GGUF:Q8_0", "chat-q8_0.gguf"),
        ("acme/chat-GGUF/chat-IQ4_K_M.gguf", "chat-IQ4_K_M.gguf"),
    ],
)
def test_a_hub_name_finds_its_file_and_asks_no_one_the_next_time(remote, name, filename):
    assert locate(name).read_text() == filename
    remote.requests.clear()
    assert (locate(name).read_text(), remote.requests) == (filename, [])


def test_every_part_of_a_split_model_is_fetched(remote):
    first = locate("acme/chat-GGUF:f16")
    assert first.read_text() == FILES[-2]
    assert [path.read_text() for path in sorted(first.parent.glob("*.gguf"))] == FILES[-2:]


def test_a_relative_path_that_exists_is_not_taken_for_a_hub_name(remote, tmp_path, monkeypatch):
    path = tmp_path / "my/models/chat.gguf"
    path.parent.mkdir(parents=True)
    path.touch()
    monkeypatch.chdir(tmp_path)
    assert (locate("my/models/chat.gguf"), remote.requests) == (path, [])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("smollm3", "Name auto, smollm2-135m"),
        ("models/typo.gguf", "no built-in model “models/typo.gguf”"),
        ("acme/chat", "holds no GGUF file"),
        ("acme/chat-GGUF:Q2_K", "chat-Q4_K_M.gguf, chat-q8_0.gguf"),
        ("acme/absent", "does not offer acme/absent"),
    ],
)
def test_a_wrong_name_is_explained(remote, name, message):
    with pytest.raises(SaywellError, match=message):
        locate(name)
