"""Names and plain sentences, as text, and as speech through `saywell talk --folder`."""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import soundfile

from saywell.app.ports.audio import HEARING_RATE
from saywell.app.runtime.names.indexer import ProjectListing
from saywell.app.words.names import sources
from saywell.app.words.names.index import NameIndex
from saywell.app.words.names.mending import mend_names
from tests.benchmarks.names.cases import name_cases, plain_cases
from tests.rig.agents.scripted_model import ScriptedModel
from tests.rig.app import Saywell, served_by, texts
from tests.rig.sound.recordings import synthesized

NEXT = "Next."  # typed after each clip, since one that is a command or is not heard makes no turn


def is_in(name, text):
    return bool(re.search(rf"(?<![\w./-]){re.escape(name)}(?![\w/-]|\.\w)", text))


def text(project, seed):
    """With a transcriber that makes no mistake. For `absent`, the names are first taken out of the index."""
    known = NameIndex(sources.gather(sources.always_known([]), {}, 1000))
    names, drawn, plain = (
        ProjectListing(project).names(),
        name_cases(project, 400, seed),
        plain_cases(project, 6000, seed),
    )
    gone = {_letters(Path(case.name).name) for case in drawn}
    whole = NameIndex(names)
    without = NameIndex({name: kind for name, kind in names.items() if _letters(Path(name).name) not in gone})

    def mended(case, index):
        said = re.sub(r"\b[A-Z](?:-[A-Z])+\b", lambda letters: letters[0].replace("-", ""), case.said)
        return mend_names(said, [known, index], NameIndex({}))

    def has_another(case):
        written = re.findall(r"[\w.-]*\w", mended(case, without))
        return any(
            word in names and _letters(word) not in _letters(case.said + case.name) for word in written
        )

    return {
        "names": len(drawn),
        "exact": sum(is_in(case.name, mended(case, whole)) for case in drawn),
        "absent_became_another": _count(
            "absent", [mended(case, without) for case in drawn if has_another(case)]
        ),
        "plain": len(plain),
        "changed": _count("changed", [now for case in plain if (now := mended(case, whole)) != case.said]),
    }


def spoken(project, voice, models, count, seed):
    """A plain sentence has changed if it is written otherwise than by the same model with no project."""
    drawn, plain = name_cases(project, count, seed), plain_cases(project, count // 2, seed)
    with tempfile.TemporaryDirectory() as folder:
        clips = [Path(folder, f"{number}.wav") for number in range(len(drawn + plain))]
        for file, case in zip(clips, drawn + plain, strict=True):
            soundfile.write(file, synthesized(case.said, voice=voice), HEARING_RATE)
        for model in models:
            heard = _heard(clips, model, "--folder", project)
            before, after = _heard(clips[len(drawn) :], model), heard[len(drawn) :]
            missed = [
                (case, words)
                for case, words in zip(drawn, heard, strict=False)
                if not is_in(case.name, words)
            ]
            yield {
                "model": model,
                "names": len(drawn),
                "exact": len(drawn) - _count("missed", [f"{case.name}: {words}" for case, words in missed]),
                "missed": Counter(case.kind for case, _ in missed),
                "plain": len(plain),
                "changed": _count(
                    "changed",
                    [f"{old} => {new}" for old, new in zip(before, after, strict=True) if old != new],
                ),
            }


def _heard(clips, model, *options):
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(lambda body: "Yes.") as agent:
        saywell = Saywell(Path(folder, "home"))
        saywell.configure(f'[hearing]\nmodel = "{model}"\nlanguage = "en"\n[voice]\nspeak = false')
        inputs = (part for clip in clips for part in (clip, "--type", NEXT))
        events = saywell.talk(*options, *inputs, *served_by(agent), timeout=None)
    return "".join(texts(events, "heard")).split(NEXT)[:-1]


def _letters(name):
    return re.sub(r"[\W_]", "", name.lower())


def _count(what, lines):
    for line in lines:
        print(f"{what}: {line}", file=sys.stderr)
    return len(lines)
