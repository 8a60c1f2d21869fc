"""A Chat that checks each step against the invariants of docs/architecture.md.

The checks look at effects and the journal, as the world outside the core would. Each utterance carries a
number of its own, by which it is followed. "One turn at a time" and "one voice at a time" are asserted by
the pretend agent and speaker in Chat.
"""

import re
from dataclasses import replace

from saywell.app.conversation import intents
from saywell.app.conversation.intents import Switch
from saywell.app.conversation.questions import FormOutcome
from saywell.app.conversation.tools import Verdict
from saywell.app.conversation.turns import Delivery, Origin, Outcome
from saywell.app.conversation.updates import Alert, Discretion
from saywell.app.core import effects, events
from saywell.app.journal import entries
from tests.rig.chat import Chat


def words_in(text):
    return set(re.findall(r"utterance \d+", text))


class Watched(Chat):
    """Checks every step as it is taken."""

    def __init__(self, **options):
        self.unsendable = set()  # words that may leave only by way of the text box
        self.said_last = {}  # for each capture, the utterance that was begun just before it
        self.latest = None
        super().__init__(**options)

    def open(self):
        self.captures, self.cleaning = [], []
        self.words_of, self.stopped_captures = {}, set()
        self.latest = None
        self.queued_in_call, self.spoke_in_call = set(), False
        self.once_held = set()
        self.asked_to_hear = set()
        self.good, self.silenced = set(), set()
        self.open_approvals, self.open_asks = set(), set()
        self.open_forms, self.on_the_card = {}, {}  # by ticket; for each capture, as it began
        self.narrations = []
        self.last_in_line = 0
        self.quiet_until = 0.0
        before = len(self.actions)
        super().open()
        sound_or_send = effects.Play | effects.RunTurn | effects.RunJob | effects.Narrate
        assert not any(isinstance(action, sound_or_send) for action in self.actions[before:])

    def do(self, event):
        state = self.state
        copy = replace(state, agents={agent: replace(each) for agent, each in state.agents.items()})
        addressed, event = event, event.event if isinstance(event, events.At) else event
        held = {place.id for place in state.front.line.places if place.held}
        if isinstance(event, events.WorkEnded) and event.failure is None:
            self.good.add(event.work)
        if isinstance(event, events.ApprovalNeeded):
            self.open_approvals.add(event.call.id)
        if isinstance(event, events.FormReceived):
            self.open_forms[event.ticket] = event
        if isinstance(event, events.CaptureBegan):
            self.on_the_card[event.capture] = self.status.question
        if isinstance(event, intents.Stop):
            self.silenced |= set(self.past.turns)
            self.quiet_until = self.now + 10
        self.once_held |= held
        self.asked_to_hear |= {item.turn for item in state.queues.all if item.kind.name == "READING"}
        self.follow_words(event)
        told = len(self.requests)
        outcome = super().do(addressed)
        if entries.Commanded("scratch that") in outcome:
            self.take_back(self.said_last[event.capture])
        for request in self.requests[told:]:
            assert not words_in(repr(request)) & self.unsendable, "withdrawn or unreviewed words were sent"
        assert state == copy, "a step changed the state that it was given"
        for effect in outcome:
            self.check(effect, event)
        return outcome

    def follow_words(self, event):
        """What the user means to take back, worked out from their acts alone."""
        match event:
            case events.Discreet(Discretion.CALL) if Discretion.CALL not in self.status.discretion:
                self.queued_in_call, self.spoke_in_call = set(), False
            case events.CaptureBegan():
                self.said_last[event.capture], self.latest = self.latest, event.capture
            case events.Transcribed() if event.capture not in self.words_of:
                self.spoke_in_call = True
                self.words_of[event.capture] = words_in(event.text)
                if event.capture in self.stopped_captures or Switch.REVIEW in self.status.switches:
                    self.unsendable |= words_in(event.text)
            case intents.Stop():
                for capture in (*self.captures, *(effect.capture for effect in self.cleaning)):
                    self.take_back(capture)
                self.unsendable |= words_in(repr(self.status.waiting))
            case intents.Discard():
                self.unsendable |= words_in(repr(self.status.waiting))
            case intents.Send() | intents.Retry() | intents.Resume():
                self.latest = None
                self.said_last = dict.fromkeys(self.said_last)

    def take_back(self, capture):
        self.stopped_captures.add(capture)
        self.unsendable |= self.words_of.get(capture, set())

    def check(self, effect, event):
        match effect:
            case entries.Heard() if effect.turn not in self.once_held:
                assert effect.turn > self.last_in_line, "out of capture order"
                self.last_in_line = effect.turn
            case entries.Began(origin=Origin.WAKE) if not isinstance(event, events.Opened):
                assert not self.captures + self.cleaning, "a wake turn began while the user talked"
                assert all(waiting.held for waiting in self.status.waiting), "a wake turn passed the user"
            case entries.Queued():
                self.queued_in_call.add(effect.turn)
            case effects.CleanUp():
                self.cleaning.append(effect)
                assert not words_in(effect.text) & self.unsendable, "withdrawn words went to be cleaned up"
            case entries.Stopped() | entries.Reopened():
                self.silenced.add(effect.turn)
            case entries.Played(delivery=Delivery.CUT_SHORT | Delivery.NOT_PLAYED):
                self.check_loss(self.past.turns[effect.turn], event)
            case effects.Narrate():
                self.narrations.append(effect.turn)
            case effects.AnswerAsk():
                self.open_asks.remove(effect.ticket)
            case effects.AnswerForm():
                self.check_result(self.open_forms.pop(effect.ticket).form, effect.result, event)
            case entries.FormEnded() if isinstance(event, events.Transcribed):
                then = self.on_the_card[event.capture]
                was_open = then and then.key[0] == effect.form
                assert was_open or effect.outcome is FormOutcome.CANCELLED, "answered before it was asked"
            case effects.AnswerApproval():
                self.open_approvals.remove(effect.call)
                said_so = isinstance(event, events.Transcribed) and event.text.endswith(("approve", "yes"))
                assert (
                    effect.decision.verdict is Verdict.DENIED or said_so or isinstance(event, intents.Decide)
                )
            case effects.Play():
                assert not self.captures, "began to play while the user talked"
                assert not self.status.key_down
                assert Discretion.LOCKED not in self.status.discretion, "spoke behind the lock"
                assert not self.status.discretion or self.was_asked_for, "spoke unasked during a call"
                self.check_answer(effect.text)
            case Alert():
                assert not self.status.discretion

    def check_result(self, form, result, event):
        if result.outcome is FormOutcome.CANCELLED:
            return
        by_the_user = events.Transcribed | intents.Send | intents.AnswerQuestion | intents.DeclineQuestion
        assert isinstance(event, by_the_user), "a question was answered for the user"
        assert not words_in(repr(result.answers[-1:])) & self.unsendable, "withdrawn words were an answer"
        if result.outcome is FormOutcome.ANSWERED:
            assert all(
                one.accepts(answer) for one, answer in zip(form.questions, result.answers, strict=True)
            )
            if result.answers[-1].picked and isinstance(event, events.Transcribed):
                assert event.text.endswith(("the second one", "Redis")), "a pick was guessed"

    def check_answer(self, text):
        if (found := re.match(r"Answer (\d+)", text)) and not self.is_reading:
            turn = int(found[1])
            assert turn in self.good, "an answer without success"
            assert self.past.turns[turn].outcome is Outcome.ENDED_WELL
            assert turn not in self.silenced or self.past.turns[turn].origin.ambient, "an answer after Stop"

    def check_loss(self, turn, event):
        """Speech is lost only to a fault, a restart, Speak being off, or the user ending it on purpose."""
        on_purpose = intents.Stop | intents.Escape | intents.StopAndSend | intents.Retry
        if isinstance(event, events.PlaybackEnded | events.Opened | events.Narrated | on_purpose):
            return
        words = event.text if isinstance(event, events.Transcribed) else ""
        if Switch.SPEAK not in self.status.switches or words.endswith(
            ("stop", "scratch that", "repeat that", "try again")
        ):
            return
        if turn.origin is not Origin.ASK and turn.id not in self.asked_to_hear | self.past.withdrawn:
            assert not turn.origin.ambient, "an ambient item did not survive"
            assert turn.card.delivery is Delivery.CUT_SHORT, "a newer utterance cancelled an unheard answer"

    @property
    def was_asked_for(self):
        """By a command, an answer to a request, or a turn that joined the line in this call."""
        item = self.state.queues.playing.item
        turn = self.state.approvals.current.work if item.kind.name == "APPROVAL" else item.turn
        answered = item.kind.name in ("APPROVAL", "REMINDER", "ACKNOWLEDGEMENT") and self.spoke_in_call
        if item.kind.is_question:
            turn = self.state.forms.with_key(self.status.question.key).work
            answered = self.spoke_in_call
        return self.is_reading or answered or turn in self.queued_in_call

    @property
    def is_reading(self):
        return self.state.queues.playing.item.kind.name == "READING"
