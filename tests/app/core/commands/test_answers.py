import pytest
from num2words import num2words

from saywell.app.conversation.tools import Decision, Verdict
from saywell.app.conversation.turns import Risk
from saywell.app.core import effects

CONFIRM = "Say confirm and the number on screen, or deny."


def heard(chat):
    said = " ".join(chat.listen())
    chat.wait(0.5)
    return said


def test_an_edit_is_told_by_its_file_and_size_and_approved_hands_free(chat):
    chat.agent_asks_to_edit("/shop/lib/cart.py")
    assert heard(chat) == (
        "The agent wants to edit lib slash cart dot py: two lines added, one line removed. Approve or deny?"
    )
    assert chat.status.approval.answerable
    chat.user_says("Approve", hands_free=True)
    assert chat.verdicts == ["approved"]


def test_read_it_reads_the_lines_and_asks_again(chat):
    chat.agent_asks_to_edit("/shop/cart.py", "total = 0\n", "total = 1\n")
    heard(chat)
    chat.user_says("Read it")
    assert chat.listen() == ["Removed: total equals zero.", "Added: total equals one", "Approve or deny?"]
    chat.user_says("Approve")
    assert chat.verdicts == ["approved"]


def test_approve_all_edits_covers_this_turns_plain_edits_and_nothing_else(chat):
    for path in ("/shop/a.py", "/shop/b.py"):
        chat.agent_asks_to_edit(path)
    heard(chat)
    chat.user_says("Approve all edits")
    chat.agent_asks_to_edit("/shop/c.py")
    assert (chat.verdicts, heard(chat)) == (["approved"] * 3, "")
    for ask in (
        lambda: chat.agent_asks_to_edit("/shop/.git/hooks/pre-commit"),
        lambda: chat.agent_asks_to_edit("/etc/hosts"),
        lambda: chat.agent_asks_to_run("pytest"),
    ):
        ask()
        assert chat.status.approval
        chat.user_says("Deny")
    chat.agent_answers("Done.")
    chat.user_says("And the invoice")
    chat.agent_asks_to_edit("/shop/d.py")
    assert chat.status.approval


def test_approve_all_edits_does_not_approve_a_command(chat):
    chat.agent_asks_to_run("pytest")
    heard(chat)
    chat.user_says("Approve all edits")
    assert (heard(chat), chat.verdicts) == ("This is not an edit. Approve or deny?", [])


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Deny, use pytest instead.", "use pytest instead."),
        ("Deny that. Use `uv run`!", "Use `uv run`!"),
        ("No, keep planning", "keep planning"),
        ("Deny use pytest instead", "use pytest instead"),
        ("Deny, " + "and say why " * 50, "and say why " * 50),
    ],
)
def test_what_follows_a_denial_is_its_reason_as_it_was_said(chat, words, reason):
    chat.agent_asks_to_run("tox")
    heard(chat)
    chat.user_says(words, hands_free=True)
    assert [answer.decision for answer in chat.done(effects.AnswerApproval)] == [
        Decision(Verdict.DENIED, reason)
    ]
    assert (chat.status.waiting, chat.status.turn_running) == ((), True)


@pytest.fixture
def look(chat):
    chat.agent_asks_to_run("rm -rf build", always="every rm command")
    assert (
        heard(chat)
        == f"The agent wants to run a command. It can destroy something, so it needs a look. {CONFIRM}"
    )
    return chat


@pytest.mark.parametrize("form", [str, num2words, lambda number: "-".join(str(number))])
def test_what_needs_a_look_is_approved_by_its_number_in_any_form(look, form):
    assert look.status.approval.risk is Risk.DESTRUCTIVE
    look.user_says(f"Confirm {form(look.status.approval.number)}.", hands_free=True)
    assert look.verdicts == ["approved"]


@pytest.mark.parametrize("words", ["Approve", "Yes", "Confirm", "Approve all edits"])
def test_without_the_number_it_says_what_is_needed(look, words):
    look.user_says(words)
    assert (heard(look), look.verdicts, look.status.waiting) == (f"That needs the number. {CONFIRM}", [], ())


def test_a_wrong_number_approves_nothing_three_change_it_and_none_is_ever_spoken(look):
    first = look.status.approval.number
    for _ in range(3):
        assert look.status.approval.number == first
        look.user_says("Confirm 20")
        heard(look)
    second = look.status.approval.number
    look.user_says(f"Confirm {first}")
    heard(look)
    assert (look.verdicts, second != first) == ([], True)
    look.user_says(f"Confirm {second}")
    assert look.verdicts == ["approved"]
    assert not any(num2words(number) in " ".join(look.spoken) for number in (first, second))
    assert [entry.number for entry in look.entries("approval")] == [first, second]


def test_the_right_number_too_counts_only_just_after_the_request(look):
    look.wait(15)
    assert not look.status.approval.answerable
    look.user_says(f"Confirm {look.status.approval.number}")
    assert (look.verdicts, heard(look).endswith(CONFIRM)) == ([], True)


def test_always_says_what_it_covers_and_takes_a_number_of_its_own(look):
    once = look.status.approval.number
    look.user_says("Always")
    assert heard(look) == f"Always means: every rm command. {CONFIRM}"
    look.user_says(f"Confirm {once}")
    heard(look)
    look.user_says(f"Confirm {look.status.approval.number}")
    assert look.verdicts == ["always"]


def test_always_that_is_not_on_offer_is_said_to_be(chat):
    chat.agent_asks_to_run("pytest")
    heard(chat)
    chat.user_says("Always allow")
    assert (heard(chat), chat.verdicts) == ("Always is not on offer for this. Approve or deny?", [])


def test_an_approve_that_comes_early_costs_only_the_rest_of_the_request(chat):
    chat.agent_asks_to_run("pytest")
    chat.voice_goes_on()
    chat.voice_goes_on()
    chat.user_says("Approve")
    assert (chat.verdicts, heard(chat)) == ([], "Approve or deny?")


@pytest.mark.parametrize("echo", ["Approve.", "Deny?", "or deny"])
def test_the_requests_own_echo_answers_nothing(chat, echo):
    chat.agent_asks_to_run("pytest")
    chat.voice_goes_on()
    chat.voice_goes_on()
    chat.user_says(echo, hands_free=True)
    chat.listen()
    chat.user_says("Deny.", hands_free=True)  # its tail, the moment that it ends
    assert chat.verdicts == []


def test_hold_on_is_neither_a_yes_nor_a_turn(chat):
    chat.agent_asks_to_run("pytest")
    heard(chat)
    chat.user_says("Okay, hold on")
    assert (chat.verdicts, chat.status.waiting, chat.status.approval.answerable) == ([], (), True)


@pytest.mark.parametrize("words", ["Okay", "Continue", "47", "Approve the tests"])
def test_what_may_be_meant_as_a_yes_approves_nothing_and_is_no_turn(chat, words):
    chat.agent_asks_to_run("pytest")
    heard(chat)
    chat.user_says(words)
    assert (heard(chat).endswith("Approve or deny?"), chat.verdicts, chat.status.waiting) == (True, [], ())


def test_other_words_are_said_to_wait_for_the_answer(chat):
    chat.agent_asks_to_run("pytest")
    heard(chat)
    chat.user_says("Then update the docs")
    assert heard(chat).startswith("That is next, once you have answered. Approve or deny?")
    assert (chat.verdicts, len(chat.status.waiting)) == ([], 1)


def test_the_lines_of_an_edit_can_be_ended_without_denying_it(chat):
    chat.agent_asks_to_edit("/shop/cart.py")
    heard(chat)
    chat.user_says("Read it")
    chat.voice_goes_on()
    chat.user_says("Stop")
    assert (heard(chat), chat.verdicts, chat.status.turn_running) == ("Approve or deny?", [], True)


def test_approve_after_always_goes_back_to_this_once(look):
    look.user_says("Always")
    heard(look)
    look.user_says("Approve")
    assert "needs a look" in heard(look)
    look.user_says(f"Confirm {look.status.approval.number}")
    assert look.verdicts == ["approved"]


def test_always_of_an_unknown_reach_is_said_to_be(chat):
    chat.agent_asks_to_run("pytest", always="Always allow")
    heard(chat)
    chat.user_says("Always")
    assert heard(chat) == f"The agent does not say how much always covers. {CONFIRM}"
