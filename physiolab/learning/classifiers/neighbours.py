"""Nearest neighbours (Aha and Kibler 1991)."""

from typing import Literal

import numpy as np

from physiolab.core.compiling import compiled_with_checks
from physiolab.learning.classifiers.base import Classifier, Count
from physiolab.signals import Array

_ROWS_AT_ONCE = 256


class IBk(Classifier):
    """Euclidean distance on features scaled to their range. Ties for the last place all vote."""

    KEEPS_ROWS = True

    def __init__(
        self, neighbours: Count = 1, weighting: Literal["equal", "inverse", "similarity"] = "equal"
    ) -> None:
        self.neighbours, self.weighting = neighbours, weighting

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.rows_, self.members_ = X.copy(), np.eye(classes)[y]

    def _support(self, X: Array) -> Array:
        blocks = np.array_split(X, -(-len(X) // _ROWS_AT_ONCE))
        return np.concatenate([self._votes(block) for block in blocks]) + 1 / len(self.rows_)

    def _votes(self, X: Array) -> Array:
        # The query widens the range, so that no difference exceeds 1.
        span = np.maximum(X, self.rows_.max(axis=0)) - np.minimum(X, self.rows_.min(axis=0))
        distance = _distances(X, self.rows_, 1 / np.where(span > 0, span, np.inf))
        last = min(self.neighbours, len(self.rows_)) - 1
        near = distance <= np.partition(distance, last, axis=1)[:, last, None] * (1 + 1e-12)
        if self.weighting == "equal":
            return near @ self.members_
        weight = 1 / (distance + 0.001) if self.weighting == "inverse" else 1 - distance
        return (near * weight) @ self.members_


@compiled_with_checks
def _distances(X: Array, rows: Array, scale: Array) -> Array:
    """The root mean square of the scaled differences, from each query to each row."""
    squares = np.zeros((len(X), len(rows)))
    for query in range(len(X)):
        for row in range(len(rows)):
            for f in range(X.shape[1]):
                squares[query, row] += ((X[query, f] - rows[row, f]) * scale[query, f]) ** 2
    return np.sqrt(squares / X.shape[1])
