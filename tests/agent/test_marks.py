import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saywell.agent import rope
from saywell.agent.marks import Marks, read_marks


def streamed(chunks):
    marks = Marks()
    for chunk in chunks:
        marks = marks.feed(chunk)
    return marks.end()


def test_the_speech_block_leaves_the_response():
    marks = read_marks("It is **Paris**.\n\n<spoken>Paris.</spoken>")
    assert (marks.response, marks.spoken) == ("It is **Paris**.", "Paris.")


def test_the_last_closed_block_is_the_speech():
    assert read_marks("A <spoken>one</spoken> B <SPOKEN>two</SPOKEN> <spoken>thr").spoken == "two"


def test_a_block_that_never_closes_is_no_speech_and_its_words_are_kept():
    marks = read_marks("I use <spoken> tags for speech.")
    assert (marks.response, marks.spoken) == ("I use  tags for speech.", None)


def test_a_reply_that_is_only_speech_is_also_shown():
    assert read_marks("<spoken>Hello there.</spoken>").response == "Hello there."


def test_a_tool_call_voids_the_block_and_starts_a_new_message():
    marks = Marks().feed("Deleting.<spoken>They are gone.</spoken>").tool_called().feed("It failed.").end()
    assert marks.spoken is None
    assert (marks.response, marks.final_message) == ("Deleting.\n\nIt failed.", "It failed.")


@pytest.mark.parametrize(
    "code",
    [
        "Use `<spoken>hi</spoken>` for that.",
        "Use `` ` <spoken>hi</spoken> `` for that.",
        "```html\n<spoken>hi</spoken>\n<think>\n```",
        "~~~\n```\n<spoken>hi</spoken>\n~~~",
        "````\n```\n<question>hi</question>\n```\n````",
        "1. Write:\n   ```\n   <spoken>hi</spoken>\n   ```",
        "> ```\n> <spoken>hi</spoken>\n> ```",
        "Write:\n\n    <spoken>hi</spoken>",
        "```\r\n<spoken>hi</spoken>\r\n```",
        r"Write \<spoken> first.",
    ],
)
def test_tags_inside_code_are_text(code):
    marks = streamed(f"{code}\n\n<spoken>Real.</spoken>")
    assert (marks.response, marks.spoken, marks.question) == (code, "Real.", "")


@pytest.mark.parametrize(
    "text",
    [
        "The ` key is on the left. <spoken>Left.</spoken>",
        "The ` key.\n\n<spoken>Left.</spoken>\n\nAnd ` again.",
        "```\ncode\n```<spoken>Left.</spoken>",
        "- item\n\n    <spoken>Left.</spoken>",
    ],
)
def test_what_only_looks_like_code_hides_no_tag(text):
    assert streamed(text).spoken == "Left."


def test_thinking_split_over_chunks_is_never_shown_as_the_response():
    marks = Marks()
    for character in "<think>A secret ``` <spoken>draft</spoken></think>\n\nFour.":
        marks = marks.feed(character)
        assert "Four.".startswith(marks.response)
    marks = marks.end()
    assert (marks.response, marks.spoken) == ("Four.", None)
    assert marks.reasoning == "A secret ``` <spoken>draft</spoken>"


def test_thinking_whose_opening_tag_was_in_the_prompt_is_still_thinking():
    marks = read_marks("Maybe five? <spoken>Five.</spoken></think>Four.")
    assert (marks.response, marks.spoken) == ("Four.", None)


def test_a_question_stays_in_the_response():
    marks = read_marks("Built. <question>Shall I push?</question>")
    assert (marks.response, marks.question) == ("Built. Shall I push?", "Shall I push?")


def test_a_question_asked_only_in_the_speech_is_put_on_screen():
    marks = read_marks("Built.<spoken>Done. <question>Shall I push?</question></spoken>")
    assert marks.response == "Built.\n\nShall I push?"


def test_a_question_marked_twice_is_one_question():
    marks = read_marks("<question>Push it?</question><spoken><question>push it?</question></spoken>")
    assert (marks.response, marks.question) == ("Push it?", "Push it?")


FRAGMENTS = [
    *("<spoken>", "</spoken>", "<question>", "</question>", "<think>", "</think>", "<", "</", "<spo"),
    *("`", "``", "```", "~~~", "\n", "\n\n", "\r\n", "    ", "- ", "1. ", "> ", "\\", "word", " ", "?"),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.sets(st.integers(0, 120)))
def test_how_a_reply_is_cut_into_chunks_changes_nothing(text, cuts):
    chunks = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert streamed(chunks) == streamed(text) == read_marks(text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*FRAGMENTS, "x" * (rope.BLOCK_CHARS - 4), Marks.tool_called, Marks.retracted]))
)
def test_the_changes_add_up_to_the_response_and_the_reasoning(steps):
    marks, response, reasoning = Marks(), "", ""
    for step in steps:
        before, marks = marks, marks.feed(step) if isinstance(step, str) else step(marks)
        if change := marks.response_change(before):
            assert response != (response := response[: change[0]] + change[1])
        reasoning += marks.new_reasoning(before)
        assert (response, reasoning) == (marks.response, marks.reasoning)


@pytest.mark.parametrize(
    ("opening", "filler"), [("", "a"), ("<think>", "a"), ("<spoken>", "a"), ("<question>", "a"), ("A ", "`")]
)
def test_a_chunk_copies_little_of_what_came_before_it(opening, filler):
    before = Marks().feed(opening + filler * 1_000_000)
    tracemalloc.start()
    marks = before.feed(filler * 500)
    marks.response_change(before), marks.new_reasoning(before)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
