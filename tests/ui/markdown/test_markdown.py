import random

import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QWidget

from saywell.app.conversation.turns import Origin, Outcome, Turn
from saywell.ui.markdown import pieces
from saywell.ui.markdown.file_links import FileLinks
from saywell.ui.markdown.pieces import PIECE_CHARACTERS, MarkdownPiece, MarkdownSplitter, code_block
from saywell.ui.markdown.weight import PART_WEIGHT
from saywell.ui.markdown.writer import DocumentWriter

BLOCKS = [
    "Some *words* and `code`.\n\n",
    "A line\n",
    "# Title\n",
    "Title\n---\n",
    "- a\n- b\n  - c\n\n",
    "1. one\n\n1. two\n\n",
    "1. step\n   ```sh\n   ls\n   ```\n",
    "-\n",
    "- [x] done\n- [ ] open\n",
    "> quoted\n> > twice\n\n",
    "```python\nx = 1\n\ny = 2\n```\n",
    "```\n```\n",
    "    indented\n\n",
    "| a | b |\n|--|--:|\n| 1 | 2 |\n\n",
    "***\n",
    "Windows\r\n\r\n",
]
GIANTS = {
    "blocks": lambda n: "A short **paragraph**.\n\n" * (n // 24),
    "paragraph": lambda n: "word " * (n // 5),
    "word": lambda n: "x" * n,
    "code": lambda n: "```python\n" + "value = compute(1)\n" * (n // 19),
    "table": lambda n: "| a | b |\n|--|--|\n" + "| one | two |\n" * (n // 14),
    "list": lambda n: "- an item of a list\n" * (n // 20),
    "quote": lambda n: "> a line of a quote\n" * (n // 20),
    "blank": lambda n: "\n" * (n // 10),
}


def answer(text, outcome=Outcome.ENDED_WELL):
    return Turn(1, Origin.TYPED, "Hi", 0, outcome, response=text)


def split(text):
    splitter = MarkdownSplitter()
    while splitter.advance(text):
        pass
    return [*splitter.settled, splitter.tail]


def looks(document, writer):
    blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
    shapes = [(b.text(), b.blockFormat().topMargin(), b.blockFormat().leftMargin()) for b in blocks]
    return shapes, [(each.kind, each.first, each.last, each.left) for each in writer.decorations]


def style_of(user, word):
    return user.find("response").document().find(word).charFormat()


@pytest.mark.parametrize("seed", range(40))
def test_however_it_is_streamed_a_response_ends_up_as_if_drawn_whole(theme, seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(BLOCKS, k=10))
    whole, streamed = QTextDocument(), QTextDocument()
    at_once, in_steps, splitter, arrived = (
        DocumentWriter(whole, FileLinks()),
        DocumentWriter(streamed, FileLinks()),
        MarkdownSplitter(),
        0,
    )
    at_once.write([MarkdownPiece(text)], 0, None)
    while arrived < len(text):
        arrived, known = arrived + chance.randint(1, 6), len(splitter.settled)
        splitter.advance(text[:arrived])
        in_steps.write(splitter.settled[known:], known, splitter.tail)
    assert looks(streamed, in_steps) == looks(whole, at_once)


@pytest.mark.parametrize("shape", GIANTS)
def test_the_work_for_each_update_is_bounded_whatever_the_shape(shape, monkeypatch):
    text, splitter, parsed = GIANTS[shape](100_000), MarkdownSplitter(), []
    parse = pieces.parse_blocks
    monkeypatch.setattr(pieces, "parse_blocks", lambda source: parsed.append(len(source)) or parse(source))
    for arrived in range(0, len(text) + 2000, 2000):
        while splitter.advance(text[:arrived]):
            pass
    assert max(parsed) < 1.25 * PIECE_CHARACTERS
    assert sum(parsed) < 6 * len(text)
    tokens = [token for piece in (*splitter.settled, splitter.tail) for token in piece.tokens()]
    shown = "".join(token.content for token in tokens)
    assert [shown.count(word) for word in ("word", "x", "one", "of a", "compute", "short")] == [
        text.count(word) for word in ("word", "x", "one", "of a", "compute", "short")
    ]


@pytest.mark.parametrize(
    "code", ["\n".join(f"  line {n}" for n in range(3000)), "x" * 20_000], ids=["lines", "line"]
)
def test_a_code_block_longer_than_a_piece_is_copied_whole_from_any_part(code):
    parts = split(f"Before\n\n```\n{code}\n```\nAfter")
    holding = [index for index, part in enumerate(parts) if any(t.type == "fence" for t in part.tokens())]
    assert len(holding) > 2
    assert {code_block(parts, index, 0) for index in holding} == {code}
    assert parts[-1].tokens()[-2].content == "After"


@pytest.mark.parametrize(("opening", "indent"), [("1. Run\n", "   "), ("- a\n  - b\n", "    "), ("", "> ")])
def test_long_code_inside_a_list_or_quote_stays_code(opening, indent):
    lines = [f"step({n})" for n in range(700)]
    parts = split(opening + "".join(f"{indent}{line}\n" for line in ("```py", *lines, "```")))
    assert code_block(parts, 0, 0) == "\n".join(lines)


def test_markdown_is_drawn_and_code_is_highlighted_and_copied(user, qtbot):
    prose = "**bold**\n\n3. item\n\n| head |\n|--|\n| cell |\n\n"
    user.is_shown(answer(prose + "```python\nreturn value\n```\n```\n\tsecond\n```"))
    assert user.reads("response").split() == [
        "bold",
        "3.",
        "item",
        "head",
        "cell",
        "return",
        "value",
        "second",
    ]
    assert style_of(user, "bold").fontWeight() > style_of(user, "item").fontWeight()
    assert user.find("response").document().find("cell").currentTable()
    assert style_of(user, "return").foreground() != style_of(user, "value").foreground()
    qtbot.waitUntil(lambda: len(user.all("copyCode")) == 2)
    copied = []
    for button in sorted(user.all("copyCode"), key=QWidget.y):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        copied.append(QApplication.clipboard().text())
    assert copied == ["return value", "\tsecond"]


def test_a_wide_table_scrolls_sideways_and_breaks_no_number(user):
    user.window.resize(420, 700)
    user.is_shown(answer("| Cost " * 9 + "|\n" + "|--" * 9 + "|\n" + "| 1,234,567 " * 9 + "|"))
    page = user.find("response")
    assert page.horizontalScrollBar().maximum() > 0
    assert page.document().find("1,234,567").block().layout().lineCount() == 1


def test_a_selection_survives_the_stream(user):
    user.is_shown(answer("Keep this.\n\nMore\nand", Outcome.RUNNING))
    page = user.find("response")
    page.setTextCursor(page.document().find("Keep"))
    user.is_shown(answer("Keep this.\n\nMore\nand more", Outcome.RUNNING))
    assert page.textCursor().selectedText() == "Keep"


def test_a_response_that_is_replaced_at_its_end_is_drawn_afresh(user):
    user.is_shown(answer("```\ndraft\n```\n\nOne\n\nTwo\n", Outcome.RUNNING))
    user.is_shown(answer("Final"))
    assert (user.reads("response"), user.find("response").writer.decorations) == ("Final", ())


def test_html_stays_text_and_no_image_is_loaded(user, tmp_path):
    picture = tmp_path / "secret.png"
    QImage(300, 300, QImage.Format.Format_RGB32).save(str(picture))
    html = f'<img src="{picture}"> <script>alert(1)</script>'
    user.is_shown(answer(f"![plan]({picture}) {html}"))
    assert user.reads("response") == f"[image: plan]({picture}) {html}"
    document = user.find("response").document()
    assert not any(style.isImageFormat() for style in document.allFormats())
    assert (
        document.resource(QTextDocument.ResourceType.ImageResource, QUrl.fromLocalFile(picture)).width() == 1
    )


class Browser(QObject):
    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, address):
        self.opened.append(address.toString())


@pytest.fixture
def browser(qapp):
    schemes, stand_in = ("http", "https", "mailto", "file", "ssh"), Browser()
    for scheme in schemes:
        QDesktopServices.setUrlHandler(scheme, stand_in, "open")
    yield stand_in
    for scheme in schemes:
        QDesktopServices.unsetUrlHandler(scheme)


@pytest.mark.parametrize(
    ("written", "opened"),
    [
        ("[link](https://example.com/a)", ["https://example.com/a"]),
        ("[link](mailto:a@example.com)", ["mailto:a@example.com"]),
        ("(http://example.com/link_(x)).", ["http://example.com/link_(x)"]),
        ("[link](file:///nowhere)", []),
        ("[link](ssh://example.com)", []),
        ("[link](/nowhere)", []),
    ],
)
def test_only_web_and_mail_links_open_and_only_on_a_click(user, qtbot, browser, written, opened):
    user.is_shown(answer(written))
    assert browser.opened == []
    page = user.find("response")
    cursor = page.document().find("li")
    cursor.clearSelection()
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect(cursor).center())
    assert browser.opened == opened


def test_a_very_long_response_comes_in_parts_that_hold_all_of_it(user):
    words = [f"w{number}" for number in range(PART_WEIGHT // 3)]
    user.is_shown(answer(" ".join(words)))
    assert user.reads("part") == "Part 1 of 3"
    read = user.reads("response").split()
    while user.find("laterPart").isEnabled():
        user.clicks("laterPart")
        read += user.reads("response").split()
    assert read == words
    user.clicks("earlierPart")
    assert user.reads("part") == "Part 2 of 3"


def test_a_stream_goes_on_to_its_next_part_only_while_the_user_is_at_its_end(user):
    def stream(parts):
        user.is_shown(answer("word " * int(parts * PART_WEIGHT / 5), Outcome.RUNNING))

    stream(1.6)
    assert user.reads("part") == "Part 2 of 2"
    user.presses(Qt.Key.Key_PageUp)
    stream(2.6)
    assert user.reads("part") == "Part 2 of 3"


def test_only_code_on_screen_has_buttons(user, qtbot):
    user.is_shown(answer("```\nx\n```\n" * 400))
    qtbot.waitUntil(lambda: bool(user.all("copyCode")))
    assert len(user.all("copyCode")) < 20


def test_task_lists_have_boxes_and_other_brackets_stay(user):
    user.is_shown(answer("- [x] done\n- [ ] open\n- `[x]` code\n\n1. [x] first\n\n[x] prose"))
    lines = [" ".join(line.split()) for line in user.reads("response").splitlines()]
    assert lines == ["☑ done", "☐ open", "• [x] code", "1. ☑ first", "[x] prose"]
