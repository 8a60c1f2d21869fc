import random
import re
import time

import pytest

from saywell.app.words.names import sources
from saywell.app.words.names.index import NameIndex, NameKind
from saywell.app.words.names.mending import LONGEST_TEXT, hints_found_a_name, mend_names

PATHS = [
    *(
        "src/billing/invoice_totals.py",
        "src/billing/utils.py",
        "src/billing/totals.py",
        "src/billing/__init__.py",
    ),
    *("web/UserProfile.tsx", "web/client.ts", "web/client.test.ts", "web/late-fees/index.js", "package.json"),
    *(
        "tests/test_utils.py",
        "README.md",
        "nginx.conf",
        "docker-compose.yml",
        "cmd/server.go",
        "café_menu.py",
    ),
    *(".github/workflows/ci.yml", "code-review/notes.txt", "db/20230119152657_add_due_dates.sql"),
    *("db/0007_remove_tax_id.sql", "build/create_report.py", "web/modal.js", "web/export_csv.js"),
    *("web/dev_tool.html", "deploy_prod.sh", "no_totals.py"),
]
CODE = """
def apply_late_fee(invoice): error_message = file_name = 1
def get_user(): pass
def get_user_ids(): pass
def set_timeout(): pass
def is_valid(): pass
def is_not_empty(): pass
def encode_base64(): pass
def rgb2hex(): pass
def migrate_v2(): pass
def lock_account(): pass
def get_tax_rate2(): pass
def error_handler(): pass
def disable_colors(): pass
def _send_reminder(): pass
def parseConfig(): pass
def parse_config(): user_id = userId = invoice_line = 1
class InvoiceLine: pass
class ConnectionPool: pass
class HTTPAdapter: pass
class DebugMode: pass
class JsonWriter: pass
class Deprecated: pass
INVOICESUMMARY_LONG = 1
class CommandLine: pass
class SearchResults: pass
class CurrentUser: pass
class FileLock: pass
class TaxRateValidation: pass
class PaymentRetryQueue: pass
class InvoicesByDueDate: pass
def create_invoices(): HostPort()
def format_total(): pass
def parse_time(): pass
def on_close(): pass
def type_for(): pass
def filter_to(): pass
def check_tax_table(): pass
def test_refund_keeps_the_fee(): pass
TAX_TABLE = 1
MAX_RETRY_COUNT = 3
parser.add_argument("--skip-late-fees")
"""


def index_of(*found):
    return NameIndex(sources.gather((each for some in found for each in some), {}, 10**6))


PROJECT = index_of(
    *map(sources.in_path, PATHS),
    *map(sources.derived_from, PATHS),
    sources.in_file("a.py", CODE),
    sources.in_file(
        "package.json", '{"dependencies": {"numpy": "", "@tanstack/react-query": "", "flash": ""}}'
    ),
    [("fix/late-fee-rounding", NameKind.BRANCH)],
)
KNOWN = index_of(sources.always_known(["Frita", "code-check", "opencode"]))


def mended(heard, response=""):
    return mend_names(heard, [KNOWN, PROJECT], index_of(sources.in_response(response)))


def pairs(lines):
    return [line.strip().split(" => ") for line in lines.strip().splitlines()]


@pytest.mark.parametrize(
    ("heard", "meant"),
    pairs("""
    invoice totals dot pie => invoice_totals.py
    Open Invoice Totals.py, please. => Open invoice_totals.py, please.
    What's in invoice total dot P Y? => What's in invoice_totals.py?
    Open invoice underscore totals dot pi. => Open invoice_totals.py.
    OpenInvoiceTotals.py => Open invoice_totals.py
    Is invoice totals.py's header right? => Is invoice_totals.py's header right?
    Look at enginex.con and the read me dot MD. => Look at nginx.conf and the README.md.
    Diff user profile dot T S X and client dot test dot TS. => Diff UserProfile.tsx and client.test.ts.
    Edit package dot Jason and docker compose dot yamel. => Edit package.json and docker-compose.yml.
    There is a bug in Client.TS. => There is a bug in client.ts.
    Read the invoice totals. PY first. => Read the invoice_totals.py first.
    Open client.dot TS. => Open client.ts.
    Run server dot go. => Run server.go.
    Open dunder init dot pie. => Open __init__.py.
    Open cafe menu dot pie. => Open café_menu.py.
    Open test utils dot pie. => Open test_utils.py.
    Please test utils dot pie. => Please test utils.py.
    Don't touch the dot env file. => Don't touch the .env file.
    Split the invoice totals module. => Split the invoice_totals module.
    the apply late fee function => the apply_late_fee function
    Why is the apply late fees method slow? => Why is the apply_late_fee method slow?
    What does a ply late fee return? => What does apply_late_fee return?
    Explain the apply late V function. => Explain the apply_late_fee function.
    Add a docstring to apply late fee. => Add a docstring to apply_late_fee.
    Profile apply late fee for me. => Profile apply_late_fee for me.
    Show me where invoice summary long is defined. => Show me where INVOICESUMMARY_LONG is defined.
    Tell me what get user does. => Tell me what get_user does.
    Explain how connection pool works. => Explain how ConnectionPool works.
    Let's rewrite get user. What's connection pool for? => Let's rewrite get_user. What's ConnectionPool for?
    Add a method to invoice line. => Add a method to InvoiceLine.
    Increase max retry count to five. => Increase MAX_RETRY_COUNT to five.
    Can get user ever fail? => Can get_user ever fail?
    Is apply late fee thread safe? => Is apply_late_fee thread safe?
    What fields does connection pool have? => What fields does ConnectionPool have?
    I want connection pool to be lazy. => I want ConnectionPool to be lazy.
    Make get user return early. => Make get_user return early.
    I changed apply late fee this morning. => I changed apply_late_fee this morning.
    Let users override max retry count. => Let users override MAX_RETRY_COUNT.
    The crash is inside connection pool. => The crash is inside ConnectionPool.
    Undo the changes to test utils dot pie. => Undo the changes to test_utils.py.
    I want to test utils dot pie. => I want to test utils.py.
    Who last touched enginex.con? => Who last touched nginx.conf?
    Apply late fee returns nothing. => apply_late_fee returns nothing.
    Use applyLateFee here. => Use apply_late_fee here.
    Who calls get user? Who calls get user IDs? => Who calls get_user? Who calls get_user_ids?
    Where is send reminder defined? => Where is _send_reminder defined?
    Rename is not empty to has items. => Rename is_not_empty to has items.
    Test the encode base sixty four function. => Test the encode_base64 function.
    Explain the RGB to hex function. => Explain the rgb2hex function.
    Show me the H T T P adapter class. => Show me the HTTPAdapter class.
    Take a look at connection pool. => Take a look at ConnectionPool.
    Move the invoice line class. => Move the InvoiceLine class.
    Move the invoice line variable. => Move the invoice_line variable.
    What is the value of max retry count? => What is the value of MAX_RETRY_COUNT?
    Print user underscore ID. => Print user_id.
    Upgrade num pie and the react query package. => Upgrade numpy and the @tanstack/react-query package.
    Push the fix slash late fee rounding branch. => Push the fix/late-fee-rounding branch.
    Ask say well to wait. => Ask Saywell to wait.
    Does it work in cloud code and in open code? => Does it work in Claude Code and in OpenCode?
    Is say well running, and what can say well do? => Is Saywell running, and what can Saywell do?
    Delete enginex.con. => Delete nginx.conf.
    Delete invoice totals dot pie. => Delete invoice_totals.py.
    Tell Frida that it works. => Tell Frita that it works.
    """),
)
def test_a_name_is_written_as_the_project_spells_it(heard, meant):
    assert mended(heard) == meant
    assert mended(meant) == meant


@pytest.mark.parametrize(
    ("heard", "meant"),
    pairs("""
    Stub out get user in the tests. => Stub out get_user in the tests.
    I don't trust create invoices. => I don't trust create_invoices.
    Is anything still using connection pool? => Is anything still using ConnectionPool?
    The worker calls get user on every tick. => The worker calls get_user on every tick.
    Is there a test that covers get user? => Is there a test that covers get_user?
    Something about get user bothers me. => Something about get_user bothers me.
    Hand it to invoice line. => Hand it to InvoiceLine.
    Is tax table too big? => Is TAX_TABLE too big?
    Let get user take a list. => Let get_user take a list.
    See if connection pool leaks. => See if ConnectionPool leaks.
    When on close throws, we lose it. => When on_close throws, we lose it.
    Does search results need a length? => Does SearchResults need a length?
    Invoices by due date is too slow. => InvoicesByDueDate is too slow.
    Freeze Search Results for now. => Freeze SearchResults for now.
    Split payment retry queue in two. => Split PaymentRetryQueue in two.
    Skip test refund, keeps the fee for now. => Skip test_refund_keeps_the_fee for now.
    Skip test refund keep the fee for now. => Skip test_refund_keeps_the_fee for now.
    Open add due dates dot sequel. => Open 20230119152657_add_due_dates.sql.
    Lint invoice totals.pie again. => Lint invoice_totals.py again.
    Has get user always been slow? => Has get_user always been slow?
    My guess is that get user swallows it. => My guess is that get_user swallows it.
    Can we do without get user? => Can we do without get_user?
    Split file lock in two. => Split FileLock in two.
    Skip test slash testutils.py. => Skip tests/test_utils.py.
    Go to test slash test utils.py. => Go to tests/test_utils.py.
    Lint readme.nd again. => Lint README.md again.
    """),
)
def test_words_that_english_would_not_have_in_their_place_are_a_name(heard, meant):
    assert mended(heard) == meant


@pytest.mark.parametrize(
    "said",
    """
    Freeze search results for now.
    It is faster to set up.
    Split the payment retry queue in two.
    That connection pool is full. I think that payment retry queue leaks.
    Is it this connection pool? It runs without connection pool.
    Find the tests that get user accounts. Explain why connection pool errors happen.
    Delete add due dates.sql.
    Group them by invoice line.
    Print host port at the start.
    List invoices by due date for me.
    Check if current user is an admin.
    We skip tax rate validation for now.
    It is resolved at parse time.
    Save the draft on close.
    Rust type for this parameter.
    We need to format total first. Write a function to format total.
    People create invoices all the time. Users create invoices too.
    Which tests create invoices directly? Make sure that users create invoices first.
    Please check tax table for me.
    Is connection pool handling tested?
    Drain the existing connection pool first.
    Split payment retry queues in two.
    Stop when the parameter is valid.
    Create add due dates.sql.
    Open 20240101000000 add due dates.sql.
    """.strip().splitlines(),
)
def test_words_that_english_could_have_in_their_place_stay(said):
    assert mended(said) == said


@pytest.mark.parametrize(
    ("heard", "meant"),
    pairs("""
    Open source slash billing slash invoice totals dot pie. => Open src/billing/invoice_totals.py.
    Read test slash test utils dot pie. => Read tests/test_utils.py.
    Open web slash late fees slash index dot JS. => Open web/late-fees/index.js.
    Edit dot github slash workflows slash CI dot yaml. => Edit .github/workflows/ci.yml.
    What is in src slash billing? => What is in src/billing?
    Create docs slash late underscore fees dot MD. => Create docs/late_fees.md.
    Create refunds dot test dot TS. => Create refunds.test.ts.
    Look in slash etc slash hosts. => Look in /etc/hosts.
    Slash usr slash bin slash env is missing. => /usr/bin/env is missing.
    Put it in slash tmp. => Put it in /tmp.
    Call the slash users endpoint. => Call the /users endpoint.
    Run dot slash configure. => Run ./configure.
    Read dot dot slash notes dot text. => Read ../notes.txt.
    Open tilde slash dot config slash app dot toml. => Open ~/.config/app.toml.
    Make a branch called fix slash login dash page. => Make a branch called fix/login-page.
    Add a column called due underscore date. => Add a column called due_date.
    Push with dash dash force and dash dash no verify. => Push with --force and --no-verify.
    Run it with dash, dash, dry run first. => Run it with --dry-run first.
    Pass dash dash skip late fees dash dash verbose. => Pass --skip-late-fees --verbose.
    Use dash dash keep dash going. => Use --keep-going.
    Run it with dash dash try, run. => Run it with --dry-run.
    Build it dash dash no wheel, then stop. => Build it --no-wheel, then stop.
    Look in Slash Etc. Slash Hosts. => Look in /etc/hosts.
    Use --dry run. => Use --dry-run.
    Run rm dash R F and git branch dash capital D. => Run rm -rf and git branch -D.
    Run rm dash R F slash tmp slash build. => Run rm -rf /tmp/build.
    Run rm dash R F dot slash build and ls dash L A. => Run rm -rf ./build and ls -la.
    Print invoice dot text. => Print invoice.text.
    Run it with dash dash no dry run. => Run it with --no-dry-run.
    Use dash dash no docs and dash dash no cover. => Use --no-docs and --no-cover.
    Open source slash shipping slash utils dot pie. => Open src/shipping/utils.py.
    We moved from next dot JS. => We moved from next.js.
    Slash review src slash billing. => Slash review src/billing.
    """),
)
def test_spoken_signs_are_written_inside_paths_and_flags(heard, meant):
    assert mended(heard) == meant
    assert mended(meant) == meant


@pytest.mark.parametrize(
    "said",
    """
    We should apply a late fee.
    Apply late fees to every invoice.
    We need to apply late fee rules here.
    Add a flag to disable colors.
    Please get user feedback, then set timeout values.
    Show me the error message and the file name.
    The connection pool is full, so the invoice totals are wrong.
    There is a bug in debug mode.
    Explain the error handling function.
    Use the command line interface.
    Remove the deprecated class.
    I think invoice summary is too long.
    Check that it is valid and is not empty.
    Upgrade NumPy and push it to GitHub.
    I'd say well done. You could say, well, it works in the cloud.
    Add support for codecs, then ask Claudia and tell Gwen.
    Look at code check.
    Ask for the C.I. at 5 p.m. or look at nginx.com, as in the dot com era.
    Slash compact
    Slash code review.
    We had to slash the budget, and big vendors slash prices.
    She is a writer slash director, yes slash no.
    These failures underscore real problems. Put an underscore before it.
    I have to dash. Add a dash of salt, and dash it all.
    Where did the red dot go? Make the dot go away.
    Is it a dot pie file? List all dot pie files.
    We use dot net.
    Explain how debug mode works, and who uses debug mode.
    First get user, and then we should really send reminder.
    Add a parameter to disable colors, and a method to get user.
    Let's set timeout to ten.
    Don't disable colors for me. We often disable colors too.
    Let the user disable colors, or show how to best disable colors.
    Does debug mode work? I want debug mode to be optional.
    Input is valid.
    Pick the function to lock account first.
    What does debug mode do?
    We should use open code review. Is open code review required?
    Explain the getter function.
    Where is the dot's centre?
    See https://example.com/invoice-totals.py or invoice.totals@example.com.
    Wir sollten die Rechnung in den Ordner legen, was der Kunde will.
    请打开文件。
    ...
    """.strip().splitlines(),
)
def test_ordinary_speech_is_left_alone(said):
    assert mended(said) == said


@pytest.mark.parametrize(
    "said",
    [
        "Explain the set user function.",
        "Explain the get user name function.",
        "Explain the apply early fee function.",
        "Explain the unlock account function.",
        "Explain the enable colors function.",
        "Explain the is invalid function.",
        "Explain the is not valid function.",
        "Explain the is empty function.",
        "Explain the migrate v3 function.",
        "Explain the encode base 32 function.",
        "Explain the decode base 64 function.",
        "Write a function called apply late fees.",
        "Rename it to apply late fees.",
        "Create invoice_total.py.",
        "Open client.js and totals.py.",
        "Open modal.html.",
        "Install flask.",
        "Open export_tsb.js.",
        "Explain the is void function.",
        "Show me the json reader class.",
        "Delete invoice_total.py.",
        "Please remove the old invoice link class.",
    ],
)
def test_no_other_name_is_put_for_the_one_that_was_said(said):
    assert mended(said) == said


@pytest.mark.parametrize(
    ("heard", "meant"),
    pairs("""
    Is get tax rate too slow? => Is get tax rate too slow?
    Rename get tax rate to find rate. => Rename get tax rate to find rate.
    Who calls get tax rate two? => Who calls get_tax_rate2?
    Remove tax ID dot sequel. => Remove tax ID.sql.
    Okay, create report dot pie. => Okay, create report.py.
    Do not create report dot pie. => Do not create report.py.
    Now create report dot pie. => Now create report.py.
    Yes, create report dot pie. => Yes, create report.py.
    Just create report dot pie. => Just create report.py.
    Could you just create report dot pie? => Could you just create report.py?
    I want you to create report dot pie. => I want you to create report.py.
    Run it and create report dot pie. => Run it and create report.py.
    Don't deploy prod dot S H. => Don't deploy prod.sh.
    Delete the invoice totals dot pie. => Delete the invoice totals.py.
    Open the invoice totals dot pie. => Open the invoice_totals.py.
    Make sure no totals dot pie is left. => Make sure no totals.py is left.
    Remove star dot log. => Remove star dot log.
    Could you create report dot pie? => Could you create report.py?
    Create report dot pie is too long. => create_report.py is too long.
    Could it be invoice totals dot pie? => Could it be invoice_totals.py?
    Use dot net. Change dot JS to dot TS. => Use dot net. Change dot JS to dot TS.
    Lint totaled dot pie files. => Lint totaled dot pie files.
    Run git checkout dash dash server dot go. => Run git checkout -- server.go.
    Run git diff dash dash source slash billing. => Run git diff -- src/billing.
    It works dash dash I think. => It works dash dash I think.
    """),
)
def test_a_name_takes_none_of_the_sentences_own_words(heard, meant):
    assert mended(heard) == meant


@pytest.mark.parametrize(
    ("heard", "meant"),
    pairs("""
    Delete tilde slash downloads slash old dot zip. => Delete ~/downloads/old.zip.
    I need to read slash data slash old dot JSON. => I need to read /data/old.json.
    Delete test slash refunds dot pie. => Delete test/refunds.py.
    Delete dot env dot sample. => Delete .env.sample.
    Delete dot env dot prod. => Delete dot env dot prod.
    Delete utils dot pie dot bak. => Delete utils.py.bak.
    Delete invoice dot text. => Delete invoice.txt.
    Compare total dot pie and totals dot pie. => Compare total.py and totals.py.
    Open zero zero six remove tax ID dot sequel. => Open zero zero six remove tax ID.sql.
    """),
)
def test_a_path_leads_to_the_file_that_was_said(heard, meant):
    assert mended(heard) == meant


@pytest.mark.parametrize(
    "said",
    """
    Delete modals.js.
    Delete utils.pyx.
    Revert util.py.
    Get rid of invoice_total.py.
    Truncate invoice_total.py.
    invoice_total.py can be deleted.
    invoice_total.py is junk, so delete it.
    Delete README.md, package.json, nginx.conf, client.ts, server.go and invoice_total.py.
    invoice_total.py has been dead code for a year or more so delete the file.
    Move invoice_total.py to the trash.
    Take invoice_total.py out of the repo.
    Copy utils.py over invoice_total.py.
    Empty invoice_total.py.
    Roll back add due dates.sql.
    Create refunds.py and invoice_total.py.
    Put that in a new file, invoice_total.py.
    Move it to src slash total.py.
    Implement the apply late fees function.
    Write a migration add due dates.sql.
    Dump the output to note.txt.
    Change the file name to invoice_total.py.
    Is there an invoice_total.py?
    It says no such file invoice_total.py.
    Where are connection pools defined?
    """.strip().splitlines(),
)
def test_what_is_destroyed_made_or_missing_is_no_near_miss(said):
    assert mended(said) == said.replace(" slash ", "/")


@pytest.mark.parametrize(
    "said",
    [
        "The button should say create invoices.",
        "I clicked create invoices and nothing happened.",
        "Click on create invoices.",
        "Change the label from create invoices to bill.",
    ],
)
def test_the_words_on_a_screen_stay(said):
    assert mended(said) == said


def test_between_two_names_the_words_stay_unless_the_last_response_used_one():
    heard = "Explain the parse config function. Where is user ID set?"
    assert mended(heard) == mended(heard, "Both `parse_config` and `parseConfig`.") == heard
    response = "I changed `parseConfig()`, which reads user_id."
    assert mended(heard, response) == "Explain the parseConfig function. Where is user_id set?"


def test_what_the_project_defines_wins_over_a_variable_unless_the_last_response_used_that():
    heard = "Where is invoice line used?"
    assert mended(heard) == "Where is InvoiceLine used?"
    assert mended(heard, "I set `invoice_line`.") == "Where is invoice_line used?"


def test_the_last_responses_names_are_known_though_the_project_lacks_them():
    response = "I would add `waive_late_fee()` to **docs/refund_rules.md**, behind --allow-waivers."
    heard = "Put the wave late fee function in refund rules dot MD, with dash dash allow waivers."
    assert (
        mended(heard, response) == "Put the waive_late_fee function in refund_rules.md, with --allow-waivers."
    )


@pytest.mark.parametrize(
    ("unhinted", "hinted", "counts"),
    [
        ("Open in boys totals dot pie.", "Open invoice totals dot pie.", True),
        ("Who calls a plight leafy?", "Who calls apply late fee?", True),
        ("Stub out get use her in the tests.", "Stub out get user in the tests.", True),
        ("Blameindex.js for me.", "Blame index.js for me.", True),
        ("Split the connection pool.", "Split connection pool.", False),
        ("Open at due dates.sql.", "Open add due dates.sql.", True),
        ("We should apply a late fee.", "We should apply late fee.", False),
        ("Open invoice total.py.", "Open invoice totals.py.", True),
        ("Delete invoice total.py.", "Delete invoice totals.py.", False),
        ("Create invoice total.py.", "Create invoice totals.py.", False),
        ("Get used to it.", "Get user it.", False),
        ("Who calls set user?", "Who calls get user?", False),
        ("Who calls is not valid?", "Who calls is valid?", False),
        ("Who calls migrate v three?", "Who calls migrate v two?", False),
        ("Deny, open invoice totals.py.", "The knee, open invoice totals.py.", False),
    ],
)
def test_what_hints_change_counts_only_if_it_is_a_name_and_means_the_same(unhinted, hinted, counts):
    assert hints_found_a_name(unhinted, hinted, [KNOWN, PROJECT], NameIndex({})) is counts


def test_files_and_longer_names_are_hinted_and_everyday_words_are_not():
    hinted = ["invoicetotalsdotpie", "invoicetotalspy", "applylatefee", "getuser", "numpy", "reactquery"]
    assert [PROJECT.hints.first_with(letters) for letters in hinted] == hinted
    assert all(PROJECT.hints.first_with(letters) != letters for letters in ("errormessage", "invoice"))


def test_no_jumble_of_words_loses_a_negation_or_a_number():
    words = re.findall(r"[a-z]+|\d+", f"{PATHS} {CODE}".lower())
    words += [
        "the",
        "function",
        "dot",
        "slash",
        "dash",
        "underscore",
        ",",
        "rename",
        "open",
        "'s",
        "-",
        "/",
    ] * 8
    words += ["not", "no", "never", "7", "350"] * 8
    chance = random.Random(1)
    for _ in range(500):
        heard = " ".join(chance.choices(words, k=chance.randrange(12)))
        meant = mended(heard).lower()
        assert all(
            meant.count(kept) >= heard.split().count(kept) for kept in ("not", "no", "never", "7", "350")
        )


@pytest.mark.parametrize(
    "piece",
    ["a dot ", "a slash ", "a_b ", "a.", "dash dash ", "rename ", "delete a.py ", "take ", "-", "x", "the "],
)
def test_the_longest_text_takes_no_longer_than_its_length_calls_for(piece):
    began = time.process_time()
    mended(piece * (LONGEST_TEXT // len(piece)))
    assert time.process_time() - began < 2
