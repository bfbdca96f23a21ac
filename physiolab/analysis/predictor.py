"""Everything that is fitted to data, as one unit, so that none of it can see a test fold."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from physiolab.analysis.classifiers import make_classifier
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
    classifier: BaseEstimator | None
    """None where the rows held one class or nothing to tell classes by; `prior` then answers."""

    @classmethod
    def fit(cls, recipe: Recipe, values: Array, targets: Array, class_count: int) -> Self:
        columns = usable_columns(values)
        kept = values[:, columns]
        medians = np.nanmedian(kept, axis=0) if len(columns) else np.empty(0)
        prior = np.bincount(targets, minlength=class_count) / len(targets)
        classifier = None
        if len(columns) and np.count_nonzero(prior) > 1:
            classifier = make_classifier(recipe.classifier.name, recipe.classifier.options)
            classifier.fit(np.where(np.isnan(kept), medians, kept), targets)
        return cls(columns, medians, prior, classifier)

    def probabilities(self, values: Array) -> Array:
        if self.classifier is None:
            return np.tile(self.prior, (len(values), 1))
        kept = values[:, self.columns]
        result = np.zeros((len(values), len(self.prior)))
        filled = np.where(np.isnan(kept), self.medians, kept)
        result[:, self.classifier.classes_] = self.classifier.predict_proba(filled)
        return result
