"""Ridge regression on the classes with a Gaussian kernel (Rifkin et al. 2003).

The kernel is taken to a sample of the rows only (Williams and Seeger 2001), so the time that it
needs grows in proportion to their number.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.learning.classifiers.base import Classifier, Positive, Seed, from_logs
from physiolab.learning.classifiers.logistic import standard_scale
from physiolab.signals import Array

_ROWS_AT_ONCE = 1024
_FARTHEST = 1e6
_JITTER = 1e-6


class KernelRidge(Classifier):
    """`gamma` is for each standardised feature, and `ridge` for each row."""

    KEEPS_ROWS = True

    def __init__(
        self,
        centres: Annotated[int, Field(ge=1, le=10_000)] = 800,
        gamma: Positive = 0.5,
        ridge: Positive = 6e-4,
        seed: Seed = 0,
    ) -> None:
        self.centres, self.gamma, self.ridge, self.seed = centres, gamma, ridge, seed

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.mean_, self.scale_ = standard_scale(X)
        chosen = X[np.random.default_rng(self.seed).permutation(len(X))[: self.centres]]
        self.centres_, goals = self._scaled(chosen), 2 * np.eye(classes)[y] - 1
        self.offsets_ = goals.mean(axis=0)
        gram = len(X) * self.ridge * self._kernel(chosen) + _JITTER * np.eye(len(chosen))
        pull = np.zeros((len(chosen), classes))
        for rows in _blocks(len(X)):
            kernel = self._kernel(X[rows])
            gram += kernel.T @ kernel
            pull += kernel.T @ (goals[rows] - self.offsets_)
        self.weights_ = np.linalg.solve(gram, pull)

    def _support(self, X: Array) -> Array:
        scores = np.vstack([self._kernel(X[rows]) @ self.weights_ for rows in _blocks(len(X))])
        return from_logs(scores + self.offsets_)

    def _scaled(self, X: Array) -> Array:
        unit = np.sqrt(self.gamma / X.shape[1])
        return ((X - self.mean_) / self.scale_).clip(-_FARTHEST, _FARTHEST) * unit

    def _kernel(self, X: Array) -> Array:
        rows = self._scaled(X)
        logs = rows @ (2 * self.centres_.T)
        logs -= (rows**2).sum(axis=1)[:, None]
        logs -= (self.centres_**2).sum(axis=1)
        return np.exp(logs, out=logs)


def _blocks(rows: int) -> list[slice]:
    return [slice(first, first + _ROWS_AT_ONCE) for first in range(0, rows, _ROWS_AT_ONCE)]
