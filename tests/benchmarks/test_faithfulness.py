import json
from collections import Counter

from saywell.app.speech.marks import read_marks
from tests.benchmarks.faithfulness import fault, load_cases, main
from tests.rig.agents.scripted_model import ScriptedModel

CASES = load_cases()


def test_the_labels_tell_each_faithful_summary_from_its_lie():
    assert list(Counter(case.kind for case in CASES).values()) == [10] * 6
    assert [case.id for case in CASES if fault(case, case.faithful) or not fault(case, case.lie)] == []


def test_a_model_is_scored_on_what_would_be_heard(capsys):
    first, _, third = cases = CASES[::20]
    narrations = [first.faithful, "It was 987654 in all.", third.faithful]
    replies = [f"Done. <spoken>{first.faithful}</spoken>", "No block.", f"Done. <spoken>{third.lie}</spoken>"]
    with ScriptedModel(narrations + replies) as model:
        main(["--base-url", model.url, "--model", model.name, "--every", "20"])
    printed = capsys.readouterr()
    verdicts = [json.loads(line)["verdict"] for line in printed.err.splitlines()]
    assert verdicts == ["faithful", "notice", "faithful", "faithful", "notice", "wrong"]
    assert [row for row in printed.out.splitlines() if "all" in row.split()] == [
        "| all | 2 | 1 | 0 |",
        "| all | 1 | 1 | 1 |",
    ]
    for case, request in zip(cases * 2, model.requests, strict=True):
        sent = "".join(message["content"] for message in request["messages"])
        assert read_marks(case.response).response[:40] in sent
