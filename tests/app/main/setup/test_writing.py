"""The file stays its author's."""

import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from saywell.app.conversation.intents import Switch
from saywell.app.main.settings import Settings, load_settings
from saywell.app.main.setup.store import FileStore
from saywell.app.ports.settings_store import Amend, Rename
from saywell.app.runtime.preferences import Preferences
from saywell.app.runtime.view_updates import ViewUpdates
from saywell.app.settings.file import rewrite
from saywell.app.system.errors import SaywellError

MINE = """\
# Mine
Agent = "Work"  # by day

[Hearing]
Vocabulary = [
  "PyTorch",  # often "pie torch"
  "Frita",
]

# The office's server
[Agents.Work]
Base-URL = 'http://localhost:1/v1'
model = "big"

# Keep this quiet
[Voice]
Speak = true  # for now
"""


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_only_what_was_changed_differs(store_of, start, end):
    store = store_of(start + MINE.replace("\n", end))
    store.write(
        [
            (("voice", "speak"), False),
            (("agents", "work", "url"), "http://localhost:2/v1"),
            (("agents", "work", "context_tokens"), "4096"),
            (("hearing", "vocabulary"), Amend(("Qt",), ("Frita",))),
            (("agents", "work"), Rename("Office")),
            (("window", "theme"), "dark"),
        ]
    )
    expected = (
        MINE.replace("true", "false")
        .replace(":1/", ":2/")
        .replace('"big"\n', '"big"\ncontext_tokens = 4096\n')
        .replace("Frita", "Qt")
        .replace("Work", "office")
    ) + '\n[window]\ntheme = "dark"\n'
    assert store.path.read_bytes() == (start + expected.replace("\n", end)).encode()


def test_a_removed_agent_takes_its_mentions_along_and_leaves_the_comments(store_of):
    store = store_of(MINE)
    store.write([(("agents", "work"), None)])
    settings, text = load_settings(store.path), store.path.read_text()
    assert (settings.agents, settings.agent) == ({}, None)
    assert "# Keep this quiet\n[Voice]" in text
    assert "# by day" in text


@pytest.mark.parametrize(
    "text",
    [
        'agents.a.command = "x"\nagents.a.folder = "."\nvoice.speak = true',
        '[agents]\na = { command = "x", folder = "." }  # inline\n',
        'agents = { a = { command = "x", folder = "." } }\n',
        '[agents.a]\ncommand = "x"\nfolder = "."\n[voice]\nspeak = true\r\n[agents.z]\ncommand = "z"\n',
    ],
)
def test_any_layout_can_be_changed(store_of, text):
    store = store_of(text)
    store.write(
        [
            (("agents", "a", "folder"), None),
            (("agents", "a", "aliases"), Amend(("Al",))),
            (("agents", "a"), Rename('my "a.b"')),
            (("agents", "new", "preset"), "goose"),
            (("voice", "cues"), False),
            (("narrator",), "none"),
        ]
    )
    written = tomllib.loads(store.path.read_text())
    assert written["agents"]['my "a.b"'] == {"command": "x", "aliases": ["Al"]}
    assert written["agents"]["new"] == {"preset": "goose"}
    assert (written["voice"]["cues"], written["narrator"]) == (False, "none")
    assert "a" not in written["agents"]


def test_a_new_value_goes_below_its_example_and_not_among_anothers(store_of):
    store = store_of()
    store.path.unlink()
    store.write([(("tools", "allow"), Amend(("files__read",)))])
    assert 'without asking\nallow = ["files__read"]\n\n# [agents.local]' in store.path.read_text()


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
@pytest.mark.parametrize("odd", ['a "b"\n[voice]\n\\n \x1b\x7f """ ☃', "it's '''", "C:\\new"])
def test_text_stays_text(store_of, quote, odd):
    store = store_of(MINE.replace('model = "big"', f"instructions = {quote}old{quote}"))
    store.write([(("agents", "work", "instructions"), odd)])
    assert load_settings(store.path).agents["work"].instructions == odd


@pytest.mark.parametrize("text", ["[voice\n", "[voice]\nspeek = true\n"])
async def test_a_file_with_a_mistake_is_left_alone(store_of, text):
    store = store_of(text)
    with pytest.raises(SaywellError, match="settings file"):
        store.write([(("voice", "speak"), False)])
    problems = []
    preferences = Preferences(store.write, ViewUpdates(problems.append))
    preferences.remember(Switch.SPEAK, False)
    await preferences.saved()
    assert "holds until you quit" in problems[0].message
    assert store.path.read_text() == text


def test_a_save_by_hand_in_the_middle_of_a_change_is_kept(store_of):
    path, saves = store_of("# old\n").path, ["# saved meanwhile\n"]

    def edit(text):
        if saves:
            path.write_text(saves.pop())
        return f'{text}narrator = "none"\n'

    rewrite(path, Settings, edit)
    assert path.read_text() == '# saved meanwhile\nnarrator = "none"\n'
    assert [file.name for file in path.parent.iterdir()] == ["settings.toml"]


async def test_the_dialog_and_the_assistant_can_write_at_once(store_of):
    store = store_of(MINE)
    preferences = Preferences(FileStore(store.path).write, ViewUpdates(print))

    def add(number):
        if number % 2:
            store.write([(("tools", "allow"), Amend((str(number),)))])
        else:
            preferences.allow(str(number))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(20)))
    await preferences.saved()
    assert sorted(map(int, load_settings(store.path).tools.allow)) == list(range(20))


def test_a_link_stays_a_link(store_of, tmp_path):
    store = store_of(MINE)
    store.path.rename(tmp_path / "dotfile")
    store.path.symlink_to(tmp_path / "dotfile")
    store.write([(("agents", "work", "model"), None)])
    assert store.path.is_symlink()
    assert "big" not in (tmp_path / "dotfile").read_text()
