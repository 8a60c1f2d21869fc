"""The scripted model in Anthropic's dialect: its stream, and the rules by which its API refuses requests."""

import hashlib
import itertools
import json
import re

_STOP_REASONS = {"stop": "end_turn", "tool_calls": "tool_use", "length": "max_tokens"}
_numbers = itertools.count(1)
_NAME = re.compile(r"[A-Za-z0-9_-]+")


def block(start, *deltas):
    """A step that writes one content block of any kind."""

    def step(out):
        out.dialect.open(start)
        for delta in deltas:
            out.dialect.delta(**delta)
        out.dialect.close()

    return step


def event(kind, **fields):
    return lambda out: out.dialect.send(kind, **fields)


class Stream:
    """Turns the script's steps, which are OpenAI's chunks, into events."""

    def __init__(self, body, write):
        self.body, self.write = body, write
        self.index, self.open_kind, self.thinking, self.started = -1, None, "", False

    def send(self, kind, **fields):
        if not self.started:
            self.started = True
            usage = {"input_tokens": 1, "output_tokens": 0}
            message = {"type": "message", "role": "assistant", "content": [], "usage": usage}
            self.send(
                "message_start",
                message=message | {"id": f"msg_{next(_numbers)}", "model": self.body["model"]},
            )
            self.send("ping")
        line = json.dumps({"type": kind, **fields}, ensure_ascii=False)
        self.write(f"event: {kind}\ndata: {line}\n\n".encode("utf-8", "backslashreplace"))

    def chunk(self, fields, finish_reason):
        if words := fields.get("reasoning_content"):
            self.words("thinking", words)
            self.thinking += words
        if words := fields.get("content"):
            self.words("text", words)
        for call in fields.get("tool_calls", ()):
            if "name" in call["function"]:
                self.open(
                    {"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": {}}
                )
            self.delta(type="input_json_delta", partial_json=call["function"]["arguments"])
        if finish_reason:
            self.close()
            reason = _STOP_REASONS.get(finish_reason, finish_reason)
            self.send("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 1})

    def error(self, fields):
        self.send("error", error={"type": "api_error", **fields})

    def done(self):
        self.send("message_stop")

    def words(self, kind, words):
        if self.open_kind != kind:
            self.open({"type": kind, kind: ""})
        self.delta(type=f"{kind}_delta", **{kind: words})

    def open(self, start):
        self.close()
        self.index, self.open_kind = self.index + 1, start["type"]
        self.send("content_block_start", index=self.index, content_block=start)

    def delta(self, **delta):
        self.send("content_block_delta", index=self.index, delta=delta)

    def close(self):
        if self.thinking:
            self.delta(
                type="signature_delta", signature=_sign(self.body, self.body["messages"], self.thinking)
            )
        if self.open_kind:
            self.send("content_block_stop", index=self.index)
        self.open_kind, self.thinking = None, ""


def _sign(body, earlier, thinking):
    """Like the real one, it covers all that went before."""
    said = [{**part, "cache_control": None} for message in earlier for part in _blocks(message)]
    covered = json.dumps([body.get("system"), body.get("tools"), said, thinking], sort_keys=True)
    return hashlib.sha256(covered.encode()).hexdigest()


def _blocks(message, kind=None):
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [part for part in blocks if kind in (None, part["type"])]


def broken_rule(body, headers):
    return next((rule for rule, kept in _rules(body, headers) if not kept), None)


def _rules(body, headers):
    yield "anthropic-version: header is required", "anthropic-version" in headers
    yield "max_tokens: Field required", body.get("max_tokens", 0) > 0
    yield "A maximum of 4 blocks with cache_control", json.dumps(body).count('"cache_control":') <= 4
    for tool in body.get("tools", ()):
        combined = {"oneOf", "anyOf", "allOf"} & set(tool.get("input_schema", ()))
        yield "input_schema does not support oneOf, allOf, or anyOf at the top level", not combined
    messages, called = body["messages"], []
    for index, message in enumerate(messages):
        yield "roles must alternate", message["role"] == ("user", "assistant")[index % 2]
        yield "messages must have non-empty content", message["content"]
        yield "text must not be blank", all(part["text"].strip() for part in _blocks(message, "text"))
        answered = [part.get("tool_use_id") for part in _blocks(message)[: len(called)]]
        yield "tool_use ids were found without tool_result blocks immediately after", answered == called
        called = [use["id"] for use in _blocks(message, "tool_use")]
        yield "tool_use ids must be unique", len(set(called)) == len(called)
        for use in _blocks(message, "tool_use"):
            yield "Requests which include tool_use blocks must define tools", body.get("tools")
            yield "tool_use: String should match pattern", _NAME.fullmatch(use["id"] + use["name"])
            yield "tool_use.input: Input should be a valid dictionary", isinstance(use["input"], dict)
        for part in _blocks(message, "thinking"):
            signature = _sign(body, messages[:index], part["thinking"])
            yield "Invalid `signature` in `thinking` block", part.get("signature") == signature
