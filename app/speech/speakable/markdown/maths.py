"""Finds LaTeX in Markdown, and writes it with the ordinary signs that the readers know."""

import re
import unicodedata
from html.entities import html5

from markdown_it.rules_inline import StateInline

from saywell.app.speech.speakable.lexicon import LATEX

INVISIBLE_TIMES = "\u2062"  # keeps the h of "2h" from being a unit
_DEEPEST = 6  # braces; those outside that many are only pauses

# A dollar sign opens a formula when it touches its first character, and closes one when it touches its last
# and no amount or name follows. A price with ordinary words after it opens none.
_FORMULA = re.compile(
    r"""(?<!\$)\$\$([^$]++)\$\$(?!\$) | \\\(((?:(?!\\[()]).)++)\\\)
    | \\\[(?=\s|[^]]{0,99}[=^{])((?:(?!\\[][]).)++)\\\]
    | (?<![A-Za-z\d$])\$(?![\s,.;:)/]|\d[^$\\]*\ \(?[a-z]{2,}\ )
        ((?:\\.|[^$`\\])++) (?<![\s(])\$(?![{(]|\.?\d|(?!th\b)[A-Za-z])
    | (?<!\d\ )(?<!\d)\$\ (\w|(?=[^$]*[\\=^])[^$`]+)\ \$
    | (?<![\w:.\\])(\\(?:frac|boxed|sqrt|times|cdot|[nlg]eq|approx)\b(?:\{(?:[^{}]|\{[^{}]*\})*+\})*+)""",
    re.VERBOSE | re.DOTALL,
)
_ARGUMENT = r"\s*+(?:\{([^{}]*)\}|(\w))"

# Patterns and their replacements, in order. Those for braces are repeated, from the innermost outwards.
_SIGNS = (
    (r"(?<=\d)(?=\s*[A-Za-z])", INVISIBLE_TIMES),
    (r"\\\\", ", "),
    (r"\\(?:begin|end)\{\w+\*?\}|\\(?:left|right|[Bb]igg?|q?quad|displaystyle|limits)\b|\\[,;:! ]|[&~]", " "),
    (r"(?<=[\d)])(?<!_\d) ?(?=\()", " × "),
    (r"(?<![a-z]{3})-|-(?![a-z]{3})", "−"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\{,\}", ","),
    (r"(\.\d*)\\overline\{(\d+)\}", r"\1\2 repeating "),
    (r"(?<=[\w)])!(?!=)", " factorial "),
    (r"(?<![\w)])\|([^|]+)\|", r" the absolute value of (\1)"),
    (r"(?<=\b[A-Za-z])'(?![a-z])", "′"),
    (r"[<>]=?", r" \g<0> "),
)
_BRACES = (
    (rf"\\[dt]?frac{_ARGUMENT}{_ARGUMENT}", r" (\1\2)/(\3\4) "),
    (rf"\\binom{_ARGUMENT}{_ARGUMENT}", r" (\1\2 choose \3\4) "),
    (rf"\\sqrt\[(\w+)\]{_ARGUMENT}", r" (\2\3)^(1/\1) "),
    (rf"(\\(?:sum|prod|int))_{_ARGUMENT}\^{_ARGUMENT}", r"\1 (\2\3 → \4\5) "),
    (r"\\(?:text[a-z]*|math[a-z]+|boxed|operatorname)\{([^{}]*)\}", r" \1 "),
    (r"([_^]|\\(?![dt]?frac|binom|text|math|boxed)[a-z]+)\{([^{}]*)\}", r"\1(\2)"),
)
_DIVISIONS = (
    (r"(?<=[ _^/])\((−?[\w.\u2062]+)\)", r"\1"),
    (r"(?<![\w.^])(\d)/([2-9])(?![\w.]?\d|[\^\u2062])", r"\1⁄\2"),
    (r"(?<!m)/|/(?![sh]\b)", " ÷ "),
    (r" +\^", "^"),
    (r"\[", "("),  # which would be taken for a citation
)


def read_formula(state: StateInline, silent: bool) -> bool:
    """A rule for markdown-it, which would otherwise take a formula's signs for emphasis and escapes."""
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found and not silent:
        text = found[found.lastindex or 0]
        for pattern, replacement in (*_SIGNS, *_BRACES * min(_DEEPEST, 1 + text.count("{")), *_DIVISIONS):
            text = re.sub(pattern, replacement, text)
        state.push("formula", "", 0).content = re.sub(r"\\([A-Za-z]+|.)", _sign, text)
    state.pos = found.end() if found else state.pos
    return bool(found)


def _sign(command: re.Match[str]) -> str:
    """HTML names most mathematical signs as LaTeX does. Any other command is said by its name."""
    name, sign = command[1], html5.get(f"{command[1]};", "?")
    sign = LATEX.get(name) or (sign if unicodedata.category(sign[0]) == "Sm" else name)
    return f" {sign} " if name.isalpha() else name
