"""The simplest rules: the commonest class, and the best single feature (Holte 1993)."""

import numpy as np

from physiolab.core.compiling import compiled
from physiolab.learning.classifiers.base import Classifier, Count
from physiolab.learning.classifiers.splits import CLASS_MASK, RANK_SHIFT, Ranked, midpoint, rank
from physiolab.signals import Array


class ZeroR(Classifier):
    """Ignores the features."""

    BATCH = 2000
    WEAK = True

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.counts_ = np.bincount(y) + 1.0

    def _support(self, X: Array) -> Array:
        return np.tile(self.counts_, (len(X), 1))

    def _cross_support(
        self, X: Array, y: Array, classes: int, folds: Array, subsets: Array
    ) -> Array:
        # Fold -1 is counted in a spare place at the end.
        places = folds.max() + 2
        cells = folds % places + places * np.arange(len(folds))[:, None]
        inside = np.bincount((cells * classes + y).ravel(), minlength=len(folds) * places * classes)
        left = np.bincount(y, minlength=classes) - inside.reshape(-1, classes)
        counts = (left + (left > 0.0)).astype(float).take(cells, axis=0)
        return np.broadcast_to(counts, (len(subsets), *counts.shape))


class OneR(Classifier):
    """Cuts one feature into intervals whose majority class has at least `bucket` rows."""

    WEAK = True

    def __init__(self, bucket: Count = 6) -> None:
        self.bucket = bucket

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        data = rank(X, y, classes)
        rules = [_intervals(data, feature, self.bucket) for feature in range(X.shape[1])]
        self.feature_ = np.argmax([right for _, _, right in rules])
        self.cuts_, self.answers_, _ = rules[self.feature_]

    def _support(self, X: Array) -> Array:
        interval = np.searchsorted(self.cuts_, X[:, self.feature_], side="right")
        return np.eye(len(self.classes_))[self.answers_[interval]]


@compiled
def _intervals(data: Ranked, feature: int, bucket: int) -> tuple[Array, Array, int]:
    """The cuts, each interval's class, and how many rows that gets right."""
    keys = data.keys[feature]
    cuts, answers, found, right = np.empty(len(keys)), np.empty(len(keys), np.int64), 0, 0
    held, equal = np.zeros(data.classes, np.int64), np.zeros(data.classes, np.int64)
    start = 0
    for i in range(1, len(keys) + 1):
        equal[keys[i - 1] & CLASS_MASK] += 1
        if i < len(keys) and keys[i] >> RANK_SHIFT == keys[i - 1] >> RANK_SHIFT:
            continue
        # Rows of one value stay together. A full bucket ends where they favour another class.
        if held.max() >= bucket and equal.argmax() != held.argmax():
            cuts[found], answers[found] = midpoint(data.levels[feature], keys, start), held.argmax()
            found, right = found + 1, right + int(held.max())
            held[:] = 0
        held += equal
        equal[:] = 0
        start = i
    answers[found] = held.argmax()
    changes = np.flatnonzero(answers[:found] != answers[1 : found + 1])
    return cuts[changes], np.append(answers[changes], answers[found]), right + int(held.max())
