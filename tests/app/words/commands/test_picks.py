import pytest

from saywell.app.conversation.questions import OwnWords, UserAnswer
from saywell.app.words.commands.picks import Remark, understand
from tests.rig.chat import question

UNCLEAR, OWN = None, "own words"
STORES = ("PostgreSQL (Recommended)", "SQLite", "Redis cache", "Redis streams")


def meaning(said, labels, language="en", **fields):
    """The numbers of the options that are picked, from 1."""
    meant = understand(said, question(labels=labels, **fields), language).meaning
    if isinstance(meant, UserAnswer):
        assert not (meant.words and meant.picked)
        return OWN if meant.words == said else meant.words or [at + 1 for at in meant.picked]
    return meant


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        *((each, [1]) for each in ("PostgreSQL.", "Postgre SQL", "Postgres, please.", "The recommended one")),
        *((each, [1]) for each in ("One.", "Number one", "The first one.", "Option 1", "First one")),
        *((each, [2]) for each in ("The second one.", "Second.", "Option two", "2", "Let's go with SQLite.")),
        *((each, [2]) for each in ("Okay, I'll take the second option, thanks.", "Go for the second", "Too")),
        *((each, [4]) for each in ("The last one", "Streams", "Use Redis streams", "The streams one")),
        *((each, UNCLEAR) for each in ("Redis", "The fifth one", "Option 21", "Yes", "No.", "Okay", "Both")),
        *(
            (each, UNCLEAR)
            for each in ("SQLite and Postgres", "One and two", "SQLite?", "All of them", "1 3")
        ),
        *((each, OWN) for each in ("Use Mongo", "Not SQLite", "SQLite or Postgres", "Anything but SQLite")),
        *(
            (each, OWN)
            for each in ("SQLite, but only in tests", "Don't use SQLite", "What's the difference?")
        ),
        *((each, OWN) for each in ("No, use Mongo", "Not the first one", "You decide")),
        ("No, the second one", UNCLEAR),
        ("My answer is stop", "stop"),
        ("Something else: the second one from before", "the second one from before"),
        *((each, Remark.DECLINE) for each in ("Decline", "I'd rather not say.")),
        *((each, Remark.SKIP) for each in ("Skip this question", "Skip it")),
        *((each, Remark.BACK) for each in ("Previous question", "Go back", "Scratch that")),
        *(
            (each, Remark.READ_IN_FULL)
            for each in ("Read it", "What are the options?", "What's the second option?")
        ),
    ],
)
def test_one_of_several(said, meant):
    assert meaning(said, STORES) == meant


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("The first and the third.", [1, 3]),
        ("One, two and four", [1, 2, 4]),
        ("SQLite and Postgres", [1, 2]),
        ("Streams, and also option two", [2, 4]),
        ("All of them", [1, 2, 3, 4]),
        ("None", []),
        ("Both", UNCLEAR),
        ("SQLite and Redis", UNCLEAR),
        ("One and nine", UNCLEAR),
        ("All but SQLite", OWN),
        ("SQLite and Mongo", OWN),
    ],
)
def test_several(said, meant):
    assert meaning(said, STORES, several=True) == meant


@pytest.mark.parametrize(
    ("labels", "said", "meant"),
    [
        (("2", "4", "8"), "Two", UNCLEAR),
        (("2", "4", "8"), "3", UNCLEAR),
        (("2", "4", "8"), "Eight.", [3]),
        (("2", "4", "8"), "Option two", [2]),
        (("2 workers", "4 workers"), "Two workers", [1]),
        (("1.5", "15"), "1.5", [1]),
        (("1.5", "15"), "Fifteen", [2]),
        (("5", "-5"), "-5", [2]),
        (("Python 3.11", "Python 3.12"), "3.12", [2]),
        (("Python 3.11", "Python 3.12"), "Python 3", UNCLEAR),
        (("C", "C++", "Rust"), "C plus plus", [2]),
        (("C", "C++", "Rust"), "C.", [1]),
        (("C++", "Rust"), "C#", OWN),
        (("Java", "JavaScript"), "Java", [1]),
        (("Delete the files", "Don't delete the files"), "Delete", UNCLEAR),
        (("Delete the files", "Don't delete the files"), "Delete the files", [1]),
        (("Keep them", "Do not delete"), "Delete", UNCLEAR),
        (("Skip tests", "Full run"), "Tests", UNCLEAR),
        (("Skip tests", "Full run"), "Skip", [1]),
        (("Yes, migrate now", "No, later"), "Yeah", [1]),
        (("Yes, migrate now", "No, later"), "Nope", [2]),
        (("Yes, now", "Yes, later", "No"), "Yes", UNCLEAR),
        (("Search and replace", "Rewrite"), "Search and replace", [1]),
        (("Option A", "Option B"), "B", [2]),
        (("Option A", "Option B"), "A", [1]),
        (("Go", "Rust"), "Let's go with Rust", [2]),
        (("Go", "Rust"), "Use Go", [1]),
        (("Go", "Rust"), "Go and Rust", UNCLEAR),
        (("Große Straße", "Ring"), "The Straße one", [1]),
        (("Red", "Red"), "Red", UNCLEAR),
        (("红色", "蓝色"), "蓝色。", [2]),
    ],
)
def test_labels_that_are_easily_mistaken(labels, said, meant):
    assert meaning(said, labels) == meant


@pytest.mark.parametrize(
    ("language", "said", "meant"),
    [
        ("de", "Die zweite, bitte.", [2]),
        ("de", "Ich nehme SQLite und die letzte", [2, 4]),
        ("de", "Keine Antwort", Remark.DECLINE),
        ("de", "Lies die Optionen", Remark.READ_IN_FULL),
        ("fr", "La deuxième option.", [2]),
        ("fr", "Je prends SQLite et la première", [1, 2]),
        ("fr", "Pas de réponse", Remark.DECLINE),
        ("fr", "Lis les options", Remark.READ_IN_FULL),
        ("es", "La segunda, por favor.", [2]),
        ("es", "Opción uno y opción tres", [1, 3]),
        ("es", "Sin respuesta", Remark.DECLINE),
        ("es", "Lee las opciones", Remark.READ_IN_FULL),
    ],
)
def test_other_languages(language, said, meant):
    assert meaning(said, STORES, language, several=True) == meant


@pytest.mark.parametrize(
    ("language", "said", "digits"),
    [
        ("en", "Twenty-one.", "21"),
        ("en", "1,200.", "1200"),
        ("en", "-2.5", "-2.5"),
        ("de", "1.200,5", "1200.5"),
    ],
)
def test_a_number_is_put_in_digits(language, said, digits):
    asked = question(labels=(), own_words=OwnWords.NUMBER)
    assert understand(said, asked, language).meaning == UserAnswer(words=digits)


@pytest.mark.parametrize("said", ["A few", "2.5", "Minus two", "1e3", "nan", "9", "The last"])
def test_what_is_no_whole_number_within_the_limits_is_not_accepted(said):
    asked = question(labels=(), own_words=OwnWords.INTEGER, most=8)
    assert not asked.accepts(understand(said, asked, "en").meaning)
