import re

import pytest

from saywell.app.main.settings import Settings, load_settings
from saywell.app.main.setup.store import FileStore
from saywell.app.ports.settings_store import Amend
from saywell.app.system.errors import BadInput

CLEAN = """
agent = "local"
[voice]
engine = "edge"
[agents.local]
url = "http://localhost/v1"
model = "Big"
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def load(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(path)


def test_the_first_start_writes_a_file_that_changes_nothing_and_whose_examples_are_valid(path):
    assert load_settings(path) == Settings()
    assert "coder" in load(path, re.sub(r"^# (?=\[|\w+ = )", "", path.read_text(), flags=re.MULTILINE)).agents


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("[voice]\nengine", "[Voice]\nEngine").replace("edge", "Edge "),
        CLEAN.replace("agents.local", "agents.Local").replace("url", "base-url"),
    ],
)
def test_a_file_as_people_save_or_type_it_means_the_same(path, variant):
    assert load(path, variant) == load(path, CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[voice\n", "line 1"),
        ("agent =\xa0'builtin'", "no-break space"),
        ("[voice]\nengin = 'edge'", 'did you mean "engine"'),
        ("[voice]\nengine = 'sam'", "voice.engine"),
        ("[hearing]\nhotkey = 'ctrl+'", "hearing.hotkey"),
        ("agent = 'nobody'", "no [agents.nobody]"),
        ("[agents.a]\nmodel = 'm'", '"url" is missing'),
        ("[agents.a]\ncommand = 'x'\nmodel = 'm'", '"model" does not go with the protocol "acp"'),
        ("[agents.a]\ncommand = 'x'\ncolleague = 'goose'", '"colleague" does not go with the protocol "acp"'),
        ("[agents.a]\nprotocol = 'smtp'", "agents.a.protocol: Input should be 'openai', 'anthropic'"),
        ("[voice]\nurl = 'http://localhost'", '"url" does not go with the engine "piper"'),
        ("[voice]\nengine = 'server'", 'in voice: "url" is missing'),
        ("[voice]\nspeed = 9", "voice.speed: Input should be less than or equal to 2.5"),
        ("[hearing]\njudge = 'me'", "hearing.judge: Input should be 'words' or 'smart-turn'"),
        ("[hearing]\nengine = 'server'", "hearing.engine"),
        ("voice = 'edge'", "in voice:"),
        ("[agents.a]\npreset = 'olama'", "ollama"),
        ("[agents.a]\nurl = 'u'\napi_key = 'sk-secret'", "api_key_env"),
        ("[agents.a]\nurl = 'u'\napi_key_env = 'sk-secret'", "api_key_env"),
        ("[agents.Work]\nurl = 'u'\n[agents.work]\nurl = 'v'", '"Work" and "work" are the same name'),
        ("[hearing]\nvocabulary = {Klein = 'Cline'}", "hearing.vocabulary: Input should be a list"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_and_no_key_is_repeated(path, text, cause):
    with pytest.raises(BadInput, match=re.escape(cause)) as refusal:
        load(path, text)
    assert "sk-secret" not in str(refusal.value)


def test_a_presets_key_is_not_sent_to_another_address(path):
    agents = load(
        path, "[agents.a]\npreset = 'openai'\n[agents.b]\npreset = 'openai'\nurl = 'http://other/v1'"
    ).agents
    assert (agents["a"].api_key_env, agents["b"].api_key_env) == ("OPENAI_API_KEY", None)


def test_a_change_keeps_the_comments_and_the_spelling(path):
    path.write_text("# Mine\n[Voice]\nSpeak = true  # for now\n")
    FileStore(path).write([(("voice", "speak"), False)])
    assert path.read_text() == "# Mine\n[Voice]\nSpeak = false  # for now\n"


def test_a_list_may_be_written_as_one_text(path):
    text = """
        hearing.vocabulary = "PyTorch, kubectl,\\n 1,000 Genomes,"
        tools = {allow = "a__read, a__find", files = "mine, old.json"}
        agents.a = {url = "u", aliases = "Ada"}
    """
    settings = load(path, text)
    assert settings.hearing.vocabulary == ("PyTorch", "kubectl", "1,000 Genomes")
    assert (settings.tools.files[0].name, settings.agents["a"].aliases) == ("mine, old.json", ("Ada",))
    FileStore(path).write([(("tools", "allow"), Amend(("a__write",)))])
    assert load_settings(path).tools.allow == ("a__read", "a__find", "a__write")
