"""An ordered list of rules, of which the first that fits a row answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physiolab.learning.classifiers.base import Classifier
from physiolab.signals import Array


class Condition(NamedTuple):
    feature: int
    threshold: float
    above: bool
    """Whether it holds above the threshold, or else up to and including it."""

    def holds(self, X: Array) -> Array:
        return (X[:, self.feature] > self.threshold) == self.above


Rule = tuple[Condition, ...]


def covers(rule: Rule, X: Array) -> Array:
    covered = np.ones(len(X), bool)
    for condition in rule:
        covered &= condition.holds(X)
    return covered


class RuleList(Classifier):
    def _keep(self, rules: Sequence[Rule], counts: Sequence[Array]) -> None:
        """`counts` are each rule's by class. The last rule must have no condition."""
        self.conditions_ = np.array([c for rule in rules for c in rule], float).reshape(-1, 3)
        self.lengths_ = np.array([len(rule) for rule in rules])
        self.counts_ = np.array(counts, float)

    def _support(self, X: Array) -> Array:
        rules = np.split(self.conditions_, np.cumsum(self.lengths_)[:-1])
        fits = [
            covers(tuple(Condition(int(f), t, bool(a)) for f, t, a in rule), X) for rule in rules
        ]
        return self.counts_[np.argmax(fits, axis=0)]
