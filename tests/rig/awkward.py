"""Markdown on which renderers drop words or run something, and what a viewer makes of an export."""

import itertools
import random
import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

# Each @ becomes a word of its own, which a reader must get to see.
SPANS = [
    "@", "@", "@ @.", "*@*", "**@**", "_@_", "~~@~~", "~~~~@~~~~", "`@`", "`` @`@ ``", "`@|@`", r"`@\|@`",
    r"@\|@", r"\\| @", "@ | @", "[@](https://a.example/x)", '[@](https://a.example "@ @")', "[@](@)",
    "[@](<@ @>)", "[@](javascript:@)", "[@](JaVaScRiPt&colon;@)", "[@](file:///@)", "[](@)",
    "<javascript:@>", "<@::@>", "![@](https://a.example/x.png)", "![@ *@*](@ '@')",
    r"\![@](https://a.example/x.png)", "![r]", "![@][r]", "[r]",
    "[![@](https://a.example/x.png)](https://a.example)", "[`@]: @`](https://a.example)", "[^@]",
    "<!-- @ -->", "<script>@</script>", "<img src=@>", "`<img src=@>`", "`@\u2028\u2028<img src=@>`",
    r"`\|<img src=@>`", "https://a.example/`<img src=@>`", "www.a.example/`<img src=@>`",
    "ftp://a.example/`<img src=@>`", "<?@?>", r"https://a.example/\<img src=@>", "!https://a.example/é",
    "&lt;img src=@&gt;", "&#10;&#10;# @", "&#32;", "$`<img src=@>`$", "<![CDATA[@]]>", "@\ud800", "@\x00",
    "\ufdd0@\ufdd1", "😀", "`", "``", "*", "[", "]", "!", "\\",
]  # fmt: skip
LINES = [
    "%", "%", "% %", "% % %", "", "", "# %", "%\n===", "---", "- - -", "```", "```python", "~~~", "```@ @",
    "~~~ @ `@`", "```sh @", "[r]: https://a.example/@.png", '[@]: @ "@"', "[^@]: @", "<div>", "<!--", "-->",
    "<pre>", "$$", "| % | % |\n|--|--:|\n| % | % | % |", "% | %\n-|-\n% | % | %\n%", "| % | % | % |",
    "---\n@: @\n---", "`" * 300,
]  # fmt: skip
PREFIXES = ["", "", "", "", "> ", "- ", "1. ", "7) ", "- [x] ", "  ", "    ", "\t", "-\t", ">\t", "> - " * 40]
LINE_ENDS = [*["\n"] * 12, "\n\n", "\n\n", "\r\n", "\r", "  \n", "\\\n", "\u2028", "\x85", "\x0c"]
_WORD = re.compile(r"w\d+w")

VIEWERS = [MarkdownIt("commonmark"), MarkdownIt("commonmark").enable(["table", "strikethrough"])]
for _viewer in VIEWERS:
    _viewer.validateLink = lambda address: True  # as in a viewer that trusts the file
_HARMLESS = re.compile(r"p|br|hr|h[1-6]|blockquote|[uo]l|li|pre|code|em|strong|s|table|t(head|body|[rhd])")


def response(seed, lines=12):
    chance, numbers = random.Random(seed), itertools.count()

    def line():
        prefix = "".join(chance.choices(PREFIXES, k=chance.choice([1, 1, 2])))
        further = "\n" + re.sub(r"[^>\t]", " ", prefix)
        return prefix + chance.choice(LINES).replace("\n", further) + chance.choice(LINE_ENDS)

    def spans(_):
        return chance.choice(["", " "]).join(chance.choices(SPANS, k=chance.randint(1, 2)))

    text = re.sub("%", spans, "".join(line() for _ in range(lines)))
    return re.sub("@", lambda _: f"w{next(numbers)}w", text)


def missing(written, shown):
    return sorted(set(_WORD.findall(written)) - set(_WORD.findall(shown)))


class Viewed(HTMLParser):
    """`text` is what a reader of this HTML sees, and `live` all that would load or run something."""

    def __init__(self, html):
        super().__init__()
        self.text, self.live = "", []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        to_the_web = tag == "a" and re.match(
            "https?://|mailto:", dict(attrs).get("href") or "", re.IGNORECASE
        )
        if not (to_the_web or _HARMLESS.fullmatch(tag)):
            self.live.append(self.get_starttag_text())

    def handle_data(self, data):
        self.text += data


def viewed(markdown):
    """By a CommonMark viewer and by a GFM one."""
    for viewer in VIEWERS:
        env = {}
        tokens = viewer.parse(markdown, env)
        view = Viewed(viewer.renderer.render(tokens, viewer.options, env))
        inner = (each for token in tokens for each in (token, *(token.children or ())))
        view.live += [token.content for token in inner if token.type.startswith("html")]
        view.live += env.get("references", ())
        yield view
