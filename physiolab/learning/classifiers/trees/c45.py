"""C4.5 (Quinlan 1993): its choice of split, its estimate of error, and the pruned tree J48."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Annotated

import numpy as np
from pydantic import Field

from physiolab.core.compiling import compiled
from physiolab.learning.classifiers.base import Count
from physiolab.learning.classifiers.splits import (
    TIE,
    Ranked,
    best_cut,
    count_classes,
    make_room,
    midpoint,
    rank,
    sort_keys,
)
from physiolab.learning.classifiers.trees.tree import Node, Tree
from physiolab.signals import Array

Confidence = Annotated[float, Field(gt=0, le=0.5)]
SLACK = 0.1
"""The simpler tree is taken unless it is expected to make this many more errors."""
DEEPEST = 200
"""Far beyond any real tree, and within Python's limit on recursion."""


class J48(Tree):
    """Pruned by replacing a subtree with a leaf or with its largest branch."""

    def __init__(self, confidence: Confidence = 0.25, leaf: Count = 2) -> None:
        self.confidence, self.leaf = confidence, leaf

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        data, rows = rank(X, y, classes), np.arange(len(y))
        root = grow(X, data, rows, self.leaf)
        _collapse(root)
        self._prune(root, X, data, rows)
        self._keep(root)

    def _prune(self, node: Node, X: Array, data: Ranked, rows: Array) -> float:
        """Returns the errors to be expected of what is left."""
        node.content = count_classes(data, rows)
        as_leaf, parts = expected_errors(node.content, self.confidence), list(node.divide(X, rows))
        if not parts:
            return as_leaf
        as_tree = sum(self._prune(child, X, data, part) for child, part in parts)
        largest = max(reversed(parts), key=lambda part: len(part[1]))[0]
        as_branch = self._errors_on(largest, X, data, rows)
        if as_leaf <= min(as_tree, as_branch) + SLACK:
            node.children = ()
            return as_leaf
        if as_branch <= as_tree + SLACK:
            node.feature, node.threshold, node.children = (
                largest.feature,
                largest.threshold,
                largest.children,
            )
            return self._prune(node, X, data, rows)
        return as_tree

    def _errors_on(self, node: Node, X: Array, data: Ranked, rows: Array) -> float:
        if not node.children:
            return expected_errors(count_classes(data, rows), self.confidence)
        return sum(self._errors_on(child, X, data, part) for child, part in node.divide(X, rows))


def grow(X: Array, data: Ranked, rows: Array, leaf: int, depth: int = 0) -> Node:
    node = split(data, rows, leaf if depth < DEEPEST else len(rows))
    if node.feature >= 0:
        node.children = tuple(grow(X, data, part, leaf, depth + 1) for part in node.sides(X, rows))
    return node


def split(data: Ranked, rows: Array, leaf: int) -> Node:
    """A node without children yet, whose feature is -1 if no split is worth making."""
    counts = count_classes(data, rows)
    return Node(counts, *_choose(data, rows, counts, leaf))


def expected_errors(counts: Array, confidence: float) -> float:
    return _upper_bound(int(counts.sum()), int(counts.sum() - counts.max()), confidence)


@lru_cache(maxsize=4096)
def _upper_bound(rows: int, errors: int, confidence: float) -> float:
    """Of the binomial: exact for no error, else Wilson's with a continuity correction."""
    if not errors:
        return rows * (1 - confidence ** (1 / rows)) if rows else 0.0
    z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / rows
    spread = z * math.sqrt(rate * (1 - rate) / rows + (z / rows) ** 2 / 4)
    return rows * (rate + z * z / (2 * rows) + spread) / (1 + z * z / rows)


def _collapse(node: Node) -> int:
    """Removes subtrees that make no fewer training errors than a leaf. Returns the errors."""
    as_leaf = int(node.content.sum() - node.content.max())
    if node.children and (as_tree := sum(map(_collapse, node.children))) < as_leaf:
        return as_tree
    node.children = ()
    return as_leaf


@compiled
def _choose(data: Ranked, rows: Array, counts: Array, leaf: int) -> tuple[int, float]:
    """Among the features of at least average gain, the one with the best gain ratio."""
    size, features = len(rows), len(data.keys)
    if counts.max() == size:
        return -1, 0.0
    least = max(float(leaf), min(25.0, 0.1 * size / data.classes))
    gains, ratios, cuts = np.zeros(features), np.zeros(features), np.zeros(features)
    room = make_room(data)
    keys = room.keys[:size]
    for f in range(features):
        sort_keys(data, f, rows, room)
        gain, position, candidates = best_cut(keys, counts, least, data.n_log_n, room.left)
        # Having had many cuts to choose from is paid for.
        if position and (gain := gain - math.log2(candidates)) > TIE:
            cost = data.n_log_n[size] - data.n_log_n[position] - data.n_log_n[size - position]
            gains[f], ratios[f], cuts[f] = (
                gain / size,
                gain / cost,
                midpoint(data.levels[f], keys, position),
            )
    best, average = -1, gains.sum() / max(1, int(np.count_nonzero(gains)))
    for f in range(features):
        if gains[f] and gains[f] >= average - 1e-3 and (best < 0 or ratios[f] > ratios[best] + TIE):
            best = f
    if best < 0:
        return -1, 0.0
    # The threshold moves down to a value that occurs in the table.
    levels = data.levels[best]
    return best, levels[np.searchsorted(levels, cuts[best], side="right") - 1]
