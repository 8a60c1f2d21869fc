"""Random interleavings of everything that can happen.

`Watched` checks each step. The invariants here check the state between steps, and how it all ends.
"""

import itertools
import re

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from saywell.app.conversation import intents
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.questions import UserAnswer
from saywell.app.conversation.session import SessionState
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Delivery, Origin, Outcome
from saywell.app.conversation.updates import Discretion
from saywell.app.core import effects, events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import Text
from tests.app.core.invariants.watched import Watched, words_in
from tests.rig.chat import Chat, question

COMMANDS = ["stop", "scratch that", "status", "repeat that", "approve", "yes", "no", "mm-hm", ""]
COMMANDS += [
    "wait",
    "go on",
    "skip that",
    "slower",
    "copy that",
    "try again",
    "read it",
    "always",
    "confirm 20",
    *("the second one", "Redis", "option nine", "decline", "repeat the question"),
]
WAKE_WORD = "computer"
REPLIES = [
    "Long. <spoken>Answer {}. More.</spoken>",
    "Answer {}. More.",
    "```\nfor the narrator\n```",
    "- Answer {}.\n- More.",
]
CONTROLS = [
    *(intents.Stop(), intents.Escape(), intents.StopAndSend(), intents.Discard(), intents.Resume()),
    *(intents.Retry(), intents.TalkKey(None), intents.Read(intents.Part.RESPONSE)),
    *(intents.Pause(), intents.Skip(1), intents.Skip(-1), events.SpeakerLost()),
    *(events.Discreet(reason, on) for reason in Discretion for on in (True, False, False)),
    *map(intents.Decide, (Verdict.APPROVED, Verdict.ALWAYS, Verdict.DENIED)),
    *(intents.AnswerQuestion(UserAnswer((0,))), intents.DeclineQuestion(), intents.PreviousQuestion()),
    *map(intents.Flip, (Switch.SPEAK, Switch.DO_NOT_DISTURB, Switch.LISTEN, Switch.MUTE, Switch.REVIEW)),
]


class Conversing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.chat = Watched(colleague="colleague", narrated=frozenset({Origin.VOICE, Origin.WAKE}))
        self.numbers = itertools.count()
        self.uttered, self.hands_free, self.said_again = [], set(), set()

    @initialize(
        wake_word=st.sampled_from(["", WAKE_WORD]), cleans_up=st.booleans(), keeps_history=st.booleans()
    )
    def settings_are(self, **options):
        self.chat.with_options(**options)

    def new_words(self):
        self.uttered.append(f"utterance {next(self.numbers)}")
        return self.uttered[-1]

    @rule(hands_free=st.booleans())
    def user_begins(self, hands_free):
        self.chat.captures.append(self.chat.user_begins(hands_free))
        if hands_free:
            self.hands_free.add(self.chat.captures[-1])

    @precondition(lambda self: self.chat.captures)
    @rule(command=st.none() | st.sampled_from(COMMANDS), which=st.sampled_from([0, 0, -1]))
    def transcription_ends(self, command, which):
        capture, words = self.chat.captures.pop(which), self.new_words() if command is None else command
        needs_it = self.chat.options.wake_word and capture in self.hands_free and words not in ("mm-hm", "")
        self.chat.user_ends(capture, f"{WAKE_WORD}, {words}" if needs_it else words)

    @precondition(lambda self: self.chat.cleaning)
    @rule(which=st.sampled_from([0, 0, -1]))
    def clean_up_ends(self, which):
        effect = self.chat.cleaning.pop(which)
        self.chat.do(events.Transcribed(effect.capture, f"{effect.text}."))

    @precondition(lambda self: self.chat.options.wake_word and not (self.chat.captures or self.chat.cleaning))
    @rule()
    def someone_else_talks(self):
        chat = self.chat
        chat.wait(16)
        capture = chat.user_begins(hands_free=True)
        chat.captures.append(capture)
        chat.do(events.HeardSoFar(capture, "A bystander"))
        chat.user_ends(chat.captures.pop(), "A bystander's words")
        assert "bystander" not in repr((chat.records[-20:], chat.actions[-20:], chat.state))

    @rule(then=st.sampled_from([intents.Retry(), intents.Resume(), intents.StopAndSend()]))
    def user_takes_it_back_and_clicks(self, then):
        self.user_says(None)
        self.user_says("scratch that")
        self.chat.do(then)

    @precondition(lambda self: self.chat.draft.text)
    @rule(sends=st.booleans())
    def user_empties_the_text_box(self, sends):
        if sends:
            self.chat.unsendable -= words_in(self.chat.draft.text)
            self.said_again |= words_in(self.chat.draft.text)
            self.chat.user_sends_draft()
        else:
            self.chat.user_edits_draft("")

    @rule(command=st.none() | st.none() | st.sampled_from(COMMANDS))
    def user_says(self, command):
        self.user_begins(hands_free=False)
        self.transcription_ends(command, -1)

    @precondition(lambda self: self.chat.turn)
    @rule(steers=st.booleans())
    def user_corrects(self, steers):
        self.chat.do(SessionState(steers=steers))
        self.chat.agent_accepts()
        self.user_says(f"I meant {self.new_words()}")

    @rule(pause=st.sampled_from([0.5, 3]))
    def user_pauses_and_goes_on(self, pause):
        for seconds in (pause, 0):
            self.user_begins(hands_free=True)
            self.transcription_ends(None, -1)
            self.chat.wait(seconds)

    @rule()
    def a_program_asks(self):
        ticket = next(self.numbers)
        self.chat.open_asks.add(ticket)
        self.chat.do(events.AskReceived(ticket, "Which one?"))

    @precondition(lambda self: self.chat.open_asks)
    @rule()
    def an_asker_gives_up(self):
        self.chat.do(events.AskExpired(min(self.chat.open_asks)))

    @rule()
    def user_types(self):
        self.chat.user_types(self.new_words())

    @rule(control=st.sampled_from(CONTROLS))
    def user_clicks(self, control):
        chat = self.chat
        call_begins = control == events.Discreet(Discretion.CALL, on=True) and not chat.status.key_down
        for_the_call = [capture for capture in chat.captures if call_begins and capture in self.hands_free]
        chat.captures = [capture for capture in chat.captures if capture not in for_the_call]
        chat.do(control)
        for capture in for_the_call:
            chat.user_ends(capture, f"{WAKE_WORD}, greet the bystander")

    @precondition(lambda self: self.chat.turn)
    @rule(action=st.sampled_from(["accept", "write", "call", "ask", "delegate"]))
    def agent_works(self, action):
        chat = self.chat
        match action:
            case "accept":
                chat.agent_accepts()
            case "write":
                chat.agent_writes(REPLIES[0].format(chat.turn))
            case "call":
                chat.agent_calls("search")
            case "ask":
                chat.agent_asks_to_call("delete")
            case "delegate":
                chat.agent_delegates("a task")

    @precondition(lambda self: (self.chat.turn or self.chat.job) and len(self.chat.open_forms) < 3)
    @rule(blocks=st.sampled_from([True, True, False]), of_the_job=st.booleans(), heard=st.booleans())
    def agent_asks_a_question(self, blocks, of_the_job, heard):
        chat = self.chat
        chat.agent_asks(question(), work=(of_the_job and chat.job) or chat.turn or chat.job, blocks=blocks)
        while heard and chat.playing:
            chat.voice_goes_on()

    @precondition(lambda self: self.chat.open_forms)
    @rule()
    def agent_withdraws_a_question(self):
        form = self.chat.open_forms[min(self.chat.open_forms)]
        self.chat.do(events.FormWithdrawn(form.work, form.ticket))

    @invariant()
    def an_open_question_is_on_the_card(self):
        assert bool(self.chat.open_forms) == bool(self.chat.status.question)

    @precondition(lambda self: self.chat.turn)
    @rule(reply=st.sampled_from(REPLIES), failure=st.sampled_from([None, None, None, "It broke."]))
    def agent_ends(self, reply, failure):
        self.chat.agent_writes(reply.format(self.chat.turn))
        self.chat.agent_finishes(failure)

    @precondition(lambda self: self.chat.turns)
    @rule(data=st.data())
    def a_dead_turn_stirs(self, data):
        turn = data.draw(st.sampled_from(self.chat.turns)).id
        if turn != self.chat.turn:
            assert self.chat.do(events.FromAgent(turn, Text("<spoken>Late.</spoken>"))) == []
            assert self.chat.do(events.WorkEnded(turn, "Late.")) == []

    @precondition(lambda self: self.chat.job)
    @rule(action=st.sampled_from(["note", "ask", "done", "fail", "cancel"]))
    def colleague_works(self, action):
        chat = self.chat
        match action:
            case "note":
                chat.do(events.NoteSent(chat.job, "A note."))
            case "ask":
                chat.agent_asks_to_call("delete", work=chat.job)
            case "cancel":
                chat.do(intents.CancelJob(chat.job))
            case _:
                chat.colleague_finishes("A result.", "It broke." if action == "fail" else None)

    @precondition(lambda self: self.chat.narrations)
    @rule(passes=st.booleans())
    def narrator_ends(self, passes):
        turn = self.chat.narrations.pop(0)
        self.chat.do(events.Narrated(turn, f"Answer {turn}." if passes else None))

    @precondition(lambda self: self.chat.status.ambient_waiting < 15)
    @rule()
    def notification(self):
        self.chat.do(events.Notified(f"News {next(self.numbers)}. More."))

    @precondition(lambda self: self.chat.playing)
    @rule(fails=st.sampled_from([False, False, False, True]))
    def voice_goes_on(self, fails):
        self.chat.voice_fails() if fails else self.chat.voice_goes_on()

    @rule(seconds=st.sampled_from([0.5, 4, 16]))
    def time_passes(self, seconds):
        self.chat.wait(seconds)

    @precondition(lambda self: len(self.chat.records) > 20)
    @rule(crash=st.booleans())
    def restart(self, crash):
        chat, draft = self.chat, self.chat.draft.text
        if crash:  # words are journalled once they are whole
            unfinished = words_in(repr(chat.cleaning))
            self.uttered = [words for words in self.uttered if words not in unfinished]
        else:
            Chat.do(chat, events.Closing())
        chat.open()
        assert chat.draft.text.startswith(draft) if not crash else chat.draft.text == draft

    @invariant()
    def ambient_plays_only_in_a_quiet_room(self):
        chat = self.chat
        turn = chat.playing and chat.past.turns.get(chat.state.queues.playing.item.turn)
        if turn and turn.origin in (Origin.NOTIFY, Origin.WAKE) and not chat.is_reading:
            assert not (chat.turn and not chat.past.turns[chat.turn].origin.ambient)
            assert not chat.captures
            assert chat.now >= chat.quiet_until
            assert Switch.DO_NOT_DISTURB not in chat.status.switches

    @invariant()
    def no_item_is_queued_twice(self):
        cards = [item.turn for item in self.chat.state.queues.all if item.card]
        assert len(cards) == len(set(cards))

    @invariant()
    def the_microphone_is_closed_when_muted(self):
        assert not (Switch.MUTE in self.chat.status.switches and self.chat.status.microphone_open)

    def teardown(self):
        chat = self.chat
        self.let_everything_finish()
        assert not chat.status.waiting, "a place in line never resolved"
        assert "bystander" not in repr(chat.records), "words that were for someone else were stored"
        assert not chat.open_approvals, "an approval was never answered"
        assert not chat.open_forms, "a question was never answered"
        drafts = [entry.text for entry in chat.entries("drafted")]
        drafts += [answer for entry in chat.entries("form_ended") for answer in entry.answers]
        kept = re.findall(r"utterance \d+", " ".join([turn.words for turn in chat.turns] + drafts))
        answers = {answer.text for answer in chat.done(effects.AnswerAsk)}
        answers &= set(self.uttered) - self.said_again
        assert not answers & words_in(repr(chat.sent)), "an answer to `ask` reached the agent"
        assert set(self.uttered) <= set(kept), "the user's words were lost"
        for turn in chat.turns:
            assert turn.outcome is not Outcome.RUNNING
            assert not turn.card or turn.card.delivery not in (Delivery.WAITING, Delivery.PLAYING)
        voiced = {
            turn.id
            for turn in chat.turns
            if turn.origin is Origin.VOICE and turn.outcome is Outcome.ENDED_WELL
        }
        assert all(chat.past.turns[turn].card for turn in voiced & chat.good), "a good answer was not offered"
        assert {note for notes in chat.past.wake_notes.values() for note in notes} == set(chat.past.notes)
        assert not any(job.status.open for job in chat.past.jobs.values())
        assert Conversation(chat.records).turns == chat.past.turns

    def let_everything_finish(self):
        chat = self.chat
        chat.do(intents.TalkKey(down=False))
        for reason in Discretion:
            chat.do(events.Discreet(reason, on=False))
        if chat.status.playback and chat.status.playback.paused:
            chat.do(intents.Pause())
        if Switch.DO_NOT_DISTURB in chat.status.switches:
            chat.user_flips(Switch.DO_NOT_DISTURB)
        while chat.captures:
            self.transcription_ends(None, 0)
        while chat.cleaning:
            self.clean_up_ends(0)
        while chat.open_asks:
            self.an_asker_gives_up()
        chat.do(intents.Resume())
        while chat.turn or chat.job or chat.narrations:
            if chat.turn:
                self.agent_ends(REPLIES[0], None)
            elif chat.job:
                self.colleague_works("done")
            else:
                self.narrator_ends(passes=True)
        while chat.open_forms:
            chat.do(intents.DeclineQuestion())
        chat.wait(16)
        chat.listen()


TestInvariants = Conversing.TestCase
# Shrinking takes minutes; add Phase.shrink to hunt a failure down.
TestInvariants.settings = settings(
    derandomize=True, max_examples=300, stateful_step_count=60, deadline=None, phases=[Phase.generate]
)
