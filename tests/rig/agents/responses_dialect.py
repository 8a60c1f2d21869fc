"""The scripted model in the dialect of OpenAI's Responses API."""

import itertools
import json

_numbers = itertools.count(1)
_USAGE = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}


def custom_call(name, text):
    """A step that calls a tool whose input is free text."""

    def step(out):
        out.calls += 1
        out.dialect.open("custom_tool_call", call_id=f"custom_{next(_numbers)}", name=name, input=text)

    return step


def call_in(namespace, name, /, **arguments):
    """A step that calls a function of a namespace."""

    def step(out):
        out.calls += 1
        call = {"call_id": f"function_{next(_numbers)}", "name": name, "arguments": json.dumps(arguments)}
        out.dialect.open("function_call", namespace=namespace, **call)

    return step


class Stream:
    """Turns the script's steps, which are OpenAI's chunks, into events."""

    def __init__(self, body, write):
        self.write, self.started, self.items, self.item = write, False, [], None
        self.response = {"id": f"resp_{next(_numbers)}"}

    def send(self, kind, **fields):
        if not self.started:
            self.started = True
            self.send("response.created", response=self.response)
        self.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())

    def chunk(self, fields, finish_reason):
        if words := fields.get("reasoning_content"):
            if not self.is_open("reasoning"):
                self.open("reasoning", summary=[])
            self.delta("reasoning_summary_text", words, "summary", "summary_text", summary_index=0)
        if words := fields.get("content"):
            if not self.is_open("message"):
                self.open("message", role="assistant", content=[])
            self.delta("output_text", words, "content", "output_text", content_index=0)
        for call in fields.get("tool_calls", ()):
            if "name" in call["function"]:
                self.open("function_call", call_id=call["id"], name=call["function"]["name"], arguments="")
            self.item["arguments"] += call["function"]["arguments"]
        if finish_reason:
            self.close()
            status = "incomplete" if finish_reason == "length" else "completed"
            why = {"reason": "max_output_tokens"} if status == "incomplete" else None
            ending = {"status": status, "incomplete_details": why, "output": self.items, "usage": _USAGE}
            self.send(f"response.{status}", response=self.response | ending)

    def is_open(self, kind):
        return self.item and self.item["type"] == kind

    def open(self, kind, **fields):
        self.close()
        self.item = {"type": kind, "id": f"item_{next(_numbers)}", **fields}
        self.send("response.output_item.added", output_index=len(self.items), item=self.item)

    def delta(self, event, words, parts, part_kind, **place):
        self.item[parts] = self.item[parts] or [{"type": part_kind, "text": ""}]
        self.item[parts][0]["text"] += words
        place |= {"item_id": self.item["id"], "output_index": len(self.items)}
        self.send(f"response.{event}.delta", delta=words, **place)

    def close(self):
        if self.item:
            self.send("response.output_item.done", output_index=len(self.items), item=self.item)
            self.items, self.item = [*self.items, self.item], None

    def error(self, fields):
        self.send(
            "response.failed", response={"status": "failed", "error": {"code": "server_error", **fields}}
        )

    def done(self):
        pass
