"""Binary trees on thresholds: nodes while they are pruned, and arrays once they are fitted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from physiolab.core.compiling import compiled_with_checks
from physiolab.learning.classifiers.base import Classifier
from physiolab.signals import Array


@dataclass(eq=False)
class Node:
    content: Array
    """What the node answers with as a leaf, such as its count of each class."""
    feature: int = -1
    threshold: float = 0.0
    children: tuple[Node, ...] = ()

    def sides(self, X: Array, rows: Array) -> tuple[Array, Array]:
        """The rows up to the threshold, and those above it."""
        low = X[rows, self.feature] <= self.threshold
        return rows[low], rows[~low]

    def divide(self, X: Array, rows: Array) -> Iterator[tuple[Node, Array]]:
        """Each child with the rows that go to it."""
        if self.children:
            yield from zip(self.children, self.sides(X, rows), strict=True)

    def walk(self) -> list[Node]:
        """Level by level, so that siblings are neighbours and come after their parent."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


class Tree(Classifier):
    """A node's children are at `first_child_` and just after it; a leaf has 0 there."""

    feature_: Array
    threshold_: Array
    first_child_: Array
    content_: Array

    def _keep(self, root: Node) -> None:
        nodes = root.walk()
        inner = np.array([bool(node.children) for node in nodes])
        self.feature_ = np.array([node.feature for node in nodes])
        self.threshold_ = np.array([node.threshold for node in nodes], float)
        self.first_child_ = inner * (2 * np.cumsum(inner) - 1)
        self.content_ = np.array([node.content for node in nodes])

    def _leaves(self, X: Array, roots: Array | None = None) -> Array:
        """By row and root."""
        roots = np.zeros(1, np.int64) if roots is None else roots
        return _descend(X, self.feature_, self.threshold_, self.first_child_, roots)

    def _support(self, X: Array) -> Array:
        return self.content_[self._leaves(X)[:, 0]].astype(float)


@compiled_with_checks
def _descend(X: Array, feature: Array, threshold: Array, first_child: Array, roots: Array) -> Array:
    leaves = np.empty((len(X), len(roots)), np.int64)
    for row in range(len(X)):
        for tree, node in enumerate(roots):
            while first_child[node] > node:
                node = first_child[node] + (X[row, feature[node]] > threshold[node])
            leaves[row, tree] = node
    return leaves
