import pytest

from saywell.app.conversation.intents import Choose, Decide
from saywell.app.conversation.session import OptionKind
from saywell.app.conversation.tools import Verdict
from saywell.app.core import effects, events
from tests.rig.chat import Chat
from tests.rig.coding.sessions import session


@pytest.fixture
def chat():
    chat = Chat(folder="/shop")
    chat.do(session())
    return chat


def chosen(chat):
    return [(effect.kind, effect.value) for effect in chat.done(effects.SetOption)]


@pytest.mark.parametrize(
    ("words", "kind", "value"),
    [
        ("Plan mode.", "mode", "plan"),
        ("Okay, leave plan mode.", "mode", "default"),
        ("Go back to normal mode", "mode", "default"),
        ("Set the mode to manual, please", "mode", "default"),
        ("Use model Sonnet.", "model", "sonnet"),
        ("Could you switch to the Opus model?", "model", "opus"),
        ("Use model GPT-6.2 Sol", "model", "gpt-6.2-sol"),
        ("Change the model to six point two sol", "model", "gpt-6.2-sol"),
        ("Use model 6 Sol", "model", "gpt-6-sol"),
        ("Use the Gemini 2.5 Pro model", "model", "google/gemini-2.5-pro"),
        ("High effort.", "effort", "high"),
        ("Use extra high reasoning effort", "effort", "xhigh"),
        ("X-high effort", "effort", "xhigh"),
        ("Set the effort to maximum.", "effort", "max"),
    ],
)
def test_an_option_is_chosen_by_its_name(chat, words, kind, value):
    chat.user_says(words)
    assert (chosen(chat), chat.sent) == ([(kind, value)], [])


@pytest.mark.parametrize(
    ("language", "words"), [("de", "Hoher Aufwand."), ("fr", "Effort élevé."), ("es", "Esfuerzo alto.")]
)
def test_an_effort_has_a_name_in_each_language(chat, language, words):
    chat.with_options(language=language).user_says(words)
    assert chosen(chat) == [("effort", "high")]


@pytest.mark.parametrize(
    "words",
    [
        "Dark mode.",
        "Switch to edits mode",
        "Turn on debug mode",
        "Use the user model",
        "Use model 2",
        "Use model 55",
        "Use Opus",
        "Change the model to use UUIDs",
        "Use model Sonnet in the config file",
        "Good effort.",
        "That was a low effort",
        "Add a plan mode",
        "Use the Sonnet model for the summary",
    ],
)
def test_a_request_that_only_looks_like_a_choice_is_a_turn(chat, words):
    chat.user_says(words)
    assert (chosen(chat), chat.sent) == ([], [words])


def test_a_name_that_fits_several_models_chooses_none(chat):
    chat.user_says("Use model Sol")
    chat.listen()
    assert (chosen(chat), chat.sent) == ([], [])
    assert "6.2 Sol, 6 Sol" in chat.entries("notice")[-1].text


def test_a_choice_is_acknowledged_only_once_the_agent_has_taken_it(chat):
    chat.user_says("Plan mode")
    assert chat.listen() == []
    chat.do(session(mode="plan"))
    chat.do(events.OptionSet(OptionKind.MODE))
    assert (chat.listen(), chat.status.session.option(OptionKind.MODE).current.id) == (["Plan mode."], "plan")
    chat.user_says("High effort")
    chat.do(events.OptionSet(OptionKind.EFFORT, refused=True))
    assert chat.listen()[0] == "The agent did not take that."
    chat.user_says("What mode are you in?")
    assert chat.entries("notice")[-1].text == "Plan mode. The model is Opus 5.5. Low effort."


def test_plan_mode_waits_for_an_agent_that_is_still_starting():
    chat = Chat(folder="/shop")
    chat.user_says("Plan mode")
    assert chosen(chat) == [("mode", "plan")]


def test_a_mode_that_stops_asking_needs_the_number(chat):
    chat.user_says("Full access mode")
    assert " ".join(chat.listen()) == (
        "Switch to Full access mode? The agent would act without asking, so it needs a look. "
        "Say confirm and the number on screen, or deny."
    )
    for words in (
        "Yes",
        "Approve",
        "Approve all edits",
        "Always",
        "Confirm",
        "Full access mode",
        "Confirm 12",
    ):
        chat.user_says(words)
        chat.listen()
    assert chosen(chat) == []
    chat.user_says(f"Confirm {chat.status.approval.number}")
    assert (chosen(chat), chat.status.approval) == ([("mode", "agent-full-access")], None)
    assert (chat.sent, chat.verdicts) == ([], [])


@pytest.mark.parametrize("words", ["Deny", "Stop", "Plan mode", "Deny, fix the tests instead"])
def test_such_a_mode_can_be_called_off(chat, words):
    chat.user_says("Accept edits mode")
    chat.listen()
    chat.user_says(words)
    assert ("mode", "acceptEdits") not in chosen(chat)
    assert (chat.status.approval, chat.sent, chat.verdicts) == (None, [], [])
    assert chat.draft.text == words.partition(", ")[2]


def test_its_confirmation_passes_an_open_request_and_does_not_answer_it(chat):
    chat.user_says("Fix it")
    call = chat.agent_asks_to_run("make")
    chat.user_says("Accept edits mode")
    chat.do(Decide(Verdict.APPROVED, chat.status.approval.id))
    assert (chosen(chat), chat.verdicts, chat.status.approval.call) == ([("mode", "acceptEdits")], [], call)
    assert "wants to run" in " ".join(chat.listen())


def test_a_click_needs_no_confirmation(chat):
    chat.do(Choose(OptionKind.MODE, "acceptEdits"))
    assert (chosen(chat), chat.status.approval) == ([("mode", "acceptEdits")], None)
