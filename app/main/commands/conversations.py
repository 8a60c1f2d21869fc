"""`saywell conversations`: the stored conversations, or those that hold some words."""

from argparse import Namespace
from contextlib import closing
from datetime import datetime

from saywell.app.journal.listing import summaries
from saywell.app.journal.store import Journal
from saywell.app.main.projects import file
from saywell.app.system.folders import journal_file, projects_file
from saywell.app.system.printing import one_line, warn, write
from saywell.app.words.addressing.project_names import project_names


def run(arguments: Namespace) -> int:
    projects = file.load(projects_file())[0].projects
    names = project_names(project.folder for project in projects)
    headings = {each: names[project.folder].shown for project in projects for each in project.identities}
    with closing(Journal(journal_file(), lambda _, damage: warn(damage))) as journal:
        journal.check()
        found = list(
            summaries(journal, " ".join(arguments.words), lambda identity: headings.get(identity, ""))
        )
    for summary in found:
        when = f"{datetime.fromtimestamp(summary.time):%Y-%m-%d %H:%M}"
        who = " · ".join(filter(None, (summary.heading, summary.agent)))
        write(one_line(f"{summary.number:>4}  {when}  {who}  {summary.title}"))
        write(summary.excerpt and f"      {summary.excerpt}")
    if not found:
        warn("No conversation holds those words." if arguments.words else "No conversation is stored yet.")
    return 0 if found or not arguments.words else 1
