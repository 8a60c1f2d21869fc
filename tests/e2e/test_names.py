"""A project's names, in the real process."""

from tests.rig.agents.scripted_model import ScriptedModel, last_user_text
from tests.rig.app import of_kind, served_by, texts, until
from tests.rig.sound.recordings import spoken_file


def shop(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (folder / ".git").mkdir()
    (folder / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (folder / ".gitignore").write_text("local_*\n")
    (folder / "invoice_totals.py").write_text("def apply_late_fee(invoice): ...")
    (folder / "local_notes.py").write_text("def pay_the_rent(): ...")
    (folder / ".env").write_text("STRIPE_LIVE_KEY=1")
    return folder


def test_talk_follows_the_project_and_keeps_what_was_heard(saywell, tmp_path):
    folder = shop(tmp_path)

    def work(body):
        (folder / "refund_rules.py").touch()
        (folder / ".git/HEAD").write_text("ref: refs/heads/fix-late-fees\n")
        return "I would add `waive_fee`."

    said = {
        "Open invoice totals dot pie.": "Open invoice_totals.py.",
        "Is the wave fee method in refund rules dot pie?": "Is the waive_fee method in refund_rules.py?",
        "Push the fix late fees branch.": "Push the fix-late-fees branch.",
        "We should apply a late fee.": "We should apply a late fee.",
        "Where is pay the rent defined? Where is stripe live key set?": None,
    }
    with ScriptedModel(work) as model:
        inputs = [part for words in said for part in ("--say", words)]
        recording = spoken_file(tmp_path / "said.wav", "Explain the apply late fee function.")
        events = saywell.talk("--folder", folder, *inputs, recording, *served_by(model))
    *heard, spoken = of_kind(events, "heard")
    assert [event["text"] for event in heard] == [meant or words for words, meant in said.items()]
    assert [event.get("raw") or event["text"] for event in heard] == list(said)
    assert "apply_late_fee" in spoken["text"]
    assert "apply_late_fee" in last_user_text(model.requests[-1])
    assert "invoice_totals" not in (saywell.home / "saywell.log").read_text()


def test_the_running_app_indexes_in_the_background_and_again_after_a_turn(saywell, tmp_path):
    folder = shop(tmp_path)

    def is_known(words, name):
        turns = len(of_kind(saywell.journal(), "reply"))
        saywell.run("ctl", "say", words)
        saywell.wait_for("reply", turns + 1)
        return name in texts(saywell.journal(), "heard")[-1]

    saywell.configure("[voice]\nspeak = false")
    with (
        ScriptedModel(lambda body: "Yes.") as model,
        saywell.running("--headless", "--folder", folder, *served_by(model)),
    ):
        until(lambda: is_known("Open invoice totals dot pie", "invoice_totals.py"), "the index")
        (folder / "refund_rules.py").touch()
        until(lambda: is_known("Open refund rules dot pie", "refund_rules.py"), "the new file")
