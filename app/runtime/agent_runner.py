"""Carries out the core's effects on the agent, its colleague and the narrator."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from saywell.agent.model.chat import Chat
from saywell.agent.tools.toolbox import Toolbox
from saywell.app.core import briefing, effects, events
from saywell.app.journal.conversation import Conversation
from saywell.app.ports.agent import AppTool
from saywell.app.runtime.tasks import Tasks, explain
from saywell.app.runtime.worker import AgentFactory, Post, Worker
from saywell.app.speech.phrases import phrase


@dataclass(frozen=True, slots=True)
class AgentFactories:
    agent: AgentFactory
    colleague: AgentFactory | None = None
    narrator: Callable[[], Chat] | None = None
    toolbox: Toolbox | None = None


class AgentRunner:
    def __init__(
        self, team: AgentFactories, past: Conversation, post: Post, report: Callable[[str, str], None]
    ) -> None:
        self._team = team
        self._past = past
        self._post = post
        self._report = report
        self._tasks = Tasks()
        self.started = False
        self._narrator: Chat | None = None
        self._front = Worker(team.agent, past, post, self._tasks)
        self._colleague = Worker(team.colleague, past, post, self._tasks) if team.colleague else None
        self._workers = [worker for worker in (self._front, self._colleague) if worker]

    def start(self) -> None:
        self._start_tools()
        self._tasks.spawn(self._start_front())

    def _start_tools(self) -> None:
        self.started = True
        if self._team.toolbox:
            self._tasks.spawn(self._team.toolbox.start())

    async def _start_front(self) -> None:
        try:
            await self._front.start()
        except Exception as error:
            self._report("agent", explain(error))

    def run_turn(self, run: effects.RunTurn) -> None:
        self._report("agent", "")  # from here on, the turn itself says what is wrong
        self._start_tools()
        request = briefing.turn_request(self._past, run)
        if self._colleague and not self._past.turns[run.work].origin.ambient:
            request = replace(request, tools=(self._tool("delegate", "task", events.Delegated, run.work),))
        self._front.run(run.work, request)

    def run_job(self, run: effects.RunJob) -> None:
        assert self._colleague, "the core starts no job without one"
        request = briefing.job_request(self._past, run)
        self._colleague.run(
            run.work, replace(request, tools=(self._tool("note", "text", events.NoteSent, run.work),))
        )

    def _tool(
        self, name: str, parameter: str, event: Callable[[int, str], events.Event], work: int
    ) -> AppTool:
        async def run(text: str) -> str:
            self._post(event(work, text))
            return phrase(f"{name}_result")

        return AppTool(name, phrase(f"{name}_description"), parameter, run)

    def cancel(self, work: int) -> None:
        for worker in self._workers:
            worker.cancel(work)

    def answer(self, answer: effects.AnswerApproval) -> None:
        for worker in self._workers:
            worker.answer(answer.work, answer.call, answer.verdict)

    def narrate(self, effect: effects.Narrate) -> None:
        self._tasks.spawn(self._narrate(effect))

    async def _narrate(self, effect: effects.Narrate) -> None:
        from saywell.agent.narrator.narrator import Narrator

        assert self._team.narrator, "the core asks for no narration without one"
        try:
            self._narrator = self._narrator or await asyncio.to_thread(self._team.narrator)  # the keyring
            text = await Narrator(self._narrator).narrate(effect.response, effect.question)
            self._post(events.Narrated(effect.turn, text))
        except Exception as error:
            self._post(events.Narrated(effect.turn, None, explain(error)))

    async def close(self) -> None:
        await self._tasks.close()
        parts = (*self._workers, self._narrator)
        await asyncio.gather(*(part.close() for part in parts if part), return_exceptions=True)
