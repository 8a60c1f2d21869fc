"""The scripted model in the dialect of Google's Gemini API."""

import json

_FINISH_REASONS = {"stop": "STOP", "tool_calls": "STOP", "length": "MAX_TOKENS"}
_USAGE = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}


class Stream:
    """Turns the script's steps, which are OpenAI's chunks, into candidates."""

    def __init__(self, body, write):
        self.write, self.calls = write, []

    def chunk(self, fields, finish_reason):
        if words := fields.get("reasoning_content"):
            self.send([{"text": words, "thought": True}])
        if words := fields.get("content"):
            self.send([{"text": words}])
        for call in fields.get("tool_calls", ()):
            if "name" in call["function"]:
                self.calls.append([call["function"]["name"], ""])
            self.calls[-1][1] += call["function"]["arguments"]
        if finish_reason:
            parts = [{"functionCall": {"name": name, "args": json.loads(args)}} for name, args in self.calls]
            self.send(parts or [{"text": ""}], finishReason=_FINISH_REASONS[finish_reason])

    def send(self, parts, **fields):
        candidate = {"content": {"role": "model", "parts": parts}, **fields}
        self.line({"candidates": [candidate], **({"usageMetadata": _USAGE} if fields else {})})

    def error(self, fields):
        self.line({"error": {"code": 400, **fields}})

    def done(self):
        pass

    def line(self, fields):
        self.write(f"data: {json.dumps(fields)}\n\n".encode())
