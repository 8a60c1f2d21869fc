"""How well a project's names are heard: the trials of docs/names.md, one JSON line each.

    uv run python -m tests.benchmarks.names PROJECT... [--model parakeet] [--model base]

Without a model, only the trials on text are run. What went wrong is printed on standard error.
"""

import argparse
import json
import tomllib
from pathlib import Path

from tests.benchmarks.names import cases, trials

VOICES = ["en_US-ljspeech-medium", "en_US-john-medium"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("projects", nargs="+", type=Path, metavar="PROJECT")
    parser.add_argument("--model", action="append", default=[], help="a value of hearing.model")
    parser.add_argument("--voice", action="append", help=f"of Piper; by default {' and '.join(VOICES)}")
    parser.add_argument(
        "-n", type=int, default=100, help="names of each project, with half as many plain sentences"
    )
    parser.add_argument("--seed", type=int, default=2)
    parser.add_argument("--untuned", action="store_true", help="use the sentences of untuned.toml")
    arguments = parser.parse_args()
    if arguments.untuned:
        cases.SENTENCES.update(tomllib.loads(Path(__file__).with_name("untuned.toml").read_text("utf-8")))
    for project in map(Path.resolve, arguments.projects):
        print(json.dumps({"trial": "text", "project": project.name, **trials.text(project, arguments.seed)}))
        for voice in (arguments.voice or VOICES) if arguments.model else ():
            for result in trials.spoken(project, voice, arguments.model, arguments.n, arguments.seed):
                print(
                    json.dumps({"trial": "spoken", "project": project.name, "voice": voice, **result}),
                    flush=True,
                )


if __name__ == "__main__":
    main()
