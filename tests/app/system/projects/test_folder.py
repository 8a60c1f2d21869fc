import os

import pytest

from saywell.app.system.errors import BadInput
from saywell.app.system.projects.folder import checked_folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / "café 'new'").mkdir(parents=True)
    (home / "notes.txt").touch()
    (home / "link").symlink_to("café 'new'")
    (home / "loop").symlink_to("loop")
    (home / "dangling").symlink_to("gone")
    (home / os.fsdecode(b"caf\xe9")).mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(home)
    return home


@pytest.mark.parametrize("given", ["café 'new'", "./café 'new'/", "~/link", "../home/link"])
def test_every_way_to_a_folder_gives_the_same_path(home, given):
    assert checked_folder(given) == home / "café 'new'"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "is empty"),
        ("gone", "There is no folder gone"),
        ("dangling", "There is no folder dangling"),
        ("notes.txt", "is a file"),
        ("loop", "cannot be opened"),
        ("a\0b", "cannot be opened"),
        ("x" * 5000, "too long"),
        (os.fsdecode(b"caf\xe9"), "not valid text"),
        (".", "all your files"),
        ("..", "all your files"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_is_no_project_folder_is_refused_with_the_cause(given, message):
    with pytest.raises(BadInput, match=message):
        checked_folder(given)


def test_the_home_folder_is_taken_when_it_is_named_in_full(home):
    assert checked_folder("~") == checked_folder(str(home)) == home
