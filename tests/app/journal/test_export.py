import pytest
from markdown_it import MarkdownIt

from saywell.agent.diffs import diff
from saywell.app.conversation.tools import Plan, ToolAction
from saywell.app.conversation.turns import JobStatus, Origin, Source
from saywell.app.journal import entries as e
from saywell.app.journal.conversation import Conversation
from saywell.app.journal.export import as_markdown
from tests.rig import awkward

ORDINARY = """\
## What changed in `parse_args`

The **two** flags in snake_case now work, and R&D's C# port is *not* affected (3 < 4).

1. Read [the docs](https://example.com/a?b=1&c=2).
2. Run this:

   ```sh
   grep '<b>' *.html | wc -l
   ```

3. Check that:

   - [x] `Vec<T>` builds
   - [ ] ~~nothing~~ fails

| Suite | Seconds |
| --- | --: |
| `a\\|b` | 1.5 |

> See <https://example.com/a_log>."""


def turn(number, words, response):
    return [e.Heard(number, words, Origin.TYPED), e.Replied(number, response)]


def exported(*entries, title="Title"):
    records = (e.Record(offset, 1000.0, entry) for offset, entry in enumerate(entries))
    return as_markdown(title, Conversation(records))


def test_an_ordinary_response_is_exported_as_it_was_written():
    markdown = exported(*turn(1, "Well?", ORDINARY))
    assert markdown.splitlines()[6:] == [f"> {line}".rstrip() for line in ORDINARY.splitlines()]


def test_the_work_is_told_row_by_row_where_it_happened():
    def call(id, action, arguments="{}", change="", ok=True, denied=False):
        called = e.ToolCalled(1, id, "tool", arguments, change, ToolAction(action))
        return called, e.ToolReturned(1, id, ok, "", denied)

    markdown = exported(
        e.Heard(1, "Fix it", Origin.VOICE, project="/shop"),
        e.Planned(1, Plan((("Fix\n<b>it", "completed"), ("Test", "pending")))),
        e.Wrote(1, 0, "Found it."),
        *call("a", "edit", change=diff("/shop/cart.py", "a\n", "b\nc\n")),
        *call("b", "execute", '{"command": "rm *"}', ok=False, denied=True),
        e.Replied(1, "Found it.\n\nFixed."),
        e.Spoke(1, "Fixed.", "Fixed.", Source.VERBATIM, "foreground"),
    )
    assert markdown.rstrip().split("\n\n")[3:] == [
        "**Plan:**",
        "- [x] Fix &lt;b>it\n- [ ] Test",
        "> Found it.",
        "- Edited cart.py +2 −1\n- Run rm \\* · Denied",
        "> Fixed.",
        "**Changed files:**",
        "- cart.py +2 −1",
    ]


def test_the_users_words_stay_text():
    words = "# not *a* heading\n1. <b>no list</b>\n---\n\n&amp; more"
    html = MarkdownIt().render(exported(*turn(1, words, "Yes."), title="A *title*\n---"))
    assert "<h1>A *title* ---</h1>" in html
    assert "# not *a* heading<br />\n1. &lt;b&gt;no list&lt;/b&gt;<br />\n---</p>\n<p>&amp;amp; more" in html


@pytest.mark.parametrize(
    "response",
    [
        "```\nopen",
        "Example:\n\n\t<script>x</script>",
        "Example:\n\n\t<img src=https://a.example/b>",
        "`a\u2028\u2028<img src=https://a.example/b>`",
        "![](https://a.example/b)",
        "Look\\![here](https://a.example/b)",
        "[r]: https://a.example/b",
        "[a](javascript:alert(1)) [b](file:///etc/hosts) <ssh://a.example>",
        "| a | b |\n|-|-|\n| `x | <img src=y> ` |",
        "\ud800",
    ],
)
def test_no_response_can_swallow_the_next_turn_or_make_a_viewer_load_something(response):
    markdown = exported(*turn(1, "One", response), *turn(2, "Two", "![r] and [r]"))
    for view in awkward.viewed(markdown.encode().decode()):
        assert view.live == []
        assert "\nTwo\n" in view.text
        assert "![r] and [r]" in view.text


def test_the_numbers_of_a_list_survive_a_viewer_that_counts_by_itself():
    html = MarkdownIt().render(exported(*turn(1, "When?", "1969. Moon\n1989. Wall\n1990. Hubble")))
    assert ('start="1969"' in html, 'start="1989"' in html, html.count("<ol")) == (True, True, 2)


@pytest.mark.parametrize("batch", range(8))
def test_whatever_is_said_an_export_shows_every_word_and_nothing_live(batch):
    for seed in range(batch * 25, batch * 25 + 25):
        text = awkward.response(seed)
        places = {
            "response": turn(1, "Well?", text),
            "words": turn(1, text, "Yes."),
            "others": [
                *turn(1, "Well?", "[r]: https://a.example/r.png"),
                e.ToolCalled(1, "call", text, "{}"),
                e.Spoke(1, text, "", Source.AUTHORED, "foreground"),
                e.Failed(1, text),
                e.JobReported(2, JobStatus.QUEUED, text),
                e.Noted(3, 2, text),
            ],
        }
        for place, entries in places.items():
            for view in awkward.viewed(exported(*entries, title=text if place == "others" else "Title")):
                assert (view.live, awkward.missing(text, view.text)) == ([], []), (seed, place)
