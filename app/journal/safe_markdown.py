"""Writes untrusted text as Markdown in which no CommonMark or GFM viewer finds HTML, an image or a script.

Nothing is passed through. A response is parsed as the window parses it and written anew, in the few forms on
which viewers agree, with all of its text escaped. So an odd input can at worst come out plainer than it was.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from urllib.parse import quote

from markdown_it.token import Token

from saywell.app.conversation.links import BARE_ADDRESS
from saywell.app.conversation.markdown import parse
from saywell.app.system.text import storable

_LONGEST_FENCE = 20  # backticks; cmark takes any 255 of them for the end of a longer fence
_ADDRESS_MARKS = "%/:?#@!$&'*+,;=~"
_ALIGNMENTS = {"text-align:left": ":--", "text-align:center": ":-:", "text-align:right": "--:"}

_MARKS = re.compile(
    r"""
    [\\`*\[\]|~${]
    | (?<![^\W_])_ | _(?![^\W_])    # within a word it is no mark
    | (?<![^\W_])\#
    | &(?=\#?\w+;)
    | :(?=//) | (?<=www)\.          # GFM would link from here to the next space, over any escape
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BLOCK_MARK = re.compile(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=>:]|~~~|[*_]+(?:\s|$)))")
_OTHER_SPACE = re.compile(r"[^\S \xa0\u202f\u3000]")  # which some viewers take for the end of a line
_PLAIN_CODE = re.compile(r"(?!.*(?:``|\\\|))")  # viewers differ on where a span with these ends
_MAY_FOLLOW_WORDS = re.compile(r"(?:-|1[.)]) ")  # the lists that need no blank line before them


def from_text(text: str) -> str:
    return _paragraph("\n".join(map(_words, storable(text).splitlines())))


def from_markdown(markdown: str) -> str:
    """In a quote, so that no heading in it can pass for one of the document's."""
    lines = storable(markdown).splitlines()
    return _quoted(_blocks(iter(parse("".join(f"{line}\n" for line in lines)))))


def _blocks(tokens: Iterator[Token], box: str = "") -> str:
    """Consumes the tokens up to the end of their container. A task's `box` joins its first paragraph."""
    parts: list[str] = []
    after_tight_words = False
    for token in takewhile(lambda token: token.nesting >= 0, tokens):
        if block := box + _block(token, tokens):
            close = after_tight_words and _MAY_FOLLOW_WORDS.match(block)
            parts += ["\n" if close else "\n\n", block]
            after_tight_words, box = token.hidden, ""
    return "".join(parts[1:])


def _block(token: Token, rest: Iterator[Token]) -> str:
    match token.type:
        case "paragraph_open" | "heading_open":
            words, _closing = _inline(next(rest)), next(rest)
            return _paragraph(words) if token.tag == "p" else f"{'#' * int(token.tag[1])} {_one_line(words)}"
        case "blockquote_open":
            return _quoted(_blocks(rest))
        case "bullet_list_open" | "ordered_list_open":
            return "\n".join(_items(rest)).rstrip("\n")
        case "fence" | "code_block":
            caption = from_text(token.meta.get("caption", ""))
            return f"{caption}\n\n{_fenced(token.content, token.info)}".lstrip()
        case "table_open":
            return "\n".join(_rows(rest))
        case _:
            return "___"  # a rule; after a bullet, hyphens would make the item one too


def _quoted(blocks: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in blocks.splitlines())


def _items(tokens: Iterator[Token]) -> Iterator[str]:
    dot, following = ".", None
    for item in takewhile(lambda token: token.nesting > 0, tokens):
        marker = "- "
        if item.info:
            if following not in (None, int(item.info)):
                dot = ")" if dot == "." else "."  # a viewer counts on by itself, so this begins a new list
                yield ""
            marker, following = f"{item.info}{dot} ", int(item.info) + 1
        box = {True: "[x] ", False: "[ ] ", None: ""}[item.meta.get("checked")]
        # An empty item could be taken for a rule, or for the line under a heading.
        first, *others = _blocks(tokens, box).splitlines() or ["&nbsp;"]
        yield marker + first
        yield from (line and " " * len(marker) + line for line in others)
        if "" in others:
            yield ""


def _fenced(code: str, language: str) -> str:
    longest = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * min(max(3, longest + 1), _LONGEST_FENCE)
    lines = (f"    {line}" if line.lstrip().startswith(fence) else line for line in code.splitlines())
    return "\n".join([fence + language, *lines, fence])


def _rows(tokens: Iterator[Token]) -> Iterator[str]:
    cells: list[str] = []
    alignments: list[str] = []
    for token in takewhile(lambda token: token.type != "table_close", tokens):
        match token.type:
            case "th_open":
                alignments.append(_ALIGNMENTS.get(str(token.attrs.get("style")), "---"))
            case "inline":
                cells.append(_one_line(_inline(token, in_table=True)))
            case "tr_close":
                yield f"| {' | '.join(cells)} |"
                cells = []
            case "thead_close":
                yield f"| {' | '.join(alignments)} |"


def _paragraph(words: str) -> str:
    lines = (_BLOCK_MARK.sub(r"\1\\", line.strip()) for line in words.split("\n"))
    return re.sub(r"(?:  \n){2,}", "\n\n", "  \n".join(lines).strip())


def _one_line(words: str) -> str:
    return words.replace("\n", " ").strip()


def _inline(inline: Token, *, in_table: bool = False) -> str:
    return _joined(_spans(iter(inline.children or ()), in_table, in_link=False))


def _spans(tokens: Iterator[Token], in_table: bool, in_link: bool) -> Iterator[str]:
    """In a link, it consumes the tokens up to the link's end."""
    for token in takewhile(lambda token: token.type != "link_close", tokens):
        match token.type:
            case "link_open":
                yield _link("".join(_spans(tokens, in_table, in_link=True)), str(token.attrs["href"]))
            case "softbreak" | "hardbreak":
                yield " " if in_link else "\n"
            case "code_inline" if _PLAIN_CODE.match(code := token.content) and not (in_link and "]" in code):
                code = code.replace("|", "\\|") if in_table else code
                yield f"`` {code} ``" if "`" in code else f"`{code}`"
            case _ if token.nesting:
                yield token.markup  # of emphasis
            case _:
                yield _escaped(token.content) if in_link else _words(token.content)


def _words(text: str) -> str:
    parts = enumerate(BARE_ADDRESS.split(text))
    return _joined(_link(_escaped(part), part) if index % 2 else _escaped(part) for index, part in parts)


def _joined(spans: Iterable[str]) -> str:
    """A link after an exclamation mark would be an image."""
    parts: list[str] = []
    for span in filter(None, spans):
        if span[0] == "[" and parts and parts[-1][-1] == "!":
            parts[-1] = parts[-1][:-1] + "\\!"
        parts.append(span)
    return "".join(parts)


def _link(label: str, address: str) -> str:
    if label == _escaped(address) and quote(address, f"{_ADDRESS_MARKS}()") == address:
        return f"<{address}>"
    return f"[{label}]({quote(address, _ADDRESS_MARKS)})"


def _escaped(text: str) -> str:
    return re.sub("<(?! [^ ])", "&lt;", _MARKS.sub(r"\\\g<0>", _OTHER_SPACE.sub(" ", text)))
