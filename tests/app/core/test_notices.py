from saywell.app.core import events
from saywell.app.ports.agent import Delayed


def test_a_quick_answer_needs_no_notice(chat):
    chat.user_says("Hello")
    chat.agent_accepts()
    chat.wait(1)
    chat.agent_answers("Hi.")
    chat.wait(60)
    assert chat.listen() == ["Hi."]


def test_time_alone_brings_no_notice(chat):
    chat.user_says("Hello")
    chat.wait(120)
    assert chat.listen() == []


def test_a_slow_reply_is_acknowledged_once(chat):
    chat.user_says("Hello")
    chat.agent_accepts()
    for _ in range(10):
        chat.wait(10)
        chat.listen()
    assert chat.spoken == ["Working on it."]


def test_notices_that_pile_up_are_merged_and_later_ones_rationed(chat):
    chat.user_says("Look it up")
    chat.agent_accepts()
    search = chat.agent_calls("web_search")
    chat.wait(4)
    assert chat.listen() == ["Using web search."]
    chat.tool_returns(search)
    chat.agent_calls("read_page")
    chat.wait(2)
    assert chat.listen() == []
    chat.wait(2)
    assert chat.listen() == ["Using read page."]


def test_a_tool_that_has_returned_is_not_announced(chat):
    chat.user_says("Look it up")
    chat.tool_returns(chat.agent_calls("web_search"))
    chat.wait(30)
    assert chat.listen() == []


def test_a_follow_up_that_has_to_wait_is_acknowledged(chat):
    chat.user_says("One")
    chat.user_says("Two")
    chat.wait(1)
    assert chat.listen() == ["Got it, that's next."]


def test_a_notice_that_went_stale_while_the_user_talked_is_dropped(chat):
    chat.user_says("One")
    chat.agent_accepts()
    capture = chat.user_begins()
    chat.wait(10)
    chat.agent_answers("First.")
    chat.user_ends(capture, "")
    assert chat.listen() == ["First."]


def test_a_typed_turn_makes_no_sound(chat):
    chat.user_types("Look it up")
    chat.agent_accepts()
    chat.agent_calls("web_search")
    chat.wait(30)
    chat.agent_fails()
    assert chat.listen() == []


def test_a_busy_server_is_told_of_once_and_only_if_the_wait_lasts(chat):
    chat.user_says("Hello")
    chat.do(events.FromAgent(chat.turn, Delayed(1)))
    chat.wait(1)
    chat.agent_writes("One moment.")
    chat.wait(10)
    assert chat.listen() == []
    for _ in range(2):
        chat.do(events.FromAgent(chat.turn, Delayed(9)))
        chat.wait(9)
        chat.listen()
    assert chat.spoken == ["The server is busy, so I'm waiting."]
