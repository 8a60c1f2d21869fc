import re

import pytest

from saywell.agent.diffs import diff
from saywell.app.conversation.intents import NewConversation, Switch, SwitchAgent, Tune
from saywell.app.conversation.tools import Plan, ToolAction, ToolCall
from saywell.app.conversation.turns import Outcome
from saywell.app.conversation.updates import Copy
from saywell.app.core import events
from saywell.app.words.commands.spoken import commands_in
from tests.rig.chat import Chat

EDIT, DELETION = diff("/shop/cart.py", "a\n", "b\n"), diff("/shop/old.py", "a\n", "")
REPORT = """I mended the total.

## Changes

1. Rounding moved.
   It is in the cart now.
   - And nowhere else.
2. Fees are exact.

Both are small.

## Next steps

Run this:

```console
$ pytest -q
3 passed
```

<spoken>It is mended.</spoken>"""


@pytest.fixture
def answered(chat):
    chat.agent_answers(REPORT)
    chat.listen()
    return chat


@pytest.fixture
def reading(answered):
    """In the third sentence of the full response."""
    answered.user_says("Read the full response")
    for _ in range(3):
        answered.voice_goes_on()
    assert answered.spoken[-1] == "one: Rounding moved."
    return answered


def hear(chat, words):
    chat.user_says(words)
    return " ".join(chat.listen())


@pytest.mark.parametrize(
    ("words", "tune"),
    [("Slower", Tune(speed=0.8)), ("A bit faster", Tune(speed=1.2)), ("Quieter", Tune(volume=0.8))],
)
def test_a_change_of_the_voice_goes_on_from_the_same_sentence(reading, words, tune):
    assert hear(reading, words).startswith("one: Rounding moved. It is in")
    assert (reading.done(Tune), len(reading.sent)) == ([tune], 1)


def test_with_nothing_playing_the_change_is_demonstrated_and_stops_at_its_limit(answered):
    assert [hear(answered, "Slower") for _ in range(4)] == ["Like this."] * 3 + ["That is as far as it goes."]
    assert [tune.speed for tune in answered.done(Tune)] == [0.8, 0.6, 0.5]


@pytest.mark.parametrize(
    ("words", "next_heard"), [("Skip that", "It is in the cart now."), ("Go back", "Changes.")]
)
def test_skip_and_back_move_by_a_sentence(reading, words, next_heard):
    assert hear(reading, words).startswith(next_heard)


def test_wait_holds_the_reading_through_other_commands_until_go_on(reading):
    assert (hear(reading, "Wait"), hear(reading, "Copy that")) == ("", "Copied.")
    reading.wait(600)
    assert hear(reading, "Okay, go on").startswith("one: Rounding moved.")


@pytest.mark.parametrize(
    "words",
    [
        "Continue",
        "Go back",
        "Skip that",
        "Try again",
        "Send it",
        "Discard that",
        "Switch to main branch",
        "Read the README",
        "Ignore it",
        "Slow it down a bit",
        "Let's skip to step three",
        "What's running?",
    ],
)
def test_with_nothing_to_act_on_it_is_a_turn(answered, words):
    answered.user_says(words)
    assert answered.sent[-1] == words


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Stop it", "There is nothing to stop."),
        ("Wait", "Nothing is playing."),
        ("Read the ninth point", "There are only two."),
    ],
)
def test_or_it_gets_a_short_reason(answered, words, reason):
    assert (hear(answered, words), len(answered.sent)) == (reason, 1)


@pytest.mark.parametrize("words", ["Copy it.", "Cancel.", "Faster"])
def test_a_choice_that_the_agent_has_just_offered_is_its_answer(chat, words):
    chat.agent_answers("Shall I copy it, make it faster, or cancel?")
    chat.listen()
    chat.user_says(words)
    assert chat.sent[-1] == words


@pytest.mark.parametrize(
    ("words", "part"),
    [
        ("Read the first point", "one: Rounding moved. It is in the cart now. And nowhere else."),
        ("What was number 2?", "two: Fees are exact."),
        ("Read the last section", "Next steps. Run this: Code block on screen."),
        ("Read the part about next steps", "Next steps. Run this: Code block on screen."),
        ("Read the third paragraph", "Both are small."),
    ],
)
def test_any_part_can_be_heard_alone_and_again(answered, words, part):
    assert hear(answered, words) == part == hear(answered, "Could you say that again?")


def test_next_goes_on_from_what_was_last_read_or_is_being_read(reading):
    assert hear(reading, "Next point") == "two: Fees are exact."
    assert hear(reading, "Next section").startswith("Next steps.")
    assert hear(reading, "Next section") == "There are only two."


def test_previous_goes_back_from_what_was_last_read(answered):
    hear(answered, "Read the second point")
    assert hear(answered, "Previous point").startswith("one: Rounding moved.")


@pytest.mark.parametrize(
    ("words", "goes_on"),
    [("Skip to step two", "two: Fees are exact."), ("From the top", "I mended the total.")],
)
def test_during_a_reading_more_phrasings_are_about_the_reading(reading, words, goes_on):
    assert (hear(reading, words).startswith(goes_on), len(reading.sent)) == (True, 1)


def test_again_but_slower_does_both(answered):
    assert (hear(answered, "Say that again, but slower"), answered.done(Tune)) == (
        "It is mended.",
        [Tune(speed=0.8)],
    )


def test_go_on_over_the_agents_question_is_its_answer(chat):
    chat.agent_answers("Shall I go on? It would take an hour.")
    chat.voice_goes_on()
    chat.voice_goes_on()
    chat.user_says("Keep going")
    assert chat.sent[-1] == "Keep going"


def test_the_code_and_the_command_are_copied_apart(chat):
    chat.agent_answers("```python\ntotal = 1\n```\n\nThen run `pytest -q`.")
    chat.listen()
    hear(chat, "Copy the code"), hear(chat, "Copy the command")
    assert chat.done(Copy) == [Copy("total = 1"), Copy("pytest -q")]


def test_the_command_is_copied_without_its_prompt_and_output(answered):
    assert (hear(answered, "Copy the command"), answered.done(Copy)) == ("Copied.", [Copy("pytest -q")])


def test_at_a_request_the_command_is_the_one_that_would_run(chat):
    chat.agent_asks_to_run("rm -rf build")
    chat.listen()
    hear(chat, "Copy the command")
    assert (chat.done(Copy), chat.status.approval.answerable) == ([Copy("rm -rf build")], True)


def test_without_a_window_nothing_is_claimed_to_be_copied(answered):
    answered.with_options(has_window=False)
    assert (hear(answered, "Copy that"), answered.done(Copy)) == (
        "Without the window, there is no clipboard.",
        [],
    )


def test_what_it_changed_comes_from_the_edits_that_were_made(chat):
    for path, verdict in (
        ("/shop/cart.py", "Approve"),
        ("/shop/fees.py", "Deny"),
        ("/shop/cart.py", "Approve"),
    ):
        call = chat.agent_asks_to_edit(path)
        chat.listen()
        chat.user_says(verdict)
        if verdict == "Approve":
            chat.tool_returns(call)
    for command, verdict in (("make", "Approve"), ("make install", "Deny")):
        call = chat.agent_asks_to_run(command)
        chat.listen()
        chat.user_says(verdict)
        chat.tool_returns(call)
    chat.agent_answers("I rewrote everything.")
    chat.listen()
    assert hear(chat, "What did it change?") == (
        "It edited: cart dot py: four lines added, two lines removed. "
        "It ran one command, which may have changed more."
    )


def test_edits_from_before_a_correction_are_told_too(chat):
    for path, then in (("/shop/cart.py", "No, wait, call it grand total"), ("/shop/fees.py", "")):
        call = chat.agent_asks_to_edit(path)
        chat.listen()
        chat.user_says("Approve")
        chat.tool_returns(call)
        if then:
            chat.user_says(then)
            chat.agent_finishes()
    chat.agent_answers("Renamed.")
    chat.listen()
    assert re.findall(r"(\w+) dot py", hear(chat, "What did it change?")) == ["cart", "fees"]


@pytest.mark.parametrize(
    ("change", "paths", "told"),
    [
        ("", ("/shop/old.py",), "`old.py`, which it deleted."),
        (EDIT + DELETION, (), "`cart.py`: 1 line added, 1 line removed. `old.py`, which it deleted."),
        (EDIT, ("/shop/cart.py", "/shop/old.py"), "`old.py`. `cart.py`: 1 line added, 1 line removed."),
    ],
    ids=["alone", "beside an edit", "only the edit is in the diff"],
)
def test_only_a_file_that_was_deleted_is_told_as_deleted(chat, change, paths, told):
    chat.tool_returns(chat.agent_requests(ToolCall("patch", "patch", "{}", change, ToolAction.DELETE, paths)))
    chat.agent_answers("Done.")
    chat.user_says("What did it change?")
    assert chat.entries("notice")[-1].text == f"It edited: {told}"


def test_status_tells_the_plans_step_and_who_is_waiting():
    chat = Chat("shop")
    chat.user_says("Shop, release it")
    chat.at("shop", events.ApprovalNeeded(chat.running["shop"], chat.call("deploy")))
    chat.listen()
    chat.user_says("Main, mend the total")
    plan = Plan((("Read the cart", "completed"), ("Write the test.", "in_progress"), ("Run it", "pending")))
    chat.do(events.FromAgent(chat.turn, plan))
    chat.agent_calls("read_file")
    assert hear(chat, "Status") == (
        "Shop is waiting for your approval to use deploy. Main is using read file. "
        "Step two of three: Write the test."
    )
    assert [(each.name, each.waits, each.doing) for each in chat.status.at_work] == [
        ("main", False, "Write the test."),
        ("shop", True, ""),
    ]


def test_a_spoken_stop_of_silent_work_is_acknowledged(chat):
    assert (hear(chat, "Okay, stop it"), chat.turns[0].outcome) == ("Stopped.", Outcome.STOPPED)


def test_a_correction_replaces_the_running_turn_and_the_agent_is_told_so(chat):
    chat.user_says("No, wait, call it grand total")
    chat.agent_finishes()
    assert (chat.turns[0].outcome, chat.sent[-1]) == (Outcome.STOPPED, "No, wait, call it grand total")
    assert "to correct it" in chat.requests[-1].context[0]
    assert chat.requests[-1].history[0].user == "Mend the total"


def test_what_follows_a_lone_wait_is_a_correction_for_a_few_seconds(chat):
    hear(chat, "Wait")
    chat.user_says("Grand total is the better name")
    assert chat.turns[0].outcome is Outcome.STOPPED
    chat.agent_finishes()
    hear(chat, "Wait")
    chat.wait(60)
    chat.user_says("Then update the docs")
    assert chat.turns[1].outcome is Outcome.RUNNING


def test_an_agent_stopped_before_it_began_is_told_what_is_being_corrected(chat):
    chat.with_options(keeps_history=True)
    chat.user_says("No, wait, call it grand total")
    chat.agent_finishes()
    assert 'That previous message was: "Mend the total"' in chat.requests[-1].context


def test_a_correction_of_what_still_waits_leaves_the_running_turn(chat):
    chat.user_says("Then rename the sum")
    chat.user_says("No, wait, call it grand total")
    assert (chat.turns[0].outcome, len(chat.status.waiting)) == (Outcome.RUNNING, 2)


def test_a_draft_is_sent_or_discarded_by_voice(answered):
    answered.user_flips(Switch.REVIEW)
    answered.user_says("Delete the cart")
    assert (hear(answered, "Discard that"), answered.draft.text) == ("Discarded.", "")
    answered.user_says("Run the tests")
    answered.user_says("Send it")
    assert (answered.sent[1:], answered.draft.text) == (["Run the tests"], "")


def test_after_a_failure_try_again_retries_and_send_it_sends_what_was_held(chat):
    chat.user_says("Then the invoice")
    chat.agent_fails()
    chat.user_says("Try again")
    chat.agent_answers("Mended.")
    chat.user_says("Send it")
    assert chat.sent == ["Mend the total", "Mend the total", "Then the invoice"]


def test_a_new_conversation_never_cuts_into_work_and_is_acknowledged_once_it_is_open(chat):
    assert "still working" in hear(chat, "New conversation")
    chat.agent_answers("Mended.")
    chat.listen()
    assert (hear(chat, "New conversation"), chat.done(NewConversation)) == ("", [NewConversation()])
    chat.user_opens()
    assert chat.listen() == ["This is a new conversation."]


def test_switching_and_stopping_listening():
    chat = Chat("shop")
    chat.user_flips(Switch.LISTEN)
    assert (hear(chat, "Switch to Shop"), chat.state.active) == ("Shop is listening.", "shop")
    chat.do(SwitchAgent("main"))
    assert (hear(chat, "Stop listening"), chat.status.microphone_open) == ("Listening is off.", False)


def test_no_word_of_the_help_can_command_anything(answered):
    answered.user_says("What can I say?")
    echoes = []
    answered.voice_goes_on()
    while answered.playing:
        for words in re.split("[,:.]| or | say ", answered.spoken[-1]):
            if commands_in(words, "en"):
                echoes.append(words)
                answered.user_says(words, hands_free=True)
                answered.voice_goes_on()  # the sentence begins again
        answered.voice_goes_on()
    assert len(echoes) > 20
    assert ([entry.command for entry in answered.entries("command")], len(answered.sent)) == (["help"], 1)
