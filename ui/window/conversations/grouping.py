"""Which rows the list has: each project or agent, and under it its conversations."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from saywell.app.conversation.projects import Heading, HeadingKind, ProjectList
from saywell.app.conversation.updates import ConversationList, Summary

LATEST = 5  # conversations under a heading, so that a long list pushes no other project out of sight

_OTHER = Heading("", "Other conversations", HeadingKind.AGENT)


@dataclass(frozen=True, slots=True)
class HeadingRow:
    heading: Heading
    conversations: int
    unfolded: bool


@dataclass(frozen=True, slots=True)
class MoreRow:
    """Stands for a heading's earlier conversations."""

    heading: Heading
    conversations: int


ListRow = HeadingRow | Summary | MoreRow


def row_key(row: ListRow) -> object:
    """It stays the same when the list is made anew."""
    return row.number if isinstance(row, Summary) else (type(row), row.heading.key)


def has_menu(row: ListRow) -> bool:
    return isinstance(row, Summary) or (isinstance(row, HeadingRow) and row.heading.kind.can_be_changed)


def in_order(projects: ProjectList) -> list[Heading]:
    """The open ones by name, so that none moves when it is clicked. The recent ones, latest first."""
    recent = [each for each in projects.headings if each.kind is HeadingKind.RECENT]
    others = (each for each in projects.headings if each.kind is not HeadingKind.RECENT)
    return [*sorted(others, key=lambda each: (not each.kind.is_open, each.name.casefold())), *recent]


def list_rows(
    projects: ProjectList, listed: ConversationList, unfolded: Collection[str], whole: Collection[str]
) -> Iterator[ListRow]:
    """A search has no headings. Nor has a list with one agent and no project."""
    keys, under = {heading.key for heading in projects.headings}, defaultdict[str, list[Summary]](list)
    for summary in listed.summaries:
        under[summary.heading if summary.heading in keys else _OTHER.key].append(summary)
    headings = [
        each
        for each in (*in_order(projects), _OTHER)
        if each.kind.is_project or under[each.key] or (each.agents and each.key == projects.front)
    ]
    if listed.query or (len(headings) < 2 and not any(each.kind.is_project for each in headings)):
        yield from listed.summaries
        return
    for heading in headings:
        summaries = under[heading.key]
        yield HeadingRow(heading, len(summaries), heading.key in unfolded)
        if heading.key in unfolded:
            all_fit = heading.key in whole or len(summaries) <= LATEST + 1
            shown = [
                each
                for n, each in enumerate(summaries)
                if all_fit or n < LATEST or each.number == listed.current
            ]
            yield from shown
            if len(shown) < len(summaries):
                yield MoreRow(heading, len(summaries) - len(shown))
