"""The Hoeffding tree (Hulten, Spencer and Domingos 2001), which learns from one row at a time."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import ndtr, xlogy

from physiolab.core.compiling import compiled
from physiolab.learning.classifiers.base import from_logs
from physiolab.learning.classifiers.naive_bayes import DEFAULT_PRECISION, log_likelihoods
from physiolab.learning.classifiers.trees.tree import Node, Tree
from physiolab.signals import Array

_RISK, _TIE, _LEAST_BRANCH, _CUTS = 1e-7, 0.05, 0.01, 10


class HoeffdingTree(Tree):
    """A leaf considers a split after every `grace` rows, and makes it once the best is clear.

    It answers by naive Bayes, unless its majority class has been right more often.
    """

    def __init__(self, grace: Annotated[int, Field(ge=2, le=1_000_000)] = 200) -> None:
        self.grace = grace

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        root = Node(np.empty(0))
        waiting = [(root, np.arange(len(y)), np.zeros(classes))]
        # A leaf sees only its own rows, in their order, so the leaves can be grown one by one.
        for node, rows, inherited in waiting:
            for seen in range(self.grace, len(rows) + 1, self.grace):
                early = rows[:seen]
                if shares := _split(node, X[early], y[early], inherited):
                    node.children = (Node(np.empty(0)), Node(np.empty(0)))
                    parts = zip(node.divide(X, rows[seen:]), shares, strict=True)
                    waiting += [(child, part, share) for (child, part), share in parts]
                    rows = early
                    break
            node.content = _leaf(X[rows], y[rows], inherited)
        self._keep(root)

    def _support(self, X: Array) -> Array:
        leaves, support = self._leaves(X)[:, 0], np.empty((len(X), len(self.classes_)))
        for leaf in np.unique(leaves):
            content, rows = self.content_[leaf], leaves == leaf
            majority, sizes = content[:, 0], content[:, 1]
            means, sds = (
                np.ascontiguousarray(half) for half in np.split(content[:, 2:], 2, axis=1)
            )
            support[rows] = (
                majority if majority.any() else from_logs(_bayes(X[rows], sizes, means, sds))
            )
        return support


@compiled
def _bayes(X: Array, sizes: Array, means: Array, sds: Array) -> Array:
    # No rows are known in advance to take a precision from.
    precision = np.full(X.shape[1], DEFAULT_PRECISION)
    return log_likelihoods(X, precision, means, sds, np.arange(len(sizes) + 1)) + np.log(sizes + 1)


@compiled
def _leaf(X: Array, y: Array, inherited: Array) -> Array:
    """By class: its count if the majority answers (else 0), its rows, their means and their SDs."""
    shape = (len(inherited), X.shape[1])
    sizes, means, squares, sds = (
        np.zeros(len(inherited)),
        np.zeros(shape),
        np.zeros(shape),
        np.zeros(shape),
    )
    lead = 0
    for row, label in enumerate(y):
        lead += np.argmax(inherited + sizes) == label
        lead -= np.argmax(_bayes(X[row : row + 1], sizes, means, sds)[0]) == label
        values = np.rint(X[row] / DEFAULT_PRECISION) * DEFAULT_PRECISION
        sizes[label] += 1
        change = values - means[label]
        means[label] += change / sizes[label]
        squares[label] += change * (values - means[label])
        sds[label] = np.sqrt(np.abs(squares[label]) / sizes[label])
    majority = (inherited + sizes) * (lead > 0 or not len(y))
    return np.column_stack((majority, sizes, means, sds))


def _split(node: Node, X: Array, y: Array, inherited: Array) -> tuple[Array, ...]:
    """Sets the node's cut and returns each side's class counts, if the evidence is enough."""
    counts = inherited + np.bincount(y, minlength=len(inherited))
    if np.count_nonzero(counts) < 2:
        return ()
    cuts = np.linspace(X.min(axis=0), X.max(axis=0), _CUTS + 2)[1:-1]
    below = np.zeros((*cuts.shape, len(counts)))
    for label in np.unique(y):
        own = X[y == label]
        sd = np.maximum(own.std(axis=0, ddof=min(1, len(own) - 1)), 1e-300)
        share = np.where(cuts >= own.max(axis=0), 1.0, ndtr((cuts - own.mean(axis=0)) / sd))
        below[..., label] = len(own) * np.where(cuts < own.min(axis=0), 0.0, share)
    above = np.bincount(y, minlength=len(counts)) - below
    gains = _bits(counts) / counts.sum() - (_bits(below) + _bits(above)) / len(y)
    gains[np.minimum(below.sum(axis=2), above.sum(axis=2)) <= _LEAST_BRANCH * len(y)] = -np.inf
    # Not splitting is a candidate too.
    second, best = np.sort(np.append(gains.max(axis=0), 0.0))[-2:]
    bound = math.log2(len(counts)) * math.sqrt(math.log(1 / _RISK) / (2 * counts.sum()))
    if best <= 0 or (best - second <= bound and bound >= _TIE):
        return ()
    cut, feature = np.unravel_index(gains.argmax(), gains.shape)
    node.feature, node.threshold = int(feature), float(cuts[cut, feature])
    return below[cut, feature], above[cut, feature]


def _bits(counts: Array) -> Array:
    total = counts.sum(axis=-1)
    return (xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)) / math.log(2)
