import errno
import os
import random
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from saywell.app.system.errors import SaywellError
from saywell.app.system.models import hub, hub_client
from tests.rig.scripted_hub import scripted_hub

MODEL = random.Random(0).randbytes(1_000_000)


class Quit(Exception):
    pass


def unheard(download):
    pass


@pytest.fixture
def remote(monkeypatch, tmp_path):
    with scripted_hub(monkeypatch, tmp_path / "models") as remote:
        remote.repos["acme/voice"] = {"en/model.onnx": MODEL}
        yield remote


def fetch(progress=unheard):
    return hub.fetch("acme/voice", "en/model.onnx", progress)


def fail_halfway(remote):
    remote.cuts = [400_000, 0, 0, 0]
    with pytest.raises(SaywellError, match="goes on from where it stopped"):
        fetch()


@pytest.mark.parametrize("added_lately", [False, True])
def test_a_default_model_comes_from_its_pinned_revision_if_that_has_the_file(remote, added_lately):
    repo = "rhasspy/piper-voices"
    remote.repos[repo], remote.added_lately = {"a.onnx": MODEL}, {"a.onnx"} if added_lately else set()
    assert hub.fetch(repo, "a.onnx", unheard).read_bytes() == MODEL
    revisions = [path.split("/")[4] for _, path, _ in remote.requests if "/resolve/" in path]
    assert revisions[-1] == ("main" if added_lately else hub_client.REVISIONS[repo])


def test_a_file_arrives_whole_with_progress_and_nothing_on_the_terminal(remote, capfd):
    reports = []
    assert fetch(reports.append).read_bytes() == MODEL
    assert reports[-1] == hub.DownloadProgress("Downloading voice (model.onnx)", len(MODEL), len(MODEL), True)
    assert not any(report.finished for report in reports[:-1])
    assert capfd.readouterr() == ("", "")
    assert {headers["user-agent"] for *_, headers in remote.requests} == {"saywell"}


def test_progress_is_throttled(monkeypatch):
    monkeypatch.setattr(hub, "REPORT_SECONDS", 3600)
    reports = []
    meter = hub.ProgressMeter("Work", reports.append)
    for done in range(100):
        meter.update(done, 100)
    meter.finish()
    assert [(report.done, report.finished) for report in reports] == [(0, False), (100, True)]


def test_a_file_that_is_there_costs_no_request_and_no_heavy_import(remote):
    path = fetch()
    remote.requests.clear()
    script = f"""
import pathlib, sys
from saywell.app.system.models import hub
hub.models_folder = lambda: pathlib.Path({str(hub.models_folder())!r})
print(hub.fetch("acme/voice", "en/model.onnx", print), {{"httpx", "huggingface_hub"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{path} set()\n"
    assert remote.requests == []


def test_models_stay_in_the_cache_folder_whatever_the_home(monkeypatch, tmp_path):
    usual = hub.models_folder()
    monkeypatch.setenv("SAYWELL_HOME", str(tmp_path))
    assert hub.models_folder() == usual


def test_a_download_that_is_cut_again_and_again_resumes_by_itself(remote):
    remote.cuts = [100_000] * 6
    assert fetch().read_bytes() == MODEL
    assert remote.sent == len(MODEL)


def test_half_a_file_is_never_in_place_and_the_next_start_fetches_only_the_rest(remote):
    fail_halfway(remote)
    assert not (hub.repo_folder("acme/voice") / "en/model.onnx").exists()
    assert fetch().read_bytes() == MODEL
    assert remote.sent == len(MODEL)


def test_a_server_that_cannot_resume_sends_the_file_afresh(remote):
    fail_halfway(remote)
    remote.honours_ranges = False
    assert fetch().read_bytes() == MODEL


def test_half_of_an_older_upload_is_thrown_away(remote):
    fail_halfway(remote)
    remote.repos["acme/voice"]["en/model.onnx"] = MODEL[::-1]
    assert fetch().read_bytes() == MODEL[::-1]
    assert list(hub.models_folder().rglob("*.part")) == []


def test_quitting_keeps_what_has_arrived(remote, monkeypatch):
    def quit_once_begun(download):
        if download.done:
            raise Quit

    monkeypatch.setattr(hub, "REPORT_SECONDS", 0)
    with pytest.raises(Quit):
        fetch(quit_once_begun)
    assert fetch().read_bytes() == MODEL
    assert remote.requests[-1][2]["range"].startswith("bytes=")


def test_a_damaged_download_is_refused_and_the_next_is_clean(remote):
    remote.damages = True
    with pytest.raises(SaywellError, match="damaged"):
        fetch()
    remote.damages = False
    assert fetch().read_bytes() == MODEL


def test_a_networks_sign_in_page_is_not_taken_for_a_model(remote):
    remote.sign_in_page = True
    for ask in (fetch, lambda: hub.list_files("acme/voice")):
        with pytest.raises(SaywellError, match="sign-in page"):
            ask()


def test_the_token_opens_a_gated_model_and_goes_to_the_hub_alone(remote, monkeypatch):
    remote.token = "hf_test"
    with pytest.raises(SaywellError, match="HF_TOKEN"):
        fetch()
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    assert fetch().read_bytes() == MODEL
    assert {headers["authorization"] for _, path, headers in remote.requests if "/store/" in path} == {None}


def tokens_sent(remote):
    return {headers["authorization"] for _, _, headers in remote.requests} - {None}


def test_a_public_model_gets_no_token_so_a_stale_one_does_no_harm(remote, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_stale")
    assert hub.list_files("acme/voice") == ["en/model.onnx"]
    assert fetch().read_bytes() == MODEL
    with pytest.raises(SaywellError, match="does not offer"):
        hub.fetch("acme/voice", "nothing", unheard)
    assert tokens_sent(remote) == set()


def test_a_refusal_from_behind_a_redirect_draws_no_token(remote, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    remote.store_refuses = True
    with pytest.raises(SaywellError, match="HTTP 403"):
        fetch()
    assert tokens_sent(remote) == set()


def test_a_stored_login_goes_to_the_hub_and_never_to_a_mirror(remote, monkeypatch, tmp_path):
    remote.token = "hf_test"
    (tmp_path / "token").write_text("hf_test\n")
    with pytest.raises(SaywellError, match="set HF_TOKEN"):
        fetch()
    assert tokens_sent(remote) == set()

    monkeypatch.setattr("saywell.app.system.models.hub_client.HUB", remote.url)
    remote.cuts = [300_000]
    assert fetch().read_bytes() == MODEL


@pytest.mark.parametrize(("token", "cause"), [("hf_stale", "with your token too"), ("hf_é", "stray char")])
def test_a_bad_token_for_a_gated_model_is_named_as_the_cause(remote, monkeypatch, token, cause):
    remote.token = "hf_test"
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(SaywellError, match=cause) as refusal:
        fetch()
    assert token not in str(refusal.value)


@pytest.mark.parametrize("tells_length", [True, False])
def test_the_environments_proxy_carries_every_request_and_a_cut_resumes(remote, monkeypatch, tells_length):
    monkeypatch.setenv("HTTP_PROXY", remote.store_url)
    remote.cuts, remote.tells_length = [300_000, 0, 300_000], tells_length
    assert fetch().read_bytes() == MODEL
    assert remote.sent == len(MODEL)
    assert all(path.startswith("http://") for _, path, _ in remote.requests)  # as only a proxy is asked


@pytest.mark.parametrize(
    ("repo", "filename", "message"),
    [
        ("acme/nothing", "model.onnx", "does not offer model.onnx of acme/nothing"),
        ("acme/voice", "nothing", "does not offer nothing of acme/voice"),
        ("../voice", "model.onnx", "owner/name"),
        ("acme/voice", "../../model.onnx", "not the name of a file"),
        ("acme/voice", "/model.onnx", "not the name of a file"),
    ],
)
def test_a_wrong_name_is_explained(remote, repo, filename, message):
    with pytest.raises(SaywellError, match=message):
        hub.fetch(repo, filename, unheard)


def test_no_network_is_explained(remote, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(SaywellError, match="Check the network or proxy"):
            fetch()


def test_offline_mode_is_obeyed(remote, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(SaywellError, match="HF_HUB_OFFLINE"):
        fetch()
    assert remote.requests == []


@pytest.mark.parametrize("seconds", ["1m", "0", "-5", "inf"])
def test_a_timeout_that_is_no_number_of_seconds_is_explained(remote, monkeypatch, seconds):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", seconds)
    with pytest.raises(SaywellError, match="HF_HUB_DOWNLOAD_TIMEOUT"):
        fetch()


def test_a_model_too_big_for_the_disk_is_refused_before_it_is_fetched(remote, monkeypatch):
    nearly_full = shutil.disk_usage(".")._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: nearly_full)
    with pytest.raises(SaywellError, match="needs 1 MB"):
        fetch()
    assert remote.sent == 0


def test_a_model_gets_its_name_only_once_the_disk_has_taken_all_of_it(remote, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def convert(sources, draft, meter):
        draft.mkdir()
        (draft / "model.bin").write_bytes(MODEL)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        for make in (fetch, lambda: hub.convert_once("voice", convert, unheard, "Voice")):
            with pytest.raises(SaywellError, match="is full"):
                make()
    assert not (hub.repo_folder("acme/voice") / "en/model.onnx").exists()
    assert not hub.converted_path("voice").exists()
    assert (fetch().read_bytes(), remote.sent) == (MODEL, len(MODEL))


def test_a_conversion_that_fills_the_disk_leaves_no_model_and_keeps_its_download(remote):
    def convert(sources, draft, meter):
        shutil.copy(hub.fetch("acme/voice", "en/model.onnx", unheard, into=sources), draft)

    def fill_the_disk(*arguments):
        convert(*arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(SaywellError, match="is full"):
        hub.convert_once("voice", fill_the_disk, unheard, "Voice")
    assert not hub.converted_path("voice").exists()

    model = hub.convert_once("voice", convert, unheard, "Voice")
    assert remote.sent == len(MODEL)
    assert [path for path in hub.models_folder().rglob("*") if path.is_file() and path.stat().st_size] == [
        model
    ]


def test_a_conversion_that_fails_with_nothing_downloaded_leaves_no_folder(remote):
    def convert(sources, draft, meter):
        draft.write_text("half")
        raise ValueError("not a model")

    with pytest.raises(ValueError, match="not a model"):
        hub.convert_once("voice", convert, unheard, "Voice")
    assert [path for path in hub.converted_path("").iterdir() if path.suffix != ".lock"] == []


def test_two_starts_at_once_convert_once_and_a_third_can_give_up_waiting(remote):
    begun, waiting, go_on = threading.Event(), threading.Event(), threading.Event()
    runs = []

    def convert(sources, draft, meter):
        runs.append(draft)
        begun.set()
        go_on.wait()
        draft.write_text("whole")

    def give_up(download):
        raise Quit

    with ThreadPoolExecutor() as pool:
        first = pool.submit(hub.convert_once, "voice", convert, unheard, "Voice")
        begun.wait()
        second = pool.submit(hub.convert_once, "voice", convert, lambda _: waiting.set(), "Voice")
        waiting.wait()
        try:
            with pytest.raises(Quit):
                hub.convert_once("voice", convert, give_up, "Voice")
        finally:
            go_on.set()
    assert first.result().read_text() == second.result().read_text() == "whole"
    assert len(runs) == 1
