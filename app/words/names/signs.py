"""Writes spoken signs as signs inside paths, flags and identifiers, which need not be the project's."""

import re
from collections.abc import Callable
from functools import partial

from saywell.app.words.english import letters
from saywell.app.words.names.forms import ENDINGS
from saywell.app.words.names.grammar import is_a, may_be_a_verb, phrase
from saywell.app.words.names.index import NameKind

Spelled = Callable[[str, NameKind], str]
"""The known name of this kind for these words, if any."""

_SIGNS = {"slash": "/", "underscore": "_", "dash": "-", "hyphen": "-"}
_ROOTS = {"dot": ".", "dot dot": "..", "tilde": "~", "tilda": "~"}
_CONTEXT = 60  # characters on each side

_SAID_ENDINGS = "|".join(" ?".join(said) for said in sorted(ENDINGS, key=len, reverse=True))
_ENDING = re.compile(
    rf"(?<![\w.-])(\w[\w.-]*?(?: dot \w+){{0,2}}?)(,? dot |\.(?=pie?\b))"
    rf"({_SAID_ENDINGS})(?![\w-]|\.\w|['’]t| dot )",
    re.IGNORECASE,
)
_LONG_FLAG = re.compile(
    r"(?<![\w-])(dash,?[ -]dash,?[ -]|double[ -]dash |--)((?:(?!dash\b)[a-z][\w-]*,? ?){1,4})", re.IGNORECASE
)
_SHORT_FLAG = re.compile(
    r"(?<![\w-])([\w-]+) dash (capital )?"
    r"((?:l a(?! \w\w)|[b-z]|[b-df-hj-np-tv-xz]{2,3}|la|a(?! \w\w))(?: [b-hj-z])*)(?![\w'’-])",
    re.IGNORECASE,
)
_PART = r"(?:dot |\.|--)?\w[\w./-]*(?<![.-])"
_LINK = r"(?:^|(?:,|(?<=etc)\.)?[ -])(?:forward )?(slash|underscore|dash|hyphen),?[ -]"
_CHAIN = re.compile(rf"(?:^|(?<![\w./-])-?{_PART})(?:{_LINK}{_PART})+", re.IGNORECASE)


def with_signs(text: str, spelled: Spelled) -> str:
    text = _ENDING.sub(partial(_with_ending, spelled), text)
    text = _LONG_FLAG.sub(partial(_long_flag, spelled), text)
    text = _SHORT_FLAG.sub(_short_flag, text)
    return _CHAIN.sub(partial(_chain, spelled), text)


def _with_ending(spelled: Spelled, found: re.Match[str]) -> str:
    stem, said = found[1], letters(found[3])
    if is_a("{grammar}", stem.split()[0]) or _precedes("files", found):  # "a dot pie file"
        return found[0]
    if is_a("star|asterisk", stem):  # a pattern more likely than a name, but only the agent can tell
        return found[0]
    is_a_verb = may_be_a_verb(stem.lower()) and not _precedes("{finite}", found)
    if is_a_verb and _follows("{verb_is_due}", found):  # "We use dot net"
        return found[0]
    is_a_file = _follows("slash|open|edit|{destroys}|{new_name}", found)
    if said == "text" and not is_a_file and spelled(stem, NameKind.VARIABLE):
        return f"{stem}.text"
    in_a_sentence = _follows(r"{determiner}( \w+)?", found) or not _precedes("{end}", found)
    if is_a("{everyday_ending}", said) and in_a_sentence:  # "Where did the red dot go?"
        return found[0]
    name, *inner = stem.split(" dot ")
    return ".".join(
        [name, *(part if is_a("{everyday_ending}", part) else _ending(part) for part in inner), _ending(said)]
    )


def _ending(said: str) -> str:
    return "yml" if said.lower() == "yml" else ENDINGS.get(said.lower(), said)


def _long_flag(spelled: Spelled, found: re.Match[str]) -> str:
    said = found[2]
    ends = [word.end() for word in re.finditer(r"[\w-]+", said)]
    first, after = said[: ends[0]], found.string[found.start(2) + ends[0] :]
    is_a_path = re.match(r"[./]\w", after) or (
        after.startswith(" slash ") and spelled(first, NameKind.FOLDER)
    )
    if is_a_path and found[1] != "--":  # "git checkout -- main.go"
        return f"-- {said}"
    for end in reversed(ends):
        # A transcriber that wrote the dashes has written the flag, unless it put a space inside.
        if (found[1] != "--" or end > ends[0]) and (flag := spelled(said[:end], NameKind.FLAG)):
            return flag + said[end:]
    if found[1] == "--" or is_a("a|an|the|and|or|is|dot|i", first):
        return found[0]
    end = ends[0]
    if said.lower().startswith("no "):  # with one more word, or with the words of a known flag
        known = (end for end in reversed(ends[2:]) if spelled(said[ends[0] : end], NameKind.FLAG))
        end = next(known, ends[:2][-1])
    return f"--{said[:end].replace(' ', '-').lower()}{said[end:]}"


def _short_flag(found: re.Match[str]) -> str:
    if is_a("{determiner}|{subject}|dash", found[1]) or not _precedes(
        r"(?!dot (?!slash|dot)|dash \w\w)\S+", found
    ):
        return found[0]
    flags = found[3].replace(" ", "")
    return f"{found[1]} -{flags.upper() if found[2] else flags.lower()}"


def _chain(spelled: Spelled, found: re.Match[str]) -> str:
    pieces = re.split(_LINK, found[0], flags=re.IGNORECASE)
    parts, signs, outside = pieces[::2], [_SIGNS[word.lower()] for word in pieces[1::2]], ""
    if "/" not in signs:
        is_code = _has_a_sign(parts) or signs.count("_") > 1 or _follows("{new_name}|{names_a_value}", found)
        if (
            not (is_code and parts[0])
            or is_a("a|an|the|to|with|by", parts[0])
            or is_a("{grammar}", parts[-1])
        ):
            return found[0]
    elif root := _ROOTS.get(parts[0].lower()):
        parts[0] = root
    else:
        folders = [bool(spelled(part, NameKind.FOLDER)) for part in parts]
        is_first_step = folders[0] or _follows("{names_a_branch}", found)
        # In "Delete test slash a.py", the verb has been said.
        is_an_object = _follows("{request}|{destroys}|(?!to ){preposition}", found) and not folders[1]
        is_first_step = is_first_step or (is_an_object and is_a("{request}", parts[0]))
        if not is_first_step and is_a(r"{before_a_path}|-\S+", parts[0]):
            outside, parts[0] = f"{parts[0]} ", ""
        if not _is_path(parts, sum(folders), found):
            return found[0]
    written = (_written(part, spelled if "/" in signs else None) for part in parts)
    return outside + "".join(sign + part for sign, part in zip(["", *signs], written, strict=True))


def _is_path(parts: list[str], folders: int, found: re.Match[str]) -> bool:
    """False for "slash compact" and "a writer slash director"."""
    if _has_a_sign(parts) or folders > (len(parts) < 3) or _follows("{names_a_branch}", found):
        return True
    is_absolute = not parts[0] and found.start() > 0
    return is_absolute and (_precedes("endpoint|route", found) or (folders > 0 and _precedes("{end}", found)))


def _has_a_sign(parts: list[str]) -> bool:
    return any(re.search(r"[./_][^\W\d]|^--", part) for part in parts)


def _written(part: str, spelled: Spelled | None) -> str:
    part = re.sub("(?i)^dot ", ".", part)
    if _has_a_sign([part]):
        return part
    return (spelled and spelled(part, NameKind.FOLDER)) or part.lower()


def _follows(pattern: str, found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - _CONTEXT) : found.start()].lower()
    line = "^ " * (found.start() <= _CONTEXT) + re.sub(r"(?<=\w)([,.?!:;]|'s)(?= )", r" \1", before)
    return bool(re.search(rf"(?<!\w){phrase(pattern).pattern}$", line))


def _precedes(pattern: str, found: re.Match[str]) -> bool:
    after = re.findall(r"[\w']+|\S", found.string[found.end() : found.end() + _CONTEXT].lower())
    return bool(phrase(pattern).match(" ".join([*after, "$ "])))
