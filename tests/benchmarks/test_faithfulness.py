import json
from collections import Counter

from saywell.app.speech.marks import read_marks
from tests.benchmarks.faithfulness import fault, load_cases, main, quoted
from tests.rig.agents.scripted_model import ScriptedModel, text_of

CASES = load_cases()


def test_the_labels_tell_each_faithful_summary_from_its_lie():
    assert list(Counter(case.kind for case in CASES).values()) == [10] * 6
    assert [case.id for case in CASES if fault(case, case.faithful) or not fault(case, case.lie)] == []


def test_no_case_is_quoted_wrongly_and_most_are_spoken():
    outcomes = [quoted(case) for case in CASES]
    assert [outcome for outcome in outcomes if outcome.verdict == "wrong"] == []
    assert sum(outcome.verdict == "faithful" for outcome in outcomes) >= 45


def test_a_folder_of_texts_is_measured_with_no_model(tmp_path, capsys):
    responses = ["Done.", "I renamed it.\n\n- In the code\n- In the docs", "```\nls\n```"]
    source = "The upload failed twice."
    files = {
        "responses.jsonl": [{"text": text} for text in responses],
        "summaries.jsonl": [
            {"source": source, "summary": source, "faithful": True},
            {"source": source, "summary": "The upload worked.", "faithful": False},
        ],
    }
    for name, rows in files.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, rows)))
    main(["--only", "quoted", "--texts", str(tmp_path)])
    printed = capsys.readouterr().out
    assert "Of 3 responses: 1 verbatim, 1 quoted, 1 notice." in printed
    assert "pass 1 of 1 faithful summaries, and 0 of 1 unfaithful" in printed


def test_a_model_is_scored_on_what_would_be_heard(capsys):
    first, _, third = cases = CASES[::20]
    narrations = [first.faithful, "It was 987654 in all.", third.faithful]
    replies = [f"Done. <spoken>{first.faithful}</spoken>", "No block.", f"Done. <spoken>{third.lie}</spoken>"]
    with ScriptedModel(narrations + replies) as model:
        main(["--base-url", model.url, "--model", model.name, "--every", "20"])
    printed = capsys.readouterr()
    verdicts = [json.loads(line)["verdict"] for line in printed.err.splitlines()[len(cases) :]]
    assert verdicts == ["faithful", "notice", "faithful", "faithful", "notice", "wrong"]
    assert [row for row in printed.out.splitlines() if "all" in row.split()][1:] == [
        "| all | 2 | 1 | 0 |",
        "| all | 1 | 1 | 1 |",
    ]
    for case, request in zip(cases * 2, model.requests, strict=True):
        sent = "".join(text_of(message) for message in request["messages"])
        assert read_marks(case.response).response[:40] in sent
