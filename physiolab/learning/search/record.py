"""What a search tried, and what it chose."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from physiolab.learning.recipe import Classifier
from physiolab.learning.search.grids import Point
from physiolab.signals import Array


@dataclass(frozen=True)
class Trial:
    options: dict[str, Any]
    accuracy: float
    """For one that was pruned, the winner's plus their difference on the fits that both had."""
    fits: int
    chosen: bool


@dataclass(frozen=True)
class Candidate:
    classifier: Classifier
    columns: list[int]
    points: tuple[Point, ...] = ()
    """The best of its grid, its own first."""
    trials: tuple[Trial, ...] = ()
    accuracies: tuple[float, ...] = ()
    aucs: tuple[float, ...] = ()
    seconds: float = 0.0
    """Of one of those runs of cross-validation."""

    @property
    def merit(self) -> tuple[float, ...]:
        return tuple(round(float(np.mean(runs)), 12) for runs in (self.accuracies, self.aucs))


@dataclass(frozen=True)
class Choice:
    """Columns count within the problem that was searched."""

    best: Candidate
    finalists: tuple[Candidate, ...] = ()
    tuned: tuple[Candidate, ...] = ()
    """Each variant of each grid."""


@dataclass(frozen=True)
class Published:
    accuracy: float
    """The mean of the runs; or of the people, where they are left out one by one."""
    choice: Choice
    screen: tuple[Candidate, ...] = ()
    right: Array | None = None
    """For each row, how often it was answered rightly."""
    untuned: Array | None = None
    """The same with default options."""
    paired: Array | None = None
    """The accuracy of each of the Bayesian search's outer folds."""
