"""Which features differ between the classes, each taken by itself.

Selection stops at the few that it needs, and with so few rows one of them may be luck.
"""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from physiolab.learning.evaluation import Evaluation
from physiolab.learning.result_table import ResultTable
from physiolab.learning.results import telling_classes
from physiolab.signals import Array

_SHOWN, _FALSE_DISCOVERIES = 20, 0.05


def differing(e: Evaluation) -> list[tuple[str, str, float, float]]:
    """Feature, class, its difference from the other rows in SDs, and the corrected p below 5%."""
    usable, codes, y = e.problem.usable_columns(), e.dataset.participants, e.problem.y
    X = e.problem.columns(usable).filled().X
    units = np.arange(len(y)) if codes is None else np.unique(codes, return_inverse=True)[1]
    if units.max() < 2:
        return []
    labels = telling_classes(e.problem.classes)
    sizes, chances = np.array([_test(X, y == label, units) for label in labels]).swapaxes(0, 1)
    corrected = stats.false_discovery_control(chances.ravel()).reshape(chances.shape)
    order = np.unravel_index(np.argsort(chances, axis=None, kind="stable"), chances.shape)
    return [
        (
            e.dataset.names[usable[f]],
            e.dataset.classes[labels[c]],
            float(sizes[c, f]),
            float(corrected[c, f]),
        )
        for c, f in zip(*order, strict=True)
        if corrected[c, f] < _FALSE_DISCOVERIES
    ]


def _test(X: Array, inside: Array, units: Array) -> tuple[Array, Array]:
    """A t-test of the difference of means, whose standard error is clustered by person."""
    first, second = X[inside].mean(axis=0), X[~inside].mean(axis=0)
    weights = np.where(inside, 1 / inside.sum(), -1 / (~inside).sum())[:, None]
    count, totals = units.max() + 1, np.zeros((units.max() + 1, X.shape[1]))
    np.add.at(totals, units, weights * (X - np.where(inside[:, None], first, second)))
    # A class that only one or two people have shows nothing about people in general.
    freedom = min(len(np.unique(units[side])) for side in (inside, ~inside)) - 1
    error = np.sqrt((totals**2).sum(axis=0) * count / (count - 2)) + 1e-300
    chances = (
        2 * stats.t.sf(np.abs(first - second) / error, freedom) if freedom else np.ones(len(first))
    )
    return (first - second) / (X.std(axis=0) + 1e-300), chances


def difference_tables(found: list[tuple[str, str, float, float]]) -> Iterator[ResultTable]:
    if found:
        yield ResultTable(
            title="Features that differ",
            columns=["Feature", "Class", "Against the rest (SDs)", "p, corrected"],
            rows=found[:_SHOWN],
            note=f"The first {min(_SHOWN, len(found))} of {len(found)} with a false discovery rate "
            "under 5%, by t-tests with people as the units. No score depends on this table.",
        )
