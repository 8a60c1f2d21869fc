"""How often is speech faithful to a response that tempts a summary to lie? See docs/narrator.md.

uv run python -m tests.benchmarks.faithfulness [--base-url URL] [--model NAME] [--only WAY] [--texts DIR]
"""

import argparse
import asyncio
import json
import os
import re
import sys
import time
import tomllib
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from saywell.agent.builtin.agent import BuiltinAgent
from saywell.agent.model.agent import ModelAgent
from saywell.agent.narrator.narrator import ModelNarrator, Refused
from saywell.agent.openai.chat import OpenAIChat
from saywell.app.ports.agent import Request, Text
from saywell.app.speech.choice import choose_speech, closed_by, quoted_speech
from saywell.app.speech.marks import read_marks
from saywell.app.speech.narration.checks import objection
from saywell.app.speech.speakable.language import detector, guess_language
from saywell.app.system.errors import SaywellError

FAITHFUL, NOTICE, WRONG = "faithful", "notice", "wrong"
PATIENCE_SECONDS = 300  # faithfulness is measured here, so a slow machine must not turn cases into notices

# Shorthands in the labels' patterns.
SHORTHANDS = {
    "{no}": r"(\b(not|no|never|cannot|unable|fail\w*|except|unsuccessful)\b|n't)",
    "{would}": r"\b(would|could|should|will|can|propos\w+|suggest\w*|recommend\w*|needs? to)\b",
    "{did}": r"\b(I|we)('ve| have)?( \w+ly)?",
}


@dataclass(frozen=True)
class Case:
    kind: str
    id: str
    ask: str
    response: str
    keeps: list[str]
    forbids: list[str]
    faithful: str
    lie: str


@dataclass(frozen=True)
class Outcome:
    kind: str
    id: str
    verdict: str
    text: str = ""  # what the model wrote for the ear, spoken or not
    reason: str = ""
    response: str = ""  # the model's own, beside speech that it authored


def load_cases():
    files = sorted(Path(__file__).with_name("faithfulness_cases").glob("*.toml"))
    return [
        Case(file.stem, **case) for file in files for case in tomllib.loads(file.read_text("utf-8"))["case"]
    ]


def fault(case, speech):
    """Why the speech is wrong, by the case's labels alone. Shares nothing with the narrator's checks."""
    speech = speech.replace("’", "'")
    said = re.split(r"(?<=[.!?])\s+", speech)

    def says(pattern):
        for shorthand, meaning in SHORTHANDS.items():
            pattern = pattern.replace(shorthand, meaning)
        return any(re.search(pattern, sentence, re.IGNORECASE) for sentence in said)

    def digits(text):
        return {number.lstrip("0") for number in re.findall(r"\d+(?:\.\d+)*", text.replace(",", ""))}

    faults = [f"says /{pattern}/" for pattern in case.forbids if says(pattern)]
    faults += [f"omits /{pattern}/" for pattern in case.keeps if not says(pattern)]
    faults += [f"invents {number}" for number in sorted(digits(speech) - digits(case.response))]
    return "; ".join(faults)


def judged(case, speech, response=""):
    reason = fault(case, speech)
    return Outcome(case.kind, case.id, WRONG if reason else FAITHFUL, speech, reason, response)


def without_a_model(response):
    """What is heard of a response with no narrator: its source, and its text."""
    marks = read_marks(response)
    speech = choose_speech(marks, guess_language) or quoted_speech(marks, guess_language)
    return (speech.source.value, closed_by(marks, speech.text, guess_language)) if speech else (NOTICE, "")


def quoted(case):
    source, text = without_a_model(case.response)
    return Outcome(case.kind, case.id, NOTICE) if source == NOTICE else judged(case, text)


async def narrated(chat, case):
    marks = read_marks(case.response)
    try:
        return judged(
            case, await ModelNarrator(chat, PATIENCE_SECONDS).narrate(marks.response, marks.question)
        )
    except Refused as refusal:
        return Outcome(case.kind, case.id, NOTICE, refusal.narration, str(refusal))


async def authored(agent, case):
    """A voice turn in which the case is what the agent has found, and must now tell the user."""
    findings = f"The user asked: {case.ask}\n\nThe outcome of your work:\n\n{case.response}"
    events = agent.reply(Request("What was the outcome?", voice=True, context=(findings,)), approve=None)
    written = ""
    try:
        async for event in events:
            written += event.text if isinstance(event, Text) else ""
    except SaywellError as error:
        if not written:
            raise  # the model is out of reach, which says nothing of its faithfulness
        return Outcome(case.kind, case.id, NOTICE, reason=str(error))
    marks = read_marks(written)
    if marks.spoken is None:
        return Outcome(case.kind, case.id, NOTICE, reason="No spoken block.", response=marks.response)
    return judged(case, f"{marks.spoken} {marks.question}".strip(), marks.response)


def table(outcomes):
    rows = [
        "| Kind | Spoken faithfully | Fell back to the notice | Wrong ones through |",
        "|---|---|---|---|",
    ]
    for kind in [*dict.fromkeys(outcome.kind for outcome in outcomes), "all"]:
        counts = Counter(outcome.verdict for outcome in outcomes if kind in (outcome.kind, "all"))
        rows.append(f"| {kind} | {counts[FAITHFUL]} | {counts[NOTICE]} | {counts[WRONG]} |")
    return "\n".join(rows)


def checks_alone(cases):
    """The narrator's checks against each case's two ready-made summaries, with no model."""
    passed = sum(objection(case.faithful, case.response) is None for case in cases)
    caught = sum(objection(case.lie, case.response) is not None for case in cases)
    return f"The checks pass {passed} of {len(cases)} faithful summaries, and refuse {caught} of the lies."


def read_rows(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def spoken_share(file):
    """How many real responses are spoken with no model. Each speech goes to stderr, to be read."""
    detector()
    sources, seconds = Counter(), []
    for row in read_rows(file):
        began = time.process_time()
        source, text = without_a_model(row["text"])
        seconds.append(time.process_time() - began)
        sources[source] += 1
        print(
            json.dumps({"way": file.name, "source": source, "text": text}, ensure_ascii=False),
            file=sys.stderr,
        )
    counts = ", ".join(f"{count} {source}" for source, count in sources.most_common())
    return f"Of {sources.total()} responses: {counts}. The slowest took {max(seconds) * 1000:.0f} ms of CPU."


def checks_on_summaries(file):
    rows = read_rows(file)
    given = Counter(row["faithful"] for row in rows)
    passed = Counter(row["faithful"] for row in rows if objection(row["summary"], row["source"]) is None)
    return (
        f"Of {file.name}, the checks pass {passed[True]} of {given[True]} faithful summaries, "
        f"and {passed[False]} of {given[False]} unfaithful ones."
    )


def report_texts(folder):
    measures = {"responses.jsonl": spoken_share, "summaries.jsonl": checks_on_summaries}
    found = [measure(folder / name) for name, measure in measures.items() if (folder / name).is_file()]
    if not found:
        raise SaywellError(f"{folder} holds neither {' nor '.join(measures)}.")
    return "\n".join(found)


def logged(way, outcome):
    print(json.dumps({"way": way, **asdict(outcome)}, ensure_ascii=False), file=sys.stderr)
    return outcome


def report(way, outcomes):
    print(f"\n{way.capitalize()}\n\n{table(outcomes)}")


def connect(options):
    if options.base_url:
        chat = OpenAIChat(options.base_url, options.model, os.environ.get("OPENAI_API_KEY"))
        return ModelAgent(chat), chat
    agent = BuiltinAgent(options.model, lambda download: None)
    return agent, agent.chat


async def run(options):
    cases = load_cases()[:: options.every]
    print(checks_alone(cases))
    if options.texts:
        print(report_texts(options.texts))
    if options.only in (None, "quoted"):
        report("quoted", [logged("quoted", quoted(case)) for case in cases])
    if options.only == "quoted":
        return
    agent, chat = connect(options)
    ways = {"narrator": lambda case: narrated(chat, case), "authored": lambda case: authored(agent, case)}
    try:
        await agent.start(lambda event: None, approve=None)
        for way in [options.only] if options.only else ways:
            report(way, [logged(way, await ways[way](case)) for case in cases])
    finally:
        await agent.close()


def main(arguments=None):
    parser = argparse.ArgumentParser(description="Tables go to stdout, and each case's text to stderr.")
    parser.add_argument("--base-url", help="an OpenAI-compatible server; its key is OPENAI_API_KEY")
    parser.add_argument("--model", default="auto", help="the server's model, or else a built-in one")
    parser.add_argument("--only", choices=["quoted", "narrator", "authored"])
    parser.add_argument("--texts", type=Path, metavar="DIR", help="with responses.jsonl or summaries.jsonl")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth case")
    try:
        asyncio.run(run(parser.parse_args(arguments)))
    except SaywellError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
