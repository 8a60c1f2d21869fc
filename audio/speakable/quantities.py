"""English money, units and ranges."""

import re

from saywell.audio.speakable.numbers import NUMBER, say_amount, spell
from saywell.audio.speakable.symbols import rewrite, rules

_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "", ""),
    "₹": ("rupee", "rupees", "", ""),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_SCALE = r"(?:([kKmMbBT]|bn| (?:thousand|million|billion|trillion))\b)?"

# A lone "m", "B" or "in" could be several things, and is said as it is written.
_UNITS = {
    "ns": "nanosecond", "µs": "microsecond", "μs": "microsecond", "ms": "millisecond", "s": "second",
    "sec": "second", "secs": "second", "min": "minute", "mins": "minute", "h": "hour", "hr": "hour",
    "hrs": "hour", "bytes": "byte",
    "kB": "kilobyte", "KB": "kilobyte", "MB": "megabyte", "GB": "gigabyte", "TB": "terabyte",
    "PB": "petabyte", "KiB": "kibibyte", "MiB": "mebibyte", "GiB": "gibibyte", "TiB": "tebibyte",
    "Mb": "megabit", "Gb": "gigabit", "kbps": "kilobit per second", "Mbps": "megabit per second",
    "Gbps": "gigabit per second", "Hz": "hertz", "kHz": "kilohertz", "MHz": "megahertz", "GHz": "gigahertz",
    "nm": "nanometer", "mm": "millimeter", "cm": "centimeter", "km": "kilometer", "mi": "mile", "ft": "foot",
    "mg": "milligram", "g": "gram", "kg": "kilogram", "lb": "pound", "lbs": "pound", "oz": "ounce",
    "ml": "milliliter", "mL": "milliliter", "mph": "mile per hour", "m/s": "meter per second",
    "px": "pixel", "fps": "frame per second", "rpm": "revolution per minute", "dB": "decibel",
    "W": "watt", "kW": "kilowatt", "kWh": "kilowatt-hour", "V": "volt", "mAh": "milliamp-hour",
    "°C": "degree Celsius", "℃": "degree Celsius", "°F": "degree Fahrenheit", "℉": "degree Fahrenheit",
    "°": "degree", "%": "percent", "¢": "cent", "€": "euro", "USD": "US-dollar", "EUR": "euro",
}  # fmt: skip
_UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_PERIODS = {
    "s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "mo": "month", "yr": "year",
    **{word: word for word in ("second", "minute", "hour", "day", "week", "month", "year", "user")},
}  # fmt: skip
_PER = rf"(?:/({'|'.join(_PERIODS)})\b)?"
_RANGE_START = rf"(?<![\w.,-])({NUMBER})"


def _plural(unit: str) -> str:
    noun, space, rest = unit.partition(" ")
    if not noun.endswith(("hertz", "percent")):
        noun = "feet" if noun == "foot" else noun + "s"
    return noun + space + rest


def _per(period: str | None) -> str:
    return f" per {_PERIODS[period]}" if period else ""


def _scaled(number: str, scale: str | None) -> str:
    return say_amount(number) + (f" {_SCALES.get(scale[0].lower(), scale.strip())}" if scale else "")


def _money(found: re.Match[str]) -> str:
    sign, number, scale, upper, upper_scale, period = found.groups()
    one, many, coin, coins = _CURRENCIES[sign]
    whole, _, fraction = number.partition(".")
    if upper:
        said = f"{_scaled(number, scale)} to {_scaled(upper, upper_scale)} {many}"
    elif scale or not coin or len(fraction) != 2:
        said = f"{_scaled(number, scale)} {one if number == '1' and not scale else many}"
    else:
        large = f"{say_amount(whole or '0')} {one if whole == '1' else many}"
        small = f"{spell(int(fraction))} {coin if fraction == '01' else coins}"
        said = large if fraction == "00" else small if whole in ("", "0") else f"{large} and {small}"
    return f" {said}{_per(period)} "


def _measure(found: re.Match[str]) -> str:
    number, joint, unit, period = found.groups()
    before = found.string[max(0, found.start() - 12) : found.start()]
    # "It returns 404s" counts no seconds.
    is_status = unit == "s" and not joint and re.fullmatch(r"40[0-9]|429|50[0-4]", number)
    if is_status and re.search(r"\b(?:return\w*|throw\w*|got|gets?|getting|some|no|many) $", before):
        return say_amount(number) + "s"
    singular = number == "1" or joint == "-" or re.search(r"\b[Aa]n? $", before)
    return f" {say_amount(number)} {_UNITS[unit] if singular else _plural(_UNITS[unit])}{_per(period)} "


def _spaced_range(found: re.Match[str]) -> str:
    """In "Step 1 - 5 min", the dash is only a pause."""
    is_label = re.search(r"\b[A-Z]\w+ $", found.string[max(0, found.start() - 12) : found.start()])
    return found[0] if is_label else f"{found[1]} to {found[2]}"


_RULES = rules(
    (rf"([$€£¥₹]) ?({NUMBER}){_SCALE}(?:[-–][$€£¥₹]?({NUMBER}){_SCALE})?{_PER}", _money),
    (rf"{_RANGE_START}( ?(?:{_UNIT}|[kKMx]))?(?:-| ?– ?)(?={NUMBER}(?![-\d]))", r"\1\2 to "),
    (rf"{_RANGE_START} - ({NUMBER})(?= ?(?:{_UNIT})(?!\w))", _spaced_range),
    (r"(?<=\d)h ?(\d\d?)m(?![A-Za-z])", r"h \1min "),
    (r"(?<=\d)m(?= ?[\d.]{1,6}s\b)", "min "),
    (rf"(?<![A-Za-z])({NUMBER})([ -]?)({_UNIT})(?![\w'’]){_PER}", _measure),
    (rf"(?<![A-Za-z])({NUMBER})(k|M|bn|(?<!\b[248])K)\b", lambda found: _scaled(found[1], found[2])),
    (r"(?<=\d)[x×](?!\w)", " times"),
    (r"(?<=[a-z])/(s|sec|min)\b", lambda found: _per(found[1])),
)


def say_quantities(text: str) -> str:
    return rewrite(text, _RULES)
