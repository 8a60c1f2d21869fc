"""Tries a route with a request that holds no turn."""

from http import HTTPStatus

from saywell.agent.http.endpoint import BadResponse, Endpoint
from saywell.agent.http.failures import HttpFailures

PROBE_SECONDS = 10.0  # a refusal needs no model, so it comes at once
NOT_THERE = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)


async def empty_request(endpoint: Endpoint, path: str, failures: HttpFailures) -> int:
    """Its status. Raises AgentError if the key is refused."""
    try:
        await endpoint.fetch(path, PROBE_SECONDS, body={})
    except BadResponse as refusal:
        if refusal.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise failures.answered(refusal) from None
        return refusal.status
    return HTTPStatus.OK
