from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import JobStatus, Outcome
from saywell.app.core import effects, events
from saywell.app.journal.conversation import Conversation
from tests.rig.chat import Chat


def test_a_new_conversation_has_no_history_and_the_old_one_gets_its_own_back(chat):
    chat.user_says("My name is Ada")
    chat.agent_answers("Hello, Ada.")
    old = chat.user_opens()
    chat.user_says("Who am I?")
    chat.agent_answers("No idea.")
    assert (chat.requests[-1].history, chat.listen()) == ((), ["No idea."])
    chat.user_opens(old)
    chat.user_says("And now?")
    assert [exchange.user for exchange in chat.requests[-1].history] == ["My name is Ada"]


def test_leaving_ends_all_that_is_open_and_keeps_what_waited():
    chat = Chat(colleague="colleague")
    chat.user_says("Clean up")
    chat.agent_delegates("Search")
    chat.agent_asks_to_call("delete")
    chat.user_says("And then this")
    left = chat.user_opens()
    past = Conversation(left)
    assert [turn.outcome for turn in past.turns.values()] == [Outcome.FAILED]
    assert [job.status for job in past.jobs.values()] == [JobStatus.INTERRUPTED]
    assert [answer.decision.verdict for answer in chat.done(effects.AnswerApproval)] == [Verdict.DENIED]
    assert (chat.playing, chat.status.waiting, chat.records) == (None, (), [])
    chat.user_opens(left)
    assert [(waiting.words, waiting.held) for waiting in chat.status.waiting] == [("And then this", True)]
    assert chat.sent == ["Clean up"]


def test_words_that_are_being_said_go_on_in_the_opened_conversation_without_replacing_a_turn(chat):
    elsewhere = Chat()
    elsewhere.user_says("First")
    elsewhere.agent_answers("One.")
    capture = chat.user_begins()
    chat.user_opens(elsewhere.records)
    chat.user_ends(capture, "Second")
    assert [turn.words for turn in chat.turns] == ["First", "Second"]


def test_removing_the_agent_in_front_brings_another():
    chat = Chat("coder")
    chat.do(events.ConversationLeft())
    chat.do(events.Configured({"coder": chat.options}, "coder"))
    chat.user_says("Hello")
    assert (list(chat.state.agents), list(chat.running)) == (["coder"], ["coder"])


def test_an_agent_can_be_named_when_its_request_is_approved():
    chat = Chat("coder")
    chat.user_says("Clean up")
    chat.agent_asks_to_call("delete")
    chat.listen()
    chat.user_says("Coder, approve")
    assert chat.done(effects.AnswerApproval) == []
    assert chat.listen()[0].startswith("Main wants to")
    chat.user_says("Main, approve")
    assert [answer.decision.verdict for answer in chat.done(effects.AnswerApproval)] == [Verdict.APPROVED]


def test_what_had_been_said_to_its_end_is_kept_and_not_sent_to_the_new_conversation(chat):
    capture = chat.user_begins()
    chat.do(events.CaptureEnded(capture))
    chat.user_opens()
    chat.do(events.Transcribed(capture, "Yes, and the backups too"))
    assert (chat.sent, chat.turns[0].outcome) == ([], Outcome.WITHDRAWN)


def test_notifications_do_not_push_the_conversation_out_of_the_history(chat):
    chat.user_types("My name is Ada")
    chat.agent_answers("Hello.")
    for _ in range(400):
        chat.do(events.Notified("Built."))
    chat.user_types("Who am I?")
    assert len(chat.requests[-1].history) == 1
