"""Cross-validation of one classifier that has nothing left to choose."""

from functools import partial

import numpy as np

from physiolab.learning.classifiers.base import Classifier
from physiolab.learning.jobs.work import Numbers, Work
from physiolab.learning.problem import Problem
from physiolab.signals import Array

_MOST_CELLS, _FEWEST_FITS = 1_000_000, 80


def cross_validate(classifier: Classifier, problem: Problem, folds: Array, work: Work) -> Array:
    """Probabilities by partition, row and class, computed in pieces that suit the classifier."""
    count = folds.max() + 1
    # Bounded by the table's size too, so that a piece never takes long.
    fits = min(
        classifier.BATCH,
        _FEWEST_FITS * max(1, _MOST_CELLS // _FEWEST_FITS // (problem.X.size or 1)),
    )
    if fits >= count:
        starts = range(0, len(folds), fits // count)
        pieces = [(slice(first, first + starts.step), 0, count) for first in starts]
    else:
        pieces = [
            (slice(r, r + 1), first, first + fits)
            for r in range(len(folds))
            for first in range(0, count, fits)
        ]
    results = work.map("Testing", partial(_piece, classifier, problem, folds), pieces, Numbers)
    probabilities = np.empty((*folds.shape, problem.classes))
    for (runs, first, last), result in zip(pieces, results, strict=True):
        probabilities[runs][(folds[runs] >= first) & (folds[runs] < last)] = result
    return probabilities


def _piece(
    classifier: Classifier, problem: Problem, folds: Array, piece: tuple[slice, int, int], _: Work
) -> Array:
    runs, first, last = piece
    tested = (folds[runs] >= first) & (folds[runs] < last)
    own = np.where(tested, folds[runs] - first, -1)
    return classifier.cross_validate(problem.X, problem.y, problem.classes, own)[0][tested]
