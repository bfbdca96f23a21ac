"""The boredom paper's grids. Each is scored by one 10-fold cross-validation.

The best point has the highest accuracy, then the highest AUC, then the lowest cost.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from physiolab.learning.classifiers.mlp import MultilayerPerceptron
from physiolab.learning.classifiers.trees.information_gain import RandomForest
from physiolab.learning.metrics import accuracy, auc
from physiolab.learning.problem import Problem
from physiolab.signals import Array

Options = dict[str, Any]
_TREES, _DEPTHS, _MOMENTUM = 100, 50, 0.1
_MOST_ANSWERS = 4_000_000
_KEPT = 3


class Point(NamedTuple):
    options: Options
    accuracy: float
    auc: float
    cost: tuple[float, ...] = ()

    @property
    def rank(self) -> tuple[float, ...]:
        return -self.accuracy, -round(self.auc, 12), *self.cost


@dataclass(frozen=True)
class Grid:
    variants: tuple[Options, ...] = ({},)
    """Features are selected for each of these, with every other option at its default."""
    points: Callable[[Options, Problem, Array], Iterator[Point]] | None = None
    """The candidates among a variant's further options."""


def best_points(points: Iterator[Point]) -> list[Point]:
    return sorted(points, key=lambda p: p.rank)[:_KEPT]


def _leaders(
    probabilities: Array, y: Array, costs: Array
) -> Iterator[tuple[int, int, float, float]]:
    """Of a plane of the grid, the best points' two indices, accuracy and AUC."""
    accuracies = accuracy(probabilities, y)
    bar = np.sort(accuracies, axis=None)[-_KEPT:][0]
    first, second = np.nonzero(accuracies >= bar)
    scores, areas = accuracies[first, second], auc(probabilities[first, second], y)
    for i in np.lexsort((costs[first, second], -areas.round(12), -scores))[:_KEPT]:
        yield int(first[i]), int(second[i]), float(scores[i]), float(areas[i])


def _forests(variant: Options, problem: Problem, folds: Array) -> Iterator[Point]:
    features = problem.X.shape[1]
    costs = np.arange(_TREES * (_DEPTHS + 1)).reshape(_TREES, -1)
    # Settings that try as many features give the same forest. The default, 0, stands for its like.
    for tried in (0, *(k for k in range(1, min(6, features) + 1) if k != features.bit_length())):
        forest = RandomForest(**variant | {"trees": _TREES, "features": tried, "depth": 0})
        answers = forest.cross_validate_sizes(problem.X, problem.y, problem.classes, folds, _DEPTHS)
        for trees, depth, *scores in _leaders(answers, problem.y, costs):
            options = {"features": tried, "trees": trees + 1, "depth": (depth + 1) % (_DEPTHS + 1)}
            yield Point(variant | options, scores[0], scores[1], (trees, depth, tried))


def _networks(rates: Array, epochs: int) -> Callable[[Options, Problem, Array], Iterator[Point]]:
    def points(variant: Options, problem: Problem, folds: Array) -> Iterator[Point]:
        network = MultilayerPerceptron(**variant).set_params(momentum=_MOMENTUM, epochs=epochs)
        X, y, classes = problem.X, problem.y, problem.classes
        size = max(1, min(8, _MOST_ANSWERS // (epochs * len(y))))
        for some in np.split(rates, range(size, len(rates), size)):
            answers = network.cross_validate_epochs(X, y, classes, folds, some)
            costs = np.broadcast_to(np.arange(epochs), answers.shape[:2])
            for rate, epoch, *scores in _leaders(answers, y, costs):
                options = {"learning_rate": float(some[rate]), "momentum": _MOMENTUM}
                options["epochs"] = epoch + 1
                yield Point(variant | options, scores[0], scores[1], (epoch, some[rate]))

    return points


def _designs(*layers: str) -> tuple[Options, ...]:
    return tuple({"hidden": hidden} for hidden in layers)


_FULL = {
    "naive-bayes": Grid(({}, {"kernel": True}, {"discretise": True})),
    "random-forest": Grid(points=_forests),
    "mlp": Grid(
        _designs("a", "i", "o", "t", "i,a", "i,o", "t,i"), _networks(np.arange(1, 101) / 100, 2000)
    ),
}
_SMALL = {
    "naive-bayes": Grid(({}, {"kernel": True})),
    "random-forest": Grid(({"trees": 14},), _forests),
    "mlp": Grid(({"hidden": "t", "epochs": 100},), _networks(np.arange(1, 9) / 8, 500)),
}
GRIDS = {"grid": _FULL, "small-grid": _SMALL}
SMALL_GRID = (
    "naive Bayes plain and with kernels; the forest's whole grid, selecting with 14 trees; an MLP "
    "of design t with 8 learning rates and up to 500 epochs, selecting with 100"
)
