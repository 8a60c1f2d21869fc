"""A stand-in ACP agent that does what a test tells it to, well or badly.

    stand_in = StandIn(tmp_path, [says("Hel"), exits(3)], [says("Hello."), ends()])
    agent = AcpAgent(stand_in.command, tmp_path, None, print)

Each list of steps answers one prompt, across restarts. A keyword gives the steps for another method.
Steps that follow each other are written in one piece, which is the hardest case for their order.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

SESSION = "conversation"
KINDS = ("allow_always", "reject_always", "allow_once", "reject_once")


def update(name, /, session=SESSION, **fields):
    params = {"sessionId": session, "update": {"sessionUpdate": name, **fields}}
    return prints(json.dumps({"jsonrpc": "2.0", "method": "session/update", "params": params}))


def says(text, message=None, **fields):
    return update("agent_message_chunk", content={"type": "text", "text": text}, messageId=message, **fields)


def thinks(text):
    return update("agent_thought_chunk", content={"type": "text", "text": text})


def starts(call="c", title="Run the tests", **fields):
    return update("tool_call", toolCallId=call, title=title, **fields)


def amends(call="c", **fields):
    return update("tool_call_update", toolCallId=call, **fields)


def completes(call="c", output="ok"):
    return amends(
        call, status="completed", content=[{"type": "content", "content": {"type": "text", "text": output}}]
    )


def asks(call="c", kinds=KINDS, labels=(), **fields):
    """Each option's id is its place in `kinds`, which tells a client nothing."""
    named = enumerate(zip(kinds, labels or ["Yes"] * len(kinds), strict=True))
    options = [{"optionId": str(n), "name": label, "kind": kind} for n, (kind, label) in named]
    params = {"sessionId": SESSION, "toolCall": {"toolCallId": call, **fields}, "options": options}
    request = {"jsonrpc": "2.0", "id": call, "method": "session/request_permission", "params": params}
    return prints(json.dumps(request))


def elicits(message, session=SESSION, meta=None, **properties):
    params = {"sessionId": session, "mode": "form", "message": message, "_meta": meta}
    params["requestedSchema"] = {"type": "object", "properties": properties}
    return prints(
        json.dumps({"jsonrpc": "2.0", "id": "form", "method": "elicitation/create", "params": params})
    )


def withdraws(request):
    return prints(
        json.dumps({"jsonrpc": "2.0", "method": "$/cancel_request", "params": {"requestId": request}})
    )


def answers(**result):
    return ["answer", {"result": result}]


def ends(reason="end_turn"):
    return answers(stopReason=reason)


def errs(message, code=-32603, data=None):
    return ["answer", {"error": {"code": code, "message": message, "data": data}}]


def prints(line, times=1):
    return ["print", line + "\n", times]


def complains(text):
    return ["complain", text]


def listens():
    """Until the client's next message: a cancel, or its answer to a request."""
    return ["listen"]


def waits(path):
    """Until that file exists."""
    return ["wait", str(path)]


def exits(code):
    return ["exit", code]


def hangs():
    """Deaf to its input and to SIGTERM, with a child of its own."""
    return ["hang"]


class StandIn:
    def __init__(self, folder, *prompts, **methods):
        usual = {
            "initialize": [answers(protocolVersion=1, agentCapabilities={"loadSession": True})],
            "new": [answers(sessionId=SESSION)],
            "load": [says("Said long ago."), answers()],
        }
        script, self._log = folder / "script.json", folder / "script.log"
        script.write_text(json.dumps({"prompt": prompts, **usual, **methods}))
        self._log.write_text("")
        self.command = [sys.executable, "-I", "-S", __file__, str(script)]

    def noted(self, key):
        """Of "pid", "env" and "cwd" at each start, and each "method", "params" and "result" received."""
        return _noted(self._log, key)


def _noted(log, key):
    lines = log.read_text().split("\n")[:-1]
    return [entry[key] for entry in map(json.loads, lines) if key in entry]


class _Player:
    def __init__(self, path):
        self.script, self.log = json.loads(path.read_text()), path.with_suffix(".log")
        self.unsent = ""
        self.note(pid=os.getpid(), env=dict(os.environ), cwd=str(Path.cwd()))

    def serve(self):
        while True:
            request = self.listen()
            if "id" not in request or "method" not in request:
                continue
            self.request, method = request["id"], request["method"].removeprefix("session/")
            steps = self.script[method]
            if method == "prompt":
                steps = steps[_noted(self.log, "method").count("session/prompt") - 1]
            for name, *arguments in steps:
                getattr(self, name)(*arguments)

    def note(self, **entry):
        with self.log.open("a") as log:
            log.write(json.dumps(entry) + "\n")

    def flush(self):
        print(self.unsent, end="", flush=True)
        self.unsent = ""

    def print(self, text, times):
        self.unsent += text * times

    def answer(self, outcome):
        self.unsent += json.dumps({"jsonrpc": "2.0", "id": self.request, **outcome}) + "\n"

    def complain(self, text):
        print(text, file=sys.stderr, flush=True)

    def listen(self):
        self.flush()
        message = json.loads(sys.stdin.readline() or sys.exit())
        self.note(**message)
        return message

    def wait(self, path):
        self.flush()
        while not Path(path).exists():
            time.sleep(0.005)

    def exit(self, code):
        self.flush()
        sys.exit(code)

    def hang(self):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self.note(pid=subprocess.Popen(["sleep", "100"]).pid)
        self.flush()
        time.sleep(100)


if __name__ == "__main__":
    _Player(Path(sys.argv[1])).serve()
