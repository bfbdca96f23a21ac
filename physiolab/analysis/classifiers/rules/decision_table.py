"""The decision table (Kohavi 1995)."""

from collections.abc import Callable

import numpy as np

from physiolab.analysis.classifiers.base import Classifier, compiled
from physiolab.analysis.classifiers.splits import bin_numbers, mdl_cuts
from physiolab.signals import Array

_QUEUE = _PATIENCE = 5
_LEAST_IMPROVEMENT = 1e-5


class DecisionTable(Classifier):
    """Looks a row up by its discretised features, chosen for leave-one-out accuracy."""

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        cuts = mdl_cuts(X, y, classes, by_candidates=True)
        bins = np.ascontiguousarray(bin_numbers(X, cuts).T)
        chosen = best_first(
            X.shape[1], lambda subset: _left_out_accuracy(bins, np.array(subset, int), y, classes)
        )
        self.features_ = np.array(chosen, int)
        self.cuts_ = cuts[self.features_]
        self.cells_, cell = np.unique(bins[self.features_].T, axis=0, return_inverse=True)
        # The last row is for cells that were never seen.
        self.counts_ = np.ones((len(self.cells_) + 1, classes))
        np.add.at(self.counts_, (cell.ravel(), y), 1)
        self.counts_[-1] += np.bincount(y)

    def _support(self, X: Array) -> Array:
        known = {tuple(cell): number for number, cell in enumerate(self.cells_.tolist())}
        cells = bin_numbers(X[:, self.features_], self.cuts_).tolist()
        return self.counts_[[known.get(tuple(cell), -1) for cell in cells]]


def best_first(features: int, merit: Callable[[tuple[int, ...]], float]) -> tuple[int, ...]:
    """Forward from no feature, expanding the best subset in a short queue until it stops paying."""
    best: tuple[int, ...] = ()
    merits, queue, stale = {best: merit(best)}, [best], 0
    while queue and stale < _PATIENCE:
        parent, stale = queue.pop(0), stale + 1
        for subset in (tuple(sorted((*parent, f))) for f in range(features) if f not in parent):
            if subset not in merits:
                merits[subset] = merit(subset)
            queue.append(subset)
            if merits[subset] > merits[best] + _LEAST_IMPROVEMENT:
                best, stale = subset, 0
        queue = sorted(queue, key=lambda subset: -merits[subset])[:_QUEUE]
    return best


@compiled
def _left_out_accuracy(bins: Array, subset: Array, y: Array, classes: int) -> float:
    cell, cells = np.zeros(len(y), np.int64), 1
    for feature in subset:
        width = bins[feature].max() + 1
        numbers, cells = np.full(cells * width, -1), 0
        for row in range(len(y)):
            key = cell[row] * width + bins[feature, row]
            if numbers[key] < 0:
                numbers[key], cells = cells, cells + 1
            cell[row] = numbers[key]
    counts, right = np.zeros((cells + 1, classes), np.int64), 0
    for row, label in enumerate(y):
        counts[cell[row], label] += 1
        counts[cells, label] += 1
    for row, label in enumerate(y):
        votes = counts[cell[row] if counts[cell[row]].sum() > 1 else cells]
        votes[label] -= 1
        right += votes.argmax() == label
        votes[label] += 1
    return right / len(y)
