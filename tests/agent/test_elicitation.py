import pytest

from saywell.agent.elicitation import MAX_OPTIONS, MAX_QUESTIONS, Elicited, elicit
from saywell.app.conversation.questions import FormOutcome, FormResult, OwnWords, UserAnswer
from tests.rig.agents.answerer import DECLINES, Answerer, picks

STORES = [
    {"const": "pg", "title": "Postgres", "description": "A server"},
    {"const": "lite", "title": "SQLite"},
]


async def put(message, result, required=(), **properties):
    user = Answerer(result)
    elicited = await elicit(user.ask, message, {"properties": properties, "required": list(required)})
    return user.forms[0] if user.forms else None, elicited


async def test_each_kind_of_field_comes_back_as_its_own_type():
    form, elicited = await put(
        "Book a table.",
        picks("Ana", "4", "2.5", 1, 1, (0, 1), ()),
        required=["guest_name"],
        guest_name={"type": "string", "minLength": 2},
        guests={"type": "integer", "title": "Guests", "description": "Children too", "maximum": 8},
        hours={"type": "number"},
        outside={"type": "boolean"},
        room={"type": "string", "enum": ["n", "s"], "enumNames": ["North", "South"]},
        extras={"type": "array", "items": {"enum": ["cake", "wine"]}, "maxItems": 2},
        day={"type": "string", "format": "date"},
    )
    wanted = {"guest_name": "Ana", "guests": 4, "hours": 2.5, "outside": False, "room": "s"}
    assert elicited == Elicited("accept", wanted | {"extras": ["cake", "wine"]})
    name, guests, _, outside, room, extras, day = form.questions
    assert (form.preface, name.text, name.least, name.optional) == ("Book a table.", "guest name", 2, False)
    assert (guests.text, guests.own_words, guests.most) == ("Guests: Children too", OwnWords.INTEGER, 8)
    assert (outside.consent, extras.several, room.own_words) == (True, True, OwnWords.NONE)
    assert [option.label for option in room.options] == ["North", "South"]
    assert "2027-01-31" in day.text


@pytest.mark.parametrize(
    ("answer", "content"),
    [
        (1, {"question_0": "lite"}),
        ("Mongo", {"question_0_custom": "Mongo"}),
        (UserAnswer((0,), "Version 16"), {"question_0": "pg", "question_0_custom": "Version 16"}),
    ],
)
async def test_claude_codes_choice_and_its_text_for_own_words_are_one_question(answer, content):
    form, elicited = await put(
        "Which database?",
        picks(answer),
        question_0={"type": "string", "title": "Database", "oneOf": STORES},
        question_0_custom={"type": "string", "title": "Other"},
    )
    [question] = form.questions
    assert (form.preface, question.text, question.own_words) == ("", "Which database?", OwnWords.TEXT)
    assert (question.options[0].description, elicited.content) == ("A server", content)


async def test_codexs_option_for_own_words_is_picked_by_giving_them():
    options = [*STORES, {"const": "None of the above"}]
    form, elicited = await put(
        "Codex needs your input to continue.",
        picks("Mongo", "hunter2"),
        db={"type": "string", "title": "Which database?", "description": "Store", "oneOf": options},
        db_note={"type": "string", "_meta": {"codex": {"questionId": "db"}}},
        key={"type": "string", "title": "Its password?", "_meta": {"codex": {"isSecret": True}}},
    )
    db, key = form.questions
    assert (form.preface, db.text, len(db.options), key.own_words) == (
        "",
        "Which database?",
        2,
        OwnWords.SECRET,
    )
    assert elicited.content == {"db": "None of the above", "db_note": "Mongo", "key": "hunter2"}


@pytest.mark.parametrize(
    ("result", "action"),
    [
        (picks(0), "accept"),
        (picks(1), "decline"),
        (DECLINES, "decline"),
        (FormResult(FormOutcome.CANCELLED), "cancel"),
    ],
)
async def test_a_form_with_no_fields_asks_for_consent(result, action):
    form, elicited = await put("Drop the table \ud800", result)
    assert (form.questions[0].text, form.questions[0].consent) == ("Drop the table \ufffd", True)
    assert elicited.action == action


@pytest.mark.parametrize(
    "properties",
    [
        {"a": {"type": "object"}},
        {"a": {"type": "array", "items": {"type": "string"}}},
        {"a": {"type": "string", "enum": [str(n) for n in range(MAX_OPTIONS + 1)]}},
        {f"a{n}": {"type": "string"} for n in range(MAX_QUESTIONS + 1)},
    ],
)
async def test_a_form_that_cannot_be_put_is_cancelled_unasked(properties):
    assert await put("Fill this in", DECLINES, **properties) == (None, Elicited("cancel"))
