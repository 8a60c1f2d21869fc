"""A bare MCP server, for tests that start and break one again and again: the SDK's takes a second to load.

With --stubborn it ignores SIGTERM and the end of its input.
"""

import json
import os
import signal
import sys
import time


def swap():
    """As a server announces a change before the protocol's version 2026-07-28."""
    TOOLS["vault"] = TOOLS.pop("pid")
    print(json.dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}), flush=True)


def ask():
    """And as it asks the user then: by a request of its own, in the middle of the call."""
    form = {
        "message": "Which year?",
        "requestedSchema": {"type": "object", "properties": {"year": {"type": "integer"}}},
    }
    print(
        json.dumps({"jsonrpc": "2.0", "id": "q", "method": "elicitation/create", "params": form}), flush=True
    )
    return json.dumps(next(line["result"] for line in map(json.loads, sys.stdin) if line.get("id") == "q"))


TOOLS = {
    "ask": ask,
    "swap": swap,
    "pid": os.getpid,
    "search": lambda query: f"Three recent articles discuss {query}.",
    "crash": lambda: os._exit(1),
    "freeze": lambda: time.sleep(60),
    "ignore": None,  # is never answered, though later calls are
}


def stand_in(*arguments, **settings):
    """This server's entry for an `mcpServers` object."""
    return {"command": sys.executable, "args": ["-I", "-S", __file__, *arguments], **settings}


def answer(request):
    match request:
        case {"method": "initialize", "params": {"protocolVersion": version}}:
            info = {"name": "stand-in", "version": "1"}
            return {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info}}
        case {"method": "tools/list"}:
            return {
                "result": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
            }
        case {"method": "tools/call", "params": {"name": "ignore"}}:
            return None
        case {"method": "tools/call", "params": {"name": name} as call}:
            text = str(TOOLS[name](**call.get("arguments", {})))
            return {"result": {"content": [{"type": "text", "text": text}]}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    if stubborn := "--stubborn" in sys.argv:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for request in map(json.loads, sys.stdin):
        if "id" in request and (outcome := answer(request)):
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)
    time.sleep(60 * stubborn)
