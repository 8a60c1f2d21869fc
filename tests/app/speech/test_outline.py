import time

import pytest

from saywell.app.speech import outline

REPORT = """# Report

I mended it.

## Changes

### Rounding

It moved.

## Tests

```sh
# Not a heading

pytest
```

All pass."""


def texts(excerpts):
    return [excerpt.text.strip() for excerpt in excerpts]


@pytest.mark.parametrize(
    ("response", "points"),
    [
        ("- a\n  - a1\n- b\n\nDone.", ["- a\n  - a1", "- b"]),
        ("- aside\n\n1. a\n2. b\n\nDone.", ["1. a", "2. b"]),
        (
            "## Review\n### 1. A\n- a1\n- a2\n### 2. B\n- b1\n## End",
            ["### 1. A\n- a1\n- a2", "### 2. B\n- b1"],
        ),
        ("**Step 1: A**\n1. a1\n\n**Step 2: B**\n1. b1", ["**Step 1: A**\n1. a1", "**Step 2: B**\n1. b1"]),
        ("1. **A**\n- a1\n2. **B**\n- b1\n\n## End", ["1. **A**\n- a1", "2. **B**\n- b1"]),
        ("1. A\n\nWhy a.\n\n2. B\n\nWhy b.", ["1. A\n\nWhy a.", "2. B\n\nWhy b."]),
        ("1. a\n2. b\n\nThen:\n\n1. c\n\nDone.", ["1. a", "2. b", "1. c"]),
        ("```\n1. code\n```", []),
    ],
)
def test_the_points_are_what_a_reader_would_count(response, points):
    assert texts(outline.points(response)) == points


def test_sections_are_at_the_highest_level_that_comes_twice_and_else_paragraphs():
    assert [section.heading for section in outline.sections(REPORT)] == ["Changes", "Tests"]
    assert texts(outline.sections("One.\n\nTwo.")) == ["One.", "Two."]


@pytest.mark.parametrize("heading", ["## C# client", "## #12 is fixed", "     ## Indented", "> ## Quoted"])
def test_only_the_marks_that_open_a_heading_give_its_level(heading):
    assert len(outline.sections(f"## Server\nA\n{heading}\nB\n## Tests\nC")) == 3


def test_a_bold_line_is_the_lowest_heading_whatever_it_holds():
    assert texts(outline.sections("## Picks\n**#1 Tea**\nA\n## End"))[0] == "## Picks\n**#1 Tea**\nA"


def test_a_section_is_found_by_any_words_of_its_heading_and_best_by_all():
    response = "## Test data\n\nA\n\n## Tests\n\nB"
    found = [outline.under_heading(response, name) for name in ("test", "data", "docs")]
    assert [each and each.text[-3:].strip() for each in found] == ["B", "A", None]


def test_paragraphs_leave_out_headings_and_code_and_know_their_place():
    found = outline.paragraphs(REPORT)
    assert texts(found) == ["I mended it.", "It moved.", "All pass."]
    assert all(REPORT.startswith(each.text, each.start) for each in found)


@pytest.mark.parametrize(
    ("response", "commands"),
    [
        ("```python\nx = 1\n```\nRun `pytest -q`.", ["pytest -q"]),
        ("```python\nprint(`a b`)\n```", []),
        ("```\nError: boom\n```\nThen `npm ci`, and again `npm ci`.", ["npm ci"]),
        ("Set `x = 1` in `def total()` of `cart.py`, then run `make`.", ["make"]),
        ("Use ``echo `date` now``.", ["echo `date` now"]),
        ("```\n$ make\nok\n```", ["make"]),
        ("```\n# Build it\nCI=1 make\n```", ["# Build it\nCI=1 make"]),
        ("```console\nada@box:~/shop$ ls \\\n  -l\ncart.py\n```", ["ls \\\n  -l"]),
        ("```powershell\nPS C:\\shop> dir\ncart.py\n```", ["dir"]),
        ("```sh\n$ cat <<'END'\nhi\nEND\nhi\n```", ["cat <<'END'\nhi\nEND"]),
        ("> ```sh\n> make \\\n>   > log\n> ```", ["make \\\n  > log"]),
        ("- ```sh\r\n  make\r\n  ls\r\n  ```", ["make\nls"]),
        ("Run:\n\n    make > log\n\nOr `make all`.", ["make > log"]),
    ],
)
def test_a_command_is_what_would_be_typed_into_a_shell(response, commands):
    assert outline.commands(response) == commands


def test_the_code_is_the_source_and_not_the_command_that_runs_it():
    assert outline.code("```sh\npytest\n```\n```python\nif a:\n    b\n```") == ["if a:\n    b"]
    assert outline.code("```sh\npytest\n```") == ["pytest"]


@pytest.mark.parametrize(
    "piece", ["`", "` ``", "1. a\n\nb\n\n2. ", "$ a <<b\n", "$ " + "<<b" * 50, "## 1. a\n"]
)
def test_no_response_stalls_the_core(piece):
    began, long = time.process_time(), piece * (50_000 // len(piece))
    for response in (long, f"```sh\n{long}\n```"):
        outline.points(response), outline.commands(response)
    assert time.process_time() - began < 2
