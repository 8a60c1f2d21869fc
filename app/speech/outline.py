"""The parts of a response that can be asked for by voice: its points, sections, paragraphs and code."""

import re
import textwrap
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from saywell.app.speech.speakable.markdown.lines import BOLD_LEVEL, CODE_ROLES, MarkdownLine, Role, lines
from saywell.app.speech.speakable.markdown.passages import LONGEST_PASSAGE, last_free_end
from saywell.app.words.commands.phrasings import plain

_BOLD_LINE = re.compile(r"\*\*[^*]{1,80}\*\*:?")
_PROSE = (Role.TEXT, Role.ITEM)
_SHELLS = {
    "bash", "sh", "shell", "zsh", "fish", "console", "shell-session", "powershell", "pwsh", "cmd", "bat",
}  # fmt: skip
_NUMBERED_HEADING = re.compile(r"\W*(?:[^\W\d]+ )?\d{1,2}[.):]\W")
_SPAN = re.compile(r"(?P<run>\b(?i:run|with|type):? )?(?<!`)(`{1,2})(?!`)(?P<code>.{1,500}?)(?<!`)\2(?!`)")
# A program and its arguments, as against a statement, a message or a file's name.
_COMMAND = re.compile(
    r"(?:[A-Z_]+=\S* )*(?!(?:def|class|import|from|return|raise|const|let|var|async|await|new|if|for|not)\b)"
    r"(?:[a-z][\w-]*|[.~]?/[\w./-]+)(?:$| (?![=:!+*/-]=? |[<>]=? \d|\())",
    re.MULTILINE,
)
_TYPED = re.compile(
    r"^(?:(?:[\w.-]+@[\w.-]+:\S*)?\$|PS[^>\n]*>) (?P<typed>(?:.*\\\n)*"
    r"""(?:.*<<-? ?['"]?(?P<end>\w+).*\n(?:.*\n){,200}?\t*(?P=end)$|.*))""",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str  # Markdown
    start: int  # in the response
    heading: str = ""


def points(response: str) -> list[Excerpt]:
    """Its numbered headings, or else its numbered items, or else all its items. Each has what is under it."""
    headed = [each for each in _under_headings(response) if _NUMBERED_HEADING.match(each[1].heading)]
    if len(headed) > 1:
        return [excerpt for level, excerpt in headed if level == headed[0][0]]
    found = list(lines(response))
    items = [line for line in found if line.role is Role.ITEM]
    items = [item for item in items if item.number] or items
    margin = min((_indent(response, item) for item in items), default=0)
    items = [item for item in items if _indent(response, item) < margin + 2]
    starts = {item.start for item in items}
    ends = {
        line.start
        for before, line in pairwise(found)
        if line.role not in (Role.BLANK, Role.CODE, Role.CODE_END)
        and _indent(response, line) <= margin
        and (line.role is not Role.TEXT or before.role is Role.BLANK)
    }
    end_of = dict(pairwise(sorted({*starts, *ends, len(response)})))
    # Agents leave out the indent, so all that stands between "1." and "2." belongs to the first.
    counted = {
        one.start: two.start for one, two in pairwise(items) if int(two.number or 0) > int(one.number or 0)
    }
    if any(end_of[start] < end for start, end in counted.items()):
        headings = (
            line.start for line in found if line.role is Role.HEADING and line.start > items[-1].start
        )
        end_of |= counted | {items[-1].start: next(headings, len(response))}
    return [Excerpt(response[item.start : end_of[item.start]], item.start) for item in items]


def sections(response: str) -> list[Excerpt]:
    """Under the highest level of heading that it has twice, or else its paragraphs."""
    found = _under_headings(response)
    levels = [level for level, _ in found]
    top = min((level for level in levels if levels.count(level) > 1), default=max(levels, default=0))
    return [excerpt for level, excerpt in found if level == top] or paragraphs(response)


def under_heading(response: str, name: str) -> Excerpt | None:
    """The section whose heading is these words or, failing that, the first whose heading has them all."""
    wanted = _stems(name)
    found = [excerpt for _, excerpt in _under_headings(response) if wanted <= _stems(excerpt.heading)]
    return min(found, key=lambda excerpt: _stems(excerpt.heading) != wanted, default=None)


def paragraphs(response: str) -> list[Excerpt]:
    """A list or a table is one, and a heading is none."""
    runs = groupby(lines(response), key=lambda line: line.role in (Role.BLANK, Role.HEADING, *CODE_ROLES))
    blocks = [list(run) for apart, run in runs if not apart]
    return [Excerpt(response[block[0].start : block[-1].end], block[0].start) for block in blocks]


def from_here(response: str, at: int, language: str) -> Excerpt:
    """All from the sentence, row or code block that holds this character. A row keeps its table's head."""
    block: list[MarkdownLine] = []
    for line in takewhile(lambda line: line.start <= at, lines(response)):
        wrapped = line.role is Role.TEXT and not line.labelled and block and block[0].role in _PROSE
        if not (wrapped or line.role in (Role.CODE, Role.CODE_END, Role.TABLE_RULE, Role.TABLE_ROW)):
            block = []
        block.append(line)
    start, first = block[0].start, response[block[0].start : block[0].end]
    indented_code = block[0].role is Role.CODE_START and not re.search("```|~~~", first)
    in_list = block[0].role is Role.ITEM or (first[0] in " \t" and not indented_code)
    head = "-\n" * in_list  # an empty item, or what is indented would pass for code
    if block[-1].role is Role.TABLE_ROW:
        start, head = block[-1].start, head + response[start : block[1].end]
    elif block[0].role in _PROSE:
        words = max(response.find(block[0].text, start), at - LONGEST_PASSAGE)
        if end := last_free_end(response[words : at + 1], language):
            start = words + end
    return Excerpt(head + response[start:], start)


def commands(response: str) -> list[str]:
    """Its shell blocks without their prompts, or else the commands in its sentences."""
    if found := [_typed(text) for language, text in _code_blocks(response) if _is_shell(language, text)]:
        return found
    prose = "".join(
        response[line.start : line.end] for line in lines(response) if line.role not in CODE_ROLES
    )
    spans = [(match["run"], match["code"].strip()) for match in _SPAN.finditer(prose)]
    found = [code for run, code in spans if (run or " " in code) and _COMMAND.match(code)]
    return list(dict.fromkeys(found))


def code(response: str) -> list[str]:
    """Its blocks of a program's source, or else its commands."""
    blocks = _code_blocks(response)
    return [text for language, text in blocks if not _is_shell(language, text)] or commands(response)


def _code_blocks(response: str) -> list[tuple[str, str]]:
    """Each with its language, and without the margin of a list or a quote."""
    blocks: list[tuple[str, str, list[str]]] = []
    for line in lines(response):
        written = response[line.start : line.end].replace("\r\n", "\n")
        if line.role is Role.CODE_START:
            margin, *fence = re.split("```|~~~", written, maxsplit=1)
            blocks.append((line.text.lower(), r"[ \t]*>" * margin.count(">") * len(fence), []))
            blocks[-1][2].extend(() if fence else [written])
        elif line.role is Role.CODE:
            blocks[-1][2].append(re.sub(f"^{blocks[-1][1]}", "", written))
    found = [(language, textwrap.dedent("".join(block)).strip()) for language, _, block in blocks]
    return [(language, text) for language, text in found if text]


def _is_shell(language: str, block: str) -> bool:
    if language:
        return language in _SHELLS
    return bool(_TYPED.match(block) or _COMMAND.match(re.sub(r"\A(#.*\n)+", "", block)))


def _typed(block: str) -> str:
    """Where some lines have a prompt, the others are output, unless they continue one."""
    return "\n".join(match["typed"] for match in _TYPED.finditer(block)) or block


def _under_headings(response: str) -> list[tuple[int, Excerpt]]:
    """Each heading's level, and its section."""
    headings = [
        (line.level or BOLD_LEVEL, line)
        for line in lines(response)
        if line.role is Role.HEADING or (line.role is Role.TEXT and _BOLD_LINE.fullmatch(line.text))
    ]
    found, next_start = [], dict.fromkeys(range(1, BOLD_LEVEL + 1), len(response))
    for level, line in reversed(headings):
        end = min(next_start[higher] for higher in range(1, level + 1))
        found.append((level, Excerpt(response[line.start : end], line.start, line.text)))
        next_start[level] = line.start
    return found[::-1]


def _indent(response: str, line: MarkdownLine) -> int:
    written = response[line.start : line.end]
    return len(written) - len(written.lstrip())


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in plain(text).split()}
