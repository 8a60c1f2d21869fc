import pytest

from saywell.app.conversation.intents import CopyFailed
from saywell.app.conversation.updates import Copy, DesktopSettings
from saywell.ui.desktop import clipboard
from tests.rig import needs
from tests.rig.app import until
from tests.rig.desktop.display import Display
from tests.rig.desktop.ui_process import running

TEXT = "-n pytest -k 'größe' $(date)\nand more"


@pytest.mark.parametrize("hidden", [True, False])
def test_it_copies_while_another_program_has_the_keyboard_and_the_clipboard(hidden):
    paste = (needs.program("xclip", "xclip"), "-selection", "clipboard", "-out")
    with (
        Display(window_manager=True) as display,
        running(display.env(), DesktopSettings(), hidden=hidden) as app,
    ):
        with running(display.env(), DesktopSettings()) as editor:
            for program, text in ((app, "First"), (editor, "The editor's"), (app, TEXT)):
                program.post(Copy(text))
                until(lambda: display.run(*paste, check=False) == text, "the text")  # noqa: B023
            editor.process.terminate()
        app.process.terminate()


def test_on_wayland_without_wl_copy_the_user_is_told_that_nothing_was_copied(desktop, monkeypatch, qtbot):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-none")
    monkeypatch.setenv("PATH", "")
    made = desktop()
    made.post(Copy(TEXT))
    qtbot.waitUntil(lambda: made.intents == [CopyFailed()])


@pytest.mark.parametrize(("status", "trouble"), [(0, ""), (1, "Nothing was copied")])
def test_wl_copy_gets_the_text_as_its_input_and_its_failure_is_told(
    tmp_path, monkeypatch, qtbot, status, trouble
):
    program, told = tmp_path / "wl-copy", []
    program.write_text(f'#!/bin/sh\n/bin/cat >"$0.input"; exit {status}\n')
    program.chmod(0o700)
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-none")
    monkeypatch.setenv("PATH", str(tmp_path))
    clipboard.copy(TEXT, told.append)
    qtbot.waitUntil(lambda: bool(told))
    assert (told[0].partition(":")[0], (tmp_path / "wl-copy.input").read_text("utf-8")) == (trouble, TEXT)
