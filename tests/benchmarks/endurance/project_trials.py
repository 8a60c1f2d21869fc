"""The app while it indexes the names of a very large project."""

import random
import tempfile
import time
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import numpy as np
import psutil

from saywell.app.main.control.client import request
from saywell.app.runtime.names.indexer import index_project
from saywell.app.words.dictionary import ordinary_words
from saywell.app.words.names import sources
from saywell.app.words.names.index import NameIndex
from saywell.app.words.names.mending import mend_names
from saywell.app.words.names.transcript import prepare_patterns
from tests.benchmarks.endurance.installation import soon, status
from tests.benchmarks.endurance.load_trials import PROSE, gaps_in
from tests.benchmarks.names.cases import ENGLISH, SENTENCES, name_cases
from tests.rig.app import PROGRAM


def write_project(folder, files):
    """Twenty functions a file, named from 3,000 common words, of which a few are used far the most."""
    chance = random.Random(0)
    words = [word for word, _ in ENGLISH.word_frequency.dictionary.most_common(3500)[500:] if word.isalpha()]
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(words))))

    def name(count):
        return "_".join(chance.choices(words, cum_weights=weights, k=count))

    folders = [folder / name(1) / name(2) for _ in range(files // 20)]
    for each in folders:
        each.mkdir(parents=True, exist_ok=True)
    (folder / ".gitignore").write_text("".join(f"*.ignored{number}\n" for number in range(50)))
    for _ in range(files):
        code = (f"def {name(3)}({name(2)}):\n    return {name(2)}(1)  # {PROSE}\n\n" for _ in range(20))
        (chance.choice(folders) / f"{name(chance.choice((2, 3)))}.py").write_text("".join(code))


def names(saywell, files):
    """A response is read aloud all the while. Then this process times the mending, in CPU time."""
    saywell.reply = lambda body: PROSE * 2000
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "project")
        project.mkdir()
        with saywell.running(PROGRAM, "--agent", "front", "--folder", project) as process:
            saywell.warm_up()
            write_project(project, files)
            request("read-full")  # the folder is looked at again when that ends
            saywell.room.wait_for_sound(saywell.room.now())
            result = _while_indexing(saywell, psutil.Process(process.pid))
        return result | _mending(project) | {"glitches": saywell.room.glitches}


def _while_indexing(saywell, app):
    request("stop")
    before = app.memory_info().rss
    child = soon(
        lambda: next((each for each in app.children() if "indexer" in str(each.cmdline())), None), "it"
    )
    request("read-full")
    saywell.room.wait_for_sound(saywell.room.now() + 0.3)
    began, sizes, cpu = time.monotonic(), [], []

    def is_indexing():
        with suppress(psutil.NoSuchProcess):
            sizes.append(child.memory_info().rss)
            cpu.append(sum(child.cpu_times()[:2]))
            return True

    during = _smoothness(saywell, is_indexing)
    end = 2 * time.monotonic() - began
    return {
        "indexer_cpu_seconds": round(max(cpu), 1),
        "indexer_mb": max(sizes) >> 20,
        "app_grew_mb": (app.memory_info().rss - before) >> 20,
        "while_indexing": during,
        "as_long_after": _smoothness(saywell, lambda: time.monotonic() < end),
    }


def _smoothness(saywell, goes_on):
    since, pings = saywell.room.now(), []
    while goes_on():
        pings.append(saywell.screen.ping())
        time.sleep(0.02)
    time.sleep(0.5)
    assert status()["activity"] == "speaking"
    return {"slowest_ping_ms": round(1000 * max(pings)), "gaps": gaps_in(saywell.room.heard(since).samples)}


def _mending(project):
    index, nothing, seconds = index_project(project).names, NameIndex({}), []
    known = NameIndex(sources.gather(sources.always_known([]), {}, 1000))
    ordinary_words()
    prepare_patterns()
    said = [case.said for case in name_cases(project, 300, 0)]
    # A letter of each is misheard too, since a near miss takes longest.
    for words in (*said, *(words.replace("r", "l", 1) for words in said), *SENTENCES["plain"].splitlines()):
        began = time.process_time()
        mend_names(words, [known, index], nothing)
        seconds.append(time.process_time() - began)
    return {
        "mending_ms": dict(
            zip(("median", "p99"), np.percentile(seconds, (50, 99)).round(4) * 1000, strict=True)
        )
    }
