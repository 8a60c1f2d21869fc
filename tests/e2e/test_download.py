"""`saywell download`, and Parakeet in the running app."""

import psutil
import pytest

from saywell.app.system.models import hub
from tests.rig import needs
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import served_by, texts, until
from tests.rig.sound.recordings import AMIABLE, reading, spoken_file, words


@pytest.fixture
def cache(saywell, tmp_path):
    """A model cache of its own, which has the machine's voices and Whisper base."""
    saywell.run("download", "base")
    saywell.run("download", "en_US-ljspeech-medium")
    saywell.env |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    (converted := tmp_path / "cache/saywell/models/converted").mkdir(parents=True)
    (converted / "whisper").symlink_to(hub.converted_path("whisper"))
    (converted.parent / "hub").symlink_to(hub.models_folder() / "hub")
    return converted


def test_with_no_name_it_fetches_what_the_settings_need_and_nothing_larger(saywell, cache):
    agent = '[agents.a]\nurl = "http://127.0.0.1:1/v1"\nmodel = "m"\n'
    saywell.configure(f'{agent}[hearing]\nmodel = "auto"')
    assert saywell.run("download").stdout.startswith("Ready")
    saywell.configure(f'{agent}[hearing]\nmodel = "parakeet"')
    refused = saywell.run("download", code=1)
    assert ("Parakeet (2.5 GB)" in refused.stdout, "HF_HUB_OFFLINE" in refused.stderr) == (True, True)


def test_a_name_that_is_no_model_gets_examples_of_those_that_are(saywell):
    assert "Name parakeet" in saywell.run("download", "parrot", code=2).stderr


def test_the_running_app_changes_to_parakeet_when_it_has_been_downloaded(saywell, cache):
    parakeet = needs.parakeet()
    saywell.configure('[hearing]\nmodel = "auto"')
    with ScriptedModel() as model, saywell.running("--headless", *served_by(model)) as app:

        def has_loaded(name):
            return any(name in mapped.path for mapped in psutil.Process(app.pid).memory_maps())

        until(lambda: has_loaded("whisper-graphs"), "Whisper")
        (cache / parakeet.name).symlink_to(parakeet)
        saywell.run("download", "parakeet")
        until(lambda: has_loaded(parakeet.name) and not has_loaded("whisper-graphs"), "Parakeet in its place")


def test_parakeet_hears_files_with_the_users_vocabulary(saywell, tmp_path):
    needs.parakeet()
    saywell.configure('[hearing]\nmodel = "parakeet"\nvocabulary = ["pytest"]')
    question = spoken_file(tmp_path / "question.wav", "Why does pytest fail on start?")
    with ScriptedModel(lambda body: "Yes.") as model:
        events = saywell.talk(reading(AMIABLE), question, *served_by(model))
    heard = list(map(words, texts(events, "heard")))
    assert heard == ["he might even have been made amiable himself", "why does pytest fail on start"]
