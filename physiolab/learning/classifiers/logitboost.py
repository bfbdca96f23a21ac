"""Logistic regression by LogitBoost, one feature a round (Landwehr, Hall and Frank 2005)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.core.compiling import compiled
from physiolab.learning.classifiers.base import Classifier, Seed, from_logs
from physiolab.learning.classifiers.logistic import linear_scores, standard_scale
from physiolab.learning.folds import stratified_folds
from physiolab.signals import Array

FOLDS = 5
_PATIENCE = 50
_MOST_RESPONSE = 3.0


class SimpleLogistic(Classifier):
    """Cross-validation picks the number of rounds, up to `rounds`."""

    def __init__(
        self, rounds: Annotated[int, Field(ge=1, le=100_000)] = 500, seed: Seed = 1
    ) -> None:
        self.rounds, self.seed = rounds, seed

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.mean_, self.scale_ = standard_scale(X)
        X = (X - self.mean_) / self.scale_
        rounds = choose_rounds(X, y, classes, self.rounds, np.random.default_rng(self.seed))
        self.weights_ = boost(X, y, np.zeros((classes, X.shape[1] + 1)), rounds)

    def _support(self, X: Array) -> Array:
        return from_logs(linear_scores((X - self.mean_) / self.scale_, self.weights_))


def boost(X: Array, y: Array, start: Array, rounds: int) -> Array:
    """The weights after `rounds` further rounds from `start`. `X` should be standardised."""
    weights = start.copy()
    _boost(X, y, len(y), linear_scores(X, start), weights, rounds)
    return weights


def choose_rounds(X: Array, y: Array, classes: int, most: int, rng: np.random.Generator) -> int:
    """The fewest rounds with the least cross-validated error."""
    if len(y) < FOLDS:
        return 1
    folds, errors = stratified_folds(y, FOLDS, rng), np.zeros(most + 1)
    for fold in range(FOLDS):
        order = np.argsort(folds == fold, kind="stable")
        training = int(np.sum(folds != fold))
        scores, weights = np.zeros((len(y), classes)), np.zeros((classes, X.shape[1] + 1))
        wrong = _boost(X[order], y[order], training, scores, weights, len(errors) - 1)
        errors = errors[: len(wrong)] + wrong / (len(y) - training)
    return int(np.argmax(errors <= errors.min() + 1e-12))


@compiled
def _boost(X: Array, y: Array, training: int, scores: Array, weights: Array, rounds: int) -> Array:
    """Learns from the first `training` rows. Returns the errors on the rest after each round.

    Where there is a rest, it stops once that error has not fallen for a while.
    """
    classes, errors, best = len(weights), np.zeros(rounds + 1), 0
    chances, sums = np.empty((training, classes)), np.empty((3, X.shape[1]))
    for done in range(rounds + 1):
        for row in range(training, len(y)):
            errors[done] += np.argmax(scores[row]) != y[row]
        best = done if errors[done] < errors[best] else best
        if done == rounds or (training < len(y) and done - best > _PATIENCE):
            return errors[: done + 1]
        for row in range(training):
            top, total = scores[row].max(), 0.0
            for label in range(classes):
                chances[row, label] = np.exp(scores[row, label] - top)
                total += chances[row, label]
            for label in range(classes):
                chances[row, label] /= total
        # Of two classes, the second's line is the first's upside down.
        for label in range(1 if classes == 2 else classes):
            feature, slope, intercept = _best_line(X, y, chances, label, sums)
            for other in range(classes):
                share = ((other == label) - 1 / classes) * (1 if classes == 2 else 1 - 1 / classes)
                weights[other, feature] += share * slope
                weights[other, -1] += share * intercept
                for row in range(len(y)):
                    scores[row, other] += share * (slope * X[row, feature] + intercept)
    return errors


@compiled
def _best_line(
    X: Array, y: Array, chances: Array, label: int, sums: Array
) -> tuple[int, float, float]:
    """The one-feature weighted regression that fits a class's working responses best."""
    sums[:] = 0.0
    firsts, seconds, products = sums[0], sums[1], sums[2]
    total = responses = 0.0
    for row in range(len(chances)):
        p, member = chances[row, label], y[row] == label
        residual = member - p
        # The weight is the residual over the clipped response, which is never 0 over 0.
        weight = abs(residual) * max(p if member else 1 - p, 1 / _MOST_RESPONSE)
        total += weight
        responses += residual
        values = X[row]
        for feature in range(len(values)):
            firsts[feature] += weight * values[feature]
            seconds[feature] += weight * values[feature] * values[feature]
            products[feature] += residual * values[feature]
    if total < 1e-200:
        return 0, 0.0, 0.0
    best, slope, explained = 0, 0.0, 0.0
    for feature in range(len(firsts)):
        spread = seconds[feature] - firsts[feature] * (firsts[feature] / total)
        shared = products[feature] - firsts[feature] * (responses / total)
        if spread > 1e-10 * seconds[feature] and shared * (shared / spread) > explained:
            best, slope, explained = feature, shared / spread, shared * (shared / spread)
    return best, slope, (responses - slope * firsts[best]) / total
