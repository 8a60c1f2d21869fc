from saywell.app.conversation.tools import Decision, ToolOutput, Verdict
from saywell.app.core import events
from saywell.app.journal.conversation import Conversation
from saywell.app.system.text import MAX_RESULT_CHARS
from tests.rig.chat import Chat


def at_work():
    chat = Chat(folder="/shop")
    chat.user_says("Fix the cart")
    return chat


def prints(chat, call, text):
    chat.do(events.FromAgent(chat.turn, ToolOutput(call.id, text)))


def test_a_call_keeps_its_place_in_the_response_and_the_turn_its_project():
    chat = at_work()
    first = chat.agent_calls("read")
    chat.agent_writes("Found it.")
    chat.agent_calls("edit")
    chat.do(events.FromAgent(chat.turn, first))
    chat.agent_answers("Fixed.")
    (turn,) = Conversation(chat.records).turns.values()
    assert [turn.response[: use.position] for use in turn.tools] == ["", "Found it."]
    assert turn.project == "/shop"


def test_the_end_of_a_running_calls_output_is_kept_until_a_result_says_more():
    chat = at_work()
    call = chat.agent_calls("bash")
    prints(chat, call, "x" * 10**6)
    prints(chat, call, "3 passed")
    chat.tool_returns(call, "")
    printed = chat.turns[0].tools[0].printed
    assert (len(printed), printed[-9:]) == (MAX_RESULT_CHARS, "x3 passed")
    chat.tool_returns(call, "All of it")
    assert (chat.turns[0].tools[0].printed, chat.turns[0].tools[0].result.output) == ("", "All of it")


def test_a_call_is_known_to_wait_for_approval_and_then_to_be_denied_before_the_agent_says_so():
    chat = at_work()
    chat.agent_asks_to_run("make")
    assert chat.turns[0].tools[0].asking
    chat.user_says("Deny, use pytest instead")
    (use,) = chat.turns[0].tools
    assert (use.asking, use.decision) == (False, Decision(Verdict.DENIED, "use pytest instead"))
