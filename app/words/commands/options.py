"""Which of an agent's modes, models or efforts the user has named."""

import re

from saywell.app.conversation.session import OptionKind, OptionValue, SessionOption
from saywell.app.words.commands.phrasings import phrasings_for, plain, unspaced


def values_named(said: str, option: SessionOption, language: str) -> list[OptionValue]:
    """Those with exactly that name. Failing that, a mode by its first words and a model by any of them."""
    for phrasings in phrasings_for(language):
        said = phrasings.as_option(said)
    words = _spaced(said)
    names = {value: (_spaced(value.label), _spaced(value.id)) for value in option.values}
    if exact := [value for value, each in names.items() if unspaced(words) in map(unspaced, each)]:
        return exact
    if option.kind is OptionKind.EFFORT or not any(map(str.isalpha, words)):
        return []
    holds = str.startswith if option.kind is OptionKind.MODE else str.__contains__
    return [value for value, each in names.items() if any(holds(name, words) for name in each)]


def _spaced(name: str) -> str:
    """With a space around each word and each number."""
    return " ".join(["", *re.findall(r"\d+|[^\d ]+", plain(name)), ""])
