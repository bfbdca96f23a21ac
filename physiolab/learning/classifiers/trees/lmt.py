"""Logistic model trees (Landwehr, Hall and Frank 2005)."""

import math
from itertools import pairwise

import numpy as np

from physiolab.learning.classifiers.base import Count, Seed, from_logs
from physiolab.learning.classifiers.logistic import linear_scores, standard_scale
from physiolab.learning.classifiers.logitboost import FOLDS, boost, choose_rounds
from physiolab.learning.classifiers.splits import rank
from physiolab.learning.classifiers.trees import c45
from physiolab.learning.classifiers.trees.tree import Node, Tree
from physiolab.learning.folds import stratified_folds
from physiolab.signals import Array

_MOST_ROUNDS = 200


class LogisticModelTree(Tree):
    """C4.5's splits, each node boosting its parent's logistic model further; pruned as CART is."""

    def __init__(self, leaf: Count = 15, seed: Seed = 1) -> None:
        self.leaf, self.seed = leaf, seed

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.mean_, self.scale_ = standard_scale(X)
        scaled, rng = (X - self.mean_) / self.scale_, np.random.default_rng(self.seed)
        rounds, data = choose_rounds(scaled, y, classes, _MOST_ROUNDS, rng), rank(X, y, classes)

        def errors(node: Node, rows: Array, learn_from: Array | None = None) -> dict[Node, float]:
            """Each node's errors as a leaf. With `learn_from`, its model is fitted first."""
            if learn_from is not None:
                node.content = boost(scaled[rows], y[rows], learn_from, rounds)
            found = {
                node: float(
                    np.sum(linear_scores(scaled[rows], node.content).argmax(axis=1) != y[rows])
                )
            }
            for child, part in node.divide(X, rows):
                found |= errors(child, part, None if learn_from is None else node.content)
            return found

        def grow(rows: Array) -> tuple[Node, dict[Node, float]]:
            root = c45.grow(X, data, rows, self.leaf)
            counts = errors(root, rows, np.zeros((classes, X.shape[1] + 1)))
            return root, {node: count / len(rows) for node, count in counts.items()}

        root, risks = grow(np.arange(len(y)))
        limits = _critical_prices(root, risks)
        prices = [math.sqrt(a * b) for a, b in pairwise(limits)] + [math.inf]
        wrong = np.zeros(len(prices))
        if len(prices) > 1:
            folds = stratified_folds(y, FOLDS, rng)
            for fold in range(FOLDS):
                tree, its_risks = grow(np.flatnonzero(folds != fold))
                tested = errors(tree, np.flatnonzero(folds == fold))
                wrong += [
                    sum(tested[leaf] for leaf in _cheapest(tree, its_risks, p)) for p in prices
                ]
        # Of equally good trees, the smallest.
        for leaf in _cheapest(root, risks, prices[-1 - int(wrong[::-1].argmin())]):
            leaf.children = ()
        self._keep(root)

    def _support(self, X: Array) -> Array:
        weights, scaled = self.content_[self._leaves(X)[:, 0]], (X - self.mean_) / self.scale_
        return from_logs(np.einsum("rcf,rf->rc", weights[..., :-1], scaled) + weights[..., -1])


def _cheapest(node: Node, risks: dict[Node, float], price: float) -> list[Node]:
    """The leaves of the smallest subtree with the least training error plus `price` a leaf."""
    leaves = [leaf for child in node.children for leaf in _cheapest(child, risks, price)]
    saving = risks[node] - sum(risks[leaf] for leaf in leaves)
    return leaves if leaves and saving > price * (len(leaves) - 1) + 1e-12 else [node]


def _critical_prices(root: Node, risks: dict[Node, float]) -> list[float]:
    """The prices from which on each smaller subtree is the cheapest."""
    prices = [0.0]
    while len(kept := set(_cheapest(root, risks, prices[-1]))) > 1:
        links, inner = [], [root]
        for node in inner:
            inner.extend(child for child in node.children if child not in kept)
            leaves = [below for below in node.walk() if below in kept]
            links.append((risks[node] - sum(risks[leaf] for leaf in leaves)) / (len(leaves) - 1))
        prices.append(min(links))
    return prices
