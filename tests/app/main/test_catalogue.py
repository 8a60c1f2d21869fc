"""Whoever adds a protocol or an engine is told here what they have left out."""

import inspect
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from saywell.agent.terminal.description import TerminalSettings
from saywell.app.main import catalogue
from saywell.app.main.settings import PRESETS, PROTOCOLS, Settings
from saywell.app.settings.section import Section
from tests.contracts.peer import peers

ROOT = Path(__file__).parents[3]
TRANSCRIBERS = (*catalogue.TRANSCRIBERS, catalogue.TRANSCRIPTION_SERVER)
DESCRIPTIONS = (*catalogue.PROTOCOLS, *TRANSCRIBERS, *catalogue.VOICES)
SHARED_BY_PROTOCOLS = {"http", "model", "narrator", "tools", "web"}


def folders_in(package):
    inside = Path(str(files(package))).iterdir()
    return {f"{package}.{folder.name}" for folder in inside if any(folder.glob("*.py"))}


def folders_of(descriptions):
    return {description.__module__.removesuffix(".description") for description in descriptions}


def test_every_folder_of_a_protocol_or_an_engine_is_in_the_catalogue():
    shared = {f"saywell.agent.{name}" for name in SHARED_BY_PROTOCOLS}
    assert folders_in("saywell.agent") - shared == folders_of((*catalogue.PROTOCOLS, TerminalSettings))
    assert folders_in("saywell.audio.transcribers") == folders_of(TRANSCRIBERS)
    assert folders_in("saywell.audio.voices") == folders_of(catalogue.VOICES)


def test_every_protocol_has_a_peer_in_the_contract_suite():
    # The suite scripts the model, and this one is a model. tests/agent/builtin runs the real thing.
    assert {peer.protocol for peer in peers()} == {*PROTOCOLS, "terminal"} - {"builtin"}


@pytest.mark.parametrize(("suite", "engines"), [("transcriber", TRANSCRIBERS), ("voice", catalogue.VOICES)])
def test_every_engine_is_in_its_contract_suite(suite, engines):
    source = (ROOT / "tests/contracts" / f"test_{suite}.py").read_text("utf-8")
    only_chooses = {"saywell.audio.transcribers.auto"}
    assert [folder for folder in folders_of(engines) - only_chooses if f"from {folder}." not in source] == []


@pytest.mark.parametrize("description", DESCRIPTIONS)
def test_a_description_is_whole(description):
    assert not inspect.isabstract(description), description.__abstractmethods__
    assert "info" in vars(description)
    assert [name for name in description.__class_vars__ if not hasattr(description, name)] == []
    description().destination()  # the dialog asks while a new section is still empty


def test_no_two_have_one_name():
    for kind in (catalogue.PROTOCOLS, TRANSCRIBERS, catalogue.VOICES, catalogue.JUDGES):
        assert len({each.info.name for each in kind}) == len(kind)
    assert len(PRESETS) == sum(len(protocol.info.presets) for protocol in catalogue.PROTOCOLS)


def test_every_field_is_declared_as_a_setting():
    for section in (*Settings().sections.values(), *(description() for description in DESCRIPTIONS)):
        plain = {key for key, value in section if not isinstance(value, Section) and key != "agents"}
        assert plain == section.declared().keys()


def test_reading_the_settings_loads_no_adapter_or_heavy_library():
    code = "import sys; from saywell.app.main.config import Settings; Settings(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "httpx", "aiohttp", "acp", "mcp", "tomlkit", "keyring", "psutil"}
    adapter = re.compile(r"saywell\.(agent|audio)\..*\.(agent|chat|transcriber|voice)")
    assert list(filter(adapter.fullmatch, loaded)) == []


def test_every_setting_is_in_the_manual():
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    sections = (*Settings().sections.values(), *(description() for description in DESCRIPTIONS))
    assert {
        key for section in sections for key in section.declared() if not re.search(rf"[`.]{key}`", manual)
    } == set()


def test_every_folder_of_source_is_a_package_since_import_linter_skips_any_other():
    folders = {file.parent for top in ("app", "agent", "audio", "ui") for file in (ROOT / top).rglob("*.py")}
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []
