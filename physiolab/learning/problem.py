"""A table as the learners see it: numbers only."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.learning.data.dataset import Dataset
from physiolab.learning.folds import partitions
from physiolab.signals import Array

_LEAST_VARIANCE = 0.01


@dataclass(frozen=True)
class Problem:
    X: Array
    y: Array
    """Class numbers."""
    classes: int
    people: Array | None
    """Each row's person as a number. Where there are any, folds keep a person's rows together."""
    raw: Array | None = None
    """The values before normalisation, where columns are to be filtered strictly by them."""
    shifted: Array | None = None
    """Further rows for each row, to train on."""

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        """Refuses a table that cannot be learnt."""
        present = set(dataset.labels.tolist())
        if absent := [name for name in dataset.classes if name not in present]:
            raise PhysiolabError(
                f"No window is labelled {' or '.join(absent)}; there are only "
                f"{' and '.join(sorted(present))} ones. A model needs examples of every class. "
                "To use other classes, set labels.conditions."
            )
        if len(present) < 2:
            raise PhysiolabError(f"Every row is {dataset.labels[0]}. A model needs two classes.")
        index = {name: i for i, name in enumerate(dataset.classes)}
        y, codes = np.array([index[label] for label in dataset.labels]), dataset.participants
        people = None if codes is None else np.unique(codes, return_inverse=True)[1]
        problem = cls(dataset.values, y, len(index), people, dataset.raw, dataset.shifted)
        if not len(problem.usable_columns()):
            raise PhysiolabError(
                "Every feature is constant or missing, so there is nothing to learn."
            )
        return problem

    def rows(self, wanted: Array) -> Self:
        people, raw, shifted = (
            None if a is None else a[wanted] for a in (self.people, self.raw, self.shifted)
        )
        return type(self)(self.X[wanted], self.y[wanted], self.classes, people, raw, shifted)

    def columns(self, wanted: Array | list[int]) -> Self:
        raw, shifted = (
            None if a is None else a.take(np.array(wanted, int), -1)
            for a in (self.raw, self.shifted)
        )
        return replace(self, X=self.X.take(np.array(wanted, int), 1), raw=raw, shifted=shifted)

    def enlarged(self) -> Self:
        """With the shifted rows among the others."""
        if self.shifted is None:
            return self
        row, shift = np.nonzero(~np.isnan(self.shifted).all(axis=2))
        X, y = np.vstack([self.X, self.shifted[row, shift]]), np.append(self.y, self.y[row])
        return type(self)(X, y, self.classes, None)

    def usable_columns(self) -> Array:
        """Those that take two values; strictly, those that are complete and vary enough."""
        if self.raw is None:
            return np.flatnonzero(np.fmax.reduce(self.X) > np.fmin.reduce(self.X))
        return np.flatnonzero(self.raw.var(axis=0) >= _LEAST_VARIANCE)

    def medians(self) -> Array:
        """Of columns that each have a value."""
        return (np.nanmedian if np.isnan(self.X).any() else np.median)(self.X, axis=0)

    def filled(self, medians: Array | None = None) -> Self:
        X = np.where(np.isnan(self.X), self.medians() if medians is None else medians, self.X)
        return replace(self, X=X, raw=None, shifted=None)

    def folds(self, count: int, repeats: int, seed: int) -> Array:
        return partitions(self.y, self.people, count, repeats, seed)
