"""Trees that take the cut of most information gain: stump, random tree, forest and REP tree."""

from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.learning.classifiers.base import Seed, shares
from physiolab.learning.classifiers.splits import rank
from physiolab.learning.classifiers.trees.growth import Growth, cross_validate, grow
from physiolab.learning.classifiers.trees.tree import Tree
from physiolab.learning.folds import stratified_folds
from physiolab.signals import Array

_Limit = Annotated[int, Field(ge=0, le=1_000_000)]
"""0 sets none."""


class GainTree(Tree):
    roots_: Array

    def _growth(self, features: int) -> Growth:
        raise NotImplementedError

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self._grow(X, y, classes, np.arange(len(y)))

    def _grow(self, X: Array, y: Array, classes: int, rows: Array) -> None:
        nodes, self.roots_ = grow(rank(X, y, classes), rows, self._growth(X.shape[1]))
        self.feature_, self.threshold_, self.first_child_, self.content_ = nodes

    def _support(self, X: Array) -> Array:
        return shares(self.content_)[self._leaves(X, self.roots_)].sum(axis=1)


class UnprunedTree(GainTree):
    BATCH = 20

    def _cross_support(
        self, X: Array, y: Array, classes: int, folds: Array, subsets: Array
    ) -> Array:
        votes = np.zeros((len(subsets), len(folds), 1, 1, len(y), classes))
        growth = self._growth(subsets.shape[1])
        cross_validate(X, rank(X, y, classes), folds, subsets, growth, votes)
        return votes[:, :, 0, 0]


class DecisionStump(UnprunedTree):
    """A single cut."""

    WEAK = True

    def _growth(self, features: int) -> Growth:
        return Growth(features, depth=1)


class RandomTree(UnprunedTree):
    """Unpruned. A node tries `features` at random (0: log₂ of them + 1), more if none gains."""

    def __init__(self, features: _Limit = 0, depth: _Limit = 0, seed: Seed = 1) -> None:
        self.features, self.depth, self.seed = features, depth, seed

    def _growth(self, features: int) -> Growth:
        return Growth(int(self.features) or features.bit_length(), int(self.depth), int(self.seed))


class RandomForest(RandomTree):
    """Random trees on bootstrap samples (Breiman 2001). A small forest begins a larger one."""

    def __init__(
        self,
        trees: Annotated[int, Field(ge=1, le=100_000)] = 100,
        features: _Limit = 0,
        depth: _Limit = 0,
        seed: Seed = 1,
    ) -> None:
        super().__init__(features, depth, seed)
        self.trees = trees

    def _growth(self, features: int) -> Growth:
        return super()._growth(features)._replace(trees=int(self.trees), bootstrap=True)

    def cross_validate_sizes(
        self, X: Array, y: Array, classes: int, folds: Array, depths: int
    ) -> Array:
        """Probabilities by number of trees, depth, row and class, for one partition.

        The depths are 1 to `depths`, and then the forest's own.
        """
        votes = np.zeros((1, 1, self.trees, depths + 1, len(y), classes))
        columns, growth = np.arange(X.shape[1])[None], self._growth(X.shape[1])
        cross_validate(X, rank(X, y, classes), folds[None], columns, growth, votes)
        return shares(votes[0, 0].cumsum(axis=0))


class RepTree(GainTree):
    """Grown on two thirds of the rows, and pruned by its errors on the rest (Quinlan 1987)."""

    def __init__(self, depth: _Limit = 0, seed: Seed = 1) -> None:
        self.depth, self.seed = depth, seed

    def _growth(self, features: int) -> Growth:
        return Growth(features, int(self.depth), least=2)

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        held = stratified_folds(y, 3, np.random.default_rng(self.seed)) == 2
        self._grow(X, y, classes, np.flatnonzero(~held))
        met = np.zeros_like(self.content_)
        np.add.at(met, (self._leaves(X[held])[:, 0], y[held]), 1)
        errors = np.zeros(len(met))
        for node in reversed(range(len(met))):
            if child := self.first_child_[node]:
                met[node] = met[child] + met[child + 1]
            errors[node] = met[node].sum() - met[node, self.content_[node].argmax()]
            if child and errors[child] + errors[child + 1] < errors[node]:
                errors[node] = errors[child] + errors[child + 1]
            else:
                self.first_child_[node] = 0
        self.content_ = self.content_ + met
