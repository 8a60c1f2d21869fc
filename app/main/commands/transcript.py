"""`saywell transcript`: a stored conversation."""

from argparse import Namespace
from contextlib import closing

from saywell.app.journal.conversation import Conversation
from saywell.app.journal.entries import as_json
from saywell.app.journal.listing import title
from saywell.app.journal.store import Journal
from saywell.app.main.dialogue import DialogueFormatter
from saywell.app.system.errors import BadInput, SaywellError
from saywell.app.system.folders import journal_file
from saywell.app.system.printing import warn, write


def run(arguments: Namespace) -> int:
    with closing(Journal(journal_file(), lambda _, damage: warn(damage))) as journal:
        journal.check()
        number = journal.latest() if arguments.conversation is None else arguments.conversation
        if number is None:
            raise SaywellError("No conversation is stored yet.")
        if not (0 < number < 2**63 and (records := journal.read(number))):
            raise BadInput(f"There is no conversation {number}. `saywell conversations` lists them.")
        heading = next(map(title, journal.stored(number)), "Conversation")
    if arguments.markdown:
        from saywell.app.journal.export import as_markdown

        write(as_markdown(heading, Conversation(records)).rstrip())
        return 0
    dialogue = DialogueFormatter()
    for record in records:
        write(as_json(record) if arguments.json else dialogue.line(record.entry))
    if not arguments.json:
        write(dialogue.unfinished())
    return 0
