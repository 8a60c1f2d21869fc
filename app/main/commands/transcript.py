"""`saywell transcript`: a stored conversation."""

from argparse import Namespace
from contextlib import closing

from saywell.app.journal.conversation import Conversation
from saywell.app.journal.listing import title
from saywell.app.journal.store import Journal, as_json
from saywell.app.main.terminal import Script
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.folders import journal_file
from saywell.app.system.printing import warn, write


def run(arguments: Namespace) -> int:
    with closing(Journal(journal_file(), lambda _, damage: warn(damage))) as journal:
        journal.check()
        number = journal.latest() if arguments.conversation is None else arguments.conversation
        if number is None:
            raise SaywellError("No conversation is stored yet.")
        records = journal.read(number) if 0 < number < 2**63 else []
        titles = {stored.number: title(stored) for stored in journal.stored()}
    if not records:
        raise BadInput(f"There is no conversation {number}.")
    if arguments.markdown:
        from saywell.app.journal.export import as_markdown

        write(as_markdown(titles.get(number, "Conversation"), Conversation(records)).rstrip())
        return 0
    script = Script()
    for record in records:
        write(as_json(record) if arguments.json else script.line(record.entry))
    if not arguments.json:
        write(script.unfinished())
    return 0
