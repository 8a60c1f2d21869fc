import os

from saywell.app.runtime.names import indexer, project_index
from saywell.app.runtime.names.indexer import index_project
from saywell.app.runtime.names.project_index import ProjectIndex
from saywell.app.runtime.tasks import Tasks
from saywell.app.words.names.forms import SpokenForm, words_in


def knows(index, name):
    return name in [found.text for found in index.alike(SpokenForm.of(words_in(name)))]


def test_a_project_is_indexed_again_only_when_it_has_changed(tmp_path):
    (tmp_path / "fees.py").write_text("def late_fee(): ...")
    first = index_project(tmp_path)
    assert index_project(tmp_path, first.fingerprint).names is None
    (tmp_path / "fees.py").write_text("def early_fee(): ...")
    second = index_project(tmp_path, first.fingerprint).names
    assert (knows(second, "early_fee"), knows(second, "late_fee")) == (True, False)


def test_source_gives_its_names_however_it_was_saved(tmp_path):
    (tmp_path / "bom.py").write_bytes(b"\xef\xbb\xbfwith_mark = 1\r\n")
    (tmp_path / "latin.c").write_bytes(b"/* caf\xe9 */ int in_latin;")
    (tmp_path / "mac.py").write_bytes(b"# note\rold_mac = 1\r")
    (tmp_path / "package.json").write_bytes(b'\xef\xbb\xbf{"dependencies": {"left-pad": "1"}}')
    (tmp_path / "cafe\u0301_menu.py").touch()
    names = index_project(tmp_path).names
    assert all(knows(names, name) for name in ("with_mark", "in_latin", "old_mac", "left-pad"))
    assert [name.text for name in names.alike(SpokenForm.of(words_in("cafe menu.py")))] == [
        "cafe\u0301_menu.py"
    ]


def test_past_the_limits_the_files_that_changed_last_are_read(tmp_path, monkeypatch):
    for age, name in enumerate(("new", "old")):
        (tmp_path / f"{name}.py").write_text(f"{name}_name = 1")
        os.utime(tmp_path / f"{name}.py", (0, 1000 - age))
    monkeypatch.setattr(indexer, "MOST_SOURCE_BYTES", 15)
    names = index_project(tmp_path).names
    assert [knows(names, name) for name in ("new_name", "old_name", "old.py")] == [True, False, True]


def test_the_home_folder_is_not_read(tmp_path, monkeypatch):
    (tmp_path / "diary.py").touch()
    monkeypatch.setenv("HOME", str(tmp_path))
    assert not knows(index_project(tmp_path).names, "diary.py")


async def test_the_child_imports_nothing_from_the_project_and_its_failure_keeps_the_names(
    tmp_path, monkeypatch, caplog
):
    (tmp_path / "numpy.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    project = ProjectIndex(tmp_path)
    await project.refresh(Tasks())
    monkeypatch.setattr(project_index, "COMMAND", (indexer.COMMAND[0], "-c", "raise SystemExit(3)"))
    await project.refresh(Tasks())
    assert knows(project.index, "numpy.py")
    assert not (tmp_path / "ran").exists()
    assert "exit code 3" in caplog.text
