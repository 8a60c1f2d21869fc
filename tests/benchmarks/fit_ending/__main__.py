"""Fits the weights by which Parakeet tells that a sentence is over, and writes them. It takes ten minutes.

    uv run python -m tests.benchmarks.fit_ending RECORDINGS

RECORDINGS is the hearing benchmark's folder, and that benchmark's trial `endings` scores the result.
"""

import argparse
from itertools import chain
from pathlib import Path

import numpy as np

from saywell import resources
from saywell.app.system.process import use_one_blas_thread
from saywell.audio.hearing.judges.words import ENDING_WEIGHT
from saywell.audio.inference import AbortableRun
from saywell.audio.transcribers.parakeet.ending import WEIGHTS_FILE, closing_features
from saywell.audio.transcribers.parakeet.network import ParakeetNetwork
from tests.benchmarks.fit_ending import examples
from tests.rig import needs

_PENALTY = 1.5  # on the squared weights. Eight times as much scores nearly the same.
_FINISHED = 0.6  # what the finished examples weigh in all. More answers sooner, and talks over more pauses.
_TIMES_THE_TONE = 2  # what these log-odds count in the judge, beside those of the closing tone
_HEADER = (
    "Written by tests/benchmarks/fit_ending: a weight for each of the encoder's outputs, and the intercept."
)


def regression(features, finished):
    """Logistic, by Newton's method."""
    share = np.where(finished, _FINISHED / finished.mean(), (1 - _FINISHED) / (1 - finished.mean()))
    weights = np.zeros(features.shape[1])
    penalty = np.append(np.full(len(weights) - 1, _PENALTY), 0)
    for _ in range(10):
        chance = 1 / (1 + np.exp(-features @ weights))
        slope = features.T @ (share * (chance - finished)) + penalty * weights
        curvature = (features.T * share * chance * (1 - chance)) @ features + np.diag(penalty)
        weights -= np.linalg.solve(curvature, slope)
    return weights


def write(weights):
    file = Path(resources.__file__).with_name(WEIGHTS_FILE)
    np.savetxt(file, weights * _TIMES_THE_TONE / ENDING_WEIGHT, "%.3f", header=_HEADER)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recordings", type=Path)
    data, chance = parser.parse_args().recordings, np.random.default_rng(0)
    use_one_blas_thread()
    network, features, finished = ParakeetNetwork(needs.parakeet()), [], []
    kinds = examples.recorded(data, chance), examples.synthesized(chance), examples.short(data, chance)
    for example in chain(*kinds):
        features.append(closing_features(network.encode(example.samples, AbortableRun())))
        finished.append(example.finished)
    write(regression(np.array(features), np.array(finished)))
    print(f"Fitted on {len(finished):,} pieces, {sum(finished):,} of them finished.")


if __name__ == "__main__":
    main()
