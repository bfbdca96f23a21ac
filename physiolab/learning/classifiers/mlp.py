"""A multilayer perceptron of sigmoid units (Rumelhart, Hinton and Williams 1986)."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.learning.classifiers.backpropagation import Networks, Schedule, respond, train
from physiolab.learning.classifiers.base import (
    Classifier,
    Count,
    Seed,
    Share,
    shares,
)
from physiolab.signals import Array

_LAYERS = re.compile(r"([aiot]|[1-9]\d{0,3})(,([aiot]|[1-9]\d{0,3})){0,9}")


class MultilayerPerceptron(Classifier):
    """`hidden` lists the layers' sizes: numbers, or i (features), o (classes), t (i + o), a (t/2).

    There is one output for each class, and the loss is their squared error.
    """

    BATCH = 320

    def __init__(
        self,
        hidden: str | int | Sequence[str | int] = "a",
        learning_rate: Share = 0.3,
        momentum: Annotated[float, Field(ge=0, lt=1)] = 0.2,
        epochs: Count = 500,
        seed: Seed = 0,
    ) -> None:
        self.hidden, self.learning_rate, self.momentum = hidden, learning_rate, momentum
        self.epochs, self.seed = epochs, seed

    def check_options(self) -> None:
        super().check_options()
        if not _LAYERS.fullmatch(",".join(self._layers())):
            raise ValueError(f'hidden is {self.hidden!r}. Give sizes or a, i, o, t, as in "t,4".')

    def _layers(self) -> list[str]:
        parts = (
            self.hidden if isinstance(self.hidden, list | tuple) else str(self.hidden).split(",")
        )
        return [str(part).strip() for part in parts]

    def _shape(self, i: int, o: int) -> tuple[Array, int]:
        """Each layer's first unit, and the number of weights."""
        named = {"i": i, "o": o, "t": i + o, "a": (i + o) // 2}
        sizes = (i, *(named.get(part) or int(part) for part in self._layers()), o)
        return np.cumsum([0, *sizes]), sum((a + 1) * b for a, b in pairwise(sizes))

    def _schedule(self, rows: int, features: int, classes: int) -> Schedule:
        rng, (starts, weights) = np.random.default_rng(self.seed), self._shape(features, classes)
        initial = rng.uniform(-0.05, 0.05, weights).astype(np.float32)
        shuffle = np.argsort(rng.random(rows))
        return Schedule(starts, initial, shuffle, float(self.momentum), int(self.epochs))

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        zero, columns = np.zeros(1, int), np.arange(X.shape[1])[None]
        weights, centre, reach = train(
            X,
            y,
            np.full((1, len(y)), -1),
            Networks(columns, zero, zero, np.array([self.learning_rate], float)),
            self._schedule(len(X), X.shape[1], classes),
            np.empty((1, 1, 0, classes), np.float32),
        )
        self.weights_, self.centre_, self.reach_ = weights[:, 0].copy(), centre[0], reach[0]

    def _support(self, X: Array) -> Array:
        starts, weights = self._shape(X.shape[1], len(self.classes_))
        # The shapes are checked here because the compiled code trusts them.
        scale = (array.reshape(X.shape[1]) for array in (self.centre_, self.reach_))
        return respond(X, starts, self.weights_.reshape(weights), *scale)

    def _cross_support(
        self, X: Array, y: Array, classes: int, folds: Array, subsets: Array
    ) -> Array:
        rates = np.full(len(subsets), float(self.learning_rate))
        return self._answers(X, y, classes, folds, subsets, rates, 1)[:, 0]

    def cross_validate_epochs(
        self, X: Array, y: Array, classes: int, folds: Array, rates: Array
    ) -> Array:
        """Probabilities by learning rate, epoch, row and class, for one partition."""
        subsets = np.tile(np.arange(X.shape[1]), (len(rates), 1))
        return shares(
            self._answers(X, y, classes, folds[None], subsets, rates, self.epochs)[:, :, 0]
        )

    def _answers(
        self,
        X: Array,
        y: Array,
        classes: int,
        folds: Array,
        subsets: Array,
        rates: Array,
        epochs: int,
    ) -> Array:
        """By subset with its rate, each of the last `epochs`, partition, row and class."""
        members = folds[:, None] == np.arange(folds.max() + 1)[:, None]
        shape = (len(subsets), *members.shape[:2])
        subset, partition, fold = np.indices(shape).reshape(3, -1)
        networks = Networks(subsets[subset], partition, fold, rates[subset])
        answers = np.empty((len(fold), epochs, members.sum(axis=2).max(), classes), np.float32)
        train(X, y, folds, networks, self._schedule(len(y), subsets.shape[1], classes), answers)
        place = np.take_along_axis(members.cumsum(axis=2), folds[:, None], axis=1)[:, 0] - 1
        by_epoch = np.moveaxis(answers.reshape(*shape, *answers.shape[1:]), 3, 1)
        return by_epoch[:, :, np.arange(len(folds))[:, None], folds, place].astype(float)
