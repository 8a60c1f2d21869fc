"""Replies made of parts whose right reading is known: prose, quotes, lists, code, mentioned and real tags.

    for seed in range(200):
        reply = make_reply(Random(seed))
        shown = read_marks(reply.text).response
        assert reply.missing_from(shown) == []

Each word occurs once, so a lost one can be named. With Hypothesis, use `st.randoms().map(make_reply)`.
"""

import itertools
import re
from dataclasses import dataclass, field

REASONING = [
    ("<think>", "</think>"),
    ("<thinking>\n", "\n</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>\n", "\n</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
QUOTATION_MARKS = ['""', "“”", "''", "‘’", "«»", "„“", "「」"]
LIST_MARKS = ["- ", "* ", "1. ", "12) "]


@dataclass
class Reply:
    text: str = ""  # as the agent wrote it
    shown: list[str] = field(default_factory=list)  # the words of the response, in order
    mentioned: list[str] = field(default_factory=list)  # the tags that are text, in order
    spoken: str | None = None
    questions: list[str] = field(default_factory=list)
    reasoning: str = ""

    def missing_from(self, shown):
        found = set(words_in(shown))
        return [word for word in self.shown if word not in found]


def words_in(text):
    return re.findall(r"w\d+x", text.lower())


def make_reply(random):
    return _Writer(random).write()


def chunks(text, random):
    """The text cut anywhere, into pieces from one character long to the whole."""
    longest, start = random.choice([1, 3, 12, 80, len(text)]), 0
    while start < len(text):
        end = start + random.randint(1, longest)
        yield text[start:end]
        start = end


class _Writer:
    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.numbers = itertools.count()
        self.reply = Reply()

    def write(self):
        opening = self.pick([str, str, self.reasoning])()
        kinds = [self.paragraph, self.paragraph, self.quote, self.items, self.fence, self.indented_code]
        kinds += [self.table, self.heading, self.asking]
        blocks = [self.paragraph(), *(self.pick(kinds)() for _ in range(self.random.randint(0, 4)))]
        ending = self.pick([str, self.speech])() + self.pick(["", "", "\n", "<|im_end|>", "<|eot_id|>\n"])
        self.reply.text = (opening + "\n\n".join(blocks) + ending).replace(
            "\n", self.pick(["\n", "\n", "\r\n"])
        )
        return self.reply

    # The agent's own tags

    def reasoning(self):
        opening, closing = self.pick(REASONING)
        self.reply.reasoning = f"{self.words(shown=False).capitalize()}."
        in_the_prompt = self.random.random() < 0.3
        return ("" if in_the_prompt else opening) + self.reply.reasoning + closing + self.pick(["", "\n\n"])

    def speech(self):
        self.reply.spoken = f"{self.words(shown=False).capitalize()}."
        tag = self.pick(["<spoken>", "<spoken>", "<SPOKEN>", '<spoken lang="en">', "<spoken>\n"])
        return self.pick(["\n", "\n\n"]) + f"{tag}{self.reply.spoken}</spoken>"

    def asking(self):
        before = self.pick([str, lambda: f"{self.sentence()} ", lambda: self.pick(LIST_MARKS)])()
        self.reply.questions.append(f"{self.words().capitalize()}?")
        return f"{before}<question>{self.reply.questions[-1]}</question>"

    # Blocks

    def paragraph(self):
        return self.pick([" ", "\n"]).join(self.sentence() for _ in range(self.random.randint(1, 3)))

    def quote(self):
        mark = self.pick(["> ", ">", "> > ", "  > ", "- > ", "> - "])
        return "\n".join(mark + self.pick([self.sentence, self.tagged])() for _ in range(2))

    def items(self):
        mark = self.pick(LIST_MARKS)
        indent = " " * len(mark)
        kinds = [
            self.sentence,
            lambda: self.tagged("spoken"),
            lambda: f"{self.sentence()} {self.tagged('spoken')}",
            lambda: f"{self.sentence()}\n\n{indent}{self.tagged('spoken')}",
            lambda: f"{self.sentence()}\n{indent}- {self.tagged('spoken')}",
            lambda: f"{self.sentence()}\n{indent}```\n{indent}{self.tagged()}\n{indent}```",
        ]
        return "\n".join(mark + self.pick(kinds)() for _ in range(self.random.randint(1, 3)))

    def fence(self):
        fence, inner = self.pick([("```", "~~~"), ("~~~", "```"), ("````", "```")])
        lines = [self.pick([self.tagged, self.lone_tag, self.words, lambda: inner])() for _ in range(3)]
        return "\n".join([fence + self.pick(["", "html"]), *lines, fence])

    def indented_code(self):
        return f"{self.sentence()}\n\n" + self.pick(["    ", "\t"]) + self.tagged()

    def table(self):
        head = f"| {self.words()} | {self.words()} |\n|---|---|"
        return f"{head}\n| {self.words()} | `{self.tagged('spoken')}` {self.words()} |"

    def heading(self):
        return f"## {self.words().capitalize()}\n{self.sentence()}"

    # Within a line

    def sentence(self):
        kinds = [self.words, self.words, self.emphasis, self.code_span, self.quotation, self.lone_tag]
        kinds += [self.tagged, self.stray_mark]
        return f"{self.words().capitalize()} {self.pick(kinds)()} {self.words()}{self.pick('..!?')}"

    def emphasis(self):
        return self.pick(["*{}*", "**{}**", "({})", "[{}](https://example.com)"]).format(self.words())

    def code_span(self):
        return self.pick(["`{}`", "`` ` {} ``"]).format(self.pick([self.tagged, self.lone_tag])())

    def quotation(self):
        opening, closing = self.pick(QUOTATION_MARKS)
        return opening + self.pick([self.tagged, self.lone_tag, self.between_sentences])() + closing

    def between_sentences(self):
        return f"{self.words()}. {self.tagged()} {self.words().capitalize()}."

    def stray_mark(self):
        return self.pick(['5"', "it's", "the users'", "'90s", "a < b", "[1]", "<b>"])

    def tagged(self, name=None):
        """Words in tags that are not the agent's own."""
        pairs = [
            (f"<{name}>", f"</{name}>") for name in ([name] if name else ["spoken", "question", "think"])
        ]
        opening, closing = self.pick(pairs)
        self.reply.mentioned += [opening, closing]
        return f"{opening}{self.words().capitalize()}{self.pick('.?')}{closing}"

    def lone_tag(self):
        tags = ["<spoken>", "</spoken>", "<question>", "</question>", "<think>", "</think>", "<reasoning>"]
        self.reply.mentioned.append(self.pick([*tags, "[THINK]", "[/THINK]", "<channel|>", "<|im_end|>"]))
        return self.reply.mentioned[-1]

    def words(self, shown=True):
        words = [f"w{next(self.numbers)}x" for _ in range(self.random.randint(1, 3))]
        self.reply.shown += words * shown
        return " ".join(words)
