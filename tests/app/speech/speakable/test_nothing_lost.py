"""Every number, minus sign and negation of a text is in its pronounced form, in order.

The texts are built from parts whose facts are known, and the words for a number come from this file, so
nothing here depends on how the text is cut up. Four things are left out on purpose, and the last test
holds each to its edges: keys and hashes, code blocks, where a link or path leads, and citation marks.
"""

import random
import re

import pytest

from saywell.app.speech.speakable.sentences import pronounce

SMALL = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
]  # fmt: skip
TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
MINUS = {"en": "minus", "de": "minus", "fr": "moins", "ru": "минус", "zh": "负", "xx": "minus"}

NEGATIONS = ["not", "no", "never", "cannot", "isn't", "without", "NOT"]
DASHES = "---−–‑"
CURRENCIES = ["", "", "", "$", "€", "£", "₹", "US$", "≈"]
UNITS = ["", "", "%", " ms", "GB", "°C", "k", "x", " €", "/month", "/yr", " km/h", "M tokens", "/user/d"]
FILLERS = [
    "costs", "the code is", "see", "in", "a/b.py", "/srv/app/", "src/lib", "https://a.io/x ", "✅", "👎",
    "`x == y`", "e.g.", "<", "→", "commit 3f2a9c1e ", "and/or", "C:\\tmp\\a.txt", "[a](http://a.b)", "Step",
    "Done.",
]  # fmt: skip
GLUE = [
    " ", " ", " ", ", ", " ,", ". ", "/", "/", " / ", ": ", "=", "+", " - ", "; ", " | ", "…", " (", ") ",
    "\n", "→", "≤",
]  # fmt: skip
MARKUP = [
    *["{}"] * 8, "**{}**", "*{}*", "`{}`", "({})", "[{}](http://a.b)", "<b>{}</b>", "~~{}~~", '"{}"',
    "<!-- {} -->", "![{}](a.png)", r"\( {} \)",
]  # fmt: skip
BLOCKS = ["{}", "So {}.", "# {}", "- a {}", "> a {}", "a\n```\nx\n```\nb {}", "|a|b|\n|-|-|\n|c {}|d|"]


def cardinal(number):
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = f" {cardinal(number % size)}" if number % size else ""
            return f"{cardinal(number // size)} {name}{rest}"
    return (
        SMALL[number] if number < 20 else f"{TENS[number // 10]} {SMALL[number % 10]}".removesuffix(" zero")
    )


def one_by_one(digits):
    return " ".join(SMALL[int(digit)] for digit in digits)


def a_number(chance, language):
    """How it is written, and a pattern for the ways in which it may be said."""
    whole = chance.choice([chance.randint(5, 99), chance.randint(100, 9999), chance.randint(10**4, 10**8)])
    if chance.random() < 0.25:
        whole, cents = whole % 1000 + 1, chance.randint(11, 99)
        said = f"{cardinal(whole)} (?:point {one_by_one(str(cents))}|[a-z ]+? and {cardinal(cents)})"
        return (
            f"{whole}.{cents}",
            said if language == "en" else rf"{whole}(?:\.| \w+ ){' ?'.join(str(cents))}",
        )
    if language != "en":
        return chance.choice([str(whole), f"{whole:,}".replace(",", "\u202f")]), " ?".join(str(whole))
    written = f"{whole:,}".replace(",", chance.choice(["", ",", "\u202f"]))
    ways = [cardinal(whole)]
    if written.isdigit():  # as a code, or as a year
        ways += [one_by_one(written), f"{cardinal(whole // 100)} (?:(?:oh )?{cardinal(whole % 100)}|hundred)"]
    return written, "|".join(ways)


def a_part(chance, language):
    """Some text, and the facts that must be heard of it."""
    sort = chance.random()
    if sort < 0.2:
        return f" {chance.choice(FILLERS)} ", []
    if sort < 0.45:
        word = chance.choice(NEGATIONS)
        return word, [word.lower()]
    written, said = a_number(chance, language)
    dash = chance.choice(DASHES) if chance.random() < 0.4 else ""
    return dash + chance.choice(CURRENCIES) + written + chance.choice(UNITS), [MINUS[language]] * bool(
        dash
    ) + [said]


def a_text(chance, language):
    text, facts = "", []
    for index in range(chance.randint(1, 5)):
        part, its_facts = a_part(chance, language)
        glue = chance.choice(GLUE) if index else ""
        if glue.isspace() and language != "en":
            glue = ", "  # there, "12 500" is one number
        text += glue + chance.choice(MARKUP).format(part)
        facts += its_facts
    block = chance.choice(BLOCKS)
    return block.format(text.replace("\n", " ") if "|a|" in block else text), facts


def unheard(facts, speech):
    speech = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", speech.lower())
    for fact in facts:
        if not (found := re.search(rf"(?<![a-z\d])(?:{fact})(?!\d|(?<=[a-z])[a-z])", speech)):
            return fact
        speech = speech[found.end() :]
    return None


@pytest.mark.parametrize("language", MINUS)
def test_every_number_minus_sign_and_negation_is_said(language):
    chance = random.Random(language)
    for _ in range(3000 if language == "en" else 500):
        text, facts = a_text(chance, language)
        speech = pronounce(text, language)
        assert unheard(facts, speech) is None, f"{text!r} became {speech!r}"


@pytest.mark.parametrize(
    ("left_out", "said"),
    [
        ("3f2a9c1e", "an identifier"),
        ("sk-live-4eC39HqLyjWDarjtT1", "an identifier"),
        ("7" * 22, "a long number"),
        ("\n```\nnot -7\n```\n", "Code block on screen"),
        ("[it](https://a.io/not/-7)", "it"),
        ("https://a.io/not/-7", "a dot io"),
        ("/srv/v7/a.py", "a dot py"),
        ("cars.[7]", "cars"),
        ("cars⁷", "cars"),
    ],
)
def test_what_is_left_out_takes_nothing_beside_it(left_out, said):
    words = re.findall(r"\w+", pronounce(f"not -5 {left_out} never -6", "en"))
    assert words == f"not minus five {said} never minus six".split()
