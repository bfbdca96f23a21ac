"""The decision table (Kohavi 1995)."""

import numpy as np

from physiolab.core.compiling import compiled
from physiolab.learning.classifiers.base import Classifier
from physiolab.learning.classifiers.splits import bin_numbers, mdl_cuts
from physiolab.learning.search.subsets import BEST_FIRST, search_subsets
from physiolab.signals import Array


class DecisionTable(Classifier):
    """Looks a row up by its discretised features, chosen for leave-one-out accuracy."""

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        cuts = mdl_cuts(X, y, classes, by_candidates=True)
        bins = np.ascontiguousarray(bin_numbers(X, cuts).T)
        chosen = search_subsets(
            X.shape[1],
            lambda subsets, *_: [_left_out_accuracy(bins, each, y, classes) for each in subsets],
            BEST_FIRST,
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
