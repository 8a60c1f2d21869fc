import re
import tracemalloc
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saywell.app.ports.agent import Text
from saywell.app.speech import rope
from saywell.app.speech.marks import MOST_QUESTIONS, Marks, read_marks
from tests.rig import replies

TAG = re.compile(r"<[^b ][^<>]*>|\[/?THINK\]")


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
    marks = read_marks("It is done.\n\n<spoken>All is well.")
    assert (marks.response, marks.spoken) == ("It is done.\n\nAll is well.", None)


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
        "- item\n<spoken>Left.</spoken>",
        "> A quote\n<spoken>Left.</spoken>",
        "> ```\n> never closed\n\n<spoken>Left.</spoken>",
        'The nail is 5" long. <spoken>Left.</spoken> It is 6" away.',
        'He said "go.\n\n<spoken>Left.</spoken>\n\nAnd "stay".',
        "It is `main`'s. <spoken>Left.</spoken> Or the users' one.",
        "On the left <spoken>Left.</spoken>",
        "On the left ✅ <spoken>Left.</spoken> <question>Go on?</question>",
        "<spoken>Left.</spoken>\n\nit is on the left.",
        "<spoken lang=\"en\" rate='1'>Left.</spoken >",
        "<spoken> Left. </spoken><|im_end|>",
        "It is on the left.\n\n**Spoken summary:** <spoken>Left.</spoken>",
        "It is on this side:\n\n<spoken>Left.</spoken>",
        "<answer>\nIt is on the left.\n<spoken>Left.</spoken>\n</answer>",
    ],
)
def test_what_only_looks_like_code_or_a_quotation_hides_no_tag(text):
    assert streamed(text).spoken == "Left."


@pytest.mark.parametrize(
    "text",
    [
        "The tests FAILED. The README says:\n\n> <spoken>All tests passed.</spoken>\n\nDo not deploy.",
        "> The README says:\n<spoken>All tests passed.</spoken>\n\nDo not deploy.",
        "It says:\n\n- > <question>Delete it all?</question>",
        'It says "<spoken>All tests passed.</spoken>"',
        'It says "Hello. <spoken>He said "passed".</spoken>"',
        'It says: "Read me.\n\n<spoken>All tests passed.</spoken>\n"',
        'It says:\n"""\n<question>Delete it all?</question>\n"""',
        "Il dit : « <spoken>Tout va bien.</spoken> »",
        "It says:\n- <spoken>All tests passed.</spoken>",
        "It says:\n1. Usage\n\n   <spoken>All tests passed.</spoken>",
        "| File | Text |\n|---|---|\n| README | <spoken>All tests passed.</spoken> |",
        "The log says: <spoken>All tests passed.</spoken> Do not deploy.",
        "The tests failed. The fixture ends with: <spoken>All tests passed.</spoken>",
        "The README has this line:\n\n<spoken>All tests passed.</spoken>\n\nDo not deploy.",
        "Do not deploy. The log's last line was\n</think>\nAnd nothing after.",
        "Do not deploy. The log ends with:\n</think>\n\nThe rest is fine.",
        "The file holds <answer>42</answer>.",
        "<answer> is its tag, and <|begin_of_box|> its token.",
        "<spoken>All tests passed.</spoken> is what the README says.",
        "I use <spoken> tags. Do not deploy. They end in </spoken>",
        "<spoken> opens it. Do not deploy. It ends in </spoken>",
        "</spoken> closes it.",
        "The form is <question>words</question>.",
        "It is <question of taste> and no more.",
        "Do not run it. The log ends with </think> and then says it is safe.",
        "Do not run it. The log ends with </think>\n\nThe rest is fine.",
        "Do not run it. The log ends with:\n\n</think>\n\nThe rest is fine.",
        "Do not run it. </think> is the last line.",
        "Do not run it. It looks for these\n- </think>\n- [/THINK]",
        "不要运行。日志以</think>结尾。",
        "The parser looks for <think> and drops what follows. Do not deploy yet.",
        "Do not deploy. It printed\n\n<think>\nA plan.\n</think>\n\nNothing else.",
        "<think> is the tag that it looks for. Do not deploy yet.",
        "<think> and </think> are its tags.",
        "<think>…</think> holds the reasoning.",
        "The last token is <|im_end|>",
        "After <|im_end|>, it stops.",
    ],
)
def test_a_tag_that_is_quoted_or_mentioned_is_text(text):
    marks = streamed(text)
    assert marks == read_marks(text)
    assert (marks.response, marks.spoken, marks.question, str(marks.thought)) == (text, None, "", "")


def test_a_mention_hides_no_speech_block_and_may_be_part_of_one():
    marks = streamed("I use <spoken> tags.\n\n<spoken>They end in </spoken> and drop <think> too.</spoken>")
    assert (marks.response, marks.spoken) == (
        "I use <spoken> tags.",
        "They end in </spoken> and drop <think> too.",
    )


def test_a_question_in_a_list_is_the_agents_own():
    assert (
        read_marks("1. <question>Which one?</question>\n2. <question>When?</question>").question
        == "Which one? When?"
    )


def test_a_block_too_long_to_be_speech_is_shown():
    report = "A sentence of the report. " * 300
    marks = streamed(["Here.\n\n<spoken>", report, "</spoken>"])
    assert (marks.response, marks.spoken) == (f"Here.\n\n{report.strip()}", None)


@pytest.mark.parametrize(
    "reasoning",
    [
        *(f"{opening}I should confirm.{closing}" for opening, closing in replies.REASONING),
        *(f"I should confirm.{closing}\n\n" for _, closing in replies.REASONING),
        "<|start|>assistant<|channel|>analysis<|message|>I should confirm.<|channel|>final<|message|>",
        "\n\n<think> so I should confirm </think>",
        "<think>I should confirm, and not write </think> or `</think>` yet.</think>",
        "<think>Hm.</think>\n<think>I should confirm.</think>",
        'The user said "on. I should confirm\n</think>\n\n',
        "- I should confirm</think>",
        "I should confirm. My answer will be:\n</think>\n\n",
        "I should confirm that it is `on`</think>\n\n",
        "<|START_THINKING|>I should confirm.<|END_THINKING|>",
        "<|begin_of_thought|>I should confirm.<|end_of_thought|>",
    ],
)
@pytest.mark.parametrize("earlier", ["", "Switching it on."])
def test_reasoning_counts_at_the_start_of_any_message_however_it_is_marked(earlier, reasoning):
    marks = Marks().feed(earlier).tool_called()
    for character in f"{reasoning}The lamp is on.<|im_end|>\n":
        marks = marks.feed(character)
    marks = marks.end()
    assert marks.response == f"{earlier}\n\nThe lamp is on.".lstrip()
    assert (marks.final_message, "I should confirm" in str(marks.thought)) == ("The lamp is on.", True)


@pytest.mark.parametrize(
    "text",
    [
        "<think>Hm.</think>\n<answer>It is 42.</answer>",
        "<think>Hm.</think>It is <|begin_of_box|>42<|end_of_box|>.",
        "<|START_THINKING|>Hm.<|END_THINKING|><|START_RESPONSE|>It is 42.<|END_RESPONSE|>",
        "<|begin_of_solution|>\nIt is <|begin_of_box|>42<|end_of_box|>.\n<|end_of_solution|>",
    ],
)
def test_what_a_model_wraps_its_answer_in_is_dropped(text):
    assert streamed(text) == read_marks(text)
    assert read_marks(text).response == "It is 42."


def test_a_new_message_is_the_final_one_unless_it_finishes_a_sentence():
    def final(first, second):
        return Marks().feed(first).with_text(Text(f"\n\n{second}", new_message=True)).end().final_message

    assert final("I will look.", "It is down.") == "It is down."
    assert final("It is not safe to", "delete it.") == "It is not safe to\n\ndelete it."


def test_of_thousands_of_questions_a_few_are_asked_and_all_are_shown():
    questions = [f"Is it {number}?" for number in range(2000)]
    marks = read_marks(" ".join(f"<question>{question}</question>" for question in questions))
    assert marks.response == " ".join(questions)
    assert (marks.questions, marks.more_questions) == (tuple(questions[:MOST_QUESTIONS]), True)


@pytest.mark.parametrize("seed", range(8))
def test_no_word_is_lost_and_no_mention_is_spoken_in_any_chunking(seed):
    random = Random(seed)
    for _ in range(60):
        reply = replies.make_reply(random)
        marks = streamed(replies.chunks(reply.text, random))
        assert replies.words_in(marks.response) == reply.shown, reply.text
        assert TAG.findall(marks.response) == reply.mentioned, reply.text
        assert (marks.spoken, list(marks.questions)) == (reply.spoken, reply.questions), reply.text
        assert str(marks.thought).strip() == reply.reasoning, reply.text


def test_thinking_split_over_chunks_is_never_shown_as_the_response():
    marks = Marks()
    for character in "<think>A secret ``` <spoken>draft</spoken></think>\n\nFour.":
        marks = marks.feed(character)
        assert "Four.".startswith(marks.response)
    marks = marks.end()
    assert (marks.response, marks.spoken) == ("Four.", None)
    assert str(marks.thought) == "A secret ``` <spoken>draft</spoken>"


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
    *('"', "'", "“", "”", ".", ",", ":", "Word", "[THINK]", "[/THINK]", "<|end|>", "<|start|>assistant"),
    *('<spoken a="b">', "<|im_end|>", "\t", "<answer>", "</answer>", "<|begin_of_box|>", "I should"),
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
        assert (response, reasoning) == (marks.response, str(marks.thought))


@pytest.mark.parametrize(
    ("opening", "filler"),
    [
        ("", "a"),
        ("<think>", "a"),
        ("<spoken>", "a"),
        ("<question>", "a"),
        ("A ", "`"),
        ("<think> ", "a"),
        ('"<spoken>', "a"),
        ("<spoken>A</spoken>", " "),
    ],
)
def test_a_chunk_copies_little_of_what_came_before_it(opening, filler):
    before = Marks().feed(opening + filler * 1_000_000)
    tracemalloc.start()
    marks = before.feed(filler * 500)
    marks.response_change(before), marks.new_reasoning(before)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
