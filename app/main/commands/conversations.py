"""`saywell conversations`: the stored conversations, or those that hold some words."""

from argparse import Namespace
from contextlib import closing
from datetime import datetime

from saywell.app.journal.listing import summaries
from saywell.app.journal.store import Journal
from saywell.app.system.folders import journal_file
from saywell.app.system.printing import one_line, warn, write


def run(arguments: Namespace) -> int:
    with closing(Journal(journal_file(), lambda _, damage: warn(damage))) as journal:
        journal.check()
        found = list(summaries(journal, " ".join(arguments.words)))
    for summary in found:
        when = f"{datetime.fromtimestamp(summary.time):%Y-%m-%d %H:%M}"
        write(one_line(f"{summary.number:>4}  {when}  {summary.agent}  {summary.title}"))
        write(summary.excerpt and f"      {summary.excerpt}")
    if not found:
        warn("No conversation holds those words." if arguments.words else "No conversation is stored yet.")
    return 0 if found or not arguments.words else 1
