"""K*, an instance-based learner with an entropic distance (Cleary and Trigg 1995)."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.core.compiling import compiled, compiled_with_checks
from physiolab.learning.classifiers.base import Classifier, from_logs
from physiolab.signals import Array

_TOLERANCE, _MOST_STEPS = 0.01, 40


class KStar(Classifier):
    """`blend` is the percentage of the other rows that count beside the nearest, by feature."""

    KEEPS_ROWS = True

    def __init__(self, blend: Annotated[float, Field(ge=0, le=100)] = 20.0) -> None:
        self.blend = blend

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.columns_, self.members_ = X.T.copy(), np.eye(classes)[y]

    def _support(self, X: Array) -> Array:
        return from_logs(_log_similarities(X, self.columns_, self.blend / 100)) @ self.members_


@compiled_with_checks
def _log_similarities(X: Array, columns: Array, blend: float) -> Array:
    """Of each query to each row, up to a constant for the query."""
    logs = np.zeros((len(X), columns.shape[1]))
    for query in range(len(X)):
        for feature in range(X.shape[1]):
            beyond = np.abs(columns[feature] - X[query, feature])
            beyond -= beyond.min()
            if beyond.max() > 0:
                logs[query] -= _steepness(beyond, blend) * beyond
    return logs


@compiled
def _steepness(beyond: Array, blend: float) -> float:
    """The s at which the effective number of rows, weighted by exp(−s·distance), is as blended."""
    nearest, step = 0, np.inf
    for distance in beyond:
        nearest += distance == 0
        step = min(step, distance) if distance > 0 else step
    aim = nearest + blend * (len(beyond) - nearest)
    # In logarithms, so that the answer does not depend on the feature's unit.
    low, high = math.log(1e-3 / beyond.max()), math.log(32 / step)
    guess = min(high, -math.log(beyond.mean() * max(blend, 0.01) / 2))
    for _ in range(_MOST_STEPS):
        s, total, squares, total_moment, squares_moment = math.exp(guess), 0.0, 0.0, 0.0, 0.0
        for distance in beyond:
            weight = math.exp(-s * distance)
            total += weight
            squares += weight * weight
            total_moment += weight * distance
            squares_moment += weight * weight * distance
        size = total * total / squares
        if abs(size - aim) <= _TOLERANCE:
            break
        low, high = (guess, high) if size > aim else (low, guess)
        # Newton's step where it stays within the bracket, and bisection elsewhere.
        guess -= math.log(size / aim) / (2 * s * (squares_moment / squares - total_moment / total))
        guess = guess if low < guess < high else (low + high) / 2
    return math.exp(guess)
