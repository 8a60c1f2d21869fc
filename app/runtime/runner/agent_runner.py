"""Carries out the core's effects on one agent, its colleague and its narrator."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import assert_never

from saywell.app.core import briefing, effects, events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import AppTool, CodingAgent, Request, ToolServers
from saywell.app.ports.rewriting import Narrator
from saywell.app.runtime.runner.worker import AgentFactory, Worker
from saywell.app.runtime.stepper import Post
from saywell.app.runtime.tasks import Tasks, close_all
from saywell.app.speech.phrases import phrase
from saywell.app.system.logs import explain

AgentEffect = (
    effects.RunTurn
    | effects.RequestEarly
    | effects.DropEarlyRequest
    | effects.RunJob
    | effects.CancelWork
    | effects.AnswerApproval
    | effects.AnswerForm
    | effects.Narrate
    | effects.SetOption
    | effects.CancelSubagent
    | effects.InterruptTerminal
)


@dataclass(frozen=True, slots=True)
class AgentFactories:
    """How to make one agent's adapter, colleague and narrator. Making one may block."""

    agent: AgentFactory
    colleague: AgentFactory | None = None
    narrator: Callable[[], Narrator] | None = None
    tools: ToolServers | None = None


class AgentRunner:
    """It lasts as long as the agent's conversation and factories stay the same."""

    def __init__(
        self, factories: AgentFactories, past: Conversation, post: Post, report: Callable[[str, str], None]
    ) -> None:
        self._factories = factories
        self._past = past
        self._post = post
        self._report = report
        self._tasks = Tasks()
        self.started = self.has_worked = False
        self._narrator: Narrator | None = None
        self._agent = Worker(factories.agent, past, post, self._tasks, report)
        self._colleague = factories.colleague and Worker(factories.colleague, past, post, self._tasks, report)
        self._workers = [worker for worker in (self._agent, self._colleague) if worker]

    def start(self) -> asyncio.Task[None]:
        self._start_tools()
        return self._tasks.spawn(self._start_agent())

    def _start_tools(self) -> None:
        self.started = True
        if self._factories.tools:
            self._tasks.spawn(self._factories.tools.start())

    async def _start_agent(self) -> None:
        try:
            await self._agent.start()
        except Exception as error:
            self._report("agent", explain(error))

    async def coding_agent(self) -> CodingAgent:
        self._start_tools()
        return await self._agent.coding_agent()

    def perform(self, effect: AgentEffect) -> None:
        match effect:
            case effects.RunTurn():
                self._run_turn(effect)
            case effects.RequestEarly(words, run):
                request = briefing.user_request(self._past, run, words, voice=True)
                self._agent.run_early(run.work, self._with_delegate(request, run.work))
            case effects.DropEarlyRequest():
                self._agent.drop_early()
            case effects.RunJob():
                self._run_job(effect)
            case effects.CancelWork():
                for worker in self._workers:
                    worker.cancel(effect.work)
            case effects.AnswerApproval():
                for worker in self._workers:
                    worker.answer(effect.work, effect.call, effect.decision)
            case effects.AnswerForm():
                for worker in self._workers:
                    worker.forms.answer(effect)
            case effects.SetOption():
                self._tasks.spawn(self._choose(effect))
            case effects.CancelSubagent():
                for worker in self._workers:
                    self._tasks.spawn(worker.cancel_subagent(effect.subagent))
            case effects.InterruptTerminal():
                self._agent.interrupt_terminal()
            case effects.Narrate():
                self._tasks.spawn(self._narrate(effect))
            case _:
                assert_never(effect)

    def _run_turn(self, run: effects.RunTurn) -> None:
        self._report("agent", "")  # from here on, the turn itself says what is wrong
        self._start_tools()
        self.has_worked = True
        request = briefing.turn_request(self._past, run)
        if not self._past.turns[run.work].origin.ambient:
            request = self._with_delegate(request, run.work)
        self._agent.run(run.work, request, run.corrects)

    def _with_delegate(self, request: Request, work: int) -> Request:
        delegate = self._tool("delegate", "task", events.Delegated, work)
        return replace(request, tools=(delegate,)) if self._colleague else request

    def _run_job(self, run: effects.RunJob) -> None:
        assert self._colleague, "the core starts no job without one"
        note = self._tool("note", "text", events.NoteSent, run.work)
        self._colleague.run(run.work, replace(briefing.job_request(self._past, run), tools=(note,)))

    def _tool(
        self, name: str, parameter: str, event: Callable[[int, str], events.Event], work: int
    ) -> AppTool:
        async def run(text: str) -> str:
            self._post(event(work, text))
            return phrase(f"{name}_result")

        return AppTool(name, phrase(f"{name}_description"), parameter, run)

    async def _choose(self, effect: effects.SetOption) -> None:
        refusal = ""
        try:
            await (await self._agent.coding_agent()).choose(effect.kind, effect.value)
        except Exception as error:
            refusal = explain(error)
        self._report("option", refusal)
        if effect.by_voice:
            self._post(events.OptionSet(effect.kind, bool(refusal)))

    async def _narrate(self, effect: effects.Narrate) -> None:
        assert self._factories.narrator, "the core asks for no narration without one"
        try:
            self._narrator = self._narrator or await asyncio.to_thread(self._factories.narrator)
            text = await self._narrator.narrate(effect.response, effect.question)
            self._post(events.Narrated(effect.turn, text))
        except Exception as error:
            self._post(events.Narrated(effect.turn, None, explain(error)))

    async def close(self) -> None:
        await self._tasks.close()
        await close_all([*self._workers, self._narrator])
