"""Everything that is fitted to data, as one unit, so that none of it can see a test fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from physiolab.analysis.classifiers import classifier_type
from physiolab.analysis.classifiers.base import Classifier
from physiolab.analysis.recipe import Recipe
from physiolab.signals import Array


def usable_columns(values: Array) -> Array:
    """Those that take at least two values."""
    return np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))


@dataclass(frozen=True)
class Predictor:
    columns: Array
    medians: Array
    """Stand in for missing values."""
    prior: Array
    classifier: Classifier | None
    """None where the rows held one class or nothing to tell classes by; `prior` then answers."""

    @classmethod
    def fit_many(
        cls, recipe: Recipe, tables: Sequence[tuple[Array, Array]], class_count: int
    ) -> list[Self]:
        """One for each pair of values and class numbers."""
        kind = classifier_type(recipe.classifier.name)
        predictors, lessons = [], []
        for values, targets in tables:
            columns = usable_columns(values)
            kept = values[:, columns]
            medians = (np.nanmedian if np.isnan(kept).any() else np.median)(kept, axis=0)
            prior = np.bincount(targets, minlength=class_count) / len(targets)
            classifier = None
            if len(columns) and np.count_nonzero(prior) > 1:
                classifier = kind(**recipe.classifier.options)
                lessons.append((classifier, np.where(np.isnan(kept), medians, kept), targets))
            predictors.append(cls(columns, medians, prior, classifier))
        if lessons:
            kind.fit_many(*zip(*lessons, strict=True))
        return predictors

    def probabilities(self, values: Array) -> Array:
        if self.classifier is None:
            return np.tile(self.prior, (len(values), 1))
        kept = values[:, self.columns]
        result = np.zeros((len(values), len(self.prior)))
        filled = np.where(np.isnan(kept), self.medians, kept)
        result[:, self.classifier.classes_] = self.classifier.probabilities(filled)
        return result
