"""Wrapper feature selection: a subset's merit is the classifier's cross-validated accuracy."""

from collections.abc import Callable

import numpy as np

from physiolab.learning.classifiers.base import Classifier
from physiolab.learning.classifiers.rules.one_r import ZeroR
from physiolab.learning.metrics import accuracy
from physiolab.learning.problem import Problem
from physiolab.learning.recipe import Selection
from physiolab.learning.search.subsets import BEST_FIRST, GREEDY, search_subsets
from physiolab.signals import Array

_FOLDS = 5
_STEADY = 0.01


def select_features(
    classifier: Classifier, problem: Problem, selection: Selection, seed: int
) -> list[int]:
    """Perhaps none, where no feature beats answering the commonest class."""
    if selection.method == "none":
        return list(range(problem.X.shape[1]))
    strategy = GREEDY if selection.method == "forward" else BEST_FIRST
    folds = problem.folds(_FOLDS, selection.repeats, seed)

    with_features, without = (
        each.validator(problem.X, problem.y, problem.classes, folds)
        for each in (classifier, ZeroR())
    )

    def merits(subsets: Array, best: float) -> Array:
        validate = with_features if subsets.shape[1] else without

        def errors(who: Array | slice, repeats: slice) -> Array:
            return 1 - accuracy(validate(subsets[who], repeats), problem.y)

        at_once = len(folds) <= 2 or len(subsets) * len(folds) * _FOLDS <= classifier.BATCH
        if at_once or not subsets.size:
            return _merits(errors(slice(None), slice(None)))
        return _race(errors, (len(subsets), len(folds)), best if strategy == GREEDY else None)

    return list(search_subsets(problem.X.shape[1], merits, strategy))


def _merits(errors: Array) -> Array:
    """A subset gets two repeats, and more while its error's SD is over 1% of its mean.

    NaN for one that needs a repeat which has not been run.
    """
    runs = np.arange(1, errors.shape[1] + 1)
    means = errors.cumsum(axis=1) / runs
    steady = (errors**2).cumsum(axis=1) / runs <= (1 + _STEADY**2) * means**2
    steady[:, 0], steady[:, -1] = False, True
    # Rounded, so that equal numbers of mistakes tie whatever their order.
    return (1 - means[np.arange(len(means)), steady.argmax(axis=1)]).round(9)


def _race(
    score: Callable[[Array | slice, slice], Array], shape: tuple[int, int], to_beat: float | None
) -> Array:
    """The merits. Given `to_beat` only the winner matters, and those sure to lose get 0."""
    errors, everyone = np.full(shape, np.nan), np.arange(shape[0])

    def complete(who: Array, least: float) -> Array:
        for repeat in range(2, shape[1]):
            hopeful = 1 - errors[who, :repeat].sum(axis=1) / shape[1] >= least - 1e-9
            if len(due := who[np.isnan(_merits(errors[who])) & hopeful]):
                errors[due, repeat : repeat + 1] = score(due, slice(repeat, repeat + 1))
        return np.nan_to_num(_merits(errors[who]))

    errors[:, :2] = score(everyone, slice(2))
    if to_beat is None:
        return complete(everyone, 0.0)
    leader = errors[:, :2].sum(axis=1).argmin(keepdims=True)
    return complete(everyone, max(to_beat, complete(leader, to_beat)[0]))
