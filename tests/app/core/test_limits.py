from saywell.app.conversation.turns import JobStatus
from tests.rig.chat import Chat


def test_past_a_hundred_waiting_utterances_the_next_is_kept_in_the_text_box(chat):
    for number in range(102):
        chat.user_types(f"Message {number}")
    assert (len(chat.status.waiting), chat.draft.text) == (100, "Message 101")
    assert chat.listen()[0].startswith("Too many messages")


def test_past_fifty_waiting_jobs_the_next_fails_and_the_agent_is_told():
    chat = Chat(colleague="colleague")
    chat.user_says("Do it all")
    for number in range(52):
        chat.agent_delegates(f"Task {number}")
    chat.agent_answers("Started.")
    assert [job.task for job in chat.past.jobs.values() if job.status is JobStatus.FAILED] == ["Task 51"]
    assert "Too many jobs" in chat.sent[-1]
