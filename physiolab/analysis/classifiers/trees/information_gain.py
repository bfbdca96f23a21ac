"""Trees that take the cut of most information gain: stump, random tree, forest and REP tree."""

import math
from typing import ClassVar

import numpy as np

from physiolab.analysis.classifiers.base import SEED, compiled, stratified_folds, whole
from physiolab.analysis.classifiers.splits import (
    CLASS_BITS,
    TIE,
    Ranked,
    best_cut,
    midpoint,
    rank,
    sort_keys,
)
from physiolab.analysis.classifiers.trees.tree import Tree
from physiolab.signals import Array

_ANY = whole(0, 1_000_000)


class GainTree(Tree):
    roots_: Array

    def _grow(
        self,
        data: Ranked,
        samples: Array,
        tried: int,
        depth: int = 0,
        least: int = 1,
        seed: int = 0,
    ) -> None:
        """One tree for each row of `samples`, trying `tried` features a node. Depth 0 is any."""
        grown = _grow(
            data, samples, tried, depth or samples.shape[1], float(least), np.uint64(seed)
        )
        self.feature_, self.threshold_, self.first_child_, self.content_, self.roots_ = grown


class DecisionStump(GainTree):
    """A single cut."""

    WEAK = True

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self._grow(rank(X, y, classes), np.arange(len(y))[None], X.shape[1], depth=1)


class RandomTree(GainTree):
    """Unpruned. A node tries `features` at random (0: log₂ of them + 1), more if none gains."""

    _parameter_constraints: ClassVar = {"features": _ANY, "depth": _ANY, "seed": SEED}

    def __init__(self, features: int = 0, depth: int = 0, seed: int = 1) -> None:
        self.features, self.depth, self.seed = features, depth, seed

    def _samples(self, rows: int) -> Array:
        return np.arange(rows)[None]

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        tried = self.features or int(math.log2(X.shape[1])) + 1
        self._grow(rank(X, y, classes), self._samples(len(y)), tried, self.depth, seed=self.seed)

    def _support(self, X: Array) -> Array:
        shares = self.content_ / self.content_.sum(axis=1, keepdims=True)
        return shares[self._leaves(X, self.roots_)].sum(axis=1)


class RandomForest(RandomTree):
    """Random trees on bootstrap samples (Breiman 2001). A small forest begins a larger one."""

    _parameter_constraints: ClassVar = {
        **RandomTree._parameter_constraints,
        "trees": whole(1, 100_000),
    }

    def __init__(self, trees: int = 100, features: int = 0, depth: int = 0, seed: int = 1) -> None:
        super().__init__(features, depth, seed)
        self.trees = trees

    def _samples(self, rows: int) -> Array:
        return np.random.default_rng(self.seed).integers(rows, size=(self.trees, rows))


class RepTree(GainTree):
    """Grown on two thirds of the rows, and pruned by its errors on the rest (Quinlan 1987)."""

    _parameter_constraints: ClassVar = {"depth": _ANY, "seed": SEED}

    def __init__(self, depth: int = 0, seed: int = 1) -> None:
        self.depth, self.seed = depth, seed

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        held = stratified_folds(y, 3, np.random.default_rng(self.seed)) == 2
        self._grow(
            rank(X, y, classes), np.flatnonzero(~held)[None], X.shape[1], self.depth, least=2
        )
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


@compiled
def _mix(state: np.uint64) -> np.uint64:
    """SplitMix64. A node's draws depend only on its path, so a shallow tree is a deep one's top."""
    z = state + np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@compiled
def _grow(
    data: Ranked, samples: Array, tried: int, depth: int, least: float, seed: np.uint64
) -> tuple[Array, Array, Array, Array, Array]:
    trees, size = samples.shape
    features, most = len(data.keys), trees * (2 * size - 1)
    feature, first_child = np.zeros(most, np.int64), np.zeros(most, np.int64)
    threshold, counts = np.zeros(most), np.zeros((most, data.classes), np.int64)
    roots, used = np.empty(trees, np.int64), 0
    room, left, pool = (
        np.empty(size, np.int64),
        np.empty(data.classes, np.int64),
        np.arange(features),
    )
    for tree in range(trees):
        rows, roots[tree], seed = samples[tree].copy(), used, _mix(seed)
        waiting = [(used, 0, size, 0, seed ^ np.uint64(1))]
        used += 1
        while waiting:
            node, first, last, level, state = waiting.pop()
            here = rows[first:last]
            for row in here:
                counts[node, data.y[row]] += 1
            if level == depth or len(here) < 2 * least or counts[node].max() == len(here):
                continue
            best, limit = 0.0, 0
            for i in range(features):
                pool[i] = i
            for drawn in range(features):
                if drawn >= tried and best:
                    break
                state = _mix(state)
                pick = drawn + np.int64(state % np.uint64(features - drawn))
                f, pool[pick] = pool[pick], pool[drawn]
                keys = sort_keys(data.keys[f], here, room)
                gain, position, _ = best_cut(keys, counts[node], least, data.n_log_n, left)
                if gain > best + TIE or (best and gain > best - TIE and f < feature[node]):
                    best, feature[node], limit = gain, f, keys[position - 1] >> CLASS_BITS
                    threshold[node] = midpoint(data.levels[f], keys, position)
            if not best:
                continue
            middle = first
            for i in range(first, last):
                if data.keys[feature[node], rows[i]] >> CLASS_BITS <= limit:
                    rows[i], rows[middle] = rows[middle], rows[i]
                    middle += 1
            first_child[node] = used
            waiting.append((used, first, middle, level + 1, _mix(state)))
            waiting.append((used + 1, middle, last, level + 1, _mix(~state)))
            used += 2
    return (
        feature[:used].copy(),
        threshold[:used].copy(),
        first_child[:used].copy(),
        counts[:used].copy(),
        roots,
    )
