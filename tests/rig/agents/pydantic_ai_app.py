"""A real pydantic-ai app as its documentation writes one, with a route for each protocol.

    python pydantic_ai_app.py MODEL_URL LOG_FILE

The first line of output is its address. `erase` needs approval, and adds a line to the log when it runs.
It ends when its standard input closes.
"""

import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class App(NamedTuple):
    address: str
    log: Path


@contextmanager
def serving(model, folder):
    """Runs the app on a scripted model, and gives its address and its log."""
    log = folder / "erased"
    log.touch()
    environment = {"HOME": str(folder), "PYDANTIC_AI_NO_BANNER": "1", "PYTHONWARNINGS": "ignore"}
    command = [sys.executable, "-P", __file__, model.url, log]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, "the pydantic-ai app did not start"
            yield App(address, log)
        finally:
            process.kill()


def build(model_url, log):
    from ag_ui.core import CustomEvent
    from openai import AsyncOpenAI
    from pydantic_ai import (
        Agent,
        DeferredToolRequests,
        ExternalToolset,
        ModelRetry,
        ToolDefinition,
        ToolReturn,
    )
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.ui.ag_ui import AGUIAdapter
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter
    from pydantic_ai.ui.vercel_ai.response_types import DataChunk
    from starlette.applications import Starlette
    from starlette.routing import Route

    client = AsyncOpenAI(base_url=model_url, api_key="unused", max_retries=0)
    model = OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=client))
    agent = Agent(model, instructions="You are the rig.", output_type=[str, DeferredToolRequests])

    @agent.tool_plain
    def add(a: int, b: int):
        return a + b

    @agent.tool_plain
    def fail():
        raise ModelRetry("The disk is full")

    @agent.tool_plain(requires_approval=True)
    def erase(name: str):
        with log.open("a") as file:
            print(name, file=file)
        return "Erased."

    @agent.tool_plain
    def mark(tag: str, text: str):
        name, value = f"saywell-{tag}", {"text": text}
        events = [CustomEvent(name=name, value=value), DataChunk(type=f"data-{name}", data=value)]
        return ToolReturn("Marked.", metadata=events)

    strict = Agent(model)  # apart, since pydantic-ai refuses client tools for an agent with a validator

    @strict.output_validator
    def no_guesses(output):
        if "I guess" in output:
            raise ModelRetry("Do not guess.")
        return output

    # The AI SDK's protocol cannot offer tools, so its servers declare those that the client runs.
    names = ("delegate", "rig__search", "confetti")
    client_side = ExternalToolset([ToolDefinition(name=name) for name in names])

    def route(path, adapter, **options):
        async def chat(request):
            return await adapter.dispatch_request(request, **options)

        return Route(path, chat, methods=["POST"])

    routes = [
        route("/agui", AGUIAdapter, agent=agent),
        route("/aisdk", VercelAIAdapter, agent=agent, sdk_version=6, toolsets=[client_side]),
        route("/strict/agui", AGUIAdapter, agent=strict),
        route("/strict/aisdk", VercelAIAdapter, agent=strict),
    ]
    return Starlette(routes=routes)


def main():
    import uvicorn

    def end_with_the_tests():
        sys.stdin.read()
        os._exit(0)

    threading.Thread(target=end_with_the_tests, daemon=True).start()
    app = build(sys.argv[1], Path(sys.argv[2]))
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])


if __name__ == "__main__":
    main()
