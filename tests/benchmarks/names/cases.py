"""Draws names and plain sentences from a project. It shares no code with the vocabulary that it tests."""

import random
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from spellchecker import SpellChecker

SENTENCES = tomllib.loads(Path(__file__).with_name("sentences.toml").read_text("utf-8"))
ENGLISH = SpellChecker()

SOURCE = {".py", ".js", ".ts", ".tsx", ".go", ".rs", ".java", ".c", ".h"}
DEFINITIONS = {
    "function": r"\b(?:def|function|fn|func(?: \([^)]*\))?) (\w+)|^export const (\w+) = (?:async )?\("
    r"|^([a-z]\w+)\(|^ +(?:public|private|protected) [\w<> ]+ ([a-z]\w+)\(",
    "class": r"^[\w ]*\b(?:class|struct|interface|trait) ([A-Z]\w+)|^type ([A-Z]\w+) struct",
    "constant": r"^(?:[\w ]*(?:const|final \w+) |#define )?([A-Z]+_[A-Z_]+)(?: =|:| \w)",
}
SHARES = {"file": 7, "path": 2, "function": 6, "class": 3, "constant": 2}  # of twenty
MOST_WORDS = 5


class Case(NamedTuple):
    said: str
    name: str = ""  # none in a plain sentence
    kind: str = "plain"


def words_of(name):
    return re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)


def spoken(name):
    """As a programmer says it: its words, "dot" and "slash", and letter by letter what cannot be said."""
    stem, dot, ending = name.rpartition(".")
    if dot:
        return f"{spoken(stem)} dot {SENTENCES['endings'].get(ending) or spoken(ending)}"
    return " slash ".join(" ".join(map(_word, words_of(part))) for part in name.split("/"))


def _word(word):
    word = word.lower()
    by_letter = word in SENTENCES["by_letter"] or re.fullmatch("[^aeiouy0-9]{2,}", word)
    return "-".join(word.upper()) if by_letter else word


def _files(project):
    files = (file.relative_to(project) for file in sorted(project.rglob("*")) if file.is_file())
    return [file for file in files if not re.search(r"(^|/)(\.|node_modules/)", file.as_posix())]


def names(project):
    """By kind. An identifier of one word would be right as it was heard, so those have two or more."""
    files = [file for file in _files(project) if file.suffix[1:] in SENTENCES["endings"]]
    found = {
        "file": {file.name for file in files},
        "path": {"/".join(file.parts[-2:]) for file in files if len(file.parts) > 1},
    }
    code = [(project / file).read_text("utf-8", "replace") for file in files if file.suffix in SOURCE]
    for kind, definition in DEFINITIONS.items():
        matches = (match for text in code for match in re.finditer(definition, text, re.MULTILINE))
        found[kind] = {match[match.lastindex] for match in matches}
    return {
        kind: sorted(name for name in each if 2 <= len(words_of(name)) <= MOST_WORDS)
        for kind, each in found.items()
    }


def name_cases(project, count, seed):
    chance, found = random.Random(f"{seed} names"), names(project)
    return [
        Case(chance.choice(SENTENCES["names"][kind]).format(spoken(name)), name, kind)
        for kind, share in SHARES.items()
        for name in chance.sample(found[kind], min(count * share // 20, len(found[kind])))
    ]


def plain_cases(project, count, seed):
    """Up to a third each: requests, the project's own prose, and its names' words as ordinary English."""
    chance = random.Random(f"{seed} plain")
    sources = (SENTENCES["plain"].strip().splitlines(), _prose(project), _with_names_words(project, chance))
    return [Case(said) for each in sources for said in chance.sample(each, min(count // 3, len(each)))]


def _prose(project):
    """The sentences of its docs and comments that hold nothing but dictionary words."""
    found = set()
    for file in _files(project):
        if file.suffix in {*SOURCE, ".md", ".mdx", ".rst"}:
            text = re.sub(r"\n\s*(?://+|#|\*)? *", " ", (project / file).read_text("utf-8", "replace"))
            found.update(re.findall(r"(?<![^\s\"])[A-Z][a-z]*(?:,? [a-z]+){4,17}[.?](?![^\s\"])", text))
    return sorted(said for said in found if not ENGLISH.unknown(re.findall(r"\w\w+", said)))


def _with_names_words(project, chance):
    found, made = names(project), set()
    for name in (*found["function"], *found["class"], *found["constant"], *found["file"]):
        first, *rest = words = [word.lower() for word in words_of(name.partition(".")[0])] or [""]
        if rest and len(words) <= 3 and not ENGLISH.unknown(words) and min(map(len, words)) > 2:
            if first in SENTENCES["verbs"].split():
                made.add(chance.choice(SENTENCES["with_a_verb"]).format(first, " ".join(rest)))
            else:
                made.add(chance.choice(SENTENCES["with_a_noun"]).format(" ".join(words)))
    return sorted(made)
