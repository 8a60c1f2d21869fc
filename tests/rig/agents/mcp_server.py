"""A real MCP server, made with the official SDK.

    python mcp_server.py [--http PORT] [--wait-for FILE] [--log FILE] [--key KEY] [--oauth]

`search` waits until the --wait-for file exists. --log gets a line as a search starts or is cancelled.
With --http, the first line of output is the server's address; port 0 picks a free one.
With --oauth it is its own authorization server, and `search` needs the scope "search".
"""

import argparse
import asyncio
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal


def stdio(*arguments, **settings):
    """This server's entry for an `mcpServers` object."""
    return {"command": sys.executable, "args": [__file__, *map(str, arguments)], **settings}


@contextmanager
def over_http(*arguments, port=0):
    """Runs the server, and gives its address."""
    command = [sys.executable, __file__, "--http", str(port), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def build(options, origin=None):
    from mcp.server.mcpserver import Context, Image, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.server.mcpserver.resolve import Elicit, Resolve
    from pydantic import create_model

    def log(line):
        if options.log:
            with options.log.open("a") as file:
                print(line, file=file)

    auth = {}
    if options.oauth:
        import oauth_provider

        options.accounts = oauth_provider.Provider(log)
        auth = {"auth_server_provider": options.accounts, "auth": oauth_provider.settings(origin)}
    server = MCPServer("rig", log_level="CRITICAL", **auth)
    tool = server.tool(structured_output=False)

    @tool
    async def search(query: str):
        """Search for recent articles."""
        log(f"search {query}")
        try:
            while options.wait_for and not options.wait_for.exists():  # noqa: ASYNC110 - a file has no event
                await asyncio.sleep(0.02)
        except asyncio.CancelledError:
            log("cancelled")
            raise
        return f"Three recent articles discuss {query}."

    @tool
    def add(a: int, b: int):
        """Add two numbers."""
        return a + b

    @tool
    def fail():
        raise ToolError("The disk is full")

    @tool
    def crash():
        os._exit(1)

    @tool
    def flood(characters: int):
        return "x" * characters

    @tool
    def picture():
        return Image(data=b"not much of a picture", format="png")

    @tool
    def environment():
        print("a private remark", file=sys.stderr, flush=True)
        return "\n".join(f"{name}={value}" for name, value in os.environ.items())

    @tool
    async def unlock(context: Context):
        server.add_tool(lambda: "Open", name="vault", structured_output=False)
        await context.notify_tools_changed()

    def form(question: str, labels: list[str]) -> Elicit:
        return Elicit(question, create_model("Form", choice=(Literal[tuple(labels)], ...)))

    @tool
    def choose(question: str, labels: list[str], answer: Annotated[object, Resolve(form)]):
        return answer.choice

    @tool
    def expire():
        options.accounts.access.clear()

    return server


def serve_http(options):
    import uvicorn
    from starlette.responses import Response

    listener = socket.create_server(("127.0.0.1", options.http))
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    app = build(options, origin).streamable_http_app()

    def may_search(token):
        return "search" in options.accounts.access[token].scopes

    async def guarded(scope, receive, send):
        headers = dict(scope.get("headers", ()))
        given, answer = headers.get(b"authorization", b"").decode().removeprefix("Bearer "), app
        if options.key and scope["type"] == "http" and given != options.key:
            answer = Response(status_code=401)
        elif options.oauth and headers.get(b"mcp-name") == b"search" and not may_search(given):
            challenge = 'Bearer error="insufficient_scope", scope="search"'
            answer = Response(status_code=403, headers={"www-authenticate": challenge})
        await answer(scope, receive, send)

    print(f"{origin}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(guarded, log_level="critical")).run([listener])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--http", type=int)
    parser.add_argument("--wait-for", type=Path)
    parser.add_argument("--log", type=Path)
    parser.add_argument("--key")
    parser.add_argument("--oauth", action="store_true")
    options = parser.parse_args()
    if options.http is not None:
        serve_http(options)
    else:
        build(options).run()


if __name__ == "__main__":
    main()
