"""The forward search through subsets of features (Kohavi and John 1997)."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from physiolab.signals import Array

_LEAST_IMPROVEMENT = 1e-5


class Strategy(NamedTuple):
    queue: int
    """How many subsets wait to be extended."""
    patience: int
    """How many extensions in a row may fail to improve on the best."""


GREEDY, BEST_FIRST = Strategy(1, 1), Strategy(5, 5)
Merits = Callable[[Array, float], Iterable[float]]
"""Scores subsets of one size. It is also told the best merit so far."""


def search_subsets(features: int, score: Merits, strategy: Strategy) -> tuple[int, ...]:
    """From no feature, extend the best waiting subset by each feature. Ties go to the first."""
    best: tuple[int, ...] = ()
    merits = dict(zip([best], score(np.empty((1, 0), int), 0.0), strict=True))
    queue, stale = [best], 0
    while queue and stale < strategy.patience:
        parent, stale = queue.pop(0), stale + 1
        children = [tuple(sorted((*parent, f))) for f in range(features) if f not in parent]
        if new := [subset for subset in children if subset not in merits]:
            merits.update(zip(new, score(np.array(new), merits[best]), strict=True))
        for subset in children:
            if merits[subset] > merits[best] + _LEAST_IMPROVEMENT:
                best, stale = subset, 0
        queue = sorted(queue + children, key=lambda subset: -merits[subset])[: strategy.queue]
    return best
