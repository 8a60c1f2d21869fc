"""Times speakable text on long and awkward responses: python -m tests.app.speech.speakable.benchmark"""

import time

from saywell.app.speech.speakable.sentences import finished_length, sentences

UNITS = [
    "The build passed in 12.5 s, and `src/main.py` is **fixed**. ",
    "A line of a long paragraph\n",
    "- an item\n",
    "|a|b|\n|-|-|\n",
    *[
        "字",
        "a",
        "1",
        "1,",
        "1.",
        "a/",
        "a.",
        "*a ",
        "[",
        "![",
        "[a](",
        "`a``",
        "<a ",
        "~~a ",
        "> ",
        "-",
        "❌ a",
        "$a ",
        "$\\frac{",
        "\\(",
        "x/a.py y/a.py ",
    ],
]


def milliseconds(work, text):
    began = time.process_time()
    work(text)
    return (time.process_time() - began) * 1000


def main():
    print(f"{'CPU ms':30} {'first of 2 MB':>14} {'all of 10 kB':>13} {'all of 40 kB':>13} {'finished':>9}")
    for unit in UNITS:
        huge = "Go " + unit * (2_000_000 // len(unit)) if len(unit) < 5 else unit * (2_000_000 // len(unit))
        first = milliseconds(lambda text: next(sentences(text, "en"), ""), huge)
        small, large = (milliseconds(lambda t: list(sentences(t, "en")), huge[:n]) for n in (10_000, 40_000))
        finished = milliseconds(finished_length, huge[:40_000])
        print(f"{unit[:26]!r:30} {first:14.1f} {small:13.0f} {large:13.0f} {finished:9.0f}", flush=True)


if __name__ == "__main__":
    main()
