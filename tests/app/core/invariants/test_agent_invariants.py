"""Random interleavings with two agents: nothing that is meant for one reaches or is said by the other."""

import itertools
import re

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from saywell.app.conversation import intents
from saywell.app.conversation.tools import ToolCall, Verdict
from saywell.app.core import events
from tests.rig.chat import Chat

AGENTS = ["main", "frita"]


class Switching(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.chat = Chat("frita")
        self.numbers = itertools.count()
        self.meant_for = {}
        self.capture = None

    @precondition(lambda self: not self.capture)
    @rule(hands_free=st.booleans())
    def user_begins(self, hands_free):
        self.capture = self.chat.user_begins(hands_free), self.chat.state.active

    @precondition(lambda self: self.capture)
    @rule(named=st.none() | st.sampled_from(AGENTS), clicked=st.none() | st.sampled_from(AGENTS))
    def user_ends(self, named, clicked=None):
        if clicked:
            self.chat.do(intents.SwitchAgent(clicked))
        (capture, in_front), self.capture = self.capture, None
        words = f"utterance {next(self.numbers)}"
        self.meant_for[words] = named or in_front
        self.chat.user_ends(capture, f"{named}, {words}." if named else f"{words}.")

    @rule(control=st.sampled_from([*map(intents.SwitchAgent, AGENTS), intents.Resume()]))
    def user_clicks(self, control):
        self.chat.do(control)

    @precondition(lambda self: self.chat.running)
    @rule(data=st.data(), action=st.sampled_from(["answer", "answer", "ask", "fail"]))
    def an_agent_works(self, data, action):
        chat = self.chat
        agent = data.draw(st.sampled_from(sorted(chat.running)))
        if action == "answer":
            chat.other_answers(agent, f"Answer of {agent}. More.")
        elif action == "ask":
            call = ToolCall(f"{agent} {next(self.numbers)}", "delete", "{}")
            chat.at(agent, events.ApprovalNeeded(chat.running[agent], call))
        else:
            chat.at(agent, events.WorkEnded(chat.running.pop(agent), "It broke."))

    @precondition(lambda self: self.chat.status.approval)
    @rule()
    def user_approves(self):
        chat = self.chat
        asker = chat.status.approval.call.id.split()[0]
        before = len(chat.journals[asker])
        chat.do(intents.Decide(Verdict.APPROVED))
        assert chat.journals[asker][before].entry.kind == "decision"

    @precondition(lambda self: self.chat.playing)
    @rule()
    def voice_goes_on(self):
        self.chat.voice_goes_on()

    @rule(seconds=st.sampled_from([0.5, 4]))
    def time_passes(self, seconds):
        self.chat.wait(seconds)

    @invariant()
    def each_answers_in_its_own_voice_and_only_the_one_in_front_without_its_name(self):
        chat = self.chat
        if chat.playing and (found := re.match(r"Answer of (\w+)", chat.playing.text)):
            assert found[1] == chat.voice == chat.state.active
        elif chat.playing and (found := re.match(r"(\w+): Answer of (\w+)", chat.playing.text)):
            assert found[1].lower() == found[2] == chat.voice

    def teardown(self):
        chat = self.chat
        if self.capture:
            self.user_ends(None)
        for agent in AGENTS:
            chat.at(agent, intents.Resume())
            while agent in chat.running:
                chat.other_answers(agent, "Done.")
        reached = {
            (words, agent)
            for agent, past in chat.pasts.items()
            for turn in past.turns.values()
            for words in re.findall(r"utterance \d+", turn.words)
        }
        assert reached == set(self.meant_for.items()), "words were lost, or went to the wrong agent"
        for journal in chat.journals.values():
            kinds = [record.entry.kind for record in journal]
            assert kinds.count("approval") == kinds.count("decision"), "an approval was never answered"


TestSwitching = Switching.TestCase
TestSwitching.settings = settings(
    derandomize=True, max_examples=60, stateful_step_count=40, deadline=None, phases=[Phase.generate]
)
