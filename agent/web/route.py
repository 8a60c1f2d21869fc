"""HTTP to an agent's address: one run at a time, never repeated, and what its refusals mean."""

from collections.abc import AsyncGenerator, Callable
from http import HTTPStatus

from saywell.agent.http.endpoint import BadResponse, Endpoint, ServerKind
from saywell.agent.http.failures import HttpFailures, may_be_wrong_model
from saywell.agent.http.probe import NOT_THERE, empty_request
from saywell.agent.web.dialogue import Json
from saywell.app.ports.agent import Accepted
from saywell.app.system.errors import AgentError
from saywell.app.system.network.api_key import ApiKey
from saywell.app.system.network.urls import split_url

_BEHIND_A_PROXY = (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)


class AgentRoute:
    def __init__(self, url: str, protocol: str, key: str | None, key_hint: str) -> None:
        api_key = ApiKey(key, key_hint)
        kind = ServerKind("agent", "http://localhost:8000/agent", f"the address of its {protocol} route")
        self._path = split_url(url).path or "/"  # to these servers, a last slash matters
        self._endpoint = Endpoint(url, api_key.headers(), kind)
        self._protocol = protocol
        self._failures = HttpFailures(self._endpoint.shown, "", api_key, kind)
        self.quote = self._failures.quote
        self.advice = f"Try again, or look at its log and check that its protocol is {protocol}."

    async def reach(self) -> None:
        """Any answer will do: neither protocol has a request that does nothing."""
        await self._endpoint.look_up(self._path)

    async def probe(self) -> None:
        """Raises AgentError unless the route is there and takes the key."""
        status = await empty_request(self._endpoint, self._path, self._failures)
        if status in NOT_THERE or HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
            remedy = f"Use the address of its {self._protocol} route"
            raise AgentError(f"The server answered HTTP {status} there. {remedy}.")
        if status in _BEHIND_A_PROXY:
            raise AgentError(f"The server answered HTTP {status}. Check that the agent behind it is running.")

    async def close(self) -> None:
        await self._endpoint.close()

    async def run(self, body: Json, finished: Callable[[], bool]) -> AsyncGenerator[Accepted | str, None]:
        """Accepted, and then the data of each event. Closing it hangs up, which cancels the run."""
        try:
            async with self._endpoint.stream(self._path, body, finished) as events:
                yield Accepted()
                async for event in events:
                    if event.data.strip() == "[DONE]":
                        return
                    if event.event == "error":
                        raise self._failures.in_stream(event.data)
                    if event.event != "ping" and event.data.strip():
                        yield event.data
        except BadResponse as answer:
            raise self._refusal(answer) from None

    def _refusal(self, answer: BadResponse) -> AgentError:
        """HttpFailures explains the rest. These differ, since there is no model to name and no /v1 to add."""
        agent, protocol = f"The agent at {self._endpoint.shown}", self._protocol
        if answer.status in NOT_THERE:
            problem = f"answered HTTP {answer.status}. Use the whole address of its {protocol} route"
        elif answer.status == HTTPStatus.OK:
            problem = f"answered with a page or JSON, not a stream. Use the address of its {protocol} route"
        elif answer.status == HTTPStatus.UNPROCESSABLE_ENTITY:
            problem = f"could not read the request (HTTP 422). Check that its protocol is {protocol}"
        elif may_be_wrong_model(answer):
            problem = f"could not use its model (HTTP {answer.status}). Look at its log"
        else:
            return self._failures.answered(answer)
        return AgentError(f"{agent} {problem}.")
