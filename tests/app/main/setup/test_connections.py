"""`saywell connect` and `disconnect`, on the programs' files as people really keep them."""

import json
from argparse import Namespace

import pytest

from saywell.agent import jsonc
from saywell.app.main.commands import connect as command
from saywell.app.main.setup.connections import ProgramConnections
from saywell.app.system.errors import SaywellError

connections = ProgramConnections()
NAMES = [name for name, _ in connections.names]


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    """Their home folder."""
    for folder in ("user", "saywell", "bin"):
        (tmp_path / folder).mkdir()
    for variable in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path / "saywell"))
    monkeypatch.setattr("saywell.agent.terminal.program.search_path", lambda: str(tmp_path / "bin"))
    monkeypatch.setattr(command, "start_logging", lambda path: None)
    return tmp_path / "user"


def everything(folder):
    def about(path):
        content = path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
        return content, path.lstat().st_mode

    return {path: about(path) for path in folder.rglob("*")}


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def install(user, name, says):
    save(user.parent / "bin" / name, f"#!/bin/sh\necho '{says}'\n").chmod(0o755)


@pytest.mark.parametrize("name", NAMES)
def test_it_says_what_it_changes_and_stores_and_disconnecting_undoes_all_of_it(user, name, capsys):
    for file in (".claude/settings.json", ".codex/config.toml", ".config/opencode/opencode.json"):
        save(user / file, "\ufeff// not even valid\r\n")
    before = everything(user)
    assert not connections.state(name).connected

    for _ in range(2):
        command.run(Namespace(program=[name], undo=False))
    said, after = capsys.readouterr().out, everything(user)
    assert all(words in said for words in ("is connected", "stores the conversations", f"disconnect {name}"))
    assert before.items() <= after.items()
    new = [path for path in after.keys() - before.keys() if path.is_file()]
    assert all(path.name in said or f"{user}/.claude/skills/saywell" in str(path) for path in new)
    assert [each for each in NAMES if connections.state(each).connected] == [name]

    assert "is disconnected" in connections.disconnect(name)
    assert (everything(user), connections.state(name).connected) == (before, False)
    assert "is not connected" in connections.disconnect(name)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("empty", [(), (".claude/skills", ".config/opencode")])
def test_only_the_folders_that_it_has_made_are_removed(user, name, empty):
    for folder in empty:
        (user / folder).mkdir(parents=True)
    before = everything(user)
    for change in (connections.connect, connections.connect, connections.disconnect):
        change(name)
    assert everything(user) == before


def test_a_program_may_be_named_as_people_write_it_and_any_other_is_refused():
    assert "Claude Code is connected" in connections.connect("Claude-Code")
    with pytest.raises(SaywellError, match=r'"gemini".*It can follow: claude'):
        connections.connect("gemini")


@pytest.mark.parametrize(
    ("name", "says", "message"),
    [
        ("claude", "2.0.14 (Claude Code)", "2.0.14.* too old"),
        ("codex", "codex-cli 0.46.0", "0.46.0.* too old"),
        ("opencode", "2.0.1", "2.0.1.* speaks a protocol"),
    ],
)
def test_a_version_that_cannot_be_followed_is_named_and_nothing_changes(user, name, says, message):
    install(user, name, says)
    with pytest.raises(SaywellError, match=message):
        connections.connect(name)
    assert (everything(user), connections.state(name).connected) == ({}, False)


def test_it_is_disconnected_where_it_was_connected_whatever_the_environment_says_now(user, monkeypatch):
    save(user / "work/settings.json", "{}")
    before = everything(user)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/work")
    connections.connect("claude")
    assert (user / "work/skills/saywell").is_dir()
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    connections.disconnect("claude")
    assert everything(user) == before


def test_skills_that_are_a_link_into_dotfiles_stay_one(user):
    save(user / "dotfiles/skills/mine/SKILL.md", "Mine")
    (user / ".claude").mkdir()
    (user / ".claude/skills").symlink_to("../dotfiles/skills")
    before = everything(user)
    connections.connect("claude")
    connections.disconnect("claude")
    assert everything(user) == before


@pytest.mark.parametrize(
    ("name", "file"),
    [("claude", ".claude/skills/saywell/SKILL.md"), ("opencode", ".config/opencode/saywell.js")],
)
def test_the_users_own_file_of_the_same_name_is_never_replaced_or_deleted(user, name, file):
    save(user / file, "Mine")
    before = everything(user)
    with pytest.raises(SaywellError, match="not Saywell's plugin"):
        connections.connect(name)
    connections.disconnect(name)
    assert everything(user) == before


LISTS = [
    "",
    "// nothing yet",
    "{}",
    "{ /* soon */ }\n",
    '{\n\t"theme": "né", // dark\n}\n',
    '\ufeff{\r\n  "theme": "dark"\r\n}\r\n',
    '{"plugin": []}',
    '{\n  "plugin": [\n    // "old",\n    "mine", ["other", {"plugin": []}],\n  ]\n}\n',
    '// "plugin": ["./saywell.js"]\n{"$schema": "https://opencode.ai/tui.json", "keybinds": {"plugin": "]"}}',
]


@pytest.mark.parametrize("text", LISTS)
@pytest.mark.parametrize("linked", [False, True])
def test_opencodes_list_gains_one_entry_and_comes_back_byte_for_byte(user, text, linked):
    file = user / ".config/opencode/tui.jsonc"
    save(user / "dotfiles/tui" if linked else file, text).chmod(0o664)
    if linked:
        file.parent.mkdir(parents=True)
        file.symlink_to(user / "dotfiles/tui")
    before, settings = everything(user), jsonc.parse(text.removeprefix("\ufeff"))
    connections.connect("opencode")
    wanted = settings | {"plugin": ["./saywell.js", *settings.get("plugin", ())]}
    assert (jsonc.parse(file.read_text("utf-8-sig")), file.is_symlink()) == (wanted, linked)
    connections.disconnect("opencode")
    assert everything(user) == before


@pytest.mark.parametrize("text", [None, "", '{"theme": "dark"}'])
@pytest.mark.parametrize("formatted", [False, True])
def test_what_the_user_has_added_to_the_list_since_is_kept(user, text, formatted):
    file = user / ".config/opencode/tui.jsonc"
    if text is not None:
        save(file, text)
    connections.connect("opencode")
    edited = file.read_text().replace('"./saywell.js"', '"./saywell.js", "mine"')
    file.write_text(json.dumps(jsonc.parse(edited), indent=2) if formatted else edited)
    connections.disconnect("opencode")
    assert jsonc.parse(file.read_text()) == jsonc.parse(text or "") | {"plugin": ["mine"]}
    assert "Saywell" not in file.read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"theme": "dark"\n"plugin": []}', "not valid JSON at line 3"),
        ('{"plugin": "mine"}', "no list"),
        ("[]", "no JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_list_that_cannot_be_read_is_left_alone_with_the_cause(user, content, cause):
    save(user / ".config/opencode/tui.jsonc", content)
    before = everything(user)
    with pytest.raises(SaywellError, match=f"tui.jsonc was left as it is.*{cause}"):
        connections.connect("opencode")
    assert (everything(user), connections.state("opencode").connected) == (before, False)
    assert "is not connected" in connections.disconnect("opencode")


def test_a_read_only_list_as_nix_makes_it_is_left_alone(user):
    file = save(user / ".config/opencode/tui.jsonc", "{}")
    file.chmod(0o444)
    with pytest.raises(SaywellError, match=r"tui\.jsonc cannot be changed: it is read-only"):
        connections.connect("opencode")
    assert ([*file.parent.iterdir()], file.read_text()) == ([file], "{}")
