"""PART: rules from partial C4.5 trees (Frank and Witten 1998)."""

import numpy as np

from physiolab.learning.classifiers.base import Count
from physiolab.learning.classifiers.rules.rule_list import Condition, Rule, RuleList, covers
from physiolab.learning.classifiers.splits import Ranked, bits, count_classes, rank
from physiolab.learning.classifiers.trees import c45
from physiolab.signals import Array


class Part(RuleList):
    """Each rule is the largest leaf of a partial tree on the rows that no rule covers yet."""

    def __init__(self, confidence: c45.Confidence = 0.25, leaf: Count = 2) -> None:
        self.confidence, self.leaf = confidence, leaf

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        data, rows = rank(X, y, classes), np.arange(len(y))
        rules: list[Rule] = []
        counts = []
        while not rules or rules[-1]:
            rules.append(self._explore(X, data, rows, 0)[0])
            covered = covers(rules[-1], X[rows])
            counts.append(count_classes(data, rows[covered]))
            rows = rows[~covered]
        self._keep(rules, counts)

    def _explore(self, X: Array, data: Ranked, rows: Array, depth: int) -> tuple[Rule, int]:
        """The way to the largest leaf, and its size. These rows may be best left as one leaf."""
        node = c45.split(data, rows, self.leaf)
        if node.feature < 0 or depth == c45.DEEPEST:
            return (), len(rows)
        parts = node.sides(X, rows)
        counts = [count_classes(data, part) for part in parts]
        explored: dict[int, tuple[Rule, int]] = {}
        # The purer side first, and no further once a subtree has survived pruning.
        for side in sorted((0, 1), key=lambda s: bits(counts[s], data.n_log_n) / len(parts[s])):
            explored[side] = self._explore(X, data, parts[side], depth + 1)
            if explored[side][0]:
                break
        else:
            as_tree = sum(c45.expected_errors(each, self.confidence) for each in counts)
            if c45.expected_errors(node.content, self.confidence) <= as_tree + c45.SLACK:
                return (), len(rows)
        side = max(sorted(explored), key=lambda s: explored[s][1])
        rest, size = explored[side]
        return (Condition(node.feature, node.threshold, bool(side)), *rest), size
