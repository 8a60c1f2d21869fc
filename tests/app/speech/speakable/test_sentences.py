import pytest

from saywell.app.speech.speakable.breaks import first_clause
from saywell.app.speech.speakable.markdown import inline
from saywell.app.speech.speakable.sentences import finished_length, is_short_prose, sentences

CODE = "Code block on screen."


def said(markdown, language="en"):
    return list(sentences(markdown, language))


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("**Done** ✅ see [the docs](https://example.com/a?b=1)", ["Done, see the docs"]),
        ("This is *not* safe\n", ["This is not safe"]),
        (
            "Dr. Rao comes at 9 a.m. with v2.5.",
            ["Doctor Rao comes at nine a.m. with version two point five."],
        ),
        ("Come at 9 a.m. Bring it. npm is next!", ["Come at nine a.m.", "Bring it.", "npm is next!"]),
        ("Ask John F. Kennedy.", ["Ask John F. Kennedy."]),
        ("# Plan\nIt is\nshort\n\n> Quoted\n\n---\nEnd", ["Plan.", "It is short.", "Quoted.", "End"]),
        ("1. Build\n   - fast\n2. Ship", ["one: Build.", "fast.", "two: Ship."]),
        ("**State:** up\n**Load:** low", ["State: up.", "Load: low"]),
        ("Run:\n```sh\nrm x\n\n- y\n```\nDone.", ["Run:", CODE, "Done."]),
        ("- a\n  ````\n  ```\n  secret\n  ````\n- b", ["a.", CODE, "b."]),
        ("> ```\n> code\n\nAfter.", [CODE, "After."]),
        ("Run:\n\n    rm x\n\n    rm y\nDone.", ["Run:", CODE, "Done."]),
        ("```\nnever closed", [CODE]),
        ("<b>Bold</b><br>next <!-- aside --> &amp; last", ["Bold, next, aside, and last"]),
        ("Use <b>, not <i>", ["Use b, not i"]),
        ("## 1. Set up\nGo", ["one. Set up.", "Go"]),
        ("Call `a. b` now. Go", ["Call a. b now.", "Go"]),
        ("Meet at 12 Elm St. It is near.", ["Meet at twelve Elm Street.", "It is near."]),
        ("![A chart](c.png) in [the docs][1][^2]\n\n[1]: https://example.com", ["A chart in the docs."]),
        ("> [!WARNING]\n> It is hot.", ["Warning: It is hot."]),
        ("Great 👩🏽‍💻🎉!", ["Great!"]),
    ],
)
def test_markup_changes_form_only(markdown, expected):
    assert said(markdown) == expected


@pytest.mark.parametrize("markdown", ["", "...", "🎉", "❌", "ℹ️", "***", "- \n- ", "<br>", "\x00", "→"])
def test_nothing_to_pronounce_gives_nothing(markdown):
    assert said(markdown) == []


def test_a_table_is_read_by_row_and_its_marks_are_answers():
    table = "| Suite | Passed | Note |\n|---|:-:|--|\n| unit | ✅ | - |\n| lint | ❌ | 🔴 |"
    assert said(table) == ["Suite: unit, Passed: yes.", "Suite: lint, Passed: no, Note: red circle."]
    assert said("| Not | run |\n|-|-|") == ["Not, run."]


def test_a_cell_or_heading_is_never_lost_for_being_a_sign_or_long():
    assert said("| a | `==` |\n|-|-|\n| ≠ | ∞ |") == ["a: not equal to, double equals: infinity."]
    assert said(f"| {'very ' * 50} not |\n|-|\n| x |") == ["very " * 50 + "not.", "x."]


def test_marks_that_lead_an_item_are_said():
    assert said("- [x] Build\n- [ ] Ship\n- ✅ lint\n- ❌ tests failed\n- ⚠️ slow") == [
        "Done: Build.",
        "To do: Ship.",
        "Check mark: lint.",
        "Cross mark: tests failed.",
        "Warning: slow.",
    ]
    assert said("Lint ✅ tests ❌") == ["Lint, check mark, tests, cross mark"]


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("✅ Backup\n⬜ Migration", ["Check mark: Backup.", "To do: Migration"]),
        ("☑ Backup ☐ Migration", ["Check mark: Backup; To do: Migration"]),
        ("Backup ✅\nMigration ⬜", ["Backup, check mark, Migration, To do"]),
        ("[x] Backup\n[ ] Migration", ["Done: Backup.", "To do: Migration"]),
        (
            "- 🚧 Login\n- 🔜 Docs\n- [-] Search",
            ["In progress: Login.", "Pending: Docs.", "Not done: Search."],
        ),
        ("⏳ The migration of the user table", ["Pending: The migration of the user table"]),
        ("|a|b|c|\n|-|-|-|\n|⏭️|[ ]|?|", ["a: skipped, b: To do, c: question mark."]),
        ("1. ⬜ Migration", ["one: To do: Migration."]),
        ("Is it safe? ✅", ["Is it safe?", "check mark"]),
        ("Safe to merge? 👍", ["Safe to merge?", "thumbs up"]),
        ("Sounds good 👍", ["Sounds good"]),
    ],
)
def test_what_is_not_done_never_sounds_done(markdown, expected):
    assert said(markdown) == expected


def test_struck_text_is_never_said_as_if_asserted():
    assert said("Use ~~npm~~ pnpm, <del>not</del> now.") == [
        "Use, crossed out: npm, pnpm, crossed out: not, now."
    ]
    *struck, last = said("~~" + "It is safe. " * 400 + "Truly.~~ It is not.")
    assert all(piece.lower().startswith("crossed out: ") for piece in struck)
    assert last == "It is not."


def test_other_languages_keep_their_digits_and_get_no_english():
    assert said("Es sind 21,5 °C", "de") == ["Es sind 21,5 °C"]
    assert said("Am 3. Mai z. B. 10–20 Fehler in src/a.py:4, x < 3.\n```\nx\n```", "de") == [
        "Am 3. Mai z. B. 10 bis 20 Fehler in a.py, Zeile 4, x kleiner als 3.",
        "Codeblock auf dem Bildschirm.",
    ]


@pytest.mark.parametrize(
    ("language", "written", "expected"),
    [
        ("de", "-3 Grad, 3/-4, UTC-5", "minus 3 Grad, 3 Schrägstrich minus 4, UTC minus 5"),
        ("de", "20 €/Monat, 12\u202f500 Stück, 0.125", "20 €/Monat, 12500 Stück, 0 Punkt 1 2 5"),
        ("de", "Ein- und -ausgabe am 2024-03-05", "Ein- und -ausgabe am 2024-03-05"),
        ("de", "x ∉ S 👎", "x nicht Element von S, Daumen runter"),
        ("fr", "Il fait ‑5 °C, x = 3", "Il fait moins 5 °C, x égale 3"),
        ("ru", "12 500 ₽ за 10—20 штук", "12500 рублей за 10 до 20 штук"),
        ("uk", "2,5 кг", "2 кома 5 кг"),
        ("fi", "Soita +358 40 123 4567", "Soita plus 3 5 8, 4 0, 1 2 3, 4 5 6 7"),
        ("zh", "温度是-5度，5元-10元", "温度是 负 5度，5元 到 10元"),
        ("de", "🚧 Es gilt $x \\neq 0$", "In Arbeit: Es gilt x ungleich 0"),
        ("ja", "▲500円", "マイナス 500円"),
        ("xx", "-5 ≠ 3 €", "minus 5 not equal to 3 euros"),
    ],
)
def test_other_languages_get_words_for_the_signs_that_their_voices_skip(language, written, expected):
    assert said(written, language) == [expected]


def test_chinese_and_japanese_split_at_their_own_full_stops():
    assert said("今天很好。明天呢？好", "zh") == ["今天很好。", "明天呢？", "好"]
    assert said("終わりました。次へ。", "ja") == ["終わりました。", "次へ。"]


def test_a_run_on_is_split_at_its_commas_and_loses_nothing():
    run_on = "it goes on and on, " * 500 + "and ends"
    pieces = said(run_on)
    assert max(map(len, pieces)) <= 300
    assert " ".join(pieces).replace(",", "") == run_on.replace(",", "")


@pytest.mark.parametrize("unit", ["One more. ", "One more\n", "word ", "- item\n", "字", "a|b\n-|-\n"])
def test_the_first_sentence_of_a_huge_response_needs_only_its_start(unit, monkeypatch):
    parsed, parse = [], inline._PARSER.parseInline
    monkeypatch.setattr(inline._PARSER, "parseInline", lambda text: parsed.append(text) or parse(text))
    assert next(sentences(unit * (2_000_000 // len(unit)), "en"))
    assert sum(map(len, parsed)) <= 2000


@pytest.mark.parametrize(
    ("sentence", "clause", "rest"),
    [
        ("The build passed, and it now runs on staging.", "The build passed,", "and it now runs on staging."),
        (
            "The build has passed but the deployment is stuck.",
            "The build has passed,",
            "but the deployment is stuck.",
        ),
        ("测试已经全部通过，现在可以部署到生产环境。", "测试已经全部通过，", "现在可以部署到生产环境。"),
    ],
)
def test_the_first_clause_ends_at_a_natural_break(sentence, clause, rest):
    assert first_clause(sentence) == (clause, rest)


@pytest.mark.parametrize(
    "sentence", ["The build passed, I think.", "Ja, es sind heute genau 21,5 Grad im ganzen Haus gemessen."]
)
def test_a_sentence_that_is_short_or_has_no_break_stays_whole(sentence):
    assert first_clause(sentence) == (sentence, "")


@pytest.mark.parametrize(
    "markdown", ["I fixed `src/main.py`, and it is **done**.", "42.", "word " * 60, "好" * 100]
)
def test_short_prose(markdown):
    assert is_short_prose(markdown)


@pytest.mark.parametrize(
    "markdown",
    ["", "🎉", "word " * 61, "好" * 130, "- one", "a|b\n-|-", "```\nx\n```", f"Run `{'make all ' * 6}`."],
)
def test_not_short_prose(markdown):
    assert not is_short_prose(markdown)


@pytest.mark.parametrize(
    "marked",
    [
        "It is done.¦ Now I",
        "¦It costs 3.",
        "¦Ask Dr. ",
        "¦Come at 9 a.m. ",
        "One.¦ **Two. Three",
        "**One. Two.**¦ Three",
        "One.¦ `a. b",
        "One.¦ ~~It is safe. It",
        "One.¦ [See. This](http",
        "It is snake_case, 2 * x.¦ Next",
        "Run:\n¦```\nx = 1. y\n\n",
        "```\nx\n```\n¦Next",
        "Look:\n\n¦| a. b | c |\n",
        "Look:\n\n¦| a | b |\n|-|-|\n| Yes. | No. |\nMaybe. ",
        "| a | b |\n|-|-|\n| 1 | 2 |\n\n¦",
        "# Title\n¦Text",
        "- one\n¦- two",
        "好。¦明天",
    ],
)
def test_what_is_finished_in_a_stream(marked):
    assert finished_length(marked.replace("¦", "")) == marked.index("¦")
